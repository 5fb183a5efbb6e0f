//! What the words on either side of a pause say about each other: whether more must follow, and what the rest does
//! to a command that has already run. Words are only set aside as chatter when they cannot belong to that command.

use super::{
    english,
    parse::{
        sentence::{join, opened, quote, trim},
        tag::Tag,
    },
};
use crate::{
    home::{
        Entity, Home,
        words::{self, Word},
    },
    language::english::EN,
};

/// The rest of a name is never this long.
const LONG_REMARK: usize = 6;
/// People seldom go on with so many of the reply's first words.
const ECHO: usize = 2;
/// So many of a command's last words show where it ends in a second hearing.
const SEAM: usize = 2;

/// What came after a command.
#[derive(Debug, PartialEq)]
pub enum Continuation {
    Nothing,
    /// "No", "never mind".
    TakesBack,
    /// These words ask for more, and leave the command as it is.
    Adds(String),
    /// These words are a sentence of their own.
    Apart(String),
    MayChange,
}

/// Whether the text stops where no sentence can: "set the lights to", "turn the fan".
pub fn trails_off(text: &str) -> bool {
    let all = words::split(text);
    let bare = opened(&all);
    let lacks_a_part =
        EN.pause.need_a_particle.strip(bare).is_some_and(|rest| {
            EN.pause.particles.spans(rest) || (rest.len() <= 4 && !EN.pause.particles.within(rest))
        });
    lacks_a_part || dangles(text)
}

/// Whether the last word cannot end a sentence.
pub fn dangles(text: &str) -> bool {
    let words = words::split(text);
    EN.pause.dangling.strip_end(&words).is_some() && EN.politeness.closers.strip_end(&words).is_none()
}

/// Whether a device's name may be about to follow, as after "turn on the kitchen".
pub fn names_only_a_place(text: &str, home: &Home) -> bool {
    let words = words::split(text);
    let ends_in_place = (words.len().saturating_sub(3)..words.len())
        .any(|at| home.names.place(&words::key(&quote(text, &words[at..]))).is_some());
    ends_in_place && words.iter().all(|word| english::kind_named(&word.text).is_none())
}

/// Whether more words could make the text name another device of the target's sort, as it does not name that in full.
pub fn may_name_another(text: &str, target: &Entity, home: &Home) -> bool {
    let said: Vec<_> = words::split(text).iter().map(Word::stem).collect();
    let is_said = |name: &&Vec<String>| name.iter().all(|word| said.contains(word));
    let mut others = home.in_domain(target.domain()).iter().filter(|other| other.id != target.id);
    match target.spoken.iter().filter(is_said).max_by_key(|name| name.len()) {
        Some(name) => others.flat_map(|other| &other.spoken).any(|other| other.starts_with(name)),
        None => others.next().is_some(),
    }
}

/// Whether words that came well after a command begin as a part of it would, and are too few for a remark.
pub fn clearly_goes_on(command: &str, whole: &str) -> bool {
    let all = words::split(whole);
    after(trim(&words::split(command)), opened(&all)).is_some_and(|rest| {
        let (rest, pause) = (strip_closers(rest), &EN.pause);
        let is_linked = |rest| {
            pause.qualifying.starts(rest)
                || pause.taking_back.starts(rest)
                || english::senses(rest).any(|(tag, _)| matches!(tag, Tag::Preposition(_) | Tag::Except))
        };
        rest.len() < LONG_REMARK && (is_linked(rest) || is_linked(trim(rest)))
    })
}

/// Whether what came after a command begins with the first words of the reply to it. An echo that got through has then taken
/// the place of some of the speaker's own words, so the others cannot be trusted.
pub fn holds_an_echo(command: &str, whole: &str, reply: &str) -> bool {
    let (all, reply) = (words::split(whole), words::split(reply));
    let rest = after(trim(&words::split(command)), opened(&all)).unwrap_or_default();
    rest.get(..ECHO).zip(reply.get(..ECHO)).is_some_and(|(rest, reply)| join(rest) == join(reply))
}

/// `whole` with the command's own words in front, if those were heard otherwise the second time. The first hearing was
/// sure enough to act on.
pub fn rejoined(command: &str, whole: &str) -> Option<String> {
    let (first, all) = (words::split(command), words::split(whole));
    let (first, all) = (trim(&first), opened(&all));
    let end = &first[first.len().checked_sub(SEAM)?..];
    let is_seam = |&at: &usize| all.get(at.wrapping_sub(SEAM)..at).is_some_and(|own| join(own) == join(end));
    let seam = (first.len() - 1..=first.len() + 1).find(is_seam).filter(|_| after(first, all).is_none())?;
    Some(format!("{}{}", quote(command, first), whole.get(all[seam - 1].span.end..)?))
}

