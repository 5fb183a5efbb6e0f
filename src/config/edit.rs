//! Changes one setting in the settings file. Every comment and every other setting stays as it was written.

use toml_edit::{Decor, DocumentMut, Item, Table, Value};

use super::layers::normal;

/// Gives `section.key` this value where it is written, or else adds it below `comment`.
pub(super) fn set(file: &mut DocumentMut, setting: &str, value: &str, comment: &str) -> Option<()> {
    let (section, key) = setting.split_once('.')?;
    let section = section_named(file, section);
    let has_lines = section.is_table();
    let section = section.as_table_like_mut()?;
    let written = |wanted: &str| section.iter().map(|(name, _)| name.to_owned()).find(|name| normal(name) == wanted);
    let (name, secret_file) = (written(key), written(&format!("{key}_file")));

    // It would win over the new value.
    let mut comments = String::new();
    if let Some(secret_file) = secret_file {
        comments += prefix(section.key(&secret_file)?.leaf_decor());
        section.remove(&secret_file);
    }
    let mut value = Value::from(value);
    match name.as_ref().and_then(|name| section.get(name)?.as_value()) {
        Some(old) => value.decor_mut().clone_from(old.decor()),
        None => comments.extend(comment.lines().map(|line| format!("# {line}\n"))),
    }
    let name = name.as_deref().unwrap_or(key);
    *section.entry(name).or_insert(Item::None) = value.into();
    if has_lines {
        let mut key = section.key_mut(name)?;
        comments += prefix(key.leaf_decor());
        key.leaf_decor_mut().set_prefix(comments);
    }
    Some(())
}

fn section_named<'a>(file: &'a mut DocumentMut, wanted: &str) -> &'a mut Item {
    let written = file.iter().map(|(name, _)| name.to_owned()).find(|name| normal(name) == wanted);
    if let Some(name) = written {
        return &mut file[&name];
    }
    // The comments that end the file stay above what is added to it.
    let mut section = Table::new();
    section.decor_mut().set_prefix(format!("{}\n", file.trailing().as_str().unwrap_or_default()));
    section.set_position(Some(isize::MAX));
    file.set_trailing("");
    file.entry(wanted).or_insert(section.into())
}

fn prefix(decor: &Decor) -> &str {
    decor.prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str) {
        let mut file = format!("{before}\n").parse().unwrap();
        set(&mut file, "ha.token", "new", "Why").unwrap();
        assert_eq!(file.to_string(), format!("{after}\n"));
    }

    #[test]
    fn a_setting_changes_and_nothing_else_does() {
        check("# mine", "# mine\n\n[ha]\n# Why\ntoken = \"new\"");
        check("[HA]\n# a\nToken = 'a#b'  # b\n[b]\ntoken = 1", "[HA]\n# a\nToken = \"new\"  # b\n[b]\ntoken = 1");
        check("[ha]\nx = [\n  [1],\n]\n\n# b's\n[b]", "[ha]\nx = [\n  [1],\n]\n# Why\ntoken = \"new\"\n\n# b's\n[b]");
        check("[ha]\ntoken = 'a'\nx = 1\n# mine\ntoken_file = 'b'", "[ha]\n# mine\ntoken = \"new\"\nx = 1");
        check("[b.x]\n[c]\n[b.y]\n# y's", "[b.x]\n[c]\n[b.y]\n# y's\n\n[ha]\n# Why\ntoken = \"new\"");
        check("ha = { x = 1, token = 'a' }", "ha = { x = 1, token = \"new\" }");
        check("ha.x = 1\n[b]", "ha.x = 1\n# Why\nha.token = \"new\"\n[b]");
        check("[ha.x]\ny = 1", "[ha]\n# Why\ntoken = \"new\"\n[ha.x]\ny = 1");
    }
}
