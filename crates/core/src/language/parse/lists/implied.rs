//! Sentences that name no list: "we're out of milk", "add ham", "I've got the bread".
//! One is acted on only if its item is plainly something to buy. Any other is at most a guess.

use super::{
    Edit,
    find::{self, Purpose, find},
    is_request,
    items::{are_goods, are_plain, has_grammar, is_task, items},
};
use crate::{
    home::words::{self, Word},
    language::{
        Meaning, Read, Situation,
        english::{self, EN},
        parse::{
            command::Command,
            limits::is_person,
            media::is_written_as_a_title,
            sentence::{is_question, quote, trim},
        },
    },
    plan::{Plan, Rejection},
};

/// What it takes for a form of words to be sure.
#[derive(Clone, Copy, PartialEq)]
enum Sure {
    /// Its own words are only ever about a list.
    Always,
    /// Any plain noun.
    OfNoun,
    /// Something to buy, even coffee.
    OfGoods,
    /// Something to buy that the home does not also make or report on.
    OfGroceries,
    /// It is no more than a hint, even of something to buy.
    Never,
}

struct Implied<'w> {
    edit: Edit,
    item: &'w [Word],
    sure: Sure,
    /// Whether a noun that is not known to be bought is worth a question.
    takes_any_noun: bool,
}

pub(super) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let sure = |words: &[Word]| weigh(text, trim(words), situation).filter(|(_, is_sure)| *is_sure)?.0.ok();
    // "We're out of milk and we need bread"
    let both = EN.sentence.joins.splits(words).find_map(|(first, rest)| Some((sure(first)?, sure(rest)?)));
    if let Some((first, rest)) = both {
        return Some(Ok(Command { steps: [first.steps, rest.steps].concat(), ..rest }));
    }
    let (command, is_sure) = weigh(text, words, situation)?;
    // "We need coffee" must not start the machine either.
    let is_contested = !is_sure && command.is_ok() && EN.lists.we.starts(words) && EN.lists.also_made.within(words);
    if is_contested { Some(Err(Rejection::NotUnderstood)) } else { is_sure.then_some(command) }
}

pub(crate) fn guess(text: &str, words: &[Word], situation: &Situation) -> Option<Meaning> {
    let weighed = weigh(text, trim(words), situation).map(|(command, _)| command);
    let Command { steps, focus } = weighed.or_else(|| task_done(text, trim(words), situation))?.ok()?;
    Some(Meaning::Do { plan: Plan { steps }, focus, reply: None })
}

/// "I've called the plumber"
fn task_done(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let (verb, object) =
        EN.lists.before_predicate.strip_all(words).split_first().filter(|_| EN.aside.subjects.starts(words))?;
    let stem = verb.text.strip_suffix(EN.skip.past_ending.first())?;
    let verb = EN.lists.task_verbs.iter().find(|own| own.trim_end_matches('e') == stem)?;
    let object = EN.lists.after_item.strip_all_from_end(object);
    let list = find::for_purpose(Purpose::Tasks, situation).ok().filter(|list| !find::is_for_shopping(list))?;
    (are_plain(text, object) && !is_request(object, situation))
        .then(|| Edit::Complete.of_each(vec![format!("{verb} {}", quote(text, object))], &[list]))
}

/// "We're out of nappies, so put some on the Costco list"
pub(crate) fn with_its_reason(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    (2..words.len()).find_map(|at| {
        let request = trim(EN.aside.links.strip_all(&words[at..]));
        let (rest, links, edit) = super::edits().into_iter().find_map(|(verbs, links, edit)| {
            let rest = verbs.strip(request)?;
            Some((EN.lists.that_item.strip(rest).or_else(|| EN.lists.some_of_it.strip(rest))?, links, edit))
        })?;
        let name = links.strip(rest).or(rest.is_empty().then_some(rest))?;
        let told = trim(EN.aside.links.strip_all_from_end(&words[..at]));
        if edit == Edit::Add && EN.lists.task_verbs.starts(told) && is_task(told) && form(told).is_none() {
            return Some(
                find(name, Purpose::Tasks, situation)?.and_then(|list| edit.of_each(items(text, told), &[list])),
            );
        }
        let reason = form(told).filter(|own| (own.edit == Edit::Add) == (edit == Edit::Add))?;
        let item = bare(reason.item);
        let is_listed = !name.is_empty() || are_goods(text, item);
        let lists = match edit {
            Edit::Add if name.is_empty() => find::usual(Purpose::Shopping, situation).map(|list| vec![list]),
            Edit::Add => find(name, Purpose::Shopping, situation)?.map(|list| vec![list]),
            _ => find::to_search(name, situation)?,
        };
        (is_listed && are_plain(text, item)).then(|| edit.of_each(items(text, item), &lists?))
    })
}

