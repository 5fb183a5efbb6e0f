//! Runs a script to its end for the sake of what it returns. It is sent once, whatever comes of it.

use std::time::Duration;

use tokio::time::Instant;

use crate::{
    hass::{Client, Fault},
    plan::{Call, CallOutcome, Delivery, Failure, Verdict},
};

const SCRIPT_WAIT: Duration = Duration::from_secs(8);

pub(super) async fn run(hass: &Client, call: &Call, deadline: Instant) -> CallOutcome {
    let result = hass.script_result(call, SCRIPT_WAIT.min(deadline.saturating_duration_since(Instant::now()))).await;
    let verdict = match &result {
        Ok(_) => Verdict::Started,
        Err(Fault::NoAnswer) => Verdict::Unconfirmed,
        Err(Fault::NotSent(_)) => Verdict::Failed(Failure::Offline),
        Err(_) => {
            // Home Assistant's message may quote a field, which is what someone said.
            tracing::warn!("a script failed; Home Assistant's log says why");
            Verdict::Failed(Failure::Error)
        }
    };
    let devices = call.entities.iter().map(|id| (id.clone(), verdict.clone())).collect();
    let delivery = Delivery { unsent: Vec::new(), error: super::call::refusal(&result) };
    CallOutcome { call: call.clone(), devices, before: Vec::new(), returned: result.ok(), delivery }
}
