//! A turn that leans on the one before it: "what about tomorrow?", "the other one", "say that again".
//! A question is only ever asked again as a question.

use super::{
    aside::is_order,
    calendar::{self, Part, When},
    follow_up::Gist,
    lists, search,
    sentence::{self, is_question, trim},
};
use crate::{
    home::{
        Entity,
        words::{self, Word},
    },
    language::{
        Focus, Meaning, Read, Situation,
        english::{self, EN},
        ground::{
            operate::Operation,
            resolve::{ids, prefer},
        },
    },
    plan::{Action, Plan, Rejection},
};

/// "How many days until Boxing Day" ends in a subject of two words.
const LONGEST_SUBJECT: usize = 3;

/// Whether the text only asks to hear the last reply again.
pub fn asks_to_repeat(text: &str, focus: &[Focus]) -> bool {
    is_repeat(&words::split(text), focus)
}

pub(super) fn is_repeat(all: &[Word], focus: &[Focus]) -> bool {
    let (words, conversation) = (trim(all), &EN.conversation);
    let was_a_question = focus.first().is_none_or(|last| last.question.is_some());
    // "Sorry, I missed that, say it again"
    let request = conversation.not_heard.strip_all(words);
    let is_repeat = |words: &[Word]| {
        conversation.repeat.strip(trim(words)).is_some_and(|rest| conversation.after_repeat.strip_all(rest).is_empty())
    };
    conversation.puzzled.spans(all)
        || conversation.puzzled.spans(words)
        || (0..words.len()).any(|at| (at == 0 || conversation.not_heard.spans(&words[..at])) && is_repeat(&words[at..]))
        || (request.len() < words.len() && trim(request).is_empty() && !conversation.puzzled.is(words))
        || (conversation.once_more.is(words) && was_a_question)
}

/// The last question, about another day, number, item or event.
pub(super) fn asked_again(text: &str, words: &[Word], situation: &Situation) -> Option<Meaning> {
    let focus = situation.focus.first()?;
    // Its own readers keep more than the words: "and 400?" has the units of "how much is 6 ounces?".
    if matches!(focus.gist, Some(super::follow_up::Gist::Enquiry(_)))
        && super::enquiry::read(text, words, situation).is_some()
    {
        return None;
    }
    let earlier = &focus.question.as_ref()?.words;
    let new = new_part(words);
    let is_led = new.len() < words.len();
    if let Some(question) =
        on_another_day(earlier, new, situation).or_else(|| with_another_number(earlier, new).filter(|_| is_led))
    {
        return ask(text, &question, situation);
    }
    let is_more_to_add = EN.lists.more_items.starts(words) && !focus.edits.is_empty() && !text.contains('?');
    let earlier_query = focus.query().filter(|_| is_led && is_a_noun(new) && !is_more_to_add)?;
    let query = lists::about_another(text, new, earlier_query, situation)
        .or_else(|| calendar::about_another(text, new, earlier_query, situation))?;
    let focus = Some(Focus::asking(None, earlier, Some(&query), situation));
    Some(Meaning::Do { plan: Plan::of([Action::Query(query)]), focus, reply: None })
}

/// The last question with another ending, for words that mean nothing as they stand: "and Easter?".
pub(super) fn with_another_subject(text: &str, words: &[Word], situation: &Situation) -> Option<Meaning> {
    let (earlier, new) = (&situation.focus.first()?.question.as_ref()?.words, new_part(words));
    let lengths = (1..=LONGEST_SUBJECT.min(earlier.len().saturating_sub(1)))
        .filter(|_| new.len() < words.len() && is_a_noun(new));
    lengths.into_iter().find_map(|length| {
        let question = [&earlier[..earlier.len() - length], new].concat();
        sentence::read(text, &question, &Situation { focus: &[], ..*situation }).ok().filter(only_reads)
    })
}

fn new_part(words: &[Word]) -> &[Word] {
    EN.conversation.after_new_part.strip_all_from_end(EN.conversation.before_new_part.strip_all(words))
}

fn is_a_noun(words: &[Word]) -> bool {
    !words.is_empty() && !is_question(words) && !is_order(words) && !EN.aside.subjects.starts(words)
}

fn only_reads(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Do { plan, .. } if search::only_reads(plan))
}

fn ask(text: &str, question: &[Word], situation: &Situation) -> Option<Meaning> {
    let alone = Situation { focus: &[], ..*situation };
    let read = search::strictly(text, question, &alone).ok().filter(only_reads);
    read.or_else(|| calendar::search(text, question, &alone))
}

