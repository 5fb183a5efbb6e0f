use super::*;
use crate::{decide::Words, listen::SILENCES};

#[derive(Default)]
struct Others {
    are_listening: bool,
    have_the_turn: bool,
}

impl Rivals for Others {
    fn are_listening(&self) -> bool {
        self.are_listening
    }

    fn claim(&self) -> bool {
        !self.have_the_turn
    }
}

/// A guess is one of a few words, with a comma if it sounds unsure, and with dots if it sounds as if it goes on.
fn guess(word: &str) -> Option<Guess<&str>> {
    let name = word.trim_end_matches([',', '.']);
    let words = match name {
        "lamp" | "fan" => Words::Harmless,
        "plug" | "lock" => Words::Lasting,
        "kitchen" => Words::Extendable,
        "script" => Words::Final,
        "poem" => Words::Other,
        "blah" => Words::Unclear,
        "set" => Words::Unfinished,
        _ => return None,
    };
    let goes_on = [0.0, 0.05, 0.5, 0.5][word.len() - name.len()];
    let likely_reply = (name == "lock").then(|| "locked".into());
    Some(Guess { words: name, prospect: Prospect { words, goes_on }, likely_reply })
}

/// `script` is what the listener reports, with a number for the milliseconds that the silence grows to, and guesses.
/// The turn ends at "done", or at "poor" or "deaf" by how the room hears over a reply. Other rooms listen from "rival"
/// to "alone", and have the turn after "busy". Each step has the silence at which it came.
fn steps(early: Early, script: &str) -> Vec<String> {
    let (mut utterance, mut others, mut steps) = (Utterance::new(early), Others::default(), Vec::new());
    let mut silence = 0;
    for word in script.split_whitespace() {
        match word {
            "rival" | "alone" => others.are_listening = word == "rival",
            "busy" => others.have_the_turn = true,
            "done" => utterance.acted(Hearing::Good),
            "poor" => utterance.acted(Hearing::Poor),
            "deaf" => utterance.acted(Hearing::Deaf),
            _ => guess(word).into_iter().for_each(|guess| utterance.guessed(guess)),
        }
        let events = match word {
            "pause" => vec![Some(ListenerEvent::Pause(Vec::new()))],
            "late-pause" => vec![Some(ListenerEvent::Pause(vec![0.0; 9 * listen::RATE]))],
            "speech" => vec![Some(ListenerEvent::Resumed)],
            "end" => vec![Some(ListenerEvent::End(Some(Vec::new())))],
            "lost" => vec![Some(ListenerEvent::End(None))],
            _ => {
                let is_new = |own: &Duration| (silence + 1..=word.parse().unwrap_or(0)).contains(&own.as_millis());
                SILENCES.into_iter().filter(is_new).map(|own| Some(ListenerEvent::Lull(own))).chain([None]).collect()
            }
        };
        for event in events {
            silence = match &event {
                Some(ListenerEvent::Lull(own)) => own.as_millis(),
                Some(ListenerEvent::Resumed) => 0,
                _ => silence,
            };
            let first = event.and_then(|event| utterance.hear(event));
            let all = first.into_iter().chain(std::iter::from_fn(|| utterance.poll(&others)));
            steps.extend(all.map(|step| format!("{step:?}@{silence}").replace("([])", "").replace('"', "")));
        }
    }
    steps
}

#[track_caller]
fn check(early: Early, script: &str, expected: &str) {
    let mut steps = steps(early, script);
    steps.retain(|step| !["StartGuess", "DropGuess", "WaitLonger"].iter().any(|kind| step.starts_with(kind)));
    assert_eq!(steps.join(" "), expected, "{script}");
}

#[test]
fn acting_takes_both_a_guess_and_a_lull() {
    check(Early::Act, "pause lamp", "");
    check(Early::Act, "pause 2000", "");
    check(Early::Act, "pause lamp 224 end", "Act(lamp)@224 End(Nothing)@224");
    check(Early::Act, "pause 1400 lamp", "Act(lamp)@1344");
}

