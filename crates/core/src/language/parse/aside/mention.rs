//! What a request takes from the talk around it: the thing that "it" is, the item for a list, and the room.

use super::{Core, Risk, Room};
use crate::{
    home::words::Word,
    language::{
        Situation,
        english::{self, EN},
        parse::{
            description::{Description, Phrase},
            limits::is_person,
            paraphrase::is_item,
            sentence::{opened, trim},
            tag::{self, Tag},
        },
    },
};

/// A noun phrase that names a device, a kind or a place.
pub(crate) struct Thing<'a> {
    pub(crate) words: &'a [Word],
    /// Where it starts among the words that it was found in.
    pub(crate) at: usize,
    pub(crate) is_place: bool,
}

/// Whether the word is a kind of device, or a telling word of one of the home's names.
pub(super) fn is_named(word: &Word, situation: &Situation) -> bool {
    let is_common = || EN.noun.common.has(&word.text) || word.number().is_some();
    english::kind_named(&word.text).is_some() || (situation.home.names.has_word(&word.stem()) && !is_common())
}

/// Each keeps the unknown words between its article and its noun, so "the barn door" is never just a door.
pub(crate) fn things<'a>(words: &'a [Word], situation: &Situation) -> Vec<Thing<'a>> {
    let names = &situation.home.names;
    let tokens = tag::tag(words, &[], situation);
    let tags: Vec<_> = tokens.iter().flat_map(|token| vec![token.tag; token.words.len()]).collect();
    let continues = |at: usize| at > 0 && names.has_pair(&words[at - 1].stem(), &words[at].stem());
    let in_a_name = |at: usize| continues(at) || (at + 1 < words.len() && continues(at + 1));
    let is_noun = |at: usize| {
        let is_verb = EN.aside.verbs.has(&words[at].text) || EN.aside.subjects.has(&words[at].text);
        (tags[at] == Tag::Noun && !is_verb) || in_a_name(at)
    };
    let is_telling = |at: usize| is_named(&words[at], situation) || continues(at);
    let mut things: Vec<Thing> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let end = (at..words.len()).find(|&at| !is_noun(at)).unwrap_or(words.len());
        if let Some(last) = (at..end).rfind(|&at| is_telling(at)) {
            let has_article = at > 0 && matches!(tags[at - 1], Tag::Article | Tag::All | Tag::Pronoun);
            let first =
                if has_article { at } else { (at..=last).find(|&at| is_telling(at) || in_a_name(at)).unwrap_or(at) };
            let is_place = Description::new(&Phrase::of(&words[first..=last]), situation.home).is_place_only();
            let qualifies = |earlier: &&mut Thing| {
                let between = &words[earlier.at + earlier.words.len()..first];
                let link = EN.common.articles.strip_all_from_end(between);
                EN.common.on.is(link) || (is_place && EN.common.in_.is(link))
            };
            match things.last_mut().filter(qualifies) {
                Some(earlier) => earlier.words = &words[earlier.at..=last],
                None => things.push(Thing { words: &words[first..=last], at: first, is_place }),
            }
        }
        at = end + 1;
    }
    things
}

/// The ways to read `request`, given what was said before and after it.
pub(super) fn complete(
    request: &[Word],
    before: &[Word],
    after: &[Word],
    risk: Risk,
    situation: &Situation,
) -> Vec<Core> {
    let (earlier, later) = (things(before, situation), things(after, situation));
    let room = room(request, &[before, after].concat(), earlier.iter().chain(&later), situation);
    // "It's dark in the attic, put the light on" is not about this room, even where there is no attic.
    let is_elsewhere = room.is_none()
        && unknown_place(&[before, after].concat(), situation).is_some()
        && !is_specific(request, situation);
    let plain =
        Core { words: request.to_vec(), risk: if is_elsewhere { Risk::Guess } else { risk }, room, keeps_focus: true };
    // "The mini split is noisy, put its fan on low"
    let owned = EN.aside.its.splits(request).find(|(head, tail)| {
        !head.is_empty() && tail.first().is_some_and(|noun| english::kind_named(&noun.text).is_some())
    });
    if let (Some((head, tail)), [owner]) = (owned, &earlier[..]) {
        return vec![Core { words: [head, &EN.common.the.words(), owner.words, tail].concat(), ..plain }];
    }
    if owned.is_some() {
        return vec![Core { risk: Risk::Guess, ..plain }];
    }
    let Some((head, tail)) = around_pronoun(request, situation) else {
        // "Turn everything off, Ben is in the study" may spare the study.
        let sweeps = EN.aside.sweeping.within(request) && later.iter().any(|thing| thing.is_place);
        return vec![Core { risk: if sweeps { Risk::Guess } else { plain.risk }, ..plain }];
    };
    if risk == Risk::UnlessReferred {
        return vec![Core { words: [head, trim(before), tail].concat(), risk: Risk::Harmless, ..plain }];
    }
    let place = unknown_place(before, situation).unwrap_or_default();
    let with = |thing: &[Word], own: Risk| {
        let words = [head, &EN.common.the.words(), thing, place, tail].concat();
        Core { words, risk: risk.max(own), ..plain.clone() }
    };
    if let Some(item) = item(before)
        .or_else(|| item(after))
        .filter(|_| EN.lists.names.within(tail) || EN.lists.complete.starts(opened(head)))
    {
        return vec![Core { words: [head, item, tail].concat(), ..plain }];
    }
    let is_subject = |thing: &Thing, words: &[Word]| EN.aside.before_subject.strip_all(&words[..thing.at]).is_empty();
    let earlier: Vec<_> = earlier
        .iter()
        .filter(|thing| {
            !thing.is_place
                || (earlier.len() == 1
                    && is_subject(thing, before)
                    && !is_person(&thing.words[0], situation)
                    && !EN.common.on_or_in.within(tail))
        })
        .collect();
    let mut cores = Vec::new();
    for thing in earlier.iter().take(2) {
        let is_plain = earlier.len() == 1 || is_subject(thing, before);
        cores.push(with(thing.words, if is_plain { Risk::Harmless } else { Risk::Guess }));
    }
    // In "turn it down, I can't hear the TV", it is something else.
    let subject = later.iter().find(|thing| !thing.is_place && is_subject(thing, after));
    cores.extend(subject.map(|thing| with(thing.words, Risk::Harmless)));
    // "The toaster is smoking, turn it off" is not about the lamp of a minute ago.
    let mut nouns = EN.common.articles.splits(before).map(|(_, noun)| noun);
    let is_stranger = |noun: &[Word]| {
        let is_known =
            EN.aside.beneficiaries.starts(noun) || noun.first().is_some_and(|word| is_named(word, situation));
        !is_known && english::senses(noun).next().is_none() && !EN.common.articles.starts(noun)
    };
    let strange = nouns.any(is_stranger);
    let is_doubtful = !cores.is_empty() || (strange && EN.common.articles.starts(before));
    cores.push(Core { risk: if is_doubtful { Risk::Guess } else { risk }, keeps_focus: !strange, ..plain });
    cores
}

