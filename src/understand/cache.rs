//! Claude's plans, kept for five minutes by words, room and the home's shape.
//! It never holds an answer, or a plan that could have depended on a state, the time or the conversation.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::{
    home::{AreaId, Home},
    plan::{Plan, Step},
};

const KEPT_FOR: Duration = Duration::from_secs(300);
const MOST_PLANS: usize = 64;
/// Claude says whether a plan may be reused, and these words overrule it.
const NOT_ON_THEIR_OWN: &str = "it them that those these there again same other too also instead back rest else one \
    more less up down bit little brighter dimmer darker warmer cooler colder hotter louder quieter softer faster \
    slower higher lower raise increase decrease reduce brighten dim half double toggle switch flip \
    if unless when while still already whichever whatever wherever where";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Key {
    words: Vec<String>,
    area: Option<AreaId>,
    shape: u64,
}

#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<(Key, Instant, Plan)>>);

impl Key {
    pub(crate) fn new(text: &str, area: Option<&AreaId>, home: &Home) -> Self {
        let word = |word: &str| word.trim_end_matches(['.', ',', '!']).to_lowercase();
        let mut shape = DefaultHasher::new();
        for entity in home.entities().iter().filter(|entity| entity.exposed) {
            let features = entity.state.number("supported_features").map(f64::to_bits);
            (&entity.id, &entity.spoken, &entity.area, features).hash(&mut shape);
        }
        home.layout
            .areas
            .iter()
            .for_each(|(id, area)| (id, &area.name, &area.aliases, &area.floor_id).hash(&mut shape));
        home.layout.floors.values().for_each(|floor| (&floor.name, &floor.aliases).hash(&mut shape));
        home.layout.scripts.values().for_each(|script| script.description.hash(&mut shape));
        Self { words: text.split_whitespace().map(word).collect(), area: area.cloned(), shape: shape.finish() }
    }
}

impl Cache {
    pub(crate) fn get(&self, key: &Key) -> Option<Plan> {
        let plans = self.0.lock();
        plans.iter().find(|(own, since, _)| own == key && since.elapsed() < KEPT_FOR).map(|(.., plan)| plan.clone())
    }

    pub(crate) fn put(&self, key: Key, plan: Plan) {
        let timeless = |step: &Step| {
            step.call().is_some() && step.conditions.is_empty() && step.delay.is_none() && !step.wants_result
        };
        let refers = |word: &String| NOT_ON_THEIR_OWN.split(' ').any(|listed| listed == word.trim_end_matches('?'));
        if plan.steps.iter().all(timeless) && !key.words.iter().any(refers) {
            self.remove(&key);
            let mut plans = self.0.lock();
            plans.insert(0, (key, Instant::now(), plan));
            plans.truncate(MOST_PLANS);
        }
    }

    pub(crate) fn clear(&self) {
        self.0.lock().clear();
    }

    pub(crate) fn remove(&self, key: &Key) {
        self.0.lock().retain(|(own, ..)| own != key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        home::{Home, fixture},
        plan::{Action, Call, Query},
    };

    #[tokio::test(start_paused = true)]
    async fn a_plan_is_kept_five_minutes_for_the_same_words_room_and_shape() {
        let (cache, home) = (Cache::default(), fixture::home());
        let key = |text, area: &str, home: &Home| Key::new(text, Some(&area.into()), home);
        let plan = Plan::of([Action::Call(Call::on(&"light.counter".into(), "turn_on"))]);
        cache.put(key("Baking time!", "kitchen", &home), plan.clone());
        cache.put(key("a bit cosier", "kitchen", &home), plan.clone());
        cache.put(key("clock", "kitchen", &home), Plan::of([Action::Query(Query::Time)]));
        let mut moved = fixture::home();
        moved.layout.areas.clear();

        tokio::time::advance(Duration::from_secs(299)).await;
        assert_eq!(cache.get(&key("baking time", "kitchen", &home)), Some(plan));
        for (text, area, home) in [
            ("baking time", "study", &home),
            ("baking time", "kitchen", &moved),
            ("a bit cosier", "kitchen", &home),
            ("clock", "kitchen", &home),
        ] {
            assert_eq!(cache.get(&key(text, area, home)), None, "{text} in {area}");
        }
        tokio::time::advance(Duration::from_secs(1)).await;
        assert_eq!(cache.get(&key("baking time", "kitchen", &home)), None);
    }
}
