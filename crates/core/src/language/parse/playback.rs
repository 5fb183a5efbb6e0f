//! What is said about the music that is playing: shuffle and repeat, seeking, and moving it to another room.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{
    command::{self, Command},
    media_place,
    sentence::trim,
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
    also: Templates,
    instead: Templates,
    volume: Templates,
    source: Templates,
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
        "{this}" => is_about_a_player && EN.timers.pronouns.is(EN.media.pieces.strip_end(words).unwrap_or(words)),
        "{level}" => level(words).is_some(),
        _ => media_place::is_one(text, words, situation),
    };
    let has_just_started = is_about_a_player && situation.focus.first().is_some_and(|last| last.gist.is_none());
    let follow_ups = [(&SAID.also, true), (&SAID.instead, false)].into_iter().filter(|_| has_just_started);
    for (templates, keeps) in [(&SAID.share, true), (&SAID.moves, false)].into_iter().chain(follow_ups) {
        if let Some(slots) = templates.fit(&[words], &suits) {
            let (from, to) = (slots.get("{from}").unwrap_or_default(), slots.get("{to}")?);
            return hand_on(from, to, keeps, situation);
        }
    }

    let (bare, place) = media_place::split(text, words, situation);
    let shapes = [bare, trim(EN.timers.lead_ins.strip_all(bare)), EN.question.openers.strip_all(bare)];
    let fit = |templates: &'static Templates| templates.fit(&shapes, &suits);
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
    if SAID.source.fit(&[words], &suits).is_some() {
        let mut screens = media_place::all_there(&[], situation).ok()?.into_iter();
        let screen = screens.find(|own| players::is_screen(own, home) && own.state.text("source").is_some())?;
        let attribute = if screen.state.text("media_title").is_some() { "media_title" } else { "source" };
        let read = Query::Read(vec![Reading::of(screen, Some(attribute))]);
        return Some(Ok(about(vec![Action::Query(read).into()], &[screen])));
    }
    if let Some(slots) = fit(&SAID.volume) {
        let player = player(&slots).ok().filter(|own| !place.is_empty() || own.area.as_ref() == situation.area)?;
        let (number, is_percent) = level(slots.get("{level}")?)?;
        let percent = if is_percent || players::is_screen(player, home) { number } else { players::out_of_ten(number) };
        let set = Call::on(&player.id, "volume_set").with("volume_level", percent / 100.0);
        return Some(Ok(about(vec![Action::Call(set).into()], &[player])));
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

/// A number, and whether it is in percent. One that may be a temperature is none.
fn level(words: &[Word]) -> Option<(f64, bool)> {
    let in_percent = EN.common.percent.strip_end(words);
    let [word] = in_percent.unwrap_or(words) else { return None };
    word.number().filter(|number| in_percent.is_some() || *number <= 12.0).map(|number| (number, in_percent.is_some()))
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
