//! Which delayed command to try now, which to wait with, and which to give up. It remembers what the store has not
//! taken yet, so that a full disk neither stops a job nor repeats one.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;

use super::TOO_LATE;
use crate::{
    clock::Now,
    home::{EntityId, Home},
    plan::{Action, Call, CallOutcome, Failure, Job, Miss, Outcome, Plan, Step, Verdict},
    store::Progress,
};

/// Any later, and someone may have changed the device since it was due.
const ON_TIME: Duration = Duration::from_secs(2);
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(900);
const MOST_SENDS_TO_START: u32 = 3;
/// About five hours. A motor that is jammed must not be driven for ever.
const MOST_SENDS_TO_END: u32 = 30;
/// These two count only the time in which Home Assistant was there.
const WARN_AFTER: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Debug)]
pub(super) enum Move {
    Try(Try),
    /// With what the last try came to.
    Report(Job, Miss, Option<String>),
}

#[derive(Debug)]
pub(super) struct Try {
    /// Cut down to the devices that are there.
    pub(super) job: Job,
    /// Each device that must be left alone if someone has changed it since this time.
    pub(super) unless_changed: Vec<(EntityId, Timestamp)>,
    /// It may have been sent before.
    pub(super) is_repeat: bool,
    /// An earlier try came to nothing.
    pub(super) was_put_off: bool,
}

pub(super) enum Tried {
    /// Nothing was sent, and nothing is wrong with the job.
    NotYet,
    /// It was cancelled or refused.
    Over,
    Changed(Vec<EntityId>),
    /// With the words for it.
    Ran(Outcome, String),
}

#[derive(Default)]
pub(super) struct Agenda {
    efforts: HashMap<i64, Effort>,
    /// For each device that was tried: the uptime when that ended, and its last change by Home Assistant's clock.
    tried: HashMap<EntityId, (Duration, Timestamp)>,
    pub(super) unsaved: Vec<(i64, Progress)>,
    last_look: Duration,
}

/// What has gone into a job since it fell due.
#[derive(Default)]
struct Effort {
    /// While it is being tried.
    devices: Option<Vec<EntityId>>,
    may_be_sent: bool,
    was_put_off: bool,
    sends: u32,
    not_before: Duration,
    waited: Duration,
    warned: bool,
    cause: Option<String>,
}

impl Agenda {
    /// `stored` are the soonest first. There is no `home` while Home Assistant is away.
    pub(super) fn look(&mut self, stored: Vec<Job>, home: Option<&Home>, now: &Now) -> Vec<Move> {
        let passed = now.uptime.saturating_sub(std::mem::replace(&mut self.last_look, now.uptime));
        let mut due: Vec<_> = stored.into_iter().filter_map(|job| self.as_it_is(job)).collect();
        due.retain(|job| job.due <= now.wall);
        self.efforts.retain(|id, effort| effort.devices.is_some() || due.iter().any(|job| job.id == *id));
        if self.efforts.is_empty() {
            self.tried.retain(|_, (at, _)| now.uptime.saturating_sub(*at) < TOO_LATE);
        }
        let mut moves = Vec::new();
        for at in 0..due.len() {
            let Some(job) = self.as_it_is(due[at].clone()) else { continue };
            let is_new = !self.efforts.contains_key(&job.id);
            let effort = self.efforts.entry(job.id).or_insert(Effort { may_be_sent: job.claimed, ..Effort::default() });
            if home.is_some() && !is_new {
                effort.waited += passed;
            }
            // With no Home Assistant there is no speech, so bad news waits for it too.
            if let Some(home) = home.filter(|_| effort.devices.is_none()) {
                match self.give_up(&job, &due[at + 1..], is_new, home, now) {
                    Some(report) => moves.push(report),
                    None => moves.extend(self.advance(job, &due[..at], home, now)),
                }
            }
        }
        moves
    }

