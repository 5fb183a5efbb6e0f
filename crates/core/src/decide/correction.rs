//! Decides what the rest of a sentence does to the command that ran at its pause. It changes nothing.
//! The whole sentence is read against the home as it was, so that no amount is applied twice.

use crate::{
    home::Home,
    language::{self, Continuation, Control, Focus, Meaning},
    plan::{Amendment, Outcome, Policy, Rejection},
};

pub enum Correction {
    Stand,
    /// These words are a turn of their own.
    Add(String),
    Amend(Box<Amendment>, Option<Focus>),
    TakeBack,
    /// Undo it all, and have the whole sentence understood like any other.
    StartOver,
}

/// `done` came of `command`. Words that came so `late` that they may be about something else change it only if they
/// are clear. `read` gives `None` for words that are not for the rules.
pub fn correction(
    (command, done): (&str, &Outcome),
    (whole, late): (&str, bool),
    mut home: Home,
    policy: &Policy,
    read: impl Fn(&str, &Home) -> Option<Result<Meaning, Rejection>>,
) -> Correction {
    for (id, before) in done.calls().flat_map(|called| &called.before) {
        home.state_mut(id).into_iter().for_each(|state| state.clone_from(before));
    }
    let continuation = language::continuation(command, whole, &home);
    match (&continuation, read(whole, &home)) {
        (Continuation::Nothing | Continuation::TakesBack, _) => {}
        // The whole sentence would do it a second time.
        (Continuation::MayChange, _) if !done.can_be_amended() => return Correction::Stand,
        _ if !done.can_be_amended() => {}
        (_, Some(Ok(Meaning::Control(Control::No | Control::Undo)))) => return Correction::TakeBack,
        (_, Some(Ok(Meaning::Do { plan, focus, .. }))) => {
            if let Ok(checked) = plan.check(&home, policy) {
                let meant = checked.given_yes(None).map_or_else(|asks| asks.plan().clone(), |plan| plan.plan().clone());
                let amendment = done.amend(&meant, &home);
                let same = amendment.contradicted.steps.is_empty() && amendment.left.steps.is_empty();
                return if same { Correction::Stand } else { Correction::Amend(amendment.into(), focus) };
            }
        }
        _ => {}
    }
    match continuation {
        Continuation::Adds(rest) => Correction::Add(rest),
        Continuation::Apart(rest) if matches!(read(&rest, &home), Some(Ok(Meaning::Do { .. }))) => {
            Correction::Add(rest)
        }
        Continuation::Apart(_) | Continuation::Nothing => Correction::Stand,
        Continuation::TakesBack => Correction::TakeBack,
        Continuation::MayChange if late && !language::clearly_goes_on(command, whole) => Correction::Stand,
        Continuation::MayChange => Correction::StartOver,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{
        home::fixture,
        language::Situation,
        plan::{Action, Call, CallOutcome, CheckedPlan, Plan, StepOutcome, Timer, TimerAction, TimerOutcome, Verdict},
    };

    fn read(text: &str, home: &Home) -> Option<Result<Meaning, Rejection>> {
        let area = Some(&"living_room".into());
        Some(language::read(text, &Situation { home, area, now: &home.now(), focus: &[], chosen: &[] }))
    }

    fn plan(text: &str, home: &Home) -> CheckedPlan {
        let Some(Ok(Meaning::Do { plan, .. })) = read(text, home) else { panic!("{text} is no command") };
        plan.check(home, &Policy::default()).unwrap().given_yes(None).unwrap()
    }

    /// Afterwards each device is on at a brightness that no correct answer depends on.
    fn obey(call: &Call, home: &mut Home) -> StepOutcome {
        let before = call.entities.iter().map(|id| (id.clone(), home.entity(id).unwrap().state.clone())).collect();
        for id in &call.entities {
            let state = home.state_mut(id).unwrap();
            state.value = "on".into();
            state.attributes.insert("brightness".into(), 7.into());
        }
        let devices = call.entities.iter().map(|id| (id.clone(), Verdict::Verified)).collect();
        StepOutcome::Called(CallOutcome {
            call: call.clone(),
            devices,
            before,
            returned: None,
            delivery: Default::default(),
        })
    }

    fn show(plan: &Plan) -> String {
        let calls = plan.steps.iter().filter_map(|step| Some((step.call()?, step.delay))).map(|(call, delay)| {
            let entities = call.entities.iter().map(|id| format!(" {}", id.object()));
            let data = call.data.values().map(|value| format!(" {value}"));
            let later = delay.map(|_| " later".to_owned());
            call.name().to_owned() + &entities.chain(data).chain(later).collect::<String>()
        });
        calls.collect::<Vec<_>>().join(", ")
    }

    /// An amendment is shown as what it undoes, a bar, and what it then does. Two pauses make a late one.
    #[track_caller]
    fn check(sentence: &str, expected: &str) {
        let (command, mut home) = (sentence.split_once('…').unwrap().0, fixture::home());
        let early = plan(command, &home);
        let done = Outcome { steps: early.plan().calls().map(|call| obey(call, &mut home)).collect() };
        let (whole, late) = (sentence.replace("……", "…").replace('…', ","), sentence.contains("……"));
        let seen = match correction((command, &done), (&whole, late), home.clone(), &Policy::default(), read) {
            Correction::Stand => "stand".into(),
            Correction::Add(rest) => format!("add: {rest}"),
            Correction::TakeBack => "take back".into(),
            Correction::StartOver => "start over".into(),
            Correction::Amend(amendment, _) => {
                let Amendment { contradicted, left, .. } = *amendment;
                let undo = contradicted.undo(&home).transpose().unwrap().unwrap_or_default();
                format!("{} | {}", show(&undo), show(&left))
            }
        };
        assert_eq!(seen.trim(), expected);
    }

    #[test]
    fn only_what_is_contradicted_is_undone_and_nothing_is_repeated() {
        check("turn on the porch light… and the red lamp", "| turn_on red_lamp");
        check("turn on the porch light… no, the red lamp", "turn_off porch_light | turn_on red_lamp");
        check("turn on the porch light… in ten minutes", "turn_off porch_light | turn_on porch_light later");
        check("turn on the porch light… for ten minutes", "| turn_off porch_light later");
        check("turn on the porch light… and unlock the front door", "| unlock front");
        check("turn on the kitchen lights… except the counter strip", "turn_off counter |");
        check("turn on the counter strip… to 30 percent", "| turn_on counter 30");
        check("set the counter strip to 80… sorry, 30 percent", "| turn_on counter 30");
        check("turn on the porch light… if the study window is open", "turn_off porch_light | turn_on porch_light");
    }

    #[test]
    fn an_amount_counts_from_where_the_sentence_began() {
        check("dim the floor lamp… and turn on the red lamp", "| turn_on red_lamp");
        check("dim the floor lamp… by 10 percent", "| turn_on floor_lamp 40");
        check("turn on the porch light… for ten minutes, please", "| turn_off porch_light later");
    }

    #[test]
    fn words_that_the_rules_cannot_read_undo_it_only_if_they_may_be_about_it() {
        check("turn on the porch light… thank you", "stand");
        check("turn on the porch light… police have closed two roads since noon", "stand");
        check("turn on the porch light… and make it spooky", "add: and make it spooky");
        check("turn on the porch light… no", "take back");
        check("turn on the porch light… when my sister arrives", "start over");
        check("turn off the lights… in the attic", "start over");
    }

    #[test]
    fn late_words_that_are_unclear_change_nothing() {
        for rest in ["disco ball", "pass the salt", "in the end we all went home for tea"] {
            check(&format!("turn on the porch light…… {rest}"), "stand");
        }
        check("turn on the porch light…… in ten minutes", "turn_off porch_light | turn_on porch_light later");
        check("turn on the porch light…… when my sister arrives", "start over");
        check("turn on the porch light…… no", "take back");
    }

    #[test]
    fn a_list_gets_each_item_once() {
        check("add milk and eggs to the shopping list… and ham", "| add_item shopping \"ham\"");
        let corrected = "remove_item shopping \"milk\" | add_item shopping \"ham\"";
        check("add milk to the shopping list… no, ham", corrected);
    }

    #[test]
    fn an_announcement_is_never_made_twice() {
        let (done, command) = (Outcome { steps: vec![StepOutcome::Announced] }, "announce dinner is ready");
        let made = |rest| {
            let whole = format!("{command}, {rest}");
            correction((command, &done), (&whole, false), fixture::home(), &Policy::default(), read)
        };
        assert!(matches!(made("in the kitchen"), Correction::Stand));
        assert!(matches!(made("and turn on the porch light"), Correction::Add(_)));
    }

    #[test]
    fn a_timer_is_set_afresh() {
        let (home, whole) = (fixture::home(), "set a timer for an hour, and a half");
        let timer = Timer { length: Duration::from_secs(3600), ..Timer::default() };
        let done = Outcome { steps: vec![StepOutcome::Timer(TimerOutcome::Started(timer))] };
        let made =
            correction(("set a timer for an hour", &done), (whole, true), home.clone(), &Policy::default(), read);
        let Correction::Amend(amendment, _) = made else { panic!("it is no amendment") };
        let Amendment { contradicted, left, .. } = *amendment;
        assert!(matches!(
            contradicted.undo(&home).unwrap().unwrap().steps[0].action,
            Action::Timer(TimerAction::Cancel(_))
        ));
        assert_eq!(&left, plan(whole, &home).plan());
    }

    #[test]
    fn only_what_can_be_put_back_exactly_is_harmless() {
        let home = fixture::home();
        let early = "turn off the lights|turn off the fan|dim the floor lamp|pause the kitchen speaker|\
            set the kitchen speaker volume to 20 percent|close the blinds|set the thermostat to 21|\
            turn on the coffee maker in an hour|turn on the porch light for an hour|is the porch light on";
        let late = "turn off the aquarium plug|lock the back door|close the garage door|movie mode|turn on the tv|\
            next track on the kitchen speaker|add milk to the shopping list|turn off all lights|\
            turn on the kitchen light and the coffee maker|turn on the coffee maker in 2 seconds";
        for (sentences, expected) in [(early, true), (late, false)] {
            sentences.split('|').for_each(|text| assert_eq!(plan(text, &home).is_harmless(&home), expected, "{text}"));
        }
    }
}
