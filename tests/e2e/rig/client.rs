//! A client of a bridge's HTTP API, with the token that `voice-bridge token` prints.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use reqwest::{RequestBuilder, header::HeaderMap};
use serde_json::{Value, json};

use super::{Bridge, DEADLINE, HTTP, RUNTIME, Turn, assert_mentions, wait_until};

pub struct Client {
    pub address: String,
    pub token: String,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// A body that is not JSON is a string here.
    pub body: Value,
}

/// The server-sent events from the moment that it was opened.
pub struct Following(BufReader<TcpStream>);

impl Client {
    pub fn of(bridge: &Bridge) -> Self {
        Self { address: bridge.address.clone(), token: bridge.exec(&["token"]).stdout }
    }

    /// `route` is a method and a path, which is under /api/v1 unless it starts with a slash.
    pub fn anonymous(&self, route: &str) -> RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        let prefix = if path.starts_with('/') { "" } else { "/api/v1/" };
        HTTP.request(method.parse().unwrap(), format!("http://{}{prefix}{path}", self.address))
    }

    pub fn request(&self, route: &str) -> RequestBuilder {
        self.anonymous(route).bearer_auth(&self.token)
    }

    #[track_caller]
    pub fn call(&self, route: &str) -> Reply {
        Reply::to(self.request(route))
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.call(&format!("GET {path}")).is(200).body
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(&format!("POST {path}")).json(&body))
    }

    #[track_caller]
    pub fn ask(&self, text: &str) -> Turn {
        self.post("turns", json!({"text": text})).turn()
    }

    /// A bridge learns only after its start that it has no speaker, and then stops offering alarms.
    #[track_caller]
    pub fn knows_it_cannot_ring(&self) {
        self.room_reaches("local", "idle");
        super::wait_until("no alarm is offered", || !self.get("sentences").to_string().contains("Wake me"));
    }

    #[track_caller]
    pub fn room_reaches(&self, name: &str, state: &str) {
        super::wait_until(&format!("{name} is {state}"), || {
            self.get("rooms")["rooms"]
                .as_array()
                .unwrap()
                .iter()
                .any(|room| room["name"] == name && room["state"] == state)
        });
    }

    /// Polls a turn until it has ended.
    #[track_caller]
    pub fn ended(&self, id: &Value) -> Turn {
        let turn = || self.get(&format!("turns/{}", id.as_str().unwrap()));
        wait_until("the turn ends", || !turn()["outcome"].is_null());
        Turn(turn())
    }

    /// A connection on which just this has been sent.
    pub fn raw(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    pub fn follow(&self, query: &str) -> Following {
        // HTTP/1.0, whose bodies do not come in chunks.
        let request = format!("GET /api/v1/events{query} HTTP/1.0\r\nAuthorization: Bearer {}\r\n\r\n", self.token);
        let mut following = Following(BufReader::new(self.raw(&request)));
        following.after(": open");
        following
    }
}

impl Following {
    /// The data of the next event with this name.
    #[track_caller]
    pub fn next(&mut self, name: &str) -> Value {
        self.after(&format!("event: {name}"));
        serde_json::from_str(&self.after("data: ")).unwrap()
    }

    #[track_caller]
    fn after(&mut self, start: &str) -> String {
        let began = std::time::Instant::now();
        let mut lines = (&mut self.0).lines().map_while(Result::ok).take_while(|_| began.elapsed() < DEADLINE);
        lines.find_map(|line| line.strip_prefix(start).map(str::to_owned)).unwrap_or_else(|| panic!("no {start:?}"))
    }
}

impl Reply {
    #[track_caller]
    pub fn to(request: RequestBuilder) -> Self {
        Self::if_any(request).unwrap()
    }

    pub fn if_any(request: RequestBuilder) -> reqwest::Result<Self> {
        RUNTIME.block_on(async {
            let reply = request.send().await?;
            let (status, headers, text) = (reply.status().as_u16(), reply.headers().clone(), reply.text().await?);
            Ok(Self { status, headers, body: serde_json::from_str(&text).unwrap_or(text.into()) })
        })
    }

    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        self
    }

    #[track_caller]
    pub fn turn(self) -> Turn {
        Turn(self.is(200).body)
    }

    /// The reason has these words, and comes with advice.
    #[track_caller]
    pub fn refuses(self, status: u16, words: &str) -> Self {
        let reply = self.is(status);
        assert!(reply.body["help"].as_str().is_some_and(|help| !help.is_empty()), "{}", reply.body);
        assert_mentions(reply.body["error"].as_str().unwrap(), words);
        reply
    }
}
