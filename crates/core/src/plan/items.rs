//! The items of a to-do list: which two are the same, and which one a few words mean.
//! Spellings are compared by rule and never by distance, since butter is one letter from batter.

use serde::{Deserialize, Serialize};

use super::Call;
use crate::home::words;

/// Home Assistant has no such service. `execute` reads the list, and removes each item.
pub const REMOVE_ALL: &str = "remove_all_items";
pub const REMOVE_COMPLETED: &str = "remove_completed_items";

/// Where spellings of one word differ, in the order in which they are made alike.
const SPELLINGS: [(&str, &str); 6] = [("ough", "o"), ("gh", "g"), ("ou", "o"), ("ph", "f"), ("z", "s"), ("ey", "y")];
const ENDINGS: [(&str, &str); 5] = [("oe", "o"), ("ve", "f"), ("ete", "et"), ("re", "er"), ("y", "i")];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub summary: String,
    #[serde(default, skip_serializing)]
    pub uid: Option<String>,
    #[serde(default)]
    pub status: String,
}

/// How well some words fit an item. Better is less.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// "Yogurts" for "Yoghurt"
    Same,
    /// "Milk" for "2 pints of milk"
    WithoutAmount,
    /// "The plumber" for "Call the plumber"
    Part,
    /// "Milk" for "milk chocolate"
    Mention,
}

impl Item {
    pub fn is_completed(&self) -> bool {
        self.status == "completed"
    }
}

pub fn fit(said: &str, item: &str) -> Option<Fit> {
    let (said, item) = (comparable(said), comparable(item));
    let has_amount = item.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let counted = &item[item.iter().rposition(|word| word == "of").unwrap_or(0)..];
    let is_among = |word: &String| item.iter().any(|own| own == word || word.strip_suffix("ed") == Some(own));
    match () {
        () if said.is_empty() => None,
        () if said.concat() == item.concat() => Some(Fit::Same),
        () if has_amount && counted[1..] == said => Some(Fit::WithoutAmount),
        () if !said.iter().all(is_among) => None,
        () if said.len() > 1 || said.last() == item.last() => Some(Fit::Part),
        () => Some(Fit::Mention),
    }
}

fn comparable(text: &str) -> Vec<String> {
    // Other scripts are written in Latin letters here, where these rules would join different words.
    let is_latin = text.chars().all(|letter| letter < '\u{250}' || !letter.is_alphabetic());
    let stems = words::stems(text).into_iter().filter(|word| !["a", "an", "some"].contains(&word.as_str()));
    stems.map(|word| if is_latin && word.chars().all(char::is_alphabetic) { respelt(word) } else { word }).collect()
}

fn respelt(word: String) -> String {
    let mut letters: Vec<_> = SPELLINGS.iter().fold(word, |word, (from, to)| word.replace(from, to)).chars().collect();
    letters.dedup_by(|one, other| one == other && !"aeiou".contains(*one));
    let word = String::from_iter(letters);
    ENDINGS.iter().find_map(|(from, to)| Some(format!("{}{to}", word.strip_suffix(from)?))).unwrap_or(word)
}

impl Call {
    pub fn empties_a_list(&self) -> bool {
        self.domain() == "todo" && [REMOVE_ALL, REMOVE_COMPLETED].contains(&self.name())
    }

    /// What a call that has emptied a list took off it.
    pub fn removed_items(&self) -> Vec<Item> {
        self.data.get("items").and_then(|items| Vec::deserialize(items).ok()).unwrap_or_default()
    }

    /// The calls that take back this edit of a list.
    pub fn list_undo(&self) -> Vec<Self> {
        let like = |name: &str| Self { service: format!("todo.{name}"), ..self.clone() };
        let put_back = |item: Item| {
            let add = Self { data: Default::default(), ..like("add_item") }.with("item", item.summary.as_str());
            let tick = Self { service: "todo.update_item".into(), ..add.clone() }.with("status", "completed");
            [add].into_iter().chain(item.is_completed().then_some(tick))
        };
        match self.name() {
            "add_item" => vec![like("remove_item")],
            "remove_item" => vec![like("add_item")],
            "update_item" if self.text("status") == Some("completed") => {
                vec![self.clone().with("status", "needs_action")]
            }
            "update_item" => vec![self.clone().with("status", "completed")],
            _ => self.removed_items().into_iter().flat_map(put_back).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(pairs: &str, expected: Option<Fit>) {
        for (said, item) in pairs.split(", ").filter_map(|pair| pair.split_once('/')) {
            assert_eq!(fit(said, item), expected, "{said} for {item}");
        }
    }

    #[test]
    fn case_number_and_spelling_make_no_new_item() {
        check("yogurt/Yoghurts, tomato/Tomatoes, teabags/tea bags, donuts/doughnut, chili/chillies", Some(Fit::Same));
        check("loaf/loaves, whisky/whiskey, omelet/omelette, a cucumber/Cucumber, two eggs/2 eggs", Some(Fit::Same));
    }

    #[test]
    fn a_letter_may_make_another_item() {
        check("butter/batter, beef/beer, peas/pears, pasta/paste, custard/mustard, 1 egg/11 eggs, oat milk/milk", None);
    }

    #[test]
    fn a_part_of_an_item_fits_less_well() {
        check("milk/2 pints of milk, eggs/6 eggs", Some(Fit::WithoutAmount));
        check("milk/oat milk, the plumber/Call the plumber, called the plumber/Call the plumber", Some(Fit::Part));
        check("milk/milk chocolate", Some(Fit::Mention));
    }
}
