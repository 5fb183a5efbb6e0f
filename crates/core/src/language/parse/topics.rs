//! Questions about the time and today's date.

use crate::{home::words::Word, language::english::EN, plan::Query};

pub(crate) fn read(words: &[Word]) -> Option<Query> {
    let topic = EN.topics.frame.remove_from(words);
    let dated = EN.topics.today.remove_from(&topic);
    if EN.common.time.is(&topic) {
        return Some(Query::Time);
    }
    (EN.topics.date.is(&dated) || (dated.is_empty() && EN.topics.what_is_today.is(words))).then_some(Query::Date)
}
