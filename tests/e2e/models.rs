//! The choice that `whisper.model = "auto"` makes.

use crate::rig::{Bridge, free_address, speech};

fn auto() -> Bridge {
    // Whichever model this machine is given, none may be downloaded.
    let no_hub = format!("http://{}", free_address());
    Bridge::alone().set("whisper.model", "auto").set("whisper.threads", 1).env("HF_ENDPOINT", no_hub)
}

#[test]
fn auto_measures_the_machine_and_lists_what_it_chose() {
    let bridge = auto();
    let log = bridge.exec(&["models", "pull"]).stderr;
    let chosen = std::fs::read_to_string(bridge.path("data/whisper-auto")).unwrap();
    assert!(log.contains(&format!("`auto` is {chosen}")), "{log}");
    assert!(bridge.exec(&["models", "list"]).stdout.contains(&format!("* {chosen} ")));
}

#[test]
fn auto_keeps_to_its_earlier_choice() {
    let bridge = auto();
    std::fs::create_dir_all(bridge.path("data")).unwrap();
    bridge.file("data/whisper-auto", b"base");
    let ended = bridge.exec(&["transcribe", speech("Turn on the kitchen light.").to_str().unwrap()]);
    assert!(ended.stdout.contains("kitchen") && !ended.stderr.contains("`auto` is"), "{ended:?}");
}
