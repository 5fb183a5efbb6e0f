//! Whether a turn can go on with Home Assistant as it is.

use super::{Pending, Turn};

impl Turn<'_> {
    pub(super) async fn has_what_it_needs(&self, _text: &str, _pending: Option<&Pending>) -> bool {
        self.parts.executor.hass.ready().await.inspect_err(|error| tracing::warn!("{error}")).is_ok()
    }
}
