//! Asking about, cancelling, skipping and changing the alarms and reminders that are set.

use jiff::ToSpan;

use super::{
    clocks::{self, may_guard_the_house},
    last,
    phrase::{Phrase, is_bedroom},
    repeats,
    times::{Hours, Times},
};
use crate::{
    home::words::Word,
    language::{
        Situation,
        english::{EN, Phrases},
        parse::{clock, days, sentence::is_question, time},
    },
    plan::{AlarmAction, AlarmChoice, AlarmKind, Draft, Lean, Purpose, Repeat, When},
};

/// A sentence, less the times that stood before its verb.
pub(super) struct Said<'a> {
    pub(super) text: &'a str,
    pub(super) times: &'a Times,
    pub(super) situation: &'a Situation<'a>,
}

/// "Put it off for an hour" as "push it for an hour". With no hour, it is switched off.
pub(super) fn postponed(words: &[Word]) -> Option<Vec<Word>> {
    let (before, after) = EN.common.off.splits(EN.alarms.put.strip(words)?).next()?;
    let is_short = |at| time::duration(&after[at..]).is_some_and(|(length, _)| length.as_secs() < 86_400);
    let is_an_hour = |(_, rest): (_, &[Word])| clock::time_of_day(rest).is_some();
    let is_delay = (0..after.len()).any(is_short) || EN.alarms.until.splits(after).any(is_an_hour);
    is_delay.then(|| [&EN.alarms.put_off.words(), before, after].concat())
}

