//! Where something is to be played: in a room or several, on a floor, everywhere, or on a player by its name.
//! A title may end like a place, so words are one only if the home has it, or if they are plainly a room.

use super::description::{Description, Phrase};
use crate::{
    home::{Entity, words::Word},
    language::{
        Read, Situation,
        english::{self, EN},
        ground::players,
    },
    plan::Rejection,
};

/// The words before a place that ends them, and that place without its "in" or "on".
pub(super) fn split<'w>(text: &str, words: &'w [Word], situation: &Situation) -> (&'w [Word], &'w [Word]) {
    let at_a_link = |at: usize| {
        let place = EN.media.links.strip(&words[at..]).filter(|place| is_one(text, place, situation));
        // "Wish You Were Here"
        let is_bare = || {
            EN.media.bare_places.starts(&words[at..])
                && EN.media.before_no_place.strip_end(&words[..at]).is_none()
                && is_one(text, &words[at..], situation)
        };
        place.or_else(|| is_bare().then(|| &words[at..])).map(|place| (&words[..at], place))
    };
    (0..words.len()).find_map(at_a_link).unwrap_or((words, &[]))
}

pub(super) fn is_one(text: &str, words: &[Word], situation: &Situation) -> bool {
    let home = situation.home;
    let (wanted, spared) = without_exception(words);
    let is_place = |words: &[Word]| {
        let phrase = phrase(words);
        let described = Description::new(&phrase, home);
        let is_the_homes = phrase.nouns.iter().all(|noun| home.names.has_word(&noun.stem));
        if words.last().is_some_and(|word| is_capitalised(text, word)) && (phrase.nouns.is_empty() || !is_the_homes) {
            return false;
        }
        let is_a_room = EN.media.rooms.spans(EN.common.the_or_my.strip(words).unwrap_or_default());
        let is_a_player = || players::named(&phrase, situation).is_ok_and(|found| !found.is_empty());
        let names_players = described.kind.is_none_or(|kind| kind.is("speakers") || kind.is("TVs"));
        !phrase.is_empty() && (is_a_room || (described.free.is_empty() && names_players) || is_a_player())
    };
    !wanted.is_empty() && each(wanted).chain(each(spared).filter(|_| !spared.is_empty())).all(is_place)
}

/// Whisper and people both write titles and names so.
pub(super) fn is_capitalised(text: &str, word: &Word) -> bool {
    let mut letters = text.get(word.span.clone()).unwrap_or_default().chars();
    word.span.start > 0
        && letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase)
}

/// The players on which music is started there, or with no words in the speaker's room.
pub(super) fn for_music<'a>(words: &[Word], situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    gather(words, situation, players::for_music)
}

/// Every player there.
pub(super) fn all_there<'a>(words: &[Word], situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    gather(words, situation, players::all_there)
}

fn gather<'a>(
    words: &[Word],
    situation: &Situation<'a>,
    find: fn(&Phrase, &Situation<'a>) -> Read<Vec<&'a Entity>>,
) -> Read<Vec<&'a Entity>> {
    let (wanted, spared) = without_exception(words);
    let mut found = Vec::<&Entity>::new();
    for place in each(wanted) {
        let more = find(&phrase(place), situation)?;
        found.retain(|player| more.iter().all(|other| other.id != player.id));
        found.extend(more);
    }
    for place in each(spared).filter(|_| !spared.is_empty()) {
        let left_out = players::all_there(&phrase(place), situation).unwrap_or_default();
        found.retain(|player| !player.is_group() && left_out.iter().all(|other| other.id != player.id));
    }
    if found.is_empty() { Err(Rejection::NoneThere { kind: "speakers".into(), area: None }) } else { Ok(found) }
}

fn without_exception(words: &[Word]) -> (&[Word], &[Word]) {
    EN.media.except.splits(words).next().unwrap_or((words, &[]))
}

fn each(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.split(|word| EN.common.and.has(&word.text)).map(|place| EN.media.links.strip_all(place))
}

fn phrase(words: &[Word]) -> Phrase {
    match () {
        () if EN.media.everywhere.is(words) => Phrase { everywhere: true, ..Phrase::default() },
        () if EN.media.here.is(words) => Phrase { here: true, ..Phrase::default() },
        // "On Me" and "on Top" name nothing.
        () if matches!(words, [word] if english::is_known(&word.text)) => Phrase::default(),
        () => Phrase { listed: true, ..Phrase::of(words) },
    }
}
