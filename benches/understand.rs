//! Times the rules on generated homes of 200, 2,000 and 20,000 entities: reading a sentence and, where that is in
//! doubt, reading it again with near-miss names. Building a home is never timed. The sentences are model-written.
//!
//! `cargo bench --bench understand`

use std::{hint::black_box, process::ExitCode, time::Instant};

use voice_bridge_core::{
    home::{Area, EntityId, Entry, Floor, Home, Layout, Locale, State},
    language::{self, Meaning, Situation},
    plan::Rejection,
};

const SIZES: [usize; 3] = [200, 2_000, 20_000];
const ROUNDS: usize = 30;

/// Each must lead to a plan in every home, so that no time is won by giving up.
const UNDERSTOOD: &[&str] = &[
    "turn on the kitchen ceiling light",
    "Could you please switch off the floor lamp?",
    "lights off",
    "turn on the lights in the bedroom",
    "turn off all the lights",
    "turn off the lights on the ground floor except the kitchen",
    "turn off everything in the study",
    "dim the kitchen lights to 30 percent",
    "make the bedroom floor lamp a bit brighter",
    "set the floor lamp to warm white",
    "make the lights blue",
    "it's too dark in here",
    "set the temperature to 21 degrees",
    "make the bedroom warmer",
    "set the study fan to medium",
    "close the kitchen blinds",
    "open the blinds halfway",
    "lock the hall door",
    "pause the music",
    "set the kitchen volume to 25",
    "play some jazz in the kitchen",
    "activate kitchen relax",
    "turn off the kitchen and study lights and close the bedroom blinds",
    "turn on the study fan, no, the bedroom fan",
    "if the study window is open, turn off the study fan",
    "turn on the lights in occupied rooms",
    "turn off the kitchen lights in ten minutes",
    "turn on the bedroom fan for half an hour",
    "set a pasta timer for 9 minutes",
    "add oat milk to the shopping list",
    "is the hall door locked",
    "are any windows open",
    "which lights are on",
    "how many lights are on in the kitchen",
    "what's the temperature in the bedroom",
    "which batteries are low",
    "how much power is the study plug using",
    "what time is it",
    "turn on the kitchin ceiling light",
    "close the bedrom blinds",
    "turn on the study ceilng light",
];
/// None may lead to a plan. Most are read twice.
const REFUSED: &[&str] = &[
    "turn on the observatory light",
    "turn on the purple lantern in the kitchen",
    "is the drawbridge open",
    "don't open the blinds",
    "what is the capital of France",
    "send an email to my brother about the meeting on Friday and tell him that I will be late",
    "order a large pizza with mushrooms",
];

const ROOMS: [&str; 10] =
    ["Living Room", "Kitchen", "Bedroom", "Study", "Hall", "Bathroom", "Dining Room", "Nursery", "Garage", "Porch"];