impl Said<'_> {
    fn phrase(&self, words: &[Word], idle: &Phrases) -> Option<Phrase> {
        Phrase { times: self.times.clone(), ..Phrase::default() }.read(self.text, words, idle, self.situation)
    }

    /// What follows a verb that has the noun in it: "don't wake me", "stop reminding me".
    fn implied(&self, kind: AlarmKind, words: &[Word], idle: &Phrases) -> Option<Phrase> {
        let begun =
            Phrase { kind: Some(kind), is_plainly_a_clock: true, times: self.times.clone(), ..Phrase::default() };
        begun.read(self.text, words, idle, self.situation)
    }

    /// Just after one was set, "my alarm" is that one.
    fn choice(&self, phrase: &Phrase) -> Option<AlarmChoice> {
        let choice = phrase.choice(last(self.situation), self.situation)?;
        let is_just_set = last(self.situation).is_some_and(|last| last.latest && last.kind == choice.kind);
        let is_plain = !choice.is_specific() && !choice.all && !choice.soonest;
        Some(AlarmChoice { latest: choice.latest || (is_just_set && is_plain), ..choice })
    }

    /// "Turn my alarm back on"
    pub(super) fn resume(&self, words: &[Word]) -> Option<AlarmAction> {
        let back_on = || {
            let rest = EN.alarms.switch.strip(words).filter(|rest| EN.alarms.back_on.within(rest))?;
            Some(EN.alarms.back_on.remove_from(rest))
        };
        let phrase =
            self.phrase(&EN.alarms.resume.strip(words).map(<[_]>::to_vec).or_else(back_on)?, &EN.alarms.ending)?;
        let is_plain = phrase.kind.is_some()
            && !phrase.times.current.has_a_time()
            && !may_guard_the_house(&phrase, self.situation);
        is_plain.then_some(AlarmAction::Resume(AlarmChoice { when: When::default(), ..self.choice(&phrase)? }))
    }

    pub(super) fn ask(&self, words: &[Word]) -> Option<AlarmAction> {
        let (idle, is_a_question) = (&EN.alarms.asking, is_question(words) || EN.alarms.asks_the_time.starts(words));
        let implied = [(&EN.alarms.asks_for_waking, AlarmKind::Clock), (&EN.reminders.asks, AlarmKind::Reminder)];
        let implied = implied.into_iter().find_map(|(asks, kind)| {
            let (before, rest) = asks.splits(words).next().filter(|_| is_a_question)?;
            idle.remove_from(before).is_empty().then(|| self.implied(kind, rest, idle))?
        });
        let is_bare =
            EN.alarms.plurals.strip_end(words).is_some_and(|rest| EN.common.articles.strip_all(rest).is_empty());
        let is_asked = is_a_question || EN.alarms.list.starts(words) || is_bare;
        let phrase = implied.or_else(|| self.phrase(EN.alarms.list.strip_all(words), idle).filter(|_| is_asked))?;
        let asks_the_time =
            EN.alarms.asks_the_time.within(words) || !phrase.times.is_empty() && phrase.times.current.part.is_none();
        let is_for_a_day = phrase.times.current.date.is_some_and(|date| date > self.situation.now.date());
        if may_guard_the_house(&phrase, self.situation) && !asks_the_time && !is_for_a_day {
            return None;
        }
        // "What time is it" and "is it on" are about other things.
        let is_plain = phrase.kind.is_some() || EN.alarms.asks_of_it.within(words);
        phrase.choice(last(self.situation), self.situation).filter(|_| is_plain).map(AlarmAction::List)
    }

    pub(super) fn end(&self, words: &[Word]) -> Option<AlarmAction> {
        let idle = &EN.alarms.ending;
        let verbs = [(&EN.alarms.dont_wake, AlarmKind::Clock), (&EN.reminders.dont_remind, AlarmKind::Reminder)];
        let implied = verbs.into_iter().find_map(|(verbs, kind)| self.implied(kind, verbs.strip(words)?, idle));
        let (cancels, skips) = (EN.alarms.cancel.strip(words), EN.alarms.skip.strip(words));
        let switches = || {
            let (before, after) = EN.common.off.splits(EN.alarms.switch.strip_all(words)).next()?;
            Some([before, after].concat())
        };
        let rest = cancels.or(skips).or(EN.alarms.silence.strip(words)).map(<[_]>::to_vec).or_else(switches);
        let mut phrase = implied.or_else(|| self.phrase(&rest?, idle))?;
        // "Skip tomorrow"
        phrase.refers |= skips.is_some()
            && !EN.common.no.starts(words)
            && !phrase.times.is_empty()
            && !phrase.times.current.has_a_time();
        let mut choice = self.choice(&phrase)?;
        // "On Monday and Tuesday" is this once, as "on Mondays" and "my Monday to Friday alarm" are not.
        let after_noun = EN.alarms.noun.splits(words).next().map_or(words, |(_, rest)| rest);
        let names_days = (0..after_noun.len()).any(|at| days::weekday(&after_noun[at..]).is_some());
        let is_its_name = EN.repeats.through.within(after_noun) && !EN.alarms.from.within(words);
        let is_for_good = EN.alarms.deletes.starts(words) || EN.alarms.for_good.within(words);
        let is_once = names_days && !(time::repeats(words) || is_its_name || is_for_good);
        if is_once && choice.when.repeat.is_some() && choice.when.date.is_none() {
            let today = self.situation.now.date();
            (choice.when.date, choice.when.last) = (today.tomorrow().ok(), today.checked_add(1.week()).ok());
        }
        if may_guard_the_house(&phrase, self.situation)
            && !choice.is_specific()
            && self.is_about_the_house(cancels.or(skips))
        {
            return None;
        }
        // It is to be back on that day.
        if EN.alarms.until.within(words) {
            choice.when.last = choice.when.last.and_then(|last| last.yesterday().ok());
        }
        let is_for_good = match choice.kind {
            _ if EN.alarms.for_good.within(words) => true,
            _ if skips.is_some() || EN.alarms.this_once.within(words) => false,
            AlarmKind::Clock => cancels.is_some() || choice.when.repeat.is_some(),
            AlarmKind::Reminder | AlarmKind::Command => true,
        };
        Some(if is_for_good { AlarmAction::Cancel(choice) } else { AlarmAction::Skip(choice) })
    }

    /// "Turn off the alarm" is for the burglar alarm, unless that is off and the speaker is by a bed.
    fn is_about_the_house(&self, cancelled: Option<&[Word]>) -> bool {
        let states: Vec<_> =
            self.situation.home.exposed("alarm_control_panel").map(|panel| panel.state.value.as_str()).collect();
        let is_by_a_bed = self.situation.area.is_some_and(|area| is_bedroom(area, self.situation));
        match cancelled {
            Some(_) => states.iter().any(|state| matches!(*state, "triggered" | "pending" | "arming")),
            None => !is_by_a_bed || states.iter().any(|state| *state != "disarmed"),
        }
    }

    pub(super) fn change(&self, words: &[Word]) -> Option<AlarmAction> {
        let instead = EN.alarms.instead.remove_from(words);
        let is_instead = instead.len() < words.len();
        self.shift(&instead).or_else(|| self.retime(&instead, is_instead)).or_else(|| {
            // "Wake me at 8 instead"
            let set = clocks::set(self.text, &instead, self.times, self.situation).filter(|_| is_instead)?;
            let [AlarmAction::Set(draft)] = &set[..] else { return None };
            let choice = AlarmChoice {
                area: draft.area.clone(),
                latest: last(self.situation).is_some(),
                ..AlarmChoice::default()
            };
            Some(AlarmAction::Move(choice, draft.when.clone()))
        })
    }

    /// "Move it back ten minutes" and "wake me half an hour earlier".
    fn shift(&self, words: &[Word]) -> Option<AlarmAction> {
        let (at, (length, after)) = (0..words.len()).find_map(|at| Some((at, time::duration(&words[at..])?)))?;
        let rest = [&words[..at], after].concat();
        let sign =
            match (EN.alarms.earlier.within(&rest), EN.alarms.later.within(&rest) || EN.alarms.put_off.starts(&rest)) {
                (true, _) => -1,
                (false, true) => 1,
                (false, false) => return None,
            };
        let rest = EN.alarms.later.remove_from(&EN.alarms.earlier.remove_from(&rest));
        // "Another one ten minutes later" is a new alarm, whose time is asked.
        let changes =
            [&EN.alarms.put_off, &EN.alarms.change, &EN.alarms.wake_me].iter().any(|verbs| verbs.starts(&rest));
        if EN.alarms.another.within(&rest)
            && !changes
            && last(self.situation).is_some_and(|last| last.kind == AlarmKind::Clock)
        {
            let purpose = Purpose::Wake { name: None, music: None };
            return Some(AlarmAction::Set(Draft { purpose, when: When::default(), lean: Lean::Waking, area: None }));
        }
        let verb =
            [&EN.alarms.put_off, &EN.alarms.change, &EN.alarms.set].into_iter().find_map(|verbs| verbs.strip(&rest));
        let choice = match EN.alarms.wake_me.strip(&rest) {
            Some(rest) => self.choice(&self.implied(AlarmKind::Clock, rest, &EN.alarms.changing)?)?,
            None if rest.is_empty() => last(self.situation)?.clone(),
            None => self.choice(&self.phrase(verb?, &EN.alarms.changing)?)?,
        };
        Some(AlarmAction::Shift(
            choice,
            sign * i32::try_from(length.as_secs() / 60).ok().filter(|&minutes| minutes > 0)?,
        ))
    }

    /// "Change my alarm to 7" and "make it every weekday".
    fn retime(&self, words: &[Word], is_instead: bool) -> Option<AlarmAction> {
        let sets = EN.alarms.set.strip(words).filter(|rest| {
            EN.alarms.pronouns.starts(rest) && !EN.alarms.another.within(rest)
                || is_instead && !EN.alarms.indefinite.starts(rest)
        });
        let rest = EN.alarms.change.strip(words).or(EN.alarms.put_off.strip(words)).or(sets);
        let rest = rest.filter(|rest| !EN.alarms.indefinite.starts(rest))?;
        (1..=rest.len()).find_map(|at| {
            let (old, new) = rest.split_at(at);
            let said = EN.alarms.before_new_time.strip_all(EN.alarms.after_name.strip_all_from_end(new));
            let when = match new.is_empty() {
                true => When::default(),
                false if EN.alarms.from.starts(new) => return None,
                false => Times::default().with(said, Hours::Bare, self.situation)?.only()?,
            };
            let (named, was) = EN.alarms.from.splits(old).next().unwrap_or((old, &[]));
            let phrase = self
                .phrase(&[named, was].concat(), &EN.alarms.changing)
                .filter(|_| named.len() == old.len() || !was.is_empty())?;
            let is_doubtful = new.is_empty()
                && (phrase.refers || EN.common.on.within(old) || may_guard_the_house(&phrase, self.situation));
            let is_a_mode = may_guard_the_house(&phrase, self.situation) && !when.has_a_time() && when.repeat.is_none();
            (!is_doubtful && !is_a_mode).then_some(AlarmAction::Move(self.choice(&phrase)?, when))
        })
    }

    /// "No, half past" and "what about Saturday?", of the alarm that the last turn was about.
    pub(super) fn follow_up(&self, words: &[Word], is_a_correction: bool) -> Option<AlarmAction> {
        let last = last(self.situation)?;
        let days = |words| match repeats::spared(words) {
            Some((days, [])) if days.count_ones() > 1 => {
                Some(When { repeat: Some(Repeat::weekly(days)), ..When::default() })
            }
            _ => Times::default().with(words, Hours::AfterAt, self.situation)?.only(),
        };
        // "But not on Fridays"
        if let Some(when) = repeats::after_except(words).and_then(days).filter(|when| !when.has_a_time() && last.latest)
        {
            let is_a_day = when.date.is_some() || matches!(when.repeat, Some(Repeat::Weeks { .. }));
            return is_a_day.then(|| AlarmAction::Cancel(AlarmChoice { when, ..last.clone() }));
        }
        let asked = EN.sentence.follow_ups.strip(words);
        let said = EN.alarms.after_name.strip_all_from_end(asked.or(EN.common.but.strip(words)).unwrap_or(words));
        let instead = EN.alarms.instead.remove_from(said);
        // "7:30, not 7"
        let new = EN.common.not.splits(&instead).next().map_or(&instead[..], |(new, _)| new);
        let when = Times::default().with(new, Hours::Bare, self.situation)?.only()?;
        if asked.is_some() && !last.latest && !when.has_a_time() {
            return Some(AlarmAction::List(AlarmChoice { when, ..AlarmChoice::of(last.kind) }));
        }
        let corrects = is_a_correction || new.len() < said.len() || (when.repeat.is_some() && !when.has_a_time());
        (corrects && when != When::default()).then(|| AlarmAction::Move(last.clone(), When { is_a_correction, ..when }))
    }
}
