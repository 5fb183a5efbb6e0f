//! Plans that branch, run side by side, wait and are repaired, and Claude's questions and answers.

use super::*;
use crate::rig::{Home, over_both_transports};

fn after(id: &str, result: &str) -> Value {
    json!([{"id": id, "result": result}])
}

fn film() -> Reply {
    let nobody = json!([{"of": "none", "entities": ["binary_sensor.kitchen_presence"], "test": "is", "value": "on"}]);
    plan([
        step_with("light.turn_on", "light.floor_lamp", json!({"data": {"brightness_pct": 20}, "id": "lamp"})),
        step_with("light.turn_on", "light.living_room_ceiling", json!({"after": after("lamp", "failed")})),
        step_with("light.turn_off", "light.kitchen", json!({"when": nobody, "id": "kitchen"})),
        step_with("switch.turn_on", "switch.coffee_maker", json!({"after": after("kitchen", "skipped")})),
    ])
}

fn kitchen_with(presence: &str) -> Home {
    let mut home = Home::demo();
    home.put(json!({"id": "light.kitchen", "state": "on"}))
        .put(json!({"id": "binary_sensor.kitchen_presence", "name": "Kitchen Presence",
        "area": "kitchen", "state": presence, "exposed": true, "attributes": {"device_class": "occupancy"}}));
    home
}

const FILM: &str = "Get the house ready for a film, and if anyone is still in the kitchen leave that light on";

#[test]
fn one_request_makes_a_plan_that_branches_on_live_state() {
    for (presence, expected, light) in [("on", ["skipped", "verified"], "on"), ("off", ["verified", "skipped"], "off")]
    {
        let (home, claude) = (kitchen_with(presence), StandIn::replying([film()]));
        let turn = claude.bridge(&home).ask(FILM);
        assert_eq!(results(turn.by("claude").is("done").says("floor lamp"))[2..], expected);
        home.has("light.kitchen", light).has("light.living_room_ceiling", "off");
        claude.was_told(1, &format!("binary_sensor.kitchen_presence | {presence}"));
    }
}

#[test]
fn a_stand_in_step_runs_with_no_further_request() {
    let (home, claude) = (kitchen_with("off"), StandIn::replying([film()]));
    let turn = claude.bridge(home.fault("light.floor_lamp", "unavailable")).ask(FILM);
    assert_eq!(
        results(turn.is("partial").says("floor lamp is unavailable").says("ceiling is on"))[..2],
        ["failed", "verified"]
    );
    assert_eq!(claude.requests().len(), 1);
}

#[test]
fn a_dry_run_draws_the_plan() {
    let (home, claude) = (kitchen_with("off"), StandIn::replying([film()]));
    let drawn = claude.bridge(&home).exec(&["--dry-run", "ask", FILM]).stdout;
    let tree = r#"plan
├─ lamp: set the floor lamp to 20 percent  [light.turn_on light.floor_lamp {"brightness_pct":20}]
│  └─ if lamp fails, turn on the living room ceiling  [light.turn_on light.living_room_ceiling]
└─ kitchen: if none of binary_sensor.kitchen_presence is on, turn off the kitchen light  [light.turn_off light.kitchen]
   └─ if kitchen is skipped, turn on the coffee maker  [switch.turn_on switch.coffee_maker]
I would"#;
    assert!(drawn.starts_with(tree), "{drawn}");
    home.is_untouched();
}

/// The script ends only once it has seen the light come on, so the two must run side by side.
#[test]
fn steps_run_in_parallel_unless_one_waits() {
    let mut home = Home::demo();
    let sequence = json!([{"wait_template": "{{ is_state('light.kitchen', 'on') }}"}, {"action": "switch.turn_on", "target": {"entity_id": "switch.coffee_maker"}}]);
    home.put(json!({"id": "script.brew", "name": "Brew", "exposed": true, "config": {"sequence": sequence}}));
    let claude = StandIn::replying([plan([
        step_with("fan.turn_on", "fan.bedroom", json!({"after": after("brew", "succeeded")})),
        step_with("bridge.ask_script", "script.brew", json!({"id": "brew"})),
        step("light.turn_on", "light.kitchen"),
    ])]);
    claude.bridge(&home).ask(BEYOND_THE_RULES).is("done");
    assert_eq!(
        home.calls().into_iter().skip_while(|call| call != "switch.turn_on").collect::<Vec<_>>(),
        ["switch.turn_on", "fan.turn_on"]
    );
}

