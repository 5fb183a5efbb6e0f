//! Runs `replies.txt`: homes, and the reply to each sentence in them. All are model-written.

use jiff::{ToSpan, ZonedDateTime};
use serde_json::{Map, Value, json};

use crate::{
    home::{Area, Entry, Home, Layout, Locale, Scale, State},
    language::{Focus, Meaning, Situation, readings},
    plan::{Action, Answer, Outcome, Outlook, Policy, Query, StepOutcome, Stretch},
    reply,
};

/// A Friday, at ten past nine in the morning.
fn now() -> ZonedDateTime {
    "2026-03-06T09:10:00+00:00[UTC]".parse().unwrap()
}

fn home(country: &str, entities: &[&str]) -> Home {
    let (mut layout, mut states) = (Layout::default(), Vec::new());
    for line in entities {
        let fields: Vec<_> = line.split(';').map(str::trim).chain(["", ""]).collect();
        let [id, name, room, value, attributes, device, ..] = fields[..] else { panic!("{line}") };
        let area = (!room.is_empty()).then(|| room.into());
        layout.areas.extend(area.clone().map(|id| (id, Area { name: room.into(), ..Area::default() })));
        let device = (!device.is_empty()).then(|| device.into());
        layout.entries.insert(id.into(), Entry { area, device, exposed: !name.starts_with('!'), ..Entry::default() });
        layout.contents.insert(id.into(), Vec::new());
        let attributes =
            attributes.replace("class:", r#""device_class":"#).replace("unit:", r#""unit_of_measurement":"#);
        let mut attributes: Map<_, Value> = serde_json::from_str(&format!("{{{attributes}}}")).unwrap();
        attributes.insert("friendly_name".into(), name.trim_start_matches('!').into());
        let changed = now().timestamp() - 95.minutes();
        states.push((id.into(), State { value: value.into(), attributes, changed, ..State::default() }));
    }
    let scale = if country == "US" { Scale::Fahrenheit } else { Scale::Celsius };
    Home::new(layout, states, Locale { scale, country: Some(country.into()), ..Locale::default() }, &[])
}

/// It rains today from 1 PM until 5, and the night is clear.
fn rows(kind: &str) -> Vec<Value> {
    let days =
        [("rainy", 7, 2, 80), ("sunny", 19, 6, 0), ("snowy", 1, -3, 70), ("cloudy", 4, 0, 20), ("rainy", 9, 4, 90)];
    let day = |((condition, high, low, chance), ahead): ((&str, i32, i32, i32), i64)| {
        json!({"datetime": (now() + ahead.days()).timestamp().to_string(), "condition": condition, "temperature": high,
            "templow": low, "precipitation_probability": chance, "wind_speed": 35 - 10 * ahead.min(2)})
    };
    let hour = |ahead: i64| {
        let (condition, degrees, chance) = match ahead {
            ..4 => ("cloudy", 5, 0),
            4..8 => ("rainy", 7, 80),
            8..14 => ("clear-night", 3, 0),
            14..22 => ("clear-night", 1, 0),
            _ => ("sunny", 12, 0),
        };
        json!({"datetime": (now() + ahead.hours()).timestamp().to_string(), "condition": condition,
            "temperature": degrees, "precipitation_probability": chance})
    };
    if kind == "hourly" { (0..36).map(hour).collect() } else { days.into_iter().zip(0..).map(day).collect() }
}

fn fetch(query: &Query, home: &Home) -> Option<Answer> {
    Some(match query {
        Query::Forecast(Outlook { stretch: Stretch::Now, .. }) => Answer::Forecast(Vec::new()),
        Query::Forecast(outlook) => {
            let types = outlook.types(home.entity(&outlook.entity)?).into_iter();
            Answer::Forecast(types.map(|kind| outlook.periods(kind, &rows(kind), &now())).find(|all| !all.is_empty())?)
        }
        Query::Reckon(asked) => Answer::Drawn(asked.draws().iter().map(|range| *range.end()).collect()),
        _ => Answer::FromHome,
    })
}

/// To the last of these sentences, said in the kitchen unless they start with `@area`.
fn reply(sentences: &str, home: &Home) -> String {
    let (room, sentences) =
        sentences.strip_prefix('@').and_then(|rest| rest.split_once(": ")).unwrap_or(("Kitchen", sentences));
    let (area, now, mut focus, mut last) = (home.area_named(room), now(), Vec::<Focus>::new(), String::new());
    for text in sentences.split(" >> ") {
        let situation = Situation { home, area: area.as_ref(), now: &now, focus: &focus, chosen: &[] };
        let checked = crate::decide::choose(readings(text, &situation)).meaning.and_then(|meaning| match meaning {
            Meaning::Do { plan, focus: about, .. } => Ok((Some(plan.check(home, &Policy::default())?), about)),
            _ => Ok((None, None)),
        });
        last = match checked {
            Ok((Some(checked), about)) => {
                focus.splice(..0, about);
                let step = |action: &Action| match action {
                    Action::Query(query) => fetch(query, home).map_or("no forecast".into(), |answer| {
                        reply::outcome(
                            &Outcome { steps: vec![StepOutcome::Answered(query.clone(), answer)] },
                            home,
                            &now,
                        )
                    }),
                    Action::Call(call) => call.service.clone(),
                    Action::Timer(_) => "timer".into(),
                    _ => "other".into(),
                };
                checked.plan().steps.iter().map(|own| step(&own.action)).collect::<Vec<_>>().join("; ")
            }
            Ok((None, _)) => "other".into(),
            Err(rejection) if rejection.is_doubt() => "not understood".into(),
            Err(rejection) => reply::rejection(&rejection, home),
        };
    }
    last
}

#[test]
fn replies() {
    let (mut count, mut wrong) = (0, String::new());
    for section in include_str!("replies.txt").split("\n== ").skip(1) {
        let mut lines = section.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let country = lines.next().unwrap();
        let (cases, entities): (Vec<_>, Vec<_>) = lines.partition(|line| line.contains(" => "));
        let home = home(country, &entities);
        for (texts, expected) in cases.iter().filter_map(|line| line.split_once(" => ")) {
            for text in texts.split(" | ") {
                let got = reply(text, &home);
                count += 1;
                if got != expected {
                    wrong += &format!("{text} => {got}\n    expected {expected}\n");
                }
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "of {count}:\n{wrong}");
}

#[test]
fn a_forecast_that_was_stored_with_a_delayed_plan_still_opens() {
    let stored = r#"{"forecast":{"entity":"weather.home","day":1,"about":"rainy"}}"#;
    assert!(matches!(serde_json::from_str(stored), Ok(Query::Forecast(Outlook { day: 1, stretch: Stretch::Day, .. }))));
}
