//! The listener with its real models, on speech from espeak-ng.

mod two_stages;

use std::{process::Command, sync::LazyLock};

use proptest::prelude::*;

use super::*;
use crate::{
    device::audio::{self, Chime},
    models::{self, WakeFiles},
};

static ALEXA: LazyLock<WakeFiles> = LazyLock::new(|| models::installed().wake_word("alexa").unwrap());

/// In one stage, as its JSON file is made to name no phrase.
fn wake_word(tflite: &[u8], json: Option<&[u8]>) -> crate::error::Result<WakeWord> {
    let json = json.map(|json| String::from_utf8_lossy(json).replace("wake_word", "unread"));
    WakeWord::new("alexa", Sensitivity::default(), tflite, json.as_deref().map(str::as_bytes))
}

fn alexa_alone() -> WakeWord {
    wake_word(&ALEXA.tflite, ALEXA.json.as_deref()).unwrap().with_stricter_cutoff()
}

fn alexa() -> WakeWords {
    WakeWords::new(vec![alexa_alone()])
}

fn vad() -> Vad {
    silero(models::installed().vad().unwrap()).unwrap()
}

/// With no silence at either end.
fn say(words: &str) -> Vec<f32> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let spoken = Command::new("espeak-ng").args(["-v", "en-us", words, "-w"]).arg(file.path()).status();
    assert!(spoken.expect("espeak-ng is installed").success());
    let sound = audio::read_file(file.path()).unwrap();
    let audible = |sample: &f32| sample.abs() > 0.01;
    sound[sound.iter().position(audible).unwrap()..sound.iter().rposition(audible).unwrap()].to_vec()
}

fn quiet(milliseconds: usize) -> Vec<f32> {
    vec![0.0; milliseconds * RATE / 1_000]
}

fn noise(milliseconds: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    quiet(milliseconds).iter().map(|_| (random.f32() - 0.5) / 5.0).collect()
}

/// The wakes and ends in `parts`, and the last utterance.
fn hear(listener: &mut Listener, parts: &[Vec<f32>]) -> (String, Vec<f32>) {
    let (mut names, mut utterance) = (Vec::new(), Vec::new());
    for heard in parts.concat().chunks(500).flat_map(|piece| listener.push(piece)) {
        match heard {
            ListenerEvent::Wake { .. } => names.push("wake"),
            ListenerEvent::End(None) => names.push("nothing"),
            ListenerEvent::End(Some(speech)) => {
                names.push("utterance");
                utterance = speech;
            }
            ListenerEvent::Pause(_)
            | ListenerEvent::Lull(_)
            | ListenerEvent::Resumed
            | ListenerEvent::BargeIn
            | ListenerEvent::WokeOverReply
            | ListenerEvent::Overheard(_)
            | ListenerEvent::More { .. } => {}
        }
    }
    (names.join(" "), utterance)
}

fn woken() -> Listener {
    let mut listener = Listener::new(alexa(), vad());
    assert_eq!(hear(&mut listener, &[quiet(500), say("alexa"), quiet(300)]).0, "wake");
    listener
}

#[test]
fn each_built_in_model_fires_once_for_its_own_word_alone() {
    let (own, other) = ([quiet(500), say("alexa")].concat(), [quiet(500), say("turn on the kitchen light")].concat());
    for name in ["alexa", "okay_nabu", "hey_jarvis", "hey_mycroft"] {
        let files = models::installed().wake_word(name).unwrap();
        let mut model = WakeWords::new(vec![wake_word(&files.tflite, files.json.as_deref()).unwrap()]);
        assert_eq!(model.find_in(&own, |_| None).len(), usize::from(name == "alexa"), "{name}");
        assert_eq!(model.find_in(&other, |_| None), [], "{name}");
    }
}

#[test]
fn a_command_straight_after_the_wake_word_is_whole() {
    let command = say("turn on the kitchen light and the lamp in the hall");
    let parts = [quiet(500), say("alexa"), quiet(200), command.clone(), quiet(1_000)];
    let (heard, utterance) = hear(&mut Listener::new(alexa(), vad()), &parts);
    assert_eq!(heard, "wake utterance");
    // The chime's filter has ended by the last samples, so they show where the command lies in the utterance.
    let ending = &command[command.len() - 100..];
    let before = utterance.windows(100).position(|window| window == ending).unwrap() + 100;
    assert!((command.len()..command.len() + RATE / 3).contains(&before), "{before} of {}", command.len());
}

#[test]
fn silence_noise_and_the_chime_are_no_command() {
    let chime: Vec<_> = Chime::Wake.sound().samples.iter().step_by(3).map(|sample| 3.0 * sample).collect();
    for after in [quiet(5_500), noise(5_500), [chime, quiet(5_500)].concat()] {
        assert_eq!(hear(&mut woken(), &[after]).0, "nothing");
    }
}

#[test]
fn the_wake_word_again_starts_over() {
    let (heard, utterance) = hear(&mut woken(), &[quiet(1_000), say("alexa"), quiet(900), say("stop"), quiet(1_000)]);
    assert_eq!(heard, "wake utterance");
    assert!(utterance.len() < RATE * 5 / 4);
}

#[test]
fn a_reply_does_not_wake_it_and_an_answer_needs_no_wake_word() {
    let mut listener = woken();
    assert_eq!(hear(&mut listener, &[say("open the door"), quiet(1_000), say("do you mean alexa")]).0, "utterance");
    listener.resume(Echo::Fading, Expect::Answer);
    assert_eq!(hear(&mut listener, &[quiet(600), say("yes"), quiet(1_000)]).0, "utterance");
    listener.resume(Echo::Fading, Expect::WakeWord);
    assert_eq!(hear(&mut listener, &[quiet(600), say("yes"), quiet(1_000), say("alexa"), quiet(400)]).0, "wake");
}

