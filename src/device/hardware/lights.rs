//! Keeps the LEDs in step with one room's events.
//! It must write nothing while the pattern stands still, and leave the LEDs dark when it ends.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::broadcast::{Receiver, error::RecvError};

use super::{
    pattern::Pattern,
    pins::Strip,
    settings::{Leds, Wiring},
};
use crate::{
    error::Result,
    turn::{Event, Events, Part, RoomState},
};

const FRAME: Duration = Duration::from_millis(40);
/// Green or red lasts as long as the reply, and at least this long.
const VERDICT: Duration = Duration::from_millis(1_500);
/// Without one of these, no command can work.
const VITAL: [Part; 3] = [Part::HomeAssistant, Part::Bridge, Part::Microphone];

/// The LEDs go dark when this is dropped, which cannot be left to a task: it may never run again.
pub(super) struct Lights(Display);

#[derive(Clone)]
struct Display {
    strip: Arc<Mutex<Option<Strip>>>,
    leds: Leds,
}

impl Lights {
    pub(super) fn start(wiring: &Wiring, room: &str, events: &Events) -> Result<Option<Self>> {
        let Some(leds) = wiring.leds else { return Ok(None) };
        wiring.check_leds()?;
        let display = Display { strip: Arc::new(Mutex::new(Some(Strip::open(leds)?))), leds };
        let (own, room, events) = (display.clone(), room.to_owned(), events.clone());
        crate::tasks::keep("the LEDs", move || follow(own.clone(), room.clone(), events.subscribe(), events.clone()));
        Ok(Some(Self(display)))
    }
}

impl Drop for Lights {
    fn drop(&mut self) {
        if let Some(mut strip) = self.0.strip.lock().take() {
            let _ = strip.write(&Pattern::Off.frame(self.0.leds.count, 0.0, Duration::ZERO));
        }
    }
}

impl Display {
    fn show(&self, pattern: Pattern, age: Duration) -> Result<()> {
        let frame = pattern.frame(self.leds.count, self.leds.brightness, age);
        self.strip.lock().as_mut().map_or(Ok(()), |strip| strip.write(&frame))
    }
}

async fn follow(display: Display, own: String, mut news: Receiver<(Instant, Event)>, events: Events) {
    let (mut state, mut verdict, mut shown) = (RoomState::Idle, None::<(bool, Instant)>, None::<(Pattern, Instant)>);
    loop {
        let (now, health) = (Instant::now(), events.health());
        let resting = !matches!(state, RoomState::Thinking | RoomState::Speaking);
        verdict.take_if(|(_, until)| resting && now >= *until);
        let offline = VITAL.iter().any(|part| matches!(health.get(part), Some(Some(_))));
        let pattern = Pattern::of(state, verdict.map(|(succeeded, _)| succeeded), offline);
        let since = shown.filter(|&(shown, _)| shown == pattern).map(|(_, since)| since);
        if pattern.moves() || since.is_none() {
            events.report(Part::Leds, display.show(pattern, now - since.unwrap_or(now)).err());
        }
        shown = Some((pattern, since.unwrap_or(now)));
        let next =
            if pattern.moves() { Some(now + FRAME) } else { verdict.filter(|_| resting).map(|(_, until)| until) };
        tokio::select! {
            event = news.recv() => match event {
                Ok((_, Event::Room { room, state: entered })) if room == own => {
                    verdict.take_if(|_| entered == RoomState::Listening);
                    state = entered;
                }
                Ok((at, Event::Answered { room, succeeded })) if room == own => verdict = Some((succeeded, at + VERDICT)),
                Err(RecvError::Closed) => return,
                _ => {}
            },
            () = tokio::time::sleep_until(next.unwrap_or(now).into()), if next.is_some() => {}
        }
    }
}
