//! An Assist pipeline in the real Home Assistant, with a bridge as its speech-to-text and its conversation agent.

use std::{process::Command, time::Duration};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, stream::MaybeTlsStream};

use super::{DEADLINE, Home, Process, speech, wait_until};

const CHUNK_BYTES: usize = 640;

pub struct Pipeline<'a> {
    home: &'a Home,
    entry: String,
    id: Value,
}

impl<'a> Pipeline<'a> {
    pub const SPEAKING: &'static str = "Bridge with Piper";

    pub fn to(home: &'a Home, port: u16) -> Self {
        let flow = rest(home, "POST", "flow", json!({"handler": "wyoming"}));
        let step = format!("flow/{}", flow["flow_id"].as_str().unwrap());
        let added = rest(home, "POST", &step, json!({"host": "127.0.0.1", "port": port}));
        let entry = added["result"]["entry_id"].as_str().unwrap_or_else(|| panic!("{added}")).into();
        let mut pipeline = Self { home, entry, id: Value::Null };
        wait_until("the agent is there", || {
            home.command(json!({"type": "conversation/agent/list"})).to_string().contains("voice_bridge")
        });
        pipeline.id = home.command(json!({
            "type": "assist_pipeline/pipeline/create", "name": "Bridge", "language": "en",
            "conversation_engine": "conversation.voice_bridge", "conversation_language": "en",
            "stt_engine": "stt.voice_bridge", "stt_language": "en",
            "tts_engine": null, "tts_language": null, "tts_voice": null, "wake_word_entity": null, "wake_word_id": null,
        }))["id"]
            .take();
        pipeline
    }

    /// Has Piper speak its replies, and gives it a name of its own.
    pub fn speaking(self) -> Self {
        let mut pipeline = self.home.command(json!({"type": "assist_pipeline/pipeline/get", "pipeline_id": self.id}));
        let fields = pipeline.as_object_mut().unwrap();
        fields.remove("id");
        let changes = json!({"type": "assist_pipeline/pipeline/update", "pipeline_id": self.id, "name": Self::SPEAKING,
            "tts_engine": "tts.piper", "tts_language": "en_US"});
        fields.extend(changes.as_object().unwrap().clone());
        self.home.command(pipeline);
        self
    }

    /// The reply, and whether the device is to listen again.
    pub fn type_on(&self, device: &str, text: &str) -> (String, bool) {
        self.run(device, "intent", json!({"text": text}), &[])
    }

    /// The sound never stops, so only the bridge can end the utterance.
    pub fn say_to(&self, device: &str, text: &str) -> (String, bool) {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i"]).arg(speech(text)).args([
            "-af",
            "adelay=300",
            "-ar",
            "16000",
            "-ac",
            "1",
            "-f",
            "s16le",
            "-",
        ]);
        self.run(device, "stt", json!({"sample_rate": 16_000}), &ffmpeg.output().unwrap().stdout)
    }

    fn run(&self, device: &str, stage: &str, input: Value, sound: &[u8]) -> (String, bool) {
        let devices = self.home.command(json!({"type": "config/device_registry/list"}));
        let device = &devices.as_array().unwrap().iter().find(|row| row["name"] == device).unwrap()["id"];
        let (mut socket, _) = tungstenite::connect(self.home.url().replace("http", "ws") + "/api/websocket").unwrap();
        let run = json!({"id": 1, "type": "assist_pipeline/run", "pipeline": self.id, "device_id": device,
            "start_stage": stage, "end_stage": "intent", "input": input});
        for message in [json!({"type": "auth", "access_token": self.home.token()}), run] {
            socket.read().unwrap();
            socket.send(message.to_string().into()).unwrap();
        }
        let MaybeTlsStream::Plain(stream) = socket.get_ref() else { panic!("the demo home has no TLS") };
        stream.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
        let (mut chunks, mut handler, began) = (sound.chunks(CHUNK_BYTES), None, std::time::Instant::now());
        while began.elapsed() < DEADLINE {
            let Ok(Message::Text(text)) = socket.read() else {
                if let Some(handler) = handler {
                    socket.send([&[handler], chunks.next().unwrap_or(&[0; CHUNK_BYTES])].concat().into()).unwrap();
                }
                continue;
            };
            let message: Value = serde_json::from_str(&text).unwrap();
            let (kind, data) = (message["event"]["type"].as_str(), &message["event"]["data"]);
            assert!(message["success"] != false && kind != Some("error"), "{message}");
            match kind {
                Some("run-start") => handler = data["runner_data"]["stt_binary_handler_id"].as_u64().map(|id| id as u8),
                Some("stt-end") => handler = None,
                Some("intent-end") => {
                    let reply = data["intent_output"]["response"]["speech"]["plain"]["speech"].as_str();
                    return (reply.unwrap_or_default().into(), data["intent_output"]["continue_conversation"] == true);
                }
                _ => {}
            }
        }
        panic!("the pipeline never ended");
    }
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        self.home.try_command(json!({"type": "assist_pipeline/pipeline/delete", "pipeline_id": self.id}));
        rest(self.home, "DELETE", &format!("entry/{}", self.entry), json!({}));
    }
}

pub(super) fn rest(home: &Home, method: &str, path: &str, body: Value) -> Value {
    let mut curl = Command::new("curl");
    curl.args([
        "--silent",
        "--noproxy",
        "*",
        "--request",
        method,
        "--oauth2-bearer",
        home.token(),
        "--json",
        &body.to_string(),
    ]);
    serde_json::from_str(&Process::run(curl.arg(format!("{}/api/config/config_entries/{path}", home.url())))).unwrap()
}