/// What stands before and after the first "it" or "them" that no noun of the request accounts for.
fn around_pronoun<'a>(request: &'a [Word], situation: &Situation) -> Option<(&'a [Word], &'a [Word])> {
    let (head, tail) = EN.aside.pronouns.splits(request).next()?;
    let leads_a_noun =
        tail.first().is_some_and(|word| is_named(word, situation) && english::senses(tail).next().is_none());
    (!leads_a_noun && things(opened(head), situation).is_empty()).then_some((head, tail))
}

fn complains(words: &[Word]) -> bool {
    (0..words.len()).any(|at| english::senses(&words[at..]).any(|(tag, _)| matches!(tag, Tag::Feeling(..))))
}

/// The "in the loo" of an aside, where no room has that name.
fn unknown_place<'a>(words: &'a [Word], situation: &Situation) -> Option<&'a [Word]> {
    EN.common.in_.splits(words).find_map(|(before, rest)| {
        let noun = EN.common.the_or_my.strip(rest)?;
        let length = (0..noun.len().min(2)).take_while(|&at| english::senses(&noun[at..]).next().is_none()).count();
        let last = noun[..length].last()?;
        let is_strange = !is_named(last, situation)
            && !EN.aside.no_places.starts(noun)
            && (length == 2 || !is_named(&noun[0], situation));
        is_strange.then(|| &words[before.len()..words.len() - noun.len() + length])
    })
}

/// Whether the request says by itself which device it is for, wherever it is spoken.
fn is_specific(request: &[Word], situation: &Situation) -> bool {
    let is_telling = |word: &Word| is_named(word, situation) && english::kind_named(&word.text).is_none();
    request.iter().any(is_telling) || !request.iter().any(|word| EN.aside.in_every_room.has(&word.stem()))
}

/// The milk of "we're out of milk" and of "the milk has run out".
fn item(aside: &[Word]) -> Option<&[Word]> {
    let aside = EN.politeness.interjections.strip_all(aside);
    let object = EN.lists.lacking.splits(aside).next_back().map(|(_, item)| item);
    let subject = || EN.lists.used_up.splits(aside).next().map(|(item, _)| item);
    let item = object.filter(|item| !item.is_empty()).or_else(subject)?;
    let item = EN.lists.after_item.strip_all_from_end(EN.lists.before_lacked_item.strip_all(item));
    is_item(item).then_some(item)
}

fn room<'a>(
    request: &[Word],
    asides: &[Word],
    things: impl Iterator<Item = &'a Thing<'a>>,
    situation: &Situation,
) -> Option<Room> {
    let places = things.filter(|thing| thing.is_place);
    let mut areas: Vec<_> =
        places.flat_map(|place| Description::new(&Phrase::of(place.words), situation.home).areas()).collect();
    areas.dedup();
    let area = areas.pop().filter(|_| areas.is_empty())?;

    let is_outdoors = EN.aside.outdoors.within(asides);
    let is_meant =
        EN.aside.theirs.within(request) || (!is_outdoors && (complains(asides) || EN.aside.being_in.within(asides)));
    (is_meant || !is_outdoors).then_some(Room { area, is_meant })
}
