//! What the console shows of a turn that went to Claude.

use super::*;
use crate::{console::Browser, rig::Home};

#[test]
fn the_console_shows_the_cost_what_was_sent_and_why_no_answer_came() {
    let broken = Reply::Error(500, &[("x-should-retry", "false")]);
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light(), broken]));
    Browser::start("claude.js", &home, claude.bridge(&home), &[("SENTENCE", BEYOND_THE_RULES)]).passes();
    claude.was_told(2, "limerick");
}
