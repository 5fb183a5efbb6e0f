//! The parts of a transcript that could be all that the speaker said, when others were talking too.
//! Words are taken for a scrap of that talk only if they could not limit, name or report the command beside them.

use super::{
    english::{self, EN},
    parse::{sentence::quote, tag::Tag, time},
};
use crate::home::{
    Home,
    words::{self, Word},
};

/// Only so many words on each side of a command can bear on it.
const REACH: usize = 3;
const SHORTEST: usize = 2;
const MOST_PARTS: usize = 24;

/// The longest first. The whole is not among them.
pub fn without_scraps(heard: &str, home: &Home) -> Vec<String> {
    let words = words::split(heard);
    let words = &words[..words.len().min(super::MAX_WORDS)];
    let is_marked = |at: usize| {
        heard.get(words[at - 1].span.end..words[at].span.start).is_some_and(|gap| gap.contains([',', '.', '?', '!']))
    };
    let may_start = |&at: &usize| at == 0 || may_start_at(words, at, is_marked(at), home);
    let may_end = |&at: &usize| at == words.len() || may_end_at(words, at, is_marked(at), home);
    let ends: Vec<_> = (1..=words.len()).filter(may_end).collect();
    let parts = (0..words.len()).filter(may_start).flat_map(|start| ends.iter().map(move |&end| start..end));
    let mut parts: Vec<_> = parts.filter(|part| (SHORTEST..words.len()).contains(&part.len())).collect();
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    parts.into_iter().take(MOST_PARTS).map(|part| quote(heard, &words[part])).collect()
}

fn may_start_at(words: &[Word], at: usize, is_marked: bool, home: &Home) -> bool {
    let (before, aside) = (&words[at.saturating_sub(REACH)..at], &EN.aside);
    // An unknown word before a kind may be a name, and a single one before a verb a misheard "don't".
    let opens = at > 1 && has_tag(&words[at..], |tag| matches!(tag, Tag::Verb(_) | Tag::Ask(_)));
    // "She went to turn off the lights"
    let leads_in = aside.subjects.strip_end(before).or(aside.verbs.strip_end(before)).is_some()
        || has_tag(&words[at - 1..], |tag| matches!(tag, Tag::Preposition(_) | Tag::And | Tag::Pronoun));
    (is_marked || (opens && !leads_in))
        && !aside.reporting.within(before)
        && !aside.timings.within(&words[..at])
        && !bears_on_a_command(before, home)
}

fn may_end_at(words: &[Word], at: usize, is_marked: bool, home: &Home) -> bool {
    let (after, aside) = (&words[at..words.len().min(at + REACH)], &EN.aside);
    // An unknown word after a name may be the rest of it.
    let closes = english::is_known(&after[0].text)
        || aside.subjects.starts(after)
        || EN.politeness.closers.strip_end(&words[..at]).is_some();
    // What follows "in", "for" or "and" may be a misheard room, time or device.
    let goes_on = has_tag(after, |tag| matches!(tag, Tag::Preposition(_) | Tag::Particle(_) | Tag::And));
    // And what follows a verb may be its object.
    let awaits_object = has_tag(&words[at - 1..at], |tag| matches!(tag, Tag::Verb(_)));
    (is_marked || closes)
        && !awaits_object
        && !goes_on
        && !aside.conditions.starts(after)
        && !aside.reporting.within(after)
        && !bears_on_a_command(after, home)
}

fn bears_on_a_command(words: &[Word], home: &Home) -> bool {
    let limits = |tag| {
        matches!(
            tag,
            Tag::Not
                | Tag::Except
                | Tag::Correction
                | Tag::Verb(_)
                | Tag::Colour(_)
                | Tag::White(_)
                | Tag::Level(_)
                | Tag::Degree(_)
                | Tag::Comparative(..)
                | Tag::Property(_)
                | Tag::Everywhere
        )
    };
    let names = |word: &Word| {
        let is_own = home.names.has_word(&word.stem()) && !english::is_known(&word.text);
        is_own || english::kind_named(&word.stem()).is_some() || EN.misheard.household.has(&word.text)
    };
    let lists = [&EN.aside.denials, &EN.aside.timings, &EN.aside.limits, &EN.misheard.qualifiers];
    words.iter().any(|word| word.number().is_some() || names(word))
        || (0..words.len()).any(|at| has_tag(&words[at..], limits))
        || time::is_time_word(words)
        || lists.iter().any(|phrases| phrases.within(words))
}

/// Whether the first words can have such a sense.
fn has_tag(words: &[Word], is_wanted: impl Fn(Tag) -> bool) -> bool {
    english::senses(words).any(|(tag, _)| is_wanted(tag))
}

#[cfg(test)]
mod tests {
    /// The sentences are model-written.
    #[track_caller]
    fn check(heard: &str, command: &str, is_part: bool) {
        let parts = super::without_scraps(heard, &crate::home::fixture::home());
        assert_eq!(parts.iter().any(|part| part == command), is_part, "{parts:?}");
    }

    #[test]
    fn talk_on_either_side_is_a_scrap() {
        check("Lock the back door. Whereupon the captain", "Lock the back door", true);
        check("great courage switch on the porch light he was", "switch on the porch light", true);
        check("To Carthage. Porch light off, please, sailors", "Porch light off, please", true);
    }

    #[test]
    fn what_could_bear_on_the_command_is_not() {
        for after in [", no wait", " in the bathrobe", ", tomorrow", " grinder", ". Not that", ", he said", " for ten"]
        {
            check(&format!("turn off the fan{after}"), "turn off the fan", false);
        }
        for before in
            ["Dome", "Please never", "She shouted,", "If it pours, my dear fellow,", "He was going to", "At six,"]
        {
            check(&format!("{before} turn off the fan"), "turn off the fan", false);
        }
        check("Please start a letter home", "Please start", false);
        check("Old Bertie lights off", "lights off", false);
    }
}
