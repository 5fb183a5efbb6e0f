//! The home's time zone and country as they were last seen, by which alarms ring and pints are measured while
//! Home Assistant is away.

use std::path::Path;

use jiff::tz::TimeZone;

use crate::{file_names::TIME_ZONE, files, home::Locale};

/// This machine's, until Home Assistant has been reached once. `copy` is any file of the data folder.
pub(super) fn load(copy: Option<&Path>) -> (TimeZone, Option<String>) {
    let bytes = copy.and_then(|copy| files::read(&copy.with_file_name(TIME_ZONE), 256).ok()).unwrap_or_default();
    let mut lines = str::from_utf8(&bytes).unwrap_or_default().lines();
    let zone = lines.next().and_then(|name| TimeZone::get(name).ok());
    (zone.unwrap_or_else(TimeZone::system), lines.next().map(Into::into))
}

/// It is small and rare, and `ask` may exit before another task could write it.
pub(super) fn save(copy: Option<&Path>, locale: &Locale) {
    let Some((path, name)) = copy.map(|copy| copy.with_file_name(TIME_ZONE)).zip(locale.time_zone.iana_name()) else {
        return;
    };
    let text = format!("{name}\n{}", locale.country());
    if !files::read(&path, 256).is_ok_and(|old| old == text.as_bytes())
        && let Err(error) = files::replace(&path, text.as_bytes())
    {
        tracing::warn!("after a restart, the time zone will be unknown until Home Assistant is back: {error}");
    }
}
