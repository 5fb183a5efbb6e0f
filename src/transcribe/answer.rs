//! The answer to a question that opens the house, through the local Whisper.
//! Nothing may suggest a yes: there is no hint, no name and no proposal, so it competes with the whole vocabulary.

use super::clip::Clip;
use super::engine::{Engine, Hint};
use super::hear::{GUESSING, LIKELY_NO_SPEECH, UNSURE};
use super::names::Names;
use super::{decode, foreground, text};
use crate::error::Result;
use crate::home::words::letters;
use crate::turn::Transcript;

/// Over this, one outcome is likelier than all the others together.
const MAJORITY: f32 = 0.5;

pub(super) fn hear(engine: &mut Engine, samples: Vec<f32>, unwanted: &dyn Fn() -> bool) -> Result<Option<Transcript>> {
    // Whisper may write down the first word of a long speech, and nothing else.
    let is_brief = foreground::is_brief(&samples);
    let [clip] = &Clip::cut(samples)[..] else { return Ok(None) };
    let is_english = engine.is_english();
    let mut encoded = engine.encode(&clip.as_answer(), Hint::Anything)?;
    let decoded = decode::freely(&mut encoded, clip, &Names::default(), unwanted)?;
    let (confidence, no_speech) = (decoded.mean_log_probability, encoded.no_speech()?);
    if confidence < GUESSING || (confidence < UNSURE && no_speech > LIKELY_NO_SPEECH) {
        return Ok(None);
    }
    let first_words = decoded.steps.first().into_iter().flat_map(|(.., next)| &next.tokens);
    let yeses = first_words.filter(|(token, _)| letters(&encoded.text(&[*token])) == "yes");
    let yes: f32 = yeses.map(|(_, log_probability)| log_probability.exp()).sum();
    tracing::debug!("an answer begins with yes at {yes:.3}, and is no speech at {no_speech:.3}");
    let begins_with_clear_yes = is_english && is_brief && yes > MAJORITY && no_speech < MAJORITY;
    Ok(text::spoken(&decoded.segments).map(|text| Transcript { text, begins_with_clear_yes }))
}
