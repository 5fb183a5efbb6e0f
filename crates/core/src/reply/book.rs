//! The English phrase book, `languages/en.toml`. The code picks a phrase by its key, and holds no sentence itself.

use std::{collections::HashMap, fmt::Display, sync::LazyLock};

type Tables = HashMap<String, HashMap<String, String>>;

static BOOK: LazyLock<Tables> =
    LazyLock::new(|| toml::from_str(include_str!("languages/en.toml")).expect("a test reads it"));

/// `say!("timer.left", timer, left = duration(left))` is that phrase with its placeholders filled.
macro_rules! say {
    ($key:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::reply::book::phrase($key, &[$((stringify!($name), &say!(@value $name $($value)?))),*])
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

pub(super) fn get(table: &str, key: &str) -> Option<&'static str> {
    BOOK.get(table)?.get(key).map(String::as_str)
}

pub(super) fn phrase(key: &str, values: &[(&str, &dyn Display)]) -> String {
    fill(key.split_once('.').and_then(|(table, key)| get(table, key)).unwrap_or(key), values)
}

/// In one pass, since a device's name may hold braces too.
pub(super) fn fill(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (placeholder, rest) = piece.split_once('}').unwrap_or(("", piece));
        text.extend(values.iter().find(|(name, _)| *name == placeholder).map(|(_, value)| value.to_string()));
        text.push_str(rest);
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use regex::Regex;

    use super::*;

    /// The tables whose keys come from the home or from a `Phrase`, and not from `say!`.
    const LOOKED_UP: &str = "phrases reached moving deed list ordinal noun plural unit sky expected sun fraction";

    /// The names of the arguments that follow a key, up to the closing bracket.
    fn arguments(code: &str) -> BTreeSet<String> {
        let (mut depth, mut outermost) = (0, String::new());
        for letter in code.chars() {
            depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
            match depth {
                ..0 => break,
                0 => outermost.push(letter),
                _ => {}
            }
        }
        let name = |argument: &str| argument.split_whitespace().next().map(str::to_owned);
        outermost.split(',').filter_map(name).collect()
    }

    #[test]
    fn the_code_and_the_book_have_the_same_keys_and_placeholders() {
        let (call, placeholder) =
            (Regex::new(r#"say!\(\s*"(\w+)\.(\w+)""#).unwrap(), Regex::new(r"\{(\w+)\}").unwrap());
        let mut used = BTreeSet::new();
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/reply")).unwrap();
        for path in files.map(|file| file.unwrap().path()).filter(|path| path.is_file() && !path.ends_with("book.rs")) {
            let code = std::fs::read_to_string(path).unwrap();
            for found in call.captures_iter(&code) {
                let key = format!("{}.{}", &found[1], &found[2]);
                let template = get(&found[1], &found[2]).unwrap_or_else(|| panic!("the book lacks {key}"));
                let wanted: BTreeSet<_> = placeholder.captures_iter(template).map(|own| own[1].to_owned()).collect();
                assert_eq!(arguments(&code[found.get_match().end()..]), wanted, "{key}");
                used.insert(key);
            }
        }
        let tables = BOOK.iter().filter(|(table, _)| !LOOKED_UP.split(' ').any(|own| own == *table));
        assert_eq!(
            tables
                .flat_map(|(table, keys)| keys.keys().map(move |key| format!("{table}.{key}")))
                .collect::<BTreeSet<_>>(),
            used
        );
    }

    #[test]
    fn a_name_is_never_taken_for_a_placeholder() {
        assert_eq!(say!("fact.is", name = "{what}", what = "on"), "{what} is on");
    }
}
