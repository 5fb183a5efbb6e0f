//! Has Home Assistant run one of the user's own sentences. It is sent once, whatever comes of it.

use std::time::Duration;

use tokio::time::Instant;

use super::Origin;
use crate::{
    hass::{Client, Fault},
    plan::{Failure, HandOver, StepOutcome, Verdict},
};

/// Home Assistant answers only when the automation has ended.
const REPLY_WAIT: Duration = Duration::from_secs(10);
const MAX_REPLY_CHARS: usize = 2000;

pub(super) async fn run(hass: &Client, sentence: &HandOver, origin: &Origin, deadline: Instant) -> StepOutcome {
    let sent = hass.hand_over(sentence, origin.asker.area.as_ref(), deadline.min(Instant::now() + REPLY_WAIT)).await;
    let verdict = match &sent {
        Ok(response) if !response.failed => Verdict::Started,
        Err(Fault::NoAnswer) => Verdict::Unconfirmed,
        Err(Fault::NotSent(_)) => Verdict::Failed(Failure::Offline),
        Ok(_) | Err(_) => Verdict::Failed(Failure::Error),
    };
    let reply = sent.ok().map(|response| response.speech.chars().take(MAX_REPLY_CHARS).collect());
    StepOutcome::HandedOver { verdict, reply }
}
