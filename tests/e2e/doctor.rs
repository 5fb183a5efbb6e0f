//! `doctor`, as a script meets it and as a person at a terminal does.

use serde_json::{Value, json};

use crate::{
    claude::stand_in::{KEY, StandIn},
    rig::{Bridge, Home, Server, SoundCard, Terminal, free_address, speech, wav},
};

pub struct Report(Vec<Value>);

impl Report {
    /// A failure must decide the exit status.
    #[track_caller]
    pub fn of(bridge: &Bridge, arguments: &[&str]) -> Self {
        let ended = bridge.exec(&[&["--json"], arguments].concat());
        let findings: Vec<Value> = ended.stdout.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(ended.status, Some(findings.iter().any(|it| it["status"] == "failed").into()), "{ended:?}");
        let is_well = |finding: &&Value| finding["status"] == "ok" || finding["status"] == "skipped";
        assert!(findings.iter().all(|it| is_well(&it) || it["fix"].as_str().is_some_and(|fix| !fix.is_empty())));
        Self(findings)
    }

    #[track_caller]
    pub fn has(&self, check: &str, status: &str, words: &str) -> &Self {
        let fits = |it: &&Value| it["status"] == status && format!("{} {}", it["message"], it["fix"]).contains(words);
        let own: Vec<_> = self.0.iter().filter(|finding| finding["check"] == check).collect();
        assert!(own.iter().any(fits), "no {status} {check} with {words:?} in {own:?}");
        self
    }

    #[track_caller]
    fn never_says(&self, words: &str) -> &Self {
        assert!(!json!(self.0).to_string().contains(words), "{words:?} is in {:?}", self.0);
        self
    }
}

#[test]
fn a_sound_set_up_passes_and_is_told_what_needs_a_yes() {
    let (mut home, card, claude) = (Home::demo(), SoundCard::new(), StandIn::replying([]));
    home.put(json!({"id": "switch.side_gate", "name": "Side Gate"}))
        .put(json!({"id": "switch.relay_2", "name": "Intercom Relay"}))
        .put(
            json!({"id": "scene.welcome", "name": "Welcome", "config": {"entities": {"lock.front_door": "unlocked"}}}),
        );
    let bridge = claude.bridge(&home).with_sound(&card).set("safety.exempt", vec!["lock.back_door"]);
    let voice = speech("Okay Nabu.");
    let report = Report::of(&bridge, &["doctor", "--voice", voice.to_str().unwrap()]);
    report
        .has("version", "ok", "Home Assistant 20")
        .has("address", "ok", home.url())
        .has("token", "ok", "an admin's")
        .has("exposure", "warning", "Porch Light")
        .has("room", "ok", "Living Room")
        .has("speech", "ok", "tts.piper")
        .has("needs_no_yes", "warning", "open: Back Door (lock.back_door)")
        .has("needs_no_yes", "warning", "yes: Intercom Relay (switch.relay_2)")
        .has("claude", "ok", "claude-haiku")
        .has("models", "ok", "okay_nabu")
        .has("speaker", "ok", "chime")
        .has("microphone", "warning", "pure silence")
        .has("wake_word", "ok", "heard 1 time")
        .never_says("failed")
        .never_says(home.token())
        .never_says(KEY)
        .never_says("scene.movie_mode");
    for entity in ["lock.front_door", "cover.garage_door", "switch.side_gate", "scene.welcome"] {
        report.has("needs_a_yes", "ok", entity);
    }
    for timed in ["speed", "sentences"] {
        assert!(report.0.iter().any(|it| it["check"] == timed && it["message"].as_str().unwrap().contains(" ms")));
    }
    assert_eq!((claude.probes(), claude.requests().len(), card.played(988.0)), (1, 0, true));
    home.is_untouched();
}

