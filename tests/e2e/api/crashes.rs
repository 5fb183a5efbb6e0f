//! `kill -9` under load. `benches/load` does the same fifty times.

use std::sync::Mutex;

use super::*;

#[test]
fn what_was_acknowledged_survives_a_kill_and_what_was_cut_off_says_so() {
    let home = Home::demo();
    let bridge = home.bridge();
    let api = Client::of(&bridge);
    let start = || {
        let running = bridge.start(&["run"]);
        running.logged("the console is at");
        running
    };
    let keyed = |path: &str, key: &str, text: &str| {
        Reply::if_any(api.request(path).header("idempotency-key", key).json(&json!({"text": text})))
    };

    let acknowledged = Mutex::new(Vec::new());
    for round in 1..=3 {
        let running = start();
        let client = |number: usize| {
            let path = format!("POST turns?wait={}", number < 3);
            for key in (0..).map(|turn| format!("{round}-{number}-{turn}")) {
                let Ok(reply) = keyed(&path, &key, "is the porch light on") else { return };
                assert!([200, 202, 429].contains(&reply.status), "{}", reply.body);
                acknowledged.lock().unwrap().extend((reply.status != 429).then_some((key, reply.body)));
            }
        };
        let enough = acknowledged.lock().unwrap().len() + 30;
        std::thread::scope(|threads| {
            // Dropping it sends the SIGKILL, even if the wait fails.
            let _running = running;
            (0..6).for_each(|number| drop(threads.spawn(move || client(number))));
            wait_until("there is load", || acknowledged.lock().unwrap().len() >= enough);
        });
    }

    home.call("demo_home.fault", json!({"entity_id": "switch.coffee_maker", "kind": "slow", "seconds": 20}));
    let running = start();
    let cut_off = keyed("POST turns?wait=false", "cut", "turn on the coffee maker").unwrap().is(202).body;
    wait_until("the call is sent", || !home.calls().is_empty());
    drop(running);

    let _running = start();
    let retried = keyed("POST turns", "cut", "turn on the coffee maker").unwrap().turn();
    assert_eq!(retried.is("failed").says("I was interrupted, so I don't know").0["id"], cut_off["id"]);
    assert_eq!(retried.0["interrupted"], true);
    assert_eq!(home.calls(), ["switch.turn_on"]);
    keyed("POST turns", "cut", "turn off the coffee maker").unwrap().refuses(409, "another request");
    for (key, told) in acknowledged.into_inner().unwrap() {
        let stored = keyed("POST turns?wait=false", &key, "is the porch light on").unwrap().turn().0;
        assert_eq!(stored["id"], told["id"]);
        assert!(told["outcome"].is_null() || told["reply"] == stored["reply"], "{told} became {stored}");
    }
}
