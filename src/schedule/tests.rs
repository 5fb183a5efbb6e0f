//! The agenda, driven second by second with a made-up clock, store and devices.

use std::{collections::HashSet, time::Duration};

use proptest::prelude::*;

use super::agenda::{Agenda, Move, Tried, Try};
use crate::{
    clock::Now,
    home::{EntityId, Home, fixture},
    plan::{Action, Call, CallOutcome, Failure, Job, Miss, Outcome, Plan, StepOutcome, Verdict},
};

const PORCH: &str = "light.porch_light";
const LAMP: &str = "light.red_lamp";

struct World {
    agenda: Agenda,
    jobs: Vec<Job>,
    home: Home,
    now: Now,
    is_linked: bool,
    is_disk_full: bool,
    deaf: HashSet<EntityId>,
    /// When someone last switched the porch light by hand.
    touched: Option<Duration>,
    /// Each ends when it is next looked at, or four seconds later on a deaf device.
    running: Vec<(Duration, Job, Tried)>,
    /// What was sent and told, each with the second.
    log: Vec<(u64, String)>,
}

impl World {
    /// Both lights are on.
    fn new() -> Self {
        let mut world = Self {
            agenda: Agenda::default(),
            jobs: Vec::new(),
            home: fixture::home(),
            now: Now::made_up(1_000_000, 0, "boot"),
            is_linked: true,
            is_disk_full: false,
            deaf: HashSet::new(),
            touched: None,
            running: Vec::new(),
            log: Vec::new(),
        };
        world.set(PORCH, "on").set(LAMP, "on");
        world
    }

    fn set(&mut self, entity: &str, state: &str) -> &mut Self {
        self.home.state_mut(&entity.into()).unwrap().value = state.into();
        self
    }

    fn promise(&mut self, name: &str, entities: &[&str], seconds: u64) -> &mut Self {
        let call =
            Call { entities: entities.iter().map(|&id| id.into()).collect(), ..Call::on(&entities[0].into(), name) };
        let length = Duration::from_secs(seconds);
        self.jobs.push(Job {
            id: self.jobs.iter().map(|job| job.id).max().unwrap_or(0) + 1,
            due: self.now.wall + length,
            countdown: self.now.countdown(length),
            plan: Plan::of([Action::Call(call)]),
            ..Job::default()
        });
        self.jobs.sort_by_key(|job| job.due);
        self
    }

    fn kill(&mut self) -> &mut Self {
        (self.agenda, self.running) = Default::default();
        self
    }

    /// With no process up.
    fn sleep(&mut self, seconds: u64) -> &mut Self {
        self.now.uptime += Duration::from_secs(seconds);
        self.now.wall += Duration::from_secs(seconds);
        self
    }

    fn run(&mut self, seconds: u64) -> &mut Self {
        for _ in 0..seconds {
            self.sleep(1);
            let now = self.now;
            for (_, job, tried) in self.running.extract_if(.., |(ends, ..)| *ends <= now.uptime).collect::<Vec<_>>() {
                let news = self.agenda.note(&job, &tried, &self.home, &now);
                match tried {
                    Tried::Changed(_) if !news.is_empty() => self.tell(Miss::Changed),
                    Tried::Ran(outcome, _) if news.is_empty() && !outcome.ending().is_success() => {
                        self.tell(Miss::Failed)
                    }
                    _ => {}
                }
            }
            for (id, progress) in if self.is_disk_full { Vec::new() } else { std::mem::take(&mut self.agenda.unsaved) }
            {
                let left = |job: Job| if job.id == id { progress.applied_to(&job) } else { Some(job) };
                self.jobs = std::mem::take(&mut self.jobs).into_iter().filter_map(left).collect();
            }
            for job in &mut self.jobs {
                let mut due_ms = job.due.as_millisecond();
                job.countdown.iter_mut().for_each(|countdown| countdown.follow(&mut due_ms, &now));
                job.due = jiff::Timestamp::from_millisecond(due_ms).unwrap();
            }
            for next in self.agenda.look(self.jobs.clone(), self.is_linked.then_some(&self.home), &now) {
                match next {
                    Move::Report(_, why, _) => self.tell(why),
                    Move::Try(planned) => self.attempt(planned),
                }
            }
        }
        self
    }

