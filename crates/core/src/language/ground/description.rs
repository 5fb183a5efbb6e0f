//! A noun phrase, taken apart into where the device is, what kind it is, and the words that must be in its name.

use std::collections::BTreeSet;

use super::{
    ambient,
    kinds::{Kind, kind_at},
    nature,
    things::THINGS,
};
use crate::{
    home::{AreaId, Entity, Home, words},
    language::parse::description::{Noun, Phrase},
};

#[derive(Clone)]
pub(crate) struct Place<'a> {
    pub(crate) nouns: &'a [Noun],
    pub(crate) areas: BTreeSet<AreaId>,
    /// Its words fit several rooms, and do not ask for all of them.
    pub(crate) unsure: bool,
}

#[derive(Clone)]
pub(crate) struct Description<'a> {
    pub(crate) phrase: &'a Phrase,
    pub(crate) places: Vec<Place<'a>>,
    pub(crate) kind: Option<&'static Kind>,
    pub(crate) kind_nouns: Vec<&'a Noun>,
    /// Words that only a name or a device class can account for.
    pub(crate) free: Vec<&'a Noun>,
}

impl<'a> Description<'a> {
    pub(crate) fn new(phrase: &'a Phrase, home: &Home) -> Self {
        let nouns = &phrase.nouns;
        let stems: Vec<_> = nouns.iter().map(|noun| noun.stem.as_str()).collect();
        let mut this = Self { phrase, places: Vec::new(), kind: None, kind_nouns: Vec::new(), free: Vec::new() };
        let mut kinds: Vec<(&Kind, &[Noun])> = Vec::new();
        let (mut optional, mut at) = (Vec::new(), 0);
        while at < nouns.len() {
            let group = at + nouns[at..].iter().take_while(|noun| noun.qualifies == nouns[at].qualifies).count();
            let kind = kind_at(&stems[at..group]);
            let place = whole_place(&nouns[at..group], home)
                .filter(|place| kind.is_none_or(|(_, length)| place.nouns.len() >= length));
            let nearest = || {
                let (part, like) = (part_of_place(&nouns[at..group], home), like_place(&nouns[at..group], home));
                // The "Garage Entry" is in the garage, and not in the foyer.
                let like = like.filter(|_| at == 0 || !home.names.has_pair(stems[at - 1], stems[at]));
                like.into_iter().chain(part).max_by_key(|place| place.nouns.len())
            };
            at += match (place.or_else(|| kind.is_none().then(nearest)?), kind) {
                (Some(place), _) => this.add(place, home),
                (None, Some((kind, length))) => {
                    kinds.push((kind, &nouns[at..at + length]));
                    length
                }
                (None, None) => {
                    if THINGS.names.optional.has(stems[at]) { &mut optional } else { &mut this.free }.push(&nouns[at]);
                    1
                }
            };
        }
        // "The robot" is something, though a name need not say so.
        if kinds.is_empty() && this.free.is_empty() {
            this.free = optional;
        }
        // The last before any preposition is the head: a "fan light" is a light, and "the music on the TV" is the TV.
        let vague = |kind: &Kind| kind.plural() == "media players";
        let head = kinds.iter().rev().min_by_key(|(kind, nouns)| (vague(kind), nouns[0].qualifies));
        this.kind = head.map(|(kind, _)| *kind);
        for (kind, nouns) in kinds {
            let same = Some(kind) == this.kind
                || (vague(kind) && this.kind.is_some_and(|head| matches!(head.plural(), "TVs" | "speakers")));
            let twice = kind.plural() == "lamps" && this.kind.is_some_and(|head| head.plural() == "lights");
            if same || twice { &mut this.kind_nouns } else { &mut this.free }.extend(nouns);
        }
        this
    }

    /// "Kitchen, hall" are two rooms, though the comma is gone; "upstairs bathroom" is one. Returns the place's length.
    fn add(&mut self, place: Place<'a>, home: &Home) -> usize {
        let length = place.nouns.len();
        let in_list = self.phrase.listed;
        let listed = |earlier: &&mut Place| {
            in_list
                && home.names.place(&key(earlier.nouns)).is_none_or(|areas| areas.len() == 1)
                && earlier.nouns[0].qualifies == place.nouns[0].qualifies
                && earlier.areas.is_disjoint(&place.areas)
                && place.areas.len() == 1
                && !home.names.has_pair(&earlier.nouns[earlier.nouns.len() - 1].stem, &place.nouns[0].stem)
        };
        match self.places.last_mut().filter(listed) {
            Some(earlier) => earlier.areas.extend(place.areas),
            None => self.places.push(place),
        }
        length
    }

