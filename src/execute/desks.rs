//! The machines that offer applications, and the way to each. A request is sent once, whatever comes of it.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, timeout_at},
};

use super::Executor;
use crate::{
    device::apps::Desktop,
    home::Desk,
    plan::{AppSeen, AppStep},
};

const QUEUE: usize = 4;
/// Closing a program that resists takes 6 seconds.
const ANSWER_WAIT: Duration = Duration::from_secs(10);

pub(crate) type Errand = (AppStep, oneshot::Sender<AppSeen>);

type Reachable = (Desk, mpsc::Sender<Errand>);

#[derive(Clone, Default)]
pub(crate) struct Desks(Arc<Mutex<BTreeMap<String, Reachable>>>);

/// A machine's applications are part of the home until this is dropped.
pub(crate) struct Offer {
    errands: mpsc::Receiver<Errand>,
    executor: Executor,
}

impl Executor {
    pub(crate) fn offer(&self, desk: Desk) -> Offer {
        let (post, errands) = mpsc::channel(QUEUE);
        self.publish(Some((desk, post)));
        Offer { errands, executor: self.clone() }
    }

    /// Offers this machine's own applications, for as long as the process lives.
    pub(crate) fn offer_own(&self, desktop: Desktop, room: &str, area: Option<String>) {
        let mut offer = self.offer(Desk { room: room.into(), area, applications: desktop.applications() });
        tokio::spawn(async move {
            while let Some((step, seen)) = offer.next().await {
                let desktop = desktop.clone();
                tokio::spawn(async move { seen.send(desktop.obey(step.verb, &step.id).await) });
            }
        });
    }

    fn publish(&self, new: Option<Reachable>) {
        let mut desks = self.desks.0.lock();
        desks.retain(|_, (_, post)| !post.is_closed());
        desks.extend(new.map(|new| (new.0.room.clone(), new)));
        self.hass.set_desks(desks.values().map(|(desk, _)| desk.clone()).collect());
    }
}

impl Desks {
    pub(super) async fn run(&self, step: &AppStep, deadline: Instant) -> AppSeen {
        let (tell, seen) = oneshot::channel();
        let post = self.0.lock().get(&step.room).map(|(_, post)| post.clone());
        if post.is_none_or(|post| post.try_send((step.clone(), tell)).is_err()) {
            return AppSeen::Failed;
        }
        let seen = timeout_at(deadline.min(Instant::now() + ANSWER_WAIT), seen).await;
        seen.ok().and_then(Result::ok).unwrap_or(AppSeen::Unknown)
    }
}

impl Offer {
    pub(crate) async fn next(&mut self) -> Option<Errand> {
        self.errands.recv().await
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        self.errands.close();
        self.executor.publish(None);
    }
}
