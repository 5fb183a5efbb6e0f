//! The binary on a pseudo-terminal, made by util-linux's `script`, answered as a person would.

use std::{path::PathBuf, process::Command};

use super::{Bridge, Process, wait_until};

/// Runs its arguments on a terminal, and copies the screen to the file `$0`, since a prompt ends in no newline.
const ON_A_TERMINAL: &str =
    r#"exec script --quiet --return --command "tty >${0@Q}.tty; stty cols 200; ${*@Q}" /dev/null >"$0""#;

pub struct Terminal {
    process: Process,
    screen: PathBuf,
    /// How much of the screen has been waited for.
    seen: usize,
}

impl Terminal {
    pub fn start(bridge: &Bridge, arguments: &[&str]) -> Self {
        let screen = bridge.file("screen", b"");
        let process = bridge.start_under(&["bash", "-c", ON_A_TERMINAL, &screen], arguments);
        Self { process, screen: screen.into(), seen: 0 }
    }

    /// Waits for these words to follow the last ones.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        wait_until(&format!("{words:?} is on the screen"), || self.screen()[self.seen..].contains(words));
        let screen = self.screen();
        let end = self.seen + screen[self.seen..].find(words).unwrap() + words.len();
        print!("{}", &screen[self.seen..end]);
        self.seen = end;
        self
    }

    #[track_caller]
    pub fn answer(&mut self, question: &str, answer: &str) -> &mut Self {
        self.shows(question).process.type_line(answer);
        self
    }

    /// What is typed before the echo is off would be shown, and then thrown away.
    #[track_caller]
    pub fn answer_unseen(&mut self, question: &str, secret: &str) -> &mut Self {
        self.shows(question);
        let device = std::fs::read_to_string(self.screen.with_extension("tty")).unwrap();
        let modes = || Command::new("stty").args(["-F", device.trim()]).output().unwrap().stdout;
        wait_until("typing is hidden", || String::from_utf8_lossy(&modes()).split_whitespace().any(|it| it == "-echo"));
        self.process.type_line(secret);
        self
    }

    /// The exit status, and all that was shown.
    pub fn finish(self) -> (Option<i32>, String) {
        (self.process.finish().status, std::fs::read_to_string(&self.screen).unwrap())
    }

    fn screen(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.screen).unwrap()).into()
    }
}
