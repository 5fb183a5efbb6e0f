//! Turns down what plays in a room while someone speaks there, and puts it back. A volume is on disk before it is
//! changed, and stays there until it has been put back.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::Executor;
use crate::{
    hass::Fault,
    home::{AreaId, EntityId, Lowered},
    plan::{Action, Call, Plan, Policy, Step},
};

const FILE: &str = "lowered.json";
const WAIT: Duration = Duration::from_secs(3);
/// With a try every two seconds, this is a minute.
const MOST_REFUSALS: u8 = 30;

#[derive(Clone, Serialize, Deserialize)]
struct Owed {
    area: AreaId,
    volume: Lowered,
    #[serde(skip)]
    refusals: u8,
}

type Ledger = BTreeMap<EntityId, Owed>;

/// Held across each change, so that putting back never overtakes turning down.
#[derive(Clone, Default)]
pub(crate) struct Music(Arc<Mutex<Ledger>>);

impl Executor {
    /// Takes over what an earlier run left lowered.
    pub(crate) async fn recall_music(&self) {
        *self.music.0.lock().await = self.store.recall(FILE);
    }

    pub(crate) async fn lower_music(&self, area: &AreaId, share: f64) {
        let mut ledger = self.music.0.lock().await;
        let lowering = |home: &crate::home::Home| {
            // A group's members are lowered for themselves, and some of them may be in other rooms.
            let here =
                home.exposed("media_player").filter(|player| player.area.as_ref() == Some(area) && !player.is_group());
            let each = here.filter(|player| !ledger.contains_key(&player.id)).filter_map(|player| {
                let volume = Lowered::of(&player.state, share)?;
                let plan = Plan::of([Action::Call(set(&player.id, volume.to))]).check(home, &Policy::default()).ok()?;
                Some((player.id.clone(), volume, plan.given_yes(None).ok()?))
            });
            each.collect::<Vec<_>>()
        };
        let lowering = lowering(&self.hass.home());
        if lowering.is_empty() {
            return;
        }
        let mut more = ledger.clone();
        more.extend(
            lowering
                .iter()
                .map(|(id, volume, _)| (id.clone(), Owed { area: area.clone(), volume: *volume, refusals: 0 })),
        );
        if let Err(error) = self.store.remember(FILE, &more).await {
            return tracing::warn!("music is not lowered, as it could not be put back after a crash: {error}");
        }
        *ledger = more;
        self.hide(&ledger);
        join_all(
            lowering.iter().flat_map(|(.., plan)| plan.plan().calls()).map(|call| self.hass.call(call, false, WAIT)),
        )
        .await;
    }

    /// Puts back all but those in the `busy` areas. Returns whether any is still owed.
    pub(crate) async fn restore_music(&self, busy: &[AreaId]) -> bool {
        let mut ledger = self.music.0.lock().await;
        let due = ledger.iter_mut().filter(|(_, owed)| !busy.contains(&owed.area) && self.hass.synced());
        let settled = join_all(due.map(async |(id, owed)| self.put_back(id, owed).await.then(|| id.clone()))).await;
        let count = ledger.len();
        settled.iter().flatten().for_each(|id| _ = ledger.remove(id));
        if ledger.len() < count {
            self.hide(&ledger);
            // Left on disk, it is put back once more at the next start, which harms nothing.
            let _ = self.store.remember(FILE, &*ledger).await;
        }
        !ledger.is_empty()
    }

    /// So that no volume that a plan sets is taken back afterwards. A player that is off may refuse a volume, and one
    /// that is muted may be unmuted by it.
    pub(super) async fn make_way_for(&self, plan: &Plan) {
        let may_set_volume = |step: &Step| match &step.action {
            Action::Call(call) => {
                matches!(call.domain(), "scene" | "script")
                    || matches!(call.name(), "volume_set" | "volume_up" | "volume_down" | "volume_mute")
                    || call.service == "media_player.turn_off"
            }
            action => matches!(action, Action::HandOver(_)),
        };
        if plan.steps.iter().any(|step| step.delay.is_none() && may_set_volume(step)) {
            self.restore_music(&[]).await;
        }
    }

    /// Whether nothing more is owed.
    async fn put_back(&self, id: &EntityId, owed: &mut Owed) -> bool {
        let state = self.hass.home().entity(id).map(|player| player.state.clone());
        let sent = match state {
            Some(state) if state.is_unavailable() => return false,
            Some(state) if owed.volume.is_overruled(&state) => return true,
            Some(_) => self.hass.call(&set(id, owed.volume.from), false, WAIT).await,
            // Home Assistant may still be starting.
            None => Err(Fault::Rejected("there is no such player".into())),
        };
        owed.refusals += u8::from(matches!(sent, Err(Fault::Rejected(_))));
        if owed.refusals >= MOST_REFUSALS {
            tracing::warn!("{id} refuses to go back to its volume, so turn it up by hand");
        }
        sent.is_ok() || owed.refusals >= MOST_REFUSALS
    }

    fn hide(&self, ledger: &Ledger) {
        self.hass.set_lowered(ledger.iter().map(|(id, owed)| (id.clone(), owed.volume)).collect());
    }
}

fn set(player: &EntityId, volume: f64) -> Call {
    Call::on(player, "volume_set").with("volume_level", volume)
}