#[test]
fn a_delayed_step_takes_its_stand_in_along() {
    let home = Home::demo();
    let claude = StandIn::replying([plan([
        step_with("light.turn_on", "light.kitchen", json!({"id": "a", "delay_seconds": 1})),
        step_with("light.turn_on", "light.garage", json!({"after": after("a", "failed")})),
    ])]);
    let bridge = claude.bridge(home.fault("light.kitchen", "unavailable"));
    bridge.ask(BEYOND_THE_RULES).is("scheduled").says("otherwise I'll turn on the garage light");
    home.is_untouched();
    bridge.run().next_turn().is("partial");
    home.has("light.garage", "on");
}

#[test]
fn a_plan_that_fails_its_check_goes_back_once_with_the_reason() {
    let heat = |degrees| {
        plan([step_with("climate.set_temperature", "climate.thermostat", json!({"data": {"temperature": degrees}}))])
    };
    let (home, claude) = (Home::demo(), StandIn::replying([heat(200), heat(72)]));
    claude.bridge(&home).ask(BEYOND_THE_RULES).by("claude").done("verified");
    claude.was_told(2, "can only be set between");
    assert_eq!(home.calls(), ["climate.set_temperature"]);
}

#[test]
fn a_repair_does_not_repeat_what_succeeded() {
    over_both_transports(|home| {
        let flour = || step_with("todo.add_item", "todo.shopping_list", json!({"data": {"item": "flour"}}));
        let claude = StandIn::replying(
            ["light.kitchen", "light.floor_lamp"].map(|light| plan([flour(), step("light.turn_on", light)])),
        );
        let turn = claude.bridge(home.fault("light.kitchen", "failing")).ask(BEYOND_THE_RULES);
        turn.is("partial").says("couldn't turn on the kitchen light").says("floor lamp is on").says("added flour");
        claude.was_told(2, "Home Assistant reported an error");
        assert_eq!(home.calls().iter().filter(|call| *call == "todo.add_item").count(), 1);
    });
}

#[test]
fn the_answer_to_its_question_goes_back_to_it() {
    let (home, claude) =
        (Home::demo(), StandIn::replying([words("question", "Shall I light the kitchen?"), kitchen_light()]));
    let bridge = claude.bridge(&home);
    let mut talk = bridge.converse();
    talk.say(BEYOND_THE_RULES).is("clarify").says("Shall I light the kitchen?");
    home.is_untouched();
    talk.say("yes").by("claude").done("verified");
    claude.was_told(2, "sourdough, so get the place ready | reply: Before I do anything: Shall I");
    talk.say("undo").done("verified");
}

#[test]
fn it_answers_declines_and_reads_a_list() {
    let (home, claude) =
        (Home::demo(), StandIn::replying([words("answer", "About five days."), words("decline", "Done!")]));
    let bridge = claude.bridge(&home);
    bridge.ask("how long does a sourdough starter take").by("claude").is("answered").says("about five days");
    assert_eq!(bridge.ask("order me a pizza").is("refused").0["reply"], "I can't do that.");
    claude.then([plan([step("bridge.list", "todo.shopping_list")]), words("answer", "Only milk is on it.")]);
    bridge.ask("is there any dairy that we still have to buy").is("answered").says("only milk");
    claude.was_told(4, "['Milk']");
}

#[test]
fn only_a_plan_that_hangs_on_nothing_is_cached() {
    let (home, claude) = (kitchen_with("on"), StandIn::replying([kitchen_light()]));
    let bridge = claude.bridge(&home);
    let mut talk = bridge.converse();
    talk.say(BEYOND_THE_RULES).by("claude");
    talk.say("turn off the kitchen light").by("rules");
    talk.say(BEYOND_THE_RULES).by("cache").done("verified");
    let own_word = Reply::text(
        json!({"kind": "plan", "steps": [step("fan.turn_on", "fan.bedroom")], "say": "", "reusable": false}),
    );
    for (text, reply) in
        [("showtime", film()), ("sort out the air", own_word), ("who wrote Emma", words("answer", "Austen."))]
    {
        claude.then([reply]);
        talk.say(text).by("claude");
        talk.say(text).by("claude");
    }
}

#[test]
fn the_mode_decides_who_is_asked() {
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light()]));
    claude.bridge(&home).ask("turn on the kitchen light").by("rules");
    claude.bridge(&home).set("understand.mode", "local").ask(BEYOND_THE_RULES).is("not_understood");
    assert_eq!(claude.requests().len(), 0);
    claude.bridge(&home).set("understand.mode", "claude-first").ask("turn on the kitchen light").by("claude");
}
