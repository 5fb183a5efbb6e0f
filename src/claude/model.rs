//! What differs between models: whether thinking can be turned off, and the price.
//! A model that is not known here is priced as the dearest of its line, so that the daily cap errs on the safe side.

use serde::Deserialize;

/// Dollars for a million tokens in, by a part of the name; the first that fits counts. Output costs five times that.
const PRICES: [(&str, f64); 6] =
    [("haiku-5-5", 0.1), ("haiku", 1.0), ("sonnet-5", 2.0), ("sonnet", 3.0), ("opus-5-5", 4.0), ("opus", 5.0)];
const HIGHEST_PRICE: f64 = 10.0;

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Model {
    pub(super) name: String,
}

/// A message's `usage`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tokens {
    pub(super) input_tokens: u32,
    pub(super) cache_creation_input_tokens: Option<u32>,
    pub(super) cache_read_input_tokens: Option<u32>,
    pub(super) output_tokens: u32,
}

impl Default for Model {
    fn default() -> Self {
        Self { name: "claude-haiku-5-5".into() }
    }
}

impl TryFrom<String> for Model {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:@/".contains(&byte));
        (plain && (1..=100).contains(&name.len()))
            .then_some(Self { name })
            .ok_or("it is not a name such as claude-haiku-5-5")
    }
}

impl Model {
    /// The current Sonnet and Opus refuse a request that turns it off.
    pub(super) fn can_skip_thinking(&self) -> bool {
        self.name.contains("haiku")
    }

    pub(super) fn dollars(&self, tokens: &Tokens) -> f64 {
        let price = PRICES.iter().find(|(part, _)| self.name.contains(part)).map_or(HIGHEST_PRICE, |(_, price)| *price);
        let weighted = f64::from(tokens.input_tokens)
            + 1.25 * f64::from(tokens.cache_creation_input_tokens.unwrap_or(0))
            + 0.1 * f64::from(tokens.cache_read_input_tokens.unwrap_or(0))
            + 5.0 * f64::from(tokens.output_tokens);
        weighted * price / 1e6
    }
}
