//! A question about the weather: which stretch of time it is about, which of a forecast's rows cover that, and what
//! they mean for a coat or the washing.

use jiff::{Timestamp, ToSpan, ZonedDateTime, civil::Date};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::home::{Entity, EntityId, Scale};

/// "Later" is this many hours, and "when will it rain?" looks twice as far.
const LATER_HOURS: i64 = 12;
/// In percent. From here on, rain is expected.
const LIKELY: f64 = 50.0;
/// In kilometers per hour: a fresh breeze.
const WINDY: f64 = 29.0;
/// The UV index from which skin needs protecting.
const BURNING: f64 = 3.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    pub entity: EntityId,
    /// It counts from today.
    pub day: u8,
    #[serde(default)]
    pub stretch: Stretch,
    pub about: Option<About>,
    #[serde(default)]
    pub wants: Wants,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stretch {
    #[default]
    Day,
    Days(u8),
    Now,
    Later,
    Morning,
    Afternoon,
    Evening,
    Night,
    Hour(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum About {
    Rainy,
    Dry,
    Snowy,
    Sunny,
    Cloudy,
    Fog,
    Windy,
    Stormy,
    Nice,
    Freezing,
    Frosty,
    Cold,
    Warm,
    Hot,
    Temperature,
    Coat,
    SunCream,
    Washing,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wants {
    #[default]
    YesOrNo,
    Facts,
    When,
}

/// The weather of an hour, or of a day.
#[derive(Debug, Clone, PartialEq)]
pub struct Period {
    pub date: Date,
    pub hour: Option<i8>,
    pub condition: String,
    pub high: Option<f64>,
    pub low: Option<f64>,
    pub rain_chance: Option<f64>,
    pub wind: Option<f64>,
    pub uv: Option<f64>,
}

impl Outlook {
    /// The types of forecast that could answer it, the best first.
    pub fn types(&self, station: &Entity) -> Vec<&'static str> {
        let mut types = vec![(1, "daily"), (4, "twice_daily"), (2, "hourly")];
        if !matches!(self.stretch, Stretch::Day | Stretch::Days(_)) || self.wants == Wants::When {
            types.rotate_right(1);
        }
        types.into_iter().filter(|(bit, _)| station.supports(*bit)).map(|(_, name)| name).collect()
    }

    /// The periods that it is about, from Home Assistant's rows of that type. None, if they do not reach so far.
    pub fn periods(&self, kind: &str, rows: &[Value], now: &ZonedDateTime) -> Vec<Period> {
        let rows = rows.iter().filter_map(|row| Period::of_row(row, kind, now));
        let first = now.date().saturating_add(i64::from(self.day).days());
        let days_on = |period: &Period| i64::from((period.date - first).get_days());
        if let Some(hours) = self.hours(now).filter(|_| kind == "hourly") {
            let hour = |period: &Period| 24 * days_on(period) + i64::from(period.hour.unwrap_or(0));
            let is_to_come = |period: &Period| (period.date, period.hour) >= (now.date(), Some(now.hour()));
            let rows: Vec<_> = rows.filter(is_to_come).collect();
            let reaches = self.stretch == Stretch::Later || rows.iter().any(|row| hour(row) >= hours.end - 1);
            return rows.into_iter().filter(|row| reaches && hours.contains(&hour(row))).collect();
        }
        let days = match (self.stretch, self.wants) {
            (Stretch::Days(days), _) => days.into(),
            (Stretch::Later, Wants::When) => 7,
            _ => 1,
        };
        let rows: Vec<_> = rows.filter(|row| (0..days).contains(&days_on(row))).collect();
        rows.chunk_by(|a, b| a.date == b.date).filter_map(Period::merge).collect()
    }

    /// Counted from the midnight that begins its day.
    fn hours(&self, now: &ZonedDateTime) -> Option<std::ops::Range<i64>> {
        let hour = i64::from(now.hour());
        Some(match (self.stretch, self.wants) {
            (Stretch::Day, Wants::When) => 0..24,
            (Stretch::Day | Stretch::Days(_) | Stretch::Now, _) => return None,
            (Stretch::Later, Wants::When) => hour..hour + 2 * LATER_HOURS,
            (Stretch::Later, _) => hour..hour + LATER_HOURS,
            (Stretch::Morning, _) => 6..12,
            (Stretch::Afternoon, _) => 12..18,
            (Stretch::Evening, _) => 18..23,
            // In the small hours, tonight is the night that has begun.
            (Stretch::Night, _) if self.day == 0 && hour < 5 => 0..7,
            (Stretch::Night, _) => 18..31,
            (Stretch::Hour(hour), _) => hour.into()..i64::from(hour) + 1,
        })
    }
}

impl Period {
    fn of_row(row: &Value, kind: &str, now: &ZonedDateTime) -> Option<Self> {
        let text = row["datetime"].as_str()?;
        // Some services mark a day by midnight UTC, which is the evening before in the Americas.
        let at = text.parse::<Timestamp>().ok().filter(|_| kind != "daily" || !text.contains("T00:00:00"));
        let at = at.map(|at| at.to_zoned_datetime(now.time_zone().clone()));
        let number = |key: &str| row[key].as_f64();
        Some(Self {
            date: at.as_ref().map(ZonedDateTime::date).or_else(|| text.get(..10)?.parse().ok())?,
            hour: at.map(|at| at.hour()).filter(|_| kind == "hourly"),
            condition: row["condition"].as_str()?.into(),
            high: number("temperature"),
            low: number("templow").or(number("temperature").filter(|_| kind != "daily")),
            rain_chance: number("precipitation_probability"),
            wind: number("wind_speed"),
            uv: number("uv_index"),
        })
    }

    pub fn present(station: &Entity, now: &ZonedDateTime) -> Self {
        let (state, temperature) = (&station.state, station.state.number("temperature"));
        Self {
            date: now.date(),
            hour: Some(now.hour()),
            condition: state.value.clone(),
            high: temperature,
            low: temperature,
            rain_chance: None,
            wind: state.number("wind_speed"),
            uv: state.number("uv_index"),
        }
    }

    /// Several as one. Rain or snow in any of them names the whole, and else the commonest sky does.
    pub fn merge(periods: &[Self]) -> Option<Self> {
        let count = |period: &&Self| periods.iter().filter(|other| other.condition == period.condition).count();
        let sky =
            periods.iter().rev().max_by_key(|period| (period.has(&["rain", "pour", "snow", "hail"]), count(period)))?;
        let most = |number: fn(&Self) -> Option<f64>| periods.iter().filter_map(number).reduce(f64::max);
        Some(Self {
            date: periods.first()?.date,
            hour: None,
            condition: sky.condition.clone(),
            high: most(|period| period.high),
            low: periods.iter().filter_map(|period| period.low).reduce(f64::min),
            rain_chance: most(|period| period.rain_chance),
            wind: most(|period| period.wind),
            uv: most(|period| period.uv),
        })
    }

    fn has(&self, skies: &[&str]) -> bool {
        skies.iter().any(|sky| self.condition.contains(sky))
    }

    fn is_rainy(&self) -> bool {
        self.has(&["rain", "pour", "hail"]) || (self.rain_chance >= Some(LIKELY) && !self.has(&["snow"]))
    }

    /// `None` if the forecast does not say.
    pub fn is(&self, about: About, station: &Entity, scale: Scale) -> Option<bool> {
        let celsius = |degrees: Option<f64>| degrees.map(|degrees| scale.convert(degrees, Scale::Celsius));
        let (high, low) = (celsius(self.high), celsius(self.low.or(self.high)));
        let (is_dry, is_bright) = (!self.is_rainy() && !self.has(&["snow"]), self.has(&["sunny", "partly"]));
        let in_kilometers_per_hour = match station.state.text("wind_speed_unit") {
            Some("mph") => 1.609,
            Some("m/s") => 3.6,
            Some("kn") => 1.852,
            Some("ft/s") => 1.097,
            Some("Beaufort") => WINDY / 5.0,
            _ => 1.0,
        };
        Some(match about {
            About::Rainy => self.is_rainy(),
            About::Dry => is_dry,
            About::Snowy => self.has(&["snow"]),
            About::Sunny => self.has(&["sunny"]),
            About::Cloudy => self.has(&["cloudy"]),
            About::Fog => self.has(&["fog"]),
            About::Stormy => self.has(&["lightning", "hail"]),
            About::Windy => self.has(&["windy"]) || self.wind? * in_kilometers_per_hour >= WINDY,
            About::Nice => is_dry && (is_bright || self.has(&["clear"])),
            About::Freezing => low? <= 0.0,
            // The ground is colder than the air.
            About::Frosty => low? <= 2.0,
            About::Cold => high? < 10.0 || low? < 5.0,
            About::Warm => high? >= 18.0,
            About::Hot => high? >= 26.0,
            About::Temperature => return None,
            About::Coat => !is_dry || high? < 15.0,
            About::SunCream => self.uv.map(|uv| uv >= BURNING).or(high.map(|high| is_bright && high >= 17.0))?,
            About::Washing => is_dry && !self.has(&["fog", "lightning"]),
        })
    }
}

impl About {
    /// Whether it must hold all the time. The others count if they hold at any time.
    pub fn must_last(self) -> bool {
        matches!(self, Self::Dry | Self::Nice | Self::Washing)
    }
}
