//! The one gate between a plan and the home. Whoever made the plan, nothing gets past it unexposed,
//! off the allow-list, out of range, or opening the house without a second yes.

use std::time::Duration;

use super::{Action, Call, HandOver, Plan, Policy, Rejection, Risk, Step, TimerAction, controls, services, values};
use crate::home::{AreaId, Entity, EntityId, Home};

const MAX_STEPS: usize = 100;
const MAX_WAIT: Duration = Duration::from_secs(7 * 24 * 3600);

/// A plan that may run. `Plan::check` is the only way to get one.
#[derive(Debug)]
pub struct CheckedPlan(Plan);

/// A checked plan that opens the house.
#[derive(Debug)]
pub struct Unconfirmed {
    plan: Plan,
    /// The step that opens, cut down to the one entity that does.
    pub opening: Step,
    subject: EntityId,
    pub risk: Risk,
}

#[derive(Debug)]
pub enum Checked {
    Ready(CheckedPlan),
    NeedsYes(Box<Unconfirmed>),
}

impl CheckedPlan {
    pub fn plan(&self) -> &Plan {
        &self.0
    }
}

impl Unconfirmed {
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The entity, or the user's own sentence, that the yes is for.
    pub fn subject(&self) -> Option<&EntityId> {
        Some(&self.subject)
    }
}

impl Checked {
    pub fn plan(&self) -> &Plan {
        match self {
            Self::Ready(plan) => plan.plan(),
            Self::NeedsYes(plan) => plan.plan(),
        }
    }

    /// The plan, if it opens nothing but `confirmed`: what a person has said yes to.
    pub fn given_yes(self, confirmed: Option<&EntityId>) -> Result<CheckedPlan, Box<Unconfirmed>> {
        match self {
            Self::Ready(plan) => Ok(plan),
            Self::NeedsYes(plan) if confirmed.is_some() && plan.subject() == confirmed => Ok(CheckedPlan(plan.plan)),
            Self::NeedsYes(plan) => Err(plan),
        }
    }
}

impl Plan {
    pub fn check(self, home: &Home, policy: &Policy) -> Result<Checked, Rejection> {
        if self.steps.len() > MAX_STEPS {
            return Err(Rejection::TooLarge);
        }
        policy.bounds(home).check(&self)?;
        let mut steps = Vec::new();
        for step in self.steps {
            steps.extend(check_step(step, home, policy)?);
        }
        let plan = Self { steps }.sorted()?;
        let openings: Vec<_> = plan.steps.iter().flat_map(|step| openings(step, home, policy)).collect();
        let Some((entity, opening, risk)) = openings.first().cloned() else {
            return Ok(Checked::Ready(CheckedPlan(plan)));
        };
        // A group is only a way to name its members. A scene or script is one thing, made by the owner.
        let behind = || {
            home.devices(&entity)
                .iter()
                .filter(|id| opening.call().is_some_and(|call| policy.opens(call, id, home).is_some()))
                .count()
        };
        if openings.iter().any(|(other, ..)| *other != entity) || behind() > 1 {
            return Err(Rejection::SeveralOpenings);
        }
        // The question names one moment, so the yes must not cover another.
        let undoes = |step: &Step| {
            !matches!(risk, Risk::Disarms(_)) && step.call().is_some_and(|call| call.name() == "turn_off")
        };
        let unasked = |step: &Step| (step.delay != opening.delay && !undoes(step)) || plan.follows_a_delay(step);
        if openings.iter().any(|(_, step, _)| unasked(step)) {
            return Err(Rejection::SeveralOpenings);
        }
        Ok(Checked::NeedsYes(Box::new(Unconfirmed { plan, opening, subject: entity, risk })))
    }
}

