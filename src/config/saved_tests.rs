//! What the console may save, and how that stands beside the file and the environment.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::*;

const HOME: &str = "[home_assistant]\nurl = 'http://a.test'\ntoken = 'first'";

struct Machine(tempfile::TempDir, env::Variables);

impl Machine {
    fn new(file: &str, variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data = [("VOICE_BRIDGE_DATA_DIR", folder.path().to_str().unwrap())];
        let variables = data.iter().chain(variables).map(|&(name, value)| (name.into(), value.into())).collect();
        let machine = Self(folder, variables);
        machine.write("config.toml", file);
        machine
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn sources(&self) -> Sources {
        Sources::new(Some(self.0.path().join("config.toml")), self.1.clone(), &[])
    }

    fn save(&self, changes: Value) -> Result<()> {
        self.sources().save(&serde_json::from_value(changes).unwrap())
    }

    /// Its value and its source.
    fn shown(&self, name: &str) -> String {
        let shown = json!(self.sources().read().unwrap().show(vec![Settable::named(name).unwrap()]).unwrap());
        format!("{} {}", shown[0]["value"], shown[0]["source"]).replace('"', "")
    }

    #[track_caller]
    fn refuses(&self, changes: Value, words: &str) {
        let error = self.save(changes).unwrap_err();
        assert!(error.what.contains(words), "{error}");
    }
}

#[test]
fn the_later_of_the_file_and_the_console_wins_and_the_environment_beats_both() {
    let mut machine = Machine::new("[room]\narea = 'Hall'", &[]);
    machine.save(json!({"room.area": "Den"})).unwrap();
    assert_eq!(machine.0.path().join("settings.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    for (file, expected) in
        [("area = 'Hall'\nbias_db = 1", "Den saved"), ("", "Den saved"), ("area = 'Loft'", "Loft file")]
    {
        machine.write("config.toml", &format!("[room]\n{file}"));
        assert_eq!(machine.shown("room.area"), expected);
    }
    machine.save(json!({"room.area": ""})).unwrap();
    assert_eq!(machine.sources().read().unwrap().config().unwrap().room.area, None);
    machine.save(json!({"room.area": null, "wake.word": "alexa"})).unwrap();
    assert_eq!(machine.shown("room.area"), "Loft file");

    machine.1.insert("VOICE_BRIDGE_WAKE__WORD".into(), "hey_jarvis".into());
    machine.1.insert("VOICE_BRIDGE_ROOM__ACCESS".into(), "{deny = ['lock.*']}".into());
    assert_eq!(machine.shown("wake.word"), "hey_jarvis fixed");
    machine.refuses(json!({"wake.word": "alexa"}), "VOICE_BRIDGE_WAKE__WORD");
    machine.refuses(json!({"room.access.deny": []}), "VOICE_BRIDGE_ROOM__ACCESS");
}

#[test]
fn a_limit_of_a_room_leaves_its_other_settings_alone() {
    let machine = Machine::new("[rooms.'Pi-2.lan Den']\narea = 'Den'\naccess.deny = ['lock.*']", &[]);
    machine.save(json!({"rooms.pi_2.lan_den.access.own_area_only": true})).unwrap();
    let room = machine.sources().read().unwrap().config().unwrap().rooms.of("pi-2.lan den");
    assert!(room.context().access.own_area_only && room.area.unwrap() == "Den");
    assert_eq!(machine.shown("rooms.pi_2.lan_den.access.deny"), "[lock.*] file");
}

#[test]
fn what_is_not_allowed_is_refused_in_a_request_and_ignored_in_the_stored_file() {
    let wrong = json!([
        ["server.token", "a"],
        ["server.listen", "127.0.0.1:1"],
        ["data_dir", "/tmp"],
        ["apps.enabled", true],
        ["wake.porcupine_library", "a.so"],
        ["claude.api_key_file", "key"],
        ["room.access", {}],
        ["Wake.Word", "alexa"],
        ["rooms.local.area", "Den"],
        ["rooms.a/b.area", "Den"],
        ["wake.word", "own.tflite"],
        ["wake.word", "none"],
        ["understand.language", "zz"],
        ["home_assistant.token", "''"],
        ["wake.word", "alexa,../own"],
        ["whisper.model", "/tmp/ggml.bin"],
        ["audio.output", "file:out.raw,raw"],
        ["audio.input", "hw:CARD=a,DEV=0|b"],
        ["speech.voice", "../own"],
        ["wake.sensitivity", 2],
        ["wake.sensitivity", "0.5"],
        ["room.quiet_hours", "night"],
        ["room.area", "a\nb"],
        ["claude.api_key", "a b"],
        ["claude.daily_cap_usd", -1],
        ["room.access.allow", "light.a"],
        ["room.area", "sk-ant-api03-C0ffee-C0ffee"],
    ]);
    let machine = Machine::new("", &[]);
    for row in wrong.as_array().unwrap() {
        let name = row[0].as_str().unwrap();
        assert!(machine.save(json!({name: row[1]})).is_err(), "{row}");
        machine
            .write("settings.json", &json!({name: {"value": row[1]}, "room.quiet_volume": {"value": 7}}).to_string());
        let read = machine.sources().read().unwrap();
        assert!(read.problems.len() == 1 && read.config().is_ok(), "{row}");
        assert_eq!(machine.shown("room.quiet_volume"), "7 saved");
    }
    machine.write("settings.json", "{\"claude.api_key\": c0ffee");
    assert!(machine.sources().read().unwrap().problems[0].what.ends_with("it is damaged"));
    machine.save(json!({"audio.input": "hw:CARD=seeed2micvoicec,DEV=0", "wake.word": "alexa, hey_jarvis"})).unwrap();
}

#[test]
fn a_secret_is_never_shown_and_goes_only_to_the_address_that_it_was_given_with() {
    let (url, token) = ("home_assistant.url", "home_assistant.token");
    let machine = Machine::new(HOME, &[("CLAUDE_API_KEY", "a")]);
    machine.refuses(json!({url: "http://b.test"}), "together");
    machine.refuses(json!({url: "http://b.test", token: null}), "together");
    machine.refuses(json!({"claude.base_url": "http://b.test", "claude.api_key": "b"}), "CLAUDE_API_KEY");
    machine.save(json!({url: "http://me:pw@b.test", token: "second"})).unwrap();
    assert_eq!([machine.shown(url), machine.shown(token)], ["http://[secret]@b.test saved", "true saved"]);
    machine.refuses(json!({url: null}), "together");
    machine.refuses(json!({token: null}), "together");

    machine.write("config.toml", &HOME.replace("first", "third"));
    assert_eq!(machine.shown(url), "http://a.test file");
    machine.save(json!({token: "fourth"})).unwrap();
    assert_eq!(machine.shown(url), "http://a.test file");

    let stored = json!({"claude.base_url": {"value": "http://b.test"}, "claude.api_key": {"value": "b"}});
    machine.write("settings.json", &stored.to_string());
    assert_eq!(machine.shown("claude.base_url"), "https://api.anthropic.com fixed");
}

#[test]
fn setup_starts_from_what_was_saved_and_its_answers_win() {
    let file = format!("{HOME}\n[room]\narea = 'Hall'");
    let machine = Machine::new(&file, &[]);
    let address = json!({"home_assistant.url": "http://b.test", "home_assistant.token": "second"});
    machine.save(address).and_then(|()| machine.save(json!({"room.area": "Den", "wake.word": "alexa"}))).unwrap();
    let mut draft = Draft::new("f".as_ref(), Some(file.as_bytes()), machine.1.clone()).with_saved();
    assert_eq!(draft.value("room.area").unwrap(), "Den");
    draft.set("room.area", "Hall", "").and_then(|()| draft.set("home_assistant.token", "third", "")).unwrap();
    machine.write("config.toml", &draft.text());
    draft.forget_saved_answers().unwrap();
    let shown = ["room.area", "wake.word", "home_assistant.url"].map(|name| machine.shown(name));
    assert_eq!(shown, ["Hall file", "alexa saved", "http://b.test file"]);
}

#[test]
fn the_defaults_that_are_shown_are_those_in_force() {
    let machine = Machine::new("", &[]);
    let debug = || format!("{:?}", machine.sources().read().unwrap().config().unwrap());
    let before = debug();
    for own in Settable::all("local").into_iter().filter(|own| own.path[0] != "home_assistant") {
        let secret = own.secret().map(|secret| (secret.into(), "".into()));
        machine.sources().save(&[(own.name, own.default)].into_iter().chain(secret).collect()).unwrap();
    }
    assert_eq!(debug(), before);
}
