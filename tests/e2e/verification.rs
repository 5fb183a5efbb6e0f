//! "Done" means that the state was seen to change, whatever Home Assistant answers, over either transport.

use serde_json::json;

use crate::rig::{Client, Home, SoundCard, over_both_transports};

const KITCHEN_ON: &str = "turn on the kitchen light";

#[test]
fn an_unavailable_device_fails() {
    over_both_transports(|home| {
        home.fault("light.kitchen", "unavailable").ask(KITCHEN_ON).is("failed").says("kitchen light");
    });
}

#[test]
fn a_device_that_ignores_the_call_times_out() {
    over_both_transports(|home| {
        home.fault("light.kitchen", "deaf").ask(KITCHEN_ON).is("timeout").says("kitchen light");
    });
}

#[test]
fn an_alarm_that_wants_a_code_says_so() {
    let mut home = Home::demo();
    home.put(json!({"id": "alarm_control_panel.house", "name": "House Alarm", "state": "disarmed", "exposed": true,
        "attributes": {"code_arm_required": true}, "config": {"code": "1234"}}));
    home.ask("arm the house alarm").is("failed").says("default code");
}

#[test]
fn a_device_that_raises_an_error_fails() {
    over_both_transports(|home| {
        home.fault("light.kitchen", "failing").ask(KITCHEN_ON).is("failed").says("kitchen light");
    });
}

#[test]
fn a_slow_device_is_waited_for() {
    for fault in ["slow", "late"] {
        over_both_transports(|home| {
            home.fault("light.kitchen", fault).ask(KITCHEN_ON).done("verified");
            home.has("light.kitchen", "on");
        });
    }
}

#[test]
fn a_state_that_is_right_already_is_said_to_be() {
    over_both_transports(|home| {
        home.ask("turn on the porch light").done("already").says("already");
    });
}

#[test]
fn an_assumed_state_is_always_sent_and_never_verified() {
    over_both_transports(|home| {
        home.put(json!({"id": "light.porch", "attributes": {"assumed_state": true}}));
        home.ask("turn on the porch light").done("sent");
        home.ask("turn off the porch light").done("sent");
        assert_eq!(home.calls(), ["light.turn_on", "light.turn_off"]);
    });
}

#[test]
fn a_device_that_goes_back_or_never_arrives_is_corrected_in_history_and_an_undo_is_not() {
    over_both_transports(|home| {
        let bridge = home.fault("light.kitchen", "reverting").fault("cover.living_room_blinds", "jammed").bridge();
        let (_running, api) = (bridge.run(), Client::of(&bridge));
        let mut events = api.follow("");
        let say = |text| api.post("turns", json!({"text": text, "conversation": "a"})).turn();
        let undone = say("turn on the garage light");
        say("undo").done("verified");
        let overruled = say("turn on the bedroom light");
        home.call("light.turn_off", json!({"entity_id": "light.bedroom"}));
        for (text, reason, words) in [
            ("close the living room blinds", "never_arrived", "never finished"),
            (KITCHEN_ON, "went_back", "kitchen light went back"),
        ] {
            let turn = say(text);
            turn.is("done");
            let correction = events.next("correction");
            assert_eq!((&correction["id"], &correction["reason"]), (&turn.0["id"], &json!(reason)));
            api.ended(&turn.0["id"]).is("failed").says(words);
        }
        for turn in [undone, overruled] {
            api.ended(&turn.0["id"]).is("done");
        }
    });
}

#[test]
fn a_correction_is_spoken_in_the_room_although_ask_has_exited() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.fault("light.kitchen", "reverting").bridge().with_sound(&card);
    let _running = bridge.run();
    bridge.turn(&["--area", "Living Room", "ask", KITCHEN_ON]).done("verified");
    assert!(card.said("The kitchen light went back to how it was."));
}

#[test]
fn a_stalled_link_gives_no_answer_about_the_home_and_still_takes_timers() {
    let home = Home::demo();
    let bridge = home.bridge();
    let mut talk = bridge.converse();
    talk.say("is the front door locked").is("answered");
    home.stalled(|| {
        talk.say("is the front door locked").is("failed").says("can't reach");
        talk.say("set a tea timer for 5 minutes").is("scheduled");
    });
    talk.say("is the front door locked").is("answered");
}