#[test]
fn the_wait_grows_with_the_stakes_and_with_the_doubt() {
    for (word, waits) in [("lamp", [224, 384, 576]), ("plug", [384, 576, 1344]), ("kitchen", [576, 1344, 1344])] {
        for (mark, wait) in ["", ",", "..."].into_iter().zip(waits) {
            check(Early::Act, &format!("pause {word}{mark} 2000"), &format!("Act({word})@{wait}"));
        }
    }
    check(Early::Act, "pause script 2000", "Act(script)@1344");
    check(Early::End, "pause script 2000", "StopListening@1344");
    for (word, wait) in [("poem", 672), ("poem,", 1344), ("blah", 1344), ("blah...", 1792), ("set", 1792)] {
        check(Early::Act, &format!("pause {word} 2000"), &format!("StopListening@{wait}"));
    }
}

#[test]
fn the_reply_is_prepared_at_once_and_begins_when_the_turn_sounds_over() {
    check(Early::Act, "pause lock 384 done 2000", "PrepareReply(locked)@0 Act(lock)@384 Reply@384");
    check(Early::Act, "pause lamp 224 done 2000", "Act(lamp)@224 Reply@288");
    check(Early::Act, "pause lamp... 672 done 2000", "Act(lamp)@576 Reply@1344");
}

#[test]
fn a_reply_that_would_be_taken_for_the_speaker_waits_for_the_end() {
    check(Early::Act, "pause lamp 224 deaf 2000", "Act(lamp)@224 StopListening@672");
    check(Early::Act, "pause lamp 224 poor 2000", "Act(lamp)@224 Reply@1344");
    check(Early::Act, "rival pause lamp 224 done 2000", "Act(lamp)@224 StopListening@672");
    check(Early::Act, "rival pause lamp 224 done 384 alone", "Act(lamp)@224 Reply@384");
}

#[test]
fn a_command_waits_if_it_is_told_to_or_the_turn_is_not_ours() {
    check(Early::Act, "busy pause lamp 672 end", "StopListening@672 End(Words(lamp))@672");
    check(Early::Wait, "pause lamp 672 end", "StopListening@672 End(Words(lamp))@672");
}

#[test]
fn more_speech_voids_the_guess_and_the_lull() {
    assert_eq!(steps(Early::Act, "pause speech"), ["StartGuess@0", "DropGuess@0"]);
    check(Early::Act, "pause lamp speech pause 224 end", "End(AwaitGuess)@224");
    check(Early::Act, "pause 224 speech lamp end", "End(Transcribe)@0");
    check(Early::Act, "pause 224 speech pause lamp", "");
    check(Early::Act, "pause plug 288 speech pause fan 224", "Act(fan)@224");
}

#[test]
fn what_follows_an_early_action_is_answered_at_the_end() {
    let rest = "StopListening@672 End(Words(fan))@672";
    check(Early::Act, "pause lamp 224 speech done pause fan 672 end", &format!("Act(lamp)@224 {rest}"));
    check(Early::Act, "pause lamp 224 done 1800 speech pause fan 672 end", &format!("Act(lamp)@224 Reply@288 {rest}"));
}

#[test]
fn an_utterance_that_lost_sound_is_dropped_with_its_guess() {
    check(Early::Act, "pause plug lost", "End(Nothing)@0");
}

#[test]
fn a_room_with_rivals_listens_longer_only_if_its_words_are_in_doubt() {
    let waits = |script| steps(Early::Wait, script).iter().filter(|step| step.starts_with("WaitLonger")).count();
    assert_eq!(["pause 2000", "rival pause lamp 2000", "rival pause set 2000"].map(waits), [1, 0, 1]);
}

#[test]
fn only_a_command_ends_a_pipeline_early() {
    for (word, wait) in [("lamp", 384), ("plug", 384), ("plug,", 576), ("kitchen", 672), ("poem", 672), ("set", 1792)] {
        check(Early::End, &format!("pause {word} 2000"), &format!("StopListening@{wait}"));
    }
}

#[test]
fn endless_talk_gets_few_guesses() {
    let steps = steps(Early::Act, &"pause speech ".repeat(100));
    assert_eq!(steps.iter().filter(|step| step.starts_with("StartGuess")).count(), 10);
    check(Early::Act, "late-pause 672 end", "End(Transcribe)@672");
}
