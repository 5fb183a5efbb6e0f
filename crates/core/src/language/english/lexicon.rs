//! What each word and set phrase means. A word that is not here is a noun, to be found among the home's names.

use std::{collections::HashMap, sync::LazyLock};

use super::Phrases;
use crate::{
    home::{Scale, words::Word},
    language::parse::tag::{Ask, Particle, Preposition, Property::*, Tag, Unit, Verb},
    plan::colour,
};

#[rustfmt::skip]
const ENTRIES: &[(Tag, &str)] = &[
    (Tag::Verb(Verb::Turn), "turn, turning, switch, switching, flip, flick, power, put, putting, bring, pull, roll, crank, bump, knock, stick, pop, throw, whack, bung, nudge, dial, take"),
    (Tag::Verb(Verb::Set), "set, setting, change, changing, adjust, transition, move, select, choose"),
    (Tag::Verb(Verb::Make), "make, making, brew, brewing, prepare"),
    (Tag::Verb(Verb::Want), "i want, we want, i need, we need, id like, i should like, may we have, can we have, could we have, i would like, would like, id love, i could use, give me, gimme, give us, how about some, i fancy, i feel like, \
        get me, show us, can i have, could i have, may i have, can i get, could i get, let there be, its time for, time for"),
    (Tag::Verb(Verb::Ensure), "make sure, see that, see to it that, make sure that, ensure, ensure that, get, have, let, tell, ask, go, do"),
    (Tag::Verb(Verb::On), "activate, hit, set off, activating, enable, engage, trigger, execute, launch, apply, initiate, fire up, boot up, wake up"),
    (Tag::Verb(Verb::Off), "deactivate, disable, kill, cut, cut the power to, cut power to, kill the power to, douse, extinguish, shut off, no more, shut down, power down, shutdown"),
    (Tag::Verb(Verb::Toggle), "toggle"),
    (Tag::Verb(Verb::Light), "light up, light it up, light the, illuminate"),
    (Tag::Verb(Verb::Start), "start, starting, start up, run, begin"),
    (Tag::Verb(Verb::Stop), "stop, stopping, halt, cancel, end, quit"),
    (Tag::Verb(Verb::Open), "open, opening, open up, draw back, pull back, crack open"),
    (Tag::Verb(Verb::Close), "close, closing, close up, shut, shutting, draw"),
    (Tag::Verb(Verb::Lock), "lock, locking, lock up, secure, bolt"),
    (Tag::Verb(Verb::Unlock), "unlock, unlocking, unbolt"),
    (Tag::Verb(Verb::Pause), "pause, on pause, press pause, hit pause, pausing, hold, freeze"),
    (Tag::Verb(Verb::Resume), "resume, press play, hit play, unpause, continue, play, keep playing, carry on"),
    (Tag::Verb(Verb::Next), "next, change the song, change the track, skip, skip forward, skip ahead"),
    (Tag::Verb(Verb::Previous), "previous, last, go back, skip back, replay, back 1, back a"),
    (Tag::Verb(Verb::Mute), "mute, silence, on mute"),
    (Tag::Verb(Verb::Unmute), "unmute"),
    (Tag::Verb(Verb::Send), "send"),
    (Tag::Verb(Verb::Dock), "dock, return, recall, park, base, charger, charging station, docking station, base station, recharge, charge the, go home"),
    (Tag::Verb(Verb::Clean), "clean, clean up, vacuum, hoover, sweep, mop"),
    (Tag::Verb(Verb::Mow), "mow, cut the grass"),
    (Tag::Verb(Verb::Water), "water"),
    (Tag::Verb(Verb::Press), "press, push, tap, click"),
    (Tag::Verb(Verb::Arm), "arm"),
    (Tag::Verb(Verb::Disarm), "disarm"),
    (Tag::Verb(Verb::Locate), "locate, find"),
    (Tag::Verb(Verb::Oscillate), "oscillate, swing"),
    (Tag::Verb(Verb::Tilt), "tilt"),
    (Tag::Verb(Verb::Leave), "leave, leaving, keep, keeping, touch, leave alone"),
    (Tag::Verb(Verb::Adjust(None, 1)), "increase, increasing, raise, raising, boost, lift"),
    (Tag::Verb(Verb::Adjust(None, -1)), "decrease, decreasing, lower, lowering, reduce, drop, lessen"),
    (Tag::Verb(Verb::Adjust(Some(Brightness), 1)), "brighten, brightening, brighten up, lighten"),
    (Tag::Verb(Verb::Adjust(Some(Brightness), -1)), "dim, tone down, dimming, darken, soften"),
    (Tag::Verb(Verb::Adjust(Some(Temperature), 1)), "heat, heat up, warm, warm up"),
    (Tag::Verb(Verb::Adjust(Some(Temperature), -1)), "cool, cool down, cool off"),
    (Tag::Verb(Verb::Adjust(Some(Speed), 1)), "speed up"),
    (Tag::Verb(Verb::Adjust(Some(Speed), -1)), "slow, slow down"),
    (Tag::Verb(Verb::Adjust(Some(Volume), -1)), "quieten, quiet down"),

    (Tag::Particle(Particle::On), "on"),
    (Tag::Particle(Particle::Off), "off, out"),
    (Tag::Particle(Particle::Up), "up, higher, more"),
    (Tag::Particle(Particle::Down), "down, less, softer"),
    (Tag::Comparative(Brightness, 1), "brighter, lighter, less dark, more bright"),
    (Tag::Comparative(Brightness, -1), "dimmer, darker, less bright, dimmed"),
    (Tag::Comparative(Temperature, 1), "warmer, hotter"),
    (Tag::Comparative(Temperature, -1), "cooler, colder"),
    (Tag::Comparative(Volume, 1), "louder"),
    (Tag::Comparative(Volume, -1), "quieter"),
    (Tag::Comparative(Speed, 1), "faster"),
    (Tag::Comparative(Speed, -1), "slower"),
    // The sign is that of the remedy.
    (Tag::Feeling(Brightness, 1), "dark, gloomy, dim, pitch black, hard to see, i cant see, i cannot see, i cant see anything, i cant see a thing, cant see, cant see anything, cant see a thing, i can barely see, not bright enough"),
    (Tag::Feeling(Brightness, -1), "bright, blinding, too much light"),
    (Tag::Feeling(Temperature, 1), "cold, chilly, freezing, cool, not warm enough"),
    (Tag::Feeling(Temperature, -1), "hot, warm, boiling, sweltering, roasting"),
    (Tag::Feeling(Volume, -1), "loud, noisy"),
    (Tag::Feeling(Volume, 1), "quiet, i cant hear, i cannot hear, i can barely hear, not loud enough"),

    (Tag::Property(Brightness), "brightness, intensity, light level, brightness level, light power"),
    (Tag::Property(Colour), "color, colour, colors, colours, hue, shade of"),
    (Tag::Property(White), "color temperature, colour temperature, color temp, colour temp, warmth"),
    (Tag::Property(Temperature), "temperature, temp, temperatures"),
    (Tag::Property(Target), "target temperature, target temp, set point, setpoint, target"),
    (Tag::Property(Volume), "volume, volume level, loudness"),
    (Tag::Property(Speed), "speed, fast"),
    (Tag::Property(Position), "position"),
    (Tag::Property(Humidity), "humidity, humid, humidity level"),
    (Tag::Property(Battery), "battery, batteries, battery level, battery life, charge, charge level"),

    (Tag::Unit(Unit::Percent), "percent, per cent, percentage, pct"),
    (Tag::Unit(Unit::Degrees(None)), "degrees, degree"),
    (Tag::Unit(Unit::Degrees(Some(Scale::Celsius))), "celsius, centigrade, c, degrees celsius, degrees centigrade, degrees c"),
    (Tag::Unit(Unit::Degrees(Some(Scale::Fahrenheit))), "fahrenheit, f, degrees fahrenheit, degrees f"),
    (Tag::Unit(Unit::Kelvin), "kelvin, k, kelvins, degrees kelvin"),
    (Tag::Level(100.0), "max, max out, maximum, highest, full, high, brightest, full blast, maximize, maximise, full power"),
    (Tag::Level(75.0), "3 quarters"),
    (Tag::Level(50.0), "half, halfway, half way, medium"),
    (Tag::Level(25.0), "a quarter, quarter, 1 quarter, low"),
    (Tag::Level(33.0), "a third, 1 third"),
    (Tag::Level(1.0), "min, minimum, lowest, dimmest, minimize, minimise"),
    (Tag::Degree(0.5), "a bit, a little, a little bit, a wee bit, a smidge, a tad, a touch, slightly, a notch, a tiny bit, bit, little, somewhat"),
    (Tag::Degree(2.0), "a lot, much, way, lots, considerably"),
    (Tag::Fully, "all the way, fully, completely, entirely"),
    (Tag::White(1900), "candle light, candlelight"),
    (Tag::White(2700), "warm white, soft white"),
    (Tag::White(3500), "neutral white"),
    (Tag::White(4000), "cool white, cold white, bright white"),
    (Tag::White(6500), "daylight, day light"),
    (Tag::Another, "different, another, random, other color, new color"),

    (Tag::State("closed"), "closed"),
    (Tag::State("open"), "opened, ajar"),
    (Tag::State("locked"), "locked, secured"),
    (Tag::State("unlocked"), "unlocked"),
    (Tag::State("running"), "running, active, going, working, enabled"),
    (Tag::State("on"), "lit"),
    (Tag::State("playing"), "playing"),
    (Tag::State("paused"), "paused"),
    (Tag::State("muted"), "muted"),
    (Tag::State("docked"), "docked"),
    (Tag::State("armed"), "armed"),
    (Tag::State("disarmed"), "disarmed"),
    (Tag::State("away"), "away"),
    (Tag::State("occupied"), "occupied, in use"),
    (Tag::State("clear"), "empty, unoccupied, vacant, clear"),
    (Tag::State("detected"), "detected, triggered, detecting, going off"),
    (Tag::State("low"), "dying, need a new, need new, needs a new, need charging, needs charging, need replacing, needs replacing, need changing, need to be replaced, needs to be replaced, need to be charged, need to be changed"),
    (Tag::State("charging"), "charging"),
    (Tag::State("wet"), "wet, leaking"),
    (Tag::State("away"), "not home, not at home, gone out"),
    (Tag::State("dry"), "dry"),
    (Tag::State("connected"), "connected, online"),
    (Tag::State("unavailable"), "unavailable, offline"),
    (Tag::Compare(1), "above, over, more than, higher than, greater than, warmer than, hotter than, exceeds"),
    (Tag::Compare(-1), "below, under, less than, lower than, colder than, cooler than"),

    (Tag::Ask(Ask::What), "what, whats, how, hows, how much, how far"),
    (Tag::Ask(Ask::Which), "which, whose"),
    (Tag::Most(Temperature, 1), "warmest, hottest"),
    (Tag::Most(Temperature, -1), "coldest, coolest"),
    (Tag::Ask(Ask::HowMany), "how many"),
    (Tag::Ask(Ask::Where), "where, wheres, where can i find"),
    (Tag::Ask(Ask::Who), "who, whos"),
    (Tag::Be, "is, are, am, im, i am, were, we are, be, thats, theyre, feels, i feel, its getting, is there, are there, there is, theres"),
    (Tag::ItIs, "its, it is, it feels, this is"),
    (Tag::Relative, "that are, that is, which are, which is, that are still, that were left"),
    (Tag::Correction, "no, nope, wait, sorry, actually, i mean, i meant, rather, or rather, scratch that, make that, oops, correction, \
        on second thought, on second thoughts"),
    (Tag::Too, "nice and, too, so, awfully, terribly, extremely, super, rather, very, really, pretty, quite, kind of, far too"),

    (Tag::All, "all, every, each, both, every single, all of, both of, any, any of"),
    (Tag::Everything, "everything, anything, all devices, all the devices"),
    (Tag::Person(true), "everyone, everybody"),
    (Tag::Person(false), "anyone, anybody, someone, somebody"),
    (Tag::Nobody, "nobody, no 1, noone"),
    (Tag::Here, "here, this room, this area, room, down here, up here"),
    (Tag::Everywhere, "everywhere, anywhere, house, home, apartment, flat, whole house, entire house, whole home, every room, all rooms, \
        all the rooms, each room, every area, all areas, all over"),
    (Tag::Pronoun, "it, them, that thing, this thing, that, those, these, this, they, there"),
    (Tag::Same, "same, the same, same thing, the same thing, likewise, as well, also, what about, how about, again"),
    (Tag::Article, "the, a, an, my, our, his, her, their, its, some, your, a mug of, a cuppa, a cup of, cup of, a pot of, some more of"),
    (Tag::Preposition(Preposition::To), "to, into, over to, until"),
    (Tag::Preposition(Preposition::At), "at"),
    (Tag::Preposition(Preposition::By), "by"),
    (Tag::Preposition(Preposition::From), "from"),
    (Tag::Preposition(Preposition::Other), "in, of, for, with, using, throughout, around, across, inside of, inside the"),
    (Tag::And, "and, then, and then, plus, after that, and also, as well as"),
    (Tag::Or, "or, nor"),
    (Tag::But, "but, instead"),
    (Tag::Except, "except, except for, apart from, other than, besides, excluding, but not, and not, all but, aside from, instead of, rather than, save for"),
    (Tag::Not, "dont, do not, never, not, no need to, isnt, arent, i dont want, i do not want, i dont need, you dont need to, avoid"),
    (Tag::Now, "now, right now, immediately, right away, at once, straight away, currently, at the moment"),
    (Tag::Filler, "please, kindly, just, only, um, uh, er, erm, hmm, me, us, for me, for all of us, for us all, back, level, value, about, approximately, like, \
        can you, could you, would you, will you, thanks, thank you, quickly, whole, entire, current, even, 1s, ones, today, \
        round, a sec, for a sec, for a second, for a moment, a moment, for a bit, for a while, for now, already, behind me, behind us, number, nice, lovely, looking, looking like, remember to"),
];