/// Each entity or sentence for which the step needs a yes, with the step cut down to that one.
fn openings(step: &Step, home: &Home, policy: &Policy) -> Vec<(EntityId, Step, Risk)> {
    let on_entity = |call: &Call, entity: &EntityId| {
        let risk = policy.opens(call, entity, home).or(call.empties_a_list().then_some(Risk::Empties))?;
        let action = Action::Call(Call { entities: vec![entity.clone()], ..call.clone() });
        Some((entity.clone(), Step { action, ..step.clone() }, risk))
    };
    match &step.action {
        Action::Call(call) => call.entities.iter().filter_map(|entity| on_entity(call, entity)).collect(),
        Action::HandOver(sentence) => {
            let opening = sentence.id().zip(policy.opens_by_sentence(sentence, home));
            opening.map(|(id, risk)| (id, step.clone(), risk)).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn check_step(step: Step, home: &Home, policy: &Policy) -> Result<Vec<Step>, Rejection> {
    let length = match &step.action {
        Action::Timer(TimerAction::Start { length, .. } | TimerAction::Add(_, length)) => Some(*length),
        Action::Timer(TimerAction::Resize(_, length) | TimerAction::Restart(_, Some(length))) => Some(*length),
        _ => None,
    };
    if step.delay.iter().chain(&length).any(|wait| wait.is_zero() || *wait > MAX_WAIT) {
        return Err(Rejection::BadTime);
    }
    for reading in step.conditions.iter().flat_map(|condition| &condition.readings) {
        exposed(&reading.entity, home)?;
    }
    let one_script = |call: &Call| {
        values::is_script_start(call) && matches!(&call.entities[..], [id] if home.layout.scripts.contains_key(id))
    };
    if step.wants_result && !step.call().is_some_and(one_script) {
        return Err(Rejection::Because("I can only wait for the result of one script that I know."));
    }
    match &step.action {
        Action::Call(call) => {
            let calls = check_call(call, home)?.into_iter();
            let like_this = |call| Step { action: Action::Call(call), ..step.clone() };
            return Ok(calls.map(like_this).collect());
        }
        Action::Query(super::Query::Reckon(reckoning)) => reckoning.check(&home.locale)?,
        Action::Query(query) => query.entities().into_iter().try_for_each(|id| exposed(id, home).map(drop))?,
        // By then the words may be a built-in intent's.
        Action::HandOver(_) if step.delay.is_some() || !step.after.is_empty() => {
            return Err(Rejection::Because("I can only run one of your own sentences straight away."));
        }
        Action::HandOver(sentence) if sentence.text.chars().count() > HandOver::MAX_CHARS => {
            return Err(Rejection::TooLarge);
        }
        Action::HandOver(sentence) if controls::are_touched_by_sentence(sentence, home) => {
            return Err(controls::REFUSAL);
        }
        // Claude knows the rooms only by their names.
        Action::AnnounceIn(areas, text) => {
            let known =
                |id: &AreaId| home.area(id).map(|_| id.clone()).or_else(|| home.area_named(&String::from(id.clone())));
            let areas = areas.iter().map(known).collect::<Option<_>>();
            let action = Action::AnnounceIn(areas.ok_or(Rejection::Because("I don't know that room."))?, text.clone());
            return Ok(vec![Step { action, ..step }]);
        }
        Action::Timer(_) | Action::Announce(_) | Action::Reply(_) | Action::HandOver(_) | Action::Volume(_) => {}
        Action::Alarm(_) if step.delay.is_some() || !step.after.is_empty() => {
            return Err(Rejection::Because("I can only set or change an alarm straight away."));
        }
        Action::Alarm(action) => action.check(home, policy)?,
        Action::Application(step) => step.check(home)?,
    }
    Ok(vec![step])
}

fn check_call(call: &Call, home: &Home) -> Result<Vec<Call>, Rejection> {
    // With no entity, some services act on every one.
    if call.entities.is_empty() {
        return Err(Rejection::NotAllowed { what: call.service.clone() });
    }
    let mut calls = Vec::new();
    for id in &call.entities {
        let named = exposed(id, home)?;
        // The `group` domain has no services that may be sent, so its members are called themselves.
        let members = if id.domain() == "group" { home.devices(id) } else { Vec::new() };
        let mut targets: Vec<_> =
            members.iter().filter(|id| id.domain() == call.domain()).filter_map(|id| home.entity(id)).collect();
        if targets.is_empty() {
            targets.push(named);
        }
        for entity in targets {
            let alone =
                Call { service: call.service.clone(), entities: vec![entity.id.clone()], data: call.data.clone() };
            if controls::are_touched(&alone, home) {
                return Err(controls::REFUSAL);
            }
            if values::is_script_start(&alone) {
                values::admit_fields(&alone, entity, home)?;
                calls.push(alone);
                continue;
            }
            services::admit(&alone, entity)?;
            values::admit_text(&alone, home)?;
            values::admit_players(&alone, entity, home)?;
            calls.push(services::snap(alone, entity));
        }
    }
    Ok(Call::merge(calls))
}

fn exposed<'a>(id: &EntityId, home: &'a Home) -> Result<&'a Entity, Rejection> {
    let entity = home.entity(id).ok_or_else(|| Rejection::UnknownName { heard: id.object().replace('_', " ") })?;
    let in_exposed_group = || {
        let mut groups = home.exposed("group").chain(home.exposed(id.domain())).filter(|entity| entity.is_group());
        groups.any(|group| home.devices(&group.id).contains(id))
    };
    if entity.exposed || in_exposed_group() { Ok(entity) } else { Err(Rejection::NotExposed { entity: id.clone() }) }
}
