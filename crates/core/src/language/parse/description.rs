//! A noun phrase: the words of a clause that say what it is about.

use super::tag::{Tag, Token};
use crate::{
    home::words::{self, Word},
    language::english::{self, EN},
};

pub(crate) use crate::language::ground::description::Description;

/// The words of a clause that say what it is about.
#[derive(Debug, Clone, Default)]
pub(crate) struct Phrase {
    pub(crate) nouns: Vec<Noun>,
    pub(crate) all: bool,
    /// Its word for all is "both".
    pub(crate) both: bool,
    pub(crate) everything: bool,
    pub(crate) everywhere: bool,
    pub(crate) here: bool,
    pub(crate) pronoun: bool,
    /// It says "my" or "an".
    pub(crate) own: bool,
    /// It is part of a list, so that rooms side by side are several rooms.
    pub(crate) listed: bool,
    /// A preposition has been passed, so that further nouns qualify those before it.
    pub(crate) qualifying: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Noun {
    pub(crate) said: String,
    pub(crate) stem: String,
    pub(crate) qualifies: bool,
}

impl Noun {
    pub(crate) fn new(said: &str) -> Self {
        Self { said: said.into(), stem: words::stem(said), qualifies: false }
    }

    pub(crate) fn is_plural(&self) -> bool {
        self.said != self.stem && self.said.ends_with('s') || EN.noun.plurals.has(&self.said)
    }
}

impl Phrase {
    /// A phrase of plain words, of which only articles, prepositions and the like have a meaning of their own.
    pub(crate) fn of(words: &[Word]) -> Self {
        let mut phrase = Self::default();
        for word in words.chunks(1) {
            let tag = english::senses(word).next().map(|(tag, _)| tag).filter(|_| !EN.noun.in_names.has(&word[0].text));
            match tag {
                Some(tag @ (Tag::Article | Tag::Preposition(_) | Tag::Here | Tag::All)) => {
                    phrase.take(Token { tag, words: word })
                }
                Some(Tag::Particle(_)) if EN.common.on.has(&word[0].text) => true,
                _ => phrase.take(Token { tag: Tag::Noun, words: word }),
            };
        }
        phrase
    }

    /// Returns whether the token is part of a noun phrase.
    pub(crate) fn take(&mut self, token: Token) -> bool {
        match token.tag {
            Tag::Noun => {
                let qualifies = self.qualifying;
                self.nouns.extend(token.words.iter().map(|word| Noun { qualifies, ..Noun::new(&word.text) }));
            }
            Tag::All => (self.all, self.both) = (true, EN.noun.both.starts(token.words)),
            Tag::Everything => self.everything = true,
            Tag::Everywhere => self.everywhere = true,
            Tag::Here => self.here = true,
            Tag::Pronoun => self.pronoun = true,
            Tag::Preposition(_) => self.qualifying = !self.nouns.is_empty(),
            Tag::Article => self.own |= EN.noun.own.is(token.words),
            Tag::Filler | Tag::Now => {}
            _ => return false,
        }
        true
    }

    /// Whether it names nothing and no place.
    pub(crate) fn is_empty(&self) -> bool {
        self.nouns.is_empty() && !self.everything && !self.everywhere && !self.here
    }

    pub(crate) fn heard(&self) -> String {
        self.nouns.iter().map(|noun| noun.said.as_str()).collect::<Vec<_>>().join(" ")
    }
}