    /// Gives the entities that will be tried again, or for `Changed` those of which the asker has yet to hear.
    pub(super) fn note(&mut self, job: &Job, tried: &Tried, home: &Home, now: &Now) -> Vec<EntityId> {
        let effort = self.efforts.entry(job.id).or_default();
        let devices = effort.devices.take().unwrap_or_default();
        let all_but = |kept: &[EntityId]| match job.is_divisible() {
            true => Progress::Without(job.entities().into_iter().filter(|id| !kept.contains(id)).collect()),
            false => Progress::Over,
        };
        let (progress, news) = match tried {
            Tried::NotYet => {
                (effort.not_before, effort.was_put_off) = (now.uptime + FIRST_PAUSE, true);
                (Progress::Without(Vec::new()), Vec::new())
            }
            Tried::Over => (all_but(&[]), Vec::new()),
            Tried::Changed(entities) => {
                let progress = if job.is_divisible() { Progress::Without(entities.clone()) } else { Progress::Over };
                (progress, if effort.warned { Vec::new() } else { entities.clone() })
            }
            Tried::Ran(outcome, words) => {
                let last_change = |id: &EntityId| home.entity(id).map(|it| it.state.updated).unwrap_or_default();
                self.tried.extend(devices.into_iter().map(|id| (id.clone(), (now.uptime, last_change(&id)))));
                let again: Vec<_> =
                    outcome.calls().filter_map(|called| again(job, called, effort.sends, home)).collect();
                let entities: Vec<_> = again.iter().flat_map(|call| call.entities.clone()).collect();
                if !again.is_empty() {
                    effort.not_before = now.uptime + (FIRST_PAUSE * (1 << effort.sends.min(16))).min(LONGEST_PAUSE);
                    (effort.sends, effort.may_be_sent, effort.cause) = (effort.sends + 1, true, Some(words.clone()));
                }
                match job.is_divisible() || again.is_empty() {
                    true => (all_but(&entities), entities),
                    false => (Progress::Rest(Plan::of(again.into_iter().map(Action::Call))), entities),
                }
            }
        };
        self.record(job.id, progress);
        news
    }

    /// How many jobs are due and not done.
    pub(super) fn waiting(&self) -> usize {
        self.efforts.len()
    }

    /// How many of those have gone on for so long that the asker was told.
    pub(super) fn stuck(&self) -> usize {
        self.efforts.values().filter(|effort| effort.warned).count()
    }

    fn as_it_is(&self, job: Job) -> Option<Job> {
        let id = job.id;
        let mut news = self.unsaved.iter().filter(|(own, _)| *own == id);
        news.try_fold(job, |job, (_, progress)| progress.applied_to(&job))
    }

    fn record(&mut self, id: i64, progress: Progress) {
        let news = (id, progress);
        if !self.unsaved.contains(&news) {
            self.unsaved.push(news);
        }
    }

    /// `later` are the jobs that fell due after it.
    fn give_up(&mut self, job: &Job, later: &[Job], is_new: bool, home: &Home, now: &Now) -> Option<Move> {
        let effort = self.efforts.get(&job.id)?;
        let repeatable = job.plan.steps.iter().all(|step| step.call().is_some_and(Call::is_absolute));
        let (was_cut_off, cause) = (job.claimed && (is_new || effort.sends == 0), effort.cause.clone());
        // What should have ended by now must not be started.
        let endings = later.iter().filter(|other| other.is_ending(home) && other.due > job.due);
        let ended: Vec<_> = endings.flat_map(Job::entities).filter(|id| job.entities().contains(id)).collect();
        let (part, progress, why) = if job.plan.steps.is_empty() {
            (job.clone(), Progress::Over, Miss::Failed)
        } else if was_cut_off && !repeatable {
            (job.clone(), Progress::Over, Miss::Interrupted)
        } else if job.is_ending(home) {
            (effort.waited > LONGEST_WAIT).then(|| (job.clone(), Progress::Over, Miss::Failed))?
        } else if now.since(job.due) > TOO_LATE || (!ended.is_empty() && !job.is_divisible()) {
            match job.plan.steps.split_first() {
                Some((first, rest))
                    if Job { plan: Plan { steps: vec![first.clone()] }, ..job.clone() }.is_ending(home) =>
                {
                    let rest = Job { plan: Plan { steps: rest.to_vec() }, ..job.clone() };
                    (rest, Progress::Rest(Plan { steps: vec![first.clone()] }), Miss::TooLate)
                }
                _ => (job.clone(), Progress::Over, Miss::TooLate),
            }
        } else if !ended.is_empty() {
            (job.only(|id| ended.contains(id)), Progress::Without(ended), Miss::TooLate)
        } else {
            return None;
        };
        self.record(job.id, progress);
        Some(Move::Report(part, why, cause))
    }

