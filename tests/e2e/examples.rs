//! Runs the examples of `docs/guide/what-you-can-say.md`. Each table is one conversation in a fresh demo home.

use regex::Regex;

use crate::rig::Home;

const PAGE: &str = include_str!("../../docs/guide/what-you-can-say.md");
const HEADING: &str = "| You say | It replies |\n|---|---|\n";

#[test]
fn every_example_gets_the_reply_that_the_page_shows() {
    let patterns = PAGE.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let (mut examples, mut wrong) = (0, Vec::new());
    for table in PAGE.split(HEADING).skip(1) {
        let home = Home::demo();
        let bridge = home.bridge().append(patterns);
        let mut talk = bridge.converse();
        for row in table.lines().map_while(|line| line.strip_prefix("| ")?.strip_suffix(" |")) {
            let (sentence, shown) = row.split_once(" | ").unwrap();
            let turn = talk.say(sentence);
            let reply = turn.0["reply"].as_str().unwrap();
            if !Regex::new(&format!("^{}$", regex::escape(shown).replace('…', ".+"))).unwrap().is_match(reply) {
                wrong.push(format!("| {sentence} | {reply} |"));
            }
            examples += 1;
        }
    }
    assert!(wrong.is_empty(), "the page differs from these replies:\n{}", wrong.join("\n"));
    let rows = PAGE.lines().filter(|line| line.starts_with('|')).count();
    assert_eq!(examples + 2 * PAGE.matches(HEADING).count(), rows, "a row of the page was not run");
}
