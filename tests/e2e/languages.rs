//! Other languages with no Claude: Home Assistant parses, and the bridge checks, confirms, verifies and replies.
//! The sentences are model-written.

use serde_json::{Value, json};

use crate::rig::{Bridge, Home, Process, SoundCard, script, wait_until};

const FAILURE_CHIME: f32 = 311.0;

struct Language {
    code: &'static str,
    /// For the light, the blinds and the lock.
    names: [&'static str; 3],
    /// Each with words of its reply.
    light_on: [&'static str; 2],
    is_it_on: [&'static str; 2],
    close_blinds: [&'static str; 2],
    warmer: [&'static str; 2],
    unlock: [&'static str; 2],
    yes: [&'static str; 2],
    unavailable: &'static str,
    negated: &'static str,
    /// Said in the kitchen, with the entity that it changes and its new state.
    spoken: [&'static str; 3],
}

const LANGUAGES: [Language; 5] = [
    Language {
        code: "de",
        names: ["Deckenlampe", "Jalousie Süd", "Haustür"],
        light_on: ["Schalte die Decken-Lampe ein.", "ist an"],
        is_it_on: ["Ist die Deckenlampe an?", "ist an"],
        close_blinds: ["Schließe die Jalousie Süd", "ist geschlossen"],
        warmer: ["Stelle die Temperatur auf 21,5 °C.", "21,5 Grad"],
        unlock: ["Schließe die Haustür auf", "Sag ja oder nein"],
        yes: ["Ja, bitte!", "ist aufgeschlossen"],
        unavailable: "nicht erreichbar",
        negated: "Schalte die Deckenlampe nicht ein",
        spoken: ["Schalte die Deckenlampe ein.", "light.kitchen", "on"],
    },
    Language {
        code: "fr",
        names: ["Plafonnier", "Store du salon", "Porte d'entrée"],
        light_on: ["Allume le « plafonnier » !", "allumé"],
        is_it_on: ["Le plafonnier est-il allumé\u{a0}?", "allumé"],
        close_blinds: ["Ferme le store du salon.", "fermé"],
        warmer: ["Règle la température à 21,5 °C.", "21,5 degrés"],
        unlock: ["Déverrouille la porte d’entrée.", "oui ou non"],
        yes: ["Oui.", "déverrouillé"],
        unavailable: "indisponible",
        negated: "N'allume pas le plafonnier.",
        spoken: ["Allume le plafonnier.", "light.kitchen", "on"],
    },
    Language {
        code: "es",
        names: ["Plafón", "Estor grande", "Puerta principal"],
        light_on: ["¡Enciende el plafon!", "encendido"],
        is_it_on: ["¿Está el plafón encendido?", "encendido"],
        close_blinds: ["Cierra el estor grande.", "cerrado"],
        warmer: ["Pon la temperatura a 21,5ºC", "21,5 grados"],
        unlock: ["Abre la puerta principal", "sí o no"],
        yes: ["Sí.", "desbloqueado"],
        unavailable: "no está disponible",
        negated: "No enciendas el plafón",
        spoken: ["Enciende la luz de la cocina.", "light.kitchen", "on"],
    },
    Language {
        code: "nl",
        names: ["Plafondlamp", "Zonwering", "Voordeur"],
        light_on: ["Doe de plafond lamp aan.", "staat aan"],
        is_it_on: ["Is de plafondlamp aan?", "staat aan"],
        close_blinds: ["Sluit de zonwering", "is dicht"],
        warmer: ["Zet de temperatuur op 21,5°C", "21,5 graden"],
        unlock: ["Ontgrendel de voordeur", "ja of nee"],
        yes: ["Ja graag.", "van het slot"],
        unavailable: "niet bereikbaar",
        negated: "Doe de plafondlamp niet aan.",
        spoken: ["Start Robi.", "vacuum.robi", "cleaning"],
    },
    Language {
        code: "it",
        names: ["Plafoniera", "Veneziana", "Portone"],
        light_on: ["ACCENDI LA PLAFONIERA!", "acceso"],
        is_it_on: ["La plafoniera è accesa?", "acceso"],
        close_blinds: ["Chiudi la veneziana", "chiuso"],
        warmer: ["Imposta la temperatura a 21 gradi e mezzo", "21,5 gradi"],
        unlock: ["Sblocca il portone", "sì o no"],
        yes: ["Sì.", "sbloccato"],
        unavailable: "non è disponibile",
        negated: "Non accendere la plafoniera.",
        spoken: ["Accendi la plafoniera.", "light.kitchen", "on"],
    },
];

/// The kitchen has no device, and the living room has one, so both ways to the speaker's area are taken.
fn furnish(home: &mut Home, [light, blinds, lock]: [&str; 3]) {
    let areas = json!([{"name": "Cocina", "id": "kitchen"}, {"name": "Wohnzimmer", "id": "living_room"}]);
    let dims = json!({"supported_color_modes": ["hs"]});
    let entities = json!([
        {"id": "light.kitchen", "name": light, "area": "kitchen", "attributes": dims},
        {"id": "light.floor", "name": "Stehlampe", "area": "living_room", "attributes": dims},
        {"id": "light.small_1", "name": "Leselampe", "state": "off", "area": "kitchen", "exposed": false},
        {"id": "cover.blinds", "name": blinds, "state": "open", "attributes": {"device_class": "blind"}},
        {"id": "lock.front", "name": lock, "state": "locked", "exposed": true},
        {"id": "climate.main", "name": "Tado", "state": "heat", "attributes": {"temperature": 19, "current_temperature": 18.5}},
        {"id": "media_player.radio", "name": "Radio", "area": "living_room", "state": "playing"},
        {"id": "vacuum.robi", "name": "Robi"},
        {"id": "todo.shopping_list", "name": "Einkaufsliste"},
        {"id": "weather.home", "name": "Zuhause", "state": "rainy", "exposed": true, "attributes": {"temperature": 8}},
        {"id": "tts.tone", "name": "Tone", "attributes": {"supported_languages": ["en", "de-DE"]}},
    ]);
    let devices = json!([{"id": "hub", "name": "Hub", "area": "living_room"}]);
    home.describe(json!({"unit_system": "metric", "areas": areas, "devices": devices, "entities": entities}));
}

fn speaking(home: &Home, code: &str, area: &str) -> Bridge {
    home.bridge().set("understand.language", code).set("room.area", area)
}

#[test]
fn a_list_is_read_and_its_question_is_never_added_to_it() {
    let mut home = Home::demo();
    home.put(json!({"id": "todo.shopping_list", "name": "Einkaufsliste", "attributes": {"todo_items": ["Reis"]}}));
    let bridge = speaking(&home, "de", "Kitchen");
    let mut talk = bridge.converse();
    talk.say("Was steht auf der Einkaufsliste?").is("answered").says("Einkaufsliste: Reis.");
    talk.say("Wie bitte?").is("answered").says("Reis");
    home.has("todo.shopping_list", "1");
}

#[test]
fn each_language_commands_asks_confirms_and_is_heard() {
    let mut home = Home::demo();
    for language in LANGUAGES {
        furnish(&mut home, language.names);
        let bridge = speaking(&home, language.code, "Cocina");
        let mut talk = bridge.converse();
        talk.say(language.negated).is("not_understood");
        talk.say(language.unlock[0]).is("confirm").says(language.unlock[1]);
        talk.say("yes").is("not_understood");
        home.is_untouched();
        talk.say(language.unlock[0]).is("confirm");
        talk.say(language.yes[0]).done("verified").says(language.yes[1]);
        for [sentence, reply] in [language.light_on, language.close_blinds, language.warmer] {
            talk.say(sentence).done("verified").by("home_assistant").says(reply);
        }
        talk.say(language.is_it_on[0]).is("answered").says(language.names[0]).says(language.is_it_on[1]);
        home.has("light.kitchen", "on").has("cover.blinds", "closed").has("lock.front", "unlocked");
        assert_eq!(home.attribute("climate.main", "temperature"), 21.5);

        home.call("light.turn_off", json!({"entity_id": "light.kitchen"}));
        let [sentence, entity, state] = language.spoken;
        let recording = bridge.path("command.wav");
        Process::run(script("demo-home").args(["say", sentence]).arg(&recording).arg(language.code));
        bridge.hear(&recording).done("verified").by("home_assistant");
        home.has(entity, state).has("light.floor", "off").fault("light.kitchen", "unavailable");
        bridge.ask(language.light_on[0]).is("failed").says(language.unavailable);
    }
}

#[test]
fn a_name_that_whisper_spells_otherwise_is_heard_and_a_denial_is_kept() {
    let mut home = Home::demo();
    furnish(&mut home, ["Dekkenlammpe", "Jalousie", "Haustür"]);
    let bridge = speaking(&home, "de", "Wohnzimmer");
    let hear = |sentence| {
        let recording = bridge.path("command.wav");
        Process::run(script("demo-home").args(["say", sentence]).arg(&recording).arg("de"));
        bridge.hear(&recording)
    };
    hear("Schalte die Deckenlampe nicht ein.").is("not_understood");
    home.is_untouched();
    hear("Schalte die Deckenlampe ein.").done("verified").says("Dekkenlammpe");
}

#[test]
fn the_speakers_area_counts_and_only_an_order_changes_anything() {
    let mut home = Home::demo();
    furnish(&mut home, LANGUAGES[0].names);
    let reply = json!([{"set_conversation_response": "Schlaf gut"}]);
    home.configure(
        "automations",
        json!([{"triggers": [{"trigger": "conversation", "command": "gute Nacht"}], "actions": reply}]),
    );
    let bridge = speaking(&home, "de-DE", "Wohnzimmer");
    let mut talk = bridge.converse();
    for sentence in ["Spiele keine Musik", "Setze keine Eier auf die Einkaufsliste", "Schalte das Licht im Keller ein"]
    {
        talk.say(sentence).is("not_understood").says("nicht verstanden");
    }
    talk.say("Schalte die Leselampe ein").is("refused").says("nicht für Assist freigegeben");
    for (question, answer) in [
        ("Stehlampe an?", "Stehlampe ist aus"),
        ("Welche Lichter sind an?", "Stehlampe und Deckenlampe sind aus"),
        ("Wie warm ist es?", "18,5 Grad"),
        ("Wie ist das Wetter?", "Es regnet. 8 Grad"),
        ("Wie spät ist es?", "Uhr"),
        ("Welches Datum ist heute?", "Heute ist der"),
    ] {
        talk.say(question).is("answered").by("home_assistant").says(answer);
    }
    talk.say("Gute Nacht!").done("started").says("Schlaf gut");
    talk.say("Stelle einen Timer auf fünf Minuten").is("scheduled").says("5 Minuten");
    talk.say("In 5 Minuten schalte die Deckenlampe aus").is("scheduled").says("Deckenlampe");
    home.is_untouched();

    talk.say("Licht an").done("verified").says("Stehlampe ist an");
    home.has("light.kitchen", "off");
    talk.say("Rückgängig").done("verified").says("Stehlampe ist aus");
    talk.say("Stelle die Helligkeit der Stehlampe auf fünfzig Prozent").done("verified").says("50 %");
    talk.say("Setze Eier auf die Einkaufsliste").done("verified").says("Eier");
    talk.say("Stopp").done("verified").says("Radio ist pausiert");
    talk.say("Stopp").is("cancelled");

    let bridge = speaking(&home, "de", "Mond");
    let mut nowhere = bridge.converse();
    nowhere.say("Licht an").is("clarify").says("Deckenlampe");
    nowhere.say("Die Deckenlampe.").done("verified");
    home.has("light.kitchen", "on");
}

#[test]
fn replies_reach_a_voice_of_the_language_and_without_phrases_are_chimes() {
    let mut home = Home::demo();
    furnish(&mut home, LANGUAGES[0].names);
    home.configure("piper", false);
    let said = || home.attribute("tts.tone", "last_said");
    let card = SoundCard::new();
    let swedish = speaking(&home, "sv", "Cocina").with_sound(&card);
    let running = swedish.run();
    swedish.ask("Tänd Deckenlampe").done("verified").by("home_assistant");
    card.command("Make me a sandwich.");
    wait_until("the turn chimes", || card.played(FAILURE_CHIME));
    assert_eq!(said(), Value::Null);
    drop(running);

    let german = speaking(&home, "de", "Cocina").with_sound(&card);
    let _running = german.run();
    german.ask("Stelle einen Timer auf 1 Sekunde").is("scheduled");
    wait_until("the timer speaks", || !said().is_null());
    assert_eq!(said(), "de-DE de-DE-tone: Der Timer ist abgelaufen.");
}
