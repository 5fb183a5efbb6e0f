//! A turn that starts from sound. Silence and noise never reach the rules.

use std::{collections::BTreeSet, sync::Arc};

use tokio::time::Instant;

use super::Assistant;
use crate::{
    plan::Ending,
    transcribe::Transcriber,
    turn::{Context, Event, Record},
};

impl Assistant {
    pub(crate) async fn hear(&self, transcriber: &Transcriber, utterance: Vec<f32>, context: &Context) -> Record {
        let began = Instant::now();
        let mut record = match transcriber.transcribe(utterance, self.names()).await {
            Ok(Some(transcript)) => return self.take_turn(&transcript.text, context, began.elapsed()).await,
            Ok(None) => Record::unheard(context),
            Err(error) => {
                tracing::error!("{error}");
                let mut record = Record::unheard(context);
                record.end(Ending::Failed, format!("I couldn't make that out: {error}."));
                record
            }
        };
        record.reply = self.0.understander.wording().await.fixed(&record.reply).into();
        (record.timings_ms.transcribe, record.timings_ms.total) = (began.elapsed(), began.elapsed());
        self.0.executor.events.emit(Event::TurnEnded(record.clone().into()));
        record
    }

    /// Whether the utterance tells a ringing timer to stop. It is no turn, and changes nothing.
    pub(crate) async fn hears_stop(&self, transcriber: &Transcriber, utterance: Vec<f32>) -> bool {
        matches!(transcriber.transcribe(utterance, self.names()).await, Ok(Some(heard)) if self.0.understander.is_stop(&heard.text))
    }

    /// The names that Whisper should lean towards.
    fn names(&self) -> Arc<[String]> {
        let home = self.hass().home();
        let exposed = home.entities().iter().filter(|entity| entity.exposed);
        let devices = exposed.flat_map(|entity| {
            home.layout.entries.get(&entity.id).into_iter().flat_map(|entry| &entry.aliases).chain([&entity.name])
        });
        let areas = home.layout.areas.values().flat_map(|area| area.aliases.iter().chain([&area.name]));
        let floors = home.layout.floors.values().map(|floor| &floor.name);
        devices.chain(areas).chain(floors).collect::<BTreeSet<_>>().into_iter().cloned().collect()
    }
}
