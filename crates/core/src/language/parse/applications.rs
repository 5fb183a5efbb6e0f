//! Sentences about desktop applications, read only where no device fits. A name that is not close is not found.

use super::sentence::quote;
use crate::{
    home::{
        Application, Desk,
        words::{self, Word},
    },
    language::{Meaning, Read, Situation, english::EN},
    plan::{Action, AppStep, AppVerb, Ending, Plan, Rejection},
};

const ALIKE: f64 = 0.85;
const MOST_LISTED: usize = 12;

/// `None` if the sentence is about no application.
pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Meaning>> {
    let (words, desks) = desks_meant(text, words, situation);
    if EN
        .applications
        .which
        .strip(words)
        .and_then(|rest| EN.applications.nouns.strip(rest))
        .is_some_and(|rest| rest.is_empty() || EN.applications.are_there.is(rest))
    {
        return (!desks.is_empty()).then(|| Ok(Meaning::Say(Ending::Answered, listed(&desks))));
    }
    let asked = || EN.applications.running.strip_end(EN.common.is.strip(words)?);
    let verbs = [
        (AppVerb::Open, EN.applications.open.strip(words)),
        (AppVerb::Close, EN.applications.close.strip(words)),
        (AppVerb::Check, asked()),
    ];
    let (verb, name) = verbs.into_iter().find_map(|(verb, name)| Some((verb, name?)))?;
    let name = EN.common.the_or_my.strip(name).unwrap_or(name);
    let name = words::letters(&quote(text, EN.applications.noun.strip_end(name).unwrap_or(name)));

    let is_here = |desk: &&Desk| situation.area.is_some() && area(desk, situation).as_ref() == situation.area;
    let here = Some(named(&name, desks.iter().copied().filter(is_here))).filter(|found| !found.is_empty());
    Some(match here.unwrap_or_else(|| named(&name, desks.into_iter()))[..] {
        [] => return None,
        [(desk, app)] => {
            let step = AppStep { verb, room: desk.room.clone(), id: app.id.clone(), name: app.name.clone() };
            Ok(Meaning::plan(Plan::of([Action::Application(step)])))
        }
        _ => Err(Rejection::Because("More than one application fits. Say its full name, or the room that it is in.")),
    })
}

fn area(desk: &Desk, situation: &Situation) -> Option<crate::home::AreaId> {
    situation.home.area_named(desk.area.as_ref()?)
}

/// The words without a closing "in the kitchen", and the machines that this leaves.
fn desks_meant<'w, 'h>(text: &str, words: &'w [Word], situation: &Situation<'h>) -> (&'w [Word], Vec<&'h Desk>) {
    let home = situation.home;
    let placed = EN
        .common
        .in_
        .splits(words)
        .find_map(|(before, place)| Some((before, home.names.place(&words::key(&quote(text, place)))?)));
    let fits =
        |desk: &&Desk| placed.is_none_or(|(_, areas)| area(desk, situation).is_some_and(|own| areas.contains(&own)));
    (placed.map_or(words, |(before, _)| before), home.desks.iter().filter(fits).collect())
}

/// Those that fit best. An alias beats a name, and a name beats a kind.
fn named<'h>(said: &str, desks: impl Iterator<Item = &'h Desk>) -> Vec<(&'h Desk, &'h Application)> {
    let fit = |app: &Application| {
        let names = app
            .aliases
            .iter()
            .map(|alias| (alias, 2))
            .chain([(&app.name, 1)])
            .chain(app.kind.iter().map(|kind| (kind, 0)));
        let alike = names.map(|(name, rank)| (strsim::normalized_levenshtein(said, &words::letters(name)), rank));
        alike
            .filter(|&(alike, _)| alike >= ALIKE && !said.is_empty())
            .map(|(alike, rank)| ((alike * 1e3) as u32, rank))
            .max()
    };
    let all = desks.flat_map(|desk| desk.applications.iter().map(move |app| (desk, app)));
    let found: Vec<_> = all.filter_map(|(desk, app)| Some((fit(app)?, (desk, app)))).collect();
    let best = found.iter().map(|&(fit, _)| fit).max();
    found.into_iter().filter(|&(fit, _)| Some(fit) == best).map(|(_, found)| found).collect()
}

fn listed(desks: &[&Desk]) -> String {
    let mut names: Vec<_> = desks.iter().flat_map(|desk| &desk.applications).map(|app| app.name.as_str()).collect();
    names.sort_by_key(|name| name.to_lowercase());
    names.dedup();
    match names.split_at_checked(MOST_LISTED).unwrap_or((&names, &[])) {
        ([], _) => "There are no applications.".into(),
        ([only], _) => format!("There is only {only}."),
        ([first @ .., last], []) => format!("There are {} and {last}.", first.join(", ")),
        (first, more) => format!("There are {}, and {} more.", first.join(", "), more.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let app = |name: &str, kind: &str| Application {
            id: name.into(),
            name: name.into(),
            aliases: Vec::new(),
            kind: Some(kind.into()),
        };
        let desk = |room: &str, applications| Desk { room: room.into(), area: Some(room.into()), applications };
        let mut home = crate::home::fixture::home();
        let radio = Application { aliases: vec!["Calculator".into()], ..app("Shortwave", "Radio") };
        home.desks = vec![
            desk(
                "Kitchen",
                vec![app("Firefox", "Web Browser"), app("Galculator", "Calculator"), app("Bedroom Blinds", "Game")],
            ),
            desk(
                "Study",
                vec![app("Firefox", "Web Browser"), app("Chromium", "Web Browser"), app("Kodi", "Media Center")],
            ),
            desk("Garage", vec![radio]),
        ];
        let (now, area) = (home.now(), Some(&"kitchen".into()));
        let situation = Situation { home: &home, area, now: &now, focus: &[], chosen: &[] };
        let seen = match crate::language::read(text, &situation) {
            Ok(Meaning::Do { plan, .. }) => match &plan.steps[0].action {
                Action::Application(step) => format!("{:?} {} in {}", step.verb, step.id, step.room),
                _ => "a device".into(),
            },
            Ok(Meaning::Say(Ending::Answered, reply)) => reply,
            _ => "nothing".into(),
        };
        assert_eq!(seen, expected, "{text}");
    }

    #[test]
    fn the_nearest_machine_that_has_it_is_meant() {
        check("Please open Fire Fox.", "Open Firefox in Kitchen");
        check("launch the web browser", "Open Firefox in Kitchen");
        check("quit Firefox in the study", "Close Firefox in Study");
        check("close the calculator app", "Close Galculator in Kitchen");
        check("open the calculator in the garage", "Open Shortwave in Garage");
        check("Is Kodi running?", "Check Kodi in Study");
        check("which apps are there in the study", "There are Chromium, Firefox and Kodi.");
    }

    #[test]
    fn a_device_comes_first_and_nothing_is_guessed() {
        check("open the bedroom blinds", "a device");
        let unclear = "open the web browser in the study|open Cody|open firebug|don't open Firefox|did you open Firefox|\
            open Firefox in the bedroom|open Firefox in ten minutes|open Firefox; rm -rf ~|open the";
        unclear.split('|').for_each(|text| check(text, "nothing"));
    }
}
