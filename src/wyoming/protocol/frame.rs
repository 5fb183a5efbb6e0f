//! The Wyoming protocol's framing: a line of JSON, then more JSON and a payload, whose lengths the line gives.
//! It opens no connection, never reads more than its limits, and never takes bad input for the stream's end.

use std::io;

use futures_util::FutureExt;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

const NOT_WYOMING: &str = "it does not speak the Wyoming protocol";
const MOST_JSON_BYTES: u64 = 1 << 20;
const MOST_PAYLOAD_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Frame {
    pub(crate) kind: String,
    /// An object.
    pub(crate) data: Value,
    pub(crate) payload: Vec<u8>,
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "type")]
    kind: String,
    data: Option<Map<String, Value>>,
    data_length: Option<u64>,
    payload_length: Option<u64>,
}

impl Frame {
    pub(crate) fn new(kind: &str, data: Value) -> Self {
        Self { kind: kind.into(), data, payload: Vec::new() }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let data = self.data.to_string();
        let header = json!({"type": self.kind, "data_length": data.len(), "payload_length": self.payload.len()});
        [format!("{header}\n{data}").as_bytes(), &self.payload].concat()
    }

    /// For a message that must hold exactly one.
    pub(crate) fn from_bytes(mut bytes: &[u8]) -> io::Result<Self> {
        let frame = Self::read(&mut bytes).now_or_never().transpose()?.flatten();
        frame.filter(|_| bytes.is_empty()).ok_or_else(|| invalid("a message does not hold exactly one Wyoming event"))
    }

    /// `None` if the stream ends between frames. The caller sets the deadline.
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
        Ok(Some(Self { kind: header.kind, data: data.into(), payload }))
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

    #[tokio::test]
    async fn frames_are_read_as_they_were_written() {
        let frame = Frame { payload: b"\n\0\xff".into(), ..Frame::new("audio-chunk", json!({"name": "Küche"})) };
        let mut bytes = &frame.to_bytes().repeat(2)[..];
        for expected in [Some(&frame), Some(&frame), None] {
            assert_eq!(Frame::read(&mut bytes).await.unwrap().as_ref(), expected);
        }
    }

    #[tokio::test]
    async fn data_may_be_in_the_header_and_after_it() {
        let bytes = b"{\"type\":\"a\",\"data\":{\"x\":1,\"y\":1},\"data_length\":7,\"payload_length\":null}\n{\"y\":2}";
        assert_eq!(Frame::read(&mut &bytes[..]).await.unwrap().unwrap().data, json!({"x": 1, "y": 2}));
    }

    #[test]
    fn a_message_holds_one_frame() {
        let bytes = Frame::new("ping", json!({})).to_bytes();
        assert_eq!([0, 1, 2].map(|count| Frame::from_bytes(&bytes.repeat(count)).is_ok()), [false, true, false]);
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
            &endless,
        ] {
            assert!(Frame::read(&mut bad.as_bytes()).await.is_err(), "{bad:.60}");
        }
    }
}
