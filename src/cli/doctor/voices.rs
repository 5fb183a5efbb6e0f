//! Whether the wake word fires for each member of the family, from recordings or from the microphone.
//! Nobody's voice is kept.

use std::path::Path;

use super::{Diagnostics, Finding, counted, machine, sound};
use crate::{
    cli::{
        terminal,
        wake::{self, Finder},
    },
    device::audio,
    error::Result,
    models::{Kind, State},
    turn::{Events, Part},
};

const TRIES: usize = 3;
const TRY_SECONDS: usize = 3;
const ADVICE: &str = "say it as one phrase; raise wake.sensitivity by 0.1 at a time, or try another wake.word";

pub(super) fn wake_word(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    if diagnostics.config.wake.is_off() {
        return Ok(vec![Finding::skipped("wake.word is none")]);
    }
    let models = machine::needed(diagnostics)?;
    let lacks = |kind| models.iter().any(|model| model.kind == kind && model.state != State::Ready);
    if lacks(Kind::WakeWord) {
        return Ok(vec![Finding::skipped("needs the wake word's model")]);
    }
    let events = Events::default();
    let whisper = (!diagnostics.is_node && !lacks(Kind::Whisper)).then_some(&diagnostics.config);
    let mut detector = Finder::new(wake::load(&diagnostics.config, &events)?, whisper);
    // If Porcupine could not start, the built-in engine listens for a word of its own.
    let fault = events.fault(Part::WakeWord);
    let name = detector.words.names().map(as_said).collect::<Vec<_>>().join("\" or \"");
    let mut findings = Vec::from_iter(fault.map(Finding::from));
    for path in &diagnostics.recordings {
        let file = path.display().to_string();
        findings.push(match diagnostics.as_caller(|| audio::read_file(path)) {
            Ok(samples) => match detector.find_in(&samples).len() {
                0 => missed(&file, &samples, format!("\"{name}\" is not heard in {file}")),
                times => Finding::ok(format!("\"{name}\" is heard {} in {file}", counted(times, "time"))),
            },
            Err(error) => error.into(),
        });
    }
    if diagnostics.attended && diagnostics.recordings.is_empty() {
        if let Err(error) = sound::record(diagnostics, 0, || ()) {
            findings.push(sound::held(diagnostics, &error).unwrap_or_else(|| Finding::skipped("needs the microphone")));
            return Ok(findings);
        }
        while let person = terminal::ask("Who will try the wake word? Type a name, or Enter to finish", "")?
            && !person.is_empty()
        {
            findings.push(try_out(diagnostics, &mut detector, &person, &name).unwrap_or_else(Finding::from));
        }
    }
    if findings.is_empty() {
        findings.push(Finding::skipped(format!(
            "\"{name}\" is loaded, but nobody tried it; do so at a terminal, or give recordings with --voice"
        )));
    }
    Ok(findings)
}

/// A wake word's name or file, as one would say it.
pub(in crate::cli) fn as_said(word: &str) -> String {
    Path::new(word).file_stem().unwrap_or_default().to_string_lossy().replace('_', " ")
}

fn try_out(diagnostics: &Diagnostics, detector: &mut Finder, person: &str, name: &str) -> Result<Finding> {
    let (mut heard, mut all) = (0, Vec::new());
    for number in 1..=TRIES {
        let prompt = || terminal::say(&format!("{person}, say \"{name}\" now ({number} of {TRIES})…"));
        let (_, samples) = sound::record(diagnostics, TRY_SECONDS, prompt)?;
        let fired = !detector.find_in(&samples).is_empty();
        terminal::say(if fired { "  heard" } else { "  missed" });
        heard += usize::from(fired);
        all.extend(samples);
    }
    let message = format!("{person} was heard {heard} of {TRIES} times");
    Ok(match heard {
        0 => missed("the microphone", &all, message),
        TRIES => Finding::ok(message),
        _ => Finding::warning(message, ADVICE),
    })
}

/// A bad level is the likelier cause, and has its own fix.
fn missed(source: &str, samples: &[f32], message: String) -> Finding {
    match sound::judge(source, samples, true) {
        Finding { message: level, fix: Some(fix), .. } => Finding::failed(format!("{message}; {level}"), fix),
        _ => Finding::failed(message, ADVICE),
    }
}