#[test]
fn every_fault_is_found_in_one_run() {
    let (mut home, claude) = (Home::demo(), StandIn::replying([]));
    let stranger = Server::start(axum::Router::new().fallback(async || "hello"));
    let bridge = claude.bridge(&home).env("HA_TOKEN", home.non_admin_token()).env("CLAUDE_API_KEY", "wrong");
    let (no_models, not_a_folder) = (bridge.path("models"), bridge.file("file", b""));
    let bridge = bridge
        .env("VOICE_BRIDGE_MODELS_DIR", &no_models)
        .env("VOICE_BRIDGE_DATA_DIR", not_a_folder)
        .env("VOICE_BRIDGE_ROOM__AREA", "Attic")
        .set("server.listen", stranger.url.trim_start_matches("http://"))
        .set("whisper.url", format!("tcp://{}", free_address()))
        .set("speech.engine", "tts.gone")
        .set("speech.media_player", "media_player.gone")
        .set("hardware.board", "respeaker-2mic")
        .set("hardware.button", 18)
        .set("hardware.led_spi", "/dev/spidev6.2")
        .append("[wake]\nsensitivty = 0.6\nword = alexa\n# broken: wrod = 1\n");
    Report::of(&bridge, &["doctor"])
        .has("settings", "failed", "did you mean `sensitivity`")
        .has("settings", "failed", "`key = ")
        .has("settings", "warning", "not in force")
        .has("data_folder", "failed", "cannot write")
        .has("token", "warning", "not an admin's")
        .has("room", "failed", "Bedroom, Garage")
        .has("speech", "failed", "tts.gone")
        .has("speech", "failed", "media_player.living_room_speaker")
        .has("claude", "failed", "refused the key")
        .has("models", "failed", "models pull")
        .has("speed", "failed", "whisper.url")
        .has("board", "failed", "no sound card")
        .has("button", "failed", "I2S clock")
        .has("leds", "failed", "no SPI device")
        .has("running_bridge", "failed", "free port")
        .has("speaker", "warning", "cannot open")
        .has("microphone", "failed", "cannot open")
        .has("wake_word", "skipped", "model");
    assert!(!no_models.exists());

    let link = ["doctor", "address", "token", "exposure"];
    Report::of(&home.bridge().env("HA_TOKEN", "wrong"), &link)
        .has("address", "ok", "")
        .has("token", "failed", "refused");
    Report::of(&home.bridge().env("HA_URL", &stranger.url), &link)
        .has("address", "failed", "does not answer as Home Assistant")
        .has("token", "skipped", "");
    Report::of(&Bridge::alone(), &link).has("address", "failed", "setup").has("token", "failed", "not set");
    Report::of(&home.bridge().set("understand.language", "la"), &["doctor", "sentences"]).has(
        "sentences",
        "failed",
        "understand.language",
    );
    Report::of(&home.bridge().set("home_assistant.transport", "rest"), &["doctor", "token", "sentences"])
        .has("token", "ok", "REST")
        .has("sentences", "warning", "only over WebSocket");
    home.configure("entities", json!([{"id": "light.hidden", "name": "Hidden", "exposed": false}]));
    Report::of(&home.bridge(), &link).has("exposure", "failed", "nothing is exposed");
}

#[test]
fn a_running_bridge_shows_its_rooms_and_its_faults() {
    let (home, mut card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card).append("[rooms.nursry]\naccess.own_area_only = true");
    let running = bridge.run();
    // A sound server shares its microphone, so the doctor is given none, as with a card that is in use.
    let no_cards = bridge.path("asound.conf");
    let bridge = bridge.env("ALSA_CONFIG_PATH", no_cards);
    let checks = ["doctor", "running_bridge", "microphone"];
    Report::of(&bridge, &checks)
        .has("running_bridge", "ok", "room local, in Living Room, is idle")
        .has("running_bridge", "warning", "[rooms.nursry] applies to nothing")
        .has("microphone", "skipped", "the running bridge is listening");
    Report::of(&bridge, &["setup", "--microphone", "absent"]).has("microphone", "failed", "no device has that name");
    card.stop();
    running.logged("no sound is coming");
    Report::of(&bridge, &checks).has("running_bridge", "failed", "microphone: ").has("microphone", "failed", "");
    Report::of(&bridge.env("VOICE_BRIDGE_API_TOKEN", "another bridge's token"), &checks[..2]).has(
        "running_bridge",
        "failed",
        "API token",
    );
}

#[test]
fn each_voice_tries_the_wake_word_and_none_is_kept() {
    let card = SoundCard::new();
    let bridge = Bridge::alone().with_sound(&card);
    let [word, other] = ["Okay Nabu.", "Good morning."].map(speech);
    let loud = bridge.file("loud.wav", &wav(&[[i16::MAX; 20], [i16::MIN; 20]].concat().repeat(400)));
    let recordings = ["--voice", other.to_str().unwrap(), "--voice", "absent.wav", "--voice", &loud];
    Report::of(&bridge, &[&["doctor", "wake_word"], &recordings[..]].concat())
        .has("wake_word", "failed", "wake.sensitivity")
        .has("wake_word", "failed", "cannot read absent.wav")
        .has("wake_word", "failed", "clips");

    let mut terminal = Terminal::start(&bridge, &["doctor", "wake_word"]);
    terminal.answer("Who will try", "Ada");
    for (prompt, said) in [("1 of 3", &word), ("2 of 3", &other), ("3 of 3", &word)] {
        terminal.shows(prompt);
        card.play_now(said);
    }
    terminal.answer("Who will try", "").shows("Ada was heard 2 of 3 times");
    assert_eq!(terminal.finish().0, Some(0));
    assert!(!bridge.path("data").exists());
}
