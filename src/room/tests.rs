//! The room's loop on a paused clock, with a script for its listener and stand-ins for the assistant and the speaker.

mod devices;

use parking_lot::Mutex;
use tokio::{
    sync::oneshot,
    time::{Instant, sleep},
};

use super::*;
use crate::{
    assistant::{Interjection, Sequel},
    decide,
    home::Controls,
    listen::{Overheard, SILENCES, voice},
    utterance::{Guess, Prospect},
};

const RECOGNISING: Duration = Duration::from_millis(50);
const SPEAKING: Duration = Duration::from_secs(1);

/// A piece of speech, and what it will be recognised as.
type Saying = (Vec<f32>, String);

/// The agent and the player of every room in a test. Words that end in "on" or "off" are a harmless command, those
/// that end in "to" are unfinished, those that end in "cough" leave an early action as it is, "unlock" leads to a confirmation, and "lamp" to another question.
#[derive(Clone)]
struct StandIn {
    sayings: Arc<Mutex<Vec<Saying>>>,
    log: Arc<Mutex<Vec<(u128, String)>>>,
    began: Instant,
    controls: watch::Sender<Controls>,
    rooms: Rooms,
}

impl StandIn {
    fn new() -> Self {
        let (sayings, log, controls, rooms) = Default::default();
        Self { sayings, log, began: Instant::now(), controls, rooms }
    }

    fn note(&self, what: String) {
        self.log.lock().push((self.began.elapsed().as_millis(), what));
    }

    /// The entries of the log that start with one of these words, each with its millisecond.
    fn did(&self, kinds: &str) -> String {
        let log = self.log.lock();
        let wanted = log.iter().filter(|(_, what)| kinds.split(' ').any(|kind| what.starts_with(kind)));
        Vec::from_iter(wanted.map(|(at, what)| format!("{at} {what}"))).join(", ")
    }

    fn open(&self, name: &str, settings: &str) -> Microphone {
        let (listener, ListenerPorts { mut inputs, sender, meter, .. }) = ListenerHandle::remote();
        let settings = Arc::new(toml::from_str(settings).unwrap());
        let (mut room, handle) =
            Room::open(name, settings, listener, self.clone(), self.clone(), &self.rooms, &Events::default());
        room.knows_its_echo = true;
        tokio::spawn(room.run());
        let this = self.clone();
        tokio::spawn(async move {
            while let Some(input) = inputs.recv().await {
                this.note(match input {
                    Input::Resume(_, expect) => format!("expect {expect:?}"),
                    Input::Deafen => "deafen".into(),
                    Input::Overhear(_) => "overhear".into(),
                    Input::AnswerBegan(_) => "rewind".into(),
                    Input::WaitLonger => "wait".into(),
                    Input::StopListening => "stop".into(),
                    _ => continue,
                });
            }
        });
        Microphone { stand_in: self.clone(), sender, meter, handle }
    }

    fn turn(&self, kind: &str, text: &str) -> Record {
        self.note(format!("{kind} {text}"));
        let mut record = Record::new(text, None);
        let ending = match text {
            "unlock" => Ending::Confirm,
            "lamp" => Ending::Clarify,
            _ => Ending::Done,
        };
        record.end(ending, text);
        record
    }
}

impl Agent for StandIn {
    type Recognition = String;
    type Acted = Record;

    fn controls(&self) -> watch::Receiver<Controls> {
        self.controls.subscribe()
    }

    fn expect_a_sentence(&self) {}

    async fn recognise(&self, speech: Vec<f32>) -> String {
        self.note("recognise".into());
        sleep(RECOGNISING).await;
        // What has followed an early action is a part of the last saying.
        let sayings = self.sayings.lock();
        let whole = sayings.iter().find(|(sound, _)| *sound == speech).map(|(_, words)| words.as_str());
        whole.or_else(|| sayings.last()?.1.rsplit(' ').next()).unwrap().into()
    }

