//! A plan that is seen to reach the bridge's own controls is refused. What cannot be seen may reach them all the same,
//! so whoever asked for it is told if privacy is lowered just afterwards.

use std::time::Duration;

use tokio::time::timeout;

use super::{Executor, Origin};
use crate::plan::{Action, Plan};

const WATCH_FOR: Duration = Duration::from_secs(10);

impl Executor {
    /// Call it before the plan is sent. It returns at once.
    pub(super) fn watch_controls(&self, plan: &Plan, origin: &Origin) {
        let runs_steps = plan.steps.iter().filter(|step| step.delay.is_none()).any(|step| match &step.action {
            Action::Call(call) => call.entities.iter().any(|id| id.is_program() || id.is_helper()),
            action => matches!(action, Action::HandOver(_)),
        });
        if !runs_steps {
            return;
        }
        let (executor, origin, before) = (self.clone(), origin.clone(), self.hass.controls());
        tokio::spawn(async move {
            let mut controls = executor.hass.follow_controls();
            let lowered = controls.wait_for(|now| now.gives_away_more_than(before));
            if timeout(WATCH_FOR, lowered).await.is_ok_and(|lowered| lowered.is_ok()) {
                tracing::warn!("privacy was lowered just after a voice command; check the bridge's controls");
                executor.tell(&origin.asker, origin.wording.controls_changed());
            }
        });
    }
}
