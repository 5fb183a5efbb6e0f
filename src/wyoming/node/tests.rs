//! A node's events, whole and mangled.

use std::{mem::discriminant, time::Duration};

use super::events::{self, UtteranceAssembler};
use crate::{
    listen::{Candidate, Echo, Expect, ListenerEvent, Overheard},
    room::{Input, Meter},
    wyoming::protocol::Event,
};

fn utterance() -> Vec<ListenerEvent> {
    let more = |first, sound: &[f32]| ListenerEvent::More { first, sound: sound.into() };
    vec![
        ListenerEvent::Wake { score: 0.5 },
        more(true, &[0.25, -1.0]),
        ListenerEvent::Pause(vec![0.25, -1.0]),
        ListenerEvent::Lull(Duration::from_millis(384)),
        ListenerEvent::Resumed,
        more(false, &[0.5]),
        ListenerEvent::End(Some(vec![0.25, -1.0, 0.5])),
        ListenerEvent::BargeIn,
        ListenerEvent::WokeOverReply,
        ListenerEvent::Overheard(Overheard { sound: vec![0.5], began: Duration::from_millis(720), is_clear: true }),
        more(true, &[0.125]),
        ListenerEvent::End(None),
    ]
}

#[test]
fn the_bridge_hears_what_the_node_heard() {
    let (mut heard, mut assembler, [there, here]) =
        (utterance(), UtteranceAssembler::default(), [(); 2].map(|()| Meter::default()));
    there.woke_at(-31.5);
    let sent = heard.iter().flat_map(|heard| events::from_heard(heard, &there));
    let sent = sent.map(|event| Event::from_bytes(&event.to_bytes()).unwrap());
    let told: Vec<_> = sent.filter_map(|event| assembler.take(&event, &here).unwrap()).collect();
    heard.retain(|heard| !matches!(heard, ListenerEvent::More { .. }));
    assert!(told == heard && here.wake_decibels() == -31.5);
}

#[test]
fn the_node_sits_out_a_reply_on_a_media_player() {
    let echo = Echo::Coming { lasts: Duration::from_millis(1_500) };
    let told = events::to_input(&events::from_input(&Input::Resume(echo, Expect::Answer)).unwrap());
    assert!(matches!(told, Some(Input::Resume(told, Expect::Answer)) if told == echo));
}

#[test]
fn a_candidate_goes_to_the_bridge_and_its_answer_comes_back() {
    let sent = |candidate| Event::from_bytes(&events::from_candidate(candidate).to_bytes()).unwrap();
    let own = Candidate { number: 7, sound: vec![0.25, -1.0], spellings: vec!["alexa".into()], floor: -12.0 };
    assert_eq!(events::to_candidate(&sent(own.clone())).unwrap(), Some(own.clone()));
    assert!(events::to_candidate(&sent(Candidate { sound: vec![0.0; 50_000], ..own.clone() })).is_err());
    assert!(events::to_candidate(&sent(Candidate { spellings: vec!["a".into(); 65], ..own })).is_err());
    for log_p in [Some(-0.5), None] {
        let answer = events::from_input(&Input::Checked { number: 7, log_p }).unwrap().to_bytes();
        let told = events::to_input(&Event::from_bytes(&answer).unwrap());
        assert!(matches!(told, Some(Input::Checked { number: 7, log_p: told }) if told == log_p));
    }
}

#[tokio::test(start_paused = true)]
async fn a_node_that_answers_pings_cannot_listen_for_ever() {
    let mut assembler = UtteranceAssembler::default();
    assembler.take(&Event::Detection { name: None, score: None, decibels: None }, &Meter::default()).unwrap();
    tokio::time::advance(Duration::from_secs(20)).await;
    assert!(assembler.check_time().is_ok());
    tokio::time::advance(Duration::from_secs(6)).await;
    assert!(assembler.check_time().is_err());
}

/// Pieces that lead a parser astray, of which one is put in at random.
const SPLINTERS: &str = "\n|{|}|[|]|\"|,|:|null|-1|0|1e999|0.1e-320|4194305|18446744073709551615|\\u0000|\\ud800|\u{feff}|\
    \"data\":{},|\"data\":[],|\"type\":\"a\",|\"data_length\":2,|\"payload_length\":1,|[\"a\",null,null,null]\n";

fn mangle(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let from = random.usize(..=bytes.len());
    let span = from..bytes.len().min(from + random.usize(..24));
    let with: Vec<u8> = match random.u8(..5) {
        0 => Vec::new(),
        1 => vec![random.u8(..)],
        2 => bytes[span.clone()].repeat(random.usize(2..200)),
        _ => random.choice(SPLINTERS.split('|').collect::<Vec<_>>()).unwrap().into(),
    };
    bytes.splice(if random.bool() { span } else { from..from }, with);
}

/// `FUZZ_ROUNDS` makes a long run of it.
#[tokio::test]
async fn mangled_events_are_refused_or_read_for_what_they_are() {
    let meter = Meter::default();
    let sent = utterance().iter().flat_map(|heard| events::from_heard(heard, &meter)).collect::<Vec<_>>();
    let mut seeds: Vec<_> = sent.windows(2).map(|pair| pair.iter().flat_map(Event::to_bytes).collect()).collect();
    seeds.push(
        b"{\"type\":\"audio-chunk\",\"data\":{\"rate\":16000,\"width\":2,\"channels\":1},\"payload_length\":2}\nab"
            .to_vec(),
    );
    seeds.push(b"{\"type\":\"detection\",\"data\":{\"score\":0.5,\"decibels\":-20}}\n{\"type\":\"detect\",\"data\":{\"echo_ms\":1}}\n".into());
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..rounds {
        let mut bytes: Vec<u8> = random.choice(&seeds).unwrap().clone();
        (0..random.u8(1..4)).for_each(|_| mangle(&mut bytes, &mut random));
        let (mut rest, mut assembler, shown) = (&bytes[..], UtteranceAssembler::default(), || bytes.escape_ascii());
        loop {
            let start = rest;
            let Ok(event) = Event::read(&mut rest).await else { break };
            let Some(event) = event else {
                assert!(start.is_empty(), "bad input was taken for the end: {}", shown());
                break;
            };
            read += 1;
            assert!(start.trim_ascii_start().starts_with(b"{"), "{}", shown());
            let again = Event::from_bytes(&event.to_bytes()).unwrap_or_else(|error| panic!("{error}: {}", shown()));
            assert_eq!(discriminant(&again), discriminant(&event), "{}", shown());
            events::to_input(&event);
            if let Ok(Some(ListenerEvent::Pause(speech) | ListenerEvent::End(Some(speech)))) =
                assembler.take(&event, &meter)
            {
                assert!(speech.iter().all(|sample| sample.abs() <= 1.0), "{}", shown());
            }
            assert!(meter.wake_decibels().is_finite(), "{}", shown());
        }
    }
    assert!(read > rounds / 4, "too few events were whole enough to be read");
}
