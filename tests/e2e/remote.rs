//! Whisper on another machine, played by small servers on loopback, and the local model when that fails.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread::JoinHandle,
};

use axum::{
    Json, Router,
    body::Bytes,
    http::{StatusCode, Uri},
    response::Redirect,
    routing::{MethodRouter, post},
};
use serde_json::{Value, json};

use crate::rig::{Bridge, Server, free_address, speech, wav};

const SAID: &str = "Turn on the kitchen light.";
/// Not what was said, so that it shows which engine was used.
const REMOTE_HEARS: &str = "Lock the back door.";

fn bridge(url: &str) -> Bridge {
    Bridge::alone().env("WHISPER_URL", url).set("whisper.threads", 1).set("understand.language", "en-GB")
}

/// What `SAID` is heard as each time, and the log.
fn transcribe(bridge: &Bridge, times: usize) -> (Vec<Value>, String) {
    let file = speech(SAID);
    let ended = bridge.exec(&[vec!["--json", "transcribe"], vec![file.to_str().unwrap(); times]].concat());
    let texts = ended.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["text"].take());
    (texts.collect(), ended.stderr)
}

#[track_caller]
fn falls_back(url: &str, because: &str) {
    let (heard, log) = transcribe(&bridge(url), 1);
    assert!(heard[0].as_str().unwrap().to_lowercase().contains("kitchen light") && log.contains(because), "{log}");
}

type Requests = Arc<Mutex<Vec<(Uri, Bytes)>>>;

fn webservice() -> (Server, Requests) {
    let requests = Requests::default();
    let seen = requests.clone();
    let answer = move |uri: Uri, body: Bytes| async move {
        seen.lock().unwrap().push((uri, body));
        Json(json!({"text": format!(" {REMOTE_HEARS}"), "segments": [], "language": "en"}))
    };
    (serve(post(answer)), requests)
}

fn serve(asr: MethodRouter) -> Server {
    Server::start(Router::new().route("/asr", asr))
}

/// Serves one utterance with `answer`, and gives back each event's type and data.
fn wyoming(answer: String) -> (String, JoinHandle<Vec<(Value, Value)>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("tcp://localhost:{}", listener.local_addr().unwrap().port());
    let serving = std::thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let mut events: Vec<(Value, Value)> = Vec::new();
        while events.last().is_none_or(|(kind, _)| kind != "audio-stop") {
            let header: Value = serde_json::from_str(&stream.by_ref().lines().next().unwrap().unwrap()).unwrap();
            let [data, _] = ["data_length", "payload_length"].map(|length| {
                let mut bytes = vec![0; header[length].as_u64().unwrap() as usize];
                stream.read_exact(&mut bytes).unwrap();
                bytes
            });
            events.push((header["type"].clone(), serde_json::from_slice(&data).unwrap()));
        }
        stream.get_mut().write_all(answer.as_bytes()).unwrap();
        events
    });
    (url, serving)
}

fn event(kind: &str, text: &str) -> String {
    format!("{}\n", json!({"type": kind, "data": {"text": text}}))
}

#[test]
fn the_webservice_gets_a_wav_file_and_no_proxy_does() {
    let ((server, requests), (proxy, proxied)) = (webservice(), webservice());
    let bridge = bridge(&format!("{}/asr/", server.url.replace("127.0.0.1", "localhost")));
    assert_eq!(transcribe(&bridge.env("http_proxy", &proxy.url).env("ALL_PROXY", &proxy.url), 1).0, [REMOTE_HEARS]);
    assert!(proxied.lock().unwrap().is_empty());

    let (uri, form) = requests.lock().unwrap().remove(0);
    assert_eq!(uri, "/asr?task=transcribe&language=en&output=json");
    let (head, file) = form.split_at(form.windows(4).position(|bytes| bytes == b"RIFF").unwrap());
    assert!(String::from_utf8_lossy(head).contains("name=\"audio_file\""));
    let local = Bridge::alone().set("whisper.threads", 1);
    let heard = local.exec(&["transcribe", &local.file("sent.wav", file)]);
    assert!(heard.stdout.to_lowercase().contains("kitchen light"), "{heard:?}");
}

#[test]
fn a_wyoming_service_gets_the_language_and_the_sound() {
    let (url, serving) = wyoming(event("transcript-chunk", "Lock") + &event("transcript", REMOTE_HEARS));
    assert_eq!(transcribe(&bridge(&url), 1).0, [REMOTE_HEARS]);
    let mut events = serving.join().unwrap();
    events.dedup();
    let format = json!({"rate": 16000, "width": 2, "channels": 1});
    assert_eq!(
        json!(events),
        json!([["transcribe", {"language": "en"}], ["audio-start", format], ["audio-chunk", format], ["audio-stop", {}]])
    );
}

#[test]
fn silence_is_not_sent() {
    let (server, requests) = webservice();
    let bridge = bridge(&server.url);
    assert!(bridge.exec(&["transcribe", &bridge.file("silence.wav", &wav(&[0; 16_000]))]).stdout.contains("no speech"));
    assert!(requests.lock().unwrap().is_empty());
}

#[test]
fn a_redirect_is_not_followed() {
    let (elsewhere, requests) = webservice();
    let redirect = Redirect::temporary(&format!("{}/asr", elsewhere.url));
    falls_back(&serve(post(|_: Bytes| async { redirect })).url, "307");
    assert!(requests.lock().unwrap().is_empty());
}

#[test]
fn the_local_model_stands_in_for_an_engine_that_fails() {
    falls_back(&format!("tcp://{}", free_address()), "refused");
    falls_back(&serve(post(|_: Bytes| async { "<html>" })).url, "is not whisper-asr-webservice's");
    falls_back(&serve(post(|_: Bytes| async { " ".repeat(2 << 20) })).url, "too long");
    falls_back(&serve(post(std::future::pending::<()>)).url, "did not answer");
    falls_back(&wyoming(event("error", "out of memory")).0, "out of memory");
    falls_back(&wyoming(event("transcript", &"on ".repeat(2000))).0, "too long");
    falls_back(&wyoming(String::new()).0, "hung up");
}

#[test]
fn the_local_model_is_loaded_only_when_it_is_needed() {
    // Loading is what finds out that the local model does not know a language.
    let unloadable = |url: &str| bridge(url).set("understand.language", "xx");
    assert_eq!(transcribe(&unloadable(&webservice().0.url), 2).0, [REMOTE_HEARS; 2]);

    let broken = serve(post(|_: Bytes| async { StatusCode::INTERNAL_SERVER_ERROR }));
    let ended = unloadable(&broken.url).exec(&["transcribe", speech(SAID).to_str().unwrap()]);
    assert!(ended.status == Some(1) && ended.stderr.contains("does not know the language"), "{ended:?}");
}
