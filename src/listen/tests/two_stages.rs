//! Wake words that are checked, by a script or by Whisper.

use super::*;
use crate::transcribe::{self, Transcriber};

fn checked(names: &[&str]) -> WakeWords {
    let load = |name: &&str| {
        let files = models::installed().wake_word(name).unwrap();
        WakeWord::new(name, Sensitivity::default(), &files.tflite, files.json.as_deref()).unwrap()
    };
    WakeWords::new(names.iter().map(load).collect())
}

fn answer(listener: &mut Listener, log_p: Option<f32>) {
    let candidates = listener.candidates();
    assert_eq!(candidates.len(), 1);
    listener.checked(candidates[0].number, log_p);
}

#[test]
fn a_command_that_is_spoken_during_the_check_is_whole() {
    let command = say("turn on the kitchen light and the lamp in the hall");
    let (early, late) = command.split_at(RATE);
    let mut listener = Listener::new(checked(&["alexa"]), vad());
    assert_eq!(hear(&mut listener, &[quiet(500), say("alexa"), quiet(200), early.into()]).0, "");
    answer(&mut listener, Some(-1.0));
    let (heard, utterance) = hear(&mut listener, &[late.into(), quiet(1_000)]);
    assert_eq!(heard, "wake utterance");
    // The chime's filter has not begun at the first samples.
    let start = utterance.windows(1_000).position(|window| window == &command[..1_000]).unwrap();
    assert!(start < RATE / 3 && utterance.len() > start + command.len(), "{start}");
}

#[test]
fn a_failed_check_leaves_no_trace_and_starts_no_command_over() {
    let mut listener = Listener::new(checked(&["alexa"]), vad());
    let mut call = |log_p| {
        let before = hear(&mut listener, &[quiet(800), say("alexa"), quiet(450)]).0;
        answer(&mut listener, Some(log_p));
        before + &hear(&mut listener, &[quiet(50)]).0
    };
    assert_eq!([-19.0, -1.0, -19.0].map(&mut call), ["", "wake", ""]);
    let (heard, utterance) = hear(&mut listener, &[say("stop"), quiet(1_000)]);
    assert!(heard == "utterance" && utterance.len() > say("alexa").len() + say("stop").len());
}

#[test]
fn an_answer_that_comes_after_the_room_went_deaf_wakes_nothing() {
    let mut listener = Listener::new(checked(&["alexa"]), vad());
    hear(&mut listener, &[quiet(500), say("alexa"), quiet(400)]);
    listener.deafen();
    answer(&mut listener, Some(-1.0));
    listener.resume(Echo::Fading, Expect::WakeWord);
    assert_eq!(hear(&mut listener, &[quiet(400)]).0, "");
}

#[test]
fn whisper_tells_the_word_from_its_neighbours_among_three_words_in_any_language() {
    let settings: transcribe::Settings = toml::from_str("threads = 1").unwrap();
    let whisper = Transcriber::start(&models::installed().whisper("base").unwrap(), &settings, "de").unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let spot = |sound, spellings, floor| runtime.block_on(whisper.spot(sound, spellings, floor));
    let mut words = checked(&["okay_nabu", "hey_mycroft", "alexa"]);
    let found = words.find_in(&say("alexa"), |own| spot(own.sound, own.spellings, own.floor));
    assert!(matches!(&found[..], [(_, word)] if word == "alexa"), "{found:?}");
    for other in [say("computer"), noise(1_000), quiet(1_000)] {
        assert_eq!(spot(other, vec!["Alexa".into()], -9.0), Some(-9.0));
    }
}
