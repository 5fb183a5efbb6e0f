//! Sentences and what they lead to, in the home of `home::fixture`. All are model-written.

mod media;
mod properties;

use std::sync::LazyLock;

use jiff::ZonedDateTime;

use super::*;
use crate::{
    plan::{Action, Answer, Checked, Outcome, Policy, Step, StepOutcome},
    reply,
};

static HOME: LazyLock<Home> = LazyLock::new(crate::home::fixture::home);
/// A Friday, at ten past six in the evening.
static NOW: LazyLock<ZonedDateTime> = LazyLock::new(|| "2026-03-06T18:10:00+00:00[UTC]".parse().unwrap());

fn situation<'a>(area: Option<&'a AreaId>, focus: &'a [Focus]) -> Situation<'a> {
    Situation { home: &HOME, area, now: &NOW, focus, chosen: &[] }
}

/// The last of these sentences, each said after the one before it, in the living room unless it starts with `@area`.
fn result(sentences: &str) -> String {
    let (area, sentences) =
        sentences.strip_prefix('@').and_then(|rest| rest.split_once(' ')).unwrap_or(("living_room", sentences));
    let (area, mut focus, mut last) = (HOME.area_named(area), Vec::new(), String::new());
    for text in sentences.split(" / ") {
        let reading = readings(text, &situation(area.as_ref(), &focus)).remove(0);
        last = match reading.meaning {
            Ok(Meaning::Do { plan, focus: about, .. }) => {
                focus.splice(..0, about);
                match plan.check(&HOME, &Policy::default()) {
                    Ok(Checked::Ready(plan)) if reading.is_guess && plan.plan().steps.iter().any(has_effect) => {
                        format!("guess {}", show(plan.plan()))
                    }
                    Ok(Checked::Ready(plan)) => show(plan.plan()),
                    Ok(Checked::NeedsYes(plan)) => format!("confirm {}", show(plan.plan())),
                    Err(rejection) => reply::rejection(&rejection, &HOME),
                }
            }
            Ok(Meaning::Control(Control::Stop(Some(plan)))) => show(&plan),
            Ok(Meaning::Control(control)) => format!("{control:?}"),
            Ok(Meaning::Say(Ending::Cancelled, _)) | Err(Rejection::NotUnderstood) => "nothing".into(),
            Ok(Meaning::Say(_, words)) => words,
            Err(rejection) => {
                focus.splice(..0, Focus::after(&rejection));
                reply::rejection(&rejection, &HOME)
            }
        };
    }
    last
}

fn show(plan: &Plan) -> String {
    let step = |step: &Step| {
        let action = match &step.action {
            Action::Call(call) => {
                let entities: Vec<_> = call.entities.iter().map(EntityId::object).collect();
                let data: String = call.data.iter().map(|(key, value)| format!(" {key}={value}")).collect();
                format!("{} [{}]{data}", call.service, entities.join(" "))
            }
            Action::Query(
                query @ (crate::plan::Query::Forecast(_)
                | crate::plan::Query::Reckon(_)
                | crate::plan::Query::List(_)
                | crate::plan::Query::ListHas(..)
                | crate::plan::Query::Calendar(_)),
            ) => serde_json::to_string(query).unwrap().replace('"', ""),
            Action::Query(query) => reply::outcome(
                &Outcome { steps: vec![StepOutcome::Answered(query.clone(), Answer::FromHome)] },
                &HOME,
                &NOW,
            ),
            other @ (Action::Application(_) | Action::Volume(_)) => format!("{other:?}"),
            Action::Timer(action) => {
                let text = format!("{action:?}")
                    .replace("TimerChoice ", "")
                    .replace(" name: None,", "")
                    .replace(" area: None,", "");
                text.replace(" length: None,", "")
                    .replace(", name: None", "")
                    .replace(" all: false", "")
                    .replace("Some", "")
            }
            Action::Alarm(action) => reply::purpose(&Plan::of([Action::Alarm(action.clone())]), &HOME),
            Action::HandOver(sentence) => format!("hand over {}", sentence.text),
            Action::Reply(text) => format!("reply {text}"),
            Action::Announce(text) => format!("announce {text}"),
            Action::AnnounceIn(areas, text) => {
                format!("announce [{}] {text}", Vec::from_iter(areas.iter().cloned().map(String::from)).join(" "))
            }
        };
        let held = step.conditions.iter().map(|condition| format!(" if {}", condition.holds(&HOME).unwrap()));
        action + &held.collect::<String>() + &step.delay.map(|delay| format!(" in {delay:?}")).unwrap_or_default()
    };
    plan.steps.iter().map(step).collect::<Vec<_>>().join("; ")
}

fn check_all<'a>(cases: impl Iterator<Item = (&'a str, &'a str)>) {
    let (mut count, mut wrong) = (0, String::new());
    for (text, expected) in cases {
        count += 1;
        let got = result(text);
        if got != expected {
            wrong += &format!("{text} => {got}\n    expected {expected}\n");
        }
    }
    assert!(count > 0 && wrong.is_empty(), "of {count}:\n{wrong}");
}

