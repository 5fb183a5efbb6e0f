//! The search for a sentence's readings. The grammar accounts for every word that it is given, so a sentence that it
//! rejects is given to it again with less: without its asides, then reworded, then without its unknown words.
//! What is left out decides the cost, and whether the reading may only be offered as a question.

use super::{
    aside::{self, Core, Risk},
    calendar, conditional, enquiry, gist, keywords, lists, media_loosely, paraphrase, refusal, relevance, sentence,
    several, skip, spelling,
};
use crate::{
    home::words::Word,
    language::{Control, Meaning, Read, Reading, Situation, english::TABLES},
    plan::{Action, AlarmAction, Ending, Missing, Plan, Rejection, TimerAction},
};

/// The grammar reads at most this many shortened sentences, which bounds the time for any text.
const MOST_TRIES: usize = 12;
/// Rewording and skipping are tried on this many of the likeliest cores.
const MOST_LOOSENED: usize = 3;

const MOST_REWORDINGS: usize = 3;

const NEAR_MISS: f32 = 1.0;
const GUESS: f32 = 2.0;
const EACH_WORD_LEFT_OUT: f32 = 0.05;

/// What the words say just as they stand, or as a set phrase for something else.
pub(crate) fn certain(text: &str, words: &[Word], situation: &Situation) -> Read<Meaning> {
    let mended = spelling::mend(text, words, false, situation);
    strictly(text, &mended, situation).map_err(|rejection| refusal::explain(rejection, &mended, situation))
}

pub(super) fn strictly(text: &str, words: &[Word], situation: &Situation) -> Read<Meaning> {
    let literal = sentence::read(text, words, situation);
    // "How about closing the blinds?" also reads as a question about them.
    if enquiry::gave(&literal) || (!leaves_room(&literal) && !plan(&literal).is_some_and(only_reads)) {
        return literal;
    }
    let reworded = paraphrase::all(&TABLES.means, words).flat_map(|words| {
        // "Better bring the awning in" takes two rewordings.
        let again = paraphrase::all(&TABLES.means, &words).next();
        [words].into_iter().chain(again)
    });
    reworded
        .take(MOST_REWORDINGS)
        .map(|words| sentence::read(text, &words, situation))
        .find(|meaning| !leaves_room(meaning))
        .unwrap_or(literal)
}

/// Whether another reading might do better. None may talk away a time that was too vague.
fn leaves_room(meaning: &Read<Meaning>) -> bool {
    let is_vague =
        matches!(meaning, Err(Rejection::Missing(missing)) if !matches!(missing, Missing::Value | Missing::Colour));
    // The denial of "I can't sleep, turn on the fan" is not about the fan.
    let only_forbids = matches!(meaning, Ok(Meaning::Say(Ending::Cancelled, _)));
    only_forbids || (!is_vague && meaning.as_ref().is_err_and(Rejection::is_doubt))
}

/// The reading that is to be preferred to the one with no cost, if there is one.
pub(crate) fn other(text: &str, words: &[Word], certain: &Read<Meaning>, situation: &Situation) -> Option<Reading> {
    if leaves_room(certain) {
        let is_far_fetched = |reading: &Reading| {
            reading.is_guess
                && plan(&reading.meaning).is_some_and(|plan| relevance::is_far_fetched(plan, words, situation))
        };
        let is_better = |reading: &Reading| (certain.is_err() || reading.meaning.is_ok()) && !is_far_fetched(reading);
        return nearest(text, words, situation).filter(is_better);
    }
    let meaning = conditional::afterthought(text, words, situation)?;
    Some(Reading { meaning: Ok(meaning), cost: GUESS, is_guess: true })
}

