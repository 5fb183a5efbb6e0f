//! Where the last messages came from and went, so that a reply can go back. Their words are not kept.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::{home::AreaId, plan::Asker};

const REPLY_WAIT: Duration = Duration::from_secs(600);
const MOST_MESSAGES: usize = 16;

/// The latest first.
#[derive(Clone, Default)]
pub(super) struct Intercom(Arc<Mutex<VecDeque<Passed>>>);

struct Passed {
    from: Asker,
    to: Route,
    at: Instant,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Route {
    Everywhere,
    Areas(Vec<AreaId>),
    /// A room or a phone that is in no area.
    Back(Asker),
}

impl Intercom {
    pub(super) fn note(&self, from: &Asker, to: Route) {
        let mut passed = self.0.lock();
        passed.push_front(Passed { from: from.clone(), to, at: Instant::now() });
        passed.truncate(MOST_MESSAGES);
    }

    /// Back to the sender of the last message that was heard here, or after the asker's own last message.
    pub(super) fn route_of_reply(&self, asker: &Asker) -> Option<Route> {
        let is_here = |other: &Asker| match (&other.area, &asker.area) {
            (None, None) => (&other.room, &other.device) == (&asker.room, &asker.device),
            (own, others) => own == others,
        };
        let route = |Passed { from, to, .. }: &Passed| {
            let was_heard = match to {
                Route::Everywhere => true,
                Route::Areas(areas) => asker.area.as_ref().is_some_and(|area| areas.contains(area)),
                Route::Back(to) => is_here(to),
            };
            let back = || from.area.clone().map_or_else(|| Route::Back(from.clone()), |area| Route::Areas(vec![area]));
            if is_here(from) { Some(to.clone()) } else { was_heard.then(back) }
        };
        self.0.lock().iter().filter(|passed| passed.at.elapsed() < REPLY_WAIT).find_map(route)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_reply_goes_to_the_sender_from_where_the_message_was_heard_for_ten_minutes() {
        let from = |area: &str| Asker { area: Some(area.into()), ..Asker::default() };
        let to = |area: &str| Route::Areas(vec![area.into()]);
        let intercom = Intercom::default();
        intercom.note(&from("kitchen"), to("attic"));
        assert_eq!(intercom.route_of_reply(&from("attic")), Some(to("kitchen")));
        assert_eq!(intercom.route_of_reply(&from("kitchen")), Some(to("attic")));
        assert_eq!(intercom.route_of_reply(&from("den")), None);
        let phone = Asker { device: Some("phone".into()), ..Asker::default() };
        intercom.note(&phone, Route::Everywhere);
        assert_eq!(intercom.route_of_reply(&from("den")), Some(Route::Back(phone)));
        tokio::time::advance(REPLY_WAIT).await;
        assert_eq!(intercom.route_of_reply(&from("attic")), None);
    }
}
