//! Real programs on a real X server, with a real window manager.

use std::process::Command;

use crate::rig::{Bridge, Client, Home, Process, SoundCard, wait_until};

struct Screen {
    display: String,
    _programs: [Process; 2],
}

impl Screen {
    fn new() -> Self {
        let server = Process::start(Command::new("Xvfb").args(["-displayfd", "2", "-nolisten", "tcp", "-noreset"]));
        let number = std::iter::repeat_with(|| server.logged("")).find(|line| line.parse::<u32>().is_ok()).unwrap();
        let display = format!(":{number}");
        let manager = Process::start(Command::new("openbox").env("DISPLAY", &display));
        let screen = Self { display, _programs: [manager, server] };
        wait_until("the window manager is up", || screen.wmctrl("-m").contains("Openbox"));
        screen
    }

    fn wmctrl(&self, option: &str) -> String {
        Process::start(Command::new("wmctrl").arg(option).env("DISPLAY", &self.display)).finish().stdout
    }

    fn shows(&self, bridge: Bridge) -> Bridge {
        bridge.env("DISPLAY", &self.display).env("NO_AT_BRIDGE", "1").set("apps.enabled", true)
    }
}

#[test]
fn a_program_on_a_node_is_opened_found_and_closed_by_voice() {
    let (home, card, screen) = (Home::demo(), SoundCard::new(), Screen::new());
    let bridge = home.bridge().set("node.token", "for-nodes");
    let running = bridge.run();
    let node = screen.shows(Bridge::alone()).with_sound(&card).set("node.token", "for-nodes");
    let joined = node.start(&["node", &bridge.url(), "--area", "Kitchen"]);
    joined.logged("joined the bridge");
    let say = |command| {
        card.command(command);
        let turn = running.next_turn();
        Client::of(&bridge).room_reaches("Kitchen", "idle");
        turn
    };

    say("Open the calculator.").done("verified").says("Galculator is open");
    wait_until("its window shows", || screen.wmctrl("-l").contains("galculator"));
    say("Is the calculator running?").is("answered").says("Yes");
    say("Close the calculator.").done("verified").says("closed");
    assert_eq!(screen.wmctrl("-l"), "");
}

#[test]
fn only_the_named_program_is_ended_and_a_failure_is_not_done() {
    let (home, screen) = (Home::demo(), Screen::new());
    let commands = r#"[apps.only]
        names = ["Galculator"]
        [apps.commands]
        Limpet = ["sh", "-c", "trap '' TERM; test -z \"$HA_TOKEN\" && exec sleep 40"]
        Mayfly = ["false"]
        Ghost = ["/no/such/program"]"#;
    home.ask("open the calculator").is("not_understood");
    let bridge = screen.shows(home.bridge()).append(commands);
    let bystander = Process::start(Command::new("sh").args(["-c", "read line; echo \"$line\" >&2"]));
    let mut talk = bridge.converse();
    talk.say("which apps are there").is("answered").says("Galculator, Ghost, Limpet and Mayfly");
    talk.say("open limpet").done("verified");
    talk.say("open limpet").done("already");
    talk.say("close limpet").done("verified");
    talk.say("is limpet running").is("answered").says("No");
    talk.say("open mayfly").is("failed");
    talk.say("open ghost").is("failed");
    talk.say("open lamprey").is("not_understood");
    bridge.turn(&["ask", "--dry-run", "open the calculator"]).is("planned");
    assert_eq!(screen.wmctrl("-l"), "");
    assert_eq!(bystander.finish().status, Some(0));
}