    fn tell(&mut self, why: Miss) {
        self.log.push((self.now.uptime.as_secs(), format!("{why:?}")));
    }

    fn attempt(&mut self, Try { job, unless_changed, is_repeat, .. }: Try) {
        let touched = self.touched.map(|at| self.now.wall - (self.now.uptime - at));
        if unless_changed.iter().any(|(id, since)| id.as_str() == PORCH && touched > Some(*since)) {
            return self.running.push((self.now.uptime, job, Tried::Changed(vec![PORCH.into()])));
        }
        self.jobs.iter_mut().filter(|own| own.id == job.id).for_each(|own| own.claimed = true);
        let call = job.plan.calls().next().unwrap().clone();
        let mut devices = Vec::new();
        for id in &call.entities {
            if is_repeat && job.is_met_by(id, &self.home) {
                devices.push((id.clone(), Verdict::Already));
                continue;
            }
            self.log.push((self.now.uptime.as_secs(), format!("{} {}", call.name(), id.object())));
            devices.push((id.clone(), if self.deaf.contains(id) { Verdict::Unconfirmed } else { Verdict::Verified }));
            if !self.deaf.contains(id) {
                self.set(id.as_str(), call.name().trim_start_matches("turn_"));
            }
        }
        let takes = if call.entities.iter().any(|id| self.deaf.contains(id)) { 4 } else { 0 };
        let called = StepOutcome::Called(CallOutcome::new(call, devices));
        let tried = Tried::Ran(Outcome { steps: vec![called] }, String::new());
        self.running.push((self.now.uptime + Duration::from_secs(takes), job, tried));
    }

    #[track_caller]
    fn saw(&mut self, expected: &str) -> &mut Self {
        let seen: Vec<_> = self.log.drain(..).map(|(second, what)| format!("{second} {what}")).collect();
        assert_eq!(seen.join(", "), expected);
        self
    }
}

#[test]
fn a_job_waits_for_home_assistant_and_then_for_its_device() {
    let mut world = World::new();
    world.is_linked = false;
    world.promise("turn_off", &[PORCH, LAMP], 10).set(PORCH, "unavailable").run(30).saw("").is_linked = true;
    world.run(20).saw("31 turn_off red_lamp").set(PORCH, "on").run(20).saw("51 turn_off porch_light");
    assert_eq!(world.jobs, []);
}

#[test]
fn an_ending_is_never_too_late_and_a_start_is() {
    let mut world = World::new();
    world.set(LAMP, "off").promise("turn_off", &[PORCH], 10).promise("turn_on", &[LAMP], 20);
    world.sleep(30 * 86_400).run(5).saw("2592001 turn_off porch_light, 2592001 TooLate");
}

#[test]
fn what_was_off_for_a_while_comes_back_however_late() {
    let mut world = World::new();
    world.set(LAMP, "off").promise("turn_on", &[LAMP], 600).jobs[0].promise.span = Some(Duration::from_secs(600));
    world.sleep(86_400).run(5).saw("86401 turn_on red_lamp");
}

#[test]
fn an_ending_is_over_once_someone_has_done_it_by_hand() {
    let mut world = World::new();
    world.deaf.insert(PORCH.into());
    world.promise("turn_off", &[PORCH], 1).run(300).log.clear();
    world.set(PORCH, "off").run(10).set(PORCH, "on").run(2000).saw("");
    assert_eq!(world.jobs, []);
}

#[test]
fn a_late_ending_leaves_alone_what_was_changed_since_it_was_due() {
    for (touched, expected) in
        [(5, "101 turn_off porch_light, 103 turn_off red_lamp"), (50, "102 Changed, 102 turn_off red_lamp")]
    {
        let mut world = World::new();
        world.touched = Some(Duration::from_secs(touched));
        world.promise("turn_off", &[PORCH], 10).promise("turn_off", &[LAMP], if touched == 5 { 103 } else { 102 });
        world.sleep(100).run(10).saw(expected);
    }
}

