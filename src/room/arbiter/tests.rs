use futures_util::future::join_all;
use tokio::time::{advance, sleep};

use super::*;
use crate::listen::voice;

fn bid(arbiter: &Arbiter, room: &str, decibels: f32) -> Bid {
    let meter = Arc::new(Meter::default());
    meter.woke_at(decibels);
    arbiter.enter(room, Some((meter, 0.0)))
}

/// Each room is louder than the one before, and has its words 100 ms later. A `?` marks words that mean nothing.
/// Shows when each room took its turn.
async fn check(heard: &[&str], expected: &[Option<u128>]) {
    let (arbiter, began) = (Arbiter::default(), Instant::now());
    let rooms = heard.iter().zip(0_u8..).map(|(text, at)| {
        let bid = bid(&arbiter, &at.to_string(), at.into());
        async move {
            sleep(Duration::from_millis(100) * at.into()).await;
            bid.heard(Words::new(text, !text.ends_with('?')));
            bid.take().await.then(|| began.elapsed().as_millis())
        }
    });
    assert_eq!(join_all(rooms.collect::<Vec<_>>()).await, expected, "{heard:?}");
}

#[tokio::test(start_paused = true)]
async fn the_loudest_room_takes_a_sentence_without_waiting() {
    let near = "Turn on the lights.";
    for far in [near, "turn on light", "on the lights", "turn on the lights please", "turn of the lies?", ""] {
        check(&[far, near], &[None, Some(100)]).await;
    }
    check(&[near, near, near], &[None, None, Some(200)]).await;
}

#[tokio::test(start_paused = true)]
async fn different_commands_are_all_served() {
    for other in ["turn off the lights", "turn on the porch light", "what is the capital of Peru?"] {
        check(&[other, "turn on the lights"], &[Some(100), Some(100)]).await;
    }
    check(&["set a timer for 5 minutes", "set a timer for 50 minutes"], &[Some(100), Some(100)]).await;
}

#[tokio::test(start_paused = true)]
async fn words_beat_none_and_none_are_regretted_once() {
    check(&["turn on the lights", ""], &[Some(100), None]).await;
    check(&["", ""], &[None, Some(100)]).await;
}

#[tokio::test(start_paused = true)]
async fn a_louder_room_that_vanishes_or_talks_on_costs_no_command_and_repeats_none() {
    let (arbiter, words) = (Arbiter::default(), || Words::new("lock the door", true));
    let [far, near, gone] = [("far", 0.0), ("near", 1.0), ("gone", 2.0)].map(|(room, db)| bid(&arbiter, room, db));
    far.heard(words());
    gone.heard(words());
    assert!(far.is_outdone() && !far.take_now());
    drop(gone);
    assert!(far.take().await);
    near.heard(words());
    assert!(!near.take().await);
}

