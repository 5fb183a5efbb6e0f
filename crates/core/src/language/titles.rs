//! The ways to look for what was asked to be played, and which of a search's results is it. People say "the Frozen
//! soundtrack" and "radio four" of what a library calls "Frozen" and "BBC Radio 4".

use super::{
    english::EN,
    parse::sentence::{join, quote},
};
use crate::home::words::{self, Word};

/// Each is a request to Home Assistant.
const MOST_SEARCHES: usize = 5;

/// The words as they were said, and then with less and less of what may be no part of a name.
pub fn searches(query: &str) -> Vec<String> {
    let all = words::split(query);
    let title = by(&all).map_or(&all[..], |(title, _)| title);
    let core = core(title);
    // "Lullab" finds a lullaby and lullabies.
    let stem = if let [word] = core { word.stem().trim_end_matches('y').to_owned() } else { String::new() };
    let others = [quote(query, title), quote(query, core), join(core), stem];
    let mut searches = vec![query.to_owned()];
    for other in others.into_iter().filter(|other| other.len() > 3) {
        if !searches.iter().any(|own| own.eq_ignore_ascii_case(&other)) {
            searches.push(other);
        }
    }
    searches.truncate(MOST_SEARCHES);
    searches
}

/// "Shake It Off by Taylor Swift", but not "Stand by Me".
fn by(words: &[Word]) -> Option<(&[Word], &[Word])> {
    let names_an_artist = |artist: &[Word]| !artist.is_empty() && !EN.media.no_artists.starts(artist);
    EN.common.by.splits(words).rfind(|(title, artist)| !title.is_empty() && names_an_artist(artist))
}

/// The title and the artist, as they were written.
pub fn title_and_artist(query: &str) -> (String, Option<String>) {
    match by(&words::split(query)) {
        Some((title, artist)) => (quote(query, title), Some(quote(query, artist))),
        None => (query.into(), None),
    }
}

pub(super) fn with_artist(title: &str, artist: Option<&str>) -> String {
    artist.map_or(title.into(), |artist| format!("{title} {} {artist}", EN.common.by.first()))
}

pub fn is_a_station(query: &str) -> bool {
    let words = words::split(query);
    EN.media.radio.is(&words) || super::parse::media::is_a_station(&words)
}

/// Without "the", "soundtrack" and the like, and without the film that it is from.
fn core(title: &[Word]) -> &[Word] {
    let unled = Some(EN.media.padding.strip_all(title)).filter(|rest| !rest.is_empty()).unwrap_or(title);
    let name = EN.media.from_a_work.splits(unled).find(|(name, _)| !name.is_empty()).map_or(unled, |(name, _)| name);
    Some(EN.media.padding.strip_all_from_end(name)).filter(|rest| !rest.is_empty()).unwrap_or(name)
}

/// How well a result's title answers the query. Higher is better, and a search's own order settles the rest.
pub fn likeness(query: &str, title: &str) -> u8 {
    let (said, own) = (words::split(query), words::stems(title));
    let (name, artist) = by(&said).unwrap_or((&said, &[]));
    let stems = |words: &[Word]| words::stems(&join(words));
    let has = |words: &[Word]| !words.is_empty() && stems(words).iter().all(|word| own.contains(word));
    match () {
        () if has(name) && has(artist) => 4,
        () if stems(name) == own => 3,
        () if has(name) => 2,
        () => u8::from(has(core(name))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_loosens_until_only_the_name_is_left() {
        let check = |query, expected: &str| assert_eq!(searches(query).join(" | "), expected);
        check("jazz", "jazz");
        check("the Frozen soundtrack", "the Frozen soundtrack | Frozen");
        check("Radio Four", "Radio Four | radio 4");
        check("Let It Go from Frozen", "Let It Go from Frozen | Let It Go");
        check("Dancing Queen by ABBA", "Dancing Queen by ABBA | Dancing Queen");
        check("Stand by Me", "Stand by Me");
        check("a lullaby", "a lullaby | lullaby | lullab");
        check("the sound of rain", "the sound of rain | rain");
    }

    #[test]
    fn the_result_with_the_very_name_is_best() {
        let best =
            |query, titles: &[&'static str]| *titles.iter().rev().max_by_key(|own| likeness(query, own)).unwrap();
        assert_eq!(best("Hello by Adele", &["Hello", "Lionel Richie - Hello", "Adele - Hello"]), "Adele - Hello");
        assert_eq!(best("queen", &["Dancing Queen", "Queen"]), "Queen");
        assert_eq!(best("radio two", &["Radiohead", "BBC Radio 2"]), "BBC Radio 2");
        assert_eq!(best("something calm", &["Weightless", "Clair de Lune"]), "Weightless");
    }
}
