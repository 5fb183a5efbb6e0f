//! Whether one sentence could be a mishearing of another, judged by their words alone.
//! A word that tells devices apart, denies or delays is never taken for a slip, however alike the two sound.

use super::{english, parse::tag::Tag};
use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    home::{
        Home,
        words::{self, Word},
    },
    language::english::EN,
};

/// The share of their sounds that the two must have in common.
const ALIKE: f64 = 0.55;
/// With more sounds than this left over, something was said that `meant` leaves out.
const SPARE_SOUNDS: usize = 4;
/// With more than this added, a command would be made up of half a sentence.
const MISSED_SOUNDS: usize = 2;

/// So many words may be spoken softly enough to pass for other talk.
const ENDING_WORDS: usize = 4;

/// Shorter words of a name sound like too many others.
const DISTINCT_SOUNDS: usize = 4;
const MOST_SOUND_ALIKES: usize = 6;

/// The words of a home's names that Whisper may not know, by their first letter. They are worked out once for a home.
#[derive(Debug)]
pub(crate) struct RareWords(HashMap<Option<char>, Vec<RareWord>>);

#[derive(Debug)]
struct RareWord {
    written: String,
    stem: String,
    sounds: String,
}

impl RareWords {
    fn of(home: &Home) -> Self {
        let mut all = HashMap::<_, Vec<_>>::new();
        for name in home.names.written.iter().flat_map(|name| name.split(' ')).collect::<HashSet<_>>() {
            let (letters, sounds) = (words::letters(name), sounds(&words::split(name)));
            if sounds.len() >= DISTINCT_SOUNDS && !english::is_known(&letters) {
                let word = RareWord { written: name.into(), stem: words::stem(&letters), sounds };
                all.entry(letters.chars().next()).or_default().push(word);
            }
        }
        Self(all)
    }
}

/// `heard` with a word of the home's names in place of one or two that sound nearly the same, and by how many sounds
/// they differ. Whisper gives a rare name little chance however well it fits, and writes "room bath" for "Roomba".
pub fn sound_alikes(heard: &str, home: &Home) -> Vec<(usize, String)> {
    let (said, RareWords(rare)) = (words::split(heard), home.names.rare_words.get_or_init(|| RareWords::of(home)));
    let stems: HashSet<_> = said.iter().map(Word::stem).collect();
    let mut found = BTreeSet::new();
    for run in (1..=2).flat_map(|length| said[..said.len().min(super::MAX_WORDS)].windows(length)) {
        let (span, other) = (run[0].span.start..run[run.len() - 1].span.end, sounds(run));
        let starting_alike = heard.get(span.clone()).and_then(|it| rare.get(&words::letters(it).chars().next()));
        for RareWord { written, stem, sounds: own } in starting_alike.into_iter().flatten() {
            if other.len().abs_diff(own.len()) > MISSED_SOUNDS || stems.contains(stem) {
                continue;
            }
            let distance = strsim::levenshtein(own, &other);
            // A name's last syllable is soft.
            if distance == 0 || (own.len() > DISTINCT_SOUNDS && (distance == 1 || own.starts_with(&other))) {
                let (before, after) = (&heard[..span.start], &heard[span.end..]);
                found.insert((distance, format!("{before}{written}{after}")));
            }
        }
    }
    found.into_iter().take(MOST_SOUND_ALIKES).collect()
}

