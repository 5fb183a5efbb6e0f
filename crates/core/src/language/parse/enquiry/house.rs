//! Questions about an appliance's program, a sensor's reading, how long something has been as it is, and the sun.
//! The words of asking are set aside, and all that is left must be in the name of what is read.

use super::{Earlier, Said, WORDS, command};
use crate::{
    home::words::{self, Word},
    language::{
        Read, Situation,
        english::{EN, Phrases},
        ground::{appliance, sensors},
        parse::{aside::is_order, command::Command, question, sentence::is_question},
    },
    plan::{AboutAppliance, Query, Rejection},
};

/// More than this are not said one by one.
const MOST_ANSWERED: usize = 3;

pub(super) fn read(said: Said) -> Option<Read<Earlier>> {
    if EN.timers.timer.within(said.words) {
        return None;
    }
    let may_ask = !is_order(said.words) && !said.follows;
    let is_asked = (is_question(said.words) || (may_ask && said.is_asked())) && !EN.house.requests.starts(said.words);
    let is_bare = may_ask && EN.house.bare.strip_end(said.words).is_some();
    let own = || {
        let found = since(said).map(Earlier::from).or_else(|| reading(said.words, said));
        found.or_else(|| progress(said.words, None, said).map(Earlier::from))
    };
    let found = (is_asked || is_bare).then(own).flatten().or_else(|| follow_up(said));
    found.map(Ok).or_else(|| Some(sun(said)?.map(Earlier::from)))
}

/// The last resort for a question: the sensor whose name has all its words.
pub(crate) fn by_name(words: &[Word], situation: &Situation) -> Option<Command> {
    let name = EN.house.frame.remove_from(&EN.house.states.remove_from(words));
    sensors::by_name(&name, situation.home).map(|readings| command(Query::Read(readings).into()))
}

/// The first entry that has a phrase in `words`.
fn first_in<'t, T>(table: &'t [(Phrases, T)], words: &[Word]) -> Option<&'t T> {
    table.iter().find(|(phrases, _)| phrases.within(words)).map(|(_, value)| value)
}

fn reading(words: &[Word], said: Said) -> Option<Earlier> {
    sensors::read(words, said.situation).map(|(query, words)| Earlier { query, words })
}

/// Without the words that say what is asked of an appliance.
fn appliance_name(words: &[Word]) -> Vec<Word> {
    let name = WORDS.progress.iter().fold(words.to_vec(), |words, (phrases, _)| phrases.remove_from(&words));
    EN.house.frame.remove_from(&name)
}

fn progress(words: &[Word], earlier: Option<AboutAppliance>, said: Said) -> Option<Query> {
    // "Is it on?" asks what "on" in "what's on the list?" does not.
    let is_switched = EN.spelling.on_or_off.strip_end(EN.house.still.strip_all_from_end(words)).is_some();
    let is_dry = EN.house.dry.within(words).then_some(AboutAppliance::Done);
    let about = first_in(&WORDS.progress, words)
        .copied()
        .or(is_dry)
        .or(earlier)
        .or(is_switched.then_some(AboutAppliance::Running))?;
    let is_open =
        EN.weather.open_questions.starts(words) || EN.weather.either.within(words) || EN.common.off.within(words);
    let about = if is_open && about != AboutAppliance::TimeLeft { AboutAppliance::State } else { about };
    let found = match (&EN.common.off.remove_from(&appliance_name(words))[..], said.earlier.map(|own| &own.query)) {
        ([], Some(Query::Appliance(earlier, _))) => earlier.clone(),
        (name, _) => appliance::named(name, said.situation.home)?,
    };
    let has_own_sensors = !found.states.is_empty() || found.left.is_some() || found.progress.is_some();
    // With only a plug, "how long on the oven?" is likelier about a timer, and "is it on?" about the plug.
    let by_plug =
        about == AboutAppliance::Done || (about == AboutAppliance::Running && found.power.is_some() && !is_switched);
    (has_own_sensors || by_plug).then_some(Query::Appliance(found, about))
}

/// "And the dryer?", "what about Tom's?"
fn follow_up(said: Said) -> Option<Earlier> {
    let earlier = said.earlier.filter(|_| said.follows && !said.words.is_empty() && !is_question(said.words))?;
    match &earlier.query {
        Query::Appliance(_, about) => progress(said.words, Some(*about), said).map(Earlier::from),
        Query::Since(_) => unchanged(said.words, said).map(Earlier::from),
        _ if earlier.words.is_empty() => None,
        _ => reading(&[said.words, &earlier.words].concat(), said),
    }
}

/// "How long has the door been open?", "when did Ada get home?"
fn since(said: Said) -> Option<Query> {
    let lists = &EN.house;
    let lasting = lists.how_long_has.strip(said.words).filter(|rest| EN.common.been.within(rest));
    unchanged(lists.when_did.strip(said.words).or(lasting)?, said)
}

fn unchanged(words: &[Word], said: Said) -> Option<Query> {
    let (home, lists) = (said.situation.home, &EN.house);
    let name =
        WORDS.states.iter().fold(lists.changing.remove_from(words), |words, (phrases, _)| phrases.remove_from(&words));
    let of_appliance = appliance::named(&appliance_name(&name), home).and_then(|found| found.states.into_iter().next());
    let ask = |state: &str| {
        let asked = [&EN.common.is.words(), &name[..], &words::split(state)].concat();
        let (query, _) = question::read(&asked, said.situation).ok()?;
        Some(query.entities().into_iter().cloned().collect::<Vec<_>>())
    };
    let by_name =
        || Some(sensors::by_name(&lists.frame.remove_from(&name), home)?.into_iter().map(|own| own.entity).collect());
    let in_state = || ask(first_in(&WORDS.states, words)?);
    let entities = of_appliance.map(|id| vec![id]).or_else(in_state).or_else(|| ask("")).or_else(by_name)?;
    // A sensor that holds a time is the answer itself.
    let holds_a_time = |id| home.entity(id).is_some_and(|entity| matches!(entity.class(), Some("timestamp" | "date")));
    (!name.is_empty() && entities.len() <= MOST_ANSWERED && !entities.iter().any(holds_a_time))
        .then_some(Query::Since(entities))
}

fn sun(said: Said) -> Option<Read<Query>> {
    let (phrases, event) = WORDS.sun.iter().find(|(phrases, _)| phrases.within(said.words))?;
    let rest = EN.house.about_the_sun.remove_from(&phrases.remove_from(said.words));
    let is_asked =
        EN.house.asks_the_time.within(said.words) || (said.follows && matches!(said.earlier?.query, Query::Sun(_)));
    let is_known = said.situation.home.entity(&"sun.sun".into()).is_some_and(|sun| sun.state.text(event).is_some());
    let missing = || Rejection::Because("Home Assistant's Sun integration is not set up, so I don't know.");
    let by_sensor = || sensors::by_name(&words::split(event), said.situation.home).map(Query::Read);
    (is_asked && rest.is_empty())
        .then(|| is_known.then(|| Query::Sun(event.clone())).or_else(by_sensor).ok_or_else(missing))
}
