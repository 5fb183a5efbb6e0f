//! The real listener behind the canceller, with espeak-ng as the reply and as the person.

use std::process::Command;

use super::*;
use crate::{
    device::audio,
    listen::{Sensitivity, WakeWord, WakeWords, silero},
    models,
};

const PIECE: usize = RATE / 25;
/// It shares no hiss with the answers, as espeak-ng would use the very same samples for both.
const QUESTION: &str = "Would you now allow me in the main room over by the barn ";

fn say(voice: &str, words: &str) -> Vec<f32> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let spoken = Command::new("espeak-ng").args(["-v", voice, "-a", "50", words, "-w"]).arg(file.path()).status();
    assert!(spoken.expect("espeak-ng is installed").success());
    let (sound, audible) = (audio::read_file(file.path()).unwrap(), |sample: &f32| sample.abs() > 0.005);
    sound[sound.iter().position(audible).unwrap()..sound.iter().rposition(audible).unwrap()].to_vec()
}

fn listener() -> Listener {
    let (store, sensitivity) = (models::installed(), Sensitivity::default());
    let alexa = store.wake_word("alexa").unwrap();
    let alexa = WakeWord::new("alexa", sensitivity, &alexa.tflite, alexa.json.as_deref()).unwrap();
    Listener::new(WakeWords::new(vec![alexa]), silero(store.vad().unwrap()).unwrap())
}

struct Scene {
    reply: Vec<f32>,
    microphone: Vec<f32>,
    overlap: Overlap,
    /// Whether the room takes what is overheard for an answer.
    takes_answer: bool,
    /// How many samples of the reply are known when it starts. The rest comes a little before it is played.
    first_part: usize,
}

impl Scene {
    fn new(reply: Vec<f32>, delay: usize) -> Self {
        let microphone = [&vec![0.0; delay], &reply[..], &[0.0; 3 * RATE / 2]].concat();
        Self { first_part: reply.len(), reply, microphone, overlap: Overlap::Any, takes_answer: false }
    }

    fn with(mut self, words: &str, at: usize) -> Self {
        self.microphone[at..].iter_mut().zip(say("en-us", words)).for_each(|(heard, sample)| *heard += sample);
        self
    }

    /// The room resumes once the reply has been played, which is before its echo has all come back.
    fn heard(&self, expect: Expect) -> String {
        let (mut duplex, listener, mut heard) = (Duplex::default(), &mut listener(), Vec::new());
        let sound = Sound { samples: self.reply.clone(), rate: RATE as u32 };
        duplex.deafen(listener);
        duplex.overhear(self.overlap, listener);
        let (first, rest) = self.reply.split_at(self.first_part);
        duplex.follow(Playback::Starts(Sound { samples: first.into(), ..sound }), listener);
        for (number, piece) in self.microphone.chunks(PIECE).enumerate() {
            if number == (first.len() - RATE / 5) / PIECE && !rest.is_empty() {
                let rest = Sound { samples: rest.into(), ..sound };
                duplex.follow(Playback::Continues(duration(first.len()), rest), listener);
            }
            if number == self.reply.len() / PIECE && !heard.contains(&"wake") {
                duplex.follow(Playback::Ends(sound.lasts()), listener);
                duplex.resume(Echo::Fading, expect, listener);
            }
            for event in duplex.push(piece, listener) {
                heard.push(match event {
                    ListenerEvent::Overheard(words) if self.takes_answer => {
                        duplex.take_as_answer(words.began);
                        continue;
                    }
                    ListenerEvent::Overheard(_) => "overheard",
                    ListenerEvent::WokeOverReply => "over",
                    ListenerEvent::Wake { .. } => "wake",
                    ListenerEvent::End(Some(_)) => "utterance",
                    _ => continue,
                });
            }
            duplex.candidates(listener).iter().for_each(|candidate| listener.checked(candidate.number, None));
        }
        heard.join(" ")
    }
}

#[test]
fn a_person_wakes_the_room_over_a_reply_and_the_reply_does_not() {
    let reply = [vec![0.0; RATE], say("en-us", "alexa"), vec![0.0; RATE]].concat();
    assert_eq!(Scene::new(reply, RATE / 10).heard(Expect::WakeWord), "");
    let scene = Scene::new(say("en+f3", &QUESTION.repeat(2)), RATE / 10).with("alexa", 2 * RATE);
    let heard = scene.heard(Expect::WakeWord);
    assert!(heard.contains("over wake"), "{heard}");
}

