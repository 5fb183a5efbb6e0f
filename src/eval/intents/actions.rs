//! The intents that change a device. Every room gets a device that could obey, so a wrong target shows.

use serde_json::{Value, json};

use super::{Label, Trial, home::SPARE_ROOM};
use crate::eval::{
    case::{plain, slug},
    expect::{Want, mentions},
};

const VOLUME: f64 = 0.5;

/// How a device starts, and what the intent does to it.
struct Effect {
    state: Value,
    attributes: Value,
    wanted: Vec<(&'static str, Want)>,
    /// Fields that follow from the wanted ones.
    following: &'static [&'static str],
}

pub(super) fn set_up(label: &Label, trial: &mut Trial) -> Option<()> {
    let domain = domain(label)?;
    if domain == "todo" {
        return list(label, trial);
    }
    let effect = effect(label, domain, &trial.home.here)?;
    let Trial { home, expect, others, .. } = trial;
    let class = label.text("device_class");
    let (rooms, here, meant) = (home.rooms.clone(), home.here.clone(), home.rooms_meant(label));
    let noun = match (class, domain) {
        (Some("garage"), _) => "Garage Door",
        (Some(class), _) => class,
        (_, "climate") => "Thermostat",
        (_, "media_player") => "Speaker",
        (_, "lawn_mower") => "Mower",
        (_, "cover") => "Shutter",
        _ => domain,
    };
    let mut add = |name: &str, room: &str| home.add(domain, name, Some(room), &effect.state, &effect.attributes);
    let own_room = meant.as_ref().map_or(Some(SPARE_ROOM), |rooms| rooms.first().map(String::as_str))?;
    let is_robot = matches!(domain, "vacuum" | "lawn_mower");

    let mut targets = Vec::new();
    if let Some(name) = label.text("name") {
        targets.push(add(name, own_room));
        // Where the place is said too, it is all that tells the device from its twin.
        add(&if meant.is_some() && !is_robot { name.into() } else { format!("{here} {noun}") }, &here);
    } else if is_robot || class == Some("garage") {
        let listed = label.listed("entities").iter().find(|entity| entity["domain"] == domain);
        targets.push(add(&listed.map_or(noun.into(), |entity| plain(&entity["name"])), own_room));
    } else {
        let everywhere = mentions(&label.response(), "all");
        for (room, _) in &rooms {
            let id = add(&format!("{room} {noun}"), room);
            match &meant {
                Some(meant) => targets.extend(meant.contains(room).then_some(id)),
                None if everywhere || *room == here => targets.push(id),
                None => others.push(id),
            }
        }
    }
    for entity in
        label.listed("entities").iter().filter(|entity| label.text("name").is_some_and(|n| entity["name"] != n))
    {
        let (domain, name) = (entity["domain"].as_str()?, entity["name"].as_str()?);
        let like = self::effect(label, domain, &here)?;
        home.add(domain, name, Some(SPARE_ROOM), &like.state, &like.attributes);
    }

    // An empty `media` means that the search finds nothing.
    if label.intent == "MediaSearchAndPlay" && label.listed("media").is_empty() {
        targets.iter().for_each(|id| home.configure(id, &json!({"library": []})));
        expect.reply = vec![crate::eval::expect::Says::OneOf(vec!["find".into(), "found".into()])];
        return Some(());
    }
    for id in &targets {
        effect.wanted.iter().for_each(|(field, want)| expect.want(id, field, want.clone()));
        let unwanted = |field: &&&str| effect.wanted.iter().all(|(wanted, _)| wanted != *field);
        effect.following.iter().filter(unwanted).for_each(|field| expect.ignore(id, Some(field)));
    }
    (!targets.is_empty()).then_some(())
}

fn domain<'a>(label: &Label<'a>) -> Option<&'a str> {
    const BY_INTENT: [(&str, &str); 8] = [
        ("Light", "light"),
        ("Fan", "fan"),
        ("Climate", "climate"),
        ("Media", "media_player"),
        ("Volume", "media_player"),
        ("Vacuum", "vacuum"),
        ("LawnMower", "lawn_mower"),
        ("List", "todo"),
    ];
    let implied = BY_INTENT.iter().find(|(part, _)| label.intent.contains(part)).map(|(_, domain)| *domain);
    implied.or(label.text("domain")).or_else(|| label.named_entity()?["domain"].as_str())
}

