//! The request that has the bridge's fixed phrases translated. It holds nothing of the home or of any turn,
//! so Claude cannot know which phrase will be said about what.

use serde::Deserialize;
use serde_json::json;

use super::prompt::Brief;

const INSTRUCTIONS: &str = "Translate each phrase of a home's voice assistant into the language with the given \
ISO 639 code, in the same order. Keep the meaning exactly, and every {placeholder} as it is. {name} is one or more \
device names of any gender and number, so choose wording that fits them all.";
const SCHEMA: &str = r#"{"type":"object","properties":{"phrases":{"type":"array","items":{"type":"string"}}},"required":["phrases"],"additionalProperties":false}"#;

pub(super) fn request(brief: &Brief, phrases: &[&str]) -> String {
    brief.body(&INSTRUCTIONS.into(), SCHEMA, &json!({"language": brief.language, "phrases": phrases}).to_string())
}

pub(super) fn read(text: &str, expected: usize) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Translated {
        phrases: Vec<String>,
    }
    serde_json::from_str(text).ok().map(|Translated { phrases }| phrases).filter(|phrases| phrases.len() == expected)
}
