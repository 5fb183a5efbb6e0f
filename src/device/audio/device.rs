//! Finds the sound device that the settings name, and the format in which to open it.
//! An error here always lists the devices that there are.

use std::time::Duration;

use cpal::{
    BufferSize, Device, DeviceId, SampleFormat, StreamConfig, SupportedBufferSize, SupportedStreamConfigRange,
    traits::{DeviceTrait, HostTrait},
};

use super::resample::RATES;
use crate::error::{Error, Result};

/// Shorter costs more wake-ups and risks more gaps; longer delays every turn.
pub(super) const PERIOD: Duration = Duration::from_millis(32);
/// A speaker has only two periods in hand, and a gap in a reply is heard.
pub(super) const SPEAKER_PERIOD: Duration = Duration::from_millis(48);
const MAX_LISTED: usize = 20;

/// In order of preference.
const FORMATS: [SampleFormat; 10] = {
    use SampleFormat::*;
    [I16, F32, I32, I24, F64, U16, U32, U24, I8, U8]
};

/// Calls a function that is generic over the sample type, for one of [`FORMATS`].
macro_rules! with_sample_type {
    ($format:expr, $function:ident $arguments:tt) => {
        match $format {
            cpal::SampleFormat::I16 => $function::<i16> $arguments,
            cpal::SampleFormat::F32 => $function::<f32> $arguments,
            cpal::SampleFormat::I32 => $function::<i32> $arguments,
            cpal::SampleFormat::I24 => $function::<cpal::I24> $arguments,
            cpal::SampleFormat::F64 => $function::<f64> $arguments,
            cpal::SampleFormat::U16 => $function::<u16> $arguments,
            cpal::SampleFormat::U32 => $function::<u32> $arguments,
            cpal::SampleFormat::U24 => $function::<cpal::U24> $arguments,
            cpal::SampleFormat::I8 => $function::<i8> $arguments,
            cpal::SampleFormat::U8 => $function::<u8> $arguments,
            _ => Err(cpal::ErrorKind::UnsupportedConfig.into()),
        }
    };
}
pub(super) use with_sample_type;

#[derive(Clone, Copy)]
pub(super) enum Role {
    Microphone,
    Speaker,
}

pub(super) struct Wanted<'a> {
    pub(super) role: Role,
    /// `None` is the system's default.
    pub(super) name: Option<&'a str>,
    pub(super) rate: u32,
    pub(super) channel: Option<u16>,
}

pub(super) struct Choice {
    pub(super) device: Device,
    pub(super) config: StreamConfig,
    pub(super) format: SampleFormat,
}

const SWITCHED_OFF: &str = "this machine's own sound is switched off";

/// Whether a device is missing only because none is wanted, which is no fault.
pub(crate) fn is_switched_off(error: &Error) -> bool {
    error.what == SWITCHED_OFF
}

