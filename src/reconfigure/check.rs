//! What a setting can be on this machine and in this home, and whether a change would work.
//! It changes nothing, and tries a secret once, at the address that it was given for.

use serde_json::Value;

use super::blocking;
use crate::{
    config::{Changes, Config, Kind, Settable, Snapshot, Sources},
    device::audio,
    error::{Error, Result},
    esphome,
    hass::Client,
    home::Home,
    models,
};

/// Each value that may be chosen, with its label. `None` for a kind that is typed, and for voices.
pub(crate) async fn choices(kind: Kind, hass: &Client) -> Result<Option<Vec<(String, String)>>> {
    let plain = |names: Vec<String>| names.into_iter().map(|name| (name.clone(), name)).collect();
    Ok(Some(match kind {
        Kind::Area => plain(areas(&hass.home())),
        Kind::Engine => plain(hass.home().in_domain("tts").iter().map(|engine| engine.id.to_string()).collect()),
        Kind::Language => (0..=whisper_rs::get_lang_max_id())
            .filter_map(|id| Some((whisper_rs::get_lang_str(id)?.into(), whisper_rs::get_lang_str_full(id)?.into())))
            .collect(),
        Kind::Microphone => blocking(|| Ok(audio::microphones())).await?,
        Kind::Speaker => blocking(|| Ok(audio::speakers())).await?,
        Kind::Model => plain(models::built_in(models::Kind::Whisper)),
        Kind::WakeWords => plain(models::built_in(models::Kind::WakeWord)),
        _ => return Ok(None),
    }))
}

fn areas(home: &Home) -> Vec<String> {
    let mut names: Vec<_> = home.layout.areas.values().map(|area| area.name.clone()).collect();
    names.sort_by_key(|name| name.to_lowercase());
    names
}

/// The settings that the next start would have.
pub(super) async fn check(sources: &Sources, changes: &Changes, hass: &Client) -> Result<Config> {
    let (sources, wanted) = (sources.clone(), changes.clone());
    let changed = blocking(move || sources.read()?.changed(&wanted)).await?;
    let config = changed.config()?;
    esphome::require_key(&config.esphome, &config.home_assistant)?;
    for (name, value) in changes {
        exists(name, value, hass).await?;
    }
    let touches = |names: &[&str]| names.iter().any(|name| changes.contains_key(*name));
    if touches(&["speech.voice", "speech.engine", "understand.language"]) {
        voice_suits(&changed, hass).await?;
    }
    // Their own advice names variables.
    let refused = |error: Error| Error::usage(error.what, "check what you entered, and save again");
    if touches(&["home_assistant.url", "home_assistant.token"]) {
        config.home_assistant.probe().await.map_err(refused)?;
    }
    if touches(&["claude.base_url", "claude.api_key", "claude.workspace_id"]) {
        config.claude.probe().await.map_err(refused)?;
    }
    Ok(config)
}

/// Refuses what names something that is not there.
pub(super) async fn exists(name: &str, value: &Value, hass: &Client) -> Result<()> {
    let kind = Settable::named(name)?.kind;
    // A slip in a list of what is denied would deny nothing.
    for id in value.as_array().into_iter().flatten().filter_map(Value::as_str).filter(|id| !id.contains('*')) {
        if hass.home().entity(&id.trim().to_lowercase().into()).is_none() {
            return Err(Error::usage(format!("`{name}` lists {id}, which this home lacks"), "correct or remove it"));
        }
    }
    // The choices of the other kinds are the same everywhere, and `config` has held the value to them.
    let varies = matches!(kind, Kind::Area | Kind::Engine | Kind::Microphone | Kind::Speaker);
    let Some(text) = value.as_str().filter(|text| varies && !text.is_empty()) else { return Ok(()) };
    match choices(kind, hass).await? {
        Some(choices) if !choices.iter().any(|(value, _)| value == text) => {
            Err(Error::usage(format!("`{name}` cannot be {text} here"), "choose one from its list"))
        }
        _ => Ok(()),
    }
}

async fn voice_suits(changed: &Snapshot, hass: &Client) -> Result<()> {
    let (voice, engine) = (changed.text("speech.voice")?, changed.text("speech.engine")?);
    let language = changed.text("understand.language")?;
    if voice.is_empty() || hass.voices(&engine, &language).await.iter().any(|(id, _)| *id == voice) {
        return Ok(());
    }
    let what = format!("Home Assistant lists no voice {voice} for that engine and language");
    Err(Error::usage(what, "choose another voice, or the engine's own"))
}
