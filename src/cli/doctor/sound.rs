//! Checks of the speaker, and of the microphone's level and clipping.
//! What the microphone hears stays in memory, and is dropped once it is measured.

use std::{sync::mpsc, time::Duration};

use super::{Diagnostics, Finding, running, wait};
use crate::{
    cli::terminal,
    device::audio::{self, Captured, Chime, Speaker},
    error::{Error, Result},
    listen::RATE,
};

/// A sound server can take seconds to start a stream.
const OPEN_WAIT: Duration = Duration::from_secs(15);
const WINDOW: usize = RATE / 10;
/// Under two steps of a 16-bit sample, which no live microphone stays within.
const SILENT_DB: f32 = -85.0;
const FAINT_DB: f32 = -45.0;
const CLIPPED: f32 = 0.98;
/// A knock on the table clips a few samples, and harms nothing.
const MOST_CLIPPED: f32 = 0.002;
const MIXER: &str = "`alsamixer` (F6 picks the card, F4 shows capture), and keep it with `sudo alsactl store`";

pub(in crate::cli) fn speaker(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    if let Err(error) = wait(Speaker::start(&diagnostics.config.audio, drop)?.play(Chime::Success.sound())) {
        return match diagnostics.media_player() {
            Some(_) => Ok(vec![Finding::warning(format!("{}, so there are no chimes", error.what), error.help)]),
            None => Err(error),
        };
    }
    Ok(vec![match diagnostics.attended {
        false => Finding::ok("it took a chime"),
        true if terminal::agrees("Did you hear three rising notes?")? => Finding::ok("you heard it"),
        true => Finding::failed(
            "it took a chime, but you did not hear it",
            "choose another as audio.output, or unmute and raise it with `alsamixer`",
        ),
    }])
}

pub(in crate::cli) fn microphone(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let prompt = || terminal::say("Say a sentence now, from where you usually stand…");
    let heard = if diagnostics.attended { record(diagnostics, 4, prompt) } else { record(diagnostics, 2, || ()) };
    Ok(vec![match heard {
        Ok((name, samples)) => judge(&name, &samples, diagnostics.attended),
        Err(error) => held(diagnostics, &error).ok_or(error)?,
    }])
}

/// A sound card lets one program listen at a time. That does not explain a name that no device has.
pub(super) fn held(diagnostics: &Diagnostics, error: &Error) -> Option<Finding> {
    let stop = if diagnostics.service.is_some() { "`sudo systemctl stop voice-bridge`" } else { "stop that bridge" };
    let message = format!("the running bridge is listening to it; to test it here, first {stop}");
    // A node has no API to ask.
    let is_held = || if diagnostics.is_node { error.what.contains("busy") } else { running::is_listening(diagnostics) };
    (!error.what.contains("no device has that name") && is_held()).then(|| Finding::skipped(message))
}

/// The device's name, and what it hears from when `begin` is called. It is closed again on return.
pub(super) fn record(diagnostics: &Diagnostics, seconds: usize, begin: impl FnOnce()) -> Result<(String, Vec<f32>)> {
    let (sender, captured) = mpsc::sync_channel(64);
    let mut left = seconds * RATE;
    audio::capture(diagnostics.config.audio.clone(), move |next| {
        left = match &next {
            Captured::Opened(_) => left,
            Captured::Sound(sound) => left.saturating_sub(sound.len()),
            Captured::Lost(_) => 0,
        };
        sender.send(next).is_ok() && left > 0
    })?;
    let (mut name, mut samples, mut begin) = (String::new(), Vec::new(), Some(begin));
    loop {
        match captured.recv_timeout(OPEN_WAIT) {
            Ok(Captured::Opened(opened)) => name = opened,
            Ok(Captured::Sound(sound)) => samples.extend(sound),
            Ok(Captured::Lost(error)) => return Err(error),
            Err(mpsc::RecvTimeoutError::Disconnected) => return Ok((name, samples)),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                return Err(Error::new("the microphone does not answer", "check its cable and the sound server"));
            }
        }
        begin.take().into_iter().for_each(|begin| begin());
    }
}

/// `spoken` is whether someone was speaking. If not, a quiet room is no fault.
pub(super) fn judge(name: &str, samples: &[f32], spoken: bool) -> Finding {
    let loudest = samples.chunks(WINDOW).map(decibels).fold(f32::NEG_INFINITY, f32::max);
    let clipped = samples.iter().filter(|sample| sample.abs() >= CLIPPED).count() as f32 / samples.len().max(1) as f32;
    if loudest < SILENT_DB {
        let fix = format!("check its mute switch, audio.input and audio.channel, or unmute it with {MIXER}");
        let message = format!("{name} gives pure silence");
        // One that suppresses noise does so in a quiet room.
        if spoken { Finding::failed(message, fix) } else { Finding::warning(message, fix) }
    } else if clipped > MOST_CLIPPED {
        let message = format!("{name} clips: {:.1}% of the sound is at full scale", 100.0 * clipped);
        Finding::failed(message, format!("lower the gain with {MIXER}"))
    } else if spoken && loudest < FAINT_DB {
        let message = format!("{name} is too quiet: speech reaches {loudest:.0} dBFS, and should pass {FAINT_DB}");
        Finding::failed(message, format!("come closer, or raise the gain with {MIXER}"))
    } else {
        let source = if spoken { "speech" } else { "the room" };
        Finding::ok(format!("{name}: {source} reaches {loudest:.0} dBFS, with no clipping"))
    }
}

/// Around the mean, as a dead input may rest far from zero.
fn decibels(window: &[f32]) -> f32 {
    let mean = |of: &dyn Fn(f64) -> f64| window.iter().map(|&one| of(one.into())).sum::<f64>() / window.len() as f64;
    let centre = mean(&|sample| sample);
    10.0 * mean(&|sample| (sample - centre).powi(2)).log10() as f32
}

#[cfg(test)]
mod tests {
    use super::{super::Status, *};

    #[track_caller]
    fn check(gain: f32, offset: f32, spoken: bool, status: Status, words: &str) {
        let tone: Vec<_> = (0..RATE).map(|n| (offset + gain * (n as f32 / 5.0).sin()).clamp(-1.0, 1.0)).collect();
        let finding = judge("it", &tone, spoken);
        assert!(finding.status == status && finding.message.contains(words), "{finding:?}");
    }

    #[test]
    fn a_level_is_judged() {
        check(0.1, 0.0, true, Status::Ok, "-23 dBFS");
        check(0.002, 0.0, false, Status::Ok, "-57 dBFS");
        check(0.002, 0.0, true, Status::Failed, "too quiet");
        check(2.0, 0.0, false, Status::Failed, "clips");
        check(0.0, 0.3, true, Status::Failed, "silence");
        check(0.0, 0.0, false, Status::Warning, "silence");
    }
}
