//! How Whisper writes each built-in wake word, and how sure of it Whisper must be. The higher the first stage's peak,
//! the less is asked of Whisper. The numbers are fitted for Whisper `base`, on the tuning part of the benchmark.

use std::time::Duration;

use super::Sensitivity;

const MOST_SPELLINGS: usize = 64;
const LONGEST_SPELLING: usize = 40;
/// How far the extremes of the sensitivity move the first stage's cutoff, and what is asked of Whisper.
const CUTOFF_RANGE: f32 = 1.5;
const NEEDED_RANGE: f32 = 4.0;

struct Fit {
    /// As in the model's JSON file.
    wake_word: &'static str,
    /// One of each group makes a spelling. Case, spaces and punctuation do not count.
    spellings: &'static str,
    milliseconds: u64,
    /// Talk passes these log-odds a few times a minute.
    eager_cutoff: f32,
    /// Whisper's log-probability, for a peak at even odds.
    needed: f32,
    /// By how much that falls with each unit of the peak, up to `most_credited` of them.
    slope: f32,
    most_credited: f32,
    /// By how much it rises in a quiet room, since noise is the only excuse for a word that Whisper hardly hears.
    more_in_quiet: f32,
}

const BUILT_IN: [Fit; 4] = [
    Fit {
        wake_word: "Alexa",
        spellings: "alexa",
        milliseconds: 800,
        eager_cutoff: -5.5,
        needed: -9.9,
        slope: 0.5,
        most_credited: 2.0,
        more_in_quiet: 5.5,
    },
    Fit {
        wake_word: "Okay Nabu",
        spellings: "ok/okay na/nar/nah/now/no b/bo/bu/boo/bor/bus",
        milliseconds: 1_000,
        eager_cutoff: -3.5,
        needed: -10.5,
        slope: 1.75,
        most_credited: 5.0,
        more_in_quiet: 4.5,
    },
    Fit {
        wake_word: "Hey Jarvis",
        spellings: "hey/hi/he/a jar/jer/jav/jaw vis/ves/is/mis",
        milliseconds: 1_100,
        eager_cutoff: -3.0,
        needed: -9.5,
        slope: 1.5,
        most_credited: 10.0,
        more_in_quiet: 4.0,
    },
    // Whisper makes all sorts of its "hey", and is let begin with any word.
    Fit {
        wake_word: "Hey Mycroft",
        spellings: "my/mi/mike/mc/mic croft/craft/cross/crop/kroft/raft/roft/rought",
        milliseconds: 1_000,
        eager_cutoff: -1.0,
        needed: -8.0,
        slope: 1.0,
        most_credited: 6.0,
        more_in_quiet: 3.0,
    },
];

/// For a user's own model, whose scores for other sounds nobody has measured.
const CAUTIOUS: Fit = Fit {
    wake_word: "",
    spellings: "",
    milliseconds: 1_100,
    eager_cutoff: -1.0,
    needed: -6.0,
    slope: 1.5,
    most_credited: 6.0,
    more_in_quiet: 3.0,
};

pub(super) struct Phrase {
    pub(super) spellings: Vec<String>,
    /// Most people say it within this time. Whisper is given no more, or it writes down what came before.
    pub(super) lasts: Duration,
    pub(super) eager_cutoff: f32,
    needed: f32,
    fit: &'static Fit,
}

impl Phrase {
    /// A word that is not built in is checked only with `spellings`, since Whisper may never write it as its maker does.
    pub(super) fn of(
        wake_word: Option<&str>,
        spellings: Option<Vec<String>>,
        sensitivity: Sensitivity,
    ) -> Option<Self> {
        let built_in =
            BUILT_IN.iter().find(|fit| wake_word.is_some_and(|word| word.eq_ignore_ascii_case(fit.wake_word)));
        let fit = built_in.unwrap_or(&CAUTIOUS);
        Some(Self {
            spellings: spellings.or_else(|| Some(expand(built_in?.spellings)))?,
            lasts: Duration::from_millis(fit.milliseconds),
            eager_cutoff: fit.eager_cutoff - CUTOFF_RANGE * sensitivity.shift(),
            needed: fit.needed - NEEDED_RANGE * sensitivity.shift(),
            fit,
        })
    }

    /// The least that Whisper's log-probability must be. `quietness` is from 0 to 1.
    pub(super) fn needed(&self, log_odds: f32, quietness: f32) -> f32 {
        self.needed - self.fit.slope * log_odds.min(self.fit.most_credited) + self.fit.more_in_quiet * quietness
    }
}

/// Whether the text has the name in a built-in wake word.
pub fn mentions_a_wake_word(text: &str) -> bool {
    let text = text.to_lowercase();
    BUILT_IN.iter().filter_map(|fit| fit.wake_word.rsplit(' ').next()).any(|name| text.contains(&name.to_lowercase()))
}

pub fn are_usable_spellings(spellings: &[String]) -> bool {
    let is_usable = |own: &String| own.chars().count() <= LONGEST_SPELLING && own.chars().any(char::is_alphabetic);
    (1..=MOST_SPELLINGS).contains(&spellings.len()) && spellings.iter().all(is_usable)
}

fn expand(groups: &str) -> Vec<String> {
    groups.split(' ').fold(vec![String::new()], |beginnings, group| {
        beginnings.iter().flat_map(|beginning| group.split('/').map(move |more| format!("{beginning}{more}"))).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bridge_takes_the_built_in_spellings_from_a_node() {
        assert!(BUILT_IN.iter().all(|fit| are_usable_spellings(&expand(fit.spellings))));
        assert_eq!(expand("a/b c d/e"), ["acd", "ace", "bcd", "bce"]);
    }

    #[test]
    fn a_users_own_word_is_checked_only_by_its_own_spellings() {
        let spellings = |word, own| Phrase::of(Some(word), own, Sensitivity::default()).map(|phrase| phrase.spellings);
        assert_eq!(spellings("Hey House", None), None);
        assert_eq!(spellings("Hey House", Some(vec!["hey house".into()])).unwrap(), ["hey house"]);
        assert_eq!(spellings("alexa", None).unwrap(), ["alexa"]);
    }

    #[test]
    fn more_sensitivity_asks_less_of_both_stages() {
        let [low, high] = [0.4, 0.6].map(|value| Phrase::of(Some("Alexa"), None, value.try_into().unwrap()).unwrap());
        assert!(high.eager_cutoff < low.eager_cutoff && high.needed(0.0, 0.0) < low.needed(0.0, 0.0));
    }
}