#[test]
fn sentences() {
    let lines = include_str!("sentences.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    check_all(lines.flat_map(|line| {
        let (texts, expected) = line.split_once(" => ").unwrap();
        texts.split(" | ").map(move |text| (text, expected))
    }));
}

#[test]
fn lists_the_calendar_and_follow_ups() {
    let lines = include_str!("lists.txt").lines().filter_map(|line| line.split_once(" => "));
    check_all(lines.flat_map(|(texts, expected)| texts.split(" | ").map(move |text| (text, expected))));
}

#[test]
fn an_answer_picks_by_name_or_by_room() {
    let choices = ["light.living_ceiling", "light.bedroom_ceiling", "light.desk_1", "light.desk_2"].map(EntityId::from);
    let check = |text, picked: Option<&[usize]>| {
        assert_eq!(
            pick(text, &choices, &HOME),
            picked.map(|all| all.iter().map(|&at| choices[at].clone()).collect()),
            "{text}"
        );
    };
    check("The bedroom one, please.", Some(&[1]));
    check("desk lamp one", Some(&[2]));
    check("living room and bedroom", Some(&[0, 1]));
    check("all of them", Some(&[0, 1, 2, 3]));
    check("turn off the bedroom fan", None);
    check("never mind", None);
}

#[test]
fn a_pattern_fills_its_calls_from_its_captures() {
    let pattern = |toml: &str| toml::from_str::<Pattern>(toml).map_err(|error| error.message().to_owned());
    let brew = pattern(
        r#"regex = 'brew (?<n>\d+) (.+)'
           reply = "Brewing {n} {2}."
           calls = [{ service = "number.set_value", entities = ["number.{2}"], data = { value = "{n}" } }]"#,
    )
    .unwrap();
    let Some(Meaning::Do { plan, reply, .. }) = brew.read("Please brew four CUPS!") else { panic!("no match") };
    assert_eq!((show(&plan).as_str(), reply.as_deref()), ("number.set_value [cups] value=4", Some("Brewing 4 cups.")));
    assert!(brew.read("don't brew 4 cups").is_none());
    assert!(pattern("regex = 'a)(b'\nreply = 'x'").unwrap_err().contains("bad regex"));
    assert!(
        pattern("regex = 'a'\ncalls = [{service = 'scene.apply', entities = []}]").unwrap_err().contains("scene.apply")
    );
}

fn has_effect(step: &Step) -> bool {
    use crate::plan::TimerAction::{ListDelayed, Status};
    !matches!(
        step.action,
        Action::Query(_) | Action::Timer(Status(_) | ListDelayed) | Action::Alarm(crate::plan::AlarmAction::List(_))
    )
}

#[test]
fn no_opener_is_swept_up_with_what_it_is_shown_as() {
    let cover = |class| format!(r#"{{"device_class": "{class}", "supported_features": 3}}"#);
    let home = crate::home::fixture::with(&[
        ("light.gate", "Drive Gate Opener", "{}"),
        ("light.post", "Drive Light", "{}"),
        ("switch.alarm", "Burglar Alarm", "{}"),
        ("cover.gate", "Side Gate", &cover("shutter")),
        ("cover.shutter", "Hall Shutter", &cover("shutter")),
        ("cover.car", "Car Windows", &cover("window")),
    ]);
    let hall = home.area_named("hall");
    let check = |sentences: &str, expected: &str| {
        for text in sentences.split(" | ") {
            let seen = match read(text, &Situation { home: &home, ..situation(hall.as_ref(), &[]) }) {
                Ok(Meaning::Do { plan, .. }) => match plan.check(&home, &Policy::default()) {
                    Ok(Checked::Ready(plan)) => show(plan.plan()),
                    Ok(Checked::NeedsYes(plan)) => format!("confirm {}", show(plan.plan())),
                    Err(rejection) => format!("{rejection:?}"),
                },
                _ => "nothing".into(),
            };
            assert_eq!(seen, expected, "{text}");
        }
    };
    check(
        "turn on the lights | turn on the hall | turn on the drive lights | light up the hall",
        "light.turn_on [post]",
    );
    check("turn off the lights | turn off everything in the hall", "light.turn_off [post]");
    check(
        "open all the shutters | open the hall | open the covers | open everything in here",
        "cover.open_cover [shutter]",
    );
    check("close the shutters | close the hall", "cover.close_cover [shutter]");
    check("open the windows | turn off the switches in the hall", "nothing");
    check("turn on the gate opener", "confirm light.turn_on [gate]");
    check("open the side gate", "confirm cover.open_cover [gate]");
    check("close the side gate", "cover.close_cover [gate]");
    check("open the car windows", "confirm cover.open_cover [car]");
    check("open the garage", "confirm cover.open_cover [garage]");
    check("turn off the burglar alarm", "confirm switch.turn_off [alarm]");
    check("turn on the burglar alarm", "switch.turn_on [alarm]");
}