    async fn speculate(&self, words: String) -> AgentGuess<Self> {
        let kind = match words.rsplit_once(' ') {
            Some((_, "on" | "off")) => decide::Words::Harmless,
            Some((_, "to")) => decide::Words::Unfinished,
            _ => decide::Words::Other,
        };
        Guess { prospect: Prospect { words: kind, goes_on: 0.0 }, likely_reply: Some(words.clone()), words }
    }

    fn words(&self, heard: &String) -> Words {
        Words::new(heard, true)
    }

    async fn act_early(&self, command: String) -> Record {
        self.turn("act", &command)
    }

    fn record(acted: &Record) -> &Record {
        acted
    }

    async fn answer(&self, heard: String) -> Record {
        self.turn("answer", &heard)
    }

    async fn go_on(&self, _: Record, whole: String, _: Sequel) -> Option<Record> {
        (!whole.ends_with("cough")).then(|| self.turn("correct", &whole))
    }

    async fn overhear(&self, speech: Vec<f32>) -> Option<Interjection> {
        match self.recognise(speech).await.as_str() {
            "stop" => Some(Interjection::Stop),
            "snooze" => Some(Interjection::Snooze(None)),
            "no" => Some(Interjection::No),
            "yes" => Some(Interjection::Answer),
            _ => None,
        }
    }

    fn mentions_stop(&self, reply: &str) -> bool {
        reply.contains("stop")
    }

    fn drop_question(&self) {
        self.note("drop".into());
    }

    async fn decline(&self) -> Record {
        self.turn("answer", "no")
    }

    async fn snooze(&self, _: Option<Duration>) -> Record {
        self.turn("answer", "snooze")
    }
}

impl Player for StandIn {
    fn acknowledge(&self) {}

    fn prepare(&self, text: &str) {
        self.note(format!("prepare {text}"));
    }

    async fn play_recording(&self, _: crate::device::audio::Sound) -> Echo {
        self.note("play".into());
        sleep(SPEAKING).await;
        Echo::Fading
    }

    fn speaks_in_the_room(&self) -> bool {
        true
    }

    fn only_chimes(&self, _: &Record) -> bool {
        false
    }

    async fn say(&self, text: &str, _: Chime, _: bool) -> Echo {
        self.note(format!("say {text}"));
        sleep(SPEAKING).await;
        self.note("finish".into());
        Echo::Fading
    }
}

struct Microphone {
    stand_in: StandIn,
    sender: mpsc::Sender<ListenerEvent>,
    meter: Arc<Meter>,
    handle: Handle,
}

impl Microphone {
    /// `script` has the listener's events and waits in milliseconds. Anything else is the words before a pause,
    /// or over a reply if it starts with `+`, or with `?` where they may be an echo.
    async fn hears(&self, script: &str) {
        self.hears_sound(script, &[]).await;
    }

    async fn hears_sound(&self, script: &str, sound: &[f32]) {
        let mut speech = None;
        for step in script.split(", ") {
            if let Ok(milliseconds) = step.parse() {
                sleep(Duration::from_millis(milliseconds)).await;
                continue;
            }
            let event = match step {
                "wake" => ListenerEvent::Wake { score: 1.0 },
                "lull" => ListenerEvent::Lull(SILENCES[0]),
                "breath" => ListenerEvent::Lull(SILENCES[1]),
                "silence" => ListenerEvent::Lull(SILENCES[4]),
                "speech" => ListenerEvent::Resumed,
                "end" => ListenerEvent::End(speech.take()),
                "button" => ListenerEvent::BargeIn,
                "over" => ListenerEvent::WokeOverReply,
                words => {
                    let mut sayings = self.stand_in.sayings.lock();
                    let own = [sound, &vec![0.0; 100 + sayings.len()]].concat();
                    sayings.push((own.clone(), words.trim_start_matches(['+', '?']).into()));
                    let (began, is_clear) = (Duration::ZERO, words.starts_with('+'));
                    match words.starts_with(['+', '?']) {
                        true => ListenerEvent::Overheard(Overheard { sound: own, began, is_clear }),
                        false => ListenerEvent::Pause(speech.insert(own).clone()),
                    }
                }
            };
            assert!(self.sender.send(event).await.is_ok());
        }
    }
}