#[tokio::test(start_paused = true)]
async fn the_same_words_a_moment_later_are_a_new_command() {
    let arbiter = Arbiter::default();
    for room in ["hall", "kitchen"] {
        let bid = bid(&arbiter, room, 0.0);
        bid.heard(Words::new("lights on", true));
        assert!(bid.take_now());
        advance(Duration::from_secs(2)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn words_from_outside_the_rooms_act_once() {
    let arbiter = Arbiter::default();
    let room = bid(&arbiter, "hall", 0.0);
    assert!(
        arbiter.is_first("phone", "Lights on.", OutsideSpeech::default())
            && arbiter.is_first("phone", "Lights on.", OutsideSpeech::default())
    );
    assert!(
        !arbiter.is_first("tablet", "lights on", OutsideSpeech::default())
            && arbiter.is_first("tablet", "lights off", OutsideSpeech::default())
    );
    room.heard(Words::new("lights on", true));
    assert!(!room.take().await);
    advance(Duration::from_secs(4)).await;
    let room = bid(&arbiter, "hall", 0.0);
    room.heard(Words::new("lights on", true));
    assert!(room.take_now() && !arbiter.is_first("tablet", "lights on", OutsideSpeech::default()));
}

#[tokio::test(start_paused = true)]
async fn a_room_whose_words_come_late_does_not_repeat_those_from_outside() {
    let arbiter = Arbiter::default();
    let room = bid(&arbiter, "hall", 0.0);
    advance(Duration::from_secs(2)).await;
    assert!(arbiter.is_first("phone", "Brighter.", OutsideSpeech::default()));
    advance(Duration::from_secs(5)).await;
    room.heard(Words::new("brighter", true));
    assert!(!room.take().await);
}

#[tokio::test(start_paused = true)]
async fn words_that_a_slow_pipeline_brings_do_not_act_again() {
    let acts = async |in_the_room: &[&str], seconds, from_outside: &[&str]| {
        let arbiter = Arbiter::default();
        for text in in_the_room {
            let room = bid(&arbiter, "hall", 0.0);
            room.heard(Words::new(text, true));
            assert!(room.take_now());
            advance(Duration::from_secs(seconds)).await;
        }
        Vec::from_iter(from_outside.iter().map(|text| arbiter.is_first("satellite", text, OutsideSpeech::default())))
    };
    assert_eq!(acts(&["brighter"], 8, &["Brighter.", "Brighter."]).await, [false, true]);
    assert_eq!(acts(&["brighter"], 16, &["Brighter."]).await, [true]);
    assert_eq!(acts(&["lights on"], 8, &["kitchen lights on"]).await, [true]);
    assert_eq!(acts(&["lights on", "lights off"], 4, &["lights on"]).await, [true]);
}

#[tokio::test(start_paused = true)]
async fn the_same_words_are_a_new_command_if_they_were_begun_after_the_room_acted() {
    let (arbiter, before) = (Arbiter::default(), Instant::now());
    let room = bid(&arbiter, "hall", 0.0);
    room.heard(Words::new("lights on", true));
    advance(Duration::from_secs(2)).await;
    assert!(room.take_now());
    advance(Duration::from_secs(5)).await;
    let acts = |source, began| {
        arbiter.is_first(source, "lights on", OutsideSpeech { began: Some(began), ..OutsideSpeech::default() })
    };
    assert!(!acts("next door", before) && acts("upstairs", Instant::now()));
}

#[test]
fn speech_that_a_satellite_mishears_as_another_command_acts_once() {
    let (arbiter, speech) = (Arbiter::default(), voice::syllables(&[120, 141, 109, 163]));
    let room = bid(&arbiter, "hall", 0.0);
    room.heard(Words::new("lights on", true).with_sound(Fingerprint::of(&speech)));
    let from_afar = OutsideSpeech { sound: Fingerprint::of(&voice::from_afar(&speech)), began: None };
    assert!(room.take_now() && !arbiter.is_first("tablet", "lights off", from_afar));
}

/// Whether a room that wakes this many milliseconds after another takes a turn too.
async fn both_act(first: (&str, &[f32]), later: u64, second: (&str, &[f32])) -> bool {
    let arbiter = Arbiter::default();
    let takes = |room, (text, sound)| {
        let bid = bid(&arbiter, room, 0.0);
        bid.heard(Words::new(text, true).with_sound(Fingerprint::of(sound)));
        bid.take_now()
    };
    assert!(takes("hall", first));
    advance(Duration::from_millis(later)).await;
    takes("kitchen", second)
}

#[tokio::test(start_paused = true)]
async fn the_sound_tells_whether_words_within_other_words_are_the_same_command() {
    let (speech, other) = (voice::syllables(&[120, 141, 109, 163]), voice::syllables(&[205, 187, 231, 176]));
    for [near, far] in [["kitchen lights off", "lights off"], ["close the blinds", "don't close the blinds"]] {
        assert!(both_act((near, &speech), 0, (far, &other)).await);
        assert!(!both_act((near, &speech), 0, (far, &voice::from_afar(&speech))).await);
    }
}

#[tokio::test(start_paused = true)]
async fn a_room_whose_wake_was_slow_does_not_repeat_the_same_speech() {
    let (speech, other) = (voice::syllables(&[120, 141, 109, 163]), voice::syllables(&[205, 187, 231, 176]));
    assert!(!both_act(("brighter", &speech), 2_000, ("brighter", &voice::from_afar(&speech))).await);
    assert!(both_act(("brighter", &speech), 2_000, ("brighter", &other)).await);
}
