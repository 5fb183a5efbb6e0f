//! Requests that are wrong, slow or too many, and a data folder that cannot be written.

use std::io::Read;

use super::*;
use crate::rig::{Bridge, free_address, wav};

fn rest_of(mut stream: std::net::TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_bad_request_gets_its_reason_and_a_slow_client_blocks_no_one() {
    let bridge = Bridge::alone().env("HA_URL", free_address()).env("HA_TOKEN", "unused");
    let token_file = bridge.file("token", b"\xEF\xBB\xBFsesame\r\n");
    let bridge = bridge.env("VOICE_BRIDGE_API_TOKEN_FILE", token_file);
    let (running, api) = (bridge.start(&["run"]), Client::of(&bridge));
    running.logged("the console is at");
    assert_eq!(api.token, "sesame");

    // More than there is room for. They push out each other, but not a client that has shown the token.
    let mut events = api.follow("");
    let dawdlers: Vec<_> = (0..300).map(|_| api.raw("GET /health HTT")).collect();
    let head = "POST /api/v1/turns HTTP/1.1\r\nAuthorization: Bearer sesame\r\nContent-Type: application/json";
    let unfinished = api.raw(&format!("{head}\r\nContent-Length: 9\r\n\r\n{{"));

    for (path, methods) in api.get("openapi.json")["paths"].as_object().unwrap().iter().filter(|it| it.0 != "/health") {
        for method in methods.as_object().unwrap().keys() {
            let request = || api.anonymous(&format!("{} {path}", method.to_uppercase()));
            Reply::to(request()).refuses(401, "needs the API token");
            Reply::to(request().bearer_auth("sesam")).refuses(401, "not the API token");
            Reply::to(request().bearer_auth("sesame").header("origin", "http://other.test")).refuses(403, "site");
        }
    }
    let preflight = Reply::to(api.anonymous("OPTIONS turns").header("origin", "http://other.test")).is(401);
    assert!(!preflight.headers.contains_key("access-control-allow-origin"));
    assert_eq!(preflight.headers["x-content-type-options"], "nosniff");
    Reply::to(api.anonymous("GET /")).is(200);

    let part = |name| {
        let health = api.call("GET /health").is(503).body;
        health["parts"].as_array().unwrap().iter().find(|part| part["part"] == name).unwrap().clone()
    };
    wait_until("all have reported", || part("models")["state"] == "ok" && part("home_assistant")["fix"].is_string());
    assert_eq!(Reply::to(api.anonymous("GET /health")).is(503).body, json!({"status": "unavailable"}));

    let post =
        |kind, body: &[u8]| Reply::to(api.request("POST turns").header("content-type", kind).body(body.to_vec()));
    let typed = |body: &str| post("application/json", body.as_bytes());
    typed(r#"{"text": "hi""#).refuses(400, "EOF");
    typed(r#"{"text": "hi"} {}"#).refuses(400, "trailing");
    typed(r#"["hi"]"#).refuses(400, "not a JSON object");
    typed(r#"{"text": "hi", "dryrun": true}"#).refuses(400, "unknown field `dryrun`");
    typed(r#"{"text": "hi", "dry_run": "yes"}"#).refuses(400, "dry_run");
    typed(r#"{"text": " \n"}"#).refuses(400, "empty");
    typed(&json!({"text": "é".repeat(2001)}).to_string()).refuses(400, "2000 characters");
    typed(&" ".repeat(5_000_000)).refuses(413, "larger than");
    post("text/plain", b"hi").refuses(415, "type");
    post("audio/wav", b"hi").refuses(422, "not audio");
    post("audio/wav", &wav(&[0; 16_000])[..9000]).refuses(422, "cut off");
    post("audio/wav", &wav(&vec![0; 16_000 * 31])).refuses(422, "30 seconds");
    post("audio/wav", &vec![0; 6_000_001]).refuses(413, "larger than");
    api.post("turns?dryrun=true", json!({"text": "hi"})).refuses(400, "dryrun");
    api.call("GET turns?limit=0").refuses(400, "limit");
    api.call("GET turns/none").refuses(404, "no such turn");
    api.call("DELETE lessons/first").refuses(400, "first");
    api.call("PUT turns").refuses(405, "method");
    api.call("GET nothing").refuses(404, "no such route");
    assert_eq!(api.get("turns")["turns"], json!([]));

    typed("\u{feff}{\"text\": \"turn on the light\"}").turn().is("failed").says("can't reach");
    assert_eq!(events.next("turn")["text"], "turn on the light");
    assert!(rest_of(unfinished).starts_with("HTTP/1.1 408"));
    rest_of(dawdlers.into_iter().next_back().unwrap());
}

#[test]
fn a_full_queue_gives_429_while_a_spoken_command_works_and_a_client_may_leave() {
    let command = "Turn on the kitchen light.";
    speech(command);
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    home.fault("switch.coffee_maker", "deaf");
    let body = json!({"text": "turn on the coffee maker"});

    let (token, length) = (&api.token, body.to_string().len());
    let head = format!("Authorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: {length}");
    let leaver = api.raw(&format!("POST /api/v1/turns HTTP/1.1\r\n{head}\r\n\r\n{body}"));
    wait_until("the call is sent", || !home.calls().is_empty());
    drop(leaver);
    let left = api.get("turns")["turns"][0]["id"].take();

    let is_obeyed = || home.calls().contains(&"light.turn_on".into());
    let (stop, refused) = (std::sync::OnceLock::new(), std::sync::OnceLock::new());
    let began = std::time::Instant::now();
    std::thread::scope(|threads| {
        for _ in 0..50 {
            threads.spawn(|| {
                while stop.get().is_none() && began.elapsed().as_secs() < 90 {
                    let reply = api.post("turns?wait=false", body.clone());
                    if reply.status != 202 {
                        refused.get_or_init(|| reply.refuses(429, "too many turns").headers["retry-after"].clone());
                        std::thread::sleep(std::time::Duration::from_secs(1));
                    }
                }
            });
        }
        wait_until("a turn is refused", || refused.get().is_some());
        card.command(command);
        wait_until("the spoken command is obeyed", is_obeyed);
        stop.set(()).unwrap();
    });
    assert_eq!(refused.get().unwrap(), "1");
    api.ended(&left).is("timeout");
}

#[test]
fn without_a_database_a_turn_works_but_promises_no_safe_retry() {
    let home = Home::demo();
    let bridge = home.bridge().env("VOICE_BRIDGE_API_TOKEN", "sesame");
    std::fs::create_dir_all(bridge.path("data/voice-bridge.db")).unwrap();
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    let body = json!({"text": "turn on the kitchen light"});
    api.post("turns?wait=false", body.clone()).refuses(503, "voice-bridge.db");
    Reply::to(api.request("POST turns").header("idempotency-key", "a").json(&body)).refuses(503, "voice-bridge.db");
    home.is_untouched();
    api.post("turns", body).turn().done("verified");
    assert!(api.get("/health")["parts"].to_string().contains("voice-bridge.db"));
}
