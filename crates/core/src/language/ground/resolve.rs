//! Finds the entities that a noun phrase means. Where two fit equally well and only one is meant, it asks.

use super::sweep::{self, Sweep};
use crate::language::{
    Read, Situation,
    english::{Kind, NO_NAMES},
    parse::description::{Description, Fit, Phrase},
};
use crate::{
    home::{Entity, EntityId, Opener},
    plan::Rejection,
};

/// What the rest of the clause says about the devices that it is for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// The domains that would do: a list of tiers, the best first, each separated by spaces.
    pub(crate) domains: &'a [&'a str],
    /// The kind that is meant when only a place is named, or nothing.
    pub(crate) implied: Option<&'static Kind>,
    /// Of several that fit, those that pass this test are meant.
    pub(crate) prefer: Option<&'a dyn Fn(&Entity) -> bool>,
    /// Whether a preferred device elsewhere beats another in the speaker's room.
    pub(crate) roams: bool,
    /// Whether a plural with no place means the whole home, not the speaker's room.
    pub(crate) whole_home: bool,
    /// Whether several will do where one was spoken of.
    pub(crate) several: bool,
    pub(crate) sweep: Sweep,
}

impl<'a> Wanted<'a> {
    pub(crate) fn any_of(domains: &'a [&'a str]) -> Self {
        Self {
            domains,
            implied: None,
            prefer: None,
            roams: false,
            whole_home: false,
            several: false,
            sweep: Sweep::All,
        }
    }

    /// Lower is better.
    pub(crate) fn tier(&self, entity: &Entity) -> Option<usize> {
        self.domains.iter().position(|tier| tier.split(' ').any(|domain| domain == entity.domain()))
    }
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    entity: &'a Entity,
    fit: Fit,
    surely_kind: bool,
    tier: usize,
}

struct Candidates<'a>(Vec<Candidate<'a>>);

impl<'a> Candidates<'a> {
    /// Keeps those that pass, if any does, and returns whether any did.
    fn prefer(&mut self, test: impl Fn(&Candidate) -> bool) -> bool {
        let any = self.0.iter().any(&test);
        if any {
            self.0.retain(test);
        }
        any
    }

    fn best_tier(&mut self) {
        let best = self.0.iter().map(|candidate| candidate.tier).min();
        self.0.retain(|candidate| Some(candidate.tier) == best);
    }

    fn span_rooms(&self) -> bool {
        self.0.iter().any(|candidate| candidate.entity.area != self.0[0].entity.area)
    }
}

pub(crate) fn resolve<'a>(phrase: &Phrase, wanted: Wanted, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    resolve_described(&Description::new(phrase, situation.home), wanted, situation)
}

pub(crate) fn resolve_described<'a>(
    described: &Description,
    wanted: Wanted,
    situation: &Situation<'a>,
) -> Read<Vec<&'a Entity>> {
    let phrase = described.phrase;
    let kind = described.kind.or(wanted.implied.filter(|_| described.is_place_only()));
    let vague = described.is_place_only() && kind.is_none();
    let mut found = candidates(described, kind, wanted, situation);
    if found.0.is_empty() || vague {
        // A device may have the very name of a room: "the pool".
        found = candidates(described, None, wanted, situation);
        found.0.retain(|candidate| candidate.fit.verbatim);
    }
    let is_swept = |candidate: &Candidate| {
        wanted.sweep.leaves_out(candidate.entity, situation.home)
            && !sweep::is_spoken_of(candidate.entity, described, kind)
            && !situation.chosen.contains(&candidate.entity.id)
    };
    // A gate is never "the lights", but it may be all that "open the drive" can mean.
    let may_be_meant = |candidate: &Candidate| described.kind.is_none() && candidate.entity.domain() == "cover";
    if !found.prefer(|candidate| !is_swept(candidate)) {
        found.0.retain(|candidate| {
            may_be_meant(candidate) || situation.home.opener(candidate.entity) == Some(Opener::ByClass)
        });
    }
    // "Party Time" and "Bed Time" share a word that tells neither from the other.
    if matches!(described.free.as_slice(), [noun] if noun.said == "time") {
        found.0.retain(|candidate| candidate.fit.whole || !matches!(candidate.entity.domain(), "scene" | "script"));
    }
    if found.0.is_empty() {
        return Err(if vague { Rejection::NotUnderstood } else { nothing_found(described, kind, situation) });
    }

    let generic = described.free.is_empty();
    let plural = described.is_plural() || described.is_place_only() || phrase.everything;
    let in_room = |candidate: &Candidate| situation.area.is_some() && candidate.entity.area.as_ref() == situation.area;
    let preferred = |candidate: &Candidate| wanted.prefer.is_some_and(|test| test(candidate.entity));
    // "The kitchen light" is the one of that name, and "the kitchen lights" are all that are there.
    let by_name = |candidate: &Candidate| {
        !phrase.all
            && !described.is_place_only()
            && (!plural || candidate.entity.name.ends_with(['s', 'S']))
            && if generic { candidate.fit.verbatim } else { candidate.fit.whole }
    };
    let placed = !described.places.is_empty();
    let everywhere = phrase.everywhere || (!phrase.here && (phrase.all || (plural && wanted.whole_home)));

    let mut named = (placed || !generic) && found.prefer(by_name);
    if named {
        found.prefer(|candidate| candidate.fit.verbatim);
    } else {
        found.prefer(|candidate| candidate.surely_kind);
        found
            .0
            .retain(|candidate| candidate.fit.here || candidate.fit.whole || !generic || is_garage(candidate.entity));
        found.prefer(|candidate| candidate.fit.here);
    }
    if phrase.here && !placed && situation.area.is_some() {
        found.0.retain(in_room);
    }
    let first = found
        .0
        .iter()
        .min_by_key(|candidate| candidate.tier)
        .ok_or_else(|| nothing_found(described, kind, situation))?
        .entity;
    if !found.prefer(|candidate| candidate.entity.exposed) {
        return Err(Rejection::NotExposed { entity: first.id.clone() });
    }
    if !phrase.everything {
        found.best_tier();
    }

    let unsure_place = described.places.iter().any(|place| place.unsure) && !phrase.all;
    let chosen = found.prefer(|candidate| situation.chosen.contains(&candidate.entity.id));
    let mut located = chosen || everywhere || (placed && !unsure_place);
    if !located {
        located = found.prefer(|c| in_room(c) && preferred(c))
            || (wanted.roams && found.prefer(preferred))
            || found.prefer(in_room);
    } else if named && !chosen {
        found.prefer(in_room);
    }
    found.prefer(preferred);
    if generic && !placed && !named {
        named = found.prefer(by_name);
    }
    drop_needless_groups(&mut found, situation);

    // People say "the light" of all that light a room.
    let collective = generic && kind.is_some_and(|kind| matches!(kind.plural(), "lights" | "heaters" | "sprinklers"));
    let takes_many = chosen && (plural || collective || !found.span_rooms() || situation.chosen.len() > 1)
        || !named && (plural || collective || wanted.several);
    let settled = located
        || !found.span_rooms()
        || (plural && !generic && !unsure_place)
        || (phrase.everything && situation.area.is_none());
    let entities: Vec<_> = found.0.iter().map(|candidate| candidate.entity).collect();
    if entities.len() == 1 || (takes_many && settled) {
        let is_sweep = generic && !named;
        let members = |entity| if is_sweep { wanted.sweep.members(entity, situation.home) } else { vec![entity] };
        Ok(entities.into_iter().flat_map(members).collect())
    } else {
        Err(Rejection::Ambiguous { choices: ids(&entities) })
    }
}

