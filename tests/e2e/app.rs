//! The Home Assistant OS app, behind a stand-in Supervisor. It is always given that one's address.

use std::{
    io::{BufRead, BufReader, Write},
    net::{IpAddr, TcpStream},
};

use serde_json::{Value, json};

use crate::{
    console::Browser,
    rig::{Client, Device, Home, Reply, SoundCard, Supervisor, free_address, free_ports, wait_until},
};

/// Asks for the history as ingress would, from this address on loopback.
fn as_ingress(peer: &str, url: &str) -> reqwest::RequestBuilder {
    let http = reqwest::Client::builder().no_proxy().local_address(peer.parse::<IpAddr>().unwrap()).build().unwrap();
    let request = http.get(format!("{url}/api/v1/turns")).header("x-ingress-path", Supervisor::INGRESS);
    request.header("x-hass-source", "core.ingress").header("x-forwarded-for", "127.0.0.1")
}

#[test]
fn the_app_starts_from_its_options_announces_itself_and_trusts_only_the_supervisor() {
    let manifest: Value = serde_saphyr::from_str(include_str!("../../config.yaml")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    let (home, card, wyoming) = (Home::demo(), SoundCard::new(), free_address());
    let bridge = home.bridge().with_sound(&card).set("server.token", "from-the-settings-file");
    let (url, supervisor) = (bridge.url(), Supervisor::start(&home, bridge.url()));
    let bridge = bridge
        .env("SUPERVISOR_TOKEN", Supervisor::TOKEN)
        .env("HOSTNAME", "localhost")
        .env("VOICE_BRIDGE_DATA_DIR", "")
        .env("VOICE_BRIDGE_SERVER__LISTEN", url.trim_start_matches("http://"))
        .env("VOICE_BRIDGE_WYOMING__LISTEN", &wyoming);

    let plain = bridge.run();
    Reply::to(as_ingress("127.0.0.1", &url)).refuses(401, "token");
    drop(plain);

    let bridge = bridge.env("HA_URL", "").env("HA_TOKEN", "");
    let port = free_ports(1);
    let bridge = bridge.env("VOICE_BRIDGE_ESPHOME__LISTEN", format!("127.0.0.1:{port}"));
    let start = |options: &str| {
        let options = bridge.file("options.json", options.as_bytes());
        bridge.start(&["--json", "app", "--options", &options, "--supervisor", supervisor.address()])
    };
    start("{\"area\": ").finish().fails(2, "line 1 is not a JSON object");
    start(r#"{"room": "Kitchen"}"#).finish().fails(2, "no option `room`");
    start(r#"{"language": "Klingon"}"#).finish().fails(2, "the option `language`");
    start(r#"{"area": ["Kitchen"]}"#).finish().fails(2, "neither text nor a number");

    let mut options = manifest["options"].clone();
    for name in manifest["schema"].as_object().unwrap().keys() {
        options[name] = options[name].take();
    }
    (options["area"], options["wake_word"], options["wake_sensitivity"]) =
        (json!("Kitchen"), json!("alexa"), json!(0.5));
    options["local_audio"] = true.into();
    let running = start(&format!("\u{feff}{options:#}"));
    running.logged("cannot announce");
    running.logged("announced tcp");
    let uri = format!("tcp://{}", wyoming.replace("127.0.0.1", "localhost"));
    assert_eq!(supervisor.discoveries(), [json!({"service": manifest["discovery"][0], "config": {"uri": uri}})]);
    let mut service = TcpStream::connect(&wyoming).unwrap();
    writeln!(service, "{}", json!({"type": "describe"})).unwrap();
    assert!(BufReader::new(service).lines().next().unwrap().unwrap().contains("\"info\""));

    bridge.wait_for_health(200);
    card.say(&["Alexa.", "Lock the back door."]);
    let turn = running.next_turn();
    assert_eq!(turn.0["area"], "Kitchen", "an option overrides the settings file");
    turn.heard("lock the back door").done("verified");
    home.has("lock.back_door", "locked");
    card.spoken_reply();
    assert!(bridge.path("home.json").exists(), "it syncs over WebSocket, and keeps its data beside the options");

    wait_until("the room is served", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    let shown = supervisor.options();
    assert_eq!(shown["area"], "Kitchen", "the key is saved beside the other options");
    drop(Device::add(&home, port, shown["esphome_key"].as_str().unwrap()).unwrap());

    Reply::to(as_ingress("127.0.0.1", &url)).is(200);
    Reply::to(as_ingress("127.0.0.2", &url)).refuses(401, "token");
    Reply::to(as_ingress("127.0.0.2", &url).bearer_auth(Supervisor::TOKEN)).refuses(401, "token");
    Reply::to(as_ingress("127.0.0.2", &url).bearer_auth("from-the-settings-file")).is(200);
    let ingress = Client { address: format!("{}{}", supervisor.address(), Supervisor::INGRESS), token: String::new() };
    for (name, value) in [("origin", "http://elsewhere.test"), ("sec-fetch-site", "cross-site")] {
        let request = ingress.anonymous("POST turns").header(name, value);
        Reply::to(request.json(&json!({"text": "turn off the porch light"}))).refuses(403, "another site");
    }
    home.has("light.porch", "on");

    let panel = format!("http://{}/", supervisor.address());
    Browser::open("ingress.js", &home, bridge, running, &[("BRIDGE_URL", &panel)]).passes();
    home.has("light.kitchen", "on");
}
