//! `run`: the appliance. It wires a room to the local microphone and speaker, and serves until it is told to stop.
//! Only bad settings or a bad model may end it; anything outside can come and go.

use std::{sync::Arc, time::Instant};

use tokio::sync::{broadcast, mpsc};

use super::{Flags, turns};
use crate::{
    assistant::Assistant,
    backup,
    config::Config,
    device::{
        audio::{self, CaptureHealth, Captured, Speaker},
        hardware::{ButtonEvent, Hardware},
    },
    error::{Error, Result},
    esphome,
    hass::{Client, Voice},
    listen::{Listener, silero},
    models::Store,
    reconfigure::Editor,
    restart,
    room::{Input, LOCAL_ROOM, RoomServices, SpeakerLink},
    schedule, server,
    service::Service,
    tasks,
    transcribe::Transcriber,
    turn::{Event, Events, Part},
    wyoming::{self, Host, NodeRoute},
};

pub(super) async fn run(config: Config, flags: &Flags) -> Result<bool> {
    let service = Service::waiting_for(server::has_turns);
    let (editor, config) = Editor::start(config, &service.events, flags.dry_run)?;
    restart::after(async {
        run_once(config, flags, &service, &editor).await.inspect_err(|error| editor.give_up(error))
    })
    .await
}

async fn run_once(config: Config, flags: &Flags, service: &Service, editor: &Arc<Editor>) -> Result<bool> {
    let (assistant, _) = turns::assemble(&config, flags, &service.events)?;
    if !flags.dry_run {
        backup::take_on_rooms(assistant.store());
    }
    let ended = service.run(serve(config.into(), flags, &assistant, service, editor)).await;
    assistant.executor().restore_music(&[]).await;
    assistant.store().flush().await;
    ended
}

async fn serve(
    config: Arc<Config>,
    flags: &Flags,
    assistant: &Assistant,
    service: &Service,
    editor: &Arc<Editor>,
) -> Result<bool> {
    let (events, rooms) = (service.events.clone(), service.rooms.clone());
    let (hass, reports) = (assistant.hass().clone(), events.clone());
    tasks::keep("the watch on Home Assistant", move || hass.clone().report_outages(reports.clone()));
    let (hass, policy, reports) = (assistant.hass().clone(), config.safety.clone(), events.clone());
    tasks::keep("the check of the safety settings", move || {
        hass.clone().report_unmatched(policy.clone(), reports.clone())
    });
    assistant.start_background_tasks(flags.dry_run).await;
    let restored = assistant.clone();
    tasks::keep("the watch for a restore", move || backup::follow(restored.clone()));
    // First, so that `/health` answers during a download.
    let dry_run = flags.dry_run;
    let token = config.server.token(config.data_dir());
    let node_route = NodeRoute::new(token.iter().chain(&config.node.token));
    let bridge = server::Bridge {
        assistant: assistant.clone(),
        events: events.clone(),
        rooms: rooms.clone(),
        editor: editor.clone(),
        dry_run,
        own_routes: node_route.routes(),
    };
    let recordings = server::serve(&config.server, token, bridge).await?;
    super::sentences::load_in_background(&config, assistant)?;
    let (listener, transcriber) = load_models(config.clone(), events.clone()).await?;
    let transcriber = super::second_opinion::fetched_in_background(&config, transcriber)?;
    events.report(Part::Models, None);
    let services = RoomServices {
        assistant: assistant.clone(),
        transcriber,
        events: events.clone(),
        rooms,
        dry_run: flags.dry_run,
    };

    esphome::prepare(&config.esphome, &config.home_assistant, &services)?;
    let voice = Voice::new(assistant.hass().clone(), config.speech.clone());
    let (host, own) = (Host::new(services.clone(), voice.clone(), config.rooms.clone()), config.clone());
    host.dial(&config.satellites, move || {
        let events = Events::default();
        super::wake::start_listener(load_listener(&own, &events)?, &own, &events)
    });
    let vad = || Store::new(config.models_dir()?).vad();
    wyoming::Service::start(&config.wyoming, &host, &config.understand.language.0, vad).await?;
    config.home_assistant.announce_wyoming(config.wyoming.listen)?;
    node_route.open(host);

    let word = listener.wake_word();
    let mut listener = super::wake::start_listener(listener, &config, &events)?;
    let health = feed(&config, word, listener.input.clone(), events.clone())?;
    let noticed = services.clone();
    tasks::keep("the delivery of announcements", move || noticed.deliver_notices());
    let speaker = Speaker::start(&config.audio, listener.playback_monitor())?;
    let has_player = config.room.media_player.is_some() || config.speech.media_player.is_some();
    if !flags.dry_run {
        let services = services.clone();
        tasks::keep("the lowering of music", move || services.clone().duck_music());
    }
    let (reports, rechecked) = (events.clone(), speaker.clone());
    tasks::keep("the watch on the speaker", move || crate::room::recheck_speaker(reports.clone(), rechecked.clone()));
    let (reports, rechecked) = (events.clone(), voice.clone());
    tasks::keep("the watch on speech", move || crate::room::recheck_speech(reports.clone(), rechecked.clone()));
    let (stocked, stocking) = (services.clone(), voice.clone());
    tasks::keep("the making of replies", move || stocked.clone().keep_replies_ready(stocking.clone()));
    // Both subscribe before the schedule starts, which may have something to say at once.
    let (room, handle) =
        services.open_room(LOCAL_ROOM, &config.room, listener, voice, SpeakerLink::Local(speaker.clone()));
    let turns = events.subscribe();
    let _hardware = Hardware::start(&config.hardware, LOCAL_ROOM, &events, move |push| {
        handle.send(if push == ButtonEvent::Press { Input::Press } else { Input::Release });
    });
    service.ready(LOCAL_ROOM, Some(health));
    if !flags.dry_run {
        tokio::spawn(editor.clone().conclude(speaker.clone(), services.rooms.adjustments.clone()));
    }
    tokio::select! {
        () = room.run() => {}
        () = recordings.transcribe(&services) => {}
        () = print_turns(turns, flags.json, assistant.hass()) => {}
        () = services.probe_speaker(speaker), if !has_player => {}
        () = tasks::restarting("the rooms' devices", || esphome::serve(&config.esphome, &config.home_assistant, &services)), if !flags.dry_run => {}
        // A scheduled command would change the home, and a dry run must leave it for a real one.
        () = tasks::restarting("the schedule", || schedule::keep(&services, &config.room, &config.rooms)), if !flags.dry_run => {}
    }
    Err(Error::new("the bridge stopped listening", "start it again, and report this with the log"))
}

