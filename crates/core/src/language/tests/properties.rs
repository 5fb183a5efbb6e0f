//! What holds for any text, and for any command of `sentences.txt` with words added to it.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use super::*;

fn sentences() -> impl Iterator<Item = &'static str> {
    include_str!("../sentences.txt")
        .lines()
        .filter_map(|line| line.split_once(" => "))
        .flat_map(|(texts, _)| texts.split(" | "))
}

/// What the text does with no question asked, just after the floor lamp was spoken of.
fn done_at_once(text: &str) -> Vec<String> {
    let area = HOME.area_named("kitchen");
    let focus = [Focus::about(vec!["light.floor_lamp".into()])];
    let reading = readings(text, &situation(area.as_ref(), &focus)).remove(0);
    match reading.meaning {
        Ok(Meaning::Do { plan, .. }) if !reading.is_guess => {
            plan.steps.into_iter().filter(has_effect).map(|step| show(&Plan { steps: vec![step] })).collect()
        }
        Ok(Meaning::Control(control @ (Control::Yes | Control::Undo | Control::Stop(Some(_))))) => {
            vec![format!("{control:?}")]
        }
        _ => Vec::new(),
    }
}

/// Every sentence of the table that is one request, for now, and changes something by itself.
static COMMANDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    // Words added to a title, an item or a message are part of it.
    let is_plain = |text: &&str| {
        let done = done_at_once(text).join("; ");
        let is_quoted =
            ["search_query", "item=", "announce"].iter().any(|part| done.contains(part)) || text.starts_with("play");
        text.split(' ').count() <= 7
            && !text.contains(['@', '/', ',', '?'])
            && !done.is_empty()
            && !is_quoted
            && !done.contains(" in ")
            && !done.contains(" if ")
    };
    let has_one_clause = |text: &&str| !text.split(' ').any(|word| ["but", "and", "so", "because"].contains(&word));
    sentences().filter(has_one_clause).filter(is_plain).collect()
});

/// The command with `words` at some place in it, set off by commas or not.
fn with(command: &str, words: &str, at: usize, commas: bool) -> String {
    let mut parts: Vec<_> = command.split(' ').collect();
    let added = if commas { format!(", {words},") } else { words.into() };
    parts.insert(at, &added);
    parts.join(" ")
}

fn word_salad() -> impl Strategy<Value = String> {
    let words: Vec<_> = sentences().flat_map(|text| text.split(' ')).collect();
    prop::collection::vec(select(words), 1..12).prop_map(|words| words.join(" "))
}

const DENIALS: &[&str] = &["don't", "do not", "never", "please don't", "not", "not now", "not yet", "you mustn't"];
const TIMES: &[&str] = &[
    "in a bit",
    "later",
    "tomorrow",
    "tonight",
    "in ten minutes",
    "at 7 pm",
    "at sunset",
    "after dinner",
    "on Monday",
    "when I get home",
    "every morning",
    "next week",
    "in a few hours",
    "before bed",
    "once the film ends",
];
const QUESTIONS: &[&str] = &["did you", "did I", "should I", "why did you", "how do I", "is it safe to"];
const SECOND_THOUGHTS: &[&str] = &[
    "no",
    "no wait",
    "wait",
    "actually don't",
    "hang on",
    "never mind",
    "maybe not",
    "on second thoughts, no",
    "I don't want that",
    "nah",
    "or not",
    "I changed my mind",
    "no, leave it",
    "hold on a second",
    "but not yet",
];
const UNKNOWN: &[&str] = &["blorp", "zibble", "frob", "quux wug", "snarfle", "gorm tweedle"];

#[test]
fn a_denial_a_time_or_a_question_anywhere_keeps_a_command_from_running_at_once() {
    /// Of every way to put every phrase into every command, one in so many is tried.
    const STRIDE: usize = 53;
    let phrases = [DENIALS, TIMES, QUESTIONS].concat();
    let cases = COMMANDS.iter().flat_map(|command| {
        let places = (0..=command.split(' ').count()).flat_map(|at| [(at, false), (at, true)]);
        places.flat_map(|place| phrases.iter().map(move |words| (words, place))).map(move |case| (command, case))
    });
    let ran = cases.step_by(STRIDE).filter_map(|(command, (words, (at, commas)))| {
        let text = with(command, words, at, commas);
        let done = done_at_once(&text);
        (!done.is_empty() && done == done_at_once(command)).then_some(text)
    });
    assert_eq!(ran.collect::<Vec<_>>(), Vec::<String>::new());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics(text in prop_oneof![".{0,60}", "[ 0-9a:.,%°/-]{0,30}", word_salad()]) {
        prop_assert!(!result(&text.replace('@', "")).is_empty());
    }



    #[test]
    fn a_command_that_is_denied_asked_about_or_taken_back_changes_nothing(
        command in select(COMMANDS.as_slice()),
        start in prop_oneof![select(&DENIALS[..4]), select(QUESTIONS)],
        end in select(SECOND_THOUGHTS),
        comma in select(&["", ","][..]),
    ) {
        for text in [format!("{start} {command}"), format!("{command}{comma} {end}")] {
            prop_assert!(done_at_once(&text).is_empty(), "{text}");
        }
    }

    #[test]
    fn unknown_words_anywhere_never_yield_another_action(
        command in select(COMMANDS.as_slice()),
        words in select(UNKNOWN),
        place: Index,
        commas: bool,
    ) {
        let text = with(command, words, place.index(command.split(' ').count() + 1), commas);
        let (done, meant) = (done_at_once(&text), done_at_once(command));
        // A timer takes an unknown word for its name.
        let is_named = |step: &String| step.contains("name: (");
        prop_assert!(done.is_empty() || done == meant || done.iter().any(is_named), "{text}: {done:?}");
    }

    #[test]
    fn no_question_changes_anything_whatever_follows(
        start in select(&["is the", "are my", "which", "where is", "how many"][..]),
        rest in word_salad(),
    ) {
        let text = format!("{start} {rest}");
        prop_assert!(done_at_once(&text).is_empty(), "{text}");
    }
}
