//! What it risks to leave one piece of a sentence out. A piece that could deny, quote, delay or limit the request
//! is never harmless, and one that plainly does so, or is a request itself, is never left out at all.

use super::{Risk, is_order, mention};
use crate::{
    home::words::Word,
    language::{
        Situation,
        english::{self, EN},
        parse::{
            limits::is_person,
            sentence::{is_question, trim},
            tag::{self, Tag, Token, Verb},
            time,
        },
    },
};

const LONGEST: usize = 16;

/// Where the piece stands, as seen from the request.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Side {
    Before,
    After,
}

struct Piece<'a> {
    words: &'a [Word],
    tokens: Vec<Token<'a>>,
    side: Side,
    /// A comma, or a word such as "because", sets it apart.
    is_marked: bool,
    /// It has a word of one of the home's names, or a kind of device.
    names_something: bool,
}

/// `None` if the piece cannot be left out.
pub(super) fn judge(text: &str, all: &[Word], side: Side, is_marked: bool, situation: &Situation) -> Option<Risk> {
    let aside = &EN.aside;
    if trim(all).is_empty() || aside.occasions.spans(trim(all)) {
        return Some(Risk::Harmless);
    }
    let words = EN.politeness.interjections.strip_all(all);
    let words = EN.politeness.closers.strip_all_from_end(aside.reasons.strip(words).unwrap_or(words));
    let leads_on = side == Side::Before && aside.open_ends.strip_end(words).is_some();
    let is_false_start = side == Side::Before && is_marked && aside.false_starts.spans(all);
    if is_false_start || words.is_empty() {
        return Some(Risk::Harmless);
    }
    let barred = aside.conditions.starts(EN.politeness.interjections.strip_all(all)) || aside.conditions.starts(words);
    let quotes = aside.reporting.strip_end(aside.listeners.strip_all_from_end(words)).is_some();
    if words.len() > LONGEST || barred || quotes || leads_on || aside.second_thoughts.within(all) {
        return None;
    }
    let piece = Piece {
        words,
        tokens: tag::tag(words, &[], situation),
        side,
        is_marked,
        names_something: words.iter().any(|word| mention::is_named(word, situation)),
    };
    // "The lights over the island, can we have those on?"
    let is_topic = side == Side::Before
        && is_marked
        && piece.names_something
        && piece.tokens.iter().all(|token| matches!(token.tag, Tag::Noun | Tag::Article | Tag::Preposition(_)))
        && aside.determiners.starts(words)
        && !piece.is_statement(text);
    if is_topic {
        return Some(Risk::UnlessReferred);
    }
    let form = if side == Side::After && aside.purposes.starts(words) {
        piece.as_purpose(situation)
    } else if is_question(words) {
        piece.as_question()
    } else if piece.is_statement(text) || (side == Side::After && aside.reasons.starts(all)) {
        piece.as_statement()
    } else {
        piece.as_fragment(situation)
    };
    // "Before it rains" is met by acting now, but "before sunset" may not be.
    let is_deadline = aside.timings.starts(all) && !aside.present_times.is(all);
    let deadline = if is_deadline { piece.is_statement(text).then_some(Risk::Guess)? } else { Risk::Harmless };
    Some(form?.max(piece.closed_words()).max(deadline))
}

