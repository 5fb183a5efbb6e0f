//! The `[esphome]` settings. With none, nothing listens.

use std::{net::SocketAddr, sync::Arc};

use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::{ExposeSecret, SecretBox};
use serde::Deserialize;

use crate::error::{Error, Result};

const KEY_BYTES: usize = 32;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The address of the bridge's own room. The other rooms have the ports after it.
    pub(crate) listen: Option<SocketAddr>,
    pub(super) key: Option<Key>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Key(Arc<SecretBox<[u8; KEY_BYTES]>>);

impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD.decode(text.trim()).ok().and_then(|bytes| <[u8; KEY_BYTES]>::try_from(bytes).ok());
        // To ESPHome, a key of zeros stands for none, so anyone may try it.
        let bytes = bytes.filter(|bytes| *bytes != [0; KEY_BYTES]);
        let bytes = bytes.ok_or("it must be 32 random bytes in Base64, as `openssl rand -base64 32` prints")?;
        Ok(Self(SecretBox::new(Box::new(bytes)).into()))
    }
}

impl Key {
    pub(super) fn bytes(&self) -> &[u8; KEY_BYTES] {
        self.0.expose_secret()
    }
}

/// As `esphome.key` is written.
pub(crate) fn new_key() -> Result<String> {
    let mut bytes = [0; KEY_BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::new(format!("cannot make a key: {cause}"), "set esphome.key"))?;
    Ok(BASE64_STANDARD.encode(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_32_bytes_that_are_not_all_zero() {
        assert!(Key::try_from(format!(" {}\n", new_key().unwrap())).is_ok());
        let wrong = ["".into(), "a password".into(), BASE64_STANDARD.encode([1; 31]), BASE64_STANDARD.encode([0; 32])];
        assert!(wrong.into_iter().all(|text: String| Key::try_from(text).is_err()));
    }
}