fn effect(label: &Label, domain: &str, here: &str) -> Option<Effect> {
    let is = |value: Value| Want::Is(value);
    let near = |value: f64, by: f64| Want::Between(value - by, value + by);
    let set = |state: &str, attributes, field, want| Effect {
        state: state.into(),
        attributes,
        wanted: vec![(field, want)],
        following: &[],
    };
    let goes = |from: &str, to: &str| set(from, json!({}), "state", is(to.into()));
    let switches = |off, on| if label.intent == "TurnOn" { goes(off, on) } else { goes(on, off) };
    let mut travels = json!({"supported_features": ["OPEN", "CLOSE", "STOP", "SET_POSITION"]});
    if let Some(class) = label.text("device_class") {
        travels["device_class"] = class.into();
    }
    let bulb = json!({"supported_color_modes": ["color_temp", "rgb"], "brightness": 200, "color_temp_kelvin": 3300,
        "min_color_temp_kelvin": 1500, "max_color_temp_kelvin": 7000});
    let player = |field, want| set("playing", json!({"volume_level": VOLUME, "media_track": 5}), field, want);

    Some(match (label.intent, domain) {
        ("TurnOn" | "TurnOff", "light" | "switch") => switches("off", "on"),
        ("TurnOn" | "TurnOff", "fan") => Effect { following: &["percentage"], ..switches("off", "on") },
        ("TurnOn" | "TurnOff", "lock") => switches("unlocked", "locked"),
        ("TurnOn" | "TurnOff", "cover" | "valve") => {
            let position = ("current_position", is(if label.intent == "TurnOn" { 100 } else { 0 }.into()));
            let moves = switches("closed", "open");
            Effect { attributes: travels, wanted: [moves.wanted, vec![position]].concat(), ..moves }
        }
        ("TurnOn", "scene") => set("unknown", json!({}), "state", Want::Changed),
        ("TurnOn", "script") => set("off", json!({}), "last_triggered", Want::Changed),
        ("SetPosition", _) => {
            travels["current_position"] = 20.into();
            set("open", travels, "current_position", is(label.number("position")?.into()))
        }
        ("LightSet", _) => match (label.number("brightness"), label.number("temperature"), label.text("color")) {
            (Some(percent), ..) => set("on", bulb, "brightness", near((percent * 2.55).round(), 1.0)),
            (_, Some(kelvin), _) => {
                Effect { following: &["rgb_color"], ..set("on", bulb, "color_temp_kelvin", is(kelvin.into())) }
            }
            (.., colour) => {
                let channel = ["red", "green", "blue"].iter().position(|name| Some(*name) == colour)?;
                let rgb = [0, 1, 2].map(|own| if own == channel { 255 } else { 0 });
                Effect { following: &["color_temp_kelvin"], ..set("on", bulb, "rgb_color", is(json!(rgb))) }
            }
        },
        ("FanSetSpeed", _) => {
            set("on", json!({"percentage": 20}), "percentage", is(label.number("percentage")?.into()))
        }
        ("ClimateSetTemperature", _) => {
            let wide = json!({"temperature": 12, "current_temperature": 14, "min_temp": 0, "max_temp": 100});
            set("heat", wide, "temperature", is(label.number("temperature")?.into()))
        }
        ("MediaPause", _) => goes("playing", "paused"),
        ("MediaUnpause", _) => goes("paused", "playing"),
        ("MediaNext", _) => player("media_track", is(6.into())),
        ("MediaPrevious", _) => player("media_track", is(4.into())),
        ("MediaPlayerMute", _) => player("volume_level", is(0.into())),
        ("MediaPlayerUnmute", _) => {
            set("playing", json!({"volume_level": VOLUME, "is_volume_muted": true}), "volume_level", is(VOLUME.into()))
        }
        ("SetVolume", _) => player("volume_level", near(label.number("volume_level")? / 100.0, 0.005)),
        ("SetVolumeRelative", _) => match label.text("volume_step") {
            Some("up") => player("volume_level", Want::Between(VOLUME + 0.01, VOLUME + 0.15)),
            Some("down") => player("volume_level", Want::Between(VOLUME - 0.15, VOLUME - 0.01)),
            _ => player("volume_level", near(VOLUME + label.number("volume_step")? / 100.0, 0.005)),
        },
        ("MediaSearchAndPlay", _) => {
            let mut plays = goes("idle", "playing");
            plays.wanted.push(("media_title", is(label.text("search_query")?.into())));
            plays.wanted.extend(label.text("media_class").map(|class| ("media_content_type", is(class.into()))));
            Effect { following: &["media_content_id", "media_content_type"], ..plays }
        }
        ("VacuumStart", _) if label.text("floor").is_some() => {
            Effect { following: &["cleaning_areas"], ..goes("docked", "cleaning") }
        }
        ("VacuumStart", _) => goes("docked", "cleaning"),
        ("VacuumReturnToBase", _) => goes("cleaning", "returning"),
        ("VacuumCleanArea", _) => {
            let mut cleans = goes("docked", "cleaning");
            cleans.wanted.push(("cleaning_areas", is(json!([slug(label.text("area").unwrap_or(here))]))));
            cleans
        }
        ("LawnMowerStartMowing", _) => goes("docked", "mowing"),
        ("LawnMowerDock", _) => goes("mowing", "returning"),
        _ => return None,
    })
}

fn list(label: &Label, Trial { home, expect, .. }: &mut Trial) -> Option<()> {
    let item = label.text("item")?.trim();
    let (before, after) = match label.intent.trim_start_matches("Shopping") {
        "ListAddItem" => (json!(["candles"]), format!("candles; {item}")),
        "ListCompleteItem" => (json!(["candles", item]), format!("candles; {item} (completed)")),
        "ListRemoveItem" => (json!(["candles", item]), "candles".into()),
        _ => return None,
    };
    let mut add = |name| home.add("todo", name, None, &Value::Null, &json!({"todo_items": before}));
    let shopping = add("Shopping List");
    let id = label.text("name").map_or(shopping, add);
    expect.want(&format!("items of {id}"), "state", Want::Is(after.into()));
    expect.ignore(&id, Some("state"));
    Some(())
}
