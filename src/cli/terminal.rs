//! Questions for a person, one line each, so that they work over a serial console too.
//! Ask only where `is_attended`: a script must never be left waiting.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use dialoguer::console::style;

use crate::error::{Error, Result};

const MAX_LINE_BYTES: u64 = 4096;

pub(super) fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub(super) fn say(text: &str) {
    crate::output::log(text);
}

/// For a person at a terminal, who is meant to read a secret.
pub(super) fn reveal(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub(super) fn heading(text: &str) {
    say(&format!("\n{}", style(text).for_stderr().bold()));
}

/// An empty answer gives `usual`.
pub(super) fn ask(question: &str, usual: &str) -> Result<String> {
    let shown = if usual.is_empty() { String::new() } else { format!(" [{usual}]") };
    let _ = write!(io::stderr(), "{question}{shown}: ");
    let mut line = Vec::new();
    match io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
        Ok(1..) => {}
        Ok(0) | Err(_) => return Err(ended()),
    }
    let answer = String::from_utf8_lossy(&line).trim().to_owned();
    Ok(if answer.is_empty() { usual.into() } else { answer })
}

/// What is typed is not shown.
pub(super) fn ask_secret(question: &str) -> Result<String> {
    let prompt = dialoguer::Password::new().with_prompt(question).allow_empty_password(true).report(false);
    prompt.interact().map(|secret| secret.trim().into()).map_err(|_| ended())
}

/// Enter means yes.
pub(super) fn agrees(question: &str) -> Result<bool> {
    loop {
        match ask(&format!("{question} [Y/n]"), "")?.to_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => say("Answer y or n."),
        }
    }
}

/// The value of the chosen `(value, label)`, or else the text that was typed. `usual` is the value that Enter gives.
pub(super) fn choose(question: &str, choices: &[(String, String)], usual: &str) -> Result<String> {
    for (number, (_, label)) in (1..).zip(choices) {
        say(&format!("{number:>4}  {label}"));
    }
    let listed = choices.iter().position(|(value, _)| value.eq_ignore_ascii_case(usual));
    let answer = ask(question, &listed.map_or(usual.into(), |at| (at + 1).to_string()))?;
    let numbered = answer.parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
    let chosen = numbered.or_else(|| choices.iter().find(|(value, _)| value.eq_ignore_ascii_case(&answer)));
    Ok(chosen.map_or(answer, |(value, _)| value.clone()))
}

fn ended() -> Error {
    say("");
    Error::new("the input ended before the last question", "run the command again")
}
