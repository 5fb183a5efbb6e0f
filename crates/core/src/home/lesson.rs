//! What the owner has taught: another name for something, or what a sentence means.
//! A taught name is an alias like any other, and never becomes part of the stored copy of the registries.

use serde::{Deserialize, Serialize};

use super::{AreaId, EntityId, Layout};

/// As the API shows it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Lesson {
    pub id: i64,
    pub phrase: String,
    #[serde(flatten)]
    pub teaches: Teaches,
}

/// This is stored, so it must keep opening in later releases.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Teaches {
    Entity(EntityId),
    Area(AreaId),
    /// A sentence that is understood already.
    Means(String),
}

impl Layout {
    /// Puts these lessons' names in place of those taught before.
    pub fn teach(&mut self, lessons: Vec<Lesson>) {
        for lesson in std::mem::take(&mut self.taught) {
            if let Some(aliases) = self.aliases(&lesson.teaches)
                && let Some(at) = aliases.iter().rposition(|alias| *alias == lesson.phrase)
            {
                aliases.remove(at);
            }
        }
        for lesson in &lessons {
            self.aliases(&lesson.teaches).into_iter().for_each(|aliases| aliases.push(lesson.phrase.clone()));
        }
        self.taught = lessons;
    }

    fn aliases(&mut self, of: &Teaches) -> Option<&mut Vec<String>> {
        match of {
            Teaches::Entity(id) => Some(&mut self.entries.entry(id.clone()).or_default().aliases),
            Teaches::Area(id) => Some(&mut self.areas.get_mut(id)?.aliases),
            Teaches::Means(_) => None,
        }
    }
}
