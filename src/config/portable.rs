//! The settings file as a backup carries it to another machine.

use std::sync::LazyLock;

use regex::Regex;
use toml::{Table, Value};
use toml_edit::DocumentMut;

use super::layers::{SECRETS, normal};
use crate::secrets;

static PASSWORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("(^|://)[^/]*@").expect("a valid pattern"));

/// The comments go too, as one may hold an earlier secret.
pub(crate) fn without_secrets(text: &str) -> String {
    let mut settings: Table = text.parse().unwrap_or_default();
    settings.retain(|name, value| strip(&normal(name), value));
    settings.to_string()
}

/// Whether the setting may stay.
fn strip(setting: &str, value: &mut Value) -> bool {
    match value {
        _ if SECRETS.contains(&setting) => return false,
        Value::Table(keys) => keys.retain(|key, value| strip(&format!("{setting}.{}", normal(key)), value)),
        Value::Array(items) => items.retain_mut(|item| strip(setting, item)),
        Value::String(text) if ["url", "address", "bridge"].iter().any(|ending| setting.ends_with(ending)) => {
            *text = PASSWORD.replace(text, "$1").into_owned();
            text.truncate(text.find('?').unwrap_or(text.len()));
        }
        Value::String(text) => return !secrets::holds_a_token(text),
        _ => {}
    }
    true
}

/// With them, the bridge would look for its data where the other machine kept it. `None` if it is not TOML.
pub(crate) fn without_folders(text: &str) -> Option<String> {
    let mut settings: DocumentMut = text.parse().ok()?;
    settings.retain(|name, _| !matches!(normal(name).as_str(), "data_dir" | "models_dir"));
    Some(settings.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_secret_stays_however_it_is_written() {
        let text = "# token = 'hush'\nClaude = {API-Key = 'hush', base_url = 'https://me:hush@proxy.lan/v1?key=hush'}\n\
            [home_assistant]\nurl = 'me:hush@ha.local'\ntoken = 'hush'\n[[patterns]]\nregex = 'a@b'";
        let rest =
            "Claude.base_url = 'https://proxy.lan/v1'\nhome_assistant.url = 'ha.local'\npatterns = [{regex = 'a@b'}]";
        assert_eq!(without_secrets(text).parse::<Table>().unwrap(), rest.parse::<Table>().unwrap());
    }

    #[test]
    fn the_other_machines_folders_are_left_behind() {
        assert_eq!(without_folders("data_dir = '/a'\n[room] # Mine.\n").unwrap(), "[room] # Mine.\n");
    }
}
