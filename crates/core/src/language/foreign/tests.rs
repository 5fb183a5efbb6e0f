//! The sentences and the templates in `sample.json` are model-written.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::home::fixture;

fn sentences() -> Arc<Sentences> {
    Sentences::new(include_bytes!("sample.json"), Pack::of("de"), &["nicht", "kein"]).unwrap().into()
}

fn in_small_home() -> HomeSentences {
    sentences().in_home(&fixture::only(&[
        ("light.floor", "Stehlampe/Leuchte 2", "{}"),
        ("light.secret", "!Tresorlicht", "{}"),
        ("switch.coffee", "Kaffeemaschine", "{}"),
        ("scene.film", "Filmabend", "{}"),
    ]))
}

/// `expected` is the nearest sentence, if that may be acted on.
#[track_caller]
fn check(heard: &str, expected: &str) {
    let all = in_small_home().near(heard);
    let nearest = all.first().filter(|own| own.is_faithful && !own.is_decoy);
    assert_eq!(nearest.map_or("nothing", |own| &own.text), expected, "{all:?}");
}

#[test]
fn a_near_miss_leads_to_the_sentence_as_it_is_typed() {
    check("Schalte die Steh-Lampe ein.", "Schalte die Stehlampe ein");
    check("Schalte die Schneelampe aus.", "Schalte die Stehlampe aus");
    check("Mach bitte die Kaffee Marschine an!", "Mach bitte die Kaffeemaschine an");
    check("Mach in der Garasche das Licht an", "Mach in der Garage das Licht an");
    check("Stelle die Stehlampe auf 20%.", "Stelle die Stehlampe auf 20 %");
    check("Stelle die Stellampe auf zwanzig Prozent", "Stelle die Stehlampe auf 20 Prozent");
    check("Stelle Leuchte 2 auf plau?", "Stelle Leuchte 2 auf blau?");
}

#[test]
fn what_could_matter_is_never_mended_away() {
    check("Schalte die Stehlampe nicht ein", "nothing");
    check("Schalte die Stehlampe nich ein", "nothing");
    check("Deaktiviere Filmabend", "nothing");
    check("Schalte die Stehlampe", "nothing");
    check("Schalte die Stehlampe morgen ein", "nothing");
    check("Stelle Leuchte 3 auf blau", "nothing");
    check("Stelle die Stehlampe auf 120 Prozent", "nothing");
    check("Stelle die Stehlampe auf zweiundzwanzig Prozent", "nothing");
    check("Stelle die Stehlampe auf Zehner Prozent", "nothing");
    check("Tak tak", "nothing");
}

#[test]
fn only_the_homes_own_exposed_names_are_put_in() {
    check("Schalte die Leselampe ein", "nothing");
    check("Schalte die Waschmaschiene ein", "nothing");
    check("Schalte das Tresorlicht ein", "nothing");
    check("Schalte die Eilampe ein", "nothing");
    check("Spiele Filmabend", "nothing");
}

#[test]
fn rivals_are_other_commands_and_whisper_keeps_its_spelling_of_what_sounds_the_same() {
    let all = in_small_home().near("Schallte die Steh-Lampe am.");
    let texts: Vec<_> = all.iter().map(|own| own.text.as_str()).collect();
    assert_eq!(texts[..2], ["Schalte die Stehlampe an", "Schalte die Stehlampe aus"]);
    let spelt: String = all[0].spellings.iter().map(|word| word[0].as_str()).collect();
    assert_eq!((spelt.as_str(), all[0].distance), (" Schallte die Steh-Lampe an", 0.4));
}

#[test]
fn a_renamed_device_is_heard_by_its_new_name() {
    let sentences = sentences();
    for name in ["Funzel", "Laterne"] {
        let near = sentences.in_home(&fixture::only(&[("light.a", name, "{}")])).near(&format!("mach {name} an"));
        assert_eq!(near[0].text, format!("Mach {name} an"));
    }
}

#[test]
fn each_language_hears_its_homophones_alike() {
    for (code, a, b) in [
        ("fr", "Fermez les volets", "fermer lait vos lait"),
        ("fr", "éteins la lampe", "et tint la lempe"),
        ("de", "Schließe vier Rollläden", "schlisse fir Rolleden"),
        ("es", "enciende la cocina, hoy", "ensiende la kosina oi"),
        ("it", "chiudi la cucina", "kiudi la cuccina"),
        ("nl", "sluit de gordijnen", "sluid de chordeine"),
    ] {
        assert_eq!(sounds::of(a, Pack::of(code)), sounds::of(b, Pack::of(code)), "{a}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_makes_it_panic(text in "(mach |Stehlampe |an |h |[0-9]{1,9}|%|°C|,|\\PC){0,40}") {
        prop_assert!(in_small_home().near(&text).len() <= nearest::MOST_SENTENCES);
    }
}
