//! What Home Assistant does with a room: announcements, questions, and its controls.

use super::*;
use crate::{device::audio::Sound, store::Store};

/// Asks, has the microphone hear `script`, and tells whether there was an answer.
async fn ask(microphone: &Microphone, expects: Expects, script: &str) -> bool {
    let sound = Some(Sound { samples: vec![0.0], rate: 16_000 });
    let (played, answer) = microphone.handle.play(Announcement { text: "Tea?".into(), sound, expects });
    microphone.hears(&format!("{script}, 60000")).await;
    played.await.unwrap();
    answer.await.is_ok()
}

async fn check(expects: Expects, script: &str, is_answered: bool, expected: &str) {
    let stand_in = StandIn::new();
    let microphone = stand_in.open("hall", "");
    assert_eq!(ask(&microphone, expects, script).await, is_answered, "{script}");
    assert_eq!(stand_in.did("drop play expect answer act"), expected, "{script}");
    assert_eq!(microphone.handle.state(), RoomState::Idle);
}

#[tokio::test(start_paused = true)]
async fn an_answer_is_handed_over_and_is_no_turn_nor_a_yes_to_an_earlier_question() {
    let expected = "0 drop, 0 play, 1000 expect Answer, 1500 expect WakeWord";
    check(Expects::Answer, "1500, unlock, end", true, expected).await;
    check(Expects::Answer, "1500, end", false, expected).await;
    check(Expects::Nothing, "1500", false, "0 play, 1000 expect WakeWord").await;
}

#[tokio::test(start_paused = true)]
async fn a_question_that_is_not_answered_ends_and_leaves_nothing_open() {
    check(Expects::Answer, "1", false, "0 drop, 0 play, 1000 expect Answer, 31000 expect WakeWord").await;
    check(Expects::FollowUp, "1500, yes, end", true, "0 play, 1000 expect Answer, 1500 expect WakeWord").await;
    check(Expects::FollowUp, "500, button", false, "0 play, 500 drop, 500 expect WakeWord").await;
    check(Expects::FollowUp, "500, +no", false, "0 play, 550 drop, 550 expect WakeWord").await;
}

#[tokio::test(start_paused = true)]
async fn the_wake_word_takes_the_place_of_an_answer() {
    let expected = "0 drop, 0 play, 1000 expect Answer, 1600 answer lock, 2600 expect WakeWord";
    check(Expects::Answer, "1500, wake, lock, 100, end", false, expected).await;
}

#[tokio::test(start_paused = true)]
async fn a_muted_room_speaks_and_hears_nothing_and_the_others_go_on() {
    let stand_in = StandIn::new();
    let (hall, den) = (stand_in.open("hall", ""), stand_in.open("den", ""));
    let muting = async {
        sleep(Duration::from_millis(1_200)).await;
        stand_in.rooms.adjustments.adjust(&hall.handle, Adjustment::Muted(true)).await;
    };
    assert!(!tokio::join!(ask(&hall, Expects::Answer, "1500, yes, end"), muting).0);
    assert!(!ask(&hall, Expects::Answer, "1500, yes, end").await);
    hall.hears("wake, lock, 100, end, 5000").await;
    assert_eq!((hall.handle.state(), stand_in.did("recognise answer").as_str()), (RoomState::Muted, ""));
    assert!(ask(&den, Expects::Answer, "1500, yes, end").await);

    stand_in.rooms.adjustments.adjust(&hall.handle, Adjustment::Muted(false)).await;
    hall.hears("10").await;
    assert!(ask(&hall, Expects::Answer, "1500, yes, end").await);
}

#[tokio::test]
async fn an_adjustment_outlasts_a_restart_but_not_a_later_change_to_its_setting() {
    let folder = tempfile::tempdir().unwrap();
    // Gives the wake word and the quiet hours of a room that starts with these settings, and is then adjusted.
    let start = async |word: &str, settings: &str, changes: Vec<Adjustment>, is_on_trial: bool| {
        let stand_in = StandIn::new();
        let (adjustments, hall) = (&stand_in.rooms.adjustments, stand_in.open("hall", settings));
        adjustments.keep_in(Store::new(Ok(folder.path().into())));
        if !is_on_trial {
            adjustments.give_way_to(|_| false).await;
        }
        hall.handle.wake.report(Wake { words: vec![word.into()], sensitivity: 0.5 });
        let mut wanted = hall.handle.wake.wanted.subscribe();
        tokio::spawn(adjustments.clone().follow(hall.handle.clone()));
        let words = wanted.wait_for(Option::is_some).await.unwrap().clone().unwrap().words;
        let hours = adjustments.quiet_hours("Hall", &hall.handle.settings).map(String::from);
        for change in changes {
            adjustments.adjust(&hall.handle, change).await;
        }
        format!("{} {}", words[0], hours.unwrap_or_default())
    };
    let run = async |word, settings, changes| start(word, settings, changes, false).await;
    let night = "quiet_hours = '22:00-7:00'";
    let changes = vec![Adjustment::WakeWords(vec!["alexa".into()]), Adjustment::QuietHours(None)];
    assert_eq!(run("okay_nabu", night, changes).await, "okay_nabu 22:00-07:00");
    assert_eq!(start("hey_jarvis", night, Vec::new(), true).await, "hey_jarvis ");
    assert_eq!(run("okay_nabu", night, Vec::new()).await, "alexa ");
    assert_eq!(run("hey_jarvis", "quiet_hours = '23:00-6:00'", Vec::new()).await, "hey_jarvis 23:00-06:00");
    assert_eq!(run("okay_nabu", night, Vec::new()).await, "okay_nabu 22:00-07:00");
}
