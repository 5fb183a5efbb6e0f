//! What a request for music asks for besides its title: where, when, for how long, how loudly and in what order.

use std::time::Duration;

use super::{
    limits::is_person,
    media_place::{self, is_capitalised},
    tag::{Tag, Vague},
    time,
};
use crate::{
    home::{
        Entity,
        words::{self, Word},
    },
    language::{Read, Situation, english::EN, ground::players},
    plan::{Action, Awaited, Call, Link, Missing, Rejection, Step, services},
};

/// How long it plays "until I fall asleep".
const FALLING_ASLEEP: Duration = Duration::from_secs(45 * 60);
const QUIET: f64 = 0.15;
const START: &str = "play";

/// What is asked for besides the title.
#[derive(Default)]
pub(super) struct Manner<'w> {
    pub(super) place: &'w [Word],
    pub(super) delay: Option<Duration>,
    pub(super) span: Option<Duration>,
    volume: Option<f64>,
    quietly: bool,
    pub(super) shuffled: bool,
    repeated: bool,
}

impl<'w> Manner<'w> {
    /// Takes all that it can off the end of `words`, and gives what is left.
    pub(super) fn take_all(&mut self, text: &str, mut words: &'w [Word], situation: &Situation) -> Read<&'w [Word]> {
        while let Some(rest) = self.take(text, words, situation)?.filter(|rest| rest.len() < words.len()) {
            words = rest;
        }
        Ok(words)
    }

    fn take(&mut self, text: &str, words: &'w [Word], situation: &Situation) -> Read<Option<&'w [Word]>> {
        let Some(last) = words.last() else { return Ok(None) };
        if let Some(rest) = EN.media.services.strip_end(words) {
            return Ok(Some(rest));
        }
        // "Twenty minutes of rain sounds"
        let led = time::duration(words).and_then(|(span, rest)| Some((span, EN.common.of.strip(rest)?)));
        // "Rain sounds with a 30 minute sleep timer"
        let timed = EN.timers.sleep.strip_end(words).and_then(|rest| {
            let (rest, length) = EN.media.with_a.splits(rest).next_back()?;
            Some((time::duration(length)?.0, rest))
        });
        if let Some((span, rest)) = led.or(timed).filter(|_| !is_capitalised(text, last)) {
            self.span = Some(span);
            return Ok(Some(rest));
        }
        if let Some(rest) =
            EN.time.before_span.strip_end(&words[..words.len() - 1]).filter(|_| is_person(last, situation))
        {
            return Ok(Some(rest));
        }
        let is_in_a_title = is_capitalised(text, last);
        if !is_in_a_title {
            let flags = [
                (&EN.media.shuffled, &mut self.shuffled),
                (&EN.media.repeated, &mut self.repeated),
                (&EN.media.quietly, &mut self.quietly),
                (&EN.media.afterwords, &mut false),
            ];
            for (phrases, flag) in flags {
                if let Some(rest) = phrases.strip_end(words).filter(|rest| !rest.is_empty()) {
                    *flag = true;
                    return Ok(Some(rest));
                }
            }
            if let Some(rest) = EN.media.until_asleep.strip_end(words) {
                self.span = Some(FALLING_ASLEEP);
                return Ok(Some(rest));
            }
            if let Some(rest) = self.take_volume(words).or(self.take_time(words, situation)?) {
                return Ok(Some(rest));
            }
        }
        let (rest, place) = media_place::split(text, words, situation);
        if !place.is_empty() && self.place.is_empty() {
            self.place = place;
            return Ok(Some(rest));
        }
        let is_talk = |(before, after): &(&[Word], &[Word])| {
            !before.is_empty()
                && !after.iter().chain(&words[before.len()..=before.len()]).any(|word| is_capitalised(text, word))
        };
        if EN.media.conditions.splits(words).any(|split| is_talk(&split)) {
            return Err(Rejection::OutOfScope("I can't wait for something to happen before I play that."));
        }
        Ok(EN.media.purposes.splits(words).find(is_talk).map(|(rest, _)| rest))
    }

    /// "At volume 4", "at 20 percent"
    fn take_volume(&mut self, words: &'w [Word]) -> Option<&'w [Word]> {
        let in_percent = EN.media.percent.strip_end(words);
        let (number, rest) = in_percent.unwrap_or(words).split_last()?;
        let rest = EN.media.at_volume.strip_end(rest).or_else(|| in_percent.and(EN.common.at.strip_end(rest)))?;
        let number = number.number()?;
        self.volume = Some(if in_percent.is_some() { number } else { players::out_of_ten(number) } / 100.0);
        Some(rest)
    }

    fn take_time(&mut self, words: &'w [Word], situation: &Situation) -> Read<Option<&'w [Word]>> {
        for at in 0..words.len() {
            let Some((tag, length)) = time::tag(&words[at..], situation) else { continue };
            let (before, after) = (&words[..at], &words[at + length..]);
            // "Play jazz for a while" and then its answer, "ten minutes".
            let answer = || {
                let after = EN.time.before_delay.strip_all(EN.time.before_span.strip_all(after));
                time::duration(after).filter(|(_, rest)| rest.is_empty()).map(|(length, _)| length)
            };
            // "Wonderful Tonight"
            let may_be_title =
                before.is_empty() || (EN.time.tonight.is(&words[at..]) && !EN.media.genres.within(before));
            match (tag, after.is_empty()) {
                (Tag::Span(span), true) if self.span.is_none() => self.span = Some(span),
                (Tag::Delay(delay, _), true) if self.delay.is_none() => self.delay = Some(delay),
                (Tag::Vague(Vague::Length), true) => return Err(Rejection::Missing(Missing::Length)),
                (Tag::Vague(_), true) if !may_be_title => return Err(Rejection::Missing(Missing::Time)),
                (Tag::Vague(Vague::Length), false) if answer().is_some() => self.span = answer(),
                (Tag::Vague(Vague::Soon), false) if answer().is_some() => self.delay = answer(),
                _ => continue,
            }
            return Ok(Some(before));
        }
        Ok(None)
    }

    /// `start` on these players, with all that goes with it.
    pub(super) fn steps(&self, start: Call, players: &[&Entity], situation: &Situation) -> Vec<Step> {
        let on = |player: &Entity, name: &str| Call::on(&player.id, name);
        let is_one_track = start.data.get("media_filter_classes").is_none_or(|classes| classes[0] == "track")
            && !EN.media.genres.within(&words::split(start.text("search_query").unwrap_or_default()));
        let settings = players.iter().flat_map(|player| {
            let quiet = (self.quietly && player.state.number("volume_level") > Some(QUIET)).then_some(QUIET);
            let calls = [
                self.volume.or(quiet).map(|level| on(player, "volume_set").with("volume_level", level)),
                self.shuffled.then(|| on(player, "shuffle_set").with("shuffle", true)),
                self.repeated
                    .then(|| on(player, "repeat_set").with("repeat", if is_one_track { "one" } else { "all" })),
            ];
            let can_do = |call: &Call| !matches!(services::admit(call, player), Err(Rejection::Unsupported { .. }));
            calls.into_iter().flatten().filter(can_do).collect::<Vec<_>>()
        });
        let after = vec![Link { step: START.into(), result: Awaited::Succeeded }];
        let settings =
            Call::merge(settings).into_iter().map(|call| Step { after: after.clone(), ..Action::Call(call).into() });
        let settings: Vec<_> = settings.collect();
        let name = (!settings.is_empty()).then(|| START.into());
        let start = Step { delay: self.delay, lasts: self.span, name, ..Action::Call(start).into() };
        let delay = self.span.map(|span| span + self.delay.unwrap_or_default());
        let ends = players.iter().filter(|_| delay.is_some()).map(|player| players::ending(player, situation.home));
        let ends = Call::merge(ends).into_iter().map(|call| Step { delay, ..Action::Call(call).into() });
        [start].into_iter().chain(settings).chain(ends).collect()
    }
}