#[test]
fn a_later_part_of_a_reply_is_cancelled_like_the_first() {
    let first = [say("en+f3", QUESTION), vec![0.0; RATE / 2]].concat();
    let in_parts =
        |rest: Vec<f32>| Scene { first_part: first.len(), ..Scene::new([first.clone(), rest].concat(), RATE / 10) };
    assert_eq!(
        in_parts([say("en-us", "alexa"), vec![0.0; RATE], say("en+f3", "Go on.")].concat()).heard(Expect::WakeWord),
        ""
    );
    assert_eq!(
        in_parts(say("en+f3", QUESTION)).with("stop", first.len() + RATE / 4).heard(Expect::WakeWord),
        "overheard"
    );
}

#[test]
fn an_echo_that_comes_late_is_no_answer() {
    assert_eq!(Scene::new(say("en+f3", "Say yes to go on. Yes."), RATE * 3 / 4).heard(Expect::Answer), "");
}

#[test]
fn an_answer_counts_over_the_last_words_and_earlier_only_if_the_room_takes_it() {
    let question = || Scene { overlap: Overlap::LastWords, ..Scene::new(say("en+f3", QUESTION), 0) };
    let (early, late) = (RATE, question().reply.len() - RATE / 2);
    let heard = question().with("yes", late).heard(Expect::Answer);
    assert!(heard.ends_with("utterance"), "{heard}");
    assert_eq!(question().with("yes", early).heard(Expect::Answer), "overheard");
    assert_eq!(Scene { takes_answer: true, ..question().with("no", early) }.heard(Expect::Answer), "utterance");
}

/// What becomes of a command whose reply, the room's second, begins 0.4 s after it and echoes at this gain.
/// `rest` is said so many milliseconds into that reply.
fn answered_early(gain: f32, rest: &str, after: usize) -> String {
    let (mut duplex, listener, mut heard) = (Duplex::default(), &mut listener(), Vec::new());
    let (command, reply) = (say("en-us", "turn on the lamp"), say("en+f3", QUESTION));
    let sound = Sound { samples: reply.clone(), rate: RATE as u32 };
    let mut echo = vec![0.0; reply.len() + 3 * RATE];
    // A few reflections stand for the room.
    for (delay, share) in [(1_600, 1.0), (1_790, -0.5), (2_300, 0.3), (3_500, 0.1)] {
        echo[delay..].iter_mut().zip(&reply).for_each(|(heard, own)| *heard += gain * share * own);
    }
    duplex.overhear(Overlap::Any, listener);
    duplex.follow(Playback::Starts(sound.clone()), listener);
    duplex.push(&echo, listener);

    listener.listen_for(Expect::Answer);
    duplex.push(&[command, vec![0.0; 2 * RATE / 5]].concat(), listener);
    listener.wait_longer();
    duplex.overhear(Overlap::Any, listener);
    duplex.follow(Playback::Starts(sound), listener);
    let rest = if rest.is_empty() { Vec::new() } else { say("en-us", rest) };
    echo[after * RATE / 1000..].iter_mut().zip(rest).for_each(|(heard, sample)| *heard += sample);
    for event in echo.chunks(PIECE).flat_map(|piece| duplex.push(piece, listener)) {
        heard.extend(match event {
            ListenerEvent::Resumed => Some("more"),
            ListenerEvent::End(speech) => Some(if speech.is_some() { "utterance" } else { "nothing" }),
            _ => None,
        });
    }
    heard.dedup();
    heard.join(" ")
}

#[test]
fn a_sentence_can_go_on_over_its_reply_and_the_reply_is_no_part_of_it() {
    for gain in [0.0, 1.0] {
        assert_eq!(answered_early(gain, "", 0), "nothing", "{gain}");
        for (rest, after) in [("in ten minutes", 50), ("in ten minutes", 600), ("no", 900)] {
            assert_eq!(answered_early(gain, rest, after), "more utterance", "{gain}: {rest} at {after}");
        }
    }
}