async fn check(settings: &str, script: &str, kinds: &str, expected: &str) {
    let stand_in = StandIn::new();
    let microphone = stand_in.open("hall", settings);
    microphone.hears(&format!("{script}, 60000")).await;
    assert_eq!(stand_in.did(kinds), expected, "{script}");
    assert_eq!(microphone.handle.state(), RoomState::Idle);
}

const TURNS: &str = "act answer correct say";

#[tokio::test(start_paused = true)]
async fn a_harmless_command_runs_at_the_lull_and_is_answered_at_the_end() {
    let script = "wake, lamp on, 100, lull, 500, end";
    check("", script, TURNS, "100 act lamp on, 600 say lamp on").await;
    check("", "wake, lamp on, 10, lull, 590, end", TURNS, "50 act lamp on, 600 say lamp on").await;
    check("early_action = false", script, TURNS, "600 answer lamp on, 600 say lamp on").await;
}

#[tokio::test(start_paused = true)]
async fn any_other_command_is_recognised_once_and_runs_the_moment_that_it_ends() {
    let kinds = "recognise prepare answer";
    check("", "wake, lock, 100, lull, 500, end", kinds, "0 recognise, 50 prepare lock, 600 answer lock").await;
    check("", "wake, lock, 10, end", kinds, "0 recognise, 50 answer lock").await;
}

#[tokio::test(start_paused = true)]
async fn words_that_speech_has_overtaken_never_run() {
    for start in ["wake, lamp on, 100, lull, speech", "wake, lamp on, lull, 10, speech, 90"] {
        check("", &format!("{start}, lamp on later, 100, end"), "act answer", "200 answer lamp on later").await;
    }
}

#[tokio::test(start_paused = true)]
async fn speech_after_an_action_corrects_it_with_one_reply() {
    let script = "wake, lamp on, 100, lull, 100, speech, no fan on, 100, lull, 500, end";
    check("", script, TURNS, "100 act lamp on, 800 correct no fan on, 800 say no fan on").await;
}

/// The reply begins at 200 ms, and takes a second.
const REPLYING: &str = "wake, lamp on, 100, lull, 100, breath";

