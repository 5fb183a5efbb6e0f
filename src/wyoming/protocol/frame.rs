//! The Wyoming protocol's framing: a line of JSON, then more JSON and a payload, whose lengths the line gives.
//! It opens no connection, never reads more than its limits, and never takes bad input for the stream's end.

use std::io;

use futures_util::FutureExt;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

use super::Event;

const NOT_WYOMING: &str = "it does not speak the Wyoming protocol";
const MOST_JSON_BYTES: u64 = 1 << 20;
const MOST_PAYLOAD_BYTES: u64 = 4 << 20;

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "type")]
    kind: String,
    data: Option<Map<String, Value>>,
    data_length: Option<u64>,
    payload_length: Option<u64>,
}

impl Event {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        // An event is a map with names for keys, so this cannot fail.
        let mut data = serde_json::to_value(self).unwrap_or_default();
        let kind = data.as_object_mut().and_then(|data| data.remove("type"));
        let payload = match self {
            Self::AudioChunk { pcm, .. } | Self::WakeCandidate { pcm, .. } | Self::Overheard { pcm, .. } => {
                pcm.as_slice()
            }
            _ => &[],
        };
        let data = data.to_string();
        let header = json!({"type": kind, "data_length": data.len(), "payload_length": payload.len()});
        [format!("{header}\n{data}").as_bytes(), payload].concat()
    }

    /// For a message that must hold exactly one.
    pub(crate) fn from_bytes(mut bytes: &[u8]) -> io::Result<Self> {
        let event = Self::read(&mut bytes).now_or_never().transpose()?.flatten();
        event.filter(|_| bytes.is_empty()).ok_or_else(|| invalid("a message does not hold exactly one Wyoming event"))
    }

    /// `None` if the stream ends between events. The caller sets the deadline.
    pub(crate) async fn read(from: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<Self>> {
        let mut line = Vec::new();
        if from.take(MOST_JSON_BYTES).read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        if !line.ends_with(b"\n") {
            return Err(invalid("a Wyoming header is cut short or too long"));
        }
        // By way of a map, because serde would also take a list of the fields for a header.
        let header = Header::deserialize(parse::<Map<_, _>>(&line)?).map_err(|_| invalid(NOT_WYOMING))?;
        let mut data = header.data.unwrap_or_default();
        let more = exactly(from, header.data_length, MOST_JSON_BYTES).await?;
        if !more.is_empty() {
            data.extend(parse::<Map<_, _>>(&more)?);
        }
        let payload = exactly(from, header.payload_length, MOST_PAYLOAD_BYTES).await?;
        data.insert("type".into(), header.kind.as_str().into());
        // Only a known type can fail, so its name is fit for a log. serde's own message might quote what was said.
        let malformed = |_| invalid(&format!("its `{}` event is malformed", header.kind));
        let mut event = Self::deserialize(Value::Object(data)).map_err(malformed)?;
        if let Self::AudioChunk { pcm, .. } | Self::WakeCandidate { pcm, .. } | Self::Overheard { pcm, .. } = &mut event
        {
            *pcm = payload;
        }
        Ok(Some(event))
    }
}

async fn exactly(from: &mut (impl AsyncBufRead + Unpin), length: Option<u64>, most: u64) -> io::Result<Vec<u8>> {
    let length = length.unwrap_or(0);
    if length > most {
        return Err(invalid("a Wyoming event is too large"));
    }
    let mut bytes = vec![0; length as usize];
    from.read_exact(&mut bytes).await?;
    Ok(bytes)
}

fn parse<T: serde::de::DeserializeOwned>(json: &[u8]) -> io::Result<T> {
    serde_json::from_slice(json).map_err(|_| invalid(NOT_WYOMING))
}

