//! Finds turns in history. It reads a page at a time, so that no search holds the database against a turn.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde_json::Value;

use super::{
    history::settled,
    problem::{Answer, Problem},
};
use crate::{
    error::Result,
    store::{Page, Store},
};

const PAGE: usize = 200;
const UNSUCCESSFUL: [&str; 5] = ["partial", "failed", "timeout", "refused", "not_understood"];
const OTHER_OUTCOMES: [&str; 7] = ["done", "answered", "clarify", "confirm", "scheduled", "planned", "cancelled"];

#[derive(Default)]
pub(super) struct Search {
    /// Each is in lower case, and must be somewhere in the turn.
    words: Vec<String>,
    /// Any, if it is empty.
    outcomes: Vec<&'static str>,
    /// A room's name or an area's, in lower case.
    room: Option<String>,
    only_delayed: bool,
    /// The beginnings of ids, since an id begins with its time.
    from: String,
    until: Option<String>,
    /// After this many, what was found so far is given, with where to go on.
    most_pages: usize,
}

impl Search {
    pub(super) fn new(words: Option<&str>, outcome: Option<&str>, room: Option<&str>) -> Answer<Self> {
        let known = || UNSUCCESSFUL.into_iter().chain(OTHER_OUTCOMES);
        let outcomes = match outcome {
            None => Vec::new(),
            Some("unsuccessful") => UNSUCCESSFUL.into(),
            Some(wanted) => vec![known().find(|own| *own == wanted).ok_or_else(|| {
                let help = format!("use unsuccessful, {}", Vec::from_iter(known()).join(", "));
                Problem::bad("`outcome` is not one that a turn can have", help)
            })?],
        };
        let words = words.unwrap_or_default().split_whitespace().map(str::to_lowercase).collect();
        Ok(Self { words, outcomes, room: room.map(str::to_lowercase), most_pages: 100, ..Self::default() })
    }

    /// The delayed commands that did not go as promised.
    pub(super) fn missed_since(from: Timestamp) -> Self {
        let outcomes = [UNSUCCESSFUL.as_slice(), &["cancelled"]].concat();
        Self { outcomes, only_delayed: true, from: id_at(from), most_pages: 5, ..Self::default() }
    }

    pub(super) fn on(self, day: &str, zone: &TimeZone) -> Answer<Self> {
        let date = day.parse::<Date>().ok().filter(|date| date.to_string() == day);
        let date = date.ok_or_else(|| Problem::bad("`day` is not a date", "write it as 2026-12-31"))?;
        // A day that is out of range has no turns.
        let start = |date: Date| date.to_zoned_datetime(zone.clone()).map_or(Timestamp::MAX, |start| start.timestamp());
        Ok(Self { from: id_at(start(date)), until: Some(id_at(date.tomorrow().map_or(Timestamp::MAX, start))), ..self })
    }

    /// Newest first.
    pub(super) async fn run(&self, store: &Store, before: Option<String>, limit: usize) -> Result<Page> {
        let is_narrowed = !self.words.is_empty() || !self.outcomes.is_empty() || self.room.is_some();
        let (mut next, mut turns) = (before.into_iter().chain(self.until.clone()).min(), Vec::new());
        for _ in 0..self.most_pages {
            let page = store.turns(next, if is_narrowed { PAGE } else { limit }).await?;
            let id = |turn: &Value| turn["id"].as_str().unwrap_or_default().to_owned();
            for turn in page.turns.into_iter().map(settled) {
                if id(&turn) < self.from {
                    return Ok(Page { turns, next: None });
                } else if !self.fits(&turn) {
                    continue;
                } else if turns.len() == limit {
                    return Ok(Page { next: turns.last().map(id), turns });
                }
                turns.push(turn);
            }
            next = page.next;
            if next.is_none() || (turns.len() == limit && !is_narrowed) {
                break;
            }
        }
        Ok(Page { turns, next })
    }

    fn fits(&self, turn: &Value) -> bool {
        let text = |field: &str| turn[field].as_str().unwrap_or_default().to_lowercase();
        let has_words = || {
            let calls = turn["calls"].as_array().into_iter().flatten();
            let called: String = calls.map(|call| format!("{} {}", call["service"], call["entities"])).collect();
            let all = [text("text"), text("reply"), called].join(" ");
            self.words.iter().all(|word| all.contains(word))
        };
        (self.outcomes.is_empty() || self.outcomes.iter().any(|outcome| turn["outcome"] == *outcome))
            && (!self.only_delayed || turn["source"] == "schedule")
            && self.room.as_ref().is_none_or(|room| [text("room"), text("area")].contains(room))
            && (self.words.is_empty() || has_words())
    }
}

fn id_at(time: Timestamp) -> String {
    format!("{:012x}", time.as_millisecond().max(0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{plan::Ending, store::Traced, turn::Record};

    /// One turn an hour from the start of 2026, of which each hundredth failed in the kitchen.
    async fn store(dir: &tempfile::TempDir) -> Store {
        let store = Store::new(Ok(dir.path().into()));
        for hour in 0..250 {
            let at = "2026-01-01T00:00Z".parse::<Timestamp>().unwrap() + std::time::Duration::from_hours(hour);
            let mut record = Record { id: id_at(at) + "000000000000", ..Record::new(&format!("Öffne {hour}"), None) };
            record.end(Ending::Done, "Done.");
            if hour % 100 == 0 {
                record.end(Ending::Failed, "It is jammed.");
                record.area = Some("Küche".into());
            }
            let turn = Traced { record, plan: None, sent_to_claude: Vec::new(), keeps_words: true };
            store.keep_turn(turn, false).await.unwrap();
        }
        store
    }

    #[tokio::test]
    async fn turns_are_found_by_words_outcome_room_and_the_homes_day_across_pages() {
        let dir = tempfile::tempdir().unwrap();
        let store = store(&dir).await;
        let found = async |search: Answer<Search>| {
            let (search, mut hours, mut before) = (search.unwrap(), Vec::new(), None);
            loop {
                let page = search.run(&store, before, 2).await.unwrap();
                hours.extend(page.turns.iter().map(|turn| turn["text"].as_str().unwrap().replace("Öffne ", "")));
                before = page.next;
                if before.is_none() {
                    return hours;
                }
            }
        };
        assert_eq!(found(Search::new(Some("JAMMED öffne"), None, None)).await, ["200", "100", "0"]);
        assert_eq!(found(Search::new(None, Some("unsuccessful"), Some("KÜCHE"))).await, ["200", "100", "0"]);
        assert!(found(Search::new(None, Some("done"), Some("küche"))).await.is_empty());
        let ahead = TimeZone::fixed(jiff::tz::offset(2));
        let day = found(Search::new(None, None, None).unwrap().on("2026-01-02", &ahead)).await;
        assert_eq!((day.len(), day[0].as_str(), day[23].as_str()), (24, "45", "22"));
        assert!(Search::new(None, Some("great"), None).is_err() && Search::default().on("20260102", &ahead).is_err());
    }
}