/// A sentence that `acts` must also keep every verb, direction and amount that was heard.
pub fn could_be(heard: &str, meant: &str, acts: bool, home: &Home) -> bool {
    let (heard, meant) = (words::split(heard), words::split(meant));
    let (heard_sounds, meant_sounds) = (sounds(&heard), sounds(&meant));
    // Whisper breaks a name that it did not catch into words: "off option" for "office on".
    let begins_a_name = |word: &Word| {
        let is_new_name =
            |own: &&Word| home.names.has_word(&own.stem()) && heard.iter().all(|said| said.text != own.text);
        word.text.len() > 2 && meant.iter().filter(is_new_name).any(|own| own.text.starts_with(&word.text))
    };
    // Words that this home lacks are proposed only so that they can win against its own.
    let is_decoy = |rest: &[Word]| EN.misheard.household.has(&rest[0].text) && !home.names.has_word(&rest[0].stem());
    strsim::normalized_levenshtein(&heard_sounds, &meant_sounds) >= ALIKE
        && !(acts && lost(&meant, &heard).any(is_decoy))
        && heard_sounds.len() <= meant_sounds.len() + SPARE_SOUNDS
        && (!acts || meant_sounds.len() <= heard_sounds.len() + MISSED_SOUNDS)
        && !lost(&heard, &meant)
            .any(|rest| names_something(&rest[0], home) || acts && decides(rest) && !begins_a_name(&rest[0]))
}

/// How many more of the softest consonants, which noise hides first, `other` has than was heard.
/// One at the very end counts twice, since no vowel follows to give it away.
pub fn added_soft_sounds(heard: &str, other: &str) -> usize {
    let count = |text| {
        let sounds = sounds(&words::split(text));
        sounds.matches('f').count() + usize::from(sounds.ends_with('f'))
    };
    count(other).saturating_sub(count(heard))
}

/// Whether `other` lacks a word that denies, delays or tells devices apart.
pub fn drops_a_limit(heard: &str, other: &str) -> bool {
    let limits = |rest: &[Word]| denies(rest) || EN.misheard.household.has(&rest[0].text);
    lost(&words::split(heard), &words::split(other)).any(limits)
}

/// Whether `other` lacks an amount, a colour or a kind of device among the last words that were heard.
pub fn drops_an_ending(heard: &str, other: &str) -> bool {
    let (heard, other) = (words::split(heard), words::split(other));
    let matters = |rest: &[Word]| {
        let is_colour = english::senses(rest).any(|(tag, _)| matches!(tag, Tag::Colour(_) | Tag::White(_)));
        let is_amount = rest[0].number().is_some_and(|own| other.iter().all(|word| word.number() != Some(own)));
        is_colour || is_amount || english::kind_named(&rest[0].stem()).is_some()
    };
    heard.len() > other.len() && lost(&heard, &other).any(|rest| rest.len() <= ENDING_WORDS && matters(rest))
}

/// Whether it lacks one that denies or delays.
pub fn drops_a_denial(heard: &str, other: &str) -> bool {
    lost(&words::split(heard), &words::split(other)).any(denies)
}

fn denies(words: &[Word]) -> bool {
    english::senses(words).any(|(tag, _)| matches!(tag, Tag::Not | Tag::Except))
        || EN.misheard.qualifiers.has(&words[0].text)
}

/// The rest of `heard` from each word that `meant` lacks.
fn lost<'a>(heard: &'a [Word], meant: &'a [Word]) -> impl Iterator<Item = &'a [Word]> {
    let is_kept = move |word: &Word| {
        // "Bed room" for "bedroom" loses no word.
        let joined = |pair: &[Word]| format!("{}{}", pair[0].text, pair[1].stem());
        let mut pairs = heard.windows(2).filter(|pair| pair.contains(word)).map(joined);
        meant.iter().any(|own| own.stem() == word.stem())
            || meant.windows(2).any(|pair| joined(pair) == word.stem())
            || pairs.any(|pair| meant.iter().any(|own| own.stem() == pair))
    };
    (0..heard.len()).filter(move |&at| !is_kept(&heard[at])).map(|at| &heard[at..])
}

/// Whether `other` accounts for all that was heard, whatever words it makes of it.
pub fn sounds_like(heard: &str, other: &str) -> bool {
    let (heard, other) = (sounds(&words::split(heard)), sounds(&words::split(other)));
    other.len() + 1 >= heard.len() && strsim::normalized_levenshtein(&heard, &other) >= ALIKE
}

