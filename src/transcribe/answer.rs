//! The answer to a question that opens the house, through the local Whisper.
//! Nothing may suggest a yes: there is no hint, no name and no proposal, so it competes with the whole vocabulary.

use std::io::Result;

use voice_bridge_whisper::{Bias, Clip, Engine, Hint, greedy};

use super::foreground;
use crate::decide::Transcript;
use crate::home::words::letters;

/// Over this, one outcome is likelier than all the others together.
const MAJORITY: f32 = 0.5;

pub(super) fn hear(engine: &mut Engine, samples: Vec<f32>, unwanted: &dyn Fn() -> bool) -> Result<Option<Transcript>> {
    // Whisper may write down the first word of a long speech, and nothing else.
    let is_brief = foreground::is_brief(&samples);
    let [clip] = &Clip::cut(samples)[..] else { return Ok(None) };
    let is_english = engine.is_english();
    let mut encoded = engine.encode(&clip.padded(), Hint::Anything)?;
    let decoded = greedy(&mut encoded, clip, &Bias::default(), unwanted)?;
    let (confidence, no_speech) = (decoded.mean_log_p, encoded.no_speech()?);
    let yes = decoded.first_token(&encoded, |text| letters(text) == "yes");
    tracing::debug!("an answer begins with yes at {yes:.3}, and is no speech at {no_speech:.3}");
    let begins_with_clear_yes = is_english && is_brief && yes > MAJORITY && no_speech < MAJORITY;
    let transcript =
        |text: String| Transcript { confidence, no_speech: Some(no_speech), begins_with_clear_yes, ..text.into() };
    Ok(decoded.text.map(transcript).filter(Transcript::has_words))
}
