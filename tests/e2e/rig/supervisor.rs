//! A stand-in for the Supervisor of Home Assistant OS, in front of the real Home Assistant and of one app.
//! It takes only the app's token, which Home Assistant itself would refuse.

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{
        Request, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use futures_util::{SinkExt, StreamExt, stream};
use serde_json::{Value, json};
use tokio_tungstenite::connect_async;

use super::{HTTP, Home, Server};

pub struct Supervisor {
    server: Server,
    shared: Arc<Shared>,
}

struct Shared {
    core: String,
    core_token: String,
    app: String,
    discoveries: Mutex<Vec<Value>>,
    options: Mutex<Value>,
}

impl Supervisor {
    pub const TOKEN: &str = "the-token-of-the-app";
    pub const INGRESS: &str = "/api/hassio_ingress/abc";

    /// `app` is the URL that ingress leads to. The page at `/` shows it in a frame.
    pub fn start(home: &Home, app: String) -> Self {
        let (core, core_token) = (home.url().into(), home.token().into());
        let options = Mutex::new(json!({"area": "Kitchen"}));
        let shared = Arc::new(Shared { core, core_token, app, discoveries: Mutex::default(), options });
        let panel = Html(format!("<iframe src='{}/' width=1100 height=700></iframe>", Self::INGRESS));
        let routes = Router::new()
            .route("/", get(panel))
            .route("/discovery", post(discover))
            .route("/addons/self/info", get(info))
            .route("/addons/self/options", post(save_options))
            .route("/core/websocket", get(socket))
            .fallback(forward);
        Self { server: Server::start(routes.with_state(shared.clone())), shared }
    }

    pub fn address(&self) -> &str {
        self.server.url.trim_start_matches("http://")
    }

    /// As the app's Configuration tab shows them.
    pub fn options(&self) -> Value {
        self.shared.options.lock().unwrap().clone()
    }

    /// Those that it accepted. It is away for the first.
    pub fn discoveries(&self) -> Vec<Value> {
        self.shared.discoveries.lock().unwrap().iter().skip(1).cloned().collect()
    }
}

fn is_the_app(headers: &HeaderMap) -> bool {
    headers.get(header::AUTHORIZATION).is_some_and(|value| *value == format!("Bearer {}", Supervisor::TOKEN))
}

async fn discover(State(shared): State<Arc<Shared>>, headers: HeaderMap, Json(message): Json<Value>) -> Response {
    if !is_the_app(&headers) {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    let mut discoveries = shared.discoveries.lock().unwrap();
    discoveries.push(message);
    match discoveries.len() {
        1 => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        _ => Json(json!({"result": "ok", "data": {"uuid": "0"}})).into_response(),
    }
}

async fn info(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> Result<Json<Value>, StatusCode> {
    let info = json!({"result": "ok", "data": {"options": *shared.options.lock().unwrap()}});
    is_the_app(&headers).then_some(Json(info)).ok_or(StatusCode::UNAUTHORIZED)
}

async fn save_options(State(shared): State<Arc<Shared>>, headers: HeaderMap, Json(mut body): Json<Value>) -> Response {
    if !is_the_app(&headers) {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    *shared.options.lock().unwrap() = body["options"].take();
    Json(json!({"result": "ok", "data": {}})).into_response()
}

async fn socket(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(move |app| async move {
        relay(app, shared).await;
    })
}

async fn relay(mut app: WebSocket, shared: Arc<Shared>) -> Option<()> {
    let (mut core, _) = connect_async(shared.core.replace("http", "ws") + "/api/websocket").await.ok()?;
    loop {
        tokio::select! {
            message = core.next() => app.send(Message::text(message?.ok()?.to_text().ok()?)).await.ok()?,
            message = app.recv() => {
                let text = message?.ok()?.to_text().ok()?.replace(Supervisor::TOKEN, &shared.core_token);
                core.send(text.into()).await.ok()?;
            }
        }
    }
}

async fn forward(State(shared): State<Arc<Shared>>, request: Request) -> Result<Response, StatusCode> {
    let (request, body) = request.into_parts();
    let (path, mut headers) = (request.uri.to_string(), request.headers);
    let url = match (path.strip_prefix("/core/api/"), path.strip_prefix(Supervisor::INGRESS)) {
        (Some(_), _) if !is_the_app(&headers) => return Err(StatusCode::UNAUTHORIZED),
        (Some(path), _) => {
            headers.insert(header::AUTHORIZATION, format!("Bearer {}", shared.core_token).parse().unwrap());
            format!("{}/api/{path}", shared.core)
        }
        (_, Some(path)) => {
            headers.insert("x-ingress-path", Supervisor::INGRESS.parse().unwrap());
            format!("{}{path}", shared.app)
        }
        _ => return Err(StatusCode::NOT_FOUND),
    };
    let body = to_bytes(body, usize::MAX).await.map_err(|_| StatusCode::BAD_REQUEST)?;
    let answer = HTTP.request(request.method, url).headers(headers).body(body).send().await;
    let answer = answer.map_err(|_| StatusCode::BAD_GATEWAY)?;
    let (status, mut headers) = (answer.status(), answer.headers().clone());
    headers.remove(header::TRANSFER_ENCODING);
    let chunks = stream::try_unfold(answer, |mut answer| async move {
        answer.chunk().await.map(|chunk| chunk.map(|chunk| (chunk, answer)))
    });
    Ok((status, headers, Body::from_stream(chunks)).into_response())
}
