//! Other ways to spell what Whisper wrote, for Home Assistant's recognition, which is literal.
//! Only the spelling changes: a name is put in only where every one of its letters was heard.

use crate::{
    home::{Home, words},
    reply::Pack,
};

const QUOTES: &str = "\"„“”«»‹›「」";
const LONGEST_NAME: usize = 5;
const FEWEST_LETTERS: usize = 4;

/// The tidiest first. It may be the text itself.
pub(super) fn spellings(text: &str, pack: Option<&Pack>, home: &Home) -> Vec<String> {
    let mut text = text.replace(|c| QUOTES.contains(c), "").replace('º', "°").replace('℃', "°C");
    for (written, meant) in pack.iter().flat_map(|pack| &pack.spellings) {
        text = written.0.replace_all(&text, meant).into_owned();
    }
    let tidy = with_names(&text.replace("°C", "°").replace("°F", "°"), home);
    let mut all = vec![tidy.clone(), tidy.replace('-', "")];
    all.dedup();
    all
}

/// "Plafond lamp" and "plafon" become the home's "Plafondlamp" and "Plafón".
fn with_names(text: &str, home: &Home) -> String {
    let said: Vec<_> = text.split_whitespace().collect();
    let (mut rest, mut spelt) = (&said[..], Vec::new());
    while let [first, ..] = rest {
        let named = (1..=rest.len().min(LONGEST_NAME)).rev().find_map(|count| {
            let run = rest[..count].join(" ");
            let letters = Some(words::letters(&run)).filter(|letters| letters.len() >= FEWEST_LETTERS)?;
            let name = home.names.written_things.get(&letters).or_else(|| home.names.written_places.get(&letters))?;
            Some((count, if run.to_lowercase().contains(&name.to_lowercase()) { run } else { name.clone() }))
        });
        let (count, word) = named.unwrap_or((1, (*first).into()));
        spelt.push(word);
        rest = &rest[count..];
    }
    spelt.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spelling_changes_and_nothing_else() {
        let home = crate::home::fixture::home();
        let check = |code, text, expected: &[&str]| assert_eq!(spellings(text, Pack::of(code), &home), expected);
        check("de", "Schalte die floor lamp ein.", &["Schalte die floor lamp ein."]);
        check("de", "Schalte „Floor-Lamp“ ein", &["Schalte Floor Lamp ein"]);
        check(
            "de",
            "Küchen-Licht auf ein und zwanzig",
            &["Küchen-Licht auf einundzwanzig", "KüchenLicht auf einundzwanzig"],
        );
        check("nl", "Zet de thermo stat op 21,5°C", &["Zet de Thermostat op 21,5 graden"]);
        check("fr", "à 21 degrés et demi", &["à 21,5 degrés"]);
        check("pl", "Włącz Desk Lamp 3 na 21 ºC", &["Włącz Desk Lamp 3 na 21 °"]);
    }
}