impl Piece<'_> {
    fn has(&self, test: impl Fn(Tag) -> bool) -> bool {
        self.tokens.iter().any(|token| test(token.tag))
    }

    fn is_statement(&self, text: &str) -> bool {
        let aside = &EN.aside;
        // After a request, a noun is part of that request unless a verb follows it closely.
        let own =
            &self.words[..aside.subjects.splits(self.words).next().map_or(self.words.len(), |(own, _)| own.len())];
        let reach = match (self.side, self.is_marked, aside.determiners.starts(own)) {
            (Side::After, false, true) => 4,
            (Side::After, false, false) => 2,
            _ => own.len(),
        };
        let is_contracted = |pair: &[Word]| {
            let has_apostrophe = text.get(pair[0].span.clone()).is_some_and(|word| word.contains(['\'', '’']));
            let goes_on = aside.after_contraction.has(&pair[1].text)
                || aside.participle_endings.iter().any(|ending| pair[1].text.ends_with(ending));
            // "The lights on" is no statement, and nor is "Jack's lamp".
            let is_plural = english::kind_named(&pair[0].text).is_some()
                && !has_apostrophe
                && aside.continuations.has(&pair[1].text);
            pair[0].text.ends_with('s')
                && english::kind_named(&pair[1].text).is_none()
                && !is_plural
                && (goes_on || (has_apostrophe && !self.names_something))
        };
        let has_verb = (1..own.len().min(reach)).any(|at| {
            aside.copulas.starts(&own[at..]) || aside.verbs.starts(&own[at..]) || is_contracted(&own[at - 1..=at])
        });
        let is_about_it = self.is_marked
            && aside.pronouns.strip(self.words).is_some_and(|rest| english::senses(rest).next().is_none());
        aside.subjects.starts(self.words)
            || is_about_it
            || (has_verb && !is_order(self.words) && !aside.denials.starts(self.words))
    }

    /// Whether the request is the end of this piece's own clause: "I saw him turn it off", "I'm going to turn it off".
    fn runs_on(&self) -> bool {
        let aside = &EN.aside;
        let is_open =
            |last: &Word| aside.unmarked_open_ends.has(&last.text) || last.text.ends_with(aside.adverb_ending.first());
        let is_timed = self.has(|tag| matches!(tag, Tag::Delay(..)));
        is_timed
            || self.words.last().is_some_and(is_open)
            || aside.takes_a_clause.within(&self.words[self.words.len().saturating_sub(3)..])
    }

    fn as_statement(&self) -> Option<Risk> {
        let aside = &EN.aside;

        if !self.is_marked && self.side == Side::Before {
            if self.runs_on() || self.words.len() < 2 {
                return None;
            }
            if aside.takes_a_clause.within(self.words) || aside.denials.within(&self.undenied()) {
                return Some(Risk::Guess);
            }
        }
        // "Turn them all off, I need the hall light" makes an exception.
        let wishes = aside.wishes.within(self.words) && !aside.denials.within(self.words);
        let has_value = self.has(|tag| matches!(tag, Tag::Number(_) | Tag::Level(_) | Tag::Colour(_) | Tag::White(_)));
        // "Half will do" sets a value, and "it's 16 in here" only reports one.
        let reports = matches!(self.tokens[0].tag, Tag::ItIs | Tag::Be)
            && !wishes
            && !self.has(|tag| matches!(tag, Tag::Level(_) | Tag::Colour(_) | Tag::White(_)));
        let asks_more = self.side == Side::After && ((wishes && self.names_something) || (has_value && !reports));
        Some(if asks_more || aside.reporting.within(self.words) { Risk::Guess } else { Risk::Harmless })
    }

    /// "Why is it so dark? Put the light on" asks for no answer.
    fn as_question(&self) -> Option<Risk> {
        let is_rhetorical = self.side == Side::Before && EN.aside.rhetorical.starts(self.words) && self.words.len() > 3;
        (self.is_marked && self.words.len() > 2).then_some(if is_rhetorical { Risk::Harmless } else { Risk::Guess })
    }

    /// "For the dog", "to let some air in"
    fn as_purpose(&self, situation: &Situation) -> Option<Risk> {
        let aside = &EN.aside;
        let object = EN.common.articles.strip_all(aside.purposes.strip(self.words)?);
        let is_person = |word: &Word| is_person(word, situation);
        let has_amount = self.has(|tag| matches!(tag, Tag::Number(_) | Tag::Level(_) | Tag::Unit(_)))
            || object.iter().any(|word| word.text.contains(':'));
        if has_amount || object.is_empty() {
            None
        } else if aside.long_spells.is(object) {
            Some(Risk::UnlessEnding)
        } else if aside.beneficiaries.spans(object) || aside.aims.starts(self.words) || object.iter().all(is_person) {
            Some(Risk::Harmless)
        } else {
            let may_be_a_place = self.names_something || EN.misheard.household.within(object);
            (!may_be_a_place && !time::is_time_word(object)).then_some(Risk::Guess)
        }
    }

    /// A remark with no subject, a name that someone is called by, or a scrap of other speech.
    fn as_fragment(&self, situation: &Situation) -> Option<Risk> {
        let aside = &EN.aside;
        let complains = self.has(|tag| matches!(tag, Tag::Feeling(..)));
        let is_remark = complains || aside.occasions.within(self.words) || aside.remark_starts.starts(self.words);
        let is_bare = EN.aside.occasions.spans(&aside.beneficiaries.remove_from(self.words));
        if (is_remark || is_bare)
            && self.is_marked
            && !EN.common.and.starts(self.words)
            && (complains || !self.is_a_command())
        {
            return Some(Risk::Harmless);
        }
        let limits = aside.denials.within(&self.undenied())
            || time::is_time_word(self.words)
            || EN.tag.corrections.within(self.words);
        let is_called = self.words.iter().all(|word| is_person(word, situation));
        let may_be_a_target = match self.side {
            Side::Before => {
                EN.misheard.household.strip_end(self.words).is_some() || (self.names_something && self.words.len() <= 2)
            }
            Side::After => {
                let has_amount =
                    self.has(|tag| matches!(tag, Tag::Number(_) | Tag::Level(_) | Tag::Colour(_) | Tag::Degree(_)));
                let start = &self.words[..self.words.len().min(2)];
                let is_named =
                    start.iter().any(|word| mention::is_named(word, situation)) || EN.misheard.household.within(start);
                has_amount
                    || is_named
                    || aside.continuations.starts(self.words)
                    || (EN.common.articles.starts(self.words) && self.words.len() <= 4)
            }
        };
        let runs_on = !self.is_marked && self.side == Side::Before && self.runs_on();
        (is_called || !(limits || may_be_a_target || runs_on || self.is_a_command())).then_some(Risk::Guess)
    }

    /// Whether it asks for something itself: "defrost the freezer", "attic lights off".
    fn is_a_command(&self) -> bool {
        let sets = self.has(|tag| {
            matches!(tag, Tag::Particle(_) | Tag::Number(_) | Tag::Level(_) | Tag::Colour(_) | Tag::Comparative(..))
        });
        (is_order(self.words) && (self.names_something || sets || self.words.len() <= 3))
            || (self.names_something && sets)
    }

    /// Its words, without the denials that only describe: "I can't see".
    fn undenied(&self) -> Vec<Word> {
        EN.aside.harmless_denials.remove_from(self.words)
    }

    /// The risk in the words of the closed classes, which an aside must not carry off.
    fn closed_words(&self) -> Risk {
        let aside = &EN.aside;
        let present = aside.present_times.remove_from(self.words);
        let timed = self.has(|tag| matches!(tag, Tag::Delay(..)))
            || (self.side == Side::After && self.has(|tag| matches!(tag, Tag::Span(_))))
            || EN.time.vague_delays.within(&present)
            || EN.time.day_words.within(&present)
            || aside.timings.within(&present)
            || time::repeats(self.words);
        let limited = aside.limits.within(self.words)
            || (self.side == Side::After
                && self.has(|tag| matches!(tag, Tag::Verb(Verb::Leave)))
                && self.names_something);
        // What is denied before a request is settled by it. What is denied after it may be the request.
        let denied = self.side == Side::After && aside.denials.within(&self.undenied());
        match () {
            () if timed || limited => Risk::Guess,
            () if denied && aside.unneeded.within(self.words) => Risk::UnlessEnding,
            () if denied => Risk::Guess,
            () => Risk::Harmless,
        }
    }
}
