//! While something rings, "stop" and "snooze" are for that before anything else, from any room and typed too.

use super::Turn;
use crate::{
    language,
    plan::{Action, Plan},
    turn::UnderstoodBy,
};

impl Turn<'_> {
    /// Whether the text was such an answer, and the turn is over. It needs no Home Assistant.
    pub(super) async fn answer_ringing(&mut self, text: &str) -> bool {
        let executor = &self.parts.executor;
        let Some(answer) = language::answer_to_ringing(text).filter(|_| executor.hass.controls().enabled) else {
            return false;
        };
        self.area = self.with_home(|home| self.context.area_in(home));
        let Some(action) = executor.answer_ringing(answer, &self.origin(None)).await else { return false };
        self.record.understood_by = Some(UnderstoodBy::Rules);
        self.carry_out(Plan::of([Action::Alarm(action)]), None, None).await;
        true
    }
}
