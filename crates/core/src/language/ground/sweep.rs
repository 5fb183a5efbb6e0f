//! Keeps openers out of what a kind, a room or "everything" stands for. One that is spoken of itself stays.

use crate::home::{Entity, Home, Opener};
use crate::language::{english::Kind, parse::description::Description};

/// The kinds that are openers themselves.
const OPENER_KINDS: [&str; 4] = ["doors", "gates", "locks", "alarms"];

/// What an operation does to the house's doors.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sweep {
    /// It only reads, or is about locks and alarms.
    All,
    /// It closes, which a garage door may take part in.
    Closing,
    Other,
}

impl Sweep {
    pub(crate) fn leaves_out(self, entity: &Entity, home: &Home) -> bool {
        match (self, home.opener(entity)) {
            (Self::All, _) | (_, None) => false,
            (_, Some(opener)) => opener.is_disguised() || (self == Self::Other && opener == Opener::ByClass),
        }
    }

    /// A group that holds an opener gives way to its other members.
    pub(crate) fn members<'a>(self, entity: &'a Entity, home: &'a Home) -> Vec<&'a Entity> {
        let members: Vec<_> = home.devices(&entity.id).iter().filter_map(|id| home.entity(id)).collect();
        let others: Vec<_> = members.iter().copied().filter(|member| !self.leaves_out(member, home)).collect();
        if others.is_empty() || others.len() == members.len() { vec![entity] } else { others }
    }
}

/// Whether the words are about this very opener, and not only about what it is shown as or where it is.
pub(crate) fn is_spoken_of(entity: &Entity, described: &Description, kind: Option<&Kind>) -> bool {
    let is_plural = described.is_plural() || described.phrase.everything;
    let has_kind =
        !described.kind_nouns.is_empty() && described.kind_nouns.iter().all(|noun| entity.has_word(&noun.stem));
    let has_place = described.place_nouns().any(|noun| entity.has_word(&noun.stem));
    match described.kind.or(kind).map(Kind::plural) {
        Some(kind) if OPENER_KINDS.contains(&kind) => true,
        // "Open the garage."
        Some("covers") if described.is_place_only() => has_place || entity.class() == Some("garage"),
        None if !described.phrase.everything => true,
        _ if described.free.is_empty() => has_kind && (!is_plural || has_place),
        _ => has_kind || !is_plural,
    }
}
