//! Whom a message is for: rooms, someone who has a room, someone who may be anywhere, or everyone.

use super::{
    description::{Description, Phrase},
    sentence::{join, quote},
};
use crate::{
    home::{
        AreaId, Entity,
        words::{self, Word},
    },
    language::{
        Situation,
        english::{self, EN, TABLES},
    },
};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Addressee {
    Everyone,
    Rooms(Vec<AreaId>),
    /// They have no room of their own, so they are called by name everywhere.
    Person(String),
    /// They have no room either, and are not at home.
    Away,
    /// Whoever the last message came from, or went to.
    Sender,
}

/// All of `words` must name it. Several may be joined by "and".
pub(super) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Addressee> {
    let parts = words.split(|word| EN.common.and.has(&word.text));
    let each = parts.map(|part| one(text, part, situation)).collect::<Option<Vec<_>>>();
    match one(text, words, situation).map(|whole| vec![whole]).or(each)?.as_slice() {
        [only] => Some(only.clone()),
        several if several.iter().any(|one| matches!(one, Addressee::Sender | Addressee::Away)) => None,
        several => {
            let rooms = |one: &Addressee| if let Addressee::Rooms(areas) = one { Some(areas.clone()) } else { None };
            let all: Option<Vec<_>> = several.iter().map(rooms).collect();
            Some(all.map_or_else(|| Addressee::Person(quote(text, words)), |areas| Addressee::Rooms(areas.concat())))
        }
    }
}

fn one(text: &str, words: &[Word], situation: &Situation) -> Option<Addressee> {
    if EN.announce.everyone.is(words) || EN.announce.everywhere.is(words) {
        return Some(Addressee::Everyone);
    }
    if EN.announce.sender.is(words) {
        return Some(Addressee::Sender);
    }
    if let Some(areas) = place(words, situation) {
        return Some(Addressee::Rooms(areas));
    }
    // "Everyone upstairs", "Dad in the garage". With no "in", a person's name is followed by the message.
    let somewhere = (1..words.len()).find_map(|at| {
        let (who, there) = words.split_at(at);
        let is_many = EN.announce.everyone.is(who) && EN.announce.floors.is(there);
        let is_placed =
            EN.common.in_.starts(there) && (EN.announce.everyone.is(who) || person(text, who, situation).is_some());
        place(there, situation).filter(|_| is_many || is_placed)
    });
    somewhere.map(Addressee::Rooms).or_else(|| person(text, words, situation))
}

fn place(words: &[Word], situation: &Situation) -> Option<Vec<AreaId>> {
    let words = EN.common.in_.strip(words).unwrap_or(words);
    // A key leaves out "the", which here begins the message.
    if words.last().is_none_or(|word| EN.common.articles.has(&word.text)) {
        return None;
    }
    let named = situation.home.names.place(&words::key(&join(words))).map(<[_]>::to_vec);
    named.or_else(|| {
        // "The study" for the office. A person is no room here, though their room's name starts with theirs.
        let bare = EN.common.the_or_my.strip(words).or((words.len() > 1).then_some(words))?;
        let phrase = Phrase::of(bare);
        let described = Description::new(&phrase, situation.home);
        let is_one = matches!(&described.places[..], [place] if place.nouns.len() == bare.len() && !place.unsure);
        Some(described.areas()).filter(|areas| is_one && !areas.is_empty())
    })
}

fn person(text: &str, words: &[Word], situation: &Situation) -> Option<Addressee> {
    let (home, [name]) = (situation.home, EN.common.the_or_my.strip_all(words)) else { return None };
    let kin = TABLES.relatives.iter().find(|names| names.has(&name.text));
    let is_so_called = |stem: &String| match kin {
        Some(names) => names.iter().any(|own| words::stem(own) == *stem),
        None => name.stem() == *stem && words.len() == 1,
    };
    let is_theirs = |room: &String| {
        let stems = words::stems(room);
        let is_owned = room.split(' ').next().is_some_and(|first| first.contains(['\'', '’']));
        let is_a_person = || home.named_with(&stems[0]).any(|entity| entity.domain() == "person");
        let is_shared = || stems.len() > 3 && EN.common.and.has(&stems[1]) && is_so_called(&stems[2]);
        stems.first().is_some_and(is_so_called) && (is_owned || kin.is_some() || is_a_person()) || is_shared()
    };
    let rooms = home.layout.areas.iter().filter(|(_, area)| area.aliases.iter().chain([&area.name]).any(is_theirs));
    let rooms: Vec<_> = rooms.map(|(id, _)| id.clone()).collect();
    let is_them = |person: &&Entity| person.spoken.iter().any(|name| name.first().is_some_and(is_so_called));
    let known = home.in_domain("person").iter().find(is_them);
    match (rooms.is_empty(), known) {
        (false, _) => Some(Addressee::Rooms(rooms)),
        (true, Some(person)) if person.exposed && person.state.is_known() && person.state.value != "home" => {
            Some(Addressee::Away)
        }
        (true, None) if kin.is_none() => None,
        (true, _) => Some(Addressee::Person(quote(text, std::slice::from_ref(name)))),
    }
}

/// Whether the address is only the start of a device's name, as in "the kitchen lights" and "Emma's speaker".
pub(super) fn goes_on_to_a_device(address: &[Word], rest: &[Word], situation: &Situation) -> bool {
    let (Some(last), [next, after @ ..]) = (address.last(), rest) else { return false };
    let names_one =
        english::kind_named(&next.text).is_some() || situation.home.names.has_pair(&last.stem(), &next.stem());
    // "Tell Jack lights out" is a message.
    names_one && !EN.announce.message_links.starts(rest) && EN.common.to.within(&after[..after.len().min(2)])
}
