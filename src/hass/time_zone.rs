//! The home's time zone as it was last seen, by which alarms ring while Home Assistant is away.

use std::path::Path;

use jiff::tz::TimeZone;

use crate::files;

const FILE: &str = "time-zone";

/// This machine's, until Home Assistant has been reached once. `copy` is any file of the data folder.
pub(super) fn load(copy: Option<&Path>) -> TimeZone {
    let name = copy.and_then(|copy| files::read(&copy.with_file_name(FILE), 256).ok());
    name.and_then(|name| TimeZone::get(str::from_utf8(&name).ok()?).ok()).unwrap_or_else(TimeZone::system)
}

/// It is small and rare, and `ask` may exit before another task could write it.
pub(super) fn save(copy: Option<&Path>, zone: &TimeZone) {
    let Some((path, name)) = copy.map(|copy| copy.with_file_name(FILE)).zip(zone.iana_name()) else { return };
    if !files::read(&path, 256).is_ok_and(|old| old == name.as_bytes())
        && let Err(error) = files::replace(&path, name.as_bytes())
    {
        tracing::warn!("after a restart, the time zone will be unknown until Home Assistant is back: {error}");
    }
}
