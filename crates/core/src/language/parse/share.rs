//! Fills in what one clause of a command leaves to another: its time, what to do, and its noun or its room.

use super::{
    description::{Description, Noun},
    segment::{Part, Role},
};
use crate::home::Home;

/// A delay holds for what follows it, until a clause says "now" or gives its own.
pub(super) fn share_times(parts: &mut Vec<Part>) {
    let mut delay = None;
    let mut waited = std::time::Duration::ZERO;
    for at in 0..parts.len() {
        let clause = &mut parts[at].clause;
        // "Wait ten minutes, then …"
        let only_waits = clause.is_blank();
        if let Some(own) = clause.delay.filter(|_| only_waits) {
            waited += own;
        }
        delay = match clause.delay {
            Some(_) if only_waits => Some(waited),
            own => own.or(delay.filter(|_| !clause.now)),
        };
        clause.delay = delay;
        // "The lamp and the fan in ten minutes" is one command.
        let times = (clause.delay, clause.span);
        if clause.verb.is_none() && !only_waits {
            for earlier in parts[..at].iter_mut().rev() {
                earlier.clause.delay = earlier.clause.delay.or(times.0.filter(|_| !earlier.clause.now));
                earlier.clause.span = earlier.clause.span.or(times.1);
                if earlier.clause.verb.is_some() {
                    break;
                }
            }
        }
    }
    // One that ends the sentence has nothing to hold for, and stays to be rejected.
    let last = parts.pop();
    parts.retain(|part| !part.clause.is_blank());
    parts.extend(last);
}

pub(super) fn share_actions(parts: &mut [Part]) {
    for at in 0..parts.len() {
        let (earlier, rest) = parts.split_at_mut(at);
        let Some((part, later)) = rest.split_first_mut() else { return };
        let previous = earlier
            .iter()
            .rev()
            .find(|other| other.role == Role::Act || part.role == Role::Spare)
            .map(|other| &other.clause);
        // "Turn the lamp and the fan off" says at its end what to do.
        let following = later.iter().take_while(|other| other.clause.verb.is_none()).find(|other| other.own_action);
        match (part.own_action, previous.filter(|clause| clause.has_action() && part.clause.verb.is_none()), following)
        {
            (true, Some(previous), _) => part.clause.borrow_verb(previous),
            (false, Some(previous), None) if part.role == Role::Act => part.clause.borrow_action(previous),
            (false, Some(previous), Some(_))
                if part.role == Role::Act
                    && earlier.last().is_some_and(|p| p.clause.verb.is_some())
                    && previous.particle.is_none() =>
            {
                part.clause.borrow_action(previous);
            }
            (false, previous, Some(following)) if part.role == Role::Act => {
                let (verb, property) = (part.clause.verb, part.clause.property);
                part.clause
                    .borrow_action(previous.filter(|_| following.role == Role::Spare).unwrap_or(&following.clause));
                (part.clause.verb, part.clause.property) =
                    (part.clause.verb.or(verb), part.clause.property.or(property));
            }
            _ => {}
        }
    }
}

pub(super) fn share_nouns(parts: &mut [Part], home: &Home) {
    let head = |part: &Part| {
        let described = Description::new(&part.clause.phrase, home);
        described.kind_nouns.iter().map(|noun| Noun::new(&noun.said)).collect::<Vec<_>>()
    };
    let names_a_device = |part: &Part| {
        let key: Vec<_> = part.clause.phrase.nouns.iter().map(|noun| noun.stem.as_str()).collect();
        let key = key.join(" ");
        home.names.is_whole(&key) && home.names.place(&key).is_none()
    };
    let lacks_head =
        |part: &Part| !part.clause.phrase.nouns.is_empty() && head(part).is_empty() && !names_a_device(part);
    // "The kitchen and hall lights", "the front and back doors"
    for at in (1..parts.len()).rev() {
        if lacks_head(&parts[at - 1]) && joined(parts, at) {
            let described = Description::new(&parts[at].clause.phrase, home);
            let is_modified =
                !described.free.is_empty() || described.places.iter().any(|place| !place.nouns[0].qualifies);
            let own_is_place = Description::new(&parts[at - 1].clause.phrase, home).is_place_only();
            let head = head(&parts[at]).into_iter().map(|noun| if own_is_place { noun } else { Noun::new(&noun.stem) });
            parts[at - 1].clause.phrase.nouns.extend(head.filter(|_| is_modified));
        }
    }
    for at in 1..parts.len() {
        let (before, after) =
            (Description::new(&parts[at - 1].clause.phrase, home), Description::new(&parts[at].clause.phrase, home));
        let (first, second): (Vec<_>, Vec<_>) = (before.place_nouns().collect(), after.place_nouns().collect());
        let trailing = after.places.iter().any(|place| place.nouns[0].qualifies);
        let open = |described: &Description| {
            described.places.is_empty()
                && described.free.is_empty()
                && described.kind.is_some()
                && !described.phrase.all
                && !described.phrase.everywhere
                && !described.phrase.here
        };
        let (before_open, after_open, place_only) =
            (open(&before), open(&after), after.is_place_only() && !second.is_empty());
        let thing: Vec<_> = before.free.iter().chain(&before.kind_nouns).map(|noun| Noun::new(&noun.said)).collect();
        if !joined(parts, at) || parts[at].role == Role::Spare {
            continue;
        }
        if place_only {
            // "The lights in the kitchen and the hall"
            parts[at].clause.phrase.nouns = thing.into_iter().chain(second).collect();
        } else if before_open && trailing && !names_a_device(&parts[at - 1]) {
            // "The lights and the fan in the bedroom"
            parts[at - 1].clause.phrase.nouns.extend(second);
        } else if after_open && !parts[at].own_article {
            // "The bedroom lights and fan"
            parts[at].clause.phrase.nouns.extend(first);
        }
    }
}

/// Whether the part at `at` shares the verb of the one before it.
pub(super) fn joined(parts: &[Part], at: usize) -> bool {
    parts[at].role == parts[at - 1].role && !parts[at].own_verb
}