    /// `earlier` are the jobs that fell due before it.
    fn advance(&mut self, job: Job, earlier: &[Job], home: &Home, now: &Now) -> Option<Move> {
        let busy: Vec<_> = self.efforts.values().flat_map(|effort| effort.devices.clone()).flatten().collect();
        let effort = self.efforts.get_mut(&job.id)?;
        let late = now.since(job.due);
        let ready = what_is_there(&job, home, effort.sends > 0, late > TOO_LATE / 2);
        if effort.waited >= WARN_AFTER && job.is_ending(home) && !std::mem::replace(&mut effort.warned, true) {
            return Some(Move::Report(job, Miss::StillTrying, effort.cause.clone()));
        }
        let Some(job) = ready else {
            // So that it is tried as soon as it is back.
            effort.not_before = effort.not_before.min(now.uptime + FIRST_PAUSE);
            return None;
        };
        let devices: Vec<_> = job.entities().iter().flat_map(|id| home.devices(id)).collect();
        let is_assumed = |id: &EntityId| home.entity(id).is_some_and(|entity| entity.state.flag("assumed_state"));
        // Once it is as it should be the job is over, before anyone can switch it on again.
        let has_given_in = effort.cause.is_some()
            && job.is_ending(home)
            && devices.iter().all(|id| job.is_met_by(id, home) && !is_assumed(id));
        if has_given_in {
            effort.not_before = effort.not_before.min(now.uptime + FIRST_PAUSE);
        }
        if now.uptime < effort.not_before || devices.iter().any(|id| busy.contains(id)) {
            return None;
        }
        let known = Timestamp::from_millisecond(job.promise.changed_ms).unwrap_or_default().max(job.due);
        let since = |id: &EntityId| match self.tried.get(id) {
            Some(&(at, changed)) => known.max(changed).max(now.wall - now.uptime.saturating_sub(at)),
            None => known,
        };
        let is_late_ending = late > ON_TIME && job.is_ending(home);
        let doubted = devices.iter().filter(|id| is_late_ending && !job.is_met_by(id, home));
        let unless_changed = doubted.map(|id| (id.clone(), since(id))).collect();
        let (is_repeat, was_put_off) = (effort.may_be_sent, std::mem::take(&mut effort.was_put_off));
        effort.devices = Some(devices);

        // An ending that is still being tried must not undo what has been started since.
        let starts = job.plan.calls().filter(|call| !call.is_ending() && !call.is_setting());
        let started: Vec<_> = starts.flat_map(|call| call.entities.clone()).collect();
        for other in earlier.iter().filter(|other| other.is_ending(home) && other.is_divisible()) {
            if other.entities().iter().any(|id| started.contains(id)) {
                self.record(other.id, Progress::Without(started.clone()));
            }
        }
        Some(Move::Try(Try { job, unless_changed, is_repeat, was_put_off }))
    }
}

/// The part of a job that can be tried. With `is_overdue`, what its conditions read is no longer waited for.
fn what_is_there(job: &Job, home: &Home, was_sent: bool, is_overdue: bool) -> Option<Job> {
    let is_up = |id: &EntityId| home.entity(id).is_some_and(|entity| !entity.state.is_unavailable());
    let is_there = |id: &EntityId| {
        let devices = home.devices(id);
        let waits_only_for_members =
            || devices.iter().any(|id| !is_up(id)) && devices.iter().all(|id| !is_up(id) || job.is_met_by(id, home));
        is_up(id) && !(was_sent && waits_only_for_members())
    };
    let mut readings =
        job.plan.steps.iter().flat_map(|step| &step.conditions).flat_map(|condition| &condition.readings);
    if !is_overdue && readings.any(|reading| !is_up(&reading.entity)) {
        return None;
    }
    if job.is_divisible() {
        return Some(job.only(is_there)).filter(|part| !part.plan.steps.is_empty());
    }
    // A step that stands in for another is for just such a case.
    let goes_anyway = is_overdue || job.plan.steps.iter().any(Step::is_fallback);
    (goes_anyway || job.entities().iter().all(is_there)).then(|| job.clone())
}

/// The part of a call that failed, and may be sent again after `sends` earlier tries.
fn again(job: &Job, called: &CallOutcome, sends: u32, home: &Home) -> Option<Call> {
    let call = &called.call;
    let is_ending = job.is_ending(home) || call.is_ending();
    let may_repeat = |verdict: &Verdict| match verdict {
        Verdict::Failed(Failure::Offline) => true,
        _ if verdict.is_success() || !call.is_absolute() => false,
        Verdict::Failed(Failure::Unavailable) => true,
        _ => sends + 1 < if is_ending { MOST_SENDS_TO_END } else { MOST_SENDS_TO_START },
    };
    let failed: Vec<_> = called.devices.iter().filter(|(_, verdict)| may_repeat(verdict)).map(|(id, _)| id).collect();
    let mut entities = call.entities.clone();
    entities.retain(|id| failed.contains(&id) || home.devices(id).iter().any(|id| failed.contains(&id)));
    // In a plan whose steps wait for each other, the others have gone their way by now.
    let stands_alone = job.is_divisible() || (is_ending && !job.plan.steps.iter().any(Step::is_fallback));
    (stands_alone && !entities.is_empty()).then(|| Call { entities, ..call.clone() })
}
