//! Intents as Home Assistant gives them, against the small home.

use super::*;
use crate::home::fixture;

/// `intent` is a name and its slots. A `!` after the name means "here".
fn intent(intent: &str) -> Intent {
    let (name, slots) = intent.split_once(' ').unwrap_or((intent, ""));
    Intent {
        name: format!("Hass{}", name.trim_end_matches('!')),
        slots: serde_json::from_str(&format!("{{{slots}}}").replace('\'', "\"")).unwrap(),
        targets: Vec::new(),
        here: name.ends_with('!'),
    }
}

#[track_caller]
fn check_in(area: Option<&str>, said: &str, expected: &str) {
    let (home, area) = (fixture::home(), area.map(Into::into));
    let now = home.now();
    let situation = Situation { home: &home, area: area.as_ref(), now: &now, focus: &[], chosen: &[] };
    let show = |step: &crate::plan::Step| {
        let action = match &step.action {
            Action::Call(call) => {
                let (entities, data) = (call.entities.iter().map(|id| format!(" {}", id.object())), call.data.values());
                call.name().to_owned() + &entities.chain(data.map(|value| format!(" {value}"))).collect::<String>()
            }
            other => format!("{other:?}"),
        };
        action + &step.delay.map(|delay| format!(" in {delay:?}")).unwrap_or_default()
    };
    let seen = match intent(said).read(Some(&intent("TurnOff 'name': 'Red Lamp'")), &situation) {
        Ok(Meaning::Do { plan, .. }) => plan.steps.iter().map(show).collect::<Vec<_>>().join("; "),
        other => format!("{other:?}"),
    };
    assert!(
        seen == expected || (expected.starts_with(char::is_uppercase) && seen.contains(expected)),
        "{said}: {seen}"
    );
}

#[track_caller]
fn check(said: &str, expected: &str) {
    check_in(Some("kitchen"), said, expected);
}

#[test]
fn each_device_gets_its_own_service() {
    check("TurnOff 'name': 'front door'", "unlock front");
    check("TurnOn 'name': 'Back Door'", "lock back");
    check("TurnOn 'name': 'Sprinklers'", "open_valve sprinklers");
    check(
        "TurnOff 'domain': 'cover', 'device_class': ['blind', 'shade'], 'floor': 'First Floor'",
        "close_cover blinds",
    );
    check("TurnOff 'name': 'Feed Cat'", "Unsupported");
    check("LightSet 'name': 'Floor Lamp', 'color': 'blue', 'brightness': 20", "turn_on floor_lamp 20 [0,0,255]");
    check("LightSet 'area': 'Bedroom', 'brightness': '30'", "turn_on bedroom_ceiling zoe 30");
    check("LightSet 'name': 'Floor Lamp', 'temperature': 1900", "turn_on floor_lamp 2000");
    check("SetPosition 'name': 'Bedroom Blinds', 'position': 40.0", "set_cover_position blinds 40");
    check("FanSetSpeed 'area': 'bedroom', 'percentage': 2", "set_percentage bedroom 2");
    check("ClimateSetTemperature 'name': 'AC', 'temperature': 99", "OutOfRange");
    check("SetVolumeRelative! 'volume_step': -20", "volume_set kitchen 0.2");
    check("SetVolumeRelative! 'volume_step': 'up'", "volume_set kitchen 0.5");
    check(
        "MediaSearchAndPlay! 'search_query': 'Jazz ', 'media_class': 'album'",
        r#"search_media kitchen ["album"] "Jazz""#,
    );
    check("VacuumCleanArea 'name': 'Rover', 'area': 'Study'", r#"clean_area rover ["study"]"#);
    check("LawnMowerDock", "dock clippy");
    check("ListCompleteItem 'name': 'Chores', 'item': 'Müll'", r#"update_item chores "Müll" "completed""#);
}

#[test]
fn here_is_the_speakers_area() {
    check("TurnOn! 'domain': 'light'", "turn_on counter kitchen_light");
    check("TurnOn! 'domain': 'fan'", "NoneThere");
    check_in(None, "TurnOn! 'domain': 'light'", "Ambiguous");
    check_in(Some("bedroom"), "TurnOn 'name': 'Ceiling Light'", "turn_on bedroom_ceiling");
    check("TurnOn 'name': 'Ceiling Light'", "Ambiguous");
    check("ClimateSetTemperature! 'temperature': 21.5", "set_temperature main 21.5");
    check("ClimateSetTemperature 'area': 'Study', 'temperature': 21", "NoneThere");
    check("MediaPause!", "media_pause kitchen");
    check_in(Some("living_room"), "MediaPause!", "NothingPlaying");
    check_in(Some("bedroom"), "ClimateGetTemperature!", "EntityId(\"sensor.bedroom_temperature\")");
}

#[test]
fn timers_are_the_bridges_own() {
    check("StartTimer 'hours': 1, 'minutes': 30, 'name': 'Pizza'", "Start { length: 5400s, name: Some(\"Pizza\") }");
    check("IncreaseTimer 'start_minutes': 5, 'seconds': 30", "Some(300s), all: false }, 30s)");
    check("StartTimer 'minutes': 5, 'conversation_command': 'aus'", "turn_off red_lamp in 300s");
    check("StartTimer 'hours': 1e300", "BadTime");
}

#[test]
fn what_is_not_known_is_not_run() {
    for said in [
        "SelfDestruct 'name': 'Red Lamp'",
        "TurnOn",
        "TurnOff 'area': 'Kitchen'",
        "TurnOn 'name': 'Red Lamp', 'except': 'Sunday'",
        "LightSet 'name': 'Floor Lamp', 'color': 'black'",
        "LightSet 'name': 'Floor Lamp', 'brightness': 'NaN'",
        "Respond",
    ] {
        check(said, "NotUnderstood");
    }
    check("TurnOn 'domain': 'light', 'area': 'Attic'", "UnknownName");
}
