//! `scripts/start`, as a newcomer with no Home Assistant and no microphone meets it.

use std::{fs, net::TcpListener, path::Path, process::Command};

use crate::{
    console::browse,
    rig::{Client, Home, Process, free_address, models_dir, script, speech, wait_until},
};

/// Returns once it takes typed commands, with the address that it gave for the console.
/// Everything that it starts inherits `scratch` as its TMPDIR.
fn start(scratch: &Path, variables: &[(&str, &str)]) -> (Process, String) {
    let mut command = script("start");
    command.arg("--no-microphone").env_clear();
    command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME" || name == "XDG_CACHE_HOME"));
    command.env("TMPDIR", scratch).env("XDG_CONFIG_HOME", scratch).env("XDG_DATA_HOME", scratch.join("data"));
    command.env("VOICE_BRIDGE_BINARY", env!("CARGO_BIN_EXE_voice-bridge")).env("VOICE_BRIDGE_MODELS_DIR", models_dir());
    command.env("VOICE_BRIDGE_WHISPER__SECOND_OPINION", "off");
    let process = Process::start(command.envs(variables.iter().copied()));
    let line = process.logged("The console is at");
    process.logged("Type a command");
    (process, line.split('/').nth(2).unwrap().into())
}

fn anything_runs_in(scratch: &Path) -> bool {
    let mark = format!("TMPDIR={}", scratch.display());
    let mut environments = fs::read_dir("/proc").unwrap().flatten().flat_map(|p| fs::read(p.path().join("environ")));
    environments.any(|environment| String::from_utf8_lossy(&environment).contains(&mark))
}

fn say_into_its_microphone(scratch: &Path, sentences: &[&str]) {
    let mut sockets = fs::read_dir(scratch).unwrap().map(|folder| folder.unwrap().path().join("audio/socket"));
    let server = format!("--server=unix:{}", sockets.find(|socket| socket.exists()).unwrap().display());
    let files: Vec<_> = sentences.iter().map(|sentence| speech(sentence)).collect();
    // The wake word model needs a moment of sound before it can fire.
    std::thread::sleep(std::time::Duration::from_secs(2));
    for file in files {
        Process::run(Command::new("paplay").args([&server, "--device=microphone"]).arg(file));
    }
}

#[test]
fn it_speaks_a_sample_opens_the_console_for_a_new_wake_word_and_takes_typed_commands() {
    let scratch = tempfile::tempdir().unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = taken.local_addr().unwrap().to_string();
    let (mut script, address) = start(scratch.path(), &[("VOICE_BRIDGE_SERVER__LISTEN", &listen)]);
    // As from another terminal.
    let mut token = Command::new(env!("CARGO_BIN_EXE_voice-bridge"));
    token.arg("token").env_clear().env("HOME", scratch.path()).env("XDG_DATA_HOME", scratch.path().join("data"));
    let api = Client { address, token: Process::run(&mut token) };
    let browser = Process::start(&mut browse("newcomer.js", &api));
    browser.logged("step: waiting for the new wake word");
    say_into_its_microphone(scratch.path(), &["Alexa.", "Lock the back door."]);
    assert_eq!(browser.finish().status, Some(0));
    script.type_line("set the temperature to 72 degrees");
    let ended = script.finish();
    let printed = ended.stdout.to_lowercase();
    assert!(ended.status == Some(0) && printed.contains("living room") && printed.contains("72"), "{ended:?}");
    assert!(!anything_runs_in(scratch.path()));
}

#[test]
fn it_changes_nothing_in_your_own_home_and_stops_when_interrupted() {
    let (home, scratch) = (Home::demo(), tempfile::tempdir().unwrap());
    let listen = free_address();
    let variables = [("HA_URL", home.url()), ("HA_TOKEN", home.token()), ("VOICE_BRIDGE_SERVER__LISTEN", &listen)];
    let (script, address) = start(scratch.path(), &variables);
    assert_eq!(address, listen);
    assert!(anything_runs_in(scratch.path()));
    script.signal("TERM");
    wait_until("everything has stopped", || !anything_runs_in(scratch.path()));
    assert!(script.finish().stdout.contains("61"));
    assert!(home.calls().iter().all(|service| service.starts_with("weather.")));
}