const WINGS: [&str; 10] = ["Oak", "Maple", "Cedar", "Willow", "Birch", "Aspen", "Rowan", "Hazel", "Alder", "Laurel"];
const COLOUR: &str = r#""supported_color_modes": ["hs", "color_temp"], "brightness": 128"#;
/// What each room holds: domain, name, state and attributes. Sensors are half, as in real homes.
#[rustfmt::skip]
const IN_EACH_ROOM: [(&str, &str, &str, &str); 20] = [
    ("light", "Ceiling Light", "on", COLOUR),
    ("light", "Floor Lamp", "on", COLOUR),
    ("light", "LED Strip", "off", COLOUR),
    ("switch", "Plug", "on", r#""device_class": "outlet""#),
    ("fan", "Fan", "off", r#""supported_features": 49, "percentage_step": 33.333333"#),
    ("cover", "Blinds", "open", r#""device_class": "blind", "supported_features": 15, "current_position": 100"#),
    ("climate", "Thermostat", "heat", r#""supported_features": 385, "temperature": 20, "current_temperature": 19"#),
    ("media_player", "Speaker", "playing", r#""supported_features": 4211261, "volume_level": 0.4"#),
    ("lock", "Door", "locked", r#""supported_features": 0"#),
    ("scene", "Relax", "unknown", r#""entity_id": []"#),
    ("binary_sensor", "Window", "on", r#""device_class": "window""#),
    ("binary_sensor", "Motion", "on", r#""device_class": "motion""#),
    ("sensor", "Temperature", "19.5", r#""device_class": "temperature", "unit_of_measurement": "°C""#),
    ("sensor", "Humidity", "48", r#""device_class": "humidity", "unit_of_measurement": "%""#),
    ("sensor", "Illuminance", "120", r#""device_class": "illuminance", "unit_of_measurement": "lx""#),
    ("sensor", "Plug Power", "35", r#""device_class": "power", "unit_of_measurement": "W""#),
    ("sensor", "Plug Energy", "7.2", r#""device_class": "energy", "unit_of_measurement": "kWh""#),
    ("sensor", "Window Battery", "12", r#""device_class": "battery", "unit_of_measurement": "%""#),
    ("sensor", "Motion Battery", "88", r#""device_class": "battery", "unit_of_measurement": "%""#),
    ("sensor", "Door Signal", "-60", r#""device_class": "signal_strength", "unit_of_measurement": "dBm""#),
];

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, without `--bench`.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let (mut all_right, mut last) = (true, None);
    println!("| Entities | p50 | p99 | Growth of p99 | Slowest sentences, by their median |\n|---|---|---|---|---|");
    for size in SIZES {
        let home = generate(size);
        let (now, area) = (home.now(), home.area_named(ROOMS[0]));
        let situation = Situation { home: &home, area: area.as_ref(), now: &now, focus: &[], chosen: &[] };
        let (mut all, mut medians) = (Vec::new(), Vec::new());
        for text in UNDERSTOOD.iter().chain(REFUSED) {
            let meaning = understand(text, &situation);
            if matches!(meaning, Ok(Meaning::Do { .. })) != UNDERSTOOD.contains(text) {
                eprintln!("among {size} entities, {text:?} is misread: {:.200}", format!("{meaning:?}"));
                all_right = false;
            }
            let mut times: Vec<_> = (0..ROUNDS).map(|_| milliseconds(|| understand(text, &situation))).collect();
            medians.push((percentile(&mut times, 50), text));
            all.extend(times);
        }
        medians.sort_by(|a, b| b.0.total_cmp(&a.0));
        let slowest: Vec<_> = medians.iter().take(5).map(|(ms, text)| format!("{text} ({ms:.2})")).collect();
        let (p50, p99) = (percentile(&mut all, 50), percentile(&mut all, 99));
        let growth = last.replace(p99).map(|before| format!("{:.1} times", p99 / before)).unwrap_or_default();
        println!("| {size} | {p50:.3} ms | {p99:.3} ms | {growth} | {} |", slowest.join("; "));
    }
    if all_right { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// What `understand` does when there is no Claude key.
fn understand(text: &str, situation: &Situation) -> Result<Meaning, Rejection> {
    language::readings(black_box(text), situation).swap_remove(0).meaning
}

fn milliseconds<T>(work: impl Fn() -> T) -> f64 {
    let began = Instant::now();
    black_box(work());
    began.elapsed().as_secs_f64() * 1e3
}

fn percentile(times: &mut [f64], percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() * percent).div_ceil(100) - 1]
}

/// One house, and then flats such as "Oak 12 Kitchen", so that every word is shared by ever more names.
fn generate(size: usize) -> Home {
    let (mut layout, mut states) = (Layout::default(), Vec::new());
    let slug = |name: &str| name.to_lowercase().replace(' ', "_");
    let mut entities = vec![("todo", "Shopping List".to_owned(), None, "0", r#""supported_features": 7"#)];
    for index in 0..size / IN_EACH_ROOM.len() {
        let (flat, kind) = (index / ROOMS.len(), ROOMS[index % ROOMS.len()]);
        let wing = WINGS[flat % WINGS.len()];
        let (room, floor) = match flat {
            0 => (kind.to_owned(), "Ground Floor".to_owned()),
            _ => (format!("{wing} {flat} {kind}"), format!("{wing} Wing")),
        };
        let own = |&(domain, name, state, more)| (domain, format!("{room} {name}"), Some(slug(&room)), state, more);
        entities.extend(IN_EACH_ROOM.iter().map(own));
        layout.areas.insert(slug(&room).into(), Area { name: room, floor_id: Some(slug(&floor)), ..Area::default() });
        layout.floors.insert(slug(&floor), Floor { name: floor, ..Floor::default() });
    }
    for (domain, name, area, state, more) in entities.into_iter().take(size) {
        let id = EntityId::from(format!("{domain}.{}", slug(&name)));
        let attributes = serde_json::from_str(&format!(r#"{{"friendly_name": "{name}", {more}}}"#));
        let attributes = attributes.expect("the table above is JSON");
        layout.entries.insert(id.clone(), Entry { area: area.map(Into::into), exposed: true, ..Entry::default() });
        states.push((id, State { value: state.into(), attributes, ..State::default() }));
    }
    Home::new(layout, states, Locale::default(), &[])
}