fn bare(item: &[Word]) -> &[Word] {
    EN.lists.after_item.strip_all_from_end(EN.lists.before_lacked_item.strip_all(item))
}

/// With whether it is sure.
fn weigh(text: &str, words: &[Word], situation: &Situation) -> Option<(Read<Command>, bool)> {
    let Implied { edit, item, sure, takes_any_noun } = form(words).filter(|_| !is_question(words) || is_tick(words))?;
    // The "we need to" of "we need to get milk" has been taken for politeness.
    let is_needed = sure == Sure::Never && EN.lists.fetch.starts(words) && EN.lists.need.within(&words::split(text));
    let (sure, takes_any_noun) = if is_needed { (Sure::OfGoods, true) } else { (sure, takes_any_noun) };
    let (item, shop) = at_a_shop(item, situation);
    let is_a_brand =
        EN.common.add.starts(words) && is_written_as_a_title(text, item) && !EN.lists.task_verbs.starts(item);
    let is_a_task = is_task(item)
        && !is_a_brand
        && (sure == Sure::Always || sure == Sure::OfNoun && EN.lists.task_verbs.starts(item));
    let item = if is_a_task { item } else { bare(item) };
    let is_goods = are_goods(text, item) && !is_a_task;
    let is_named = |word: &Word| english::kind_named(&word.text).is_some() || is_person(word, situation);
    let is_noun = are_plain(text, item)
        && (is_a_brand || (!has_grammar(item) && !is_request(item, situation)))
        && !item.iter().any(is_named)
        && item.iter().any(|word| word.number().is_none() && !EN.common.and.has(&word.text));
    let is_barred = EN.lists.about_other_things.within(item) || EN.aside.denials.within(item) || item.is_empty();
    let is_sure = match sure {
        _ if is_barred => return None,
        Sure::Always if edit != Edit::Add && !EN.lists.that_item.is(item) => true,
        Sure::Always | Sure::OfNoun if is_a_task => true,
        _ if !(is_goods || is_noun && takes_any_noun) => return None,
        _ if shop.is_some() => true,
        Sure::Always | Sure::OfNoun => true,
        Sure::OfGoods => is_goods,
        Sure::OfGroceries => is_goods && !EN.lists.also_made.strip_end(item).is_some_and(<[Word]>::is_empty),
        Sure::Never => false,
    };
    let purpose = if sure == Sure::OfNoun && EN.common.add.starts(words) && !is_a_brand {
        Purpose::of(item)
    } else {
        Purpose::Shopping
    };
    let lists = match (edit, shop.flatten()) {
        (_, Some(list)) => Ok(vec![list]),
        (Edit::Add, _) => find::usual(purpose, situation).map(|list| vec![list]),
        _ => find::to_search(&[], situation)?,
    };
    Some((lists.and_then(|lists| edit.of_each(items(text, item), &lists)), is_sure))
}

fn is_tick(words: &[Word]) -> bool {
    EN.common.check.starts(words) && EN.common.off.within(words) && !EN.sentence.checks_whether.within(words)
}

type Shop<'a> = Option<Option<&'a crate::home::Entity>>;

