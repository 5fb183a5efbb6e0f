//! A language's templates as one graph of whole words, with gaps for names and numbers. It holds nothing of a home.
//! Templates that take any words, such as a song's title, are left out: nothing could tell a mishearing there.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
};

use serde::Deserialize;
use serde_json::Value;

use super::template::Template;

/// A script with no spaces, or a word with very many endings, is cut into shorter words at this many forms.
const MOST_FORMS: usize = 48;
const MOST_IN_ANY_ORDER: usize = 4;
/// It bounds a rule that names itself.
const DEEPEST: usize = 64;

/// One language's file in `home-assistant-intents`.
#[derive(Deserialize)]
pub(super) struct File {
    intents: BTreeMap<String, Intent>,
    lists: HashMap<String, List>,
    expansion_rules: HashMap<String, String>,
    #[serde(default)]
    pub(super) skip_words: Vec<String>,
}

#[derive(Deserialize)]
struct Intent {
    data: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    sentences: Vec<String>,
    #[serde(default)]
    slots: Value,
    #[serde(default)]
    requires_context: Context,
}

#[derive(Default, Deserialize)]
struct Context {
    #[serde(default)]
    domain: Vec<String>,
}

#[derive(Deserialize)]
struct List {
    #[serde(default)]
    values: Vec<Choice>,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(rename = "in")]
    template: String,
    out: Value,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Range {
    pub(super) from: f32,
    pub(super) to: f32,
}

/// The sum of a number for the intent and one for each slot's value. Two wordings of one command have the same.
pub(super) type Fingerprint = u64;

pub(super) fn fingerprint(of: impl Hash) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
pub(super) struct Graph {
    /// The edges that leave each node. Every sentence starts at the first.
    pub(super) nodes: Vec<Vec<Edge>>,
    /// Each begins with a space, unless it is joined to what comes before.
    pub(super) words: Vec<String>,
    /// The domains that a name may have. An empty list allows any.
    pub(super) domains: Vec<Vec<String>>,
}

pub(super) struct Edge {
    pub(super) label: Label,
    pub(super) to: usize,
    pub(super) meaning: Fingerprint,
}

#[derive(Clone, Copy)]
pub(super) enum Label {
    Nothing,
    Word(usize),
    Gap {
        gap: Gap,
        is_spaced: bool,
    },
    /// The sentence ends, as the intent with this place in the file.
    End(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Gap {
    /// With its place in `Graph::domains`.
    Name(usize),
    Area,
    Floor,
    Number(Range),
}

/// A way to have got this far: a node, and the unfinished word since.
#[derive(Clone, PartialEq)]
struct Open {
    node: usize,
    word: String,
    meaning: Fingerprint,
}

struct Builder<'a> {
    file: &'a File,
    rules: &'a HashMap<&'a str, Template>,
    graph: Graph,
    word_ids: HashMap<String, usize>,
    domains: usize,
}

impl Graph {
    pub(super) fn new(file: &File) -> Self {
        let rules = file.expansion_rules.iter();
        let rules = rules.filter_map(|(name, text)| Some((name.as_str(), Template::parse(text)?))).collect();
        let graph = Self { nodes: vec![Vec::new()], ..Self::default() };
        let mut builder = Builder { file, rules: &rules, graph, word_ids: HashMap::new(), domains: 0 };
        let mut beginnings = HashMap::new();
        for (at, (name, intent)) in file.intents.iter().enumerate() {
            for block in &intent.data {
                builder.limit_names_to(&block.requires_context.domain);
                let meaning = fingerprint((name, block.slots.to_string()));
                for template in block.sentences.iter().filter_map(|text| Template::parse(text)) {
                    let open = builder.sentence(template, &mut beginnings);
                    if let Some(node) = builder.finish_words(open) {
                        builder.graph.nodes[node].push(Edge { label: Label::End(at), to: node, meaning });
                    }
                }
            }
        }
        builder.graph
    }

    /// For each word, a bit for each intent that has it in some sentence.
    pub(super) fn intents_of_words(&self) -> Vec<u128> {
        let (mut ahead, mut of_words) = (vec![0; self.nodes.len()], vec![0; self.words.len()]);
        // Every edge leads to a later node.
        for (node, edges) in self.nodes.iter().enumerate().rev() {
            for edge in edges {
                ahead[node] |= if let Label::End(intent) = edge.label { bit(intent) } else { ahead[edge.to] };
                if let Label::Word(word) = edge.label {
                    of_words[word] |= ahead[edge.to];
                }
            }
        }
        of_words
    }
}

pub(super) fn bit(intent: usize) -> u128 {
    1 << (intent % 128)
}

impl Builder<'_> {
    fn limit_names_to(&mut self, domains: &[String]) {
        let known = &mut self.graph.domains;
        self.domains = known.iter().position(|own| own == domains).unwrap_or_else(|| {
            known.push(domains.into());
            known.len() - 1
        });
    }

    /// Sentences that begin alike share their nodes, so that a search walks that beginning once.
    fn sentence(&mut self, template: Template, beginnings: &mut HashMap<Fingerprint, Vec<Open>>) -> Vec<Open> {
        let items = if let Template::Sequence(items) = template { items } else { vec![template] };
        let (mut open, mut key) = (vec![Open { node: 0, word: " ".into(), meaning: 0 }], 0);
        for item in items {
            key = fingerprint((key, &item, self.has_name(&item, 0).then_some(self.domains)));
            open = beginnings.entry(key).or_insert_with(|| self.add(&item, open, 0)).clone();
        }
        open
    }

