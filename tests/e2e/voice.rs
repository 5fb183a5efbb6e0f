//! The whole path: wake word, command, a change in Home Assistant, and a spoken reply.

use crate::rig::{Home, SoundCard, StereoMicrophone, speech, wav};

#[test]
fn a_spoken_command_changes_a_light_and_is_answered_aloud() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let running = bridge.run();
    card.command("Turn on the kitchen light.");
    running.next_turn().heard("turn on the kitchen light").done("verified");
    home.has("light.kitchen", "on");
    assert!(card.said("The kitchen light is on."));
    assert!(!card.said("The bedroom fan is off."));

    running.signal("TERM");
    let ended = running.finish();
    assert_eq!((ended.status, ended.stdout.as_str()), (Some(0), ""), "its own sounds must make no turn");
}

#[test]
fn a_command_in_the_same_breath_as_another_wake_word_keeps_its_first_word() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card).set("wake.word", "alexa");
    let running = bridge.run();
    card.say(&["Alexa, lock the back door."]);
    running.next_turn().heard("lock the back door").done("verified");
    home.has("lock.back_door", "locked");
}

/// The other tests capture from PulseAudio, which bypasses cpal.
#[test]
fn a_command_is_heard_on_the_chosen_channel_of_a_48_khz_stereo_card() {
    let microphone = StereoMicrophone::saying(["Turn off all lights", "Turn on the kitchen light."]);
    let home = Home::demo();
    let bridge = home.bridge().env("ALSA_CONFIG_PATH", microphone.alsa_config()).set("audio.channel", 1);
    let running = bridge.run();
    running.logged("(48000 Hz, channel 1)");
    running.next_turn().heard("turn on the kitchen light").done("verified");
    home.has("light.kitchen", "on");
    assert_eq!(home.calls(), ["light.turn_on"]);
}

#[test]
fn speech_without_the_wake_word_is_ignored() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let running = bridge.run();
    card.say(&["Turn off all lights"]);
    card.command("Turn on the kitchen light.");
    running.next_turn().heard("kitchen").done("verified");
    assert_eq!(home.calls(), ["light.turn_on"]);
}

#[test]
fn unlocking_by_voice_waits_for_a_spoken_yes() {
    let (question, yes) = ("Unlock the front door.", "Yes, please.");
    speech(yes);
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let running = bridge.run();
    card.command(question);
    running.next_turn().is("confirm");
    card.spoken_reply();
    home.is_untouched();
    card.say(&[yes]);
    running.next_turn().done("verified");
    home.has("lock.front_door", "unlocked");
}

#[test]
fn silence_and_noise_are_no_command() {
    let home = Home::demo();
    let bridge = home.bridge();
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<_> = (0..48_000).map(|_| random.i16(-4000..4000)).collect();
    for samples in [vec![0; 48_000], noise] {
        bridge.turn(&["hear", &bridge.file("clip.wav", &wav(&samples))]).is("not_understood");
    }
    home.is_untouched();
}
