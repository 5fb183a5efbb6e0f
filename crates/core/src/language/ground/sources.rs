//! A player's apps and inputs, by what people call them: "Disney Plus" is Disney+, and "the PlayStation" is PS5.

use super::{
    players,
    resolve::{ids, prefer},
    twins,
};
use crate::{
    home::{
        Entity, Home,
        words::{self, Word},
    },
    language::{
        Read, Situation,
        english::{self, EN, Phrases, TABLES},
    },
    plan::{Call, Rejection, services},
};

/// A shorter name has too many neighbours to be respelt.
const SHORTEST_RESPELT: usize = 7;

/// A quick test that most sentences fail.
pub(crate) fn may_be_named(words: &[Word], players: &[&Entity], home: &Home) -> bool {
    let listed: String =
        players.iter().flat_map(|player| player.state.list("source_list")).map(words::letters).collect();
    let may_be_one = |word: &Word| {
        let may_be_misspelt = || word.text.len() >= SHORTEST_RESPELT - 1 && !home.names.has_word(&word.stem());
        !english::is_known(&word.text) && (listed.contains(&word.text) || may_be_misspelt())
    };
    let mut names = TABLES.sources.iter().chain([&EN.television.apps, &EN.television.inputs]);
    words.iter().any(may_be_one) || names.any(|names| names.within(words))
}

/// The entry of the player's `source_list` that the words name.
pub(crate) fn named<'a>(said: &[Word], player: &'a Entity) -> Option<&'a str> {
    let said = EN.television.labels.remove_from(said);
    said.first()?;
    let sources: Vec<_> = player.state.list("source_list").map(|source| (source, spoken(source))).collect();
    let only = |fits: &dyn Fn(&[Word]) -> bool| match sources.iter().filter(|(_, own)| fits(own)).collect::<Vec<_>>()[..]
    {
        [(source, _)] => Some(*source),
        _ => None,
    };
    let first = |fits: &dyn Fn(&[Word]) -> bool| sources.iter().find(|(_, own)| fits(own)).map(|(source, _)| *source);
    let (key, said) = (letters(&said), &said[..]);
    let holds = |names: &Phrases, own: &[Word]| names.iter().any(|name| letters(&words::split(name)) == letters(own));
    let is_distinct = match said {
        [word] => word.text.len() > 2 && !english::is_known(&word.text),
        _ => true,
    } && english::kind_named(&said[0].text).is_none_or(|kind| kind.is("consoles"));
    first(&|own| letters(own) == key)
        .or_else(|| {
            let names = TABLES.sources.iter().find(|names| names.is(said))?;
            first(&|own| holds(names, own))
        })
        .or_else(|| only(&|own| is_distinct && own.windows(said.len()).any(|part| letters(part) == key)))
        .or_else(|| {
            // HDMI 1 is one letter from HDMI 2.
            let may_be_respelt = key.len() >= SHORTEST_RESPELT && !key.contains(|letter: char| letter.is_ascii_digit());
            only(&|own| may_be_respelt && strsim::osa_distance(&letters(own), &key) <= 1)
        })
}

fn spoken(source: &str) -> Vec<Word> {
    EN.television.labels.remove_from(&words::split(source))
}

fn letters(words: &[Word]) -> String {
    // The spelling takes the "one" of "HDMI one" for a pronoun.
    words.iter().map(|word| if EN.common.ones.has(&word.text) { "1" } else { &word.text }).collect()
}

/// Chooses it on one of these players, which is turned on first if need be. `None` if there are none.
pub(crate) fn select(said: &[Word], mut found: Vec<&Entity>, situation: &Situation) -> Option<Read<Vec<Call>>> {
    let is_asleep = |player: &Entity| matches!(player.state.value.as_str(), "off" | "standby");
    prefer(&mut found, |player| situation.chosen.contains(&player.id));
    prefer(&mut found, |player| players::is_screen(player, situation.home));
    prefer(&mut found, |player| !is_asleep(player) && !player.state.is_unavailable());
    prefer(&mut found, |player| player.state.value == "playing");
    let player = match twins::once(found, situation.home)[..] {
        [] => return None,
        [player] => player,
        ref several => return Some(Err(Rejection::Ambiguous { choices: ids(several) })),
    };
    let wake =
        Some(Call::on(&player.id, "turn_on")).filter(|wake| is_asleep(player) && services::admit(wake, player).is_ok());
    Some(Ok(wake
        .into_iter()
        .chain([Call::on(&player.id, "select_source").with("source", named(said, player)?)])
        .collect()))
}