    /// The part of the phrase that holds a word which nothing accounts for.
    pub(crate) fn unknown(&self, home: &Home) -> String {
        let strange = self.free.iter().find(|noun| !home.names.has_word(&noun.stem)).or(self.free.first());
        let nouns =
            self.phrase.nouns.iter().filter(|noun| strange.is_none_or(|strange| strange.qualifies == noun.qualifies));
        nouns.map(|noun| noun.said.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn is_plural(&self) -> bool {
        self.phrase.all || self.kind_nouns.last().or(self.free.last()).is_some_and(|noun| noun.is_plural())
    }

    /// Whether its noun stands for several things, though it is singular: "the heating".
    pub(crate) fn is_mass(&self) -> bool {
        let said: Vec<_> = self.kind_nouns.iter().map(|noun| noun.stem.clone()).collect();
        self.kind.is_some_and(|kind| kind.mass.within(&said))
    }

    /// Whether the kind's noun is followed by another, which may be the real head.
    pub(crate) fn has_word_after_kind(&self) -> bool {
        let is = |all: &[&Noun], noun: &Noun| all.iter().any(|own| std::ptr::eq(*own, noun));
        self.phrase.nouns.windows(2).any(|pair| {
            let is_label = pair[1].stem.parse::<f64>().is_ok() || THINGS.names.sides.has(&pair[1].stem);
            is(&self.kind_nouns, &pair[0])
                && is(&self.free, &pair[1])
                && pair[0].qualifies == pair[1].qualifies
                && !is_label
        })
    }

    pub(crate) fn is_outdoors(&self) -> bool {
        self.places.iter().any(|place| THINGS.places.outdoors.has(&place.nouns[0].stem))
    }

    pub(crate) fn is_indoors(&self) -> bool {
        self.places.iter().any(|place| THINGS.places.indoors.has(&place.nouns[0].stem))
    }

    /// Whether it is the entity's name, word for word.
    pub(crate) fn is_name_of(&self, entity: &Entity, home: &Home) -> bool {
        self.fit(entity, home).is_some_and(|fit| fit.verbatim)
    }

    pub(crate) fn stems(&self) -> Vec<String> {
        self.phrase.nouns.iter().map(|noun| noun.stem.clone()).collect()
    }

    pub(crate) fn is_place_only(&self) -> bool {
        self.kind.is_none() && self.free.is_empty() && !self.phrase.everything
    }

    pub(crate) fn place_nouns(&self) -> impl Iterator<Item = Noun> {
        self.places.iter().flat_map(|place| place.nouns).map(|noun| Noun { qualifies: true, ..noun.clone() })
    }

    /// The areas that all of its places have in common, sorted.
    pub(crate) fn areas(&self) -> Vec<AreaId> {
        let first = self.places.iter().take(1).flat_map(|place| &place.areas);
        first.filter(|area| self.places.iter().all(|place| place.areas.contains(area))).cloned().collect()
    }

    /// How well the entity's best name fits, or `None` if some word is left over. The kind is not judged here.
    pub(crate) fn fit(&self, entity: &Entity, home: &Home) -> Option<Fit> {
        let said = |word: &String| self.phrase.nouns.iter().any(|noun| noun.stem == *word);
        let inside = |place: &Place| match place.areas.len() {
            1 => nature::room(entity, home) == place.areas.first(),
            _ => nature::room(entity, home).is_some_and(|area| place.areas.contains(area)),
        };
        let of_class = |stem: &str| {
            entity
                .class()
                .is_some_and(|class| class.split('_').any(|part| part.starts_with(stem) && words::stem(part) == stem))
        };
        // Most entities are ruled out by their room, which is cheaper to see than their names are.
        let may_be_in =
            |place: &Place| inside(place) || entity.has_word(&place.nouns[0].stem) || of_class(&place.nouns[0].stem);
        if !self.places.iter().all(may_be_in) {
            return None;
        }
        let fit = |name: &Vec<String>| {
            if !self.free.iter().all(|noun| name.contains(&noun.stem) || of_class(&noun.stem)) {
                return None;
            }
            let called_after =
                |place: &Place| place.nouns.iter().all(|noun| name.contains(&noun.stem) || of_class(&noun.stem));
            let whole = name.iter().all(said);
            let elsewhere = !self.places.iter().all(|place| inside(place) || nature::room(entity, home).is_none());
            self.places.iter().all(|place| inside(place) || called_after(place)).then(|| Fit {
                verbatim: whole && name.iter().eq(self.phrase.nouns.iter().map(|noun| &noun.stem)),
                whole,
                here: !elsewhere,
            })
        };
        entity.spoken.iter().filter_map(fit).max()
    }
}

/// Ordered from the worst fit to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    /// The phrase is its name, word for word.
    pub(crate) verbatim: bool,
    /// Every word of its name was said.
    pub(crate) whole: bool,
    /// It is in the place that was said, and not merely named after it.
    pub(crate) here: bool,
}

fn key(nouns: &[Noun]) -> String {
    nouns.iter().map(|noun| noun.stem.as_str()).collect::<Vec<_>>().join(" ")
}

fn whole_place<'a>(nouns: &'a [Noun], home: &Home) -> Option<Place<'a>> {
    (1..=nouns.len().min(5)).rev().find_map(|length| {
        let nouns = &nouns[..length];
        let areas = home.names.place(&key(nouns)).or_else(|| home.names.place(&owners_room(nouns)?))?;
        let areas = areas.iter().cloned().collect();
        // "The bedrooms" are more than the one called Bedroom.
        let more = part_of_place(nouns, home)
            .filter(|_| nouns[length - 1].said == "bedrooms" || nouns[length - 1].said == "bathrooms");
        Some(more.unwrap_or(Place { nouns, areas, unsure: false }))
    })
}

