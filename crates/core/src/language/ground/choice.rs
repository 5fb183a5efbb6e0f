//! "Set the thermostat to eco", "switch the TV to HDMI 1": a choice may be any words, so the device's own list decides.

use super::{
    command::{self, Command},
    resolve::{self, Wanted, resolve},
};
use crate::language::{
    Focus, Read, Situation,
    english::{self, Phrases},
    parse::{description::Phrase, time},
};
use crate::{
    home::{Entity, words, words::Word},
    plan::{Action, Call, services},
};

pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    const CHOICES: [(&str, &str); 8] = [
        ("option", "select_option"),
        ("hvac_mode", "set_hvac_mode"),
        ("preset_mode", "set_preset_mode"),
        ("fan_mode", "set_fan_mode"),
        ("mode", "set_mode"),
        ("operation_mode", "set_operation_mode"),
        ("source", "select_source"),
        ("effect", "turn_on"),
    ];
    const LABELS: Phrases = Phrases("mode, preset, source, input, effect, option, setting, the");
    let rest = Phrases("set, change, switch, put, turn").strip(words)?;
    // "Set the thermostat to cool at 22" is a choice, and then a setting.
    if let Some((choice, level)) = Phrases("at, to, and, and set it to")
        .splits(words)
        .next_back()
        .filter(|(_, level)| time::number(level).is_some())
    {
        let mut first = read(choice, situation)?.ok()?;
        let setting: Vec<_> = words::split("set it to").into_iter().chain(level.iter().cloned()).collect();
        let then = command::read(&setting, &Situation { focus: &Vec::from_iter(first.focus.clone()), ..*situation });
        return Some(then.map(|then| {
            first.steps.extend(then.steps);
            first
        }));
    }
    let domains = &["select input_select climate humidifier water_heater media_player fan light"];
    Phrases("to, over to, back to, in, into, on").splits(rest).rev().find_map(|(target, choice)| {
        let whole = resolve(&Phrase::of(target), Wanted::any_of(domains), situation);
        let entities = whole
            .or_else(|_| resolve(&Phrase::of(&LABELS.remove_from(target)), Wanted::any_of(domains), situation))
            .ok()?;
        let key =
            |words: &[Word]| LABELS.remove_from(words).iter().map(Word::stem).collect::<String>().replace("ing", "");
        let said = Some(key(choice)).filter(|said| !said.is_empty())?;
        let call = |entity: &&Entity| {
            CHOICES.iter().find_map(|(field, service)| {
                let option = entity
                    .state
                    .list(services::choices_attribute(field)?)
                    .find(|option| key(&words::split(option)) == said)?;
                Some(Call::on(&entity.id, service).with(field, option))
                    .filter(|_| *field != "effect" || !english::is_known(&choice[0].text))
            })
        };
        let steps: Vec<_> =
            Call::merge(entities.iter().filter_map(call)).into_iter().map(|call| Action::Call(call).into()).collect();
        match entities[..] {
            _ if !steps.is_empty() => Some(Ok(Command { steps, focus: Some(Focus::about(resolve::ids(&entities))) })),
            [entity] if entity.domain().ends_with("select") => {
                let said = choice.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
                Some(Err(services::unsupported(entity, &format!("be set to {said}"))))
            }
            _ => None,
        }
    })
}
