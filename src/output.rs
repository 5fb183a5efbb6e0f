//! Standard output and standard error. After `detach`, a thread writes each from a bounded queue.
//! A service must never wait for its reader: what finds the queue full is dropped, and that is reported.

use std::{
    io::{self, Write},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

use crate::{
    error::{Error, Result},
    secrets, tasks,
};

const MOST_WAITING_BYTES: usize = 1 << 20;
/// How long an exit waits for the last lines to be read.
const FLUSH_WAIT: Duration = Duration::from_secs(1);

static STDOUT: OnceLock<Queue> = OnceLock::new();
static STDERR: OnceLock<Queue> = OnceLock::new();

struct Queue {
    texts: mpsc::Sender<String>,
    waiting_bytes: Arc<AtomicUsize>,
    /// Something was dropped, and the reader has not caught up since.
    overflowed: AtomicBool,
}

/// Standard error, for `tracing`, which writes each event whole.
pub(crate) struct Log;

/// For the commands that serve. The others wait for their reader, so that no result is lost.
pub(crate) fn detach() -> Result<()> {
    let _ = STDOUT.set(Queue::to(io::stdout())?);
    let _ = STDERR.set(Queue::to(io::stderr())?);
    Ok(())
}

/// Unlike `println!`, this survives a reader that has gone away.
pub(crate) fn print(line: &str) {
    write(&STDOUT, io::stdout(), format!("{line}\n"));
}

/// Writes a line to standard error, without its secrets.
pub(crate) fn log(line: &str) {
    write(&STDERR, io::stderr(), format!("{}\n", secrets::redact(line)));
}

pub(crate) fn flush() {
    let deadline = Instant::now() + FLUSH_WAIT;
    while [&STDOUT, &STDERR].into_iter().filter_map(OnceLock::get).any(Queue::has_backlog) && Instant::now() < deadline
    {
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub(crate) fn fault() -> Option<Error> {
    let streams = [("standard output", &STDOUT), ("standard error", &STDERR)];
    let (name, _) = streams.into_iter().find(|(_, queue)| queue.get().is_some_and(Queue::is_dropping))?;
    Some(Error::new(format!("nothing reads {name}, so lines are dropped"), "read it, or send it to a file"))
}

fn write(queue: &OnceLock<Queue>, mut stream: impl Write, text: String) {
    match queue.get() {
        Some(queue) => queue.push(text),
        None => drop(stream.write_all(text.as_bytes())),
    }
}

impl Queue {
    fn to(mut stream: impl Write + Send + 'static) -> Result<Self> {
        let ((texts, queued), waiting_bytes) = (mpsc::channel::<String>(), Arc::<AtomicUsize>::default());
        let waiting = waiting_bytes.clone();
        tasks::keep_thread("the output", move || {
            for text in &queued {
                let _ = stream.write_all(text.as_bytes());
                waiting.fetch_sub(text.len(), Ordering::SeqCst);
            }
            Ok(())
        })?;
        Ok(Self { texts, waiting_bytes, overflowed: false.into() })
    }

    fn push(&self, text: String) {
        if self.waiting_bytes.load(Ordering::SeqCst) >= MOST_WAITING_BYTES {
            return self.overflowed.store(true, Ordering::SeqCst);
        }
        self.waiting_bytes.fetch_add(text.len(), Ordering::SeqCst);
        let _ = self.texts.send(text);
    }

    fn has_backlog(&self) -> bool {
        self.waiting_bytes.load(Ordering::SeqCst) > 0
    }

    fn is_dropping(&self) -> bool {
        let has_backlog = self.has_backlog();
        self.overflowed.fetch_and(has_backlog, Ordering::SeqCst) && has_backlog
    }
}

impl Write for Log {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        log(String::from_utf8_lossy(event).trim_end_matches('\n'));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn with_no_reader_whole_lines_are_dropped_and_nobody_waits() {
        let (mut reader, writer) = io::pipe().unwrap();
        let (queue, line) = (Queue::to(writer).unwrap(), "x".repeat(999) + "\n");
        (0..5000).for_each(|_| queue.push(line.clone()));
        assert!(queue.is_dropping());

        let reading = std::thread::spawn(move || {
            let mut text = String::new();
            reader.read_to_string(&mut text).map(|_| text)
        });
        while queue.is_dropping() {
            std::thread::yield_now();
        }
        queue.push("again\n".into());
        drop(queue);
        let text = reading.join().unwrap().unwrap();
        let kept = text.lines().count() - 1;
        assert!((1000..2500).contains(&kept) && text == line.repeat(kept) + "again\n", "{kept}");
    }
}
