//! Home Assistant's sentence templates as a tree: `(a|b)`, `[optional]`, `(any;order)`, `<rule>` and `{list:slot}`.
//! It knows no rule and no list.

use std::{iter::Peekable, str::Chars};

const DEEPEST: usize = 32;

#[derive(Hash)]
pub(super) enum Template {
    Text(String),
    Sequence(Vec<Template>),
    Alternatives(Vec<Template>),
    AnyOrder(Vec<Template>),
    Rule(String),
    List { list: String, slot: String },
}

impl Template {
    /// `None` if its brackets do not pair.
    pub(super) fn parse(text: &str) -> Option<Self> {
        group(&mut text.chars().peekable(), None, 0)
    }
}

/// All up to `closer`, or without one, to the end of the text.
fn group(rest: &mut Peekable<Chars>, closer: Option<char>, depth: usize) -> Option<Template> {
    let (mut branches, mut items, mut is_any_order) = (Vec::new(), Vec::new(), false);
    loop {
        match rest.next() {
            next if next == closer => {
                branches.push(Template::Sequence(items));
                return match branches.len() {
                    1 => branches.pop(),
                    _ if is_any_order => Some(Template::AnyOrder(branches)),
                    _ => Some(Template::Alternatives(branches)),
                };
            }
            None | Some(')' | ']') => return None,
            Some('(' | '[') if depth >= DEEPEST => return None,
            Some(separator @ ('|' | ';')) => {
                is_any_order = separator == ';';
                branches.push(Template::Sequence(std::mem::take(&mut items)));
            }
            Some('(') => items.push(group(rest, Some(')'), depth + 1)?),
            Some('[') => {
                let optional = group(rest, Some(']'), depth + 1)?;
                items.push(Template::Alternatives(vec![optional, Template::Sequence(Vec::new())]));
            }
            Some('<') => items.push(Template::Rule(rest.take_while(|&letter| letter != '>').collect())),
            Some('{') => {
                let inside: String = rest.take_while(|&letter| letter != '}').collect();
                let (list, slot) = inside.split_once(':').unwrap_or((&inside, &inside));
                items.push(Template::List { list: list.into(), slot: slot.into() });
            }
            Some(letter) => match items.last_mut() {
                Some(Template::Text(text)) => text.push(letter),
                _ => items.push(Template::Text(letter.into())),
            },
        }
    }
}
