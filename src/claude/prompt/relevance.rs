//! Which exposed devices matter most to a sentence, since a large home's do not all fit in a request.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Question, devices::minutes_since_change, exposed};
use crate::home::{AreaId, Entity, EntityId, Home, words};

/// The best matches come before the surroundings, and the rest after them.
const BEST: usize = 40;
/// More than a request can hold.
const MOST: usize = 800;
const MOST_PRESENCE: usize = 24;
const MOST_CHANGED: usize = 16;
const MOST_SCRIPTS: usize = 10;

const WHOLE_NAME: f32 = 10.0;
const NAMED_ROOM: f32 = 6.0;
const NAMED_DOMAIN: f32 = 3.0;
const SPEAKERS_ROOM: f32 = 4.0;

/// Exposed entities, each once, the most relevant first.
pub(super) fn ranked<'a>(question: &Question<'a>) -> Vec<&'a Entity> {
    let home = question.home;
    let last = question.earlier.last().map(|(said, reply)| format!("{said} {reply}")).unwrap_or_default();
    let topics = [(question.text, 1.0), (question.search, 2.0), (&last, 0.5)];
    let topics = topics.map(|(text, weight)| (Topic::new(text, home), weight));
    let score = |entity: &Entity| {
        let here = question.area.is_some() && entity.area.as_ref() == question.area;
        let said: f32 = topics.iter().map(|(topic, weight)| topic.score(entity) * weight).sum();
        said + if here { SPEAKERS_ROOM } else { 0.0 } + if entity.domain().ends_with("sensor") { 0.0 } else { 0.1 }
    };
    let mut scored: Vec<_> = exposed(home).map(|entity| (score(entity), entity)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let all = || scored.iter().map(|(_, entity)| *entity);

    let mut presence: Vec<_> = all().filter(|entity| shows_presence(entity)).collect();
    presence.sort_by_key(|entity| entity.state.value == "off");
    let mut changed: Vec<_> =
        all().filter_map(|entity| Some((minutes_since_change(entity, question.now)?, entity))).collect();
    changed.sort_by_key(|(minutes, _)| *minutes);
    let order = (all().take(BEST))
        .chain(home.exposed("weather").take(1))
        .chain(presence.into_iter().take(MOST_PRESENCE))
        .chain(changed.into_iter().map(|(_, entity)| entity).take(MOST_CHANGED))
        .chain(all().filter(|entity| entity.domain() == "script").take(MOST_SCRIPTS))
        .chain(all());
    let mut seen = HashSet::new();
    order.filter(|entity| seen.insert(&entity.id)).take(MOST).collect()
}

fn shows_presence(entity: &Entity) -> bool {
    entity.domain() == "person" || matches!(entity.class(), Some("occupancy" | "motion" | "presence"))
}

/// What some text speaks of.
struct Topic<'a> {
    /// Sorted, so that the sums and with them the request come out the same each time.
    stems: BTreeSet<String>,
    /// A word counts for more, the fewer names have it.
    named: HashMap<&'a EntityId, f32>,
    rooms: HashSet<&'a AreaId>,
}

impl<'a> Topic<'a> {
    fn new(text: &str, home: &'a Home) -> Self {
        let said = words::stems(text);
        let sentence = format!(" {} ", said.join(" "));
        let stems: BTreeSet<_> = said.into_iter().collect();
        let mut named = HashMap::new();
        for stem in &stems {
            let rarity = (1.0 + home.entities().len() as f32 / home.named_with(stem).len().max(1) as f32).ln();
            home.named_with(stem).for_each(|entity| *named.entry(&entity.id).or_default() += rarity);
        }
        let places =
            home.names.places().filter(|(name, _)| !stems.is_empty() && sentence.contains(&format!(" {name} ")));
        Self { rooms: places.flat_map(|(_, areas)| areas).collect(), stems, named }
    }

    fn score(&self, entity: &Entity) -> f32 {
        if self.stems.is_empty() {
            return 0.0;
        }
        let whole = |name: &Vec<String>| !name.is_empty() && name.iter().all(|word| self.stems.contains(word));
        let by_name = self.named.get(&entity.id).map_or(0.0, |rarity| match entity.spoken.iter().any(whole) {
            true => rarity + WHOLE_NAME,
            false => *rarity,
        });
        let in_room = entity.area.as_ref().is_some_and(|area| self.rooms.contains(area));
        let of_domain = entity.domain().split('_').any(|word| self.stems.contains(word));
        by_name + if in_room { NAMED_ROOM } else { 0.0 } + if of_domain { NAMED_DOMAIN } else { 0.0 }
    }
}
