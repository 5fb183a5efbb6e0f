//! Text from the home, made fit for a prompt. It can never end its own field, line or section.

const MAX_NAME_BYTES: usize = 80;
const MOST_ALIASES: usize = 3;

/// At most `bytes` long, with nothing left that JSON would have to escape.
pub(super) fn clean(text: &str, bytes: usize) -> String {
    let harmless = |c: char| match c {
        '<' => '(',
        '>' => ')',
        '"' => '\'',
        '|' | '\\' => '/',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c,
    };
    text[..text.floor_char_boundary(bytes)].trim().chars().map(harmless).collect()
}

pub(super) fn names(name: &str, aliases: &[String]) -> String {
    let all = [name].into_iter().chain(aliases.iter().take(MOST_ALIASES).map(String::as_str));
    all.map(|name| clean(name, MAX_NAME_BYTES)).collect::<Vec<_>>().join(" / ")
}

/// Nothing, if there is nothing to put in it.
pub(super) fn section(name: &str, content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<{name}>\n{content}\n</{name}>\n") }
}

/// The first lines, as many as take at most `bytes` in JSON.
pub(super) fn lines_within(lines: impl Iterator<Item = String>, bytes: usize) -> String {
    let mut used = 0;
    let fits = |line: &String| {
        used += line.len() + r"\n".len();
        used <= bytes
    };
    lines.take_while(fits).collect::<Vec<_>>().join("\n")
}