#[test]
fn brightness_may_land_on_the_devices_own_scale() {
    over_both_transports(|home| {
        home.ask("set the kitchen light to 50 percent").done("verified");
        assert_eq!(home.attribute("light.kitchen", "brightness"), 129);
    });
}

#[test]
fn volume_may_land_on_the_devices_own_scale() {
    over_both_transports(|home| {
        home.ask("set the living room speaker volume to 29 percent").done("verified");
        assert_eq!(home.attribute("media_player.living_room_speaker", "volume_level"), 0.28);
    });
}

#[test]
fn a_fan_is_sent_the_nearest_of_its_speeds() {
    over_both_transports(|home| {
        home.ask("set the bedroom fan to 67 percent").done("verified");
        assert_eq!(home.attribute("fan.bedroom", "percentage"), 66);
    });
}

#[test]
fn a_colour_is_verified() {
    over_both_transports(|home| {
        home.ask("make the floor lamp blue").done("verified");
        assert_eq!(home.attribute("light.floor_lamp", "hs_color")[0], 240.0);
    });
}

#[test]
fn what_a_light_cannot_do_is_refused() {
    over_both_transports(|home| {
        home.ask("make the bedroom light blue").is("refused").says("bedroom light");
        home.ask("set the garage light to 50 percent").is("refused").says("garage light");
        home.is_untouched();
    });
}

#[test]
fn a_thermostat_may_round_and_is_said_to_be_off() {
    over_both_transports(|home| {
        home.put(json!({"id": "climate.thermostat", "state": "off", "attributes": {}}));
        home.configure("unit_system", "metric");
        home.ask("set the temperature to 21.3 degrees").done("verified").says("off");
        assert_eq!(home.has("climate.thermostat", "off").attribute("climate.thermostat", "temperature"), 21.5);
    });
}

#[test]
fn a_cover_on_its_way_is_in_progress() {
    over_both_transports(|home| {
        home.put(json!({"id": "cover.living_room_blinds", "travel_seconds": 600}));
        home.ask("close the living room blinds").done("in_progress").says("closing");
        home.has("cover.living_room_blinds", "closing");
    });
}

#[test]
fn a_lock_that_jams_fails() {
    over_both_transports(|home| {
        home.fault("lock.back_door", "jammed").ask("lock the back door").is("failed").says("jammed");
        home.has("lock.back_door", "jammed");
    });
}

#[test]
fn a_polled_device_is_asked_for_its_state() {
    over_both_transports(|home| {
        home.call("demo_home.fault", json!({"entity_id": "light.kitchen", "kind": "polled", "seconds": 600}));
        home.ask(KITCHEN_ON).done("verified");
        assert_eq!(home.calls(), ["light.turn_on", "homeassistant.update_entity"]);
    });
}

#[test]
fn a_group_is_judged_by_its_members() {
    let shade = |id, name| json!({"id": id, "name": name, "state": "open", "attributes": {"device_class": "shade"}});
    over_both_transports(|home| {
        home.put(shade("cover.east", "East Shade")).put(shade("cover.west", "West Shade"));
        home.put(json!({"id": "cover.sun_screens", "name": "Sun Screens", "members": ["cover.east", "cover.west"]}));
        home.fault("cover.west", "unavailable").ask("close the sun screens").is("partial").says("west shade");
        home.has("cover.sun_screens", "closed");
    });
}

#[test]
fn one_error_among_several_targets_is_partial() {
    over_both_transports(|home| {
        home.fault("light.floor_lamp", "failing")
            .ask("turn on the living room lights")
            .is("partial")
            .says("floor lamp");
        home.has("light.living_room_ceiling", "on");
    });
}

#[test]
fn a_script_is_only_started_since_it_hides_errors() {
    let step = json!({"action": "light.turn_off", "target": {"entity_id": "light.porch"}});
    over_both_transports(|home| {
        home.put(json!({"id": "script.bedtime", "name": "Bedtime", "exposed": true, "config": {"sequence": [step]}}));
        home.fault("light.porch", "failing");
        let bridge = home.bridge().set("safety.exempt", vec!["script.bedtime"]);
        bridge.ask("run the bedtime script").done("started");
        assert_eq!(home.has("light.porch", "on").calls()[0], "script.turn_on");
    });
}