/// `whole` is the utterance that began with `command`, heard again.
pub fn continuation(command: &str, whole: &str, home: &Home) -> Continuation {
    let all = words::split(whole);
    let Some(rest) = after(trim(&words::split(command)), opened(&all)) else {
        return Continuation::MayChange;
    };
    let (rest, said) = (strip_closers(rest), trim(strip_closers(rest)));
    if said.is_empty() && !EN.pause.taking_back.within(rest) {
        Continuation::Nothing
    } else if EN.pause.taking_back.spans(said) || EN.pause.taking_back.spans(rest) {
        Continuation::TakesBack
    } else if EN.pause.doubting.within(rest)
        || EN.pause.taking_back.strip(rest).or(EN.pause.taking_back.strip(said)).is_some()
    {
        Continuation::MayChange
    } else if adds(said) {
        Continuation::Adds(quote(whole, said))
    } else if stands_apart(said, home) {
        Continuation::Apart(quote(whole, said))
    } else {
        Continuation::MayChange
    }
}

fn strip_closers(words: &[Word]) -> &[Word] {
    EN.politeness.closers.strip_all(EN.politeness.endearments.strip_all(EN.politeness.closers.strip_all(words)))
}

/// What follows `start`, which may be heard with other articles and plurals the second time.
fn after<'a>(start: &[Word], mut words: &'a [Word]) -> Option<&'a [Word]> {
    for expected in EN.common.articles.remove_from(start) {
        let (word, rest) = EN.common.articles.strip_all(words).split_first()?;
        words = (word.stem() == expected.stem()).then_some(rest)?;
    }
    Some(words)
}

/// A verb alone may be the end of a name, as "light" and "lock" are.
fn adds(words: &[Word]) -> bool {
    let orders = matches!(english::senses(words).next(), Some((Tag::Verb(_), _))) && words.len() >= 3;
    let more = EN.pause.adding.strip(words).or(orders.then_some(words));
    more.is_some_and(|more| EN.pause.qualifying.strip(more).is_none() && !EN.pause.taking_back.within(more))
}

fn stands_apart(words: &[Word], home: &Home) -> bool {
    let bare = EN.common.articles.strip_all(words);
    let names = |word: &Word| {
        word.number().is_some() || home.names.has_word(&word.stem()) || english::kind_named(&word.text).is_some()
    };
    let qualifies = EN.pause.qualifying.strip(words).is_some() || bare.first().is_some_and(names);
    let grammatical = english::senses(bare).next().is_some();
    EN.pause.new_sentence.strip(words).is_some() || (!qualifies && !grammatical && words.len() >= LONG_REMARK)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::fixture;

    #[test]
    fn a_sentence_cannot_stop_just_anywhere() {
        for text in ["Set the lights to...", "Turn off", "could you turn the fan", "lights on, and", "lights on, no"] {
            assert!(trails_off(text), "{text}");
        }
        for text in ["Turn the fan off.", "lights on", "pause", "turn it to 5", "dim the lamp, could you", ""] {
            assert!(!trails_off(text), "{text}");
        }
    }

    #[test]
    fn a_room_may_be_the_start_of_a_name() {
        let check = |text| names_only_a_place(text, &fixture::home());
        assert!(check("Turn on the living room."));
        assert!(!check("turn on the lights in the living room") && !check("turn it off"));
    }

    #[test]
    fn a_rest_that_begins_as_the_reply_does_is_its_echo() {
        let (command, reply) = ("Turn on the hall light.", "The hall light is on.");
        let check = |rest| holds_an_echo(command, &format!("{command} {rest}"), reply);
        assert!(check("The hall 10 minutes") && check("The hall light is off."));
        assert!(!["in 10 minutes", "and the hall fan", "the porch light", "the", ""].into_iter().any(check));
    }

    #[test]
    fn a_command_that_is_misheard_the_second_time_keeps_its_first_words() {
        let check = |whole| rejoined("Set a timer for 4 minutes.", whole);
        assert_eq!(check("Sad timer for 4 minutes, no, 5.").unwrap(), "Set a timer for 4 minutes, no, 5.");
        assert_eq!(
            check("Set a timer for 4 minutes, no, 5.").or(check("Sad timer for 40 minutes")).or(check("")),
            None
        );
    }

    #[test]
    fn only_words_that_cannot_belong_to_the_command_leave_it_alone() {
        let home = fixture::home();
        let check = |rests: &str, expected: &str| {
            for rest in rests.split('|') {
                let continuation =
                    continuation("Turn on the light, please.", &format!("Okay, turn on lights. {rest}"), &home);
                assert!(format!("{continuation:?}").starts_with(expected), "{rest}: {continuation:?}");
            }
        };
        check("|Please.|Um.|thank you", "Nothing");
        check("No.|no wait|Actually, never mind.|please don't|stop", "TakesBack");
        check("And make it cosy.|please, and make it cosy|lock the door|turn it off", "Adds(\"");
        check("What a day.|I'm so hungry|police have closed two roads since noon", "Apart");
        check("in the attic|when I get home|no, the attic|disco ball|she said|tomorrow|fifty|at dusk", "MayChange");
        check("and only if it is dark|the one next to the old piano|what I meant was the fan", "MayChange");
        assert_eq!(continuation("turn on the light", "turn on the lighthouse", &home), Continuation::MayChange);
    }
}
