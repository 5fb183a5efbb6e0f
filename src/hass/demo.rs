//! What `eval` needs from the demo home: its own services, and Assist's answer to a sentence.
//! It goes over the link's own socket, so `Home` has seen every change by the time a result arrives.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout;

use super::{Client, Fault, Status};

/// Assist loads its grammar for the first sentence, and a large home takes a while to replace.
const WAIT: Duration = Duration::from_secs(60);

impl Client {
    /// Calls a service of the `demo_home` component, and gives its response.
    pub(crate) async fn demo(&self, service: &str, data: &Value) -> Result<Value, Fault> {
        let message = json!({"type": "call_service", "domain": "demo_home", "service": service,
            "service_data": data, "return_response": true});
        let response = self.send(message).await?.get_mut("response").map(Value::take).unwrap_or_default();
        // Unlike a turn, a score must never go on with the home as it was.
        let mut status = self.0.status.subscribe();
        let synced = timeout(WAIT, status.wait_for(|status| matches!(status, Status::Up { stale: false, .. }))).await;
        synced.map(|_| response).map_err(|_| Fault::NoAnswer)
    }

    /// Says a sentence to Assist through `device`, in a new conversation. It acts, with none of our checks.
    pub(crate) async fn ask_assist(&self, text: &str, device: Option<&str>) -> Result<Value, Fault> {
        self.send(json!({"type": "conversation/process", "agent_id": "conversation.home_assistant",
            "language": "en", "text": text, "device_id": device}))
            .await
    }

    async fn send(&self, message: Value) -> Result<Value, Fault> {
        let socket = self.socket().ok_or_else(|| Fault::NotSent("there is no WebSocket connection".into()))?;
        socket.request_within(message, WAIT).await
    }
}