/// On another thread, so that a signal is obeyed meanwhile.
async fn load_models(config: Arc<Config>, events: Events) -> Result<(Listener, Transcriber)> {
    let loading =
        tokio::task::spawn_blocking(move || Ok((load_listener(&config, &events)?, super::transcribe::load(&config)?)));
    loading
        .await
        .map_err(|cause| Error::new(format!("cannot load the models: {cause}"), "run `voice-bridge models pull`"))?
}

pub(super) fn load_listener(config: &Config, events: &Events) -> Result<Listener> {
    Ok(Listener::new(super::wake::load(config, events)?, silero(Store::new(config.models_dir()?).vad()?)?))
}

/// Sends the local microphone to a room.
pub(super) fn feed(config: &Config, word: String, input: mpsc::Sender<Input>, events: Events) -> Result<CaptureHealth> {
    audio::capture_watched(config.audio.clone(), move |captured| {
        let next = match captured {
            Captured::Sound(sound) => Input::Sound(sound),
            Captured::Opened(name) => {
                tracing::info!("listening for {word} on the microphone {name}");
                events.report(Part::Microphone, None);
                Input::Gap
            }
            Captured::Lost(error) => {
                events.report(Part::Microphone, Some(error));
                Input::Gap
            }
        };
        input.blocking_send(next).is_ok()
    })
}

async fn print_turns(mut events: broadcast::Receiver<(Instant, Event)>, json: bool, hass: &Client) {
    loop {
        match events.recv().await {
            Ok((_, Event::Woke { score, room })) => tracing::info!("woke with a score of {score:.2} in {room}"),
            Ok((_, Event::TurnEnded(record))) => turns::print_served(&record, json, hass.controls().privacy),
            Err(broadcast::error::RecvError::Closed) => return,
            _ => {}
        }
    }
}