type Index = HashMap<&'static str, Vec<(Vec<&'static str>, Tag)>>;

/// By first word, with the longest phrases first.
static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let entries = ENTRIES.iter().flat_map(|&(tag, phrases)| Phrases(phrases).iter().map(move |phrase| (phrase, tag)));
    let mut index = Index::new();
    for (phrase, tag) in entries.chain(colour::NAMES.iter().map(|&(name, rgb)| (name, Tag::Colour(rgb)))) {
        let parts: Vec<_> = phrase.split(' ').collect();
        index.entry(parts[0]).or_default().push((parts, tag));
    }
    index.values_mut().for_each(|senses| senses.sort_by_key(|(parts, _)| std::cmp::Reverse(parts.len())));
    index
});

/// Each sense that the start of `words` can have, with its length; the longest first.
pub(crate) fn senses(words: &[Word]) -> impl Iterator<Item = (Tag, usize)> {
    let candidates = words.first().and_then(|word| INDEX.get(word.text.as_str())).into_iter().flatten();
    let fits = |parts: &[&str]| words.iter().take(parts.len()).map(|word| word.text.as_str()).eq(parts.iter().copied());
    candidates.filter(move |(parts, _)| fits(parts)).map(|(parts, tag)| (*tag, parts.len()))
}

pub(crate) fn is_known(word: &str) -> bool {
    INDEX.contains_key(word)
}
