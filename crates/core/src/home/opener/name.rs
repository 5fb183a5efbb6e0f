//! What one name says about a way into the house, in any language of `words.toml`. A name that is in doubt says yes.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use crate::home::words::{self, Word};
use Role::*;

/// No word that people say is longer, and splitting takes time by the square of the length.
const LONGEST_COMPOUND: usize = 60;

/// The lists of `words.toml`, which says what each is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    Gate,
    Door,
    Garage,
    Approach,
    Opener,
    Lock,
    Open,
    Close,
    Drive,
    Alarm,
    Security,
    Guard,
    OtherAlarm,
    Car,
    CarDoor,
    CarPart,
    Boot,
    Window,
    Terrace,
    Shade,
    LeadingShade,
    Shutter,
    LeadingShutter,
    Appliance,
    Fitting,
    Doorbell,
    Room,
    Filler,
    Unrelated,
}

/// How surely a name is an opener's, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Evidence {
    /// "Garage", which is a room too.
    Garage,
    /// "Front Door", as the lamp above it is often called.
    Door,
    /// "Side Gate" and "Garage Door".
    Gate,
    /// "Gate Opener" and "Unlock Car".
    Mechanism,
}

/// Each word's role, and whether it may end any compound.
static LEXICON: LazyLock<HashMap<String, (Role, bool)>> = LazyLock::new(|| {
    let lists: HashMap<Role, String> = toml::from_str(include_str!("words.toml")).expect("a test reads it");
    let entry = |word: &str, role| (word.trim_start_matches('-').to_owned(), (role, word.starts_with('-')));
    lists.iter().flat_map(|(role, list)| list.split_whitespace().map(|word| entry(word, *role))).collect()
});

/// The role of each of a name's words, with compounds taken apart.
pub(super) struct Name(Vec<Role>);

impl Name {
    pub(super) fn new(text: &str) -> Self {
        // Without its dots, "Tür" is the end of "Temperatur".
        let text = text.to_lowercase().replace("tür", "tuer").replace(['\'', '’'], " ");
        let mut roles = Vec::new();
        let mut words = words::split(&text).into_iter().peekable();
        while let Some(word) = words.next() {
            let joined = |next: &Word| LEXICON.get(&format!("{}{}", word.text, next.text));
            if let Some((role, _)) = words.peek().and_then(joined) {
                roles.push(*role);
                words.next();
                continue;
            }
            match word.text.as_str() {
                time if time.contains(':') => roles.push(OtherAlarm),
                short if short.len() == 1 || word.number().is_some() => roles.push(Filler),
                whole => roles.extend(parts(whole).or_else(|| parts(&word.stem())).unwrap_or_else(|| unknown(whole))),
            }
        }
        // A "Boiler Room" is no boiler.
        for at in 1..roles.len() {
            if roles[at] == Room && roles[at - 1] != Garage {
                roles[at - 1] = Room;
            }
        }
        Self(roles)
    }

    pub(super) fn has(&self, roles: &[Role]) -> bool {
        self.last(roles).is_some()
    }

    fn last(&self, roles: &[Role]) -> Option<usize> {
        self.0.iter().rposition(|role| roles.contains(role))
    }

    fn has_only(&self, roles: &[Role], from: usize) -> bool {
        self.0[from..].iter().all(|role| roles.contains(role))
    }

    /// Whether it is the name of something else, such as a lamp or a blind.
    pub(super) fn names_another_thing(&self) -> bool {
        self.has(&[Fitting, Doorbell, Appliance]) || self.names_a_shade()
    }

    /// "Patio Door Blinds" are blinds, but "Screen Door" and "Garage Shutter" are ways in.
    pub(super) fn names_a_shade(&self) -> bool {
        let is_garage_door = self.has(&[Garage, Gate]) && !self.has(&[Window]);
        let door = self.last(&[Door, Gate]);
        self.has(&[LeadingShade])
            || self.last(&[Shade]) > door
            || (!is_garage_door && (self.has(&[LeadingShutter]) || self.last(&[Shutter]) > door))
    }

    /// "Close Garage" and "Lock Car", but not "Door Lock" or "Gate Open/Close".
    pub(super) fn only_secures(&self) -> bool {
        (self.has(&[Close]) || matches!(self.0[..], [Lock, _, ..])) && !self.has(&[Open, Opener, Drive])
    }