fn on_another_day(earlier: &[Word], new: &[Word], situation: &Situation) -> Option<Vec<Word>> {
    let (before, question) = When::take(earlier, situation.now);
    let is_an_hour = before.start.is_some() && matches!(new, [number] if number.number().is_some());
    let with_at = [&EN.common.at.words(), new].concat();
    let new = if is_an_hour { &with_at } else { new };
    let (when, left) = When::take(new, situation.now);
    let part = Some(EN.common.the.strip_all(&left)).filter(|word| word.len() == 1 && Part::within(word).is_some());
    let is_a_time = (when.is_said() && left.is_empty()) || part.is_some() || EN.conversation.other_times.is(new);
    let question = EN.conversation.other_times.remove_from(&question);
    // "Tomorrow morning", and then "what about the afternoon?"
    let keeps_its_day =
        when.days.is_none() && !EN.conversation.other_times.is(new) && Part::within(&before.day_words).is_none();
    let day = match before.day_words {
        day if keeps_its_day && !day.is_empty() => day,
        _ if part.is_some() || (when.part.is_some() && when.days.is_none()) => EN.conversation.this.words(),
        _ => Vec::new(),
    };
    let new = if when.days.is_none() && Part::within(new).is_some() && when.start.is_none() {
        &new[new.len() - 1..]
    } else {
        new
    };
    is_a_time.then(|| [&question[..], &day, new].concat())
}

fn with_another_number(earlier: &[Word], new: &[Word]) -> Option<Vec<Word>> {
    let (_, unit) = new.split_first().filter(|(number, unit)| number.number().is_some() && unit.len() <= 1)?;
    // "And 40 percent?" takes the place of the percentage.
    let is_alike =
        |at: usize| unit.first().is_none_or(|unit| earlier.get(at + 1).is_some_and(|own| own.text == unit.text));
    let mut numbers = (0..earlier.len()).filter(|&at| earlier[at].number().is_some() && is_alike(at));
    let at = numbers.next().filter(|_| numbers.next().is_none())?;
    Some([&earlier[..at], new, &earlier[at + new.len()..]].concat())
}

/// "Actually, leave it on", just after it was switched off.
pub(super) fn wants_it_back(words: &[Word], situation: &Situation) -> bool {
    let kept = match situation
        .focus
        .first()
        .filter(|last| !last.deferred && last.question.is_none())
        .and_then(|last| last.gist.as_ref())
    {
        Some(Gist::Command(Operation::Off)) => &EN.conversation.keep_on,
        Some(Gist::Command(Operation::On)) => &EN.conversation.keep_off,
        _ => return false,
    };
    kept.is(trim(EN.tag.corrections.strip_all(words)))
}

/// "No, the other one" and "turn on the other lamp too", after a command or a question about one device.
pub(super) fn the_other(
    words: &[Word],
    situation: &Situation,
) -> Option<Read<(Vec<Word>, Vec<crate::home::EntityId>)>> {
    let focus = situation.focus.first()?;
    let [last] = &focus.entities[..] else { return None };
    let (before, rest) = EN.conversation.the_other.splits(words).next()?;
    let is_its_kind = |word: &Word| {
        word.text == word.stem()
            && english::kind_named(&word.text).is_some_and(|kind| {
                situation.home.entity(last).is_some_and(|entity| kind.is_type_of(entity) || entity.has_word(&word.text))
            })
    };
    let after = EN
        .conversation
        .one
        .strip(rest)
        .or(rest.split_first().filter(|(noun, _)| is_its_kind(noun)).map(|(_, after)| after))?;
    let others = siblings(situation.home.entity(last)?, focus, situation);
    let other = match others[..] {
        [] => return None,
        [other] => other,
        _ => return Some(Err(Rejection::Ambiguous { choices: ids(&others) })),
    };
    let name = other.spoken.first()?.iter().map(|text| Word { text: text.clone(), span: 0..0 });
    let was_a_command = matches!(focus.gist, Some(Gist::Command(_)));
    let lead = match before.is_empty() && after.is_empty() {
        true if was_a_command => EN.control.trailing_corrections.words(),
        true => EN.common.and.words(),
        false => before.to_vec(),
    };
    let words = lead.into_iter().chain(EN.common.the.words()).chain(name).chain(after.iter().cloned());
    Some(Ok((words.collect(), vec![other.id.clone()])))
}

/// The devices that are most like this one, by name and then by room.
fn siblings<'a>(last: &Entity, focus: &Focus, situation: &Situation<'a>) -> Vec<&'a Entity> {
    let has_its_noun =
        |entity: &Entity| !focus.kind.is_empty() && focus.kind.iter().all(|noun| entity.has_word(&noun.stem));
    let is_like = |entity: &&Entity| {
        let is_of_its_sort = entity.domain() == last.domain() && (entity.domain() != "switch" || has_its_noun(entity));
        // One lamp may be on a plug.
        let are_lamps =
            [entity, &last].iter().all(|own| matches!(own.domain(), "light" | "switch")) && has_its_noun(entity);
        let is_alike = are_lamps || is_of_its_sort && entity.class() == last.class();
        entity.exposed && entity.id != last.id && !entity.is_group() && is_alike
    };
    let mut others: Vec<_> = situation.home.entities().iter().filter(is_like).collect();
    prefer(&mut others, |entity| situation.chosen.contains(&entity.id));
    // Lights in other rooms are never "the other one", and the other door may be anywhere.
    if !prefer(&mut others, |entity| entity.area == last.area) && others.len() > 1 {
        return Vec::new();
    }
    let shared = |entity: &Entity| last.spoken.iter().take(1).flatten().filter(|word| entity.has_word(word)).count();
    let most = others.iter().map(|entity| shared(entity)).max();
    others.retain(|entity| Some(shared(entity)) == most);
    others
}