#[tokio::test(start_paused = true)]
async fn a_reply_begins_while_the_room_listens_and_is_said_once() {
    let kinds = "say finish deafen expect";
    for (silence, idle) in [(500, 1200), (2000, 2200)] {
        let expected = format!("200 say lamp on, 1200 finish, {idle} expect WakeWord");
        check("", &format!("{REPLYING}, {silence}, end"), kinds, &expected).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_continuation_stops_the_reply_and_corrects_the_action() {
    let script = format!("{REPLYING}, 500, speech, 300, lamp on later, 500, silence, end");
    let expected = "200 say lamp on, 1550 correct lamp on later, 1550 say lamp on later, 2550 finish";
    check("", &script, "correct say finish", expected).await;
}

#[tokio::test(start_paused = true)]
async fn after_an_unclear_continuation_it_is_known_what_was_done() {
    let script = |silence| format!("{REPLYING}, {silence}, speech, lamp on cough, 500, end");
    check("", &script(300), "say finish", "200 say lamp on, 1050 say lamp on, 2050 finish").await;
    check("", &script(1500), "say finish expect", "200 say lamp on, 1200 finish, 2200 expect WakeWord").await;
}

#[tokio::test(start_paused = true)]
async fn stop_the_button_and_the_wake_word_end_an_early_reply_and_leave_its_action() {
    let kinds = "act correct say expect";
    for (then, expected) in [
        ("speech, lamp on stop, 500, end", "1050 expect WakeWord"),
        ("button", "500 expect WakeWord"),
        ("wake, fan on, 100, lull, 100, end, 1100", "600 act fan on, 700 say fan on, 1700 expect WakeWord"),
    ] {
        let expected = format!("100 act lamp on, 200 say lamp on, {expected}");
        check("", &format!("{REPLYING}, 300, {then}"), kinds, &expected).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_second_wake_starts_over() {
    let script = "wake, lamp on, 100, lull, 100, wake, fan on, 100, lull, 500, end";
    check("", script, TURNS, "100 act lamp on, 300 act fan on, 800 say fan on").await;
}

#[tokio::test(start_paused = true)]
async fn unfinished_words_get_more_time_and_a_silent_listener_does_not() {
    check("", "wake, lamp to", "wait expect answer", "50 wait, 30050 expect WakeWord").await;
}

#[tokio::test(start_paused = true)]
async fn the_button_stops_a_reply() {
    let kinds = "deafen finish expect";
    check("", "wake, lock, 100, end", kinds, "100 deafen, 1100 finish, 1100 expect WakeWord").await;
    check("", "wake, lock, 100, end, 300, button", kinds, "100 deafen, 400 expect WakeWord").await;
}

#[tokio::test(start_paused = true)]
async fn stop_ends_a_reply_and_other_words_do_not() {
    let (said, kinds) = ("wake, lock, 100, end, 300", "answer finish drop expect");
    check("", &format!("{said}, +stop"), kinds, "100 answer lock, 450 drop, 450 expect WakeWord").await;
    let others = format!("{said}, +lamp on, 100, +yes, 100, +no");
    check("", &others, kinds, "100 answer lock, 1100 finish, 1100 expect WakeWord").await;
    check("", &format!("{said}, +news, 10, +more news, +stop"), "expect", "500 expect WakeWord").await;
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_says_stop_is_stopped_only_by_words_that_are_clearly_not_its_own() {
    check("", "wake, lock, 100, end, 300, ?stop", "expect", "450 expect WakeWord").await;
    check("", "wake, bus stop, 100, end, 300, ?stop, 200, +stop", "expect", "650 expect WakeWord").await;
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_says_a_wake_word_is_not_listened_through() {
    check("", "wake, lock, 100, end", "deafen overhear", "100 deafen, 100 overhear").await;
    check("", "wake, ask Jarvis, 100, end", "deafen overhear", "100 deafen").await;
}

#[tokio::test(start_paused = true)]
async fn the_wake_word_ends_a_reply_and_starts_a_command() {
    let (said, kinds) = ("100, end, 300", "answer finish drop");
    let expected = "100 answer lock, 500 answer dim, 1500 finish";
    check("", &format!("wake, lock, {said}, over, wake, dim, 100, end"), kinds, expected).await;
    check("", &format!("wake, lock, {said}, wake"), kinds, "100 answer lock, 1100 finish").await;
    check("", &format!("wake, unlock, {said}, over, wake, end"), kinds, "100 answer unlock, 400 drop").await;
}

#[tokio::test(start_paused = true)]
async fn an_answer_ends_a_question_but_a_yes_never_ends_a_confirmation() {
    let (cut, whole) = ("450 rewind, 450 expect Answer", "1100 expect Answer");
    for (asked, answer, expected) in
        [("lamp", "+yes", cut), ("lamp", "?yes", whole), ("unlock", "?no", whole), ("unlock", "+yes", whole)]
    {
        check("", &format!("wake, {asked}, 100, end, 300, {answer}, 2000, end"), "rewind expect", expected).await;
    }
    let declined = "100 answer unlock, 450 answer no, 1450 expect WakeWord";
    check("", "wake, unlock, 100, end, 300, +no", "answer expect", declined).await;
}

#[tokio::test(start_paused = true)]
async fn stop_or_the_wake_word_ends_a_timer_while_it_sounds() {
    for script in ["300, +stop", "980, +stop", "300, over, wake, stop, end"] {
        let stand_in = StandIn::new();
        let (microphone, (done, rung)) = (stand_in.open("hall", ""), oneshot::channel());
        assert!(microphone.handle.notices.send(Notice::Ring(Ringing::timer("time".into()), done)).await.is_ok());
        microphone.hears(&format!("{script}, 60000")).await;
        assert_eq!((stand_in.did(TURNS).as_str(), rung.await), ("0 say time", Ok(true)), "{script}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_alarm_is_snoozed_over_its_sound_or_between_rings_and_only_a_reminder_takes_a_yes() {
    for (ringer, script, turns, was_answered) in [
        (Ringer::Alarm, "300, ?snooze", "350 answer snooze", false),
        (Ringer::Alarm, "1100, snooze, end", "1150 answer snooze", false),
        (Ringer::Alarm, "1100, yes, end, 1100, wake, end, 1100, snooze, end", "3350 answer snooze", false),
        (Ringer::Alarm, "1100, stop, end", "", true),
        (Ringer::Reminder, "1100, yes, end", "", true),
    ] {
        let stand_in = StandIn::new();
        let (microphone, (done, rung)) = (stand_in.open("hall", ""), oneshot::channel());
        let ringing = Ringing { ringer, text: "time".into(), lasts: Duration::from_secs(20) };
        assert!(microphone.handle.notices.send(Notice::Ring(ringing, done)).await.is_ok());
        microphone.hears(&format!("{script}, 60000")).await;
        assert_eq!((stand_in.did("answer").as_str(), rung.await), (turns, Ok(was_answered)), "{script}");
    }
}

#[tokio::test(start_paused = true)]
async fn three_questions_in_a_row_need_no_wake_word() {
    let script = format!("wake{}", ", unlock, 100, end, 1900".repeat(4));
    let expected = "1100 expect Answer, 3100 expect Answer, 5100 expect Answer, 7100 expect WakeWord";
    check("", &script, "expect", expected).await;
}

#[tokio::test(start_paused = true)]
async fn switching_voice_off_drops_the_utterance() {
    let stand_in = StandIn::new();
    let microphone = stand_in.open("hall", "");
    microphone.hears("wake, lamp on, 100").await;
    stand_in.controls.send_modify(|controls| controls.enabled = false);
    microphone.hears("lull, end, 100, wake, fan on, lull, 100, end, 100").await;
    assert_eq!((stand_in.did(TURNS).as_str(), microphone.handle.state()), ("", RoomState::Muted));
}

#[tokio::test(start_paused = true)]
async fn a_timer_rings_until_it_is_told_to_stop_and_takes_no_other_words() {
    let stand_in = StandIn::new();
    let (microphone, (done, rung)) = (stand_in.open("hall", ""), oneshot::channel());
    assert!(microphone.handle.notices.send(Notice::Ring(Ringing::timer("time".into()), done)).await.is_ok());
    microphone.hears("1100, lamp on, lull, end, 1900, stop, end, 5000").await;
    assert_eq!((stand_in.did(TURNS).as_str(), rung.await), ("0 say time, 1150 say time", Ok(true)));
}

#[tokio::test(start_paused = true)]
async fn a_distant_room_runs_another_speakers_command_but_not_its_own_mishearing() {
    let (speech, other) = (voice::syllables(&[120, 141, 109, 163]), voice::syllables(&[205, 187, 231, 176]));
    for (far_speech, expected) in [(&speech, "100 act lamp on"), (&other, "100 act lamp on, 250 act lamp off")] {
        let stand_in = StandIn::new();
        let (near, far, from_afar) =
            (stand_in.open("near", ""), stand_in.open("far", ""), voice::from_afar(far_speech));
        far.meter.woke_at(-20.0);
        tokio::join!(
            near.hears_sound("wake, lamp on, 100, lull, 500, end, 9000", &speech),
            far.hears_sound("wake, lamp off, 100, lull, 500, end, 9000", &from_afar),
        );
        assert_eq!(stand_in.did("act answer"), expected);
    }
}