fn nearest(text: &str, words: &[Word], situation: &Situation) -> Option<Reading> {
    let exact = spelling::mend(text, words, false, situation);
    let words = spelling::mend(text, words, true, situation);
    let whole = Core::whole(&words);
    if let Some(meaning) = several::read(text, &exact, situation) {
        return Some(Reading { meaning: Ok(meaning), cost: NEAR_MISS, is_guess: false });
    }
    if let Some(meaning) = calendar::search(text, &exact, situation) {
        return Some(Reading { meaning: Ok(meaning), cost: NEAR_MISS, is_guess: false });
    }
    let cores = aside::cores(text, &words, situation);
    let listed = || {
        lists::guess(text, &exact, situation).map(|meaning| Reading {
            meaning: Ok(meaning),
            cost: GUESS,
            is_guess: true,
        })
    };
    if let Some(reading) = cores.is_empty().then(listed).flatten() {
        return Some(reading);
    }

    let respelt = (words != exact).then(|| whole.clone());
    let loosened = [&whole].into_iter().chain(&cores).take(MOST_LOOSENED).flat_map(|core| {
        let reworded = paraphrase::all(&TABLES.suggests, &core.words).take(2);
        let shorter =
            reworded.chain(media_loosely::hinted(text, &core.words)).chain(skip::unknown_words(&core.words, situation));
        shorter.map(|words| Core { words, risk: Risk::Guess, ..core.clone() })
    });
    let tries = respelt.into_iter().chain(cores.iter().take(MOST_TRIES / 2).cloned()).chain(loosened);

    let mut refusal = None;
    for core in tries.take(MOST_TRIES) {
        let reading = read_core(text, &core, words.len(), situation);
        match &reading.meaning {
            // Talk that happens to name a device asks nothing about it.
            meaning if plan(meaning).is_some_and(only_reads) && !is_asked(text, &core.words) => {}
            _ if is_usable(&reading) => return Some(reading),
            Err(Rejection::UnknownName { .. } | Rejection::NoneThere { .. }) if !reading.is_guess => {
                refusal.get_or_insert(reading);
            }
            _ => {}
        }
    }
    if let Some(reading) = listed() {
        return Some(reading);
    }
    let bare = keywords::command(&words, situation).map(|words| Core { words, risk: Risk::Guess, ..whole.clone() });
    let bare = bare.map(|core| read_core(text, &core, words.len(), situation));
    if let Some(reading) = bare.filter(|reading| plan(&reading.meaning).is_some_and(|plan| !only_reads(plan))) {
        return Some(reading);
    }
    let mut questions = [&whole].into_iter().chain(&cores).take(MOST_LOOSENED);
    let answer = questions.find_map(|core| {
        calendar::search(text, &core.words, situation).or_else(|| gist::answer(text, &core.words, situation))
    });
    let answer = answer.map(|meaning| Reading { meaning: Ok(meaning), cost: GUESS, is_guess: true });
    let explained = |reading: Reading| Reading {
        meaning: reading.meaning.map_err(|rejection| refusal::explain(rejection, &words, situation)),
        ..reading
    };
    answer.or(refusal.map(explained))
}

fn read_core(text: &str, core: &Core, said: usize, situation: &Situation) -> Reading {
    let situation = &Situation { focus: if core.keeps_focus { situation.focus } else { &[] }, ..*situation };
    let here = || match strictly(text, &core.words, situation) {
        meaning if leaves_room(&meaning) && core.risk != Risk::Guess => {
            several::read(text, &core.words, situation).map_or(meaning, Ok)
        }
        meaning => meaning,
    };
    let (meaning, moved) = match &core.room {
        None => (here(), false),
        Some(room) => match strictly(text, &core.words, &Situation { area: Some(&room.area), ..*situation }) {
            there if leaves_room(&there) => (here(), !room.is_meant),
            there if room.is_meant => (there, false),
            // A room that is only mentioned may or may not be the one that is meant.
            there => {
                let differs = plan(&here()).is_some_and(|own| Some(own) != plan(&there));
                (there, differs)
            }
        },
    };
    let is_guess = moved
        || match core.risk {
            Risk::Harmless => false,
            Risk::UnlessEnding => !plan(&meaning).is_some_and(only_ends),
            Risk::UnlessReferred | Risk::Guess => true,
        };
    let left_out = said.saturating_sub(core.words.len()) as f32;
    Reading { meaning, cost: if is_guess { GUESS } else { NEAR_MISS } + left_out * EACH_WORD_LEFT_OUT, is_guess }
}

fn plan(meaning: &Read<Meaning>) -> Option<&Plan> {
    if let Ok(Meaning::Do { plan, .. }) = meaning { Some(plan) } else { None }
}

/// Whether all that it does is to switch off, shut or lock.
fn only_ends(plan: &Plan) -> bool {
    const ENDINGS: [&str; 6] = ["turn_off", "lock", "close_cover", "close_valve", "media_pause", "return_to_base"];
    plan.steps.iter().all(|step| match &step.action {
        Action::Call(call) => call.service.split_once('.').is_some_and(|(_, name)| ENDINGS.contains(&name)),
        _ => false,
    })
}

pub(super) fn only_reads(plan: &Plan) -> bool {
    plan.steps.iter().all(|step| {
        matches!(
            step.action,
            Action::Query(_) | Action::Timer(TimerAction::Status(_)) | Action::Alarm(AlarmAction::List(_))
        )
    })
}

fn is_asked(text: &str, words: &[Word]) -> bool {
    // The "can" of "can you" is no can light.
    let words = sentence::trim(words);
    (sentence::is_question(words) || text.contains('?')) && !(words.len() == 1 && sentence::is_question(words))
}

fn is_usable(reading: &Reading) -> bool {
    match &reading.meaning {
        Ok(Meaning::Do { .. }) | Err(Rejection::Ambiguous { .. }) => true,
        // A yes must be the whole of what was said.
        Ok(Meaning::Control(Control::Yes)) => false,
        meaning => !reading.is_guess && !leaves_room(meaning),
    }
}
