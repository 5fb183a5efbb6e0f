//! Commands in a row that share no words: "pull the curtains to, back door locked, and put some jazz on".
//! Each must be understood by itself, so none is done unless all are.

use super::{
    search::{only_reads, strictly},
    sentence::{pause_before, trim},
    time,
};
use crate::{
    home::words::Word,
    language::{Meaning, Situation, english::EN},
    plan::Plan,
};

const MOST_COMMANDS: usize = 4;

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Meaning> {
    let words = trim(words);
    let is_cut = |at: &usize| pause_before(text, words, *at) || EN.sentence.joins.starts(&words[*at..]);
    let cuts: Vec<_> = [0].into_iter().chain((1..words.len()).filter(is_cut)).chain([words.len()]).collect();
    let pieces = cuts.windows(2).map(|cut| trim(EN.sentence.joins.strip_all(&words[cut[0]..cut[1]])));
    let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
    // These reach from one command into the next.
    let reaches = [&EN.aside.denials, &EN.aside.timings, &EN.aside.limits, &EN.tag.corrections, &EN.conditional.starts];
    let (_, earlier) = pieces.split_last().filter(|_| (2..=MOST_COMMANDS).contains(&pieces.len()))?;
    let is_talk = |piece: &&[Word]| EN.aside.copulas.within(piece) || EN.aside.subjects.starts(piece);
    if reaches.iter().any(|list| list.within(words))
        || earlier.iter().any(|piece| time::is_time_word(piece))
        || pieces.iter().any(is_talk)
    {
        return None;
    }
    let (mut steps, mut focus) = (Vec::new(), situation.focus.to_vec());
    for piece in pieces {
        let situation = Situation { focus: &focus, ..*situation };
        let changes = |words: &[Word]| match strictly(text, words, &situation) {
            Ok(Meaning::Do { plan, focus, .. }) if !only_reads(&plan) => Some((plan, focus)),
            _ => None,
        };
        // Beside other commands, "back door locked" is one too.
        let as_wish = || {
            changes(&[&EN.several.make_sure.words(), piece].concat())
                .filter(|_| EN.several.states.strip_end(piece).is_some())
        };
        let (plan, about) = changes(piece).or_else(as_wish)?;
        steps.extend(plan.steps);
        focus.splice(..0, about);
    }
    Some(Meaning::Do { plan: Plan { steps }, focus: focus.into_iter().next(), reply: None })
}
