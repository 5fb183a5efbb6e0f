//! Questions about the weather, by what they ask about and for when. A few words of their own, such as "for the school
//! run", are let pass, but never a device, a room or another town.

use jiff::civil::Weekday;

use super::{Said, WORDS, longest, lookup};
use crate::{
    home::{Entity, EntityId, words::Word},
    language::{
        Read, Situation,
        english::{self, EN, Phrases},
        ground::ambient,
        parse::{clock, days, limits, sentence::is_question, tag::Tag, time},
    },
    plan::{About, Condition, Outlook, Quantifier, Query, Reading, Rejection, Stretch, Test, Wants},
};

const MOST_OTHER_WORDS: usize = 5;

#[derive(Default)]
struct Slots {
    /// By its place in `skies`, whose first entries say most.
    about: Option<(usize, About)>,
    says_weather: bool,
    day: Option<i64>,
    stretch: Option<Stretch>,
    /// With whether it is known to be before or after noon.
    hour: Option<(i8, bool)>,
    others: Vec<Word>,
}

pub(super) fn read(said: Said) -> Option<Read<Query>> {
    let (words, lists) = (said.words, &EN.weather);
    let slots = Slots::read(said);
    let earlier = match said.earlier.map(|earlier| &earlier.query) {
        Some(Query::Forecast(outlook)) => Some(outlook.clone()),
        Some(Query::Weather(entity)) => Some(present(entity.clone())),
        _ => None,
    };
    let has_time = slots.day.is_some() || slots.stretch.is_some() || slots.hour.is_some();
    let about = slots.about.map(|(_, about)| about);
    let only_time = has_time
        && about.is_none()
        && !slots.says_weather
        && lists.only_a_time.remove_from(&Slots::untimed(said)).is_empty();
    let earlier = earlier.filter(|_| {
        slots.others.is_empty() && (only_time || (said.follows && (about.is_some() || slots.says_weather)))
    });
    if lists.not_about_it.within(words) || (earlier.is_none() && !slots.is_about_weather(said)) {
        return None;
    }
    let station = match station(&slots.others, slots.says_weather, said)? {
        Ok(station) => station,
        Err(rejection) => return Some(Err(rejection)),
    };
    let wants = match () {
        () if lists.when.starts(words) && about.is_some() => Wants::When,
        () if lists.open_questions.starts(EN.question.openers.strip_all(words)) || lists.either.within(words) => {
            Wants::Facts
        }
        () => earlier.as_ref().filter(|_| only_time).map_or(Wants::YesOrNo, |earlier| earlier.wants),
    };
    let (day, stretch) = match &earlier {
        Some(earlier) if !has_time => (earlier.day.into(), earlier.stretch),
        // After "tomorrow", "the afternoon" is tomorrow's.
        _ => slots.time(
            earlier.as_ref().map(|earlier| earlier.day.into()).filter(|_| !lists.this.within(words)),
            wants,
            said,
        ),
    };
    let entity = earlier.as_ref().map_or(&station.id, |earlier| &earlier.entity).clone();
    let about = about.or(earlier.filter(|_| only_time).and_then(|earlier| earlier.about));
    let Ok(day) = u8::try_from(day) else { return Some(Err(Rejection::Because("I have no forecast for that day."))) };
    // A station with no forecast can still say how it is now.
    let stretch = if day == 0 && stretch == Stretch::Day && !station.supports(0b111) { Stretch::Now } else { stretch };
    Some(Ok(match (stretch, about) {
        (Stretch::Now, None | Some(About::Temperature)) => Query::Weather(entity),
        _ => Query::Forecast(Outlook { entity, day, stretch, about, wants }),
    }))
}

/// The test for "if it's raining". "If it rains" is about later, and so is none.
pub(crate) fn sky(words: &[Word], situation: &Situation) -> Option<Condition> {
    let question = [&EN.common.is.words(), words].concat();
    let query = read(Said::new("", &question, &Situation { focus: &[], ..*situation }))?.ok()?;
    let Query::Forecast(Outlook { entity, stretch: Stretch::Now, about: Some(about), .. }) = query else { return None };
    let state = match about {
        About::Rainy => "rainy",
        About::Snowy => "snowy",
        About::Sunny => "sunny",
        About::Cloudy => "cloudy",
        About::Fog => "fog",
        About::Windy => "windy",
        _ => return None,
    };
    let (readings, test) = (vec![Reading { entity, attribute: None }], Test::Is(state.into()));
    EN.weather.is_so.within(words).then_some(Condition { readings, test, quantifier: Quantifier::Any })
}

fn present(entity: EntityId) -> Outlook {
    Outlook { entity, day: 0, stretch: Stretch::Now, about: None, wants: Wants::Facts }
}

