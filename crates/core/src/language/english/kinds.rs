//! The nouns for kinds of device, and which entities each one means.

use std::{collections::HashMap, sync::LazyLock};

use super::Phrases;
use crate::home::{Entity, words};

pub(crate) struct Kind {
    /// The first is its plural, as replies say it.
    pub(crate) words: Phrases,
    /// The entities that are surely of this kind, as `domain` or `domain/class`. So is any that is named as one.
    exact: Phrases,
    /// Those that people also call so, if there is none of the above.
    loose: Phrases,
}

const fn kind(words: &'static str, exact: &'static str, loose: &'static str) -> Kind {
    Kind { words: Phrases(words), exact: Phrases(exact), loose: Phrases(loose) }
}

const SHADES: &str = "cover/blind, cover/shade, cover/curtain, cover/shutter";

#[rustfmt::skip]
static KINDS: &[Kind] = &[
    kind("lights, lighting, bulb, light bulb, lightbulb, illumination", "light", ""),
    kind("lamps", "", "light"),
    kind("fans", "fan", ""),
    kind("switches", "switch, input_boolean", ""),
    kind("plugs, socket, outlet, plug socket, power socket", "switch/outlet", ""),
    kind("covers", "cover", ""),
    kind("blinds, window blind, roller blind, window covering", "cover/blind", SHADES),
    kind("shades, window shade", "cover/shade", SHADES),
    kind("curtains, drape", "cover/curtain", SHADES),
    kind("shutters", "cover/shutter", SHADES),
    kind("awnings", "cover/awning", ""),
    kind("windows", "cover/window, binary_sensor/window", ""),
    kind("doors", "lock, cover/door, cover/garage, binary_sensor/door, binary_sensor/garage_door", ""),
    kind("gates", "cover/gate", ""),
    kind("locks, door lock, deadbolt", "lock", ""),
    kind("water, water supply, water main, tap, faucet", "", "valve/water, valve/"),
    kind("valves", "valve", ""),
    kind("sprinklers, irrigation, watering, sprinkler system, irrigation system", "", ""),
    kind("thermostats, climate, climate control, hvac", "climate", ""),
    kind("heaters, heating, heat, radiator, furnace", "", "climate"),
    kind("air conditioners, ac, air conditioning, aircon, air con, cooling", "", "climate"),
    kind("water heaters, hot water, boiler", "water_heater", ""),
    kind("humidifiers", "humidifier/humidifier", "humidifier/"),
    kind("dehumidifiers", "humidifier/dehumidifier", ""),
    kind("media players, player, media, music, song, track, tune, audio, sound, playback, show, episode, video, item", "media_player", ""),
    kind("speakers, stereo", "media_player/speaker, media_player/receiver", "media_player/"),
    kind("TVs, television, telly", "media_player/tv", ""),
    kind("vacuums, vacuum cleaner, hoover, roomba, cleaner, cleaning, vacuuming, hoovering, cleanup, robovac", "vacuum", ""),
    kind("mowers, lawn mower, lawnmower, mowing", "lawn_mower", ""),
    kind("alarms, alarm panel, security system, alarm system, security", "alarm_control_panel", ""),
    kind("sirens", "siren", ""),
    kind("scenes, mode, setting, preset", "scene", "script"),
    kind("scripts, routine", "script", "scene"),
    kind("buttons", "button, input_button", ""),
    kind("lists, todo, todo list, to do list, to do, task, task list", "todo", ""),
    kind("calendars, agenda, diary", "calendar", ""),
    kind("people, person", "person", ""),
    kind("coffee makers, coffee, coffee time, cup of joe, coffee machine, coffee pot, espresso, espresso machine, cappuccino, latte", "", ""),
    // An appliance is listed so that "the oven" never means the oven light.
    kind("kettles", "", ""),
    kind("ovens", "", ""),
    kind("stoves, hob, cooker", "", ""),
    kind("microwaves", "", ""),
    kind("fridges, refrigerator", "", ""),
    kind("freezers", "", ""),
    kind("dishwashers", "", ""),
    kind("washing machines, washer", "", ""),
    kind("dryers, tumble dryer", "", ""),
    kind("computers, pc", "", ""),
    kind("printers", "", ""),
    kind("cameras", "", ""),
    kind("pumps", "", ""),
    kind("fireplaces", "", ""),
    kind("cars", "", ""),
];

