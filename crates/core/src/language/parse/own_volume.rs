//! "Speak louder": the bridge's own volume. A sentence with no "speak" or "your" in it is about a player instead.

use crate::language::english::Phrases;
use crate::{home::words::Word, plan::Volume};

const SPEAK: Phrases = Phrases("speak, talk");
const OWN: Phrases = Phrases("your volume, your voice, yourself");
const LITTLE: Phrases = Phrases("a, bit, little");
const UP: Phrases = Phrases("up, louder, more loudly, raise, increase, turn up");
const DOWN: Phrases =
    Phrases("quieter, quietly, more quietly, softer, softly, more softly, down, lower, decrease, turn down");

pub(crate) fn read(words: &[Word]) -> Option<Volume> {
    let way = |words: &[Word]| UP.is(words).then_some(Volume::Up).or(DOWN.is(words).then_some(Volume::Down));
    if let Some(rest) = SPEAK.strip(words) {
        return way(LITTLE.strip_all(rest));
    }
    let (verb, rest) = OWN.splits(words).next()?;
    let rest = Phrases("percent").strip_end(rest).unwrap_or(rest);
    match (Phrases("set, turn, change").is(verb), Phrases("to").strip(rest)) {
        (true, Some([amount])) => {
            amount.number().filter(|percent| (0.0..=100.0).contains(percent)).map(|percent| Volume::To(percent as u8))
        }
        (true, _) => way(rest),
        (false, _) => way(verb).filter(|_| rest.is_empty()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_about_the_bridge_itself_count() {
        let check = |texts: &str, expected| {
            texts.split('|').for_each(|text| assert_eq!(read(&crate::home::words::split(text)), expected, "{text}"));
        };
        check("speak up|talk a bit louder|turn your volume up|turn up your volume", Some(Volume::Up));
        check("speak more quietly|lower your voice|turn yourself down", Some(Volume::Down));
        check("set your volume to 40%|set your volume to forty", Some(Volume::To(40)));
        check("louder|turn the volume up|don't lower your voice|set your volume to 400|speak German", None);
    }
}