#[test]
fn a_question_that_a_media_player_starts_late_does_not_answer_itself() {
    let (mut listener, question) = (Listener::new(alexa(), vad()), say("to unlock the door, alexa, say yes"));
    listener.resume(Echo::Coming { lasts: duration(question.len()) }, Expect::Answer);
    assert_eq!(hear(&mut listener, &[quiet(2_000), question, quiet(6_000)]).0, "nothing");
}

#[test]
fn a_tap_only_stops_a_reply_and_a_hold_goes_on_to_listen() {
    for (held, expected) in [(false, ""), (true, "wake utterance")] {
        let mut listener = Listener::new(WakeWords::default(), vad());
        listener.deafen();
        assert!(listener.press() == ListenerEvent::BargeIn);
        listener.resume(Echo::Fading, Expect::WakeWord);
        hear(&mut listener, &[quiet(250)]);
        (!held).then(|| listener.release());
        let first = hear(&mut listener, &[quiet(500), say("alexa, turn on the light"), quiet(1_000)]).0;
        listener.release();
        assert_eq!(format!("{first} {}", hear(&mut listener, &[quiet(300)]).0).trim(), expected);
    }
}

#[test]
fn a_tap_does_not_make_a_command_of_a_media_players_reply() {
    let (mut listener, reply) = (Listener::new(alexa(), vad()), say("say turn on the kitchen light, and I will"));
    listener.resume(Echo::Coming { lasts: duration(reply.len()) }, Expect::WakeWord);
    listener.press();
    listener.release();
    assert_eq!(hear(&mut listener, &[quiet(300), reply, quiet(1_500)]).0, "wake");
    assert_eq!(hear(&mut listener, &[say("stop"), quiet(1_000)]).0, "utterance");
}

#[test]
fn the_built_in_engine_takes_over_from_one_that_fails() {
    struct FailsAfter(usize);
    impl Spotter for FailsAfter {
        fn push(&mut self, sound: &[f32]) -> Option<bool> {
            self.0 = self.0.checked_sub(sound.len())?;
            Some(false)
        }

        fn start_afresh(&mut self) -> Option<()> {
            Some(())
        }
    }
    let once = [quiet(1_000), say("alexa"), quiet(1_000)].concat();
    let word = alexa_alone().fallback_for("other".into(), FailsAfter(RATE + once.len()));
    assert_eq!(WakeWords::new(vec![word]).find_in(&once.repeat(2), |_| None).len(), 1);
}

#[test]
fn an_utterance_with_a_gap_is_dropped() {
    let mut listener = woken();
    hear(&mut listener, &[say("please")]);
    assert!(listener.interrupt() == Some(ListenerEvent::End(None)));
    assert_eq!(hear(&mut listener, &[say("open the door"), quiet(1_000)]).0, "");
}

#[test]
fn a_recording_is_cut_to_its_speech() {
    let (mut vad, command) = (vad(), say("turn on the kitchen light"));
    let kept = vad.speech_in(&[quiet(2_000), command.clone(), quiet(2_000)].concat()).unwrap().len();
    assert!((command.len()..command.len() + RATE).contains(&kept));
    assert!([quiet(0), quiet(2_000), noise(2_000)].iter().all(|recording| vad.speech_in(recording).is_none()));
}

#[test]
fn bad_models_are_explained() {
    let what = |tflite, json| wake_word(tflite, json).err().unwrap().what;
    assert!(what(b"", None).contains("is damaged"));
    assert!(what(&ALEXA.tflite[..30_000], None).contains("is damaged"));
    assert!(what(&ALEXA.tflite, Some(br#"{"micro": {"sliding_window_size": 0}}"#)).contains("sliding_window_size"));
    assert!(what(&ALEXA.tflite, Some(br#"{"micro": {}, "spellings": ["?"]}"#)).contains("spellings"));
    assert!(silero(b"not a model".to_vec()).is_err());
}

struct NoSpeech;

impl VadModel for NoSpeech {
    fn probabilities(&mut self, frames: &[[f32; FRAME]]) -> Vec<f32> {
        vec![0.0; frames.len()]
    }

    fn reset(&mut self) {}
}

proptest! {
    #[test]
    fn a_damaged_model_is_refused_or_runs(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..12)) {
        let mut bytes = ALEXA.tflite.clone();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(wake_word) = wake_word(&bytes, None) {
            let mut listener = Listener::new(WakeWords::new(vec![wake_word]), Vad::new(NoSpeech));
            listener.push(&noise(60));
            prop_assert!(!listener.wake_score().is_nan());
        }
    }
}

#[test]
fn streamed_speech_adds_up_to_each_pause_and_none_comes_before_the_wake_word() {
    let mut listener = Listener::new(alexa(), vad()).streaming();
    assert!(listener.push(&[quiet(500), say("this is private"), quiet(500)].concat()).is_empty());
    let sound = [say("alexa"), quiet(300), say("turn on"), quiet(450), say("the kitchen light"), quiet(1_500)].concat();
    let (mut streamed, mut compared) = (Vec::new(), 0);
    for heard in sound.chunks(5_000).flat_map(|piece| listener.push(piece)) {
        match heard {
            ListenerEvent::More { first, sound } => {
                assert_eq!(first, streamed.is_empty());
                streamed.extend(sound);
            }
            ListenerEvent::Pause(speech) | ListenerEvent::End(Some(speech)) => {
                assert!(speech == streamed);
                compared += 1;
            }
            _ => {}
        }
    }
    assert!(compared >= 3);
}
