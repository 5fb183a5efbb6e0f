//! A plan drawn as a tree, to be read and not spoken. Branches run side by side, and a step hangs under the last
//! one that it waits for.

use super::{intention, phrase};
use crate::{
    home::{EntityId, Home},
    plan::{Awaited, Condition, Plan, Quantifier, Step, Test},
};

/// The plan must have been checked, which sorts it.
pub fn tree(plan: &Plan, home: &Home) -> String {
    let parent = |at: usize| plan.steps[..at].iter().rposition(|earlier| plan.steps[at].waits_for(earlier));
    let parents: Vec<_> = (0..plan.steps.len()).map(parent).collect();
    let labels: Vec<_> = plan.steps.iter().map(|step| label(step, home)).collect();
    format!("plan{}", branches(None, "", &parents, &labels))
}

/// What must hold for the plan's steps to run, with devices by their names.
pub fn conditions(plan: &Plan, home: &Home) -> Vec<String> {
    let all = plan.steps.iter().flat_map(|step| &step.conditions);
    let mut all: Vec<_> = all.map(|own| condition(own, |id| phrase::name(id, home))).collect();
    all.dedup();
    all
}

fn branches(parent: Option<usize>, indent: &str, parents: &[Option<usize>], labels: &[String]) -> String {
    let children: Vec<_> = (0..parents.len()).filter(|&at| parents[at] == parent).collect();
    let branch = |at: &usize| {
        let (fork, stem) = if Some(at) == children.last() { ("└─", "   ") } else { ("├─", "│  ") };
        format!("\n{indent}{fork} {}{}", labels[*at], branches(Some(*at), &format!("{indent}{stem}"), parents, labels))
    };
    children.iter().map(branch).collect()
}

fn label(step: &Step, home: &Home) -> String {
    let links = step.after.iter().map(|link| match link.result {
        Awaited::Ended => format!("after {}", link.step),
        Awaited::Succeeded => format!("if {} succeeds", link.step),
        Awaited::Failed => format!("if {} fails", link.step),
        Awaited::Skipped => format!("if {} is skipped", link.step),
    });
    let mut parts: Vec<_> =
        links.chain(step.conditions.iter().map(|own| condition(own, ToString::to_string))).collect();
    parts.push(intention(step, home));
    let name = step.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    let call = step.call().map(|call| {
        let entities = phrase::summary(call.entities.iter().map(ToString::to_string).collect(), 4);
        let data = serde_json::to_string(&call.data).ok().filter(|_| !call.data.is_empty());
        format!("  [{} {entities}{}]", call.service, data.map(|data| format!(" {data}")).unwrap_or_default())
    });
    format!("{name}{}{}", parts.join(", "), call.unwrap_or_default())
}

fn condition(Condition { readings, test, quantifier }: &Condition, name: impl Fn(&EntityId) -> String) -> String {
    let read = readings.iter().map(|reading| match &reading.attribute {
        Some(attribute) => format!("{}'s {attribute}", name(&reading.entity)),
        None => name(&reading.entity),
    });
    let which = match quantifier {
        Quantifier::None => "none of ",
        _ if readings.len() == 1 => "",
        Quantifier::Any => "any of ",
        Quantifier::All => "each of ",
    };
    let test = match test {
        Test::Is(word) => word.clone(),
        Test::IsNot(word) => format!("not {word}"),
        Test::Above(limit) => format!("above {limit}"),
        Test::Below(limit) => format!("below {limit}"),
        Test::Equals(value) => value.to_string(),
    };
    format!("if {which}{} is {test}", phrase::summary(read.collect(), 4))
}