fn invalid(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        plan::{AppSeen, AppVerb},
        turn::RoomState,
        wyoming::protocol::{AudioFormat, Reply, Stage},
    };

    fn read(kind: &str, data: Value) -> Event {
        Event::from_bytes(format!("{}\n", json!({"type": kind, "data": data})).as_bytes()).unwrap()
    }

    #[test]
    fn events_keep_their_names_and_fields_on_the_wire() {
        let reply = Reply { text: Some("Küche".into()), continue_conversation: Some(true) };
        for (event, kind, data) in [
            (Event::RunSatellite, "run-satellite", json!({})),
            (Event::BargeIn, "hush", json!({})),
            (Event::VoiceLull { ms: Some(224) }, "voice-lull", json!({"ms": 224})),
            (Event::StopListening, "stop-listening", json!({})),
            (Event::WaitLonger, "wait-longer", json!({})),
            (Event::Ping { text: None, gain: Some(0.5) }, "ping", json!({"gain": 0.5})),
            (Event::Detect { echo_ms: Some(7) }, "detect", json!({"echo_ms": 7})),
            (Event::AudioStop { spoken: Some(false) }, "audio-stop", json!({"spoken": false})),
            (Event::RoomState { state: Some(RoomState::Muted) }, "room-state", json!({"state": "muted"})),
            (Event::NotHandled(reply), "not-handled", json!({"text": "Küche", "continue_conversation": true})),
            (
                Event::Application { number: 1, verb: Some(AppVerb::Open), id: "a".into() },
                "application",
                json!({"number": 1, "verb": "open", "id": "a"}),
            ),
            (
                Event::ApplicationSeen { number: 1, seen: Some(AppSeen::Opened) },
                "application-seen",
                json!({"number": 1, "seen": "opened"}),
            ),
        ] {
            let text = String::from_utf8(event.to_bytes()).unwrap();
            let sent: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
            assert_eq!((&sent[0]["type"], &sent[1]), (&json!(kind), &data));
            assert_eq!(read(kind, data), event);
        }
    }

    #[test]
    fn what_a_later_release_adds_is_passed_over() {
        assert_eq!(read("timer-started", json!({"id": 1})), Event::Unknown);
        assert_eq!(read("played", json!({"at": 1})), Event::Played);
        assert_eq!(read("room-state", json!({"state": "dreaming"})), Event::RoomState { state: None });
        let start_stage = Some(Stage::Other);
        assert_eq!(read("run-pipeline", json!({"start_stage": "wake"})), Event::RunPipeline { start_stage });
    }

    #[tokio::test]
    async fn sound_is_read_as_it_was_written() {
        let chunk = Event::AudioChunk { format: AudioFormat::mono(16_000), pcm: b"\n\0\xff".into() };
        let mut bytes = &chunk.to_bytes().repeat(2)[..];
        for expected in [Some(&chunk), Some(&chunk), None] {
            assert_eq!(Event::read(&mut bytes).await.unwrap().as_ref(), expected);
        }
    }

    #[test]
    fn data_may_be_in_the_header_and_after_it() {
        let header = json!({"type": "audio-start", "data": {"rate": 1, "width": 1, "channels": 1}, "data_length": 11});
        let event = Event::from_bytes(format!("{header}\n{}", json!({"width": 2})).as_bytes());
        assert_eq!(event.unwrap(), Event::AudioStart(AudioFormat::mono(1)));
    }

    #[test]
    fn a_message_holds_one_event() {
        let bytes = Event::Describe.to_bytes();
        assert_eq!([0, 1, 2].map(|count| Event::from_bytes(&bytes.repeat(count)).is_ok()), [false, true, false]);
    }

    #[tokio::test]
    async fn bad_input_is_an_error_and_not_the_end() {
        let endless = " ".repeat(2 << 20);
        for bad in [
            "HTTP/1.1 400 Bad Request\r\n",
            "{\"type\":\"a\"}",
            "{\"type\":\"a\",\"data_length\":2}\n[]",
            "{\"type\":\"a\",\"payload_length\":9}\nshort",
            "{\"type\":\"a\",\"payload_length\":-1}\n",
            "{\"type\":\"a\",\"payload_length\":18446744073709551615}\n",
            "[\"a\",null,null,null]\n",
            "{\"type\":\"transcript\",\"data\":{\"text\":7}}\n",
            &endless,
        ] {
            assert!(Event::read(&mut bad.as_bytes()).await.is_err(), "{bad:.60}");
        }
    }
}
