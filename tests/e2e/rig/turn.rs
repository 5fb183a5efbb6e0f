//! One turn as `--json` prints it, with checks that chain.

use serde_json::Value;

use super::assert_mentions;

pub struct Turn(pub Value);

impl Turn {
    #[track_caller]
    pub fn parse(line: &str) -> Self {
        Self(serde_json::from_str(line).unwrap_or_else(|e| panic!("not a turn ({e}): {line:?}")))
    }

    pub fn outcome(&self) -> &str {
        self.0["outcome"].as_str().unwrap()
    }

    #[track_caller]
    pub fn is(&self, outcome: &str) -> &Self {
        assert_eq!(self.outcome(), outcome, "{}", self.0);
        self
    }

    /// It is done, and its calls all have this result.
    #[track_caller]
    pub fn done(&self, result: &str) -> &Self {
        let calls = self.is("done").0["calls"].as_array().unwrap();
        assert!(!calls.is_empty() && calls.iter().all(|call| call["result"] == result), "not {result}: {}", self.0);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert_mentions(self.0["reply"].as_str().unwrap(), words);
        self
    }

    #[track_caller]
    pub fn heard(&self, words: &str) -> &Self {
        assert_mentions(self.0["text"].as_str().unwrap(), words);
        self
    }

    #[track_caller]
    pub fn by(&self, understander: &str) -> &Self {
        assert_eq!(self.0["understood_by"], understander, "{}", self.0);
        self
    }
}
