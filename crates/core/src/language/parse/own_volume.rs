//! "Speak louder": the bridge's own volume. A sentence with no "speak" or "your" in it is about a player instead.

use crate::{home::words::Word, language::english::EN, plan::Volume};

pub(crate) fn read(words: &[Word]) -> Option<Volume> {
    let way = |words: &[Word]| {
        EN.own_volume.up.is(words).then_some(Volume::Up).or(EN.own_volume.down.is(words).then_some(Volume::Down))
    };
    if let Some(rest) = EN.own_volume.speak.strip(words) {
        return way(EN.own_volume.little.strip_all(rest));
    }
    let (verb, rest) = EN.own_volume.own.splits(words).next()?;
    let rest = EN.common.percent.strip_end(rest).unwrap_or(rest);
    match (EN.own_volume.set.is(verb), EN.common.to.strip(rest)) {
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
