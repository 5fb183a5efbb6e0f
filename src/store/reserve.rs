//! A file that holds some of the disk back, so that lessons, timers and delayed commands can be written on a full one.
//! It is given up a step at a time, since whatever filled the disk takes what is left over. History never gets any.

use std::{fs::File, path::Path};

use rustix::fs::{FallocateFlags, fallocate, statvfs};

const FILE: &str = "reserve";
/// Enough for one small transaction and the last good copy.
const STEP: u64 = 128 << 10;
const MOST: u64 = 8 * STEP;

pub(super) fn is_disk_full(folder: &Path) -> bool {
    free_bytes(folder) < 2 * STEP
}

/// Before a write: gives up a step if the disk has less than that, and otherwise takes what it can easily spare.
pub(super) fn make_room(folder: &Path) {
    let Ok(file) = File::options().write(true).create(true).truncate(false).open(folder.join(FILE)) else { return };
    let (held, free) = (file.metadata().map_or(0, |file| file.len()), free_bytes(folder));
    let affordable = (free.saturating_add(held) / 2).min(MOST);
    // Without a reserve, the write fails with an error of its own.
    if free < STEP {
        let _ = file.set_len(held.saturating_sub(STEP));
    } else if affordable > held && affordable >= 2 * STEP {
        let _ = fallocate(&file, FallocateFlags::empty(), 0, affordable);
    }
}

/// Plenty, where the file system does not say.
fn free_bytes(folder: &Path) -> u64 {
    let Some(disk) = statvfs(folder).ok().filter(|disk| disk.f_blocks > 0) else { return u64::MAX };
    let blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    blocks.saturating_mul(disk.f_frsize)
}
