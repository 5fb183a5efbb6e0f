//! Setting an alarm clock: "set an alarm for 7", "wake me at half six", "I have to be up at 5".

use super::{
    phrase::{Phrase, is_bedroom, place, room_of},
    times::{Hours, Times},
};
use crate::{
    home::{
        Area, Opener,
        words::{self, Word},
    },
    language::{
        Situation,
        english::{self, EN},
        parse::{
            sentence::{pause_before, quote},
            time,
        },
    },
    plan::{AlarmAction, AlarmChoice, AlarmKind, Draft, Lean, Purpose, When},
};

/// `times` stood before the verb.
pub(super) fn set(text: &str, words: &[Word], times: &Times, situation: &Situation) -> Option<Vec<AlarmAction>> {
    let begun = Phrase { times: times.clone(), ..Phrase::default() };
    if let Some(phrase) = waking(text, words, &begun, situation) {
        return Some(actions(&phrase, Lean::Waking));
    }
    let told = || {
        let clock = Phrase { kind: Some(AlarmKind::Clock), ..begun.clone() };
        let times = clock.times.with(EN.alarms.tell_me.strip(words)?, Hours::AfterAt, situation)?;
        times.current.time.is_some().then_some(Phrase { times, ..clock })
    };
    if let Some(phrase) = told() {
        return Some(actions(&phrase, Lean::Daytime));
    }
    // "Play Radio 2 at 7 to wake me up"
    let plays = EN.media.play.strip(words).filter(|rest| EN.alarms.as_an_alarm.within(rest));
    let names_music = |rest: &&[Word]| {
        EN.alarms.as_an_alarm.within(rest)
            && !EN.alarms.noun.within(&EN.alarms.as_an_alarm.remove_from(rest))
            && !EN.alarms.pronouns.starts(rest)
    };
    if let Some(music) = plays.or(EN.alarms.set.strip(words).filter(names_music)) {
        let said =
            [EN.alarms.wake_me.words(), EN.alarms.with.words(), EN.alarms.as_an_alarm.remove_from(music)].concat();
        return Some(actions(&waking(text, &said, &begun, situation)?, Lean::Waking));
    }
    let verb = EN.alarms.set.strip(words);
    // "I have an alarm at 7" asks for none.
    if verb.is_none() && EN.aside.subjects.starts(words) {
        return None;
    }
    let read = |words: &[Word]| begun.clone().read(text, words, &EN.alarms.setting, situation);
    let mut phrase = read(verb.unwrap_or(words)).or_else(|| loosely(text, words, times, situation))?;
    let is_timed = phrase.times.current.has_a_time();
    if phrase.kind.is_none() {
        // "And another one for 8"
        let after_an_alarm = super::last(situation).is_some_and(|last| last.kind == AlarmKind::Clock);
        let is_another = EN.alarms.another.within(words) || EN.common.and.starts(words);
        phrase.kind = (after_an_alarm && is_another && is_timed).then_some(AlarmKind::Clock);
    }
    let is_asked_for =
        verb.is_some() || EN.alarms.wake_me.starts(words) || is_timed || EN.alarms.switched_on.within(words);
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

/// "Rustle up an alarm for 7" and "wake me at 7 on the nose". An alarm does no harm and its reply says when it is for,
/// so a few words may be passed over, if they could not deny it, limit it or be a command.
fn loosely(text: &str, words: &[Word], times: &Times, situation: &Situation) -> Option<Phrase> {
    const MOST_PASSED_OVER: usize = 5;
    let (before, mut rest) = EN.alarms.loosely.splits(words).next()?;
    let mut phrase =
        Phrase { kind: Some(AlarmKind::Clock), is_plainly_a_clock: true, times: times.clone(), ..Phrase::default() };
    let mut passed = before.to_vec();
    while let [word, after @ ..] = rest {
        let place = EN.common.in_.strip(rest).and_then(|name| place(EN.common.articles.strip_all(name), situation));
        rest = match (phrase.times.take(rest, Hours::AfterFor, situation), place) {
            (Some(rest), _) => rest,
            (None, Some((area, rest))) => {
                phrase.area = Some(area);
                rest
            }
            (None, None) => {
                passed.push(word.clone());
                after
            }
        };
    }
    let alarms = &EN.alarms;
    let lists =
        [&alarms.not_loosely, &alarms.not_clocks, &alarms.cancel, &alarms.change, &alarms.silence, &alarms.list];
    let matters = |word: &Word| {
        let is_a_name = english::kind_named(&word.text).is_some() || situation.home.names.has_word(&word.stem());
        is_a_name && !english::is_known(&word.text)
    };
    let has_a_number = passed.iter().any(|word| word.number().is_some());
    let is_timed = phrase.times.current.has_a_time();
    // "For 25 o'clock" is asked about.
    let is_a_bad_time = has_a_number && !is_timed && (before.is_empty() || alarms.set.is(before));
    let passed = if is_a_bad_time { EN.when.at.remove_from(&EN.days.after_hour.remove_from(&passed)) } else { passed };
    let is_safe = passed.len() <= MOST_PASSED_OVER
        && !lists
            .into_iter()
            .chain([&alarms.no_name, &EN.aside.denials, &EN.aside.subjects])
            .any(|list| list.within(&passed))
        && !passed.iter().any(matters)
        && !time::is_time_word(&passed)
        && !(1..words.len()).any(|at| pause_before(text, words, at));
    (is_safe && (is_a_bad_time || (is_timed && !has_a_number))).then_some(phrase)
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

/// Whether "wake the kids" would ring beside their parents.
pub(super) fn lacks_their_room(words: &[Word], actions: &[AlarmAction], situation: &Situation) -> bool {
    let sleepers = EN.alarms.wake.strip(words).or(EN.alarms.get_up.strip(words));
    let is_a_childs =
        |area: &Area| area.name.contains(['\'', '’']) || EN.alarms.groups.within(&words::split(&area.name));
    sleepers.is_some_and(|sleepers| EN.alarms.groups.starts(EN.common.articles.strip_all(sleepers)))
        && actions.iter().any(|action| matches!(action, AlarmAction::Set(Draft { area: None, .. })))
        && !situation.area.and_then(|area| situation.home.area(area)).is_some_and(is_a_childs)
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
    let when = if said.is_empty() { times.only()? } else { times.with(&said, Hours::Bare, situation)?.only()? };
    let today = situation.now.date();
    let date = when.date.or(if situation.now.hour() < LATE_MORNING { Some(today) } else { today.tomorrow().ok() });
    let choice = AlarmChoice { when: When { date, last: when.last, ..When::default() }, ..AlarmChoice::default() };
    let later = When { time: when.time, ..When::default() };
    when.repeat
        .is_none()
        .then(|| if later.time.is_some() { AlarmAction::Move(choice, later) } else { AlarmAction::Skip(choice) })
}
