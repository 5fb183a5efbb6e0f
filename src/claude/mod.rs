//! Text and the home to a `Plan`, through the Messages API, within 10 seconds a turn.
//! Only words and exposed entities leave the house, and what comes back is trusted no further than any plan.

mod answer;
mod availability;
mod breaker;
mod client;
mod model;
mod prompt;
mod settings;
mod translation;

use std::{sync::Arc, time::Duration};

use jiff::civil::Date;
use tokio::time::Instant;

use crate::{
    error::Result,
    store::Store,
    turn::{Events, Usage},
};
pub(crate) use answer::Answer;
use availability::Availability;
use client::{Client, Fault};
pub(crate) use prompt::{Brief, Note, Question};
pub(crate) use settings::Settings;

const TURN_WAIT: Duration = Duration::from_secs(10);
/// With less time than this, a request would only count as a failure.
const SHORTEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Claude(Arc<Parts>);

struct Parts {
    client: Client,
    brief: Brief,
    availability: Availability,
}

/// One turn's dealings with Claude: how long it may still wait, and what it has cost.
pub(crate) struct Account {
    left: Duration,
    pub(crate) ends: Instant,
    /// In the home's time zone.
    pub(crate) today: Date,
    pub(crate) usage: Usage,
    /// The body of each request.
    sent: Vec<String>,
}

impl Account {
    pub(crate) fn new(ends: Instant, today: Date) -> Self {
        Self { left: TURN_WAIT, ends, today, usage: Usage::default(), sent: Vec::new() }
    }

    /// Takes over the account of a request that ran at the same time.
    pub(crate) fn merge(&mut self, beside: &Self) {
        self.left = self.left.min(beside.left);
        self.usage.add(&beside.usage);
        self.sent.extend_from_slice(&beside.sent);
    }

    /// What each request said, without the instructions and the list of the home that all of them share.
    pub(crate) fn messages(&self) -> Vec<String> {
        let bodies = self.sent.iter().filter_map(|body| body.parse::<serde_json::Value>().ok());
        bodies.filter_map(|body| body["messages"][0]["content"].as_str().map(str::to_owned)).collect()
    }
}

impl Claude {
    /// `None` without a key.
    pub(crate) fn new(settings: &Settings, language: &str, store: Store, events: Events) -> Result<Option<Self>> {
        let Some(key) = &settings.api_key else { return Ok(None) };
        let brief = settings.brief(language);
        let availability = Availability::new(store, events, &brief.model.name, settings.daily_cap_usd.0);
        Ok(Some(Self(Arc::new(Parts { client: Client::new(settings, key)?, brief, availability }))))
    }

    /// Returns at once.
    pub(crate) fn warm(&self) {
        let parts = self.0.clone();
        tokio::spawn(async move { parts.availability.warm(&parts.client).await });
    }

    /// The answer, and its text as Claude wrote it. `request` is built only if Claude is to be asked.
    /// `said` is all that the speaker has said in this conversation.
    pub(crate) async fn ask(
        &self,
        request: impl FnOnce(&Brief) -> String,
        said: &str,
        account: &mut Account,
    ) -> Option<(Answer, String)> {
        let read = |text: Option<String>| match text {
            Some(text) => Some((answer::read(&text, said)?, text)),
            None => Some((Answer::Declines, String::new())),
        };
        self.exchange(request, read, account).await
    }

    pub(crate) async fn translate(&self, phrases: &[&str], account: &mut Account) -> Option<Vec<String>> {
        let read = |text: Option<String>| translation::read(&text?, phrases.len());
        self.exchange(|brief| translation::request(brief, phrases), read, account).await
    }

    /// Adds a turn's cost to the day's. It comes last, so that no device waits for the disk.
    pub(crate) async fn settle(&self, account: &Account) {
        if account.usage.cost_usd > 0.0 {
            self.0.availability.spend(account.today, account.usage.cost_usd).await;
        }
    }

    /// `read` is given `None` for a refusal.
    async fn exchange<T>(
        &self,
        request: impl FnOnce(&Brief) -> String,
        read: impl FnOnce(Option<String>) -> Option<T>,
        account: &mut Account,
    ) -> Option<T> {
        let Parts { client, brief, availability } = &*self.0;
        let began = Instant::now();
        let deadline = account.ends.min(began + account.left);
        if deadline < began + SHORTEST_WAIT
            || !availability.admits(client, account.today, account.usage.cost_usd, deadline).await
        {
            return None;
        }
        let body = request(brief);
        let message = client.create(&body, deadline).await;
        account.sent.push(body);
        account.left = account.left.saturating_sub(began.elapsed());
        account.usage.add(
            &message.as_ref().map_or(Usage { requests: 1, ..Usage::default() }, |message| usage(&message.usage, brief)),
        );
        match message.and_then(|message| read(message.text()?).ok_or_else(|| Fault::garbled("does not fit the schema")))
        {
            Ok(read) => {
                availability.succeeded(client).await;
                Some(read)
            }
            Err(fault) => {
                availability.failed(client, fault).await;
                None
            }
        }
    }
}

fn usage(tokens: &model::Tokens, brief: &Brief) -> Usage {
    let count = |tokens: Option<u32>| u64::from(tokens.unwrap_or(0));
    Usage {
        requests: 1,
        input_tokens: u64::from(tokens.input_tokens) + count(tokens.cache_creation_input_tokens),
        cached_tokens: count(tokens.cache_read_input_tokens),
        output_tokens: tokens.output_tokens.into(),
        cost_usd: brief.model.dollars(tokens),
    }
}
