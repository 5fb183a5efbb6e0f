//! Home Assistant keeps a satellite's or a phone's timers only in memory. The bridge keeps a spare copy of each, follows
//! what becomes of the original, and takes over one that is lost in a restart.

use std::{collections::HashSet, time::Duration};

use tokio::time::sleep;

use crate::{assistant::Assistant, plan::Timer};

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Less than this is the time that asking takes, and not worth a write.
const DRIFT: Duration = Duration::from_secs(3);

#[derive(Debug, PartialEq)]
enum Finding {
    Unchanged,
    /// Paused, resumed, or given more or less time.
    Changed(Timer),
    /// It has rung on the device, or was cancelled.
    Over,
    Lost,
}

/// The spares whose originals have been in sight all along. Only for those does a missing one mean that it is over.
#[derive(Default)]
struct InSight(HashSet<i64>);

impl InSight {
    /// `originals` are the device's timers that no other spare has matched, or `None` if it cannot be asked.
    fn judge(&mut self, spare: &Timer, originals: Option<&mut Vec<Timer>>) -> Finding {
        let was_in_sight = self.0.remove(&spare.id);
        let Some(originals) = originals else {
            return if spare.is_finished() { Finding::Lost } else { Finding::Unchanged };
        };
        let Some(at) = spare.twin_among(originals) else {
            return if was_in_sight { Finding::Over } else { Finding::Lost };
        };
        self.0.insert(spare.id);
        let Timer { left, paused, .. } = originals.remove(at);
        match paused == spare.paused && left.abs_diff(spare.left) < DRIFT {
            true => Finding::Unchanged,
            false => Finding::Changed(Timer { left, paused, ..spare.clone() }),
        }
    }
}

pub(super) async fn keep(assistant: &Assistant) {
    let (store, mut in_sight) = (assistant.store(), InSight::default());
    let (mut newest, mut connection) = (None, None);
    loop {
        // The store reports its own faults.
        let mut spares = store.spare_timers(crate::clock::now()).await.unwrap_or_default();
        // One that this process has just set was there a moment ago.
        in_sight.0.extend(spares.iter().map(|spare| spare.id).filter(|id| newest.is_some_and(|newest| *id > newest)));
        newest = spares.iter().map(|spare| spare.id).chain(newest).max().or(Some(0));
        // The latest first, so that of two twins the one that has run out is the one left without an original.
        spares.sort_by(|a, b| (&a.device, b.left).cmp(&(&b.device, a.left)));
        for spares in spares.chunk_by(|a, b| a.device == b.device) {
            let mut originals = match spares[0].device.as_deref().filter(|_| assistant.hass().synced()) {
                Some(device) => assistant.executor().timers_on(device).await.ok(),
                None => None,
            };
            // A restart can fall between two looks, or into one.
            if connection != assistant.hass().connection() {
                in_sight.0.clear();
            }
            for spare in spares {
                let _ = match in_sight.judge(spare, originals.as_mut()) {
                    Finding::Unchanged => Ok(()),
                    Finding::Changed(timer) => store.update_timers(vec![timer], crate::clock::now()).await,
                    Finding::Over => store.remove_timers(vec![spare.clone()]).await.map(drop),
                    Finding::Lost => store.take_over_timer(spare.id).await,
                };
            }
        }
        connection = assistant.hass().connection();
        sleep(LOOK_EVERY).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pasta(left: u64) -> Timer {
        let (length, left) = (Duration::from_secs(600), Duration::from_secs(left));
        Timer { id: 1, name: Some("pasta".into()), length, left, ..Timer::default() }
    }

    #[test]
    fn a_timer_that_goes_while_in_sight_is_over_and_one_that_goes_in_an_outage_is_lost() {
        let mut in_sight = InSight::default();
        assert_eq!(in_sight.judge(&pasta(500), Some(&mut vec![pasta(499)])), Finding::Unchanged);
        assert_eq!(in_sight.judge(&pasta(498), Some(&mut Vec::new())), Finding::Over);

        assert_eq!(in_sight.judge(&pasta(500), Some(&mut vec![pasta(90)])), Finding::Changed(pasta(90)));
        assert_eq!(in_sight.judge(&pasta(88), None), Finding::Unchanged);
        assert_eq!(in_sight.judge(&pasta(60), Some(&mut Vec::new())), Finding::Lost);
    }

    #[test]
    fn one_that_outlives_an_outage_stays_on_its_device_unless_it_runs_out_meanwhile() {
        let mut in_sight = InSight::default();
        assert_eq!(in_sight.judge(&pasta(88), None), Finding::Unchanged);
        assert_eq!(in_sight.judge(&pasta(60), Some(&mut vec![pasta(60)])), Finding::Unchanged);
        assert_eq!(in_sight.judge(&pasta(0), None), Finding::Lost);
    }
}
