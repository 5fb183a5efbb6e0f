//! Small facts kept in files of their own, so that they outlive a crash and a damaged database alike.

use serde::{Serialize, de::DeserializeOwned};

use super::Store;
use crate::{
    error::{Error, Result},
    files,
};

const MOST_BYTES: u64 = 1 << 20;

impl Store {
    /// The default if there is no such file, or it is damaged.
    pub(crate) fn recall<T: DeserializeOwned + Default>(&self, file: &str) -> T {
        let bytes = self.path(file).and_then(|path| files::read(&path, MOST_BYTES));
        bytes.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(crate) async fn remember(&self, file: &str, value: &impl Serialize) -> Result<()> {
        let (path, text) = (self.path(file)?, serde_json::json!(value).to_string());
        let writing = tokio::task::spawn_blocking(move || files::replace(&path, text.as_bytes()));
        writing.await.map_err(|_| Error::new("a write to the data folder stopped", "try again"))?
    }
}
