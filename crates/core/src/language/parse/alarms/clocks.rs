//! Setting an alarm clock: "set an alarm for 7", "wake me at half six", "I have to be up at 5".

use super::{
    phrase::{Phrase, is_bedroom, room_of},
    times::Times,
};
use crate::{
    home::{Opener, words::Word},
    language::{Situation, english::EN, parse::sentence::quote},
    plan::{AlarmAction, AlarmChoice, AlarmKind, Draft, Lean, Purpose, When},
};

/// `times` stood before the verb.
pub(super) fn set(text: &str, words: &[Word], times: &Times, situation: &Situation) -> Option<Vec<AlarmAction>> {
    let begun = Phrase { times: times.clone(), ..Phrase::default() };
    if let Some(phrase) = waking(text, words, &begun, situation) {
        return Some(actions(&phrase, Lean::Waking));
    }
    let verb = EN.alarms.set.strip(words);
    let mut phrase = begun.read(text, verb.unwrap_or(words), &EN.alarms.setting, situation)?;
    let is_timed = phrase.times.current.has_a_time();
    if phrase.kind.is_none() {
        // "And another one for 8"
        let after_an_alarm = super::last(situation).is_some_and(|last| last.kind == AlarmKind::Clock);
        let is_another = EN.alarms.another.within(words) || EN.common.and.starts(words);
        phrase.kind = (after_an_alarm && is_another && is_timed).then_some(AlarmKind::Clock);
    }
    let is_asked_for = verb.is_some() || is_timed || EN.alarms.switched_on.within(words);
    if phrase.kind != Some(AlarmKind::Clock) || !is_asked_for {
        return None;
    }
    let is_by_a_bed = phrase.area.as_ref().or(situation.area).is_some_and(|area| is_bedroom(area, situation));
    let is_of_the_house = may_guard_the_house(&phrase, situation) && !is_by_a_bed;
    let names_a_day = phrase.times.current.date.is_some_and(|date| date > situation.now.date());
    let is_waking = is_by_a_bed || EN.alarms.wake_words.within(words);
    (!is_of_the_house || is_timed || names_a_day)
        .then(|| actions(&phrase, if is_waking { Lean::Waking } else { Lean::Clock }))
}

/// Whether "the alarm" could be this home's burglar alarm.
pub(super) fn may_guard_the_house(phrase: &Phrase, situation: &Situation) -> bool {
    let home = situation.home;
    let guards = home.exposed("alarm_control_panel").next().is_some()
        || home
            .named_with(EN.alarms.noun.first())
            .any(|entity| entity.exposed && home.opener(entity) == Some(Opener::Alarm));
    let is_a_clock =
        phrase.is_plainly_a_clock || phrase.name.is_some() && phrase.area.is_none() || phrase.music.is_some();
    let is_owned = phrase.area.as_ref().is_some_and(|area| is_bedroom(area, situation));
    guards && phrase.kind == Some(AlarmKind::Clock) && !is_a_clock && !is_owned && super::last(situation).is_none()
}

/// What follows "wake me", "wake Emma up" or "I have to be up".
pub(super) fn waking(text: &str, words: &[Word], begun: &Phrase, situation: &Situation) -> Option<Phrase> {
    let mut phrase = Phrase { kind: Some(AlarmKind::Clock), refers: true, is_plainly_a_clock: true, ..begun.clone() };
    let rising = EN.alarms.rising.strip(EN.alarms.must.strip_all(words));
    let (rest, needs_a_time) = match (EN.alarms.wake_me.strip(words), sleeper(text, words, situation)) {
        (Some(rest), _) => (rest, false),
        (None, Some((name, rest))) => {
            phrase.area = room_of(name, situation);
            phrase.name = phrase.area.is_none().then(|| quote(text, std::slice::from_ref(name)));
            (rest, true)
        }
        (None, None) => (rising?, true),
    };
    let phrase = phrase.read(text, rest, &EN.alarms.setting, situation)?;
    (!needs_a_time || phrase.times.current.has_a_time()).then_some(phrase)
}

/// The person in "wake Emma" and "get the kids up", and what follows.
fn sleeper<'w>(text: &str, words: &'w [Word], situation: &Situation) -> Option<(&'w Word, &'w [Word])> {
    let plainly = EN.alarms.wake.strip(words);
    let (name, rest) = EN.common.articles.strip_all(plainly.or(EN.alarms.get_up.strip(words))?).split_first()?;
    let stem = name.stem();
    let mut named = situation.home.named_with(&stem).map(|entity| entity.domain() == "person").peekable();
    let is_a_stranger =
        named.peek().is_none() && quote(text, std::slice::from_ref(name)).starts_with(char::is_uppercase);
    let is_a_person =
        named.any(|is_one| is_one) || room_of(name, situation).is_some() || EN.alarms.people.has(&name.text);
    let rest = if plainly.is_some() { rest } else { EN.alarms.up.strip(rest)? };
    (is_a_person || is_a_stranger && !EN.aside.subjects.has(&name.text)).then_some((name, rest))
}

fn actions(phrase: &Phrase, lean: Lean) -> Vec<AlarmAction> {
    let area = phrase.area.clone().filter(|_| !(phrase.may_be_a_name && phrase.is_plainly_a_clock));
    let name = phrase.name.clone().or(phrase.place_name.clone().filter(|_| area.is_none()));
    let purpose = Purpose::Wake { name, music: phrase.music.clone() };
    let set = |when| AlarmAction::Set(Draft { purpose: purpose.clone(), when, lean, area: area.clone() });
    phrase.times.each().into_iter().map(set).collect()
}

/// "I'm having a lie-in", which may go on "on Saturday" or "until 9".
pub(super) fn lie_in(words: &[Word], times: &Times, situation: &Situation) -> Option<AlarmAction> {
    /// Before this hour, a lie-in is this morning's.
    const LATE_MORNING: i8 = 10;
    let rest = EN.alarms.lie_in.strip(EN.alarms.having.strip_all(words))?;
    let said = EN.alarms.until.remove_from(rest);
    let when =
        if said.is_empty() { times.only()? } else { times.with(&said, super::Hours::Bare, situation)?.only()? };
    let today = situation.now.date();
    let date = when.date.or(if situation.now.hour() < LATE_MORNING { Some(today) } else { today.tomorrow().ok() });
    let choice = AlarmChoice { when: When { date, last: when.last, ..When::default() }, ..AlarmChoice::default() };
    let later = When { time: when.time, ..When::default() };
    when.repeat
        .is_none()
        .then(|| if later.time.is_some() { AlarmAction::Move(choice, later) } else { AlarmAction::Skip(choice) })
}