/// The station that the other words name, or the home's. `None` if they show the question to be about something else.
fn station<'a>(others: &[Word], says_weather: bool, said: Said<'a>) -> Option<Read<&'a Entity>> {
    let home = said.situation.home;
    let is_named = |station: &&Entity| !others.is_empty() && others.iter().all(|word| station.has_word(&word.stem()));
    if let Some(station) = home.exposed("weather").find(is_named) {
        return Some(Ok(station));
    }
    let is_of_the_home = |word: &Word| {
        let is_named =
            home.named_with(&word.stem()).any(|entity| !matches!(entity.domain(), "person" | "calendar" | "todo"));
        let is_a_room = home.names.places().any(|(name, _)| name.split(' ').any(|own| own == word.stem()));
        let is_owner = limits::is_person(word, said.situation);
        english::kind_named(&word.text).is_some() || ((is_named || is_a_room) && !is_owner)
    };
    let is_an_order = |at: usize| matches!(english::senses(&others[at..]).next(), Some((Tag::Verb(_), _)));
    if others.iter().any(is_of_the_home) || (0..others.len()).any(is_an_order) || others.len() > MOST_OTHER_WORDS {
        return None;
    }
    let is_elsewhere = EN
        .weather
        .before_town
        .splits(said.words)
        .any(|(_, rest)| rest.first().is_some_and(|word| others.contains(word)));
    let is_a_name = |word: &Word| {
        let has_capital =
            said.text.get(word.span.clone()).is_some_and(|written| written.starts_with(char::is_uppercase));
        has_capital && word.span.start > 0 && !home.names.has_word(&word.stem())
    };
    if is_elsewhere || others.iter().any(is_a_name) {
        return (says_weather || said.is_asked())
            .then_some(Err(Rejection::Because("I only have the forecast for your home.")));
    }
    Some(ambient::weather(home).ok_or_else(|| match home.in_domain("weather").first() {
        Some(hidden) => Rejection::NotExposed { entity: hidden.id.clone() },
        None => Rejection::NoneThere { kind: "weather in Home Assistant".into(), area: None },
    }))
}

impl Slots {
    fn read(said: Said) -> Self {
        let (mut slots, mut words) = (Self::default(), said.words);
        while let [word, after @ ..] = words {
            let skies = WORDS.skies.iter().enumerate().map(|(at, (phrases, about))| (phrases, Some((at, *about))));
            let plain: [&Phrases; 2] = [&EN.weather.names, &EN.weather.frame];
            let meant = longest(words, skies.chain(plain.map(|phrases| (phrases, None))));
            words = match (slots.take_time(words, said), meant) {
                (Some(rest), _) => rest,
                (None, Some((about, rest))) => {
                    slots.says_weather |= EN.weather.names.starts(words);
                    slots.about = slots.about.into_iter().chain(about).min_by_key(|(at, _)| *at);
                    rest
                }
                (None, None) => {
                    slots.others.push(word.clone());
                    after
                }
            };
        }
        if EN.weather.washing.within(said.words) && EN.weather.hanging.within(said.words) {
            slots.about = Some((0, About::Washing));
            slots.others = EN.weather.hanging.remove_from(&EN.weather.washing.remove_from(&slots.others));
        }
        slots
    }

