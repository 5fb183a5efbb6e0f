//! Hearing with the home in mind, outside English: the sentences that Home Assistant knows in a language, with this
//! home's names, that sound most like what was heard. Only Home Assistant says what one means.

mod graph;
mod heard;
mod mending;
mod names;
mod nearest;
mod sounds;
mod template;
#[cfg(test)]
mod tests;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;

use crate::{
    home::{Home, words::letters},
    reply::Pack,
};
use graph::{File, Graph};
use heard::Heard;
pub use mending::Mending;
use names::Names;
use nearest::Search;

/// A longer sentence is free speech.
const MOST_SOUNDS: usize = 120;

/// One language's sentences.
pub struct Sentences {
    graph: Graph,
    pack: Option<&'static Pack>,
    /// One for each of the graph's words.
    words: Vec<Spoken>,
    politeness: Vec<Spoken>,
    denials: Vec<Spoken>,
    /// Each sounds like its word, and is written in digits.
    numbers: Vec<Spoken>,
    /// The `letters` of each word of the templates, with a bit for each intent that has it.
    intents: HashMap<String, u128>,
    number_words: HashSet<String>,
    names: Mutex<Option<Arc<Names>>>,
}

struct Spoken {
    text: String,
    sounds: Vec<u8>,
}

/// The sentences with one home's names in them.
#[derive(Clone)]
pub struct HomeSentences {
    sentences: Arc<Sentences>,
    names: Arc<Names>,
}

impl Sentences {
    /// `json` is the language's file in `home-assistant-intents`, and `denials` are its ways to say "not".
    pub fn new(json: &[u8], pack: Option<&'static Pack>, denials: &[&str]) -> serde_json::Result<Self> {
        let file: File = serde_json::from_slice(json)?;
        let graph = Graph::new(&file);
        let spoken = |text: String, said: &str| Spoken { text, sounds: sounds::of(said, pack) };
        let mut intents = HashMap::new();
        for (text, own) in graph.words.iter().zip(graph.intents_of_words()) {
            sounds::words(text).for_each(|word| *intents.entry(letters(word.as_str())).or_default() |= own);
        }
        let numbers = || pack.iter().flat_map(|pack| &pack.hearing.numbers);
        let numbers = || numbers().flat_map(|(digits, words)| words.split(", ").map(move |word| (digits, word)));
        Ok(Self {
            words: graph.words.iter().map(|word| spoken(word.clone(), word)).collect(),
            politeness: file.skip_words.iter().map(|word| spoken(format!(" {word}"), word)).collect(),
            denials: denials.iter().map(|word| spoken(format!(" {word}"), word)).collect(),
            numbers: numbers().map(|(digits, word)| spoken(digits.clone(), word)).collect(),
            // The word for one is an article too.
            number_words: numbers().filter(|(digits, _)| *digits != "1").map(|(_, word)| letters(word)).collect(),
            names: Mutex::default(),
            graph,
            pack,
            intents,
        })
    }

    pub fn in_home(self: &Arc<Self>, home: &Home) -> HomeSentences {
        let mut kept = self.names.lock();
        kept.take_if(|names| !names.are_of(home));
        let names =
            kept.get_or_insert_with(|| Names::new(home, self.pack, |word| self.intents.contains_key(word)).into());
        HomeSentences { sentences: self.clone(), names: names.clone() }
    }

    fn intents_with(&self, word: &str) -> Option<u128> {
        self.intents.get(word).copied()
    }

    fn is_denial(&self, word: &str) -> bool {
        self.denials.iter().any(|denial| letters(&denial.text) == word)
    }

    /// Whether it matters however short it is, and however like another word.
    fn is_strict(&self, word: &str) -> bool {
        self.is_denial(word) || self.number_words.contains(word)
    }
}

impl HomeSentences {
    /// What Whisper is told came before, so that it expects a command.
    pub fn hint(&self) -> Option<&'static str> {
        self.sentences.pack.map(|pack| pack.hearing.hint.as_str())
    }

    /// The few sentences that sound most like `text`, the nearest first. No two are the same command.
    pub fn near(&self, text: &str) -> Vec<Mending> {
        let heard = Heard::new(text, self.sentences.pack);
        if !(1..=MOST_SOUNDS).contains(&heard.sounds.len()) {
            return Vec::new();
        }
        let paths = Search::new(&self.sentences, self.names.likely(&heard), &heard).run();
        let mut all: Vec<_> =
            paths.iter().map(|path| Mending::new(path, &heard, &self.sentences, &self.names)).collect();
        let mut spellings = HashSet::new();
        all.retain(|own| spellings.insert(own.text.to_lowercase()));
        // "Licht an?" asks.
        all.iter_mut().filter(|_| text.ends_with('?')).for_each(|own| own.text.push('?'));
        all
    }
}
