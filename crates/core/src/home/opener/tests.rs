//! Names, and whether they are an opener's. All are model-written.

use super::*;
use crate::home::fixture;

/// `kind` is a domain, `domain/class`, or `light/dims`. A name may start with its id's second half and `=`.
fn opener(kind: &str, name: &str) -> Option<Opener> {
    let (domain, class) = kind.split_once('/').unwrap_or((kind, ""));
    let attributes = match class {
        "" => "{}".into(),
        "dims" => r#"{"supported_color_modes": ["brightness"]}"#.into(),
        class => format!(r#"{{"device_class": "{class}"}}"#),
    };
    let (object, name) = name.split_once('=').unwrap_or(("x_1", name));
    let home = fixture::only(&[(&format!("{domain}.{object}"), name, &attributes)]);
    home.opener(&home.entities()[0])
}

#[test]
fn names_tell_openers_from_what_is_beside_them() {
    let mut wrong = Vec::new();
    for line in include_str!("names.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (head, names) = line.split_once(": ").unwrap();
        let (expected, kinds) = head.split_once(' ').unwrap();
        for (kind, name) in kinds.split(' ').flat_map(|kind| names.split(" | ").map(move |name| (kind, name))) {
            let seen = match opener(kind, name) {
                Some(Opener::Alarm) => "alarm",
                Some(Opener::InDoubt) => "doubt",
                Some(_) => "opens",
                None => "other",
            };
            wrong.extend((seen != expected).then(|| format!("{kind} {name}: {seen}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_cars_windows_are_known_by_the_rest_of_the_car() {
    let windows = |name, other: (&str, &str)| {
        let home = fixture::only(&[("cover.a", name, r#"{"device_class": "window"}"#), (other.0, other.1, "{}")]);
        home.opener(home.entity(&"cover.a".into()).unwrap())
    };
    assert_eq!(windows("Bluebell Windows", ("cover.b", "Bluebell Frunk")), Some(Opener::ByName));
    assert_eq!(windows("Zippy Vent Windows", ("sensor.b", "Zippy Odometer")), Some(Opener::ByName));
    assert_eq!(windows("Zippy Windows", ("lock.b", "Zippy Doors")), Some(Opener::ByName));
    assert_eq!(windows("Kitchen Window", ("lock.b", "Kitchen Door")), None);
    assert_eq!(windows("Loft Windows", ("cover.b", "Zippy Frunk")), None);
}
