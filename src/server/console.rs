//! The console's files, which are part of the binary. They are served without a token, so they must hold nothing of
//! the home.

use axum::{Router, http::header, response::IntoResponse, routing::get};

/// Only the bridge's own files load, and no string can become markup or script. Home Assistant's ingress shows the page
/// in a frame of its own origin.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! files {
    ($($kind:literal: $($name:literal),+;)+) => {
        [$($((concat!("/console/", $name), $kind, include_str!(concat!("console/", $name)))),+),+]
    };
}

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let page = ("/", "text/html; charset=utf-8", include_str!("console/index.html"));
    let files = files! {
        "image/svg+xml": "logo.svg";
        "text/css; charset=utf-8": "activity.css", "base.css", "layout.css", "settings.css";
        "text/javascript; charset=utf-8": "api.js", "backup.js", "capture.js", "composer.js", "dom.js", "health.js",
            "history.js", "home.js", "main.js", "pages.js", "recorder.js", "removal.js", "rooms.js", "schedule.js",
            "sentences.js", "settings.js", "settings-fields.js", "settings-sound.js", "stream.js",
            "talk.js", "teach.js", "trace.js", "words.js";
    };
    let add = |routes: Router<S>, (path, kind, text)| routes.route(path, get(move || async move { file(kind, text) }));
    files.into_iter().chain([page]).fold(Router::new(), add)
}

fn file(kind: &'static str, text: &'static str) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // After an update, old and new modules must not meet.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, text)
}
