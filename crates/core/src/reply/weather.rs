//! The weather in words. A yes or a no always comes with the facts that it rests on.

use jiff::{ToSpan, ZonedDateTime};

use super::{
    answers::{sky, yes_or_no},
    phrase::{self, amount, list, number, sentence},
};
use crate::{
    home::{Entity, Home, Scale},
    plan::{About, Outlook, Period, Stretch, Wants},
};

/// More days than this are summed up.
const MOST_IN_FULL: usize = 2;

struct Report<'a> {
    outlook: &'a Outlook,
    periods: &'a [Period],
    station: &'a Entity,
    scale: Scale,
    now: &'a ZonedDateTime,
}

/// `periods` are empty if the question is about the present.
pub(super) fn answer(outlook: &Outlook, periods: &[Period], home: &Home, now: &ZonedDateTime) -> Option<String> {
    let station = home.entity(&outlook.entity)?;
    let present = [Period::present(station, now)];
    let is_present = periods.is_empty();
    let periods = if is_present { &present } else { periods };
    let report = Report { outlook, periods, station, scale: home.locale.scale, now };
    let mut sentences = if is_present { vec![report.present()?] } else { report.forecast()? };
    if let (Some(yes), Wants::YesOrNo, Some(first)) = (report.verdict(), outlook.wants, sentences.first_mut()) {
        *first = yes_or_no(yes, first.clone());
    }
    Some(sentences.into_iter().map(sentence).collect::<Vec<_>>().join(" "))
}

