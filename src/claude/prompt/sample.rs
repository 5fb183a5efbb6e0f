//! A large made-up home, for the tests and the benchmark: twenty entities to a room.

use serde_json::json;

use crate::home::{Area, Entry, Home, Layout, Locale, State};

/// Entity `n` is "Lamp n", "Speaker n" and so on, by `n` modulo 5, and stands in "Room n/20".
pub(crate) fn home(entities: usize) -> Home {
    let kinds = [
        ("light", "Lamp", json!({"supported_color_modes": ["hs", "color_temp"], "brightness": 128})),
        (
            "media_player",
            "Speaker",
            json!({"supported_features": 4211261, "volume_level": 0.4, "media_title": "Blue Train"}),
        ),
        ("switch", "Plug", json!({"device_class": "outlet"})),
        ("sensor", "Temperature", json!({"device_class": "temperature", "unit_of_measurement": "°C"})),
        ("binary_sensor", "Motion", json!({"device_class": "motion"})),
    ];
    let (mut layout, mut states) = (Layout::default(), Vec::new());
    for (n, (domain, noun, attributes)) in kinds.iter().cycle().take(entities).enumerate() {
        let (id, area) = (format!("{domain}.{}_{n}", noun.to_lowercase()), format!("room_{}", n / 20));
        layout.areas.insert(area.as_str().into(), Area { name: format!("Room {}", n / 20), ..Area::default() });
        layout.entries.insert(id.as_str().into(), Entry { area: Some(area.into()), exposed: true, ..Entry::default() });
        let mut attributes = attributes.as_object().cloned().unwrap_or_default();
        attributes.insert("friendly_name".into(), format!("{noun} {n}").into());
        let value = if *domain == "sensor" { "20.5" } else { "on" };
        states.push((id.into(), State { value: value.into(), attributes, ..State::default() }));
    }
    Home::new(layout, states, Locale::default(), &[])
}
