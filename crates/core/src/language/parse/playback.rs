//! What is said about the music that is playing: shuffle and repeat, seeking, and moving it to another room.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{
    command::{self, Command},
    media_place,
    template::Templates,
    time,
};
use crate::{
    home::{Entity, words::Word},
    language::{
        Focus, Read, Situation,
        english::{self, EN},
        ground::{
            playback::{self, Seek},
            players,
            resolve::ids,
        },
    },
    plan::{Action, Call, Query, Reading, Rejection, Step},
};

static SAID: LazyLock<Said> = LazyLock::new(|| english::table("playback"));

/// How far "rewind" goes.
const USUAL_JUMP_SECONDS: f64 = 30.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    shuffle: Templates,
    in_order: Templates,
    repeat_one: Templates,
    repeat_all: Templates,
    repeat_off: Templates,
    restart: Templates,
    rewind: Templates,
    forward: Templates,
    seek: Templates,
    share: Templates,
    moves: Templates,
    title: Templates,
    album: Templates,
}

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let home = situation.home;
    home.in_domain("media_player").first()?;
    if let Some(lost) =
        EN.media.track_down.strip(words).filter(|lost| !lost.is_empty() && !EN.paraphrase.ways.starts(lost))
    {
        let found = command::read(&[&EN.media.locate.words(), lost].concat(), situation);
        return Some(found.or(Err(Rejection::Because("I can't look for that."))));
    }
    let is_about_a_player =
        situation.focus.first().is_none_or(|last| last.entities.iter().any(|id| id.domain() == "media_player"));
    let suits = |slot: &str, words: &[Word]| match slot {
        "{length}" => time::duration(EN.time.roughly.strip_all(words)).is_some_and(|(_, rest)| rest.is_empty()),
        // After the vacuum, "move it to the kitchen" is about the vacuum.
        "{it}" => EN.media.what_plays.is(words) || (is_about_a_player && EN.timers.pronouns.is(words)),
        _ => media_place::is_one(text, words, situation),
    };
    for (templates, keeps) in [(&SAID.share, true), (&SAID.moves, false)] {
        if let Some(slots) = templates.fit(&[words], &suits) {
            let (from, to) = (slots.get("{from}").unwrap_or_default(), slots.get("{to}")?);
            return hand_on(from, to, keeps, situation);
        }
    }

    let (bare, place) = media_place::split(text, words, situation);
    let fit = |templates: &'static Templates| templates.fit(&[bare], &suits);
    let player = |slots: &super::template::Slots| {
        let place = slots.get("{player}").unwrap_or(place);
        let named = if place.is_empty() { None } else { Some(media_place::all_there(place, situation)?) };
        players::in_use(named, situation)
    };
    for (templates, attribute) in [(&SAID.title, "media_title"), (&SAID.album, "media_album_name")] {
        if let Some(slots) = fit(templates) {
            let named = (!place.is_empty()).then(|| player(&slots));
            let player = named.unwrap_or_else(|| players::with_a_title(situation));
            return Some(player.map(|player| {
                let attribute = Some(attribute).filter(|own| player.state.text(own).is_some()).or(Some("media_title"));
                about(vec![Action::Query(Query::Read(vec![Reading::of(player, attribute)])).into()], &[player])
            }));
        }
    }
    let settings = [
        (&SAID.in_order, "shuffle_set", "shuffle", false.into()),
        (&SAID.shuffle, "shuffle_set", "shuffle", true.into()),
        (&SAID.repeat_off, "repeat_set", "repeat", "off".into()),
        (&SAID.repeat_all, "repeat_set", "repeat", "all".into()),
        (&SAID.repeat_one, "repeat_set", "repeat", serde_json::Value::from("one")),
    ];
    for (templates, service, key, value) in settings {
        if let Some(slots) = fit(templates) {
            let set = |player: &Entity| Action::Call(Call::on(&player.id, service).with(key, value)).into();
            return Some(player(&slots).map(|player| about(vec![set(player)], &[player])));
        }
    }
    let seeks: [(_, fn(_) -> _); 4] = [
        (&SAID.restart, |_| Seek::To(0.0)),
        (&SAID.seek, Seek::To),
        (&SAID.rewind, |seconds| Seek::By(-seconds)),
        (&SAID.forward, Seek::By),
    ];
    seeks.into_iter().find_map(|(templates, seek)| {
        let slots = fit(templates)?;
        let length = slots.get("{length}").and_then(|words| time::duration(EN.time.roughly.strip_all(words)));
        let seek = seek(length.map_or(USUAL_JUMP_SECONDS, |(length, _)| length.as_secs_f64()));
        Some(player(&slots).and_then(|player| {
            Ok(about(vec![Action::Call(playback::seek(player, seek, situation.now)?).into()], &[player]))
        }))
    })
}

/// `None` if nothing plays anywhere else, so that "play it in the kitchen" resumes what is there.
fn hand_on(from: &[Word], to: &[Word], keeps: bool, situation: &Situation) -> Option<Read<Command>> {
    let found = || {
        let named = if from.is_empty() { None } else { Some(media_place::all_there(from, situation)?) };
        Ok::<_, Rejection>((named, media_place::for_music(to, situation)?))
    };
    let (named, targets) = match found() {
        Ok(found) => found,
        Err(rejection) => return Some(Err(rejection)),
    };
    let is_paused = |player: &&Entity| player.state.value == "paused";
    let source = match players::source(named, &targets, situation) {
        Err(_) if targets.iter().all(is_paused) => return None,
        Err(rejection) => return Some(Err(rejection)),
        Ok(source) => source,
    };
    // "Play it everywhere" goes on here.
    let keeps = keeps || targets.iter().any(|target| players::are_one(target, source, situation.home));
    let steps = playback::hand_on(source, &targets, keeps, situation.home);
    Some(steps.map(|steps| about(steps, &targets)))
}

fn about(steps: Vec<Step>, players: &[&Entity]) -> Command {
    Command { steps, focus: Some(Focus::about(ids(players))) }
}
