//! What the console shows of a turn that went to Claude.

use super::*;
use crate::{console::Browser, rig::Home};

#[test]
fn the_console_shows_the_cost_and_what_was_sent() {
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light()]));
    Browser::start("claude.js", &home, claude.bridge(&home), &[("SENTENCE", BEYOND_THE_RULES)]).passes();
    claude.was_told(1, BEYOND_THE_RULES);
}
