//! A request with talk around it: "dinner's done, so turn off the oven", "pause it, I'm on the phone".
//! This finds the stretches that may be the request itself. `judge` says what it risks to leave out the rest, and
//! `mention` takes from the rest what "it" is and which room is meant.

mod judge;
mod mention;

use judge::{Side, judge};

use super::{
    sentence::{is_question, pause_before, trim},
    skip::ends_a_name,
    tag::{self, Tag, Verb},
};
use crate::{
    home::{AreaId, words::Word},
    language::{
        Situation,
        english::{self, EN},
    },
};

pub(crate) use mention::{Thing, things};

/// Only so many of the longest stretches are looked at closely.
const MOST_STRETCHES: usize = 6;
const LONGEST_VERBLESS: usize = 4;

/// What is risked by leaving words out, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Risk {
    Harmless,
    /// It only names a thing, which the request must then call "it".
    UnlessReferred,
    /// "We don't need it" and "for the night" go with switching off, and may limit anything else.
    UnlessEnding,
    Guess,
}

/// The part of a sentence that may be its request.
#[derive(Debug, Clone)]
pub(crate) struct Core {
    pub(crate) words: Vec<Word>,
    pub(crate) risk: Risk,
    /// The one room that the asides speak of.
    pub(crate) room: Option<Room>,
    /// Whether an "it" may still be what an earlier turn was about.
    pub(crate) keeps_focus: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Room {
    pub(crate) area: AreaId,
    /// The aside says that the speaker is there, or complains of it.
    pub(crate) is_meant: bool,
}

impl Core {
    pub(crate) fn whole(words: &[Word]) -> Self {
        Self { words: words.to_vec(), risk: Risk::Harmless, room: None, keeps_focus: true }
    }
}

/// The likeliest first.
pub(crate) fn cores(text: &str, words: &[Word], situation: &Situation) -> Vec<Core> {
    let pauses: Vec<_> = (0..words.len()).map(|at| pause_before(text, words, at)).collect();
    let risk = |from: usize, to: usize, side: Side, is_marked: bool| {
        let cuts: Vec<_> = (from..=to).filter(|&at| at == from || at == to || pauses[at]).collect();
        let mut pieces = cuts.windows(2).map(|cut| {
            let touches_core = if side == Side::Before { cut[1] == to } else { cut[0] == from };
            judge(text, &words[cut[0]..cut[1]], side, is_marked || !touches_core, situation)
        });
        pieces.try_fold(Risk::Harmless, |worst, risk| Some(worst.max(risk?)))
    };
    let starts = (1..words.len()).filter_map(|at| {
        let is_marked = pauses[at] || EN.aside.links.starts(&words[at..]) || EN.aside.requests.starts(&words[at..]);
        if (is_marked || is_order(&words[at..])) && (pauses[at] || !is_gerund(&words[at])) {
            return Some((at, risk(0, at, Side::Before, is_marked)?));
        }
        // A complaint may follow talk: "can't find my keys it's so dark in here".
        if EN.aside.subjects.starts(&words[at..]) && EN.clause.felt_here.starts(&words[at..]) {
            return Some((at, risk(0, at, Side::Before, true)?.max(Risk::Guess)));
        }
        // "That's me done lights out" has no verb to show where its request starts.
        let is_verbless = words.len() - at <= LONGEST_VERBLESS
            && mention::is_named(&words[at], situation)
            && !mention::is_named(&words[at - 1], situation)
            && EN.paraphrase.ways.within(&words[at + 1..]);
        let is_known_talk = EN.aside.occasions.spans(trim(&words[..at]));
        let risk = is_verbless.then(|| risk(0, at, Side::Before, false)).flatten()?;
        let is_statement = EN.aside.subjects.within(&words[..at]);
        (is_known_talk || is_statement).then_some((at, if is_known_talk { risk } else { Risk::Guess }))
    });
    let ends = (1..words.len()).filter_map(|at| {
        let rest = &words[at..];
        let begins = [&EN.aside.reasons, &EN.aside.subjects, &EN.aside.purposes, &EN.aside.occasions];
        let is_marked =
            pauses[at] || EN.aside.reasons.starts(rest) || EN.politeness.closers.strip_end(&words[..at]).is_some();
        let has_object = || {
            at > 1
                && (EN.aside.pronouns.within(&words[1..at])
                    || EN.timers.timer.within(&words[..at])
                    || words[1..at].iter().any(|word| mention::is_named(word, situation))
                    || (!is_order(words) && mention::is_named(&words[0], situation)))
        };
        // With nothing to mark it, talk can only start where a request can end.
        let may_end = || {
            EN.aside.request_ends.strip_end(&words[..at]).is_some()
                || ends_a_name(&words[..at], situation)
                || words[at - 1].number().is_some()
        };
        (is_marked
            || begins.iter().any(|phrases| phrases.starts(rest))
            || (![&EN.aside.continuations, &EN.aside.verbs, &EN.aside.copulas].iter().any(|list| list.starts(rest))
                && has_object()
                && may_end()))
        .then(|| Some((at, risk(at, words.len(), Side::After, is_marked)?)))?
    });
    let ends: Vec<_> = ends.chain([(words.len(), Risk::Harmless)]).collect();
    let mut stretches = Vec::new();
    for (start, before) in [(0, Risk::Harmless)].into_iter().chain(starts) {
        let fitting = ends.iter().filter(|(end, _)| start < *end && may_be_request(&words[start..*end], situation));
        stretches.extend(fitting.map(|&(end, after)| (start, end, before.max(after))));
    }
    // A stretch that starts as a request does is likelier than one that starts with talk.
    let tags = tag::of_each_word(words, situation);
    let is_strange: Vec<_> = (0..words.len())
        .map(|at| {
            tags[at] == Tag::Noun
                && !mention::is_named(&words[at], situation)
                && !situation.home.names.has_word(&words[at].stem())
        })
        .collect();
    stretches.sort_by_cached_key(|&(start, end, risk)| {
        let request = trim(EN.aside.links.strip_all(&words[start..end]));
        let takes_any_word =
            [&EN.media.play, &EN.lists.names, &EN.timers.timer].iter().any(|list| list.within(request));
        let is_in_request = |at: &usize| request.contains(&words[*at]);
        let strangers = (start..end).filter(|&at| is_strange[at] && !takes_any_word).filter(is_in_request).count();
        (is_talk(request), strangers + 2 * usize::from(risk == Risk::Guess), risk, words.len() - (end - start))
    });

    let mut cores = Vec::new();
    for (start, end, outer) in stretches.into_iter().take(MOST_STRETCHES) {
        let (before, after) = (&words[..start], &words[end..]);
        let request = EN.aside.links.strip_all(&words[start..end]);
        // What is only complained of may be taken back by any word beside it.
        // A denial before it may reach as far as it: "I don't want the heater on, and the fan on".
        let is_own_order = is_order(trim(request)) && !EN.common.and.starts(&words[start..]);
        let may_be_denied = EN.aside.denials.within(&EN.aside.harmless_denials.remove_from(before)) && !is_own_order;
        // In "Ivy's music is shaking the walls, way too loud", only the talk says what is complained of.
        let is_named = |word: &Word| mention::is_named(word, situation);
        let complains = tags[start..end].iter().any(|tag| matches!(tag, Tag::Feeling(..)));
        let is_aimless = complains
            && !request.iter().any(is_named)
            && before.iter().any(|word| is_named(word) && english::kind_named(&word.text).is_none());
        let outer = if is_talk(request) || may_be_denied || is_aimless { Risk::Guess } else { outer };
        if request.len() < words.len() {
            cores.extend(mention::complete(request, before, after, outer, situation));
        }
        let cuts: Vec<_> = (start + 1..end).filter(|&at| pauses[at]).collect();
        let inner = cuts.windows(2).find_map(|cut| Some((cut, risk(cut[0], cut[1], Side::After, true)?)));
        if let Some((cut, risk)) = inner.filter(|(cut, _)| !trim(&words[cut[0]..cut[1]]).is_empty()) {
            let request = [&words[start..cut[0]], &words[cut[1]..end]].concat();
            let after = [&words[cut[0]..cut[1]], after].concat();
            cores.extend(mention::complete(&request, before, &after, outer.max(risk), situation));
        }
    }
    cores
}

/// Whether the words start with a verb that tells someone to do something.
pub(crate) fn is_order(words: &[Word]) -> bool {
    let verb = english::senses(words).next();
    matches!(verb, Some((Tag::Verb(verb), length)) if verb != Verb::Want && length < words.len() && !EN.aside.copulas.starts(&words[length..]))
        && EN.aside.occasions.strip(words).is_none()
        || EN.sentence.editing_verbs.starts(words)
}

pub(crate) fn is_gerund(word: &Word) -> bool {
    word.text.strip_suffix(EN.aside.participle_endings.first()).is_some_and(|stem| stem.len() > 2)
}

fn is_talk(words: &[Word]) -> bool {
    let words = trim(EN.aside.links.strip_all(words));
    let wishes = matches!(english::senses(words).next(), Some((Tag::Verb(_), _)));
    let first_clause = &words[..words.len().min(5)];
    !wishes && !is_question(words) && (EN.aside.subjects.starts(words) || EN.aside.copulas.within(first_clause))
}

fn may_be_request(words: &[Word], situation: &Situation) -> bool {
    let words = trim(words);
    let counts = |at: usize| {
        english::senses(&words[at..]).any(|(tag, _)| {
            matches!(tag, Tag::Verb(_) | Tag::Feeling(..) | Tag::Comparative(..) | Tag::Ask(_) | Tag::Property(_))
        }) || mention::is_named(&words[at], situation)
    };
    let is_special = EN.timers.timer.within(words) || EN.control.undo.is(words) || is_question(words);
    (is_special || (0..words.len()).any(counts)) && EN.aside.unfinished.strip_end(words).is_none()
}