/// The item without its "from the shop", and that shop's own list if it has one.
fn at_a_shop<'a, 'w>(item: &'w [Word], situation: &Situation<'a>) -> (&'w [Word], Shop<'a>) {
    let named = EN.lists.shop_links.splits(item).find_map(|(item, shop)| {
        match EN.lists.shops.is(EN.common.articles.strip_all(shop)) {
            true => Some((item, Some(find(shop, Purpose::Shopping, situation).and_then(Result::ok)))),
            false => Some((item, Some(Some(find(shop, Purpose::Shopping, situation)?.ok()?)))),
        }
    });
    named.unwrap_or((item, None))
}

fn form(words: &[Word]) -> Option<Implied<'_>> {
    let lists = &EN.lists;
    let words = lists.hedges.strip_all(words);
    let said = lists.before_predicate.strip_all(words);
    let is_ours = lists.we.starts(words);
    let more = |item: &[Word]| lists.more.starts(item);
    let of = |edit, item, sure, takes_any_noun| Some(Implied { edit, item, sure, takes_any_noun });
    let around = |verbs: &english::Phrases, ends: &english::Phrases| ends.strip_end(verbs.strip(words)?);
    if let Some(item) = lists.out_of.strip(said) {
        let is_a_place =
            EN.common.the_or_my.starts(item) && EN.common.of.strip_end(&said[..said.len() - item.len()]).is_some();
        return of(Edit::Add, item, if is_ours && !is_a_place { Sure::OfNoun } else { Sure::OfGoods }, !is_a_place);
    }
    if let Some(item) = lists.not_needed.strip(said) {
        return of(Edit::Remove, item, Sure::OfGroceries, false);
    }
    if let Some(item) = lists.none_left.strip(said) {
        let is_used_up = lists.left.strip_end(item).is_some();
        return of(Edit::Add, item, if is_used_up { Sure::OfGoods } else { Sure::OfGroceries }, is_used_up);
    }
    if let Some(item) = lists.buy.strip(said) {
        return of(Edit::Add, item, Sure::OfGoods, true)
            .filter(|_| said.len() == words.len() || lists.need.within(words));
    }
    if let Some(item) = lists.need.strip(said) {
        let sure = if is_ours || more(item) || said.len() == words.len() { Sure::OfGroceries } else { Sure::Never };
        return of(Edit::Add, item, sure, is_ours || more(item)).filter(|_| is_ours || !lists.also_made.within(item));
    }
    if let Some(item) = lists.bought.strip(said) {
        return of(
            Edit::Complete,
            item,
            if EN.common.the.starts(item) { Sure::OfGoods } else { Sure::OfGroceries },
            false,
        );
    }
    if let Some(item) = lists.tick_off.strip(words).or_else(|| around(&lists.tick, &lists.ticked_ends)) {
        return of(Edit::Complete, lists.ticked_ends.strip_end(item).unwrap_or(item), Sure::Always, true);
    }
    if let Some(item) = lists.restore.strip(words) {
        return of(Edit::Restore, item, Sure::Always, true);
    }
    if let Some(item) = lists.delete.strip(words).or_else(|| around(&lists.take, &lists.away)) {
        return of(Edit::Remove, item, Sure::OfGroceries, EN.sentence.editing_verbs.starts(words));
    }
    if let Some(item) = lists.note.strip(words).or_else(|| around(&lists.jot, &lists.down)) {
        return of(Edit::Add, item, if EN.common.add.starts(words) { Sure::OfNoun } else { Sure::OfGroceries }, true);
    }
    if let Some(item) = lists.fetch.strip(words) {
        let sure = if more(item) || lists.some_of_it.starts(item) { Sure::OfGroceries } else { Sure::Never };
        return of(Edit::Add, item, sure, more(item)).filter(|_| !lists.also_made.is(bare(item)));
    }
    // "The milk has run out"
    let (item, end) = lists.used_up.splits(words).next()?;
    let item = item.get(..lists.before_predicate.strip_all_from_end(item).len())?;
    of(Edit::Add, item, Sure::OfGroceries, false)
        .filter(|_| lists.after_item.strip_all(end).is_empty() && !lists.also_made.within(item))
}