impl Report<'_> {
    fn holds(&self, about: About, period: &Period) -> Option<bool> {
        period.is(about, self.station, self.scale)
    }

    fn verdict(&self) -> Option<bool> {
        let about = self.outlook.about?;
        let all: Vec<_> = self.periods.iter().map(|period| self.holds(about, period)).collect::<Option<_>>()?;
        Some(if about.must_last() { !all.contains(&false) } else { all.contains(&true) })
    }

    fn wind(&self, period: &Period) -> Option<String> {
        let unit = self.station.state.text("wind_speed_unit").unwrap_or_default();
        let speed = period.wind.filter(|_| self.outlook.about == Some(About::Windy))?;
        Some(say!("weather.wind", speed = amount(speed.round(), unit)))
    }

    fn present(&self) -> Option<String> {
        let present = Some(Period::present(self.station, self.now)).filter(|_| self.station.state.is_known())?;
        let sky = sky(&present.condition);
        let what =
            present.high.map_or(sky.clone(), |degrees| say!("fact.weather", degrees = amount(degrees, "°"), sky));
        let said = say!("answer.it_is", what);
        Some(self.wind(&present).map_or(said.clone(), |details| say!("weather.with", said, details)))
    }

    fn forecast(&self) -> Option<Vec<String>> {
        let (first, about) = (self.periods.first()?, self.outlook.about);
        let mut sentences = Vec::from_iter(self.headline());
        if self.outlook.wants == Wants::When && self.verdict() == Some(true) && !sentences.is_empty() {
            return Some(sentences);
        } else if first.hour.is_some() {
            sentences.push(self.in_full(self.stretch()?, &Period::merge(self.periods)?));
        } else if self.periods.len() <= MOST_IN_FULL {
            sentences.extend(self.periods.iter().map(|day| self.in_full(phrase::day(day.date, self.now), day)));
        } else if sentences.is_empty() {
            sentences.push(say!(
                "weather.days",
                days = list(self.periods.iter().map(|day| self.in_short(day)).collect(), "and")
            ));
        }
        let is_general = matches!(about, None | Some(About::Temperature)) || self.verdict().is_none();
        if let Some(said) =
            self.present().filter(|_| is_general && (self.outlook.day, self.outlook.stretch) == (0, Stretch::Day))
        {
            sentences.insert(0, say!("weather.now", said));
        }
        Some(sentences)
    }

    /// What the facts alone would not make plain: when it happens, and whether it freezes.
    fn headline(&self) -> Option<String> {
        let about = self.outlook.about?;
        let is_so = |about, period: &Period| self.holds(about, period) == Some(true);
        let any = |about| self.periods.iter().any(|period| is_so(about, period));
        if about == About::Freezing && !any(about) {
            let freezing = amount(Scale::Celsius.convert(0.0, self.scale), "°");
            return Some(match any(About::Frosty) {
                true => say!("weather.only_frost", freezing),
                false => say!("weather.no_frost", freezing),
            });
        }
        // Whoever asks if it stays dry wants to know when it will not.
        let about = if about.must_last() && about != About::Nice { About::Rainy } else { about };
        let what = super::book::get("expected", serde_json::to_value(about).ok()?.as_str()?)?;
        let by_hour = self.periods.first()?.hour.is_some();
        let Some(start) = self.periods.iter().position(|period| is_so(about, period)) else {
            let is_asked = self.outlook.wants == Wants::When || (!by_hour && self.periods.len() > MOST_IN_FULL);
            return (is_asked && self.verdict() == Some(about != self.outlook.about?))
                .then(|| say!("weather.none", what));
        };
        if !by_hour {
            let days = self.periods.iter().filter(|day| is_so(about, day)).map(|day| phrase::day(day.date, self.now));
            let when = list(days.collect(), "and");
            return (self.periods.len() > MOST_IN_FULL).then(|| say!("weather.expect", what, when));
        }
        let end = self.periods[start..].iter().find(|period| !is_so(about, period));
        let when = match (start, end.and_then(|end| self.clock(end))) {
            (0, None) => return None,
            (0, Some(end)) => say!("weather.until", end),
            (_, None) => say!("weather.from", start = self.clock(&self.periods[start])?),
            (_, Some(end)) => say!("weather.between", start = self.clock(&self.periods[start])?, end),
        };
        Some(say!("weather.expect", what, when))
    }

    fn clock(&self, period: &Period) -> Option<String> {
        let hour = period.date.at(period.hour?, 0, 0, 0).strftime(&say!("time.hour")).to_string();
        let is_unclear = self.outlook.stretch == Stretch::Later && period.date != self.now.date();
        Some(if is_unclear { format!("{hour} {}", phrase::day(period.date, self.now)) } else { hour })
    }

    fn stretch(&self) -> Option<String> {
        let day = phrase::day(self.now.date().saturating_add(i64::from(self.outlook.day).days()), self.now);
        let part = match self.outlook.stretch {
            Stretch::Day | Stretch::Days(_) | Stretch::Now => return Some(day),
            Stretch::Later => return Some(say!("weather.next_hours", length = amount(self.periods.len() as f64, "h"))),
            Stretch::Hour(_) => return Some(say!("time.day_at", day, time = self.clock(self.periods.first()?)?)),
            Stretch::Night if self.outlook.day == 0 => return Some(say!("weather.tonight")),
            Stretch::Morning => say!("weather.morning"),
            Stretch::Afternoon => say!("weather.afternoon"),
            Stretch::Evening => say!("weather.evening"),
            Stretch::Night => say!("weather.night"),
        };
        Some(if self.outlook.day == 0 { say!("weather.this", part) } else { format!("{day} {part}") })
    }

    fn in_full(&self, day: String, period: &Period) -> String {
        let (is_steady, mut sky) = (period.high == period.low, sky(&period.condition));
        if let Some(degrees) = period.high.filter(|_| is_steady) {
            sky = say!("fact.weather", degrees = amount(degrees, "°"), sky);
        }
        let chance = period.rain_chance.filter(|&chance| chance > 0.0).map(|chance| amount(chance, "%"));
        let details = [
            period.high.filter(|_| !is_steady).map(|high| say!("weather.high", degrees = amount(high, "°"))),
            period.low.filter(|_| !is_steady).map(|low| say!("weather.low", degrees = number(low))),
            self.wind(period),
            period.uv.filter(|_| self.outlook.about == Some(About::SunCream)).map(|index| say!("weather.uv", index)),
            chance.map(|chance| match period.condition == "snowy" {
                true => say!("weather.snow_chance", chance),
                false => say!("weather.rain_chance", chance),
            }),
        ];
        let (said, details) =
            (say!("weather.forecast", day, sky), list(details.into_iter().flatten().collect(), "and"));
        if details.is_empty() { said } else { say!("weather.with", said, details) }
    }

    fn in_short(&self, period: &Period) -> String {
        let (day, sky) = (phrase::day(period.date, self.now), sky(&period.condition));
        let is_about_cold = matches!(self.outlook.about, Some(About::Cold | About::Freezing | About::Frosty));
        match period.low.filter(|_| is_about_cold).or(period.high) {
            Some(degrees) => say!("weather.in_short", sky, degrees = amount(degrees.round(), "°"), day),
            None => format!("{sky} {day}"),
        }
    }
}