/// What a switch may be called after the thing that it powers.
const SUFFIXES: Phrases = Phrases(
    "switch, plug, socket, outlet, power, relay, opener, control, controller, group, left, right, sensor, contact, valve, shutoff",
);

static BY_KEY: LazyLock<HashMap<String, &Kind>> = LazyLock::new(|| {
    KINDS.iter().flat_map(|kind| kind.words.iter().map(move |phrase| (words::key(phrase), kind))).collect()
});

pub(crate) fn kind_named(word: &str) -> Option<&'static Kind> {
    BY_KEY.get(&words::stem(word)).copied()
}

/// The kind with which these stems start, and the number of them that say it.
pub(crate) fn kind_at(stems: &[&str]) -> Option<(&'static Kind, usize)> {
    (1..=stems.len().min(3)).rev().find_map(|length| Some((*BY_KEY.get(&stems[..length].join(" "))?, length)))
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Kind {
    pub(crate) fn plural(&self) -> &'static str {
        self.words.iter().next().unwrap_or_default()
    }

    /// An air conditioner is not "the heating", and a gas valve is not "the water".
    fn may_be(&self, entity: &Entity) -> bool {
        let has_mode = |mode| {
            entity.state.is_unavailable()
                || entity.state.list("hvac_modes").any(|own| own == mode || own == "heat_cool")
                || entity.state.list("hvac_modes").all(|own| own == "off" || own == "auto")
        };
        match self.plural() {
            "heaters" => has_mode("heat"),
            "air conditioners" => has_mode("cool"),
            "water" => !entity.has_word(&words::stem("gas")),
            _ => true,
        }
    }

    /// A test for entities of this kind, which gives 2 for a sure one, 1 for a loose one, and else 0.
    pub(crate) fn matcher(&'static self) -> impl Fn(&Entity) -> u8 {
        let parse = |types: Phrases| {
            types.iter().map(|t| t.split_once('/').map_or((t, None), |(d, c)| (d, Some(c)))).collect::<Vec<_>>()
        };
        let (exact, loose) = (parse(self.exact), parse(self.loose));
        // A switch that is named as a lamp is one of "the lights".
        let lamp = kind_named("lamp").filter(|_| self.plural() == "lights");
        let own = BY_KEY.iter().filter(|(_, kind)| **kind == self || Some(**kind) == lamp);
        let names: Vec<Vec<_>> = own.map(|(key, _)| key.split(' ').collect()).collect();
        move |entity| {
            let is = |(domain, class): &(&str, Option<&str>)| {
                entity.domain() == *domain && class.is_none_or(|class| entity.class().unwrap_or_default() == class)
            };
            // A scene called "Warm Light" is no light, and a water heater is not "the heating".
            let misleading = matches!(entity.domain(), "scene" | "script" | "water_heater");
            let named = || entity.spoken.iter().any(|name| names.iter().any(|own| is_headed_by(name, own)));
            match () {
                () if exact.iter().any(is) || (!misleading && named()) => 2,
                () => u8::from(loose.iter().any(is) && self.may_be(entity)),
            }
        }
    }
}

/// "Desk Lamp 2" and "Lamp Plug" are lamps, and "Lamp Timer" is not.
fn is_headed_by(name: &[String], kind: &[&str]) -> bool {
    let after = (0..name.len())
        .rev()
        .find(|&at| name[at..].iter().take(kind.len()).eq(kind))
        .map(|at| &name[at + kind.len()..]);
    after.is_some_and(|after| {
        after.iter().all(|word| word.len() == 1 || word.parse::<u32>().is_ok() || SUFFIXES.has(word))
    })
}
