//! A child process that can be talked to line by line, and that never outlives its test.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
};

use super::{DEADLINE, Turn, assert_mentions, wait_until};

pub struct Process {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|e| panic!("cannot run {:?}: {e}", command.get_program()));
        Self { stdout: lines(child.stdout.take().unwrap()), stderr: lines(child.stderr.take().unwrap()), child }
    }

    /// Runs a command that must succeed, and returns what it printed.
    #[track_caller]
    pub fn run(command: &mut Command) -> String {
        let ended = Self::start(command).finish();
        assert_eq!(ended.status, Some(0), "{:?} failed: {}", command.get_program(), ended.stderr);
        ended.stdout
    }

    pub fn type_line(&mut self, text: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{text}").unwrap();
    }

    /// One turn of `ask -`.
    #[track_caller]
    pub fn say(&mut self, text: &str) -> Turn {
        self.type_line(text);
        self.next_turn()
    }

    #[track_caller]
    pub fn next_turn(&self) -> Turn {
        Turn::parse(&self.stdout.recv_timeout(DEADLINE).expect("no turn was printed"))
    }

    /// The next line of standard error that has these words.
    #[track_caller]
    pub fn logged(&self, words: &str) -> String {
        let mut log = std::iter::from_fn(|| self.stderr.recv_timeout(DEADLINE).ok());
        log.find(|line| line.contains(words)).unwrap_or_else(|| panic!("{words:?} was never logged"))
    }

    /// Whether a line of standard error that has come by now has these words.
    pub fn has_logged(&self, words: &str) -> bool {
        self.stderr.try_iter().any(|line| line.contains(words))
    }

    pub fn signal(&self, name: &str) {
        Self::run(Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.child.id())]));
    }

    /// Ends its input, and waits for it to exit.
    #[track_caller]
    pub fn finish(mut self) -> Ended {
        drop(self.child.stdin.take());
        wait_until("the process exits", || self.child.try_wait().unwrap().is_some());
        let rest = |lines: &Receiver<String>| {
            std::iter::from_fn(|| lines.recv_timeout(DEADLINE).ok()).collect::<Vec<_>>().join("\n")
        };
        Ended { status: self.child.wait().unwrap().code(), stdout: rest(&self.stdout), stderr: rest(&self.stderr) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Ended {
    /// It printed one error, which has these words and comes with advice.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) -> &Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        let count = |label| self.stderr.lines().filter(|line| line.trim_start().starts_with(label)).count();
        assert_eq!((count("error:"), count("help:")), (1, 1), "{self:?}");
        assert_mentions(&self.stderr, words);
        self
    }
}

/// Each line is also printed, so a failing test shows everything that its processes said, but their tokens.
fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for line in BufReader::new(stream).lines().map_while(Result::ok) {
            if !line.starts_with("export HA_") {
                println!("| {line}");
            }
            let _ = sender.send(line);
        }
    });
    receiver
}