impl Wanted<'_> {
    /// What `start` makes of the first matching device that works.
    pub(super) fn open<T>(&self, start: impl Fn(&Choice) -> std::result::Result<T, cpal::Error>) -> Result<T> {
        if self.name.is_some_and(|name| name.eq_ignore_ascii_case("none")) {
            let help = "to use one, set audio.input and audio.output, or in the app turn on local_audio";
            return Err(Error::new(SWITCHED_OFF, help));
        }
        let host = host().ok_or_else(|| self.error("the sound system cannot be loaded", &[]))?;
        let mut first_problem = None;
        for device in self.matches(&host) {
            match self.choose(device).and_then(|choice| start(&choice)) {
                Ok(started) => return Ok(started),
                Err(problem) => first_problem = first_problem.or(Some(problem.to_string())),
            }
        }
        Err(self.error(first_problem.as_deref().unwrap_or("no device has that name"), &self.devices(&host)))
    }

    /// What `start` makes of the first of these ALSA cards that is there and works.
    pub(super) fn open_card<T>(
        &self,
        cards: &[&str],
        start: impl Fn(&Choice) -> std::result::Result<T, cpal::Error>,
    ) -> Option<T> {
        let devices = self.devices(&host().filter(|_| !cards.is_empty())?);
        let ids = cards.iter().flat_map(|card| ["hw", "plughw"].map(|plugin| format!("{plugin}:CARD={card},DEV=0")));
        let mut present = ids.filter_map(|wanted| devices.iter().find(|device| id(device) == wanted));
        present.find_map(|device| self.choose(device.clone()).and_then(|choice| start(&choice)).ok())
    }

    fn devices(&self, host: &cpal::Host) -> Vec<Device> {
        let devices = match self.role {
            Role::Microphone => host.input_devices(),
            Role::Speaker => host.output_devices(),
        };
        // ALSA's null device has no clock, so it would take a whole core.
        devices.into_iter().flatten().filter(|device| id(device) != "null").collect()
    }

    fn matches(&self, host: &cpal::Host) -> Vec<Device> {
        let Some(name) = self.name.filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("default")) else {
            return Vec::from_iter(match self.role {
                Role::Microphone => host.default_input_device(),
                Role::Speaker => host.default_output_device(),
            });
        };
        let mut devices = self.devices(host);
        match host.device_by_id(&DeviceId::new(host.id(), name)) {
            Some(exact) => devices.retain(|device| *device == exact),
            None => devices.retain(|device| label(device).to_lowercase().contains(&name.to_lowercase())),
        }
        devices
    }

    fn choose(&self, device: Device) -> std::result::Result<Choice, cpal::Error> {
        let offers: Vec<_> = match self.role {
            Role::Microphone => device.supported_input_configs()?.collect(),
            Role::Speaker => device.supported_output_configs()?.collect(),
        };
        let (config, format) = self.best(&offers).ok_or_else(|| {
            let most = offers.iter().map(|offer| offer.channels()).max().unwrap_or(0);
            let why = match self.channel.filter(|&channel| channel >= most) {
                Some(channel) => format!("audio.channel is {channel}, but it has {most}, counted from 0"),
                None => "it offers no PCM format".into(),
            };
            cpal::Error::with_message(cpal::ErrorKind::UnsupportedConfig, why)
        })?;
        Ok(Choice { device, config, format })
    }

    fn best(&self, offers: &[SupportedStreamConfigRange]) -> Option<(StreamConfig, SampleFormat)> {
        let ranked = offers.iter().filter(|offer| offer.channels() > self.channel.unwrap_or(0)).filter_map(|offer| {
            let rate = self.rate.max(offer.min_sample_rate()).min(offer.max_sample_rate());
            let format = FORMATS.iter().position(|&format| format == offer.sample_format())?;
            // Asked for one channel, a sound server mixes them all, the chosen one with the rest.
            let mixed = self.channel.is_some() && offer.channels() == 1;
            let rank = (mixed, rate < self.rate, rate.abs_diff(self.rate), format, offer.channels());
            RATES.contains(&rate).then_some((rank, rate, offer))
        });
        let (_, sample_rate, offer) = ranked.min_by_key(|&(rank, ..)| rank)?;
        let period = if matches!(self.role, Role::Speaker) { SPEAKER_PERIOD } else { PERIOD };
        let period = sample_rate * period.subsec_millis() / 1_000;
        let buffer_size = match *offer.buffer_size() {
            SupportedBufferSize::Range { min, max } => BufferSize::Fixed(period.max(min).min(max)),
            SupportedBufferSize::Unknown => BufferSize::Default,
        };
        Some((StreamConfig { channels: offer.channels(), sample_rate, buffer_size }, offer.sample_format()))
    }

    fn error(&self, why: &str, devices: &[Device]) -> Error {
        let (role, setting) = match self.role {
            Role::Microphone => ("microphone", "audio.input"),
            Role::Speaker => ("speaker", "audio.output"),
        };
        let which = self.name.map_or_else(|| format!("default {role}"), |name| format!("{role} `{name}`"));
        let help = match devices.iter().take(MAX_LISTED).map(label).collect::<Vec<_>>().join(", ") {
            list if list.is_empty() => {
                format!(
                    "check {setting}, that a {role} is connected, and that the sound server is up; no device is listed"
                )
            }
            list => format!("connect it, put this user in the audio group, or set {setting} to one of: {list}"),
        };
        Error::new(format!("cannot open the {which}: {}", why.trim_end_matches('.')), help)
    }
}

