//! Finds the processes that are one application's. A process that only mentions it, or is another user's, is not.

use std::{os::unix::fs::MetadataExt, path::Path};

use rustix::process::{Pid, getpid, getuid};

/// The kernel cuts a process's title off here.
const TITLE_BYTES: usize = 15;
const SHELLS: [&str; 3] = ["sh", "bash", "dash"];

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

/// What this process is waiting for, if it is a shell. Many applications start through a script that stays.
pub(super) fn wrapped_by(pid: Pid) -> Vec<Pid> {
    if !SHELLS.contains(&name(about(pid, "cmdline").split('\0').next().unwrap_or_default())) {
        return Vec::new();
    }
    let children = about(pid, &format!("task/{}/children", pid.as_raw_nonzero()));
    let children = children.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?));
    children.filter(|&child| child != getpid()).collect()
}

/// One that has ended has no command line, even before its parent has noticed.
pub(super) fn is_alive(pid: Pid) -> bool {
    !about(pid, "cmdline").is_empty()
}

fn about(pid: Pid, file: &str) -> String {
    let bytes = std::fs::read(format!("/proc/{}/{file}", pid.as_raw_nonzero())).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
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
    fn a_shell_wraps_the_program_that_it_waits_for() {
        use std::{
            io::{Read, Write},
            process::{Command, Stdio},
        };
        let mut shell =
            Command::new("sh").args(["-c", "cat; true"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        shell.stdin.as_mut().unwrap().write_all(b"x").unwrap();
        shell.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
        let wrapped = super::wrapped_by(super::Pid::from_raw(shell.id() as i32).unwrap());
        assert!(wrapped.len() == 1 && super::is_alive(wrapped[0]));
        shell.wait().unwrap();
        assert!(!super::is_alive(wrapped[0]));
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