/// "Emma's bedroom" may be called Emma's Room, and the other way round.
fn owners_room(nouns: &[Noun]) -> Option<String> {
    let (last, owner) = nouns.split_last().filter(|(_, owner)| !owner.is_empty())?;
    let other = [("room", "bedroom"), ("bedroom", "room")].into_iter().find(|(said, _)| *said == last.stem)?.1;
    Some(format!("{} {other}", key(owner)))
}

/// "The study" for Office, in a home that has only one of the two.
fn like_place<'a>(nouns: &'a [Noun], home: &Home) -> Option<Place<'a>> {
    let stems: Vec<_> = nouns.iter().take(2).map(|noun| noun.stem.clone()).collect();
    (1..=stems.len()).rev().find_map(|length| {
        let mut others = THINGS.alike.places.iter().flat_map(|alike| alike.instead_of(&stems[..length]));
        let other = others.find_map(|other| {
            let nouns: Vec<_> = other.iter().map(|stem| Noun::new(stem)).collect();
            let place = whole_place(&nouns, home).or_else(|| part_of_place(&nouns, home));
            place.filter(|place| place.nouns.len() == nouns.len()).map(|place| (place.areas, place.unsure))
        });
        let (areas, unsure) = other?;
        // "The bath light" is the one of that name, if there is one.
        let is_name = nouns
            .get(length)
            .is_some_and(|next| !next.is_plural() && home.names.has_pair(&stems[length - 1], &next.stem));
        (!is_name).then(|| Place { nouns: &nouns[..length], areas, unsure })
    })
}

/// "The porch" for Front Porch, "the bedroom" for Bedroom 1, "outside" for the garden and the patio.
fn part_of_place<'a>(nouns: &'a [Noun], home: &Home) -> Option<Place<'a>> {
    let first = &nouns[0].stem;
    let outdoors = THINGS.places.outdoors.has(first);
    if outdoors || THINGS.places.indoors.has(first) {
        let areas = home.layout.areas.keys().filter(|area| ambient::is_outdoors(area, home) == outdoors);
        return Some(Place { nouns: &nouns[..1], areas: areas.cloned().collect(), unsure: false });
    }
    if !home.names.has_word(first) || first == "room" || first == "floor" {
        return None;
    }
    (1..=nouns.len().min(3)).rev().find_map(|length| {
        if nouns
            .get(length)
            .is_some_and(|next| !next.is_plural() && home.names.has_pair(&nouns[length - 1].stem, &next.stem))
        {
            return None;
        }
        let (nouns, key) = (&nouns[..length], key(&nouns[..length]));
        let ends_so =
            |name: &str| name.strip_suffix(&key).is_some_and(|start| start.is_empty() || start.ends_with(' '));
        let fits = |name: &str| {
            let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
            // "The dining light" is in the dining room, but "the front door" is not in the front room.
            let starts_so = name.rsplit_once(' ').is_some_and(|(start, _)| ends_so(start));
            ends_so(name) || (starts_so && !THINGS.places.positions.has(&key))
        };
        let areas: BTreeSet<_> =
            home.names.places().filter(|(name, _)| fits(name)).flat_map(|(_, areas)| areas).cloned().collect();
        (!areas.is_empty()).then(|| Place { nouns, unsure: areas.len() > 1 && !nouns[length - 1].is_plural(), areas })
    })
}
