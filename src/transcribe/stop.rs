//! A few words that were said over a reply, through the local Whisper, as quickly as can be.
//! Whisper often writes a lone "stop" as "stall" or "so", so that word needs only to be among its likelier guesses.

use std::io::Result;

use voice_bridge_whisper::{Bias, Clip, Engine, Hint, greedy};

use crate::decide::Transcript;
use crate::home::words::letters;

/// Other words stay under half of this.
const LIKELY: f32 = 0.02;
/// Worth a second pass, with more of the silence that Whisper expects.
const POSSIBLE: f32 = 0.001;
/// Any more are a sentence, which may well begin with such a sound.
const MOST_WORDS: usize = 2;

pub(super) fn hear(engine: &mut Engine, samples: Vec<f32>, unwanted: &dyn Fn() -> bool) -> Result<Option<Transcript>> {
    let [clip] = &Clip::cut(samples)[..] else { return Ok(None) };
    let (text, mut stop) = pass(engine, &clip.for_spotting(), unwanted)?;
    if (POSSIBLE..LIKELY).contains(&stop) {
        stop = pass(engine, &clip.padded(), unwanted)?.1;
    }
    tracing::debug!("what was overheard is stop at {stop:.3}");
    Ok(Some(Transcript::from(if stop >= LIKELY { "Stop".into() } else { text })).filter(Transcript::has_words))
}

/// The words, and the probability that they are "stop".
fn pass(engine: &mut Engine, clip: &Clip, unwanted: &dyn Fn() -> bool) -> Result<(String, f32)> {
    let mut encoded = engine.encode(clip, Hint::Anything)?;
    let decoded = greedy(&mut encoded, clip, &Bias::default(), unwanted)?;
    // A room swallows the "p".
    let stop = decoded.first_token(&encoded, |text| letters(text).starts_with("sto"));
    let text = decoded.text.unwrap_or_default();
    let words: Vec<_> = text.split_whitespace().map(letters).collect();
    let stop = match &words[..] {
        words if words.len() > MOST_WORDS => 0.0,
        // Taken for "stop", "snooze" would let someone oversleep.
        [first, ..] if first.starts_with("sn") => 0.0,
        // A television may have the first word.
        [first, last] if last == "stop" && !["dont", "not", "never"].contains(&first.as_str()) => 1.0,
        _ => stop,
    };
    Ok((text, stop))
}
