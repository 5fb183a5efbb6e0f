//! Runs `homes.txt`: homes as they really are, and what sentences lead to in each.

use serde_json::{Map, Value};

use crate::{
    home::{Area, Entry, Floor, Home, Layout, Locale, State},
    language::{Meaning, Situation, readings},
    plan::{Action, Answer, CallOutcome, Outcome, Policy, Step, StepOutcome, Verdict},
    reply::Wording,
};

const HEATS: &str =
    r#""hvac_modes": ["off", "heat"], "supported_features": 385, "temperature": 20, "current_temperature": 19"#;

pub(in crate::language) fn home(rooms: &str, entities: &[&str]) -> Home {
    let mut layout = Layout::default();
    for room in rooms.split(", ") {
        let (name, floor) = room.split_once('/').map_or((room, None), |(name, floor)| (name, Some(floor.to_owned())));
        if let Some(name) = floor.clone() {
            let level = Some(name.starts_with("Up").into());
            layout.floors.insert(name.clone(), Floor { name, level, ..Floor::default() });
        }
        layout.areas.insert(name.into(), Area { name: name.into(), floor_id: floor, ..Area::default() });
    }
    let mut states = Vec::new();
    for line in entities {
        let fields: Vec<_> = line.split(';').map(str::trim).chain([""]).collect();
        let [id, name, room, value, attributes, ..] = fields[..] else { panic!("{line}") };
        let area = (!room.is_empty()).then(|| room.into());
        layout.entries.insert(id.into(), Entry { area, exposed: !name.starts_with('!'), ..Entry::default() });
        layout.contents.insert(id.into(), Vec::new());
        let mut attributes: Map<_, Value> =
            serde_json::from_str(&format!("{{{}}}", attributes.replace("HEATS", HEATS))).unwrap();
        // Unless its line says otherwise, a fan can be turned on and off.
        if id.starts_with("fan.") {
            attributes.entry("supported_features").or_insert(48.into());
        }
        attributes.insert("friendly_name".into(), name.trim_start_matches('!').into());
        states.push((id.into(), State { value: value.into(), attributes, ..State::default() }));
    }
    Home::new(layout, states, Locale::default(), &[])
}

fn steps(text: &str, room: &str, home: &Home) -> Result<Vec<Step>, String> {
    let (area, now) = (home.area_named(room), home.now());
    let situation = Situation { home, area: area.as_ref(), now: &now, focus: &[], chosen: &[] };
    let checked =
        readings(text, &situation).into_iter().find(|reading| !reading.is_guess).unwrap().meaning.and_then(|meaning| {
            match meaning {
                Meaning::Do { plan, .. } => plan.check(home, &Policy::default()),
                other => panic!("{text}: {other:?}"),
            }
        });
    checked.map(|plan| plan.plan().steps.clone()).map_err(|rejection| Wording::English.rejection(&rejection, home))
}

fn show(step: &Step, home: &Home) -> String {
    match &step.action {
        Action::Call(call) => {
            let entities: Vec<_> = call.entities.iter().map(|id| id.object()).collect();
            let data: String = call.data.iter().map(|(key, value)| format!(" {key}={value}")).collect();
            format!("{} [{}]{data}", call.service, entities.join(" "))
        }
        Action::Alarm(_) => crate::reply::purpose(&crate::plan::Plan { steps: vec![step.clone()] }, home),
        _ => reply(std::slice::from_ref(step), home),
    }
}

/// What is said if all goes well.
fn reply(steps: &[Step], home: &Home) -> String {
    let outcome = |step: &Step| match step.action.clone() {
        Action::Call(call) => {
            let devices = call.entities.iter().map(|id| (id.clone(), Verdict::Verified)).collect();
            StepOutcome::Called(CallOutcome::new(call, devices))
        }
        Action::Query(query) => StepOutcome::Answered(query, Answer::FromHome),
        other => panic!("{other:?}"),
    };
    Wording::English.outcome(&Outcome { steps: steps.iter().map(outcome).collect() }, home)
}

#[test]
fn homes() {
    let mut wrong = String::new();
    for section in include_str!("homes.txt").split("\n== ").skip(1) {
        let mut lines = section.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let rooms = lines.next().unwrap();
        let (cases, entities): (Vec<_>, Vec<_>) = lines.partition(|line| line.contains(" => "));
        let (home, first_room) = (home(rooms, &entities), rooms.split([',', '/']).next().unwrap());
        for (texts, expected) in cases.iter().filter_map(|line| line.split_once(" => ")) {
            for case in texts.split(" | ") {
                let (room, text) =
                    case.strip_prefix('@').and_then(|rest| rest.split_once(' ')).unwrap_or((first_room, case));
                let shown =
                    |steps: Vec<Step>| steps.iter().map(|step| show(step, &home)).collect::<Vec<_>>().join("; ");
                let got = steps(text, room, &home).map_or_else(|refusal| refusal, shown);
                if got != expected {
                    wrong += &format!("{case} => {got}\n    expected {expected}\n");
                }
            }
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn a_reply_names_what_was_switched_besides_lights_and_each_speaker_once() {
    let lights: Vec<_> = (1..=5).map(|n| format!("light.l{n}; Spot {n}; Den; on")).collect();
    let speaker = |id| format!(r#"media_player.{id}; Den; Den; playing; "supported_features": 257"#);
    let others = [speaker("a"), speaker("b"), "fan.f; Tower Fan; Den; on".into()];
    let home = home("Den", &lights.iter().chain(&others).map(String::as_str).collect::<Vec<_>>());
    let said = |text| reply(&steps(text, "Den", &home).unwrap(), &home);
    assert_eq!(said("turn everything off"), "5 lights, the tower fan and the den speaker are off.");
    assert!(said("pause the music").starts_with("The den speaker is "));
}
