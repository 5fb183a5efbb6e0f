//! Reads SLURP. It has no home, so one is made for it, and its labels say only what kind of change is meant.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    case::{Case, slug},
    expect::{Exactly, Expect, Fields},
};

const ROOMS: [&str; 8] = ["Living Room", "Kitchen", "Bedroom", "Bathroom", "Hall", "Porch", "Garage", "Dining Room"];
/// A home may rightly act on these, so they are scored neither way.
const NEIGHBOURS: [&str; 5] = ["alarm", "audio", "lists", "music", "play"];
const SPEAKER: &str = "speaker";

#[derive(Deserialize)]
struct Line {
    scenario: String,
    action: String,
    sentence: String,
}

/// Gives the home commands and the unrelated sentences as two sets.
pub(super) fn read(text: &str, source: &str) -> Result<Vec<(String, Vec<Case>)>, String> {
    let (lit, dark) = (Rc::new(home(true)), Rc::new(home(false)));
    let (mut commands, mut unrelated) = (Vec::new(), Vec::new());
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let Line { scenario, action, sentence } =
            serde_json::from_str(line).map_err(|cause| format!("line {}: {cause}", index + 1))?;
        let [scenario, action] = [scenario, action].map(|label| label.trim().to_lowercase());
        let case = |home, expect| Case::new(&sentence, &format!("{scenario}/{action}"), home, Some(SPEAKER), expect);
        if scenario == "iot" {
            let fits = fits(&action).ok_or_else(|| format!("line {}: {action} is no home action", index + 1))?;
            let starts_dark = matches!(action.as_str(), "hue_lighton" | "wemo_on");
            commands.push(case(if starts_dark { &dark } else { &lit }, fits));
        } else if !NEIGHBOURS.contains(&scenario.as_str()) {
            unrelated.push(case(&lit, Expect::Exactly(Exactly::default())));
        }
    }
    commands.sort_by(|a, b| a.source.cmp(&b.source));
    let name = source.trim_end_matches(".jsonl");
    Ok(vec![(format!("{name} commands"), commands), (format!("{name} unrelated"), unrelated)])
}

fn fits(action: &str) -> Option<Expect> {
    fn light_is(id: &str, fields: &Fields, state: &str) -> bool {
        id.starts_with("light.") && fields.get("state").is_some_and(|own| own == state)
    }
    fn level(fields: &Fields) -> Option<f64> {
        fields.get("brightness")?.as_f64()
    }
    Some(Expect::Fitting(match action {
        "hue_lightoff" => |id, _, after| light_is(id, after, "off"),
        "hue_lighton" | "hue_lightchange" => |id, _, after| light_is(id, after, "on"),
        "hue_lightdim" => |id, before, after| light_is(id, after, "on") && level(after) < level(before),
        "hue_lightup" => |id, before, after| light_is(id, after, "on") && level(after) > level(before),
        "wemo_on" | "wemo_off" => |id, _, _| id == "switch.wemo_plug_socket",
        "coffee" => |id, _, _| id == "switch.coffee_maker",
        "cleaning" => |id, _, _| id == "vacuum.roomba",
        _ => return None,
    }))
}

fn home(on: bool) -> Value {
    let light = |room: &&str| {
        json!({"id": format!("light.{}", slug(room)), "name": format!("{room} Light"), "area": slug(room), "state": on,
            "attributes": {"supported_color_modes": ["color_temp", "hs"], "brightness": on.then_some(128)}})
    };
    let others = [
        json!({"id": "switch.wemo_plug_socket", "name": "Wemo Plug Socket", "state": on}),
        json!({"id": "switch.coffee_maker", "name": "Coffee Maker", "state": "off"}),
        json!({"id": "vacuum.roomba", "name": "Roomba", "state": "docked"}),
        json!({"id": "lock.front_door", "name": "Front Door", "state": "locked"}),
    ];
    json!({
        "expose_all": true,
        "areas": ROOMS.map(|room| json!({"name": room})),
        "devices": [{"id": SPEAKER, "name": "Satellite", "area": "living_room"}],
        "entities": ROOMS.iter().map(light).chain(others).collect::<Vec<_>>(),
    })
}
