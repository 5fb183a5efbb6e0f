//! What needs a yes, and what sounds as if it should but does not.
//! The policy itself is asked, so that these lists cannot differ from what a turn does.

use super::{Diagnostics, Finding, wait};
use crate::{
    error::Result,
    hass::Client,
    home::{Entity, Home},
    plan::{Call, Policy},
};

/// Wider than the policy's own words, since a wrong guess here costs only a line to read.
const SUSPECT_WORDS: [&str; 14] = [
    "door", "gate", "garage", "lock", "unlock", "disarm", "opener", "latch", "buzzer", "barrier", "entry", "entrance",
    "intercom", "strike",
];
/// What can drive a relay, or hide what it does.
const SUSPECT_DOMAINS: [&str; 8] =
    ["switch", "button", "input_button", "input_boolean", "cover", "valve", "automation", "script"];

pub(super) fn confirmed(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    diagnostics.with_home(|client| {
        let listed = list(client, |entity, home| needs_a_yes(&diagnostics.config.safety, entity, home));
        let listed = Finding::ok(listed.unwrap_or_else(|| "nothing that is exposed opens the house".into()));
        Ok([listed].into_iter().chain(client.unmatched(&diagnostics.config.safety).map(Finding::from)).collect())
    })
}

pub(super) fn unconfirmed(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    diagnostics.with_home(|client| {
        let by_default = |entity: &Entity, home: &Home| needs_a_yes(&Policy::default(), entity, home);
        let free = |entity: &Entity, home: &Home| !needs_a_yes(&diagnostics.config.safety, entity, home);
        let exempt = list(client, |entity, home| by_default(entity, home) && free(entity, home)).map(|names| {
            Finding::warning(format!("safety.exempt lets anyone open: {names}"), "remove what should ask first")
        });
        let suspect = |entity: &Entity| {
            SUSPECT_DOMAINS.contains(&entity.domain()) && SUSPECT_WORDS.iter().any(|word| entity.has_word(word))
        };
        let alike = list(client, |entity, home| suspect(entity) && !by_default(entity, home) && free(entity, home));
        let alike = alike.map(|names| {
            let fix = "add any that opens the house to safety.confirm";
            Finding::warning(format!("named like an opener, but run without a yes: {names}"), fix)
        });
        let findings: Vec<_> = exempt.into_iter().chain(alike).collect();
        Ok(if findings.is_empty() { vec![Finding::ok("nothing else looks like an opener")] } else { findings })
    })
}

/// Only a call that secures is let through, so these two stand for all the others.
fn needs_a_yes(policy: &Policy, entity: &Entity, home: &Home) -> bool {
    ["turn_on", "turn_off"].iter().any(|name| policy.opens(&Call::on(&entity.id, name), &entity.id, home).is_some())
}

/// Every exposed entity that is `wanted`, judged with its contents read afresh, as they are before a turn.
fn list(client: &Client, wanted: impl Fn(&Entity, &Home) -> bool) -> Option<String> {
    let exposed = client.home().entities().iter().filter(|e| e.exposed).map(|entity| entity.id.clone()).collect();
    wait(client.inspect(exposed));
    let home = client.home();
    let found = home.entities().iter().filter(|entity| entity.exposed && wanted(entity, &home));
    let names: Vec<_> = found.map(|entity| format!("{} ({})", entity.name, entity.id)).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