    pub(super) fn evidence(&self) -> Option<Evidence> {
        if self.names_a_mechanism() {
            return Some(Evidence::Mechanism);
        }
        if self.names_another_thing() || self.has(&[Window, Alarm]) {
            return None;
        }
        let ends_the_name = |at: usize| self.has_only(&[Filler, Drive, Garage, Close, Shutter, Approach], at + 1);
        match (self.last(&[Gate, Door, Lock]), self.last(&[Garage])) {
            (Some(at), garage) if ends_the_name(at) && (garage.is_some() || self.has(&[Gate, Drive])) => {
                Some(Evidence::Gate)
            }
            // In "Portail du jardin", what follows only says which.
            (Some(0), _) if self.0[0] == Gate && self.0.get(1) == Some(&Filler) => Some(Evidence::Gate),
            (Some(_), _) => Some(Evidence::Door),
            // Much else is kept in a garage, so that word counts only if no other says what.
            (None, Some(at)) if ends_the_name(at) && !matches!(self.0[..at], [Unrelated, .., Filler]) => {
                Some(if self.has(&[Drive]) { Evidence::Door } else { Evidence::Garage })
            }
            _ => None,
        }
    }

    fn names_a_mechanism(&self) -> bool {
        let way_in = self.has(&[Gate, Door, Garage, Approach, Car, CarDoor]);
        if self.has(&[Appliance]) && !self.has(&[Gate, Garage, Alarm]) {
            return false;
        }
        // "Doorbell Gate Opener" opens, and "Gate Opener Light" does not.
        if let Some(at) = self.last(&[Opener]) {
            let opens_a_window = self.has(&[Window]) && !self.has(&[Car, Door]);
            return self.last(&[Fitting, Doorbell]) < Some(at) && !self.names_a_shade() && !opens_a_window;
        }
        if self.has(&[Fitting]) || self.last(&[Doorbell]) > self.last(&[Open, Lock, Drive]) {
            return false;
        }
        let is_cars = self.has(&[CarDoor]) || (self.has(&[Car]) && self.has(&[Window, Boot, Door]));
        let is_worked = (way_in && self.has(&[Open, Lock]))
            || (self.has(&[Open]) && self.has(&[Boot, Doorbell]))
            || (self.has(&[Gate, Door]) && self.has(&[Drive]) && !self.has(&[Doorbell]));
        is_cars || (is_worked && !self.names_a_shade() && !self.has(&[Window]))
    }

    /// "Burglar Alarm", "Alarm" and "Security System", but not "Alarm Clock" or "Smoke Alarm".
    pub(super) fn names_an_alarm(&self) -> bool {
        let is_system = self.has(&[Guard]) && self.has_only(&[Guard, Filler, Approach, Unrelated], 0);
        let is_own = self.has(&[Security]) || (self.has(&[Alarm]) && !self.has(&[OtherAlarm, Appliance]));
        (is_system || is_own) && !self.has(&[Fitting, Doorbell])
    }
}

/// A known word, or a compound that ends in one: "garagentoroffner" is a garage, a gate and an opener.
fn parts(word: &str) -> Option<Vec<Role>> {
    if let Some((role, _)) = LEXICON.get(word) {
        return Some(vec![*role]);
    }
    (2..word.len()).take_while(|_| word.len() <= LONGEST_COMPOUND).find_map(|at| {
        let (start, end) = word.split_at_checked(at)?;
        let &(role, ends_any) = LEXICON.get(end)?;
        if role == Unrelated {
            return Some(vec![Unrelated]);
        }
        // German and Dutch may put a letter or two between the parts.
        let unlinked = || ["", "s", "n", "en"].into_iter().filter_map(|link| start.strip_suffix(link));
        let before = match ends_any {
            true => unlinked().find_map(parts).unwrap_or_else(|| vec![Unrelated]),
            false => vec![unlinked().find_map(|start| LEXICON.get(start)).filter(|_| role != Filler)?.0],
        };
        Some([before, vec![role]].concat())
    })
}

/// A compound with an unknown end may still start with a door: "Garagentorfunk".
fn unknown(word: &str) -> Vec<Role> {
    let starts = (7..word.len().min(LONGEST_COMPOUND)).filter_map(|at| parts(word.get(..at)?));
    let mut doors = starts.filter(|roles| matches!(roles[..], [Garage | Approach, Gate | Door]));
    [doors.next().unwrap_or_default(), vec![Unrelated]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_has_two_roles() {
        let lists: HashMap<Role, String> = toml::from_str(include_str!("words.toml")).unwrap();
        for (role, list) in lists {
            for word in list.split_whitespace() {
                assert_eq!(LEXICON[word.trim_start_matches('-')].0, role, "{word}");
            }
        }
    }
}
