//! The settings file as a list of headings and settings, so that one can be changed or set aside on its own.
//! It works on a broken file too, and never alters a line that it was not asked to.

use std::ops::Range;

use toml::{Table, Value};

use super::layers::normal;

/// Of one array or text that runs over several lines.
const MAX_LINES: usize = 300;

pub(super) struct Statement {
    pub(super) lines: Range<usize>,
    /// The heading that it stands under, which for a heading is itself.
    pub(super) heading: Option<usize>,
    /// `None` if it is not TOML.
    content: Option<Table>,
}

impl Statement {
    pub(super) fn is_heading(&self) -> bool {
        self.heading == Some(self.lines.start)
    }

    fn entry(&self) -> Option<(String, &Value)> {
        self.content.as_ref()?.iter().next().map(|(key, value)| (normal(key), value))
    }

    /// The first part of its key or heading.
    pub(super) fn name(&self) -> Option<String> {
        self.entry().map(|(name, _)| name)
    }

    /// The name of a plain `[section]`, unlike `[[list]]` or `[nested.section]`.
    pub(super) fn section(&self) -> Option<String> {
        let (name, value) = self.entry().filter(|_| self.is_heading())?;
        value.as_table()?.is_empty().then_some(name)
    }
}

pub(super) fn parse(lines: &[String]) -> Vec<Statement> {
    let (mut statements, mut heading, mut at) = (Vec::<Statement>::new(), None, 0);
    while let Some(line) = lines.get(at).map(|line| line.trim_start()) {
        if line.is_empty() || line.starts_with('#') {
            at += 1;
            continue;
        }
        let is_heading = line.starts_with('[');
        let may_run_on = !is_heading && ["[", "{", "\"\"\"", "'''"].iter().any(|opener| line.contains(opener));
        let mut ends = at + 1..=lines.len().min(at + if may_run_on { MAX_LINES } else { 1 });
        let whole = ends.find_map(|end| Some((end, lines[at..end].join("\n").parse::<Table>().ok()?)));
        let (end, content) = whole.map_or((at + 1, None), |(end, table)| (end, Some(table)));
        heading = if is_heading { Some(at) } else { heading };
        match statements.last_mut() {
            // The rest of a value whose start is broken.
            Some(last) if last.content.is_none() && !is_heading && !line.contains('=') => last.lines.end = end,
            _ => statements.push(Statement { lines: at..end, heading, content }),
        }
        at = end;
    }
    statements
}

/// Gives `section.key` this value where it is written, or else adds it below `comment`.
pub(super) fn set(lines: &mut Vec<String>, setting: &str, value: &str, comment: &str) {
    let Some((section, key)) = setting.split_once('.') else { return };
    let assignment = format!("{key} = {}", quoted(value));
    let statements = parse(lines);
    let is_rival = |name: &str| name.strip_suffix("_file").unwrap_or(name) == key;

    // Written as `section.key = …` or `section = { … }`, a section can have no heading as well.
    let inline = statements.iter().filter(|statement| statement.heading.is_none());
    let inline: Vec<_> = inline.filter_map(|s| Some((s, s.entry().filter(|(name, _)| name == section)?.1))).collect();
    if !inline.is_empty() {
        let mut last = Some(format!("{section}.{assignment}"));
        for (statement, keys) in inline.into_iter().rev() {
            let kept = keys.as_table().into_iter().flatten().filter(|(name, _)| !is_rival(&normal(name)));
            let kept = kept.map(|(name, value)| format!("{section}.{name} = {value}"));
            lines.splice(statement.lines.clone(), kept.chain(last.take()));
        }
        return;
    }

    let added = comment.lines().map(|line| format!("# {line}")).chain([assignment.clone()]);
    let Some(heading) = statements.iter().find(|statement| statement.section().as_deref() == Some(section)) else {
        lines.extend([String::new(), format!("[{section}]")].into_iter().chain(added));
        return;
    };
    let members: Vec<_> = statements.iter().filter(|statement| statement.heading == heading.heading).collect();
    let mut rivals = members[1..].iter().filter(|s| s.name().is_some_and(|name| is_rival(&name))).rev();
    let Some(written) = rivals.next() else {
        let end = members.last().map_or(lines.len(), |last| last.lines.end);
        lines.splice(end..end, added);
        return;
    };
    let remark = remark(&lines[written.lines.end - 1]).to_owned();
    lines.splice(written.lines.clone(), [assignment + &remark]);
    rivals.for_each(|rival| drop(lines.drain(rival.lines.clone())));
}

/// On one line, whatever the text holds.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}

/// The comment that ends a setting's line, with the spaces before it.
fn remark(line: &str) -> &str {
    let mut settings = line.match_indices('#').map(|(at, _)| line[..at].trim_end());
    settings.find(|setting| setting.parse::<Table>().is_ok()).map_or("", |setting| &line[setting.len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str) {
        let mut lines = before.lines().map(String::from).collect();
        set(&mut lines, "ha.token", "new", "Why");
        assert_eq!(lines.join("\n"), after);
    }

    #[test]
    fn a_setting_changes_and_nothing_else_does() {
        check("# mine", "# mine\n\n[ha]\n# Why\ntoken = \"new\"");
        check("[HA]\nToken = 'a#b'  # mine\n[b]\ntoken = 1", "[HA]\ntoken = \"new\"  # mine\n[b]\ntoken = 1");
        check("[ha]\nx = [\n  [1],\n]\n\n# b's\n[b]", "[ha]\nx = [\n  [1],\n]\n# Why\ntoken = \"new\"\n\n# b's\n[b]");
        check("[ha]\ntoken = 'a'\nx = 1\ntoken_file = 'b'", "[ha]\nx = 1\ntoken = \"new\"");
        check("[b]\nx = \"\"\"\n[ha]\n\"\"\"", "[b]\nx = \"\"\"\n[ha]\n\"\"\"\n\n[ha]\n# Why\ntoken = \"new\"");
        check("ha = { x = 1, token = 'a' }", "ha.x = 1\nha.token = \"new\"");
        check("ha.token = 'a'\nha.x = 1\n[b]", "ha.x = 1\nha.token = \"new\"\n[b]");
    }

    #[test]
    fn any_text_stays_text() {
        let text = "Kid's \"den\" \\ #1\n[safety]\u{7f}\u{1}ü";
        assert_eq!(format!("a = {}", quoted(text)).parse::<Table>().unwrap()["a"].as_str(), Some(text));
    }
}
