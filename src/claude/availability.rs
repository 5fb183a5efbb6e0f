//! Whether Claude may be asked now: not while it is failing, and not past the daily cap. Both outlive the process,
//! and both still hold within it if the store cannot be used.

use std::time::Duration;

use jiff::{Timestamp, civil::Date};
use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;

use super::{
    breaker::{self, Gate},
    client::{Client, Fault},
};
use crate::{
    error::Error,
    store::{Outage, Store},
    turn::{Events, Part},
};

const PROBE_WAIT: Duration = Duration::from_millis(1500);
const WARM_WAIT: Duration = Duration::from_secs(5);

pub(super) struct Availability {
    store: Store,
    events: Events,
    model: String,
    daily_cap: f64,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// `None` until it has been read from the store.
    outage: Option<Outage>,
    day: Date,
    spent: f64,
}

impl Availability {
    pub(super) fn new(store: Store, events: Events, model: &str, daily_cap: f64) -> Self {
        events.report(Part::Claude, None);
        Self { store, events, model: model.into(), daily_cap, known: Mutex::default() }
    }

    /// `unsettled` is what this turn has cost so far.
    pub(super) async fn admits(&self, client: &Client, today: Date, unsettled: f64, deadline: Instant) -> bool {
        let stored = self.store.spent(today).await.unwrap_or(0.0);
        if self.update_spent(today, |spent| spent.max(stored)) + unsettled >= self.daily_cap {
            let cap = self.daily_cap;
            let what = format!("Claude has cost ${cap} on {today}, so the rules carry on alone");
            self.events.report(Part::Claude, Some(Error::new(what, "raise claude.daily_cap_usd")));
            return false;
        }
        match breaker::gate(&self.outage(client).await, Timestamp::now()) {
            Gate::Open => true,
            Gate::Shut => false,
            Gate::Probe => self.probe(client, deadline.min(Instant::now() + PROBE_WAIT)).await,
        }
    }

    /// Opens a connection, and if a rest is over, finds out whether Claude is back.
    pub(super) async fn warm(&self, client: &Client) {
        let deadline = Instant::now() + WARM_WAIT;
        match breaker::gate(&self.outage(client).await, Timestamp::now()) {
            Gate::Open => drop(client.probe(&self.model, deadline).await),
            Gate::Probe => drop(self.probe(client, deadline).await),
            Gate::Shut => {}
        }
    }

    /// Only a message that succeeds clears the failures, since the models may answer while messages do not.
    async fn probe(&self, client: &Client, deadline: Instant) -> bool {
        match client.probe(&self.model, deadline).await {
            // A gateway may not list models at all, and a bad key fails at once anyway.
            Err(fault) if !fault.lasting => {
                self.failed(client, fault).await;
                false
            }
            _ => {
                self.known().outage.get_or_insert_default().resting_until = None;
                true
            }
        }
    }

    pub(super) async fn succeeded(&self, client: &Client) {
        self.events.report(Part::Claude, None);
        if self.outage(client).await != Outage::default() {
            tracing::info!("Claude is back");
            self.set_outage(client, Outage::default(), true).await;
        }
    }

    pub(super) async fn failed(&self, client: &Client, fault: Fault) {
        self.events.report(Part::Claude, Some(fault.error));
        let told = if fault.lasting { Some(breaker::LASTING_REST) } else { fault.wait };
        let outage = breaker::after_failure(&self.outage(client).await, Timestamp::now(), told);
        // A mended key must work at once after a restart.
        self.set_outage(client, outage, !fault.lasting).await;
    }

    pub(super) async fn spend(&self, today: Date, dollars: f64) {
        self.update_spent(today, |spent| spent + dollars);
        if let Err(error) = self.store.spend(today, dollars).await {
            tracing::warn!("Claude's cost will be forgotten at a restart: {error}");
        }
    }

    fn update_spent(&self, today: Date, change: impl FnOnce(f64) -> f64) -> f64 {
        let mut known = self.known();
        (known.day, known.spent) = (today, change(if known.day == today { known.spent } else { 0.0 }));
        known.spent
    }

    async fn outage(&self, client: &Client) -> Outage {
        if let Some(outage) = self.known().outage {
            return outage;
        }
        let stored = self.store.outage(self.endpoint(client)).await.unwrap_or_default();
        *self.known().outage.get_or_insert(stored)
    }

    async fn set_outage(&self, client: &Client, outage: Outage, lasts_a_restart: bool) {
        self.known().outage = Some(outage);
        if lasts_a_restart && let Err(error) = self.store.set_outage(self.endpoint(client), outage).await {
            tracing::debug!("{error}");
        }
    }

    /// Hashed, as an address may hold a password.
    fn endpoint(&self, client: &Client) -> Vec<u8> {
        use sha2::Digest;
        sha2::Sha256::digest(format!("{} {}", client.base, self.model)).to_vec()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock()
    }
}
