//! The transcriber with the real base model. Speech is left to the end-to-end tests, which can synthesise it.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use futures_util::FutureExt;

use super::*;

static MODEL: LazyLock<std::path::PathBuf> = LazyLock::new(|| crate::models::installed().whisper("base").unwrap());

fn start(language: &str) -> Result<Transcriber> {
    // Tests run side by side.
    Transcriber::start(&MODEL, &Settings { threads: 1.try_into().unwrap(), ..Settings::default() }, language)
}

fn sound(seconds: f32, mut at: impl FnMut(f32) -> f32) -> Vec<f32> {
    (0..(seconds * SAMPLE_RATE as f32) as usize).map(|index| at(index as f32 / SAMPLE_RATE as f32)).collect()
}

#[tokio::test]
async fn what_is_not_speech_gives_no_words() {
    let transcriber = start("en-GB").unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = move || random.f32() - 0.5;
    let sounds = [
        ("nothing", Vec::new()),
        ("one sample", vec![1.0]),
        ("silence", vec![0.0; 30 * SAMPLE_RATE]),
        ("not numbers", sound(1.0, |time| if time < 0.5 { f32::NAN } else { f32::INFINITY })),
        ("hiss", sound(3.0, |_| noise() * 0.01)),
        ("roar", sound(2.0, |_| noise() * 2.0)),
        ("knocks", sound(1.5, |time| noise() * (-40.0 * (time % 0.4)).exp())),
        ("hum", sound(2.0, |time| (TAU * 100.0 * time).sin())),
        ("chime", sound(1.0, |time| (TAU * 880.0 * time).sin() * (-8.0 * time).exp())),
    ];
    for (name, samples) in sounds {
        let names = ["Front Door".into(), "a\0b".into(), String::new()].into();
        let answer = transcriber.answer(samples.clone()).await.unwrap();
        assert!(!answer.is_some_and(|heard| heard.begins_with_clear_yes), "{name}");
        assert_eq!(transcriber.transcribe(samples, names).await, Ok(None), "{name}");
    }
}

#[tokio::test]
async fn a_long_recording_is_refused() {
    let refusal = start("de").unwrap().transcribe(vec![0.0; 31 * SAMPLE_RATE], [].into()).await.unwrap_err();
    assert_eq!(refusal.to_string(), "the recording lasts 31 seconds; cut it to one command of at most 30 seconds");
}

#[tokio::test]
async fn a_full_queue_and_a_dead_thread_are_answered_at_once() {
    let stuck = Transcriber {
        worker: Arc::new(Worker { queue: Arc::default(), thread: None }),
        second_opinion: None,
        lane: 0,
        remote: None,
    };
    let answer = || stuck.transcribe(Vec::new(), [].into()).now_or_never().map(|answer| answer.unwrap_err().what);
    let mut waiting: Vec<_> =
        (0..queue::MOST_IN_A_LANE).map(|_| stuck.transcribe(Vec::new(), [].into()).boxed()).collect();
    assert!(waiting.iter_mut().all(|waiting| waiting.now_or_never().is_none()));
    assert_eq!(answer().unwrap(), "too many recordings are waiting for Whisper");
    stuck.worker.queue.close();
    assert_eq!(answer().unwrap(), "Whisper has stopped");
}

#[test]
fn an_unknown_language_is_a_wrong_setting() {
    assert_eq!(start("klingon\0").err().unwrap().exit_status(), 2);
}

#[test]
fn threads_are_range_checked() {
    let parse = |text| toml::from_str::<Settings>(text).map(|settings| settings.threads.usable()).ok();
    assert_eq!(parse("threads = 1"), Some(1));
    assert_eq!(parse("threads = 0"), None);
    assert_eq!(parse("threads = 65"), None);
}
