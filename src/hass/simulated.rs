//! A client whose requests are answered in this process. No traffic leaves it.

use serde_json::Value;

use super::{Client, Fault, Settings, Socket, Status, Transport, settings::Address};
use crate::{error::Result, home::Home};

impl Client {
    /// `answer` gets each WebSocket request, and the home to change as Home Assistant's events would.
    pub(crate) fn simulated(
        mut answer: impl FnMut(&Value, &mut Home) -> std::result::Result<Value, Fault> + Send + 'static,
    ) -> Result<Self> {
        // With a scheme that is not HTTP's, a REST request fails before it is sent.
        let (url, token) = (Some(Address("simulated:".into())), Some("none".into()));
        let settings = Settings { url, token, transport: Transport::Websocket, ..Settings::default() };
        let client = Self::unlinked(&settings, None)?;
        let home = client.0.home.clone();
        let socket = Socket::answered_by(move |request| {
            let mut result = Err(Fault::NoAnswer);
            home.send_modify(|home| result = answer(&request, home));
            result
        });
        client.0.status.send_replace(Status::Up { socket: Some(socket), stale: false });
        Ok(client)
    }
}