pub(crate) fn ids(entities: &[&Entity]) -> Vec<EntityId> {
    entities.iter().map(|entity| entity.id.clone()).collect()
}

pub(crate) fn is_garage(entity: &Entity) -> bool {
    matches!(entity.class(), Some("garage" | "garage_door"))
}

fn candidates<'a>(
    described: &Description,
    kind: Option<&'static Kind>,
    wanted: Wanted,
    situation: &Situation<'a>,
) -> Candidates<'a> {
    let home = situation.home;
    let of_kind = kind.map(Kind::matcher);
    let judge = |entity: &'a Entity, tier: usize| {
        let fit = described.fit(entity)?;
        let kind = of_kind.as_ref().map_or(2, |of_kind| of_kind(entity));
        // A whole name says what is meant, whatever kind its last word suggests.
        let called_so = fit.whole
            && described.kind_nouns.iter().all(|noun| entity.has_word(&noun.stem))
            && described.kind.is_some();
        (kind > 0 || (called_so && !described.free.is_empty())).then_some(Candidate {
            entity,
            fit,
            surely_kind: kind != 1,
            tier,
        })
    };
    let rarest = described.free.iter().min_by_key(|noun| home.named_with(&noun.stem).len());
    Candidates(match rarest {
        Some(noun) => home.named_with(&noun.stem).filter_map(|entity| judge(entity, wanted.tier(entity)?)).collect(),
        None => {
            let domains = wanted
                .domains
                .iter()
                .enumerate()
                .flat_map(|(tier, domains)| domains.split(' ').map(move |domain| (tier, domain)));
            domains
                .flat_map(|(tier, domain)| home.in_domain(domain).iter().filter_map(move |entity| judge(entity, tier)))
                .collect()
        }
    })
}

/// In "the kitchen lights", a group would repeat its members, or reach into other rooms.
fn drop_needless_groups(found: &mut Candidates, situation: &Situation) {
    let home = situation.home;
    let stands_for_exposed = |entity: &Entity| {
        entity.is_group()
            && home.devices(&entity.id).iter().any(|id| home.entity(id).is_some_and(|member| member.exposed))
    };
    if found.0.len() > 1 {
        found.prefer(|candidate| !stands_for_exposed(candidate.entity));
    }
}

fn nothing_found(described: &Description, kind: Option<&Kind>, situation: &Situation) -> Rejection {
    match kind.filter(|_| described.free.is_empty()) {
        Some(kind) => {
            let areas = described.areas();
            let here = situation.area.filter(|_| described.phrase.here);
            match (areas.as_slice(), described.places.is_empty()) {
                ([area], _) => Rejection::NoneThere { kind: kind.plural().into(), area: Some(area.clone()) },
                (_, true) => Rejection::NoneThere { kind: kind.plural().into(), area: here.cloned() },
                _ => Rejection::NoneThere { kind: format!("{} there", kind.plural()), area: None },
            }
        }
        None if described.phrase.nouns.is_empty() || described.phrase.nouns.len() > 5 => Rejection::NotUnderstood,
        // "We should turn off the lights" has no name in it.
        None if described.free.iter().any(|noun| NO_NAMES.has(&noun.said)) => Rejection::NotUnderstood,
        None => {
            let there =
                described.places.iter().filter(|place| place.nouns[0].qualifies).find_map(|place| place.areas.first());
            match (described.unknown(situation.home), there) {
                (kind, Some(area)) if !described.free.iter().any(|noun| noun.qualifies) => {
                    Rejection::NoneThere { kind, area: Some(area.clone()) }
                }
                (heard, _) => Rejection::UnknownName { heard },
            }
        }
    }
}
