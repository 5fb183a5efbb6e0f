//! What Home Assistant has changed in each room. It holds at once and after a restart, until the setting that it took
//! the place of is changed: the later of the two wins.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{Mutex, watch};

use super::{Handle, Hours, LOCAL_ROOM, Settings, Wake, key};
use crate::{file_names::ADJUSTMENTS, store::Store};

const WORD: &str = "wake.word";
const SENSITIVITY: &str = "wake.sensitivity";

pub(crate) enum Adjustment {
    Muted(bool),
    WakeWords(Vec<String>),
    Sensitivity(f32),
    QuietHours(Option<Hours>),
}

#[derive(Clone, Default)]
pub(crate) struct Adjustments {
    /// By each room's key.
    rooms: watch::Sender<BTreeMap<String, Adjusted>>,
    /// The lock keeps the writes in order.
    store: Arc<OnceLock<Mutex<Store>>>,
    /// Until then the settings may be on trial, and overtake nothing for good.
    are_settings_kept: Arc<AtomicBool>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Adjusted {
    muted: bool,
    wake_words: Option<Choice<Vec<String>>>,
    sensitivity: Option<Choice<f32>>,
    quiet_hours: Option<Choice<Option<Hours>>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Choice<T> {
    value: T,
    /// What the setting was when this was chosen.
    replaces: T,
}

fn in_force<T: PartialEq>(choice: Option<Choice<T>>, setting: T) -> T {
    choice.filter(|choice| choice.replaces == setting).map_or(setting, |choice| choice.value)
}

/// The name of the setting, for a room's key.
fn quiet_hours_of(room: &str) -> String {
    if room == LOCAL_ROOM { "room.quiet_hours".into() } else { format!("rooms.{room}.quiet_hours") }
}

impl Adjustments {
    /// Takes on what was saved, and saves each change from now on.
    pub(crate) fn keep_in(&self, store: Store) {
        self.rooms.send_replace(store.recall(ADJUSTMENTS));
        self.store.get_or_init(|| Mutex::new(store));
    }

    pub(crate) fn is_muted(&self, room: &str) -> bool {
        self.of(room).muted
    }

    pub(crate) fn quiet_hours(&self, room: &str, settings: &Settings) -> Option<Hours> {
        in_force(self.of(room).quiet_hours, settings.quiet_hours)
    }

    /// `None` until the room's listener has said what its own settings are.
    pub(crate) fn wake(&self, room: &Handle) -> Option<Wake> {
        let (own, adjusted) = (room.wake.configured()?, self.of(&room.name));
        Some(Wake {
            words: in_force(adjusted.wake_words, own.words),
            sensitivity: in_force(adjusted.sensitivity, own.sensitivity),
        })
    }

    pub(crate) async fn adjust(&self, room: &Handle, adjustment: Adjustment) {
        let own = room.wake.configured();
        self.change(room, |adjusted| match adjustment {
            Adjustment::Muted(muted) => adjusted.muted = muted,
            Adjustment::WakeWords(value) => adjusted.wake_words = own.map(|own| Choice { value, replaces: own.words }),
            Adjustment::Sensitivity(value) => {
                adjusted.sensitivity = own.map(|own| Choice { value, replaces: own.sensitivity });
            }
            Adjustment::QuietHours(value) => {
                adjusted.quiet_hours = Some(Choice { value, replaces: room.settings.quiet_hours });
            }
        })
        .await;
    }

    /// What is in force in place of a setting that the console shows, by that setting's name.
    pub(crate) fn chosen(&self, room: &Handle) -> BTreeMap<String, Value> {
        let (mut chosen, hours) = (BTreeMap::new(), self.quiet_hours(&room.name, &room.settings));
        if hours != room.settings.quiet_hours {
            chosen.insert(quiet_hours_of(&key(&room.name)), hours.map_or(json!(""), |hours| json!(hours)));
        }
        let wakes = room.wake.configured().zip(self.wake(room)).filter(|_| room.name == LOCAL_ROOM);
        let Some((own, wake)) = wakes else { return chosen };
        if wake.words != own.words {
            chosen.insert(WORD.into(), json!(if wake.words.is_empty() { "none".into() } else { wake.words.join(",") }));
        }
        if wake.sensitivity != own.sensitivity {
            chosen.insert(SENSITIVITY.into(), json!((f64::from(wake.sensitivity) * 100.0).round() / 100.0));
        }
        chosen
    }

    /// The settings of this start are kept. One that was just saved wins, even if it has the value that it had before.
    pub(crate) async fn give_way_to(&self, was_saved: impl Fn(&str) -> bool) {
        self.are_settings_kept.store(true, Ordering::Relaxed);
        let before = self.rooms.borrow().clone();
        self.rooms.send_modify(|rooms| {
            for (room, adjusted) in rooms {
                adjusted.quiet_hours.take_if(|_| was_saved(&quiet_hours_of(room)));
                adjusted.wake_words.take_if(|_| room == LOCAL_ROOM && was_saved(WORD));
                adjusted.sensitivity.take_if(|_| room == LOCAL_ROOM && was_saved(SENSITIVITY));
            }
        });
        if *self.rooms.borrow() != before {
            self.save().await;
        }
    }

    pub(super) fn changes(&self) -> watch::Receiver<impl Send + Sync + use<>> {
        self.rooms.subscribe()
    }

    /// Keeps the room's listener to the wake words that are in force, for as long as the room is up.
    pub(super) async fn follow(self, room: Handle) {
        let (mut changes, mut reports) = (self.changes(), room.wake.configured.subscribe());
        loop {
            if self.are_settings_kept.load(Ordering::Relaxed) {
                self.forget_overtaken(&room).await;
            }
            let wake = self.wake(&room);
            room.wake.wanted.send_if_modified(|wanted| std::mem::replace(wanted, wake.clone()) != wake);
            tokio::select! {
                _ = changes.changed() => {}
                _ = reports.changed() => {}
                () = room.gone() => return,
            }
        }
    }

    /// So that a choice does not come back if its setting is changed back.
    async fn forget_overtaken(&self, room: &Handle) {
        let own = room.wake.configured();
        self.change(room, |adjusted| {
            adjusted.quiet_hours.take_if(|choice| choice.replaces != room.settings.quiet_hours);
            if let Some(own) = own {
                adjusted.wake_words.take_if(|choice| choice.replaces != own.words);
                adjusted.sensitivity.take_if(|choice| choice.replaces != own.sensitivity);
            }
        })
        .await;
    }

    fn of(&self, room: &str) -> Adjusted {
        self.rooms.borrow().get(&key(room)).cloned().unwrap_or_default()
    }

    async fn change(&self, room: &Handle, change: impl FnOnce(&mut Adjusted)) {
        let has_changed = self.rooms.send_if_modified(|rooms| {
            let before = rooms.get(&key(&room.name)).cloned().unwrap_or_default();
            let mut after = before.clone();
            change(&mut after);
            let has_changed = after != before;
            rooms.extend(has_changed.then(|| (key(&room.name), after)));
            has_changed
        });
        if has_changed {
            self.save().await;
        }
    }

    async fn save(&self) {
        let Some(store) = self.store.get() else { return };
        let store = store.lock().await;
        let rooms = self.rooms.borrow().clone();
        if let Err(error) = store.remember(ADJUSTMENTS, &rooms).await {
            tracing::warn!("a change to a room will be forgotten at a restart: {error}");
        }
    }
}
