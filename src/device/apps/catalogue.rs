//! The applications that this machine offers: its `.desktop` files, filtered, and the user's own commands.
//! A file that cannot be read is passed over.

use std::{collections::HashSet, path::PathBuf};

use freedesktop_desktop_entry::{DesktopEntry, Iter};

use super::settings::{Filter, Settings};
use crate::{
    error::{Error, Result},
    files,
    home::Application,
};

pub(crate) const MOST_APPLICATIONS: usize = 500;
const MOST_FILE_BYTES: u64 = 256 << 10;
const UNTRANSLATED: &[&str] = &[];

#[derive(Debug, Clone)]
pub(super) struct Program {
    pub(super) application: Application,
    /// Never empty.
    pub(super) command: Vec<String>,
    /// What its windows may call themselves.
    pub(super) classes: Vec<String>,
    pub(super) folder: Option<PathBuf>,
}

/// In order of precedence. The library's own list panics without a home folder.
pub(super) fn folders() -> Vec<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let own = variable("XDG_DATA_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(PathBuf::from(variable("HOME")?).join(".local/share")));
    let shared = variable("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    own.into_iter().chain(std::env::split_paths(&shared)).map(|folder| folder.join("applications")).collect()
}

pub(super) fn gather(settings: &Settings, folders: Vec<PathBuf>) -> Result<Vec<Program>> {
    let mut programs =
        settings.commands.iter().map(|(name, command)| own(name, command)).collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    // The user's copy of a file takes the place of the system's, even to hide it.
    let entries = Iter::new(folders.into_iter()).filter_map(read).filter(|entry| seen.insert(entry.id().to_owned()));
    let wanted = entries
        .filter(|entry| (settings.only.is_empty() || fits(&settings.only, entry)) && !fits(&settings.except, entry));
    programs.extend(wanted.filter_map(|entry| offered(&entry)));
    if programs.len() > MOST_APPLICATIONS {
        tracing::warn!("only the first {MOST_APPLICATIONS} applications are offered; narrow them down with apps.only");
        programs.truncate(MOST_APPLICATIONS);
    }
    for (alias, meant) in &settings.aliases {
        let mut applications = programs.iter_mut().map(|program| &mut program.application);
        match applications.find(|app| same(&app.name, meant) || same(&app.id, meant)) {
            Some(application) => application.aliases.push(alias.clone()),
            None => tracing::warn!("apps.aliases names {meant}, which is not offered; check its name and the filters"),
        }
    }
    Ok(programs)
}

fn own(name: &str, command: &[String]) -> Result<Program> {
    if command.first().is_none_or(String::is_empty) {
        return Err(Error::usage(
            format!("apps.commands gives {name} no program"),
            "write it as [\"program\", \"argument\"]",
        ));
    }
    let application =
        Application { id: format!("own {name}"), name: name.into(), aliases: vec![name.into()], kind: None };
    Ok(Program { application, command: command.into(), classes: Vec::new(), folder: None })
}

fn read(path: PathBuf) -> Option<DesktopEntry> {
    let bytes = files::read(&path, MOST_FILE_BYTES).ok()?;
    DesktopEntry::from_str(path, &files::decode(&bytes), Some(UNTRANSLATED)).ok()
}

fn fits(filter: &Filter, entry: &DesktopEntry) -> bool {
    let among = |listed: &[String], own: &str| listed.iter().any(|listed| same(listed, own));
    entry.categories().into_iter().flatten().any(|own| among(&filter.categories, own))
        || entry.keywords(UNTRANSLATED).into_iter().flatten().any(|own| among(&filter.keywords, &own))
        || entry.name(UNTRANSLATED).is_some_and(|own| among(&filter.names, &own))
        || among(&filter.names, entry.id())
}

fn same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

fn offered(entry: &DesktopEntry) -> Option<Program> {
    let is_shown = entry.type_() == Some("Application") && !entry.hidden() && !entry.no_display() && !entry.terminal();
    let (name, command) = (entry.name(UNTRANSLATED)?.into(), entry.parse_exec().ok().filter(|_| is_shown)?);
    let kind = entry.generic_name(UNTRANSLATED).map(String::from);
    Some(Program {
        application: Application { id: entry.id().into(), name, aliases: Vec::new(), kind },
        command,
        classes: entry.startup_wm_class().into_iter().chain([entry.id()]).map(str::to_lowercase).collect(),
        folder: entry.path().filter(|path| !path.is_empty()).map(PathBuf::from),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(settings: &str) -> Result<String> {
        let (own, shared) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        for (folder, id, rest) in [
            (&shared, "web", "Name=Web\r\nExec=\"/opt/my web\" --new %U\r\nCategories=Network;\r\n"),
            (&shared, "chess", "Name=Chess\nExec=chess\nCategories=Game;\nKeywords=board;"),
            (&shared, "mines", "Name=Mines\nExec=mines\nCategories=Game;"),
            (&shared, "top", "Name=Top\nExec=top\nTerminal=true"),
            (&shared, "broken", "Name=Broken\nExec=\"oops"),
            (&shared, "mail", "Name=Mail\nExec=mail"),
            (&own, "mail", "Name=Mail\nExec=mail\nHidden=true"),
        ] {
            let text = format!("\u{feff}[Desktop Entry]\nType=Application\n{rest}");
            std::fs::write(folder.path().join(format!("{id}.desktop")), text).unwrap();
        }
        let programs = gather(&toml::from_str(settings).unwrap(), vec![own.path().into(), shared.path().into()])?;
        let mut shown: Vec<_> =
            programs.iter().map(|it| [&it.command[..], &it.application.aliases].concat().join("+")).collect();
        shown.sort();
        Ok(shown.join(" "))
    }

    #[test]
    fn files_are_filtered_and_commands_are_not() {
        assert_eq!(offered("").unwrap(), "/opt/my web+--new chess mines");
        assert_eq!(offered("only.categories = ['game']\nexcept.keywords = ['Board']").unwrap(), "mines");
        let own = "only.names = ['CHESS']\naliases.draughts = 'chess'\ncommands.News = ['web', 'a; b']";
        assert_eq!(offered(own).unwrap(), "chess+draughts web+a; b+News");
        assert!(offered("commands.News = []").unwrap_err().what.contains("gives News no program"));
    }
}
