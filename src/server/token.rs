//! The API's token: from the settings, or else made once and kept in the data folder.
//! It must never be logged.

use std::{io::Write, path::Path};

use secrecy::{ExposeSecret, SecretString};

use super::Settings;
use crate::{
    error::{Error, Result},
    file_names::API_TOKEN,
    files,
};

const MAX_BYTES: u64 = 1 << 20;

impl Settings {
    pub(crate) fn token(&self, data_dir: Result<impl AsRef<Path>>) -> Result<SecretString> {
        match self.token.as_ref().filter(|token| !token.expose_secret().is_empty()) {
            Some(token) => Ok(token.clone()),
            None => stored_or_new(data_dir?.as_ref()),
        }
    }
}

fn stored_or_new(dir: &Path) -> Result<SecretString> {
    let path = dir.join(API_TOKEN);
    if !path.exists() {
        let token = generate()?;
        let create = || {
            std::fs::create_dir_all(dir)?;
            // A temporary file is its owner's alone.
            let mut file = tempfile::NamedTempFile::new_in(dir)?;
            writeln!(file, "{token}")?;
            file.as_file().sync_all()?;
            file.persist_noclobber(&path).map_err(|error| error.error)
        };
        // If another process made one meanwhile, both use that.
        if let Err(cause) = create()
            && !path.exists()
        {
            return Err(Error::file("write", &path, &cause));
        }
    }
    match files::read_text(&path, MAX_BYTES)?.trim() {
        token if !token.is_empty() && !token.contains(char::is_control) => Ok(token.into()),
        _ => Err(Error::new(format!("{} holds no token", path.display()), "delete it, and a new one is made")),
    }
}

fn generate() -> Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::new(format!("cannot make an API token: {cause}"), "set VOICE_BRIDGE_API_TOKEN"))?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_token_is_made_once_for_its_owner_and_is_never_empty() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(API_TOKEN);
        let settings = Settings { token: Some("".into()), ..Settings::default() };
        let token = || settings.token(Ok(dir.path())).map(|token| token.expose_secret().to_owned());
        assert_eq!(token().unwrap().len(), 48);
        assert_eq!(token(), token());
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        std::fs::write(&path, "\u{feff}my own\r\n").unwrap();
        assert_eq!(token().unwrap(), "my own");
        std::fs::write(&path, "\n").unwrap();
        assert!(token().unwrap_err().what.ends_with("holds no token"));
    }
}
