//! Tries a node's way to its bridge, for `setup` and `doctor`. It never joins, so it displaces no room.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use tokio::time::timeout;
use tokio_tungstenite::{
    client_async_tls_with_config,
    tungstenite::{self, ClientRequestBuilder},
};

use super::NODE_PATH;
use crate::{
    error::{Error, Result},
    wyoming::settings::BridgeAddress,
};

const WAIT: Duration = Duration::from_secs(10);

impl BridgeAddress {
    /// Gives the host and port. With no token, it is enough that a bridge asks for one.
    pub(crate) async fn probe(&self, token: Option<&SecretString>) -> Result<String> {
        let place = &self.place;
        let unreachable = |cause: String| {
            let help = "check the address, that the bridge runs, and that its server.listen is \"0.0.0.0:8080\"";
            Error::new(format!("no bridge answers at {place}: {cause}"), help)
        };
        let url = format!("{}://{place}{NODE_PATH}", if self.secure { "wss" } else { "ws" });
        let mut request = ClientRequestBuilder::new(url.parse().map_err(|_| unreachable("it is no address".into()))?);
        if let Some(token) = token {
            request = request.with_header("Authorization", format!("Bearer {}", token.expose_secret()));
        }
        let stream = place.dial().await.map_err(|cause| unreachable(cause.to_string()))?;
        let opened = timeout(WAIT, client_async_tls_with_config(request, stream, None, None)).await;
        let status = match opened.map_err(|cause| unreachable(cause.to_string()))? {
            Ok((_, answer)) => answer.status(),
            Err(tungstenite::Error::Http(answer)) => answer.status(),
            Err(cause) => return Err(unreachable(cause.to_string())),
        };
        match (status.as_u16(), token) {
            // A bridge that is still starting has looked at the token already.
            (401, None) | (101 | 503, Some(_)) => Ok(place.to_string()),
            (401, Some(_)) => Err(Error::new(
                format!("the bridge at {place} refused the token"),
                "give the bridge's node.token, or what `voice-bridge token` prints there",
            )),
            _ => Err(unreachable(format!("something else answered, with status {status}"))),
        }
    }
}
