//! Music that is asked for with no "play". People put on kettles and coats too, so it takes a sign that it is music.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{
    command::Command,
    media::{is_a_station, is_written_as_a_title, request},
    media_manner::Manner,
    media_place::{self, is_capitalised},
    sentence::{pause_before, trim},
    template::Templates,
    time,
};
use crate::{
    home::words::{self, Word},
    language::{
        Read, Situation,
        english::{self, EN},
    },
};

static SAID: LazyLock<Said> = LazyLock::new(|| english::table("music"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    /// These ask for music only if what they ask for is plainly music.
    loosely: Templates,
    /// These do so whatever that is, unless it is plainly something else.
    likely: Templates,
    hints: Templates,
}

/// "I want Baby Shark" as "play Baby Shark", which is only a guess.
pub(crate) fn hinted(text: &str, words: &[Word]) -> Option<Vec<Word>> {
    let suits = |slot: &str, title: &[Word]| {
        let is_talk = EN.aside.denials.within(title) || EN.aside.copulas.within(title) || EN.common.to.starts(title);
        let is_a_name = title.iter().any(|word| is_capitalised(text, word));
        is_written_as_a_title(text, title)
            || (!is_talk && (is_a_name || slot == "{title}") && !time::is_time_word(title))
    };
    let shapes = [trim(words), EN.politeness.closers.strip_all_from_end(words), words];
    Some([&EN.media.play.words(), SAID.hints.fit(&shapes, &suits)?.any(&["{name}", "{title}"])?].concat())
}

/// "Put some jazz on", "can we have Radio 2": words that no device answers to, and that are plainly music.
pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let is_music = |title: &[Word]| {
        let bare = EN.media.before_title.strip_all(EN.common.articles.strip_all(title));
        let is_a_genre = EN.media.genres.strip_end(bare).is_some() || EN.media.before_music.starts(title);
        is_a_genre
            || is_a_station(title)
            || (!bare.is_empty() && EN.media.moods.spans(bare) && bare.len() < title.len())
    };
    let is_a_name = |title: &[Word]| title.iter().any(|word| is_capitalised(text, word));
    let mut manner = Manner::default();
    let bare = manner.take_all(text, words, situation).ok()?;
    let last = &manner.place[manner.place.len().saturating_sub(1)..];
    let is_on_a_speaker = EN.media.speakers.is(last);
    let suits = |slot: &str, title: &[Word]| {
        let is_a_clause = [&EN.aside.denials, &EN.aside.copulas, &EN.common.and, &EN.media.not_named]
            .iter()
            .any(|list| list.within(title))
            || (1..title.len()).any(|at| pause_before(text, title, at));
        let is_talk = (is_a_clause && !EN.media.genres.spans(title)) || (time::is_time_word(title) && !is_music(title));
        let is_plain =
            !EN.media.no_titles.starts(title) && (!is_talk || (is_a_name(title) && is_written_as_a_title(text, title)));
        let is_a_thing = || {
            let is_known = |word: &Word| situation.home.names.has_word(&word.stem());
            let last = &title[title.len() - 1];
            let is_a_band = is_written_as_a_title(text, title) && !EN.common.articles.starts(title);
            EN.timers.foods.within(title) && !is_a_name(title)
                || EN.media.worn.within(title)
                || english::kind_named(&last.text).is_some_and(|kind| kind.is("lights") || !is_a_band)
                || EN.common.articles.strip_all(title).iter().all(is_known)
        };
        is_plain
            && match slot {
                "{music}" => is_music(title),
                "{placed}" => is_on_a_speaker && !is_a_thing(),
                "{genre}" => EN.media.genres.spans(title) || is_a_station(title),
                "{name}" => is_music(title) || (is_a_name(title) && !is_a_thing()),
                _ => is_music(title) || !is_a_thing(),
            }
    };
    let fit = |words| SAID.likely.fit(&[words], &suits).or_else(|| SAID.loosely.fit(&[words], &suits));
    // "Turn on the radio" only ends like a place.
    let is_the_radio = EN.media.radio.strip_end(words).is_some();
    let whole = || Some((fit(words).filter(|_| is_the_radio)?, Manner::default()));
    let (slots, manner) = fit(bare).map(|slots| (slots, manner)).or_else(whole)?;
    let title = slots.any(&["{music}", "{genre}", "{name}", "{title}", "{placed}"])?;
    // One word alone is more likely talk than a request.
    let is_asked_for = title.len() > 1 || words::split(text).len() > 1;
    request(text, title, &manner, situation).filter(|_| is_asked_for && !EN.sentence.denials.starts(words))
}

/// Whether it may ask for music or the radio and name neither, in words that would also switch a player on.
pub(crate) fn is_for_any_music(text: &str, words: &[Word], situation: &Situation) -> bool {
    let (bare, _) = media_place::split(text, words, situation);
    EN.media.radio.within(words) || EN.media.before_title.splits(bare).any(|(_, rest)| EN.media.genres.starts(rest))
}
