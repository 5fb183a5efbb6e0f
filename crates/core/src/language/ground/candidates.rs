//! The entities that a phrase could mean at all, each with how well it fits. `resolve` chooses among them.

use super::{
    description::{Description, Fit},
    kinds::{Kind, Membership},
    nature,
    resolve::Wanted,
    sweep,
    things::THINGS,
    twins,
};
use crate::{
    home::{AreaId, Entity, Home, Opener, Role},
    language::Situation,
};

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub(super) entity: &'a Entity,
    pub(super) room: Option<&'a AreaId>,
    pub(super) fit: Fit,
    pub(super) surely_kind: bool,
    pub(super) tier: usize,
}

pub(super) struct Candidates<'a>(pub(super) Vec<Candidate<'a>>);

impl<'a> Candidates<'a> {
    pub(super) fn of(
        described: &Description,
        kind: Option<&'static Kind>,
        wanted: Wanted,
        situation: &Situation<'a>,
    ) -> Self {
        let home = situation.home;
        let mut found = Self::fitting(described, kind, wanted, home);
        if found.0.is_empty() || (described.is_place_only() && kind.is_none()) {
            // A device may have the very name of a room: "the pool".
            found = Self::fitting(described, None, wanted, home);
            found.0.retain(|candidate| candidate.fit.verbatim);
        }
        let is_swept = |candidate: &Candidate| {
            wanted.sweep.leaves_out(candidate.entity, home)
                && !sweep::is_spoken_of(candidate.entity, described, kind)
                && !situation.chosen.contains(&candidate.entity.id)
        };
        // A gate is never "the lights", but it may be all that "open the drive" can mean.
        let may_be_meant = |candidate: &Candidate| described.kind.is_none() && candidate.entity.domain() == "cover";
        if !found.prefer(|candidate| !is_swept(candidate)) {
            found
                .0
                .retain(|candidate| may_be_meant(candidate) || home.opener(candidate.entity) == Some(Opener::ByClass));
        }
        // "Party Time" and "Bed Time" share a word that tells neither from the other.
        if matches!(described.free.as_slice(), [noun] if noun.said == "time") {
            found.0.retain(|candidate| candidate.fit.whole || !matches!(candidate.entity.domain(), "scene" | "script"));
        }
        // "The hall light sensor" is not the hall light.
        if described.phrase.nouns.last().is_some_and(|noun| noun.stem == "sensor") {
            found.0.retain(|own| own.entity.domain().ends_with("sensor") || own.entity.has_word("sensor"));
        }
        found.drop_settings(described, home);
        found
    }

    fn fitting(described: &Description, kind: Option<&'static Kind>, wanted: Wanted, home: &'a Home) -> Self {
        let (said, by_name) = (described.stems(), !described.free.is_empty());
        let judge = |entity: &'a Entity, tier: usize| {
            let fit = described.fit(entity, home)?;
            let membership = kind.map_or(Some(Membership::Sure), |kind| kind.membership(entity, &said, by_name, home));
            // A whole name says what is meant, whatever kind its last word suggests. So does "TV backlight".
            let is_called_so = || {
                (fit.whole || described.has_word_after_kind())
                    && by_name
                    && described.kind.is_some()
                    && described.kind_nouns.iter().all(|noun| entity.has_word(&noun.stem))
            };
            let surely_kind = membership != Some(Membership::Loose);
            let room = nature::room(entity, home);
            (membership.is_some() || is_called_so()).then_some(Candidate { entity, room, fit, surely_kind, tier })
        };
        Self(match described.free.iter().min_by_key(|noun| home.named_with(&noun.stem).len()) {
            Some(rarest) => {
                home.named_with(&rarest.stem).filter_map(|entity| judge(entity, wanted.tier(entity)?)).collect()
            }
            None => {
                let tiers = wanted.domains.iter().enumerate();
                let domains = tiers.flat_map(|(tier, domains)| domains.split(' ').map(move |domain| (tier, domain)));
                let entities =
                    domains.flat_map(|(tier, domain)| home.in_domain(domain).iter().map(move |own| (own, tier)));
                entities.filter_map(|(entity, tier)| judge(entity, tier)).collect()
            }
        })
    }

    /// "The camera" is not "Camera Motion Detection". A setting is meant only if it is spoken of as one.
    fn drop_settings(&mut self, described: &Description, home: &Home) {
        let (said, names) = (described.stems(), &THINGS.names);
        let is_setting = |candidate: &Candidate| {
            matches!(candidate.entity.domain(), "light" | "switch" | "input_boolean")
                && nature::of(candidate.entity, home).role == Role::Setting
        };
        let says_its_end =
            |entity: &Entity| entity.spoken.iter().any(|name| name.last().is_some_and(|last| said.contains(last)));
        let has_others = self.0.iter().any(|candidate| !is_setting(candidate));
        let is_said = |candidate: &Candidate| {
            // "Guest Mode" is a thing of its own, unlike the "Night Mode" of a speaker.
            let is_own_thing =
                !has_others && (candidate.entity.domain() == "input_boolean" || says_its_end(candidate.entity));
            candidate.fit.verbatim
                || (!described.free.is_empty() && (candidate.fit.whole || is_own_thing || names.settings.within(&said)))
        };
        self.0.retain(|candidate| !is_setting(candidate) || is_said(candidate));
    }

    /// Keeps those that pass, if any does, and returns whether any did.
    pub(super) fn prefer(&mut self, test: impl Fn(&Candidate) -> bool) -> bool {
        let any = self.0.iter().any(&test);
        if any {
            self.0.retain(test);
        }
        any
    }

    pub(super) fn best_tier(&mut self) {
        let best = self.0.iter().map(|candidate| candidate.tier).min();
        self.0.retain(|candidate| Some(candidate.tier) == best);
    }

    pub(super) fn span_rooms(&self) -> bool {
        self.0.iter().any(|candidate| candidate.room != self.0[0].room)
    }

    pub(super) fn entities(&self) -> Vec<&'a Entity> {
        self.0.iter().map(|candidate| candidate.entity).collect()
    }

    /// Drops what is only the leftover, the plug or the light of another. "Everything" takes a fan's light too.
    pub(super) fn drop_doubles(&mut self, everything: bool, home: &Home) {
        let all = self.0.clone();
        let has_fans = !everything && all.iter().any(|other| other.entity.domain() == "fan");
        self.0.retain(|own| {
            let may_give_way = own.entity.state.is_unavailable()
                || own.entity.domain() == "switch"
                || (own.entity.domain() == "light" && has_fans);
            let mut near = all.iter().filter(|other| own.room.is_none() || other.room == own.room);
            !(may_give_way && near.any(|other| twins::gives_way(own.entity, other.entity, home)))
        });
    }

    /// In "the kitchen lights", a group would repeat its members, or reach into other rooms. Returns whether one did.
    pub(super) fn drop_needless_groups(&mut self, home: &Home) -> bool {
        let stands_for_exposed = |entity: &Entity| {
            entity.is_group()
                && home.devices(&entity.id).iter().any(|id| home.entity(id).is_some_and(|own| own.exposed))
        };
        let before = self.0.len();
        self.prefer(|candidate| !stands_for_exposed(candidate.entity));
        self.0.len() < before
    }
}
