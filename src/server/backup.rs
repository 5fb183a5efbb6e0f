//! Making and restoring a backup. No secret can be read this way, and the settings file, which may name programs, is
//! never written.

use std::time::Duration;

use axum::{
    Json,
    extract::{Query, Request, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Deserialize;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{
    Api, body,
    problem::{Answer, Problem},
};
use crate::{
    backup::{self, Backup, Restored},
    error::Error,
};

const UPLOAD_WAIT: Duration = Duration::from_secs(120);

/// One at a time, since each holds the whole history in memory.
static PLACE: Semaphore = Semaphore::const_new(1);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Options {
    #[serde(default)]
    dry_run: bool,
}

pub(super) async fn download(State(api): State<Api>) -> Answer<impl IntoResponse> {
    let name = format!("attachment; filename=\"voice-bridge-{}.zip\"", api.assistant.hass().home().now().date());
    let bytes =
        alone(take_place()?, async move { Ok(backup::make(api.assistant.store(), None, false).await?) }).await?;
    Ok(([(header::CONTENT_TYPE, "application/zip".into()), (header::CONTENT_DISPOSITION, name)], bytes))
}

pub(super) async fn restore(
    State(api): State<Api>,
    Query(options): Query<Options>,
    request: Request,
) -> Answer<Json<Restored>> {
    if !matches!(body::media_type(request.headers()).as_str(), "application/zip" | "application/octet-stream") {
        let help = "send `Content-Type: application/zip`";
        return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "the body's type is not known here", help));
    }
    let place = take_place()?;
    let bytes = body::read(request.into_body(), backup::MAX_BYTES, UPLOAD_WAIT, |_| Ok(())).await?;
    alone(place, async move {
        let backup = Backup::read(bytes).await.map_err(Problem::unusable)?.without_the_api_token();
        let restored = backup.restore(api.assistant.store(), options.dry_run || api.dry_run).await?;
        api.assistant.recall_lessons().await?;
        Ok(Json(restored))
    })
    .await
}

fn take_place() -> Answer<SemaphorePermit<'static>> {
    PLACE.try_acquire().map_err(|_| Problem::busy("another backup is being made or restored"))
}

/// On a task of its own, so that a client that goes away neither breaks it off nor frees its place.
async fn alone<T: Send + 'static>(
    place: SemaphorePermit<'static>,
    work: impl Future<Output = Answer<T>> + Send + 'static,
) -> Answer<T> {
    let task = tokio::spawn(async move {
        let _place = place;
        work.await
    });
    task.await.map_err(|_| Error::new("the work on the backup stopped", "try again"))?
}
