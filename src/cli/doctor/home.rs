//! Checks of Home Assistant and Claude. They only read, and Claude is asked nothing that costs money.

use super::{Diagnostics, Finding, counted, wait};
use crate::{
    error::Result,
    hass::{Client, Voice},
    home::Home,
};

const EXPOSE: &str = "expose your devices under Settings > Voice assistants > Expose";
/// What people ask for by room, as in "turn on the lights".
const ROOM_DOMAINS: [&str; 5] = ["light", "fan", "cover", "climate", "media_player"];
const MOST_NAMED: usize = 8;

/// A Supervisor or a proxy may answer nothing without a token, so a connection that works settles it.
pub(super) fn address(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let Ok(client) = diagnostics.connect() else { return reachable(diagnostics) };
    Ok(vec![match client.has_fallen_back() {
        false => Finding::ok(format!("Home Assistant answers at {}", client.address())),
        true => Finding::warning(
            format!("{} answers only over REST, which is slower and cannot read what is exposed", client.address()),
            "allow WebSocket in your proxy, or use Home Assistant's own address",
        ),
    }])
}

/// Sends no token, so that a mistyped address never gets it.
pub(in crate::cli) fn reachable(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let address = wait(diagnostics.config.home_assistant.reach())?;
    Ok(vec![Finding::ok(format!("Home Assistant answers at {address}"))])
}

pub(in crate::cli) fn token(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    diagnostics.config.home_assistant.check_token()?;
    let finding = match diagnostics.connect().as_ref().map(Client::is_admin) {
        Ok(Some(true)) => Finding::ok("accepted, and an admin's"),
        Ok(None) => Finding::ok("accepted; REST cannot tell whether it is an admin's"),
        Ok(Some(false)) => Finding::warning(
            "accepted, but not an admin's: scripts and your own sentences cannot be read, so each asks for a yes if \
             the home has anything to open, and entities with no unique id are left out",
            "make the token while logged in as an administrator",
        ),
        Err(_) if reachable(diagnostics).is_err() => Finding::skipped("needs Home Assistant's address"),
        Err(error) => error.clone().into(),
    };
    Ok(vec![finding])
}

/// What an older one lacks is only a warning.
pub(super) fn version(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    diagnostics.with_home(|client| {
        let Some(version) = client.version() else { return Ok(vec![Finding::skipped("it does not tell its version")]) };
        let lack = |(since, what)| {
            Finding::warning(format!("with {version}, {what}"), format!("upgrade Home Assistant to {since} or later"))
        };
        Ok([Finding::ok(format!("Home Assistant {version}"))].into_iter().chain(version.lacks().map(lack)).collect())
    })
}

pub(in crate::cli) fn exposure(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    diagnostics.with_home(|client| {
        let home = client.home();
        let exposed = home.entities().iter().filter(|entity| entity.exposed).count();
        if exposed == 0 {
            let fix = format!("{EXPOSE}, or list them in home_assistant.expose");
            return Ok(vec![Finding::failed("nothing is exposed to Assist, so nothing can be controlled", fix)]);
        }
        let mut findings = vec![Finding::ok(format!("{exposed} of {} entities are exposed", home.entities().len()))];
        let homeless = ROOM_DOMAINS.iter().flat_map(|domain| home.exposed(domain));
        let homeless: Vec<_> =
            homeless.filter(|e| e.area.is_none() && !e.is_group()).map(|e| e.name.as_str()).collect();
        if !homeless.is_empty() {
            findings.push(Finding::warning(
                format!("in no area, and so found only by name: {}", some_of(&homeless)),
                "give each an area under Settings > Devices & services",
            ));
        }
        Ok(findings)
    })
}

pub(in crate::cli) fn room(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let Some(name) = &diagnostics.config.room.area else {
        let message = "no room is set, so \"turn on the lights\" cannot mean the ones here";
        return Ok(vec![Finding::warning(message, "set room.area to the area in which the microphone stands")]);
    };
    diagnostics.with_home(|client| {
        let home = client.home();
        let Some(area) = home.area_named(name) else {
            let fix = match areas(&home).join(", ") {
                none if none.is_empty() => "create it under Settings > Areas, labels & zones".into(),
                areas => format!("set room.area to one of: {areas}"),
            };
            return Ok(vec![Finding::failed(format!("Home Assistant has no area called \"{name}\""), fix)]);
        };
        let here = home.entities().iter().filter(|entity| entity.exposed && entity.area.as_ref() == Some(&area));
        Ok(vec![match here.count() {
            0 => Finding::warning(format!("nothing in {name} is exposed"), EXPOSE),
            count => Finding::ok(format!("{name}, with {}", counted(count, "exposed device"))),
        }])
    })
}

pub(in crate::cli) fn areas(home: &Home) -> Vec<String> {
    let mut names: Vec<_> = home.layout.areas.values().map(|area| area.name.clone()).collect();
    names.sort_by_key(|name| name.to_lowercase());
    names
}

pub(super) fn speech(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    diagnostics.with_home(|client| {
        let voice = Voice::new(client.clone(), diagnostics.config.speech.clone());
        let began = std::time::Instant::now();
        let spoke = |engine| Finding::ok(format!("{engine} made a sentence in {} ms", began.elapsed().as_millis()));
        let engine = wait(voice.try_first_engine()).map_or_else(Finding::from, spoke);
        let player = diagnostics.media_player().map(|name| player(&client.home(), &name));
        Ok([engine].into_iter().chain(player).collect())
    })
}

fn player(home: &Home, name: &str) -> Finding {
    match Voice::player_named(home, name) {
        Some(player) if !player.state.is_unavailable() => Finding::ok(format!("replies play on {}", player.id)),
        Some(player) => {
            Finding::warning(format!("{} is unavailable, so replies play here", player.id), "check that player")
        }
        None => {
            let players: Vec<_> = home.in_domain("media_player").iter().map(|player| player.id.as_str()).collect();
            let fix = format!("remove the media_player setting, or set it to one of: {}", some_of(&players));
            Finding::failed(format!("Home Assistant has no media player \"{name}\""), fix)
        }
    }
}

pub(super) fn sentences(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    diagnostics.with_home(|client| {
        Ok(vec![match wait(client.check_recognition(&diagnostics.config.understand.language.0)) {
            Ok(took) => Finding::ok(format!("Home Assistant recognises one in {} ms", took.as_millis())),
            // REST may be the owner's choice, and one slow answer may be a busy moment.
            Err(error) if !client.recognises() || error.what.contains("slow") => {
                Finding::warning(error.what, error.help)
            }
            Err(error) => error.into(),
        }])
    })
}

pub(in crate::cli) fn claude(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let finding = match wait(diagnostics.config.claude.probe())? {
        Some(model) => Finding::ok(format!("the key is accepted for {model}")),
        None => Finding::skipped("no key, so nothing is sent to Claude"),
    };
    Ok(vec![finding])
}

fn some_of(names: &[&str]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
