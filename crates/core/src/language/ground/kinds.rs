//! The kinds of thing that people speak of, and which entities each one means.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use super::{
    nature,
    things::{THINGS, Terms, contains},
};
use crate::{
    home::{Entity, Home, Role, words},
    plan::services::feature,
};

/// `en.toml` says what each field is.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Kind {
    nouns: String,
    named: Terms,
    exact: Types,
    loose: Types,
    hints: Terms,
    by_name: Types,
    unless: Terms,
    pub(crate) mass: Terms,
    pub(crate) nearby: bool,
    pub(crate) mode: Option<String>,
    pub(crate) role: Option<Role>,
}

/// Each a domain, and the class if that matters.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
struct Types(Vec<(String, Option<String>)>);

impl From<String> for Types {
    fn from(list: String) -> Self {
        let parse = |own: &str| own.split_once('/').map_or((own.into(), None), |(d, c)| (d.into(), Some(c.into())));
        Self(list.split(", ").map(parse).collect())
    }
}

impl Types {
    fn have(&self, entity: &Entity) -> bool {
        self.0.iter().any(|(domain, class)| {
            entity.domain() == domain && class.as_ref().is_none_or(|class| entity.class().unwrap_or_default() == class)
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Membership {
    Loose,
    Sure,
}

static BY_NOUN: LazyLock<HashMap<String, &Kind>> = LazyLock::new(|| {
    THINGS.kinds.iter().flat_map(|kind| kind.nouns.split(',').map(move |noun| (words::key(noun), kind))).collect()
});

/// The kinds that a name is of, by the words that it ends in.
static BY_HEAD: LazyLock<HashMap<Vec<String>, Vec<&Kind>>> = LazyLock::new(|| {
    let mut index = HashMap::<_, Vec<_>>::new();
    for kind in &THINGS.kinds {
        for head in kind.nouns.split(',').map(words::stems).chain(kind.named.iter().map(<[_]>::to_vec)) {
            index.entry(head).or_default().push(kind);
        }
    }
    index
});

pub(crate) fn kind_named(word: &str) -> Option<&'static Kind> {
    BY_NOUN.get(&words::stem(word)).copied()
}

/// The kind with which these stems start, and the number of them that say it.
pub(crate) fn kind_at(stems: &[&str]) -> Option<(&'static Kind, usize)> {
    (1..=stems.len().min(3)).rev().find_map(|length| Some((*BY_NOUN.get(&stems[..length].join(" "))?, length)))
}

/// Every kind whose noun these stems end in.
pub(super) fn kinds_ending(stems: &[String]) -> impl Iterator<Item = &'static Kind> {
    (stems.len().saturating_sub(3)..stems.len()).filter_map(|at| BY_HEAD.get(&stems[at..])).flatten().copied()
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Kind {
    pub(crate) fn plural(&self) -> &str {
        self.nouns.split_once(',').map_or(&self.nouns, |(first, _)| first)
    }

    pub(crate) fn is(&self, plural: &str) -> bool {
        self.plural() == plural
    }

    /// Whether it is a word for heating or cooling the home, and not for one device that does.
    pub(crate) fn is_climate(&self) -> bool {
        matches!(self.plural(), "thermostats" | "heating" | "air conditioners")
    }

    pub(crate) fn is_type_of(&self, entity: &Entity) -> bool {
        self.exact.have(entity)
    }

    /// Whether the entity's name says that it is one.
    pub(crate) fn is_name_of(&self, entity: &Entity, home: &Home) -> bool {
        nature::of(entity, home).named_as.contains(&self.plural())
    }

    /// `said` are the stems of the phrase. `by_name` is whether they name the entity, besides its kind and place.
    pub(crate) fn membership(
        &self,
        entity: &Entity,
        said: &[String],
        by_name: bool,
        home: &Home,
    ) -> Option<Membership> {
        let is_own_domain = || {
            let first = self.exact.0.first().or(self.loose.0.first());
            first.map_or("switch", |(domain, _)| domain) == entity.domain()
        };
        let membership = match () {
            () if self.exact.have(entity) || self.is_name_of(entity, home) => Membership::Sure,
            () if is_own_domain() && self.is_hinted_at(entity) => Membership::Sure,
            () if self.loose.have(entity) && self.is_within_reach(entity) => Membership::Loose,
            () if self.by_name.have(entity) && self.may_be_called_so(entity, by_name, home) => Membership::Loose,
            () => return None,
        };
        // A window contact is one whatever it is called, and "Patio Door Blinds" are blinds.
        let is_certain = self.exact.0.iter().any(|(_, class)| class.is_some() && class.as_deref() == entity.class())
            && entity.class() != Some("opening");
        let rules_out =
            |term: &[String]| entity.spoken.iter().any(|name| contains(name, term)) && !contains(said, term);
        let can_be_ruled_out = !is_certain && (entity.domain() != "cover" || membership == Membership::Loose);
        (!(can_be_ruled_out && self.unless.iter().any(rules_out))).then_some(membership)
    }

    /// "Apple TV 4K" and "Hue Color Lamp Sofa" have their noun in the middle.
    fn is_hinted_at(&self, entity: &Entity) -> bool {
        let has_noun = || entity.spoken.iter().flatten().any(|word| BY_NOUN.get(word) == Some(&self));
        self.hints.in_name_of(entity) || (matches!(entity.domain(), "media_player" | "climate" | "light") && has_noun())
    }

    /// An air conditioner that cannot heat is not "the heating", and a roller blind has no slats.
    fn is_within_reach(&self, entity: &Entity) -> bool {
        let modes = || entity.state.list("hvac_modes");
        match &self.mode {
            _ if entity.state.is_unavailable() => true,
            Some(mode) => {
                modes().any(|own| own == mode || own == "heat_cool") || modes().all(|own| own == "off" || own == "auto")
            }
            None => !self.is("slats") || entity.supports(feature::ANY_TILT),
        }
    }

    /// "The kettle light" is not the kettle, but "the kettle plug" is.
    fn may_be_called_so(&self, entity: &Entity, by_name: bool, home: &Home) -> bool {
        match (self.role, nature::of(entity, home).role) {
            (Some(Role::Light), Role::WallSwitch) => true,
            (Some(Role::Light), role) => by_name && role == Role::Unknown,
            (Some(Role::Player), _) => by_name && entity.class().is_none(),
            _ => by_name,
        }
    }
}