fn host() -> Option<cpal::Host> {
    silence_alsa();
    cpal::available_hosts().into_iter().find_map(|id| cpal::host_from_id(id).ok())
}

pub(super) fn id(device: &Device) -> String {
    device.id().map(|id| id.id().to_owned()).unwrap_or_default()
}

/// The id and label of each microphone that is worth offering to a person.
pub(crate) fn microphones() -> Vec<(String, String)> {
    offered(Role::Microphone, "hw")
}

pub(crate) fn speakers() -> Vec<(String, String)> {
    offered(Role::Speaker, "sysdefault")
}

/// ALSA lists each card under many plugins, and once more by a number that can change at the next boot.
fn offered(role: Role, plugin: &str) -> Vec<(String, String)> {
    const NO_DEVICES: [&str; 10] =
        ["default", "sysdefault", "jack", "lavrate", "oss", "samplerate", "speex", "speexrate", "upmix", "vdownmix"];
    let is_offered = |id: &str| match id.split_once(":CARD=") {
        Some((own, card)) => own == plugin && !card.starts_with(|c: char| c.is_ascii_digit()),
        None => !NO_DEVICES.contains(&id),
    };
    silence_alsa();
    let hosts = cpal::available_hosts().into_iter().filter_map(|id| cpal::host_from_id(id).ok()).take(1);
    let devices = hosts.flat_map(|host| Wanted { role, name: None, rate: 0, channel: None }.devices(&host));
    devices.map(|device| (id(&device), label(&device))).filter(|(id, _)| is_offered(id)).collect()
}

fn label(device: &Device) -> String {
    let id = id(device);
    match device.description() {
        Ok(description) if description.name() != id => format!("{id} ({})", description.name()),
        _ => id,
    }
}

/// ALSA prints its own complaints, eight lines for one missing card. Each also comes back to us as an error.
fn silence_alsa() {
    #[cfg(target_os = "linux")]
    {
        extern "C" fn ignore() {}
        unsafe extern "C" {
            fn snd_lib_error_set_handler(handler: extern "C" fn()) -> std::ffi::c_int;
        }
        static ONCE: std::sync::Once = std::sync::Once::new();
        // SAFETY: the real handler is variadic, which Rust cannot define. In Linux's C calling conventions the caller
        // removes the arguments, so a function that reads none can stand for it.
        ONCE.call_once(|| _ = unsafe { snd_lib_error_set_handler(ignore) });
    }
}

#[cfg(test)]
mod tests {
    use SampleFormat::*;

    use super::*;

    #[track_caller]
    fn check(
        offers: &[(u16, u32, u32, SampleFormat)],
        channel: Option<u16>,
        expected: Option<(u16, u32, SampleFormat)>,
    ) {
        let offer = |&(channels, least, most, format)| {
            SupportedStreamConfigRange::new(channels, least, most, SupportedBufferSize::Unknown, format)
        };
        let wanted = Wanted { role: Role::Microphone, name: None, rate: 16_000, channel };
        let best = wanted.best(&offers.iter().map(offer).collect::<Vec<_>>());
        assert_eq!(best.map(|(config, format)| (config.channels, config.sample_rate, format)), expected);
    }

    #[test]
    fn the_cheapest_format_that_loses_nothing_is_chosen() {
        check(&[(2, 1, 192_000, F32), (2, 1, 192_000, I16), (1, 1, 192_000, I16)], None, Some((1, 16_000, I16)));
        check(&[(2, 8_000, 8_000, I16), (2, 48_000, 48_000, I32)], None, Some((2, 48_000, I32)));
        check(&[(1, 8_000, 8_000, U8)], None, Some((1, 8_000, U8)));
        check(&[(2, 48_000, 48_000, DsdU8)], None, None);
    }

    #[test]
    fn a_chosen_channel_must_exist_and_is_not_mixed() {
        let offers = [1, 2, 6].map(|channels| (channels, 16_000, 16_000, I16));
        check(&offers, Some(0), Some((2, 16_000, I16)));
        check(&offers, Some(5), Some((6, 16_000, I16)));
        check(&offers, Some(6), None);
    }
}
