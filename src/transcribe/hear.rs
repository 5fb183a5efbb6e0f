//! One utterance through the local Whisper: its free transcript, and then the caller's review of it.
//! Noise never becomes words, whatever a review would like to find in it.

use super::clip::Clip;
use super::engine::{ECHO_OF_THE_HINT, Engine, Hint};
use super::names::Names;
use super::score::{Look, Scorer};
use super::{decode, text};
use crate::error::Result;

/// It takes both to dismiss a clip as noise: clear speech can score high on the first, and an odd name low on the second.
pub(super) const LIKELY_NO_SPEECH: f32 = 0.45;
pub(super) const UNSURE: f32 = -0.95;
/// A wider window seldom changes words this likely.
const SURE: f32 = -0.5;
/// Words this unlikely are invented, whatever the sound was.
pub(super) const GUESSING: f32 = -1.5;

/// Runs on Whisper's thread while the clip is still encoded. It gives the words to go by, or `None` to have the
/// clip encoded once more in a wider window.
pub(crate) type Review = Box<dyn Fn(&mut Scorer) -> Result<Option<String>> + Send>;

pub(super) fn utterance(
    engine: &mut Engine,
    samples: Vec<f32>,
    names: &Names,
    review: Option<&Review>,
    unwanted: &dyn Fn() -> bool,
) -> Result<Option<String>> {
    let clips = Clip::cut(samples);
    let review = review.filter(|_| clips.len() == 1 && engine.is_english());
    let parts = clips.iter().filter_map(|clip| hear(engine, clip, names, review, None, unwanted).transpose());
    let parts: Vec<_> = parts.collect::<Result<_>>()?;
    Ok((!parts.is_empty()).then(|| parts.join(" ")))
}

fn hear(
    engine: &mut Engine,
    clip: &Clip,
    names: &Names,
    review: Option<&Review>,
    first_look: Option<Look>,
    unwanted: &dyn Fn() -> bool,
) -> Result<Option<String>> {
    let is_second_look = first_look.is_some();
    // The hint may be what misled it, and a wide window can do without.
    let hint = if first_look.is_some_and(|first| !first.is_sure) { Hint::Anything } else { Hint::Command };
    // Turning the noise down makes errors of its own, which only a review can catch.
    let may_clean = review.is_some();
    let prepared = if is_second_look { Some(clip.widened()) } else { may_clean.then(|| clip.cleaned()).flatten() };
    let mut encoded = engine.encode(prepared.as_ref().unwrap_or(clip), hint)?;
    // A review weighs the home's names against what was heard, so that must not lean towards them already.
    let no_names = Names::default();
    let decoded = decode::freely(&mut encoded, clip, if review.is_some() { &no_names } else { names }, unwanted)?;
    let free = text::spoken(&decoded.segments).unwrap_or_default();
    let confidence = decoded.mean_log_probability;
    let is_echo = review.is_some() && free.to_lowercase().contains(ECHO_OF_THE_HINT);
    let look = Look { text: &free, is_sure: confidence > SURE && !is_echo };
    let look_again = |engine| match review.is_some() && !is_second_look && !unwanted() {
        true => hear(engine, clip, names, review, Some(look), unwanted),
        false => Ok(None),
    };
    if free.is_empty() && prepared.is_none() {
        return Ok(None);
    } else if free.is_empty() || is_echo {
        return look_again(engine);
    }
    if confidence < UNSURE && encoded.no_speech()? > LIKELY_NO_SPEECH {
        return look_again(engine);
    }
    let words = match review.zip(Scorer::new(&mut encoded, clip, decoded, look, first_look, unwanted)) {
        Some((review, mut scorer)) => review(&mut scorer)?,
        // Words that could not be scored must not settle a doubt.
        None if is_second_look => return Ok(None),
        None if prepared.is_some() => None,
        None => Some(free.clone()),
    };
    match words {
        None => look_again(engine),
        words => Ok(words.filter(|words| confidence >= GUESSING || *words != free)),
    }
}
