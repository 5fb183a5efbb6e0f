//! Runs `media.txt`: timers, music, television and the intercom, in a home with a player in most rooms.

use super::*;
use crate::plan::Call;

const SPEAKER: &str = r#""device_class": "speaker", "volume_level": 0.3, "supported_features": 4510271"#;

fn family() -> Home {
    let song = r#""media_title": "Blue Train", "media_artist": "John Coltrane", "media_position": 100"#;
    let entities = [
        format!("media_player.kitchen; Kitchen; Kitchen; playing; {SPEAKER}, {song}"),
        format!("media_player.lounge; Lounge; Lounge; idle; {SPEAKER}"),
        format!(r#"media_player.lounge_2; Lounge; Lounge; idle; {SPEAKER}, "mass_player_type": "player""#),
        format!("media_player.bedroom; Bedroom Speaker; Bedroom; idle; {SPEAKER}"),
        format!("media_player.ivy; Ivy's Speaker; Ivy's Room; idle; {SPEAKER}"),
        r#"media_player.tv; Sony Bravia; Lounge; on; "device_class": "tv", "supported_features": 23485, "volume_level": 0.2,
            "source_list": ["Live TV", "Netflix", "Disney+", "BBC iPlayer", "YouTube", "Sky News", "HDMI1", "HDMI 2", "Xbox",
            "PS5", "Prime Video"]"#
            .into(),
        r#"media_player.small_tv; Bedroom TV; Bedroom; off; "device_class": "tv", "supported_features": 2437,
            "source_list": ["YouTube"]"#
            .into(),
        "light.kitchen; Kitchen Light; Kitchen; on".into(),
        "switch.kettle; Kettle; Kitchen; off".into(),
        "switch.xbox; Xbox; Lounge; off".into(),
        "switch.oven; Oven; Kitchen; on".into(),
        r#"vacuum.rover; Rover; Hall; docked; "supported_features": 25116"#.into(),
        r#"todo.shopping; Shopping List; ; 0; "supported_features": 7"#.into(),
        "person.ada; Ada; ; home".into(),
        "person.ben; Ben; ; Work".into(),
    ];
    let rooms = "Kitchen/Downstairs, Lounge/Downstairs, Hall/Downstairs, Bedroom/Upstairs, Ivy's Room/Upstairs";
    ground::tests::home(rooms, &entities.each_ref().map(String::as_str))
}

/// Shorter than `show`, since nearly every call is a player's.
fn brief(step: &Step, home: &Home) -> String {
    let on_players = |call: &Call| {
        let values: String =
            call.data.values().map(|value| format!(" {}", value.to_string().replace('"', ""))).collect();
        format!("{} [{}]{values}", call.name(), Vec::from_iter(call.entities.iter().map(EntityId::object)).join(" "))
    };
    match &step.action {
        Action::Query(query) => {
            let answered = StepOutcome::Answered(query.clone(), Answer::FromHome);
            reply::outcome(&Outcome { steps: vec![answered] }, home, &NOW)
        }
        Action::Call(call) => on_players(call) + &step.delay.map(|delay| format!(" in {delay:?}")).unwrap_or_default(),
        _ => {
            show(&Plan { steps: vec![step.clone()] }).replace(['(', ')', '{', '}', '"', ','], "").replace("name: ", "")
        }
    }
}

/// The last of these sentences, said in the kitchen unless they start with `@area`.
fn outcome(sentences: &str, home: &Home) -> String {
    let (area, sentences) =
        sentences.strip_prefix('@').and_then(|rest| rest.split_once(' ')).unwrap_or(("kitchen", sentences));
    let (area, mut focus, mut last) = (home.area_named(area), Vec::new(), String::new());
    for text in sentences.split(" / ") {
        let reading = readings(text, &Situation { home, ..situation(area.as_ref(), &focus) }).remove(0);
        let plan = reading.meaning.map(|meaning| match meaning {
            Meaning::Do { plan, focus: about, .. } => {
                focus.splice(..0, about);
                plan
            }
            Meaning::Control(Control::Stop(Some(plan))) => plan,
            _ => Plan::default(),
        });
        last = match plan.and_then(|plan| plan.check(home, &Policy::default())) {
            Ok(checked) if !checked.plan().steps.is_empty() => {
                let steps: Vec<_> = checked.plan().steps.iter().map(|step| brief(step, home)).collect();
                format!("{}{}", if reading.is_guess { "guess " } else { "" }, steps.join("; "))
            }
            Err(why) if why.ending() != Ending::NotUnderstood => reply::rejection(&why, home),
            _ => "nothing".into(),
        };
    }
    last.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ;", ";")
}

#[test]
fn sentences_about_timers_music_and_messages() {
    let (home, mut wrong) = (family(), String::new());
    for (texts, expected) in include_str!("media.txt").lines().filter_map(|line| line.split_once(" => ")) {
        for text in texts.split(" | ") {
            let got = outcome(text, &home);
            if got != expected {
                wrong += &format!("{text} => {got}\n    expected {expected}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}