    fn has_name(&self, template: &Template, depth: usize) -> bool {
        match template {
            Template::Text(_) => false,
            Template::List { list, .. } => list == "name",
            Template::Rule(name) => {
                depth < DEEPEST && self.rules.get(name.as_str()).is_some_and(|rule| self.has_name(rule, depth + 1))
            }
            Template::Sequence(all) | Template::Alternatives(all) | Template::AnyOrder(all) => {
                all.iter().any(|own| self.has_name(own, depth))
            }
        }
    }

    /// The ways that are open after `template`. There are none if it cannot be said.
    fn add(&mut self, template: &Template, open: Vec<Open>, depth: usize) -> Vec<Open> {
        if open.is_empty() || depth > DEEPEST {
            return Vec::new();
        }
        let (rules, depth) = (self.rules, depth + 1);
        let open = match template {
            Template::Text(text) => self.text(text, open),
            Template::Sequence(items) => items.iter().fold(open, |open, item| self.add(item, open, depth)),
            Template::Alternatives(all) => all.iter().flat_map(|own| self.add(own, open.clone(), depth)).collect(),
            Template::AnyOrder(items) => self.any_order(&items.iter().collect::<Vec<_>>(), open, depth),
            Template::Rule(name) => rules.get(name.as_str()).map_or(Vec::new(), |rule| self.add(rule, open, depth)),
            Template::List { list, slot } => self.list(list, slot, open, depth),
        };
        if open.len() > MOST_FORMS { self.begin_word("", open) } else { open }
    }

    fn text(&mut self, text: &str, mut open: Vec<Open>) -> Vec<Open> {
        for (at, part) in text.split(' ').enumerate() {
            if at > 0 {
                open = self.begin_word(" ", open);
            }
            open.iter_mut().for_each(|own| own.word.push_str(part));
        }
        open
    }

    fn any_order(&mut self, items: &[&Template], open: Vec<Open>, depth: usize) -> Vec<Open> {
        let (open, mut all) = (self.begin_word(" ", open), Vec::new());
        if items.is_empty() {
            return open;
        }
        for at in 0..if items.len() > MOST_IN_ANY_ORDER { 1 } else { items.len() } {
            let after = self.add(items[at], open.clone(), depth);
            all.extend(self.any_order(&[&items[..at], &items[at + 1..]].concat(), after, depth));
        }
        all
    }

    fn list(&mut self, name: &str, slot: &str, open: Vec<Open>, depth: usize) -> Vec<Open> {
        let gap = match (name, self.file.lists.get(name)) {
            ("name", _) => Gap::Name(self.domains),
            ("area", _) => Gap::Area,
            ("floor", _) => Gap::Floor,
            (_, Some(List { range: Some(range), .. })) => Gap::Number(*range),
            (_, list) => {
                let choices = list.into_iter().flat_map(|list| &list.values);
                return choices.flat_map(|choice| self.choice(choice, slot, open.clone(), depth)).collect();
            }
        };
        let (spaced, joined): (Vec<_>, Vec<_>) = open.into_iter().partition(|own| own.word == " ");
        let before = [(self.finish_words(spaced), true), (self.finish_words(joined), false)];
        let (to, meaning) = (self.node(), fingerprint(slot));
        for (node, is_spaced) in before {
            node.into_iter().for_each(|node| {
                self.graph.nodes[node].push(Edge { label: Label::Gap { gap, is_spaced }, to, meaning });
            });
        }
        vec![Open { node: to, word: String::new(), meaning: 0 }]
    }

    fn choice(&mut self, choice: &Choice, slot: &str, mut open: Vec<Open>, depth: usize) -> Vec<Open> {
        let meaning = fingerprint((slot, choice.out.to_string()));
        open.iter_mut().for_each(|own| own.meaning = own.meaning.wrapping_add(meaning));
        Template::parse(&choice.template).map_or(Vec::new(), |template| self.add(&template, open, depth))
    }

    fn begin_word(&mut self, start: &str, open: Vec<Open>) -> Vec<Open> {
        self.finish_words(open).map(|node| Open { node, word: start.into(), meaning: 0 }).into_iter().collect()
    }

    /// The one node at which all the open ways meet.
    fn finish_words(&mut self, mut open: Vec<Open>) -> Option<usize> {
        open.dedup();
        match &open[..] {
            [] => return None,
            [only] if only.word.trim().is_empty() && only.meaning == 0 => return Some(only.node),
            _ => {}
        }
        let to = self.node();
        for Open { node, word, meaning } in open {
            let label = if word.trim().is_empty() { Label::Nothing } else { Label::Word(self.word(word)) };
            self.graph.nodes[node].push(Edge { label, to, meaning });
        }
        Some(to)
    }

    fn node(&mut self) -> usize {
        self.graph.nodes.push(Vec::new());
        self.graph.nodes.len() - 1
    }

    fn word(&mut self, word: String) -> usize {
        *self.word_ids.entry(word).or_insert_with_key(|word| {
            self.graph.words.push(word.clone());
            self.graph.words.len() - 1
        })
    }
}
