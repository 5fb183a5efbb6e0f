//! Porcupine: the makers' own 1.9 library, and a stand-in for the later ones.

use std::{fs, path::PathBuf};

use serde_json::Value;

use crate::rig::{Bridge, Home, Process, SoundCard, script, speech};

fn package() -> PathBuf {
    Process::run(&mut script("porcupine")).into()
}

fn with_porcupine(bridge: Bridge, word: &str) -> Bridge {
    bridge.set("wake.engine", "porcupine").set("wake.word", word).set("wake.porcupine_dir", package().to_str().unwrap())
}

pub fn with_later_porcupine(bridge: Bridge, definitions: &[&str]) -> Bridge {
    let library = bridge.path("later.so");
    super::compile("later_porcupine.c", definitions, &library);
    with_porcupine(bridge, "jarvis").set("wake.porcupine_library", library.to_str().unwrap())
}

/// How often it fires in each of these sentences, and its log. Standard output must hold nothing but the JSON.
fn wakes(bridge: &Bridge, sentences: &[&str]) -> (Vec<usize>, String) {
    let files: Vec<_> = sentences.iter().map(|sentence| speech(sentence).display().to_string()).collect();
    let ended =
        bridge.exec(&["--json", "wake"].into_iter().chain(files.iter().map(String::as_str)).collect::<Vec<_>>());
    assert_eq!(ended.status, Some(0), "{ended:?}");
    let count = |line| serde_json::from_str::<Value>(line).unwrap()["detections"].as_array().unwrap().len();
    (ended.stdout.lines().map(count).collect(), ended.stderr)
}

#[test]
fn it_wakes_a_turn_on_a_built_in_keyword() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = with_porcupine(home.bridge().with_sound(&card), "Computer");
    let running = bridge.run();
    running.logged("listening for Computer with Porcupine");
    card.say(&["Computer, turn on the kitchen light."]);
    running.next_turn().heard("kitchen light").done("verified");
}

#[test]
fn a_keyword_file_works_and_a_bad_one_leaves_the_built_in_engine_listening() {
    let (bridge, sentences) = (with_porcupine(Bridge::alone(), "computer"), ["Computer.", "Okay Nabu."]);
    let (own, other) = if cfg!(target_arch = "x86_64") { ("linux", "raspberry-pi") } else { ("raspberry-pi", "linux") };
    let keyword = |platform| package().join(format!("resources/keyword_files/{platform}/computer_{platform}.ppn"));
    let copy = |name, platform| bridge.file(name, &fs::read(keyword(platform)).unwrap());
    let with_word = |word: &str| wakes(&with_porcupine(Bridge::alone(), word), &sentences);
    assert_eq!(with_word(&copy("Mine.PPN", own)), (vec![1, 0], String::new()));

    for (word, reason) in [
        (keyword(other).display().to_string(), &*format!("is for {other}, and this machine needs one for {own}")),
        (copy("renamed.ppn", other), "belongs to a different platform"),
        (bridge.file("empty.ppn", b""), "empty or cut off"),
        ("computor".into(), "bumblebee, computer"),
    ] {
        let (counts, log) = with_word(&word);
        assert!(counts == [0, 1] && log.contains(reason) && log.contains("listens for okay_nabu"), "{counts:?} {log}");
    }
    let (counts, log) = wakes(&bridge.set("wake.porcupine_dir", "nowhere"), &sentences);
    assert!(counts == [0, 1] && log.contains("pip install"), "{log}");
}

#[test]
fn later_versions_get_the_key_and_their_own_arguments() {
    for (major, key, fires, says) in [
        ("-DMAJOR=3", "Good+Key==", 1, ""),
        ("-DMAJOR=4", "Good+Key==", 1, ""),
        ("-DMAJOR=4", "Bad+Key==", 0, "check PORCUPINE_ACCESS_KEY"),
        ("-DMAJOR=3", "", 0, "3.0.2 needs an access key"),
        ("-DMAJOR=5", "Good+Key==", 0, "5.0.0 is not supported"),
    ] {
        let bridge = with_later_porcupine(Bridge::alone(), &[major]).env("PORCUPINE_ACCESS_KEY", key);
        let (counts, log) = wakes(&bridge, &["Computer."]);
        assert!(counts == [fires] && log.contains(says) && !log.contains("+Key"), "{major}: {counts:?} {log}");
    }
}
