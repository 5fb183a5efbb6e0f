//! `whisper.model = "auto"`: the largest built-in model with which this machine still answers quickly.
//! Only `base` is ever timed, so nothing larger is fetched just to be turned down.

use std::path::Path;
use std::time::Duration;

use super::Settings;
use crate::error::Result;

pub(crate) const TIMED: &str = "base";
const SMALLEST: &str = "tiny";
/// Largest first, each with the size of its encoder as a multiple of `base`'s.
/// `medium` is left out, since its decoder makes it slower than `large-v3-turbo` on a command.
const LARGER: [(&str, u32); 3] = [("large-v3-turbo", 32), ("small", 4), (TIMED, 1)];
/// For encoding a short command, which leaves the rest of half a second to hearing the pause and decoding.
const BUDGET: Duration = Duration::from_millis(200);

/// Takes the path of the model `TIMED`. This blocks.
pub(crate) fn measure(timed: &Path, settings: &Settings) -> Result<&'static str> {
    let (fastest, _) = super::speed::local(timed, settings)?;
    let model = pick(fastest);
    tracing::info!("Whisper {TIMED} encodes a command in {} ms here, so `auto` is {model}", fastest.as_millis());
    Ok(model)
}

/// The choice that `text` names, if `measure` could have made it.
pub(crate) fn recall(text: &str) -> Option<&'static str> {
    LARGER.iter().map(|&(name, _)| name).chain([SMALLEST]).find(|&name| name == text.trim())
}

fn pick(timed: Duration) -> &'static str {
    LARGER.iter().find(|&&(_, cost)| timed <= BUDGET / cost).map_or(SMALLEST, |&(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faster_machine_gets_a_larger_model() {
        let picked = [3, 30, 70, 900].map(Duration::from_millis).map(pick);
        assert_eq!(picked, ["large-v3-turbo", "small", "base", "tiny"]);
        assert_eq!(picked.map(recall), picked.map(Some));
    }
}
