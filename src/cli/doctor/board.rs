//! Checks of a Raspberry Pi's HAT: its overlay, its button, SPI for its LEDs, and the groups that may use them.
//! They open no pin, since a running bridge holds those.

use std::{os::unix::fs::MetadataExt, path::PathBuf};

use rustix::fs::{Access, access};

use super::{Diagnostics, Finding};
use crate::{
    cli::service,
    device::hardware::{self, BOARDS, Board},
    error::Result,
};

const BOOT_SETTINGS: [&str; 2] = ["/boot/firmware/config.txt", "/boot/config.txt"];
const MAX_BYTES: u64 = 1 << 20;
const GPIO_DEVICES: [&str; 2] = ["/dev/gpiomem", "/dev/gpiomem0"];

fn text_of(path: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&crate::files::read(path.as_ref(), MAX_BYTES).ok()?).into())
}

fn is_pi() -> bool {
    let models = ["/proc/device-tree/model", "/proc/cpuinfo"];
    models.into_iter().filter_map(text_of).any(|model| model.contains("Raspberry Pi"))
}

pub(super) fn overlay(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let boot = BOOT_SETTINGS.into_iter().find_map(|path| Some((path, text_of(path)?)));
    let (path, boot) = boot.unwrap_or((BOOT_SETTINGS[0], String::new()));
    let board = diagnostics.config.hardware.wiring().board;
    Ok(vec![judge_overlay(board, board.is_some_and(Board::has_card), is_pi(), path, &boot)])
}

fn judge_overlay(board: Option<&Board>, has_card: bool, is_pi: bool, path: &str, boot: &str) -> Finding {
    let overlays =
        boot.lines().filter_map(|line| line.trim().strip_prefix("dtoverlay=")?.split([',', ' ', '#']).next());
    let asked = |board: &Board| overlays.clone().find(|name| board.overlays.contains(name));
    let Some(board) = board.or_else(|| BOARDS.iter().find(|board| asked(board).is_some())) else {
        let hint = if is_pi { "; if a HAT is fitted, set hardware.board to see what it lacks" } else { "" };
        return Finding::skipped(format!("no ReSpeaker was found{hint}"));
    };
    let missing = format!("the {} has no sound card", board.title);
    match asked(board) {
        _ if has_card => Finding::ok(board.title),
        _ if board.overlays.is_empty() => Finding::failed(missing, "plug it in, with a cable that carries data"),
        _ if !is_pi => {
            Finding::failed(format!("{missing}, as this is no Raspberry Pi"), "set hardware.board to \"none\"")
        }
        Some(name) => Finding::failed(
            format!("{missing}, although {path} asks for {name}"),
            format!(
                "check that {name}.dtbo is in the overlays folder and fits the HAT's version, reseat it, and reboot"
            ),
        ),
        None => Finding::failed(
            format!("{missing}, because {path} lacks its overlay"),
            format!(
                "install the overlay, add `dtoverlay={}` there, and reboot",
                board.overlays.join("` or `dtoverlay=")
            ),
        ),
    }
}

pub(super) fn mixer(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let Some(controls) = hardware::mixer::open()? else {
        return Ok(vec![Finding::skipped("no 2-Mic HAT v1 is fitted")]);
    };
    Ok(vec![match hardware::mixer::closed(&*controls).join(", ") {
        none if none.is_empty() => Finding::ok("the HAT's microphones and outputs are on"),
        closed => Finding::failed(
            format!("the HAT is deaf or mute, as these are off: {closed}"),
            format!("run {}, which sets them", diagnostics.command("setup")),
        ),
    }])
}

pub(super) fn button(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let wiring = diagnostics.config.hardware.wiring();
    let Some(button) = wiring.button else { return Ok(vec![Finding::skipped("none is set")]) };
    wiring.check_button()?;
    Ok(vec![match is_pi() {
        true => Finding::ok(format!("GPIO {} is free for it", button.pin)),
        false => Finding::failed("a button needs a Raspberry Pi's pins", "set hardware.button to \"none\""),
    }])
}

pub(super) fn leds(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let wiring = diagnostics.config.hardware.wiring();
    let Some(leds) = wiring.leds else { return Ok(vec![Finding::skipped("none are set")]) };
    wiring.check_leds()?;
    let fix = "turn SPI on with `sudo raspi-config nonint do_spi 0` and reboot, or set hardware.leds to 0";
    Ok(vec![match leds.spi.path().exists() {
        true => Finding::ok(format!("{} on {}", leds.count, leds.spi)),
        false => Finding::failed(format!("there is no SPI device {}", leds.spi), fix),
    }])
}

/// By what this user can really open, whatever its groups are called on this system.
pub(super) fn groups(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let wiring = diagnostics.config.hardware.wiring();
    let sound = std::fs::read_dir("/dev/snd").into_iter().flatten().flatten().map(|entry| entry.path());
    let pins = GPIO_DEVICES.map(PathBuf::from).into_iter().filter(|_| wiring.groups().contains(&"gpio"));
    let devices = sound.chain(pins).chain(wiring.leds.map(|leds| leds.spi.path()));
    let user = if diagnostics.service.is_some() { service::NAME } else { "$USER" };
    Ok(judge_access(devices.filter(|path| path.exists() && !path.is_dir()).collect(), user))
}

fn judge_access(devices: Vec<PathBuf>, user: &str) -> Vec<Finding> {
    let barred = devices.iter().filter(|path| access(*path, Access::READ_OK | Access::WRITE_OK).is_err());
    let barred: std::collections::BTreeMap<_, _> =
        barred.filter_map(|path| Some((path.metadata().ok()?.gid(), path))).collect();
    let groups = service::accounts("/etc/group");
    let finding = |(group, path): (u32, &PathBuf)| {
        let fix = match groups.iter().find(|fields| group != 0 && fields[2] == group.to_string()) {
            Some(fields) => {
                format!("run `sudo usermod -aG {} {user}`, then log in again or restart the service", fields[0])
            }
            None if group == 0 => {
                "give it to a group such as audio, gpio or spi with a udev rule, and join that".into()
            }
            None => format!("join the group with id {group}; in Compose, list it under group_add"),
        };
        Finding::failed(format!("this user may not open {}", path.display()), fix)
    };
    match (devices.len(), barred.len()) {
        (0, _) => vec![Finding::skipped("there is no sound, GPIO or SPI device to be allowed")],
        (_, 0) => vec![Finding::ok("this user may open every device that is needed")],
        _ => barred.into_iter().map(finding).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(board: Option<usize>, has_card: bool, boot: &str, expected: &str) {
        let finding = judge_overlay(board.map(|at| &BOARDS[at]), has_card, true, "config.txt", boot);
        assert!(format!("{finding:?}").contains(expected), "{finding:?}");
    }

    #[test]
    fn a_hat_without_its_card_is_told_what_it_lacks() {
        check(Some(0), true, "", "status: Ok");
        check(Some(0), false, "#dtoverlay=respeaker-2mic-v2_0", "or `dtoverlay=respeaker-2mic-v2_0`");
        check(None, false, "dtparam=spi=on\r\ndtoverlay=respeaker-2mic-v1_0\r\n", "respeaker-2mic-v1_0.dtbo");
        check(None, false, "dtoverlay=vc4-kms-v3d", "set hardware.board");
        check(Some(3), false, "", "plug it in");
    }
}
