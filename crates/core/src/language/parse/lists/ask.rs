//! Questions about a list: what is on it, and whether something is.

use super::{
    find::{self, Purpose, find},
    items::{are_goods, are_plain},
};
use crate::{
    home::{Entity, words::Word},
    language::{
        Read, Situation,
        english::{self, EN},
        parse::sentence::quote,
    },
    plan::Query,
};

/// "Is milk on the list?", "how many things are on it?"
pub(crate) fn ask(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Query>> {
    let whole = |list: Read<&Entity>| list.map(|list| Query::List(list.id.clone()));
    let named = EN.lists.before_asked_list.strip_all(words);
    if let Some(Ok(list)) = find(EN.lists.after_asked_list.strip_all_from_end(named), Purpose::Any, situation)
        && EN.lists.names.within(named)
    {
        return Some(whole(Ok(list)));
    }
    if let Some(query) = needed(text, words, situation) {
        return Some(query);
    }
    let about = |(about, list)| {
        let about = EN.lists.before_asked_item.strip_all(about);
        let about = EN.lists.after_asked_item.strip_all_from_end(about);
        let is_general = about.is_empty() || EN.lists.asks_for_all.starts(about);
        let is_a_pronoun = EN.lists.that_list.is(list);
        let list = find(list, if is_general { Purpose::Any } else { Purpose::of(about) }, situation)?.ok()?;
        let item =
            super::follow_up::referred_to(about, situation).map_or(Some(quote(text, about)), |mut last| last.pop());
        match is_general {
            true => Some(Query::List(list.id.clone())),
            false if is_a_pronoun && !are_plain(text, about) => None,
            false => Some(Query::ListHas(list.id.clone(), item?)),
        }
    };
    EN.lists.asked_links.splits(words).rev().find_map(about).map(Ok)
}

/// "What do we need from Costco?", "do we need milk?", "what's left to do?"
fn needed(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Query>> {
    let words = EN.lists.after_name.strip_all_from_end(words);
    let shop = EN.lists.shop_links.splits(words).find_map(|(asked, shop)| {
        let own = find(shop, Purpose::Shopping, situation).and_then(Result::ok);
        (own.is_some() || EN.lists.shops.is(EN.common.articles.strip_all(shop))).then_some((asked, own))
    });
    let (asked, own) = shop.unwrap_or((words, None));
    let list = |purpose| own.map_or_else(|| find::for_purpose(purpose, situation), Ok).map(|list| list.id.clone());
    let gist = EN.lists.asking.remove_from(asked);
    if EN.lists.asks_for_all.within(asked) && !gist.is_empty() {
        let kinds = [(&EN.lists.to_do, Purpose::Tasks), (&EN.lists.to_buy, Purpose::Shopping)];
        let is_about = |own: &english::Phrases| own.spans(&gist) || own.spans(&EN.lists.needing.remove_from(&gist));
        let purpose = kinds.into_iter().find(|(own, _)| is_about(own)).map(|(_, purpose)| purpose);
        let purpose = purpose.or(EN.lists.needing.spans(&gist).then_some(Purpose::Shopping))?;
        return Some(list(purpose).map(Query::List));
    }
    let item = EN.lists.before_lacked_item.strip_all(EN.lists.whether_needed.strip(asked)?);
    let item = EN.lists.after_item.strip_all_from_end(item);
    are_goods(text, item).then(|| Ok(Query::ListHas(list(Purpose::Shopping)?, quote(text, item))))
}

/// "What about the to-do list?" and "and milk?", after a question about a list.
pub(crate) fn about_another(text: &str, words: &[Word], earlier: &Query, situation: &Situation) -> Option<Query> {
    let (Query::List(list) | Query::ListHas(list, _)) = earlier else { return None };
    match (find(EN.common.on_or_in.strip_all(words), Purpose::Any, situation), earlier) {
        (Some(Ok(other)), Query::ListHas(_, item)) => Some(Query::ListHas(other.id.clone(), item.clone())),
        (Some(Ok(other)), _) => Some(Query::List(other.id.clone())),
        _ => (are_plain(text, words) && !super::is_request(words, situation))
            .then(|| Query::ListHas(list.clone(), quote(text, EN.lists.before_lacked_item.strip_all(words)))),
    }
}
