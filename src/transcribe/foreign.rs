//! A pass's hypotheses outside English: the greedy one, and the sentences that sound like it, each scored by Whisper.

use std::io;

use voice_bridge_whisper::{Forced, Forcer};

use crate::{
    decide::{Hypothesis, Transcript},
    home::words::letters,
    language::HomeSentences,
};

// Both are differences between log-probabilities.
/// How far behind the greedy hypothesis a sentence is still scored.
const MAX_LOG_GAP: f32 = 16.0;
/// How far behind the best sentence its rivals are.
const BEAM: f32 = 6.0;
/// Whisper begins to say the hint back with its first few letters, or with those of its list.
const ECHO_LETTERS: usize = 12;

pub(super) fn is_echo(text: &str, hint: &str) -> bool {
    let said = letters(text);
    hint.split('(').any(|part| said.contains(&letters(part).chars().take(ECHO_LETTERS).collect::<String>()))
}

/// `transcript` holds the greedy hypothesis.
pub(super) fn score(transcript: &mut Transcript, mut forcer: Forcer, sentences: &HomeSentences) -> io::Result<()> {
    let heard = transcript.text().to_owned();
    let words = vec![format!(" {}", heard.trim_end_matches(['.', ',', '?', '!', ' ', '。', '？']))];
    let Forced::Scores(greedy) = forcer.score(&[words], f32::MIN)? else { return Ok(()) };
    transcript.hypotheses = vec![Hypothesis { text: heard.clone(), log_p: Some(greedy), is_proposed: false }];
    let mut floor = greedy - MAX_LOG_GAP;
    for mending in sentences.near(&heard) {
        match forcer.score(&mending.spellings, floor)? {
            Forced::Scores(log_p) => {
                floor = floor.max(log_p - BEAM);
                transcript.hypotheses.push(Hypothesis { text: mending.text, log_p: Some(log_p), is_proposed: true });
            }
            Forced::Unfinished(so_far) => transcript.unsearched = Some(so_far.min(floor + BEAM) - BEAM),
            Forced::Unlikely => {}
        }
    }
    // No sentence is proposed with another number, so those count as what was not searched.
    let best = transcript.hypotheses.iter().skip(1).filter_map(|own| own.log_p).reduce(f32::max).unwrap_or(greedy);
    let other_numbers = forcer.doubt_about_numbers().map(|odds| best + odds);
    transcript.unsearched = transcript.unsearched.into_iter().chain(other_numbers).reduce(f32::max);
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hint_said_back_is_no_command() {
        let is_echo = |text| super::is_echo(text, "Sprachbefehle für das Zuhause (schalte, mach, stelle):");
        assert!(is_echo("Schalte, mach, stelle") && is_echo("Sprachbefehle für das Licht"));
        assert!(!is_echo("Schalte mal das Licht an"));
    }
}
