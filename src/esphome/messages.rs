//! The messages of ESPHome's native API that a room uses, with their numbers on the wire.
//! Fields that are not declared here are passed over.

use std::io;

use prost::Message;

// The messages of which nothing is read but the number.
pub(super) const HELLO_REQUEST: u16 = 1;
pub(super) const AUTHENTICATION_REQUEST: u16 = 3;
pub(super) const AUTHENTICATION_RESPONSE: u16 = 4;
pub(super) const DISCONNECT_REQUEST: u16 = 5;
pub(super) const DISCONNECT_RESPONSE: u16 = 6;
pub(super) const PING_REQUEST: u16 = 7;
pub(super) const PING_RESPONSE: u16 = 8;
pub(super) const DEVICE_INFO_REQUEST: u16 = 9;
pub(super) const LIST_ENTITIES_REQUEST: u16 = 11;
pub(super) const LIST_ENTITIES_DONE: u16 = 19;
pub(super) const SUBSCRIBE_STATES_REQUEST: u16 = 20;
pub(super) const VOICE_CONFIGURATION_REQUEST: u16 = 121;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Packet {
    pub(super) number: u16,
    pub(super) body: Vec<u8>,
}

impl Packet {
    pub(super) fn empty(number: u16) -> Self {
        Self { number, body: Vec::new() }
    }

    pub(super) fn read<M: Message + Default>(&self) -> io::Result<M> {
        M::decode(&self.body[..]).map_err(|_| io::Error::other(format!("its message {} is malformed", self.number)))
    }
}

/// Each field is written as its tag, its name, its type, and its kind in Protocol Buffers.
/// A message with no number is only ever a part of another.
macro_rules! messages {
    ($($name:ident $(= $number:literal)? { $($tag:tt $field:ident: $type:ty as $($kind:ident)+),+ $(,)? })+) => {$(
        #[derive(Clone, PartialEq, Message)]
        pub(super) struct $name {
            $(#[prost($($kind,)+ tag = $tag)] pub(super) $field: $type,)+
        }

        $(
            impl $name {
                pub(super) const NUMBER: u16 = $number;
            }

            impl From<$name> for Packet {
                fn from(message: $name) -> Self {
                    Self { number: $name::NUMBER, body: message.encode_to_vec() }
                }
            }
        )?
    )+};
}

messages! {
    HelloResponse = 2 {
        1 api_version_major: u32 as uint32,
        2 api_version_minor: u32 as uint32,
        3 server_info: String as string,
        4 name: String as string,
    }
    DeviceInfoResponse = 10 {
        2 name: String as string,
        3 mac_address: String as string,
        4 esphome_version: String as string,
        6 model: String as string,
        12 manufacturer: String as string,
        13 friendly_name: String as string,
        17 voice_assistant_feature_flags: u32 as uint32,
    }

    BinarySensorInfo = 12 {
        1 object_id: String as string,
        2 key: u32 as fixed32,
        3 name: String as string,
        5 device_class: String as string,
        9 entity_category: u32 as uint32,
    }
    BinarySensorState = 21 { 1 key: u32 as fixed32, 2 state: bool as bool }

    SwitchInfo = 17 {
        1 object_id: String as string,
        2 key: u32 as fixed32,
        3 name: String as string,
        5 icon: String as string,
        8 entity_category: u32 as uint32,
    }
    SwitchState = 26 { 1 key: u32 as fixed32, 2 state: bool as bool }
    SwitchCommand = 33 { 1 key: u32 as fixed32, 2 state: bool as bool }

    TextSensorInfo = 18 {
        1 object_id: String as string,
        2 key: u32 as fixed32,
        3 name: String as string,
        5 icon: String as string,
        7 entity_category: u32 as uint32,
        8 device_class: String as string,
    }
    TextSensorState = 27 { 1 key: u32 as fixed32, 2 state: String as string, 3 missing_state: bool as bool }

    NumberInfo = 49 {
        1 object_id: String as string,
        2 key: u32 as fixed32,
        3 name: String as string,
        5 icon: String as string,
        7 max_value: f32 as float,
        8 step: f32 as float,
        10 entity_category: u32 as uint32,
        11 unit_of_measurement: String as string,
    }
    NumberState = 50 { 1 key: u32 as fixed32, 2 state: f32 as float, 3 missing_state: bool as bool }
    NumberCommand = 51 { 1 key: u32 as fixed32, 2 state: f32 as float }

    TextInfo = 97 {
        1 object_id: String as string,
        2 key: u32 as fixed32,
        3 name: String as string,
        5 icon: String as string,
        7 entity_category: u32 as uint32,
        9 max_length: u32 as uint32,
        10 pattern: String as string,
    }
    TextState = 98 { 1 key: u32 as fixed32, 2 state: String as string }
    TextCommand = 99 { 1 key: u32 as fixed32, 2 state: String as string }

    MediaFormat {
        1 format: String as string,
        2 sample_rate: u32 as uint32,
        3 num_channels: u32 as uint32,
        4 purpose: u32 as uint32,
        5 sample_bytes: u32 as uint32,
    }
    MediaPlayerInfo = 63 {
        1 object_id: String as string,
        2 key: u32 as fixed32,
        3 name: String as string,
        7 entity_category: u32 as uint32,
        9 supported_formats: Vec<MediaFormat> as message repeated,
        11 feature_flags: u32 as uint32,
    }
    MediaPlayerState = 64 { 1 key: u32 as fixed32, 2 state: u32 as uint32, 3 volume: f32 as float }
    MediaPlayerCommand = 65 {
        4 has_volume: bool as bool,
        5 volume: f32 as float,
        6 has_media_url: bool as bool,
        7 media_url: String as string,
    }

    AudioSettings { 3 volume_multiplier: f32 as float }
    PipelineRequest = 90 { 1 start: bool as bool, 4 audio_settings: Option<AudioSettings> as message optional }
    EventField { 1 name: String as string, 2 value: String as string }
    PipelineEvent = 92 { 1 event_type: u32 as uint32, 2 data: Vec<EventField> as message repeated }
    PipelineAudio = 106 { 1 data: Vec<u8> as bytes, 2 end: bool as bool }

    AnnounceRequest = 119 {
        1 media_id: String as string,
        2 text: String as string,
        3 preannounce_media_id: String as string,
        4 start_conversation: bool as bool,
    }
    AnnounceFinished = 120 { 1 success: bool as bool }

    WakeWord { 1 id: String as string, 2 wake_word: String as string }
    VoiceConfiguration = 122 {
        1 available_wake_words: Vec<WakeWord> as message repeated,
        2 active_wake_words: Vec<String> as string repeated,
        3 max_active_wake_words: u32 as uint32,
    }
    SetVoiceConfiguration = 123 { 1 active_wake_words: Vec<String> as string repeated }
}
