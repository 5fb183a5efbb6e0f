//! Takes a turn for a client. It is stored before it is acknowledged, and it ends whether or not the client stays.

use std::time::Duration;

use axum::{
    Json,
    extract::{FromRequest, Query, Request, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::{sync::oneshot, time::timeout};

use super::{
    Api,
    body::{self, Object, Upload},
    history,
    problem::{Answer, Problem},
    queue,
};
use crate::{
    assistant::MAX_TEXT_CHARS,
    device::audio,
    error::Error,
    store::{Admission, Idempotency},
    turn::{Context, Part},
};

const MAX_NAME_CHARS: usize = 200;
const MAX_KEY_BYTES: usize = 200;
const STORE_WAIT: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Options {
    wait: Option<bool>,
    area: Option<String>,
    conversation: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Typed {
    text: String,
    area: Option<String>,
    conversation: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

enum Said<Sound> {
    Words(String),
    Recording(Sound),
}

/// A turn that has its place in the queue.
struct Order {
    said: Said<Vec<f32>>,
    context: Context,
    retry: Option<Idempotency>,
    wait: bool,
}

pub(super) async fn take(State(api): State<Api>, Query(options): Query<Options>, request: Request) -> Answer<Response> {
    let key = idempotency_key(request.headers())?;
    let (said, options) = read(request, options).await?;
    let retry = key.map(|key| Idempotency::new(&key, fingerprint(&said, &options).as_bytes()));
    let wait = options.wait.unwrap_or(true);
    let context = context(&api, options)?;
    let (place, said) = match said {
        Said::Words(text) => (queue::TYPED.enter().await?, Said::Words(text)),
        Said::Recording(_) if api.events.health().get(&Part::Models) != Some(&None) => {
            return Err(Error::new("the speech model is not loaded yet", "wait until /health gives 200").into());
        }
        Said::Recording(upload) => {
            // The place goes with the work, which a client that leaves cannot stop.
            let place = queue::RECORDED.enter().await?;
            let decoding = tokio::task::spawn_blocking(move || (place, upload.decode(audio::decode_command)));
            let (place, samples) = decoding.await.map_err(|_| stopped())?;
            (place, Said::Recording(samples.map_err(Problem::unusable)?))
        }
    };
    let ((tell, told), own) = (oneshot::channel(), api.clone());
    tokio::spawn(async move {
        carry_out(&own, Order { said, context, retry, wait }, tell).await;
        drop(place);
    });
    let turn = told.await.map_err(|_| stopped())??;
    let turn = if wait { history::once_ended(&api, turn).await? } else { turn };
    if turn["outcome"].is_null() {
        let location = format!("/api/v1/turns/{}", turn["id"].as_str().unwrap_or_default());
        return Ok((StatusCode::ACCEPTED, [(header::LOCATION, location)], Json(turn)).into_response());
    }
    Ok(Json(turn).into_response())
}

/// `tell` gets the turn: running if the client does not wait for it, or if an earlier request began it.
async fn carry_out(api: &Api, Order { said, mut context, retry, wait }: Order, tell: oneshot::Sender<Answer<Value>>) {
    // Only the database can keep the promise of a poll or of a safe retry. Other turns work without it.
    let needs_store = retry.is_some() || !wait;
    let text = if let Said::Words(text) = &said { text } else { "" };
    let stalled = |_| Err(Error::new("the database does not answer", "check the disk"));
    match timeout(STORE_WAIT, api.assistant.admit(text, &mut context, retry)).await.unwrap_or_else(stalled) {
        Ok(Admission::Repeat(turn)) => return drop(tell.send(Ok(history::settled(turn)))),
        Ok(Admission::Conflict) => {
            let (what, help) = ("that Idempotency-Key was used for another request", "use a new key for each command");
            return drop(tell.send(Err(Problem::new(StatusCode::CONFLICT, what, help))));
        }
        Err(error) if needs_store => return drop(tell.send(Err(error.into()))),
        Ok(Admission::New) | Err(_) => {}
    }
    let turn = async {
        match said {
            Said::Words(text) => api.assistant.ask(&text, &context).await,
            Said::Recording(samples) => api.assistant.hear(api.recordings.recognise(samples, &context), &context).await,
        }
    };
    if wait {
        let _ = tell.send(Ok(json!(turn.await)));
    } else {
        let _ = tell.send(Ok(json!({"id": context.id, "outcome": null})));
        turn.await;
    }
}

/// What was said, and the options with a JSON body's own laid over them.
async fn read(request: Request, options: Options) -> Answer<(Said<Upload>, Options)> {
    if Upload::is_in(&request) {
        return Ok((Said::Recording(Upload::read(request).await?), options));
    }
    let Object(Typed { text, area, conversation, dry_run }) = Object::from_request(request, &()).await?;
    body::words("text", &text, MAX_TEXT_CHARS)?;
    for (field, name) in [("area", &options.area), ("conversation", &options.conversation)] {
        body::within(field, name.as_deref().unwrap_or_default(), MAX_NAME_CHARS)?;
    }
    let (area, conversation) = (area.or(options.area), conversation.or(options.conversation));
    Ok((Said::Words(text), Options { area, conversation, dry_run: dry_run || options.dry_run, ..options }))
}

fn context(api: &Api, Options { area, conversation, dry_run, .. }: Options) -> Answer<Context> {
    // A form or a template leaves a field empty rather than out.
    let given = |field, name: Option<String>| {
        body::within(field, name.as_deref().unwrap_or_default(), MAX_NAME_CHARS)
            .map(|()| name.filter(|name| !name.trim().is_empty()))
    };
    let (area, conversation) = (given("area", area)?, given("conversation", conversation)?);
    let hass = api.assistant.hass();
    if let Some(name) = area.as_ref().filter(|name| hass.synced() && hass.home().area_named(name).is_none()) {
        let what = format!("Home Assistant has no area called {name}");
        return Err(Problem::unusable(Error::new(what, "/api/v1/home lists the areas")));
    }
    // No client can name a room's conversation, or that of a turn that gave none, so none can say yes for them.
    let conversation =
        conversation.map_or_else(|| format!("once {}", fastrand::u128(..)), |name| format!("api {name}"));
    Ok(Context { area, conversation, dry_run: dry_run || api.dry_run, ..Context::default() })
}

fn idempotency_key(headers: &HeaderMap) -> Answer<Option<String>> {
    let Some(key) = headers.get("idempotency-key").map(|key| key.as_bytes()) else { return Ok(None) };
    if !(1..=MAX_KEY_BYTES).contains(&key.len()) || !key.iter().all(u8::is_ascii_graphic) {
        let help = format!("use 1 to {MAX_KEY_BYTES} ASCII characters with no spaces, such as a UUID");
        return Err(Problem::bad("the Idempotency-Key is not valid", help));
    }
    Ok(Some(String::from_utf8_lossy(key).into()))
}

/// What makes two requests the same. The JSON's layout and `wait` do not count.
fn fingerprint(said: &Said<Upload>, options: &Options) -> String {
    let said = match said {
        Said::Words(text) => json!(text),
        Said::Recording(upload) => json!(Sha256::digest(&upload.bytes)[..]),
    };
    json!([said, options.area, options.conversation, options.dry_run]).to_string()
}

fn stopped() -> Error {
    Error::new("the turn stopped unexpectedly, and may have run", "look in the history, and report this with the log")
}
