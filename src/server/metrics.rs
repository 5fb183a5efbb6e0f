//! Prometheus metrics, counted from the event stream. No label holds anything that was said.

use std::{
    sync::{Arc, atomic::AtomicU64},
    time::Instant,
};

use axum::{extract::State, http::header, response::IntoResponse};
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::{Metric, Registry},
};
use serde::Serialize;
use serde_json::json;
use tokio::sync::broadcast::{Receiver, error::RecvError};

use super::Api;
use crate::{
    device::audio,
    turn::{Event, Events, Record},
};

const SECONDS: [f64; 12] = [0.005, 0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 2.0, 5.0, 10.0, 30.0];

type Label = [(&'static str, String); 1];
type By<M> = Family<Label, M>;

pub(super) struct Metrics {
    registry: Registry,
    stages: By<Histogram>,
    outcomes: By<Counter>,
    understood: By<Counter>,
    wakes: Counter,
    cost: Counter<f64, AtomicU64>,
    tokens: By<Counter>,
    parts: By<Gauge>,
    dropped_audio: Counter<f64, AtomicU64>,
    missed_events: Counter,
}

impl Metrics {
    pub(super) fn start(events: &Events) -> Arc<Self> {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("voice_bridge");
        let all = &mut registry;
        let stages: By<Histogram> = Family::new_with_constructor(|| Histogram::new(SECONDS));
        let metrics = Arc::new(Self {
            stages: add(all, "stage_seconds", "The time that turns spent in each stage", stages),
            outcomes: add(all, "turns", "Turns by their outcome", By::default()),
            understood: add(all, "understood", "Turns by who understood them", By::default()),
            wakes: add(all, "wakes", "Wakes by the wake word, a button or a request", Counter::default()),
            cost: add(all, "claude_cost_usd", "What Claude has cost", Counter::default()),
            tokens: add(all, "claude_tokens", "Claude's tokens by their kind", By::default()),
            parts: add(all, "part_up", "Whether each part works", By::default()),
            dropped_audio: add(all, "dropped_audio_seconds", "Microphone sound that was lost", Counter::default()),
            missed_events: add(all, "missed_events", "Events that came too fast to be counted", Counter::default()),
            registry,
        });
        let (own, events) = (metrics.clone(), events.clone());
        crate::tasks::keep("the count of metrics", move || own.clone().count(events.subscribe()));
        metrics
    }

    async fn count(self: Arc<Self>, mut events: Receiver<(Instant, Event)>) {
        loop {
            match events.recv().await {
                Ok((_, Event::TurnEnded(record))) => self.count_turn(&record),
                Ok((_, Event::Woke { .. })) => _ = self.wakes.inc(),
                Ok(_) => {}
                Err(RecvError::Lagged(missed)) => _ = self.missed_events.inc_by(missed),
                Err(RecvError::Closed) => return,
            }
        }
    }

    fn count_turn(&self, record: &Record) {
        let took = &record.timings_ms;
        let stages = [
            ("transcribe", took.transcribe),
            ("understand", took.understand),
            ("execute", took.execute),
            ("total", took.total),
        ];
        // A typed turn is not a very fast transcription.
        for (stage, time) in stages.into_iter().filter(|(_, time)| !time.is_zero()) {
            self.stages.get_or_create(&label("stage", stage)).observe(time.as_secs_f64());
        }
        self.outcomes.get_or_create(&label("outcome", record.outcome)).inc();
        self.understood.get_or_create(&label("by", record.understood_by)).inc();
        if let Some(usage) = &record.claude {
            self.cost.inc_by(usage.cost_usd);
            let kinds =
                [("input", usage.input_tokens), ("cached", usage.cached_tokens), ("output", usage.output_tokens)];
            for (kind, tokens) in kinds {
                self.tokens.get_or_create(&label("kind", kind)).inc_by(tokens);
            }
        }
    }
}

pub(super) async fn report(State(api): State<Api>) -> impl IntoResponse {
    let metrics = &api.metrics;
    metrics.dropped_audio.inc_by(audio::take_dropped().as_secs_f64());
    for (part, fault) in api.events.health() {
        metrics.parts.get_or_create(&label("part", part)).set(fault.is_none().into());
    }
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = encode(&mut text, &metrics.registry);
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}

/// The value is spelled as in the JSON.
fn label(name: &'static str, value: impl Serialize) -> Label {
    [(name, json!(value).as_str().unwrap_or("nobody").into())]
}
