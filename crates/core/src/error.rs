//! The one error that reaches a person: what went wrong, and what to do about it.
//! Its text is printed, logged and served, so secrets are taken out of it as it is made.

use std::{fmt, io, path::Path};

use crate::secrets::redact;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub what: String,
    pub help: String,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Failed,
    Usage,
}

impl Error {
    /// Something did not work. Exit status 1.
    pub fn new(what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { what: redact(&what.into()), help: redact(&help.into()), kind: Kind::Failed }
    }

    /// The command line or the settings are wrong. Exit status 2.
    pub fn usage(what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind: Kind::Usage, ..Self::new(what, help) }
    }

    /// A file could not be handled; `verb` is "read", "write" or the like.
    pub fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let help = match cause.kind() {
            StorageFull | QuotaExceeded => "the disk is full: free some space, then try again",
            PermissionDenied | ReadOnlyFilesystem => "give this user access to it, or choose another place",
            IsADirectory => "name a file, not a folder",
            _ => "check the path, then try again",
        };
        Self::new(format!("cannot {verb} {}: {cause}", path.display()), help)
    }

    /// For a file that the settings name.
    pub fn into_usage(self) -> Self {
        Self { kind: Kind::Usage, ..self }
    }

    pub fn exit_status(&self) -> u8 {
        match self.kind {
            Kind::Failed => 1,
            Kind::Usage => 2,
        }
    }
}

/// One line, for logs and JSON.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.what, self.help)
    }
}

impl std::error::Error for Error {}

/// The innermost cause of a library's error, which is the part that a person can act on.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |e| e.source()).last().unwrap_or(error).to_string()
}
