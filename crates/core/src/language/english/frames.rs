//! The parts from which sentences are proposed. They are the common ways to say things, and include denials and
//! devices that a home may lack, so that those can win against a command that only sounds like them.

use super::Phrases;

/// Each part with its forms, which commas separate. `<part>` stands for a part, `a/b` for either word, and `?` makes
/// one optional. `<thing>`, `<place>`, `<number>`, `<colour>` and `<household>` are lists of words.
#[rustfmt::skip]
pub(crate) const PARTS: &[(&str, &str)] = &[
    ("<sentence>", "<opener>? <command> please?, <opener>? <timing>, <question>, <dismissal>"),
    ("<opener>", "please, can/could you please?, please? don't/never, please? do not, did you, i didn't"),
    ("<follow-up>", "<opener>? turn/switch it/them/that back? on/off/up/down please?, \
        <opener>? open/close/lock/unlock/pause/stop/dim it/them please?, <opener>? set it/them to <value> please?"),
    ("<dismissal>", "never mind, stop, cancel, undo that?"),

    ("<command>", "turn/switch on/off/up/down <target>, turn/switch <target> on/off/up/down <where>?, <target> on/off, \
        open/close/shut/lock/unlock/pause/resume/play/stop/start/mute/unmute/dim/brighten/toggle <target>, \
        activate/deactivate/run the? <thing> scene/script?, set/change/turn/dim <setting> to <value>, make <target> <colour>, \
        next/previous track/song? <player>?, skip this/the? track/song? <player>?, pause/resume"),
    ("<setting>", "<target> <property>?, the? <place> <property>, the? <property> <where>?, the? <property> of <target>"),
    ("<property>", "brightness/color/temperature/volume/speed/position"),
    ("<value>", "<number> percent/degrees?, <colour>, maximum/minimum/max"),
    ("<player>", "on the? <thing>"),

    ("<target>", "<all>? the/my? <device> <where>?"),
    ("<all>", "all of?"),
    ("<device>", "<thing>, <place>? <kind>, <household> <kind>?"),
    ("<kind>", "light/lights/lamp/lamps/fan/fans/door/doors/window/windows/blinds/curtains/shades/music/tv/thermostat/vacuum"),
    ("<where>", "in here, in the? <place>, in the? <household>"),

    ("<question>", "is/are <target> on/off/open/closed/locked/unlocked, <what> the? <reading> <where>?, \
        <what> the? <reading> of/in/for the? <thing>, <what> the? <thing> <reading>?, <what> the? <place> <reading>, \
        <what> the time/date, <what> today's date, what time/day is it, how much time is left <on-timer>?, \
        timer status, <what>? the? status of the/my? timer/timers"),
    ("<what>", "what's, what is"),
    ("<reading>", "temperature/temp/humidity/value/status/weather/forecast"),

    ("<timing>", "set/start/create a/the? timer for <length>, set/start/create a <length> timer, timer for <length>, \
        stop/cancel/pause/resume <all>? the/my? timer/timers"),
    ("<on-timer>", "on the/my timer"),
    ("<length>", "<span>, <span> and? <span>, half an hour, an hour"),
    ("<span>", "<number> <half>? hours/hour/minutes/minute/seconds/second"),
    ("<half>", "and a half"),
];

/// Words by which people tell one device or room from another. One that was heard is never taken for a slip.
pub(crate) const HOUSEHOLD: Phrases = Phrases(
    "front, back, rear, side, left, top, bottom, upper, main, master, guest, spare, big, small, inner, outer, north, south, \
     east, west, upstairs, downstairs, outside, inside, outdoor, indoor, kitchen, bedroom, bathroom, living, dining, family, \
     laundry, utility, office, study, den, hall, hallway, landing, stairs, lounge, lobby, entry, nursery, pantry, closet, toilet, \
     attic, loft, basement, cellar, garage, shed, barn, porch, patio, deck, balcony, garden, yard, pool, driveway, storage, \
     bed, bedside, bath, shower, desk, table, floor, wall, ceiling, shelf, mirror, sofa, couch, counter, cabinet, head, \
     night, day, morning, evening, reading, standing, hanging, sliding, folding, spot, flood, strip, led, red, \
     fridge, freezer, oven, car, gate, radio, dvd, pc, ac, movie, dinner, party, baby, kids, cat, dog, pet, fish, plant, tree, christmas",
);

/// Words that keep a sentence from being a command for now.
pub(crate) const QUALIFIERS: Phrases = Phrases(
    "didnt, doesnt, wont, cant, shouldnt, no, did, why, if, unless, when, after, before, later, tomorrow, tonight, yesterday",
);
