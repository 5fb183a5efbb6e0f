//! systemd's protocol, against a notify socket of the test's own.

use std::{os::unix::net::UnixDatagram, time::Duration};

use serde_json::json;

use super::{homeless, porcupine::with_later_porcupine};
use crate::rig::{Bridge, Client, Home, SoundCard, wait_until};

struct Systemd(UnixDatagram);

impl Systemd {
    /// With a watchdog of one second.
    fn over(bridge: Bridge) -> (Self, Bridge) {
        let path = bridge.path("notify");
        let socket = UnixDatagram::bind(&path).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(2))).unwrap();
        (Self(socket), bridge.env("NOTIFY_SOCKET", path).env("WATCHDOG_USEC", "1000000"))
    }

    fn next(&self) -> Option<String> {
        let mut message = [0; 4096];
        self.0.recv(&mut message).ok().map(|length| String::from_utf8_lossy(&message[..length]).into())
    }

    /// All messages up to the one with these words.
    #[track_caller]
    fn hears(&self, words: &str) -> String {
        let mut heard = String::new();
        wait_until(&format!("systemd hears {words}"), || {
            heard.extend(self.next());
            heard.contains(words)
        });
        heard
    }
}

#[test]
fn a_stop_lets_a_spoken_or_a_typed_turn_end() {
    let (home, card) = (Home::demo(), SoundCard::new());
    home.call("demo_home.fault", json!({"entity_id": "lock.back_door", "kind": "slow", "seconds": 2}));
    let (systemd, bridge) = Systemd::over(home.bridge().with_sound(&card).env("WATCHDOG_PID", "1"));
    let running = bridge.start(&["--json", "run"]);
    assert!(systemd.hears("READY=1").contains("EXTEND_TIMEOUT_USEC="));
    bridge.wait_for_health(200);
    card.command("Lock the back door.");
    wait_until("the lock is called", || !home.calls().is_empty());
    running.signal("TERM");
    systemd.hears("STOPPING=1");
    running.next_turn().done("verified");
    assert_eq!(running.finish().status, Some(0));
    card.spoken_reply();

    home.call("demo_home.fault", json!({"entity_id": "light.kitchen", "kind": "slow", "seconds": 1}));
    let running = bridge.run();
    let client = Client::of(&bridge);
    std::thread::scope(|threads| {
        threads.spawn(move || {
            client.ask("turn on the kitchen light").done("verified");
        });
        wait_until("the light is called", || home.calls().iter().any(|call| call == "light.turn_on"));
        running.signal("TERM");
        systemd.hears("STOPPING=1");
    });
    assert_eq!(running.finish().status, Some(0));
}

#[test]
fn the_watchdog_starves_when_the_listener_hangs_but_not_when_there_is_no_microphone() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let hanging = with_later_porcupine(home.bridge().with_sound(&card), &["-DMAJOR=4", "-DHANG"]);
    let (hung, hanging) = Systemd::over(hanging.env("PORCUPINE_ACCESS_KEY", "Good+Key=="));
    let (bare, without_microphone) = Systemd::over(homeless().set("hardware.button", 99));
    let _running = [&hanging, &without_microphone].map(|bridge| bridge.start(&["run"]));
    std::thread::scope(|threads| {
        threads.spawn(|| {
            // Thirteen seconds of them, where a hang shows after ten.
            let heard: String = (0..52).map(|_| bare.hears("WATCHDOG=1")).collect();
            let status = heard.lines().rfind(|line| line.starts_with("STATUS=")).unwrap();
            assert!(
                ["Running, but", "default microphone", "GPIO 99"].iter().all(|words| status.contains(words)),
                "{status}"
            );
        });
        assert!(hung.hears("its listener has hung").contains("WATCHDOG=1"));
        assert!(std::iter::from_fn(|| hung.next()).all(|message| !message.contains("WATCHDOG")));
        assert!(Client::of(&hanging).call("GET /health").is(503).body.to_string().contains("has hung"));
    });
}
