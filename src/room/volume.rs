//! How loudly a room speaks at a given time, and when a chime says enough. It reads no clock.

use jiff::civil::Time;
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::{
    home::Home,
    plan::Ending,
    turn::{CallResult, Record},
};

const QUIETEST_ALARM: u8 = 50;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Style {
    #[default]
    Full,
    Brief,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct Percent(pub(super) u8);

impl TryFrom<i64> for Percent {
    type Error = &'static str;

    fn try_from(percent: i64) -> Result<Self, Self::Error> {
        (0..=100).contains(&percent).then_some(Self(percent as u8)).ok_or("it must be from 0 to 100")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Hours(Time, Time);

impl From<Hours> for String {
    fn from(Hours(from, to): Hours) -> Self {
        format!("{}-{}", from.strftime("%H:%M"), to.strftime("%H:%M"))
    }
}

impl TryFrom<String> for Hours {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim()).ok();
        let hours = text.split_once(['-', '–']).and_then(|(from, to)| Some(Self(time(from)?, time(to)?)));
        hours.filter(|Self(from, to)| from != to).ok_or("it is not two times of day, such as \"21:30-07:00\"")
    }
}

impl Hours {
    fn contain(self, now: Time) -> bool {
        let Self(from, to) = self;
        if from < to { (from..to).contains(&now) } else { !(to..from).contains(&now) }
    }
}

impl Settings {
    /// What to multiply sound by. Half the volume is a quarter of that, which is about how it sounds.
    pub(super) fn gain(&self, volume: u8, now: Time, is_timer: bool) -> f32 {
        let quiet = self.quiet_hours.is_some_and(|hours| hours.contain(now)).then_some(self.quiet_volume.0);
        let percent = self.timer_volume.filter(|_| is_timer).map_or(volume.min(quiet.unwrap_or(100)), |own| own.0);
        (f32::from(percent) / 100.0).powi(2)
    }

    /// An alarm clock is not turned down by quiet hours, or by how softly the room speaks.
    pub(super) fn alarm_gain(&self) -> f32 {
        (f32::from(self.timer_volume.map_or(100, |own| own.0.max(QUIETEST_ALARM))) / 100.0).powi(2)
    }

    /// Whether the speaker can see all that there is to say.
    pub(super) fn only_chimes(&self, record: &Record, home: &Home) -> bool {
        let area = self.area.as_ref().and_then(|name| home.area_named(name));
        let is_here = |id| area.is_some() && home.entity(&id).is_some_and(|entity| entity.area == area);
        let mut changed = record.calls.iter().flat_map(|call| &call.entities).flat_map(|id| home.devices(id));
        // A second sentence answers a question, or warns of something.
        let is_all = record.outcome == Ending::Done && !record.reply.contains(". ") && !record.calls.is_empty();
        self.style == Style::Brief
            && is_all
            && record.calls.iter().all(|call| call.result == CallResult::Verified && !call.entities.is_empty())
            && changed.all(is_here)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_setting_silences_an_alarm_clock() {
        let gain = |settings: &str| toml::from_str::<Settings>(settings).unwrap().alarm_gain();
        assert_eq!(["quiet_hours = '0:00-23:59'\nquiet_volume = 0", "timer_volume = 0"].map(gain), [1.0, 0.25]);
    }

    #[test]
    fn quiet_hours_cap_all_but_a_timer_with_a_volume_of_its_own() {
        let percent = |settings: &str, volume, hour, is_timer| {
            let settings: Settings = toml::from_str(settings).unwrap();
            (100.0 * settings.gain(volume, Time::constant(hour, 0, 0, 0), is_timer).sqrt()).round()
        };
        let night = "quiet_hours = '21:30 - 7:00'";
        assert_eq!([21, 22, 6, 7].map(|hour| percent(night, 80, hour, false)), [80.0, 40.0, 40.0, 80.0]);
        assert_eq!([percent(night, 20, 23, false), percent(night, 80, 23, true)], [20.0, 40.0]);
        assert_eq!(percent("quiet_hours = '13:00-15:00'\ntimer_volume = 90", 50, 14, true), 90.0);
        assert!(
            ["quiet_hours = 'night'", "quiet_volume = 101"].iter().all(|bad| toml::from_str::<Settings>(bad).is_err())
        );
    }
}
