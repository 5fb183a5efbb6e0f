//! Finds the processes that are one application's. A process that only mentions it, or is another user's, is not.

use std::{os::unix::fs::MetadataExt, path::Path};

use rustix::process::{Pid, getpid, getuid};

/// The kernel cuts a process's title off here.
const TITLE_BYTES: usize = 15;

pub(super) fn running(command: &[String]) -> Vec<Pid> {
    // `env A=1 program` becomes the program.
    let is_preamble = |word: &&String| name(word) == "env" || word.contains('=');
    let command = &command[command.iter().take_while(is_preamble).count()..];
    let folders = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let own = folders.filter(|folder| folder.metadata().is_ok_and(|about| about.uid() == getuid().as_raw()));
    let found = own.filter_map(|folder| {
        let pid = Pid::from_raw(folder.file_name().to_str()?.parse().ok()?).filter(|&pid| pid != getpid())?;
        let (line, title) =
            (std::fs::read(folder.path().join("cmdline")).ok()?, std::fs::read(folder.path().join("comm")).ok()?);
        let line = String::from_utf8_lossy(&line);
        is_started_by(command, &line.split('\0').collect::<Vec<_>>(), String::from_utf8_lossy(&title).trim_end())
            .then_some(pid)
    });
    found.collect()
}

/// `title` is the start of the name of the file that was run, which for a script is not its interpreter's.
fn is_started_by(command: &[String], line: &[&str], title: &str) -> bool {
    let Some((program, arguments)) = command.split_first() else { return false };
    let is_program = |word: &&str| name(word) == name(program);
    let is_titled = name(program) == title || title.len() >= TITLE_BYTES && name(program).starts_with(title);
    let is_script = is_titled && line.first().is_some_and(|first| !name(first).starts_with(title));
    let runs_it = line.first().is_some_and(is_program) || is_script && line.iter().skip(1).take(2).any(is_program);
    runs_it && arguments.iter().all(|argument| line.contains(&argument.as_str()))
}

fn name(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    fn check(command: &str, line: &str, title: &str) -> bool {
        let command: Vec<_> = command.split(' ').map(String::from).collect();
        super::is_started_by(&command, &line.split(' ').collect::<Vec<_>>(), title)
    }

    #[test]
    fn only_the_program_itself_with_its_arguments_counts() {
        assert!(check("kodi", "/usr/bin/kodi --standalone", "kodi"));
        assert!(check("/usr/bin/menu", "/usr/bin/python3 /usr/bin/menu", "menu"));
        assert!(!check("kodi", "vim kodi", "vim") && !check("kodi", "kodi-send", "kodi-send"));
        assert!(!check("python3 clock.py", "python3 backup.py", "python3"));
        assert!(!check("kodi", "", "kodi"));
        assert!(!check("pipewire", "python3 /usr/bin/pip pipewire", "pip"));
        assert!(check("kitchen-dashboard", "python3 /usr/bin/kitchen-dashboard", "kitchen-dashboa"));
    }
}
