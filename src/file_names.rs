//! The small files of the data folder that a backup carries. `docs/reference/settings.md` says what each holds.

pub(crate) const ADJUSTMENTS: &str = "adjustments.json";
pub(crate) const API_TOKEN: &str = "api-token";
pub(crate) const DEVICES: &str = "devices.json";
pub(crate) const SETTINGS: &str = "settings.json";
pub(crate) const TIME_ZONE: &str = "time-zone";
pub(crate) const VOLUMES: &str = "volumes.json";
