//! Whole utterances, made of stretches of sound at given levels.

use super::{
    super::{ListenerEvent, VadModel, buffer::UtteranceBuffer, duration, features::STEP},
    *,
};

/// Whatever is not silent is speech.
struct AnySound;

impl VadModel for AnySound {
    fn probabilities(&mut self, frames: &[[f32; FRAME]]) -> Vec<f32> {
        frames.iter().map(|frame| f32::from(power(frame) > 0.0)).collect()
    }

    fn reset(&mut self) {}
}

const SILENT: f32 = f32::NEG_INFINITY;

/// Each stretch has a level in decibels, and lasts so many tenths of a second.
fn sound(stretches: &[(f32, usize)]) -> Vec<f32> {
    let stretch = |&(level, tenths): &(f32, usize)| [1.0, -1.0].map(|it| it * ratio(level).sqrt()).repeat(800 * tenths);
    stretches.iter().flat_map(stretch).collect()
}

fn tenths(samples: usize) -> u128 {
    (duration(samples).as_millis() + 50) / 100
}

/// When the utterance ends and how long it is, in tenths of a second. The last stretch goes on.
#[track_caller]
fn check(to_wake: &[(f32, usize)], after: &[(f32, usize)], expected: (u128, u128)) {
    let mut vad = Vad::new(AnySound);
    let mut buffer = UtteranceBuffer::default().following(Speaker::of_wake_word(&sound(to_wake), &mut vad));
    let (sound, mut streamed) = (sound(&[after, &[(after[after.len() - 1].0, 200)]].concat()), 0);
    for (step, count) in sound.as_chunks::<STEP>().0.iter().zip(1..) {
        let heard = buffer.push(step, &mut vad);
        if let Some(ListenerEvent::More { first, sound }) = buffer.more() {
            streamed = if first { sound.len() } else { streamed + sound.len() };
        }
        if let Some(ListenerEvent::End(speech)) = heard {
            let length = speech.map_or(0, |speech| speech.len());
            assert_eq!(streamed, length);
            return assert_eq!((tenths(count * STEP), tenths(length)), expected);
        }
    }
    panic!("it never ended");
}

const OVER_TALK: &[(f32, usize)] = &[(-18.0, 30), (0.0, 7)];
const IN_QUIET: &[(f32, usize)] = &[(SILENT, 30), (0.0, 7)];

#[test]
fn the_utterance_ends_with_the_speaker_though_talk_goes_on() {
    check(OVER_TALK, &[(-18.0, 10), (0.0, 15), (-18.0, 1)], (35, 23));
    check(OVER_TALK, &[(-18.0, 10), (0.0, 7), (-18.0, 5), (-6.0, 3), (-18.0, 1)], (35, 23));
}

#[test]
fn talk_alone_is_no_utterance() {
    check(OVER_TALK, &[(-18.0, 1)], (50, 0));
    check(OVER_TALK, &[(-18.0, 5), (-9.0, 3), (-18.0, 1)], (50, 0));
}

#[test]
fn a_command_need_not_be_as_loud_as_a_wake_word_that_was_called_out() {
    check(&[(-30.0, 30), (0.0, 7)], &[(-30.0, 10), (-15.0, 15), (-30.0, 1)], (35, 23));
}

#[test]
fn talk_that_nothing_foretold_is_left_out_once_it_has_gone_on() {
    check(IN_QUIET, &[(0.0, 15), (-18.0, 1)], (31, 20));
}

#[test]
fn with_no_talk_soft_words_are_the_speakers() {
    check(IN_QUIET, &[(-20.0, 5), (0.0, 10), (-20.0, 10), (SILENT, 1)], (32, 28));
    check(IN_QUIET, &[(0.0, 3), (-18.0, 30), (SILENT, 1)], (40, 36));
    check(&[(-5.0, 30), (0.0, 7)], &[(0.0, 10), (-9.0, 20), (SILENT, 1)], (37, 32));
}

#[test]
fn sound_that_has_died_away_is_silence_whatever_the_detector_says() {
    check(IN_QUIET, &[(0.0, 10), (-40.0, 1)], (17, 12));
}

#[test]
fn after_its_reply_has_begun_a_sentence_goes_on_only_as_loudly_and_not_for_long() {
    let end = |level| {
        let (mut vad, mut buffer) = (Vad::new(AnySound), UtteranceBuffer::default());
        let sound = sound(&[(0.0, 10), (SILENT, 10), (level, 200)]);
        sound.as_chunks::<STEP>().0.iter().zip(1..).find_map(|(step, count)| {
            buffer.wait_longer();
            if count == 150 {
                buffer.answered();
            }
            let ListenerEvent::End(speech) = buffer.push(step, &mut vad)? else { return None };
            Some((tenths(count * STEP), speech.is_some()))
        })
    };
    assert_eq!([end(-20.0), end(-6.0)], [Some((33, false)), Some((85, true))]);
}

#[test]
fn a_recording_is_cut_only_from_talk_that_surrounds_it_or_goes_on() {
    let kept = |stretches| Vad::new(AnySound).speech_in(&sound(stretches)).map(|speech| tenths(speech.len()));
    assert_eq!(kept(&[(-18.0, 10), (0.0, 15), (-18.0, 10)]), Some(24));
    assert_eq!(kept(&[(0.0, 15), (-18.0, 100)]), Some(20));
    assert_eq!(kept(&[(0.0, 15), (-18.0, 10)]), Some(25));
    assert_eq!(kept(&[(-18.0, 10), (0.0, 15)]), Some(25));
    assert_eq!(kept(&[(-6.0, 10), (0.0, 15), (-6.0, 100)]), Some(125));
    assert_eq!(kept(&[(SILENT, 10)]), None);
    assert_eq!(kept(&[(f32::NAN, 10)]), None);
}