#[test]
fn a_deaf_device_is_tried_until_it_obeys_and_delays_no_other() {
    let mut world = World::new();
    world.deaf.insert(PORCH.into());
    world.promise("turn_off", &[PORCH], 1).promise("turn_off", &[LAMP], 2).run(70);
    world.saw(
        "1 turn_off porch_light, 2 turn_off red_lamp, 7 turn_off porch_light, 15 turn_off porch_light, \
        27 turn_off porch_light, 47 turn_off porch_light, 61 StillTrying",
    );
    world.deaf.clear();
    world.run(1000).saw("83 turn_off porch_light");
}

#[test]
fn what_never_works_is_given_up_and_told() {
    let mut world = World::new();
    world.deaf.extend([PORCH.into(), LAMP.into()]);
    world.promise("turn_on", &[LAMP], 1).set(LAMP, "off").run(100);
    world.saw("1 turn_on red_lamp, 7 turn_on red_lamp, 15 turn_on red_lamp, 19 Failed");
    world.promise("turn_off", &[PORCH], 1).run(8 * 3600);
    assert_eq!((world.log.len(), world.log[31].1.as_str(), world.jobs.len()), (32, "Failed", 0));
}

#[test]
fn a_start_whose_end_has_come_is_not_sent_and_an_ending_yields_to_a_later_start() {
    let mut world = World::new();
    world.set(PORCH, "off").promise("turn_on", &[PORCH], 10).promise("turn_off", &[PORCH], 20);
    world.sleep(60).run(10).saw("61 TooLate, 61 turn_off porch_light");

    let mut world = World::new();
    world.deaf.insert(PORCH.into());
    world.promise("turn_off", &[PORCH], 1).promise("turn_on", &[PORCH], 20).run(19).deaf.clear();
    world.log.clear();
    world.run(1000).saw("20 turn_on porch_light");
}

#[test]
fn a_press_that_was_cut_off_is_reported_and_not_repeated() {
    let mut world = World::new();
    world.promise("turn_on", &["script.night"], 1).jobs[0].claimed = true;
    world.run(10).saw("1 Interrupted");
}

#[test]
fn a_call_that_never_left_is_sent_again_whatever_it_is() {
    let mut world = World::new();
    let job = world.promise("turn_on", &["script.night"], 1).sleep(1).jobs[0].clone();
    for (failure, again) in [(Failure::Offline, 1), (Failure::Error, 0), (Failure::Unavailable, 0)] {
        let (call, devices) =
            (job.plan.calls().next().unwrap().clone(), vec![("script.night".into(), Verdict::Failed(failure))]);
        let outcome = Outcome { steps: vec![StepOutcome::Called(CallOutcome::new(call, devices))] };
        assert_eq!(
            Agenda::default().note(&job, &Tried::Ran(outcome, String::new()), &world.home, &world.now).len(),
            again
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_ending_happens_once_and_never_early_whatever_goes_wrong(
        length in 1..60_u64,
        mishaps in prop::collection::vec((0..7_u8, 1..20_u64), 0..12),
    ) {
        let mut world = World::new();
        world.promise("turn_off", &[PORCH], length);
        let mut real = "on".to_owned();
        for (mishap, seconds) in mishaps.into_iter().chain([(7, 100)]) {
            let shown = world.home.entity(&PORCH.into()).unwrap().state.value.clone();
            if shown != "unavailable" {
                real = shown.clone();
            }
            match mishap {
                0 => drop(world.kill()),
                1 => drop(world.kill().sleep(seconds * 1000)),
                2 => world.is_linked = !world.is_linked,
                3 => world.is_disk_full = !world.is_disk_full,
                4 => drop(world.set(PORCH, if shown == real { "unavailable" } else { &real })),
                5 => world.now.wall += Duration::from_secs(seconds * 3600),
                6 => world.now.wall -= Duration::from_secs(seconds * 3600),
                _ => (world.is_linked, world.is_disk_full, _) = (true, false, world.set(PORCH, &real).is_linked),
            }
            world.run(seconds);
        }
        let sent: Vec<_> = world.log.iter().filter(|(_, what)| what != "StillTrying").collect();
        prop_assert!(matches!(sent[..], [(second, what)] if *second >= length && what == "turn_off porch_light"), "{sent:?}");
        prop_assert_eq!(world.jobs, []);
    }
}
