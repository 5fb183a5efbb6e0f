//! How a request is refused: JSON that says what is wrong and what to do. It must never hold a secret.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;

use crate::error::Error;

pub(super) const SEE_DESCRIPTION: &str = "see /api/v1/openapi.json";
/// A reason may quote what was sent, which can be long.
const LONGEST_REASON: usize = 400;

pub(super) type Answer<T> = Result<T, Problem>;

#[derive(Debug)]
pub(super) struct Problem(pub(super) StatusCode, pub(super) Error);

impl Problem {
    pub(super) fn new(status: StatusCode, what: impl Into<String>, help: impl Into<String>) -> Self {
        Self(status, Error::new(what, help))
    }

    pub(super) fn bad(what: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, what, help)
    }

    pub(super) fn missing(what: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, what, help)
    }

    /// The request is well formed, and cannot work.
    pub(super) fn unusable(error: Error) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, error)
    }

    pub(super) fn busy(what: impl Into<String>) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, what, "this request did nothing, so send it again in a moment")
    }
}

/// A part of the bridge is at fault, and not the request.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let Self(status, error) = self;
        let what: String = error.what.chars().take(LONGEST_REASON).collect();
        let mut response = (status, Json(json!({"error": what, "help": error.help}))).into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

/// axum refuses a bad path or query in plain text.
pub(super) async fn as_json(response: Response) -> Response {
    let kind = response.headers().get(header::CONTENT_TYPE);
    if !response.status().is_client_error() || !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/plain")) {
        return response;
    }
    let status = response.status();
    let reason = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    Problem::new(status, String::from_utf8_lossy(&reason), SEE_DESCRIPTION).into_response()
}
