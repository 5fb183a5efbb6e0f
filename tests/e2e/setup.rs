//! `setup`, at a terminal and from flags, and the commands that need no settings.

use std::{os::unix::fs::PermissionsExt, process::Command};

use crate::{
    claude::stand_in::{KEY, StandIn},
    doctor::Report,
    rig::{Bridge, Home, Process, SoundCard, Terminal, free_address, models_dir, speech},
};

/// The rig writes `config.toml` afresh for each command, so this keeps what `setup` wrote there.
fn written(bridge: &Bridge) -> String {
    let path = bridge.path("config.toml");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    std::fs::read_to_string(path).unwrap()
}

/// With nothing but this file.
fn ask_with(settings: &str, text: &str) {
    let folder = Bridge::alone();
    let mut command = Command::new(env!("CARGO_BIN_EXE_voice-bridge"));
    command.env_clear().env("HOME", folder.path("home"));
    Process::run(command.args(["--config", &folder.file("own.toml", settings.as_bytes()), "ask", text]));
}

#[test]
fn a_new_user_gets_past_each_mistake_to_a_working_bridge() {
    let (home, card, claude) = (Home::demo(), SoundCard::new(), StandIn::replying([]));
    let bridge = Bridge::alone().with_sound(&card).set("claude.base_url", claude.server.url.as_str());
    let sentence = speech("Good morning.");
    let mut terminal = Terminal::start(&bridge, &["setup"]);
    terminal.answer("Its address", "not an address").shows("type it again");
    terminal.answer("Its address", &free_address()).shows("cannot reach").answer("Try again?", "");
    terminal.answer("Its address", &format!("{}/lovelace/0", home.url()));
    terminal.answer_unseen("Paste it", "wrong").shows("refused the token").answer("Try again?", "y");
    terminal.answer_unseen("Paste it", home.token()).shows("an admin's");
    terminal.shows("4  Kitchen").answer("Where is", "4");
    terminal.answer("Microphone to try", "").shows("Say a sentence");
    card.play_now(&sentence);
    terminal.shows("no clipping").answer("Speaker to try", "no such card").answer("Try again?", "");
    terminal.answer("Speaker to try", "1").answer("Did you hear", "");
    terminal.answer_unseen("API key", KEY).shows("the key is accepted").shows("Start it with");
    let (status, screen) = terminal.finish();
    assert!(status == Some(0) && !screen.contains(home.token()) && !screen.contains(KEY));

    let settings = written(&bridge);
    assert!(settings.contains("means.\narea = \"Kitchen\"") && settings.contains(KEY), "{settings}");
    let devices = &settings.parse::<toml::Table>().unwrap()["esphome"];
    assert_eq!(devices["listen"].as_str(), Some("127.0.0.1:6053"));
    assert!(screen.contains(&format!("key is {}", devices["key"].as_str().unwrap())), "{screen}");
    ask_with(&settings, "turn on the lights");
    home.has("light.kitchen", "on").has("light.floor_lamp", "off");
}

#[test]
fn flags_mend_a_broken_file_and_keep_the_rest_of_it() {
    let home = Home::demo();
    let mine = "# Mine.\r\n[[patterns]]\r\nregex = 'ping'\r\nreply = 'pong'\r\n\r\n[Wake]\r\nsensitivty = 1\r\n\
                word = 'alexa'\r\n[home_assistant]\r\ntoken = unquoted\r\nurl = 'old.local' # Moved.\r\n";
    let bridge = Bridge::alone().append(mine);
    let token = bridge.file("token", format!("\u{feff}{}\r\n", home.token()).as_bytes());
    let flags = ["setup", "--url", home.url(), "--token-file", &token, "--area"];
    let is_unchanged = || std::fs::read_to_string(bridge.path("config.toml")).unwrap().ends_with(mine);

    Report::of(&bridge, &[&flags[..], &["Attic"]].concat()).has("room", "failed", "Kitchen");
    assert!(is_unchanged());
    Report::of(&bridge, &[&flags[..], &["Office", "--dry-run"]].concat()).has("settings", "skipped", "dry run");
    assert!(is_unchanged());
    Report::of(&bridge, &[&flags[..], &["Office"]].concat())
        .has("settings", "warning", "did you mean `sensitivity`")
        .has("microphone", "warning", "cannot open");

    let settings = written(&bridge);
    let url = format!("url = \"{}\" # Moved.", home.url());
    for line in ["# Mine.", "reply = 'pong'", "# broken: sensitivty = 1", "word = 'alexa'", &url] {
        assert!(settings.lines().any(|own| own == line), "{line} is not in {settings}");
    }
    assert!(std::fs::read_to_string(bridge.path("config.toml.broken")).unwrap().ends_with(mine));
    ask_with(&settings, "turn off the lights");
    home.has("light.desk_lamp", "off");
}

#[test]
fn a_script_is_never_left_waiting_and_can_prepare_another_machine() {
    Bridge::alone().exec(&["setup"]).fails(2, "--url");
    let away = Bridge::alone().env("HA_URL", free_address()).env("HA_TOKEN", "from-the-environment");
    away.exec(&["setup"]).fails(1, "nothing was written");
    assert_eq!(away.exec(&["setup", "--no-checks", "--microphone", "seeed"]).status, Some(0));
    assert!(["token = \"from-the-environment\"", "input = \"seeed\""].iter().all(|it| written(&away).contains(it)));
}

#[test]
fn a_node_is_set_up_checked_and_started_by_the_units_own_command() {
    let bridge = Bridge::alone().env("HA_URL", free_address()).env("HA_TOKEN", "unused").set("node.token", "for-nodes");
    let running = bridge.start(&["run"]);
    running.logged("the console is at");
    let was_a_bridge = Bridge::alone().set("home_assistant.url", free_address());
    let set_up = |token: &str| {
        let token = was_a_bridge.file("token", token.as_bytes());
        Report::of(&was_a_bridge, &["setup", "--node", &bridge.url(), "--token-file", &token, "--area", "Hall"])
    };
    set_up("wrong").has("token", "failed", "refused the token");
    set_up("for-nodes").has("bridge", "ok", "answers").has("settings", "warning", "no longer be a bridge");
    assert!(!written(&was_a_bridge).contains("esphome"), "a node's device is served by its bridge");

    let node = Bridge::alone();
    let settings = node.file("node.toml", written(&was_a_bridge).as_bytes());
    let command = |name| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_voice-bridge"));
        command.env_clear().env("HOME", node.path("home")).env("ALSA_CONFIG_PATH", node.path("asound.conf"));
        Process::start(command.env("VOICE_BRIDGE_MODELS_DIR", models_dir()).args([name, "--config", &settings]))
    };
    let report = command("doctor").finish().stdout;
    assert!(report.contains("takes this node's token") && !report.contains("Home Assistant"), "{report}");
    assert!(command("run").logged("joined the bridge").ends_with("as Hall"));
}

#[test]
fn completions_and_the_manual_need_no_settings() {
    let broken = Bridge::alone().append("[[[");
    for command in [&["man"][..], &["completions", "bash"], &["completions", "zsh"], &["completions", "fish"]] {
        let ended = broken.exec(command);
        assert!(ended.status == Some(0) && ended.stdout.contains("voice") && ended.stdout.contains("microphone"));
    }
}