    /// What follows the day, the hour or the part of a day with which `words` start.
    fn take_time<'w>(&mut self, words: &'w [Word], said: Said) -> Option<&'w [Word]> {
        let (now, lists) = (said.situation.now, &EN.weather);
        let until = |weekday| i64::from(now.weekday().until(weekday));
        let is_sunday = now.weekday() == Weekday::Sunday;
        let spans = [
            (&lists.weekend, if is_sunday { (0, 1) } else { (until(Weekday::Saturday), 2) }),
            (&lists.next_weekend, (until(Weekday::Saturday) + if until(Weekday::Saturday) < 2 { 7 } else { 0 }, 2)),
            (&lists.next_week, (until(Weekday::Sunday) + 1, 7)),
        ];
        if let Some(((day, days), rest)) = longest(words, spans) {
            (self.day, self.stretch) = (Some(day), Some(Stretch::Days(days)));
            return Some(rest);
        }
        if let Some((stretch, rest)) = lookup(words, &WORDS.stretches) {
            self.stretch = Some(stretch).filter(|_| stretch != Stretch::Now).or(self.stretch).or(Some(stretch));
            return Some(rest);
        }
        if let Some((date, rest)) = EN.days.before.strip(words).and_then(|day| days::date(day, now)) {
            let days = (date - now.date()).get_days().max(1).try_into().ok()?;
            (self.day, self.stretch) = (Some(0), Some(Stretch::Days(days)));
            return Some(rest);
        }
        if let Some((date, rest)) = days::date(words, now) {
            self.day = Some((date - now.date()).get_days().into());
            return Some(rest);
        }
        if let Some((ahead, rest)) = longest(words, [(&EN.time.tomorrow, 1), (&EN.topics.today, 0)]) {
            self.day = Some(ahead);
            return Some(rest);
        }
        if let Some((wait, rest)) =
            EN.common.in_.strip(words).and_then(|rest| time::duration(EN.time.about.strip_all(rest)))
        {
            let then = now.checked_add(wait).ok()?;
            (self.day, self.hour) = (Some((then.date() - now.date()).get_days().into()), Some((then.hour(), true)));
            return Some(rest);
        }
        let marked = lists.before_hour.strip(words).map(|rest| EN.time.about.strip_all(rest));
        let (time, rest) = clock::time_of_day(marked.unwrap_or(words))?;
        self.hour = Some((time.hour, time.is_exact))
            .filter(|_| marked.is_some() || time.is_marked || time.is_exact)
            .or(self.hour);
        (marked.is_some() || time.is_marked || time.is_exact).then_some(rest)
    }

    /// The sentence without its words of time.
    fn untimed(said: Said) -> Vec<Word> {
        let (mut kept, mut words) = (Vec::new(), said.words);
        while let [word, after @ ..] = words {
            words = Self::default().take_time(words, said).unwrap_or_else(|| {
                kept.push(word.clone());
                after
            });
        }
        kept
    }

    fn is_about_weather(&self, said: Said) -> bool {
        let (words, lists) = (said.words, &EN.weather);
        let is_plain = self.others.is_empty();
        let is_ahead = self.day.is_some() || self.hour.is_some() || self.stretch.is_some_and(|own| own != Stretch::Now);
        let is_remark = EN.aside.subjects.starts(words) && !said.is_asked();
        let is_of_it = is_plain || (is_question(words) && lists.subjects.within(words));
        match self.about {
            _ if is_remark => false,
            _ if self.says_weather => is_plain || is_question(words),
            None => {
                is_plain
                    && is_question(words)
                    && lists.what_it_is_like.within(words)
                    && (is_ahead || lists.outside.within(words))
            }
            // "Is it cold outside?" is for the thermometer there, and "will it be warm in here?" for nobody.
            Some((_, About::Cold | About::Warm | About::Hot | About::Temperature)) if !lists.clothes.within(words) => {
                let is_to_come = is_ahead || lists.future.within(words);
                is_to_come
                    && is_of_it
                    && !lists.inside.within(words)
                    && (is_question(words) || lists.measures.within(words))
            }
            Some((_, About::Freezing | About::Nice | About::Dry)) if !is_ahead && !lists.future.within(words) => {
                is_plain && said.is_asked() && lists.outside.within(words)
            }
            Some((_, About::Washing)) => said.is_asked(),
            Some(_) => is_of_it && (said.is_asked() || (is_ahead && !EN.aside.copulas.within(words))),
        }
    }

    /// The day, counted from today, and the stretch of it.
    fn time(&self, earlier_day: Option<i64>, wants: Wants, said: Said) -> (i64, Stretch) {
        let (now, day) = (said.situation.now.hour(), self.day.or(earlier_day.filter(|day| *day > 0)));
        if let Some((hour, is_exact)) = self.hour {
            let hours = match self.stretch {
                _ if is_exact => vec![hour],
                Some(Stretch::Morning) => vec![hour % 12],
                Some(Stretch::Afternoon | Stretch::Evening | Stretch::Night) => vec![hour % 12 + 12],
                // Nobody asks about 3 in the night without saying so.
                _ if (6..12).contains(&hour) => vec![hour, hour + 12],
                _ => vec![hour % 12 + 12],
            };
            let today = hours.iter().find(|hour| **hour >= now).filter(|_| day.unwrap_or(0) == 0);
            let day = day.unwrap_or(today.is_none().into());
            return (day, Stretch::Hour(today.unwrap_or(&hours[0]).unsigned_abs()));
        }
        let is_of_the_day =
            matches!(self.about, Some((_, About::Coat | About::SunCream | About::Washing | About::Frosty)))
                || EN.weather.future.within(said.words);
        match (day, self.stretch) {
            (None, Some(Stretch::Morning)) if now >= 12 && !EN.weather.this.within(said.words) => (1, Stretch::Morning),
            (Some(day @ 1..), Some(Stretch::Later | Stretch::Now)) => (day, Stretch::Day),
            (_, Some(stretch)) => (day.unwrap_or(0), stretch),
            (Some(day), None) => (day, Stretch::Day),
            (None, None) if wants == Wants::When => (0, Stretch::Later),
            (None, None) => (0, if is_of_the_day { Stretch::Day } else { Stretch::Now }),
        }
    }
}
