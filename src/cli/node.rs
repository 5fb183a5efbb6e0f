//! `node`: a microphone, speaker, button and LEDs for another bridge. It must never load Whisper or need Home Assistant.

use std::sync::Arc;

use clap::Args;

use super::run::{feed, load_listener};
use crate::{
    config::Config,
    device::{
        apps::Desktop,
        audio::Speaker,
        hardware::{ButtonEvent, Hardware},
    },
    error::{Error, Result},
    room::{Input, Name},
    service::Service,
    wyoming::Node,
};

#[derive(Args, Default)]
pub(super) struct Arguments {
    /// The bridge's address, such as pi.local:8080 [default: node.bridge]
    bridge: Option<String>,
    /// The name of this room [default: node.name, its area, or this machine's name]
    #[arg(long)]
    name: Option<String>,
}

/// Whether these settings make `run` a node, so that one unit and one image serve for both.
pub(super) fn is_meant(config: &Config) -> bool {
    config.node.bridge.is_some() && !config.home_assistant.has_address()
}

pub(super) async fn run(arguments: Arguments, config: Config) -> Result<bool> {
    let service = Service::default();
    service.run(serve(arguments, config.into(), &service)).await
}

async fn serve(arguments: Arguments, config: Arc<Config>, service: &Service) -> Result<bool> {
    let (settings, area) = (&config.node, config.room.area.clone());
    let bridge = arguments.bridge.map(TryInto::try_into).or_else(|| settings.bridge.clone().map(Ok));
    let bridge = bridge.unwrap_or(Err("none is given")).map_err(|why| {
        Error::usage(
            format!("cannot tell which bridge to join: {why}"),
            "run `voice-bridge node ADDRESS`, or set node.bridge",
        )
    })?;
    let token = settings.token.clone().ok_or_else(|| {
        Error::usage("the node has no token", "set node.token to the same secret here and on the bridge")
    })?;
    let name = arguments.name.or_else(|| Some(settings.name.clone()?.0)).or_else(|| area.clone());
    let name = name.or_else(|| std::fs::read_to_string("/proc/sys/kernel/hostname").ok()).unwrap_or_default();
    let Name(name) = Name::try_from(name).map_err(|why| Error::usage(why, "give it one with --name"))?;

    let (events, own) = (service.events.clone(), (config.clone(), service.events.clone()));
    let loading = tokio::task::spawn_blocking(move || load_listener(&own.0, &own.1)).await;
    let stopped = || Error::new("the node stopped listening", "start it again, and report this with the log");
    let listener = loading.map_err(|_| stopped())??.streaming();
    let word = listener.wake_word();
    let mut listener = super::wake::start_listener(listener, &config, &events)?;
    let health = feed(&config, word, listener.input.clone(), events.clone())?;
    let input = listener.input.clone();
    let _hardware = Hardware::start(&config.hardware, &name, &events, move |push| {
        let _ = input.try_send(if push == ButtonEvent::Press { Input::Press } else { Input::Release });
    });
    service.ready(&name, Some(health));
    let desktop = Desktop::find(&config.apps)?;
    Node {
        bridge,
        token,
        name,
        area,
        desktop,
        gain: Default::default(),
        speaker: Speaker::start(&config.audio, listener.playback_monitor())?,
        events,
    }
    .run(listener)
    .await;
    Err(stopped())
}