/// Whether `other` is what was heard, less a word before a kind of device that could be its name.
pub fn skips_a_word(heard: &str, other: &str) -> bool {
    let (heard, other) = (words::split(heard), words::split(other));
    let is_name = |rest: &[Word]| {
        !EN.common.articles.has(&rest[0].text)
            && english::senses(rest).all(|(tag, _)| !matches!(tag, Tag::Verb(_) | Tag::Particle(_)))
            && rest.get(1).is_some_and(|next| english::kind_named(&next.stem()).is_some())
    };
    lost(&other, &heard).next().is_none() && lost(&heard, &other).any(is_name)
}

/// Whether it has no word of the home's own, as in "turn off the lights".
pub fn names_nothing(text: &str, home: &Home) -> bool {
    let is_common = |word: &Word| english::is_known(&word.text) || english::kind_named(&word.stem()).is_some();
    words::split(text).iter().all(|word| is_common(word) || !home.names.has_word(&word.stem()))
}

/// How many sounds would have to be misheard.
pub fn phonetic_distance(heard: &str, meant: &str) -> usize {
    strsim::levenshtein(&sounds(&words::split(heard)), &sounds(&words::split(meant)))
}

fn names_something(word: &Word, home: &Home) -> bool {
    let stem = word.stem();
    let is_own = home.names.is_whole(&stem) && !english::is_known(&word.text);
    is_own
        || EN.misheard.household.has(&word.text)
        || EN.misheard.household.has(&stem)
        || english::kind_named(&stem).is_some()
}

fn decides(words: &[Word]) -> bool {
    let decisive = |(tag, _)| {
        matches!(
            tag,
            Tag::Verb(_)
                | Tag::Particle(_)
                | Tag::Not
                | Tag::Except
                | Tag::Colour(_)
                | Tag::Ask(_)
                | Tag::State(_)
                | Tag::Be
        )
    };
    // Whisper writes "to" and "for" as numbers too.
    let is_amount = words[0].number().is_some() && !matches!(words[0].text.as_str(), "2" | "4");
    is_amount || EN.misheard.qualifiers.has(&words[0].text) || english::senses(words).any(decisive)
}

const RESPELLINGS: [(&str, &str); 8] =
    [("ce", "se"), ("ing", "n"), ("gh", ""), ("ph", "f"), ("who", "o"), ("wr", "r"), ("kn", "n"), ("h", "")];

/// One letter for each run of letters that sound alike.
fn sounds(words: &[Word]) -> String {
    let class = |letter| match letter {
        'a' | 'e' | 'i' | 'o' | 'u' | 'y' => 'a',
        'b' | 'p' => 'p',
        'd' | 't' => 't',
        'c' | 'g' | 'k' | 'q' => 'k',
        'f' | 'v' => 'f',
        's' | 'x' | 'z' => 's',
        'm' | 'n' => 'n',
        other => other,
    };
    let spoken = |word: &Word| {
        let letters = RESPELLINGS.iter().fold(word.text.clone(), |text, (from, to)| text.replace(from, to));
        let has_silent_e = |stem: &&str| stem.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        letters.strip_suffix('e').filter(has_silent_e).unwrap_or(&letters).to_owned()
    };
    let spelled: String = words.iter().map(spoken).collect();
    let mut sounds: Vec<_> = spelled.chars().map(class).collect();
    sounds.dedup();
    sounds.into_iter().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_command_gains_no_device_word_that_the_home_lacks() {
        let check = |meant| super::could_be("turn on the parch light", meant, true, &crate::home::fixture::home());
        assert!(check("turn on the porch light") && !check("turn on the bath light"));
    }

    #[test]
    fn a_name_is_found_across_words_that_hold_its_letters() {
        let alikes = super::sound_alikes("turn on the count errs strip", &crate::home::fixture::home());
        assert_eq!(alikes.first(), Some(&(1, "turn on the Counter strip".into())));
    }

    #[test]
    fn a_verb_may_be_the_start_of_a_name_but_is_otherwise_kept() {
        let check = |heard| super::could_be(heard, "close the garage door opener", true, &crate::home::fixture::home());
        assert!(check("close the garage door open her"));
        assert!(!check("close the garage door stop her"));
    }
}
