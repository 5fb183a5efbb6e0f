use super::*;

/// `script` is what the listener reports, waits in milliseconds, and guesses: "lamp" and "fan" are harmless, "lock"
/// has a likely reply, and "set" is unfinished. After "busy", another room has the turn.
fn steps(early: Early, script: &str) -> Vec<String> {
    let (mut utterance, mut now, mut has_turn, mut steps) = (Utterance::new(early), Duration::ZERO, true, Vec::new());
    for word in script.split_whitespace() {
        now += Duration::from_millis(word.parse().unwrap_or(0));
        has_turn &= word != "busy";
        steps.extend(match word {
            "pause" => utterance.hear(ListenerEvent::Pause(Vec::new()), now),
            "late-pause" => utterance.hear(ListenerEvent::Pause(vec![0.0; 9 * listen::RATE]), now),
            "lull" => utterance.hear(ListenerEvent::Lull, now),
            "speech" => utterance.hear(ListenerEvent::Resumed, now),
            "end" => utterance.hear(ListenerEvent::End(Some(Vec::new())), now),
            "lost" => utterance.hear(ListenerEvent::End(None), now),
            "lamp" | "fan" | "lock" | "set" => utterance.guessed(Guess {
                words: word,
                unfinished: word == "set",
                likely_reply: (word == "lock").then(|| "locked".into()),
                harmless: matches!(word, "lamp" | "fan").then_some(word),
            }),
            _ => None,
        });
        steps.extend(std::iter::from_fn(|| utterance.poll(now, || has_turn)));
    }
    steps.iter().map(|step| format!("{step:?}").replace("([])", "").replace('"', "")).collect()
}

#[track_caller]
fn check(early: Early, script: &str, expected: &str) {
    let mut steps = steps(early, script);
    steps.retain(|step| step != "StartGuess" && step != "DropGuess");
    assert_eq!(steps.join(" "), expected);
}

#[test]
fn acting_takes_both_a_guess_and_a_lull() {
    check(Early::Act, "pause lamp", "");
    check(Early::Act, "pause lull", "");
    check(Early::Act, "pause lamp lull end", "Act(lamp) End(Nothing)");
    check(Early::Act, "pause lull lamp end", "Act(lamp) End(Nothing)");
}

#[test]
fn a_command_waits_if_it_is_not_harmless_or_the_turn_is_not_ours() {
    check(Early::Act, "pause lock lull end", "PrepareReply(locked) End(Words(lock))");
    check(Early::Act, "busy pause lamp lull end", "End(Words(lamp))");
    check(Early::Wait, "pause lamp lull 600 end", "End(Words(lamp))");
}

#[test]
fn more_speech_voids_the_guess_and_the_lull() {
    assert_eq!(steps(Early::Act, "pause speech"), ["StartGuess", "DropGuess"]);
    check(Early::Act, "pause lamp speech pause lull end", "End(AwaitGuess)");
    check(Early::Act, "pause lull speech lamp end", "End(Transcribe)");
    check(Early::Act, "pause lull speech pause lamp", "");
    check(Early::Act, "pause lamp speech pause fan lull", "Act(fan)");
}

#[test]
fn what_follows_an_early_action_is_answered_at_the_end() {
    check(Early::Act, "pause lamp lull speech pause fan lull end", "Act(lamp) End(Words(fan))");
}

#[test]
fn an_utterance_that_lost_sound_is_dropped_with_its_guess() {
    check(Early::Act, "pause lock lost", "End(Nothing)");
}

#[test]
fn unfinished_words_get_a_longer_silence() {
    check(Early::Act, "pause set lull end", "WaitLonger End(Words(set))");
}

#[test]
fn only_a_harmless_command_ends_early_and_only_in_a_long_pause() {
    check(Early::End, "1000 pause lamp lull 351", "");
    check(Early::End, "1000 pause lamp lull 352", "End(Words(lamp))");
    check(Early::End, "pause lamp lull 300 speech 300", "");
    check(Early::End, "pause lock lull 500", "PrepareReply(locked)");
}

#[test]
fn endless_talk_gets_few_guesses() {
    let steps = steps(Early::Act, &"pause speech ".repeat(100));
    assert_eq!(steps.iter().filter(|step| *step == "StartGuess").count(), 6);
    check(Early::Act, "late-pause lull end", "End(Transcribe)");
}
