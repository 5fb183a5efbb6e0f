//! The fixed phrases from which a reply in another language is put together.
//! A translation counts only if it keeps the phrase's placeholders.

use std::collections::HashMap;

const MAX_PHRASE_CHARS: usize = 200;

macro_rules! phrases {
    ($($name:ident = $english:literal;)* ; $($other:literal;)*) => {
        $(pub(super) const $name: &str = $english;)*
        pub const PHRASES: &[&str] = &[$($english,)* $($other,)*];
    };
}

phrases! {
    ON = "{name} is on.";
    OFF = "{name} is off.";
    OPEN = "{name} is open.";
    CLOSED = "{name} is closed.";
    OPENING = "{name} is opening.";
    CLOSING = "{name} is closing.";
    LOCKED = "{name} is locked.";
    UNLOCKED = "{name} is unlocked.";
    ARMED = "{name} is armed.";
    DISARMED = "{name} is disarmed.";
    PLAYING = "{name} is playing.";
    PAUSED = "{name} is paused.";
    IDLE = "{name} is idle.";
    CLEANING = "{name} is cleaning.";
    DOCKED = "{name} is at its dock.";
    HEATING = "{name} is set to heat.";
    COOLING = "{name} is set to cool.";
    AT_HOME = "{name} is at home.";
    AWAY = "{name} is away.";
    JAMMED = "{name} is jammed.";
    UNAVAILABLE = "{name} is unavailable.";
    SET_TO = "{name} is set to {value}.";
    ADDED = "I added {value} to {name}.";
    OBEYED = "{name} has carried out the command.";
    MOVING = "{name} has started to move.";
    STARTED = "I started {name}.";
    SENT = "I sent the command to {name}, but I can't check it.";
    UNCONFIRMED = "I sent the command to {name}, but I saw no change.";
    FAILED = "The command for {name} failed.";
    UNANSWERED = "I passed that to Home Assistant, and it has not answered yet.";
    SKIPPED = "I left {name} alone, because a condition was not met.";
    SCHEDULED = "The command for {name} is scheduled. It is due in {value}.";
    PLANNED = "This is a dry run, so I changed nothing.";
    ANNOUNCED = "I'm announcing it.";
    BROKE = "Part of that failed.";
    EMPTY = "There is nothing on it.";
    AND = "{name} and {value}";
    MORE = "{name} and {value} more";
    HOURS = "{value} hours";
    MINUTES = "{value} minutes";
    SECONDS = "{value} seconds";
    DEGREES = "{value} degrees";
    A_HALF = "0.5";
    TIME = "The time is {value}.";
    DATE = "Today is day {value} of the month of {name}.";
    MONTHS = "January, February, March, April, May, June, July, August, September, October, November, December";
    CLEAR = "The sky is clear.";
    PARTLY_CLOUDY = "It is partly cloudy.";
    CLOUDY = "It is cloudy.";
    FOG = "It is foggy.";
    RAIN = "It is raining.";
    SNOW = "It is snowing.";
    HAIL = "It is hailing.";
    THUNDER = "There is a thunderstorm.";
    WIND = "It is windy.";
    ODD_WEATHER = "The weather is unusual.";
    TIMER_SET = "The timer is set for {value}.";
    TIMER_LEFT = "The timer has {value} left.";
    TIMER_PAUSED = "The timer is paused with {value} left.";
    TIMER_DONE = "The timer is done.";
    CANCELLED = "I cancelled it.";
    NO_TIMER = "There is no such timer or scheduled command.";
    WHICH = "There are several. Which one do you mean?";
    ASK_UNLOCK = "Should I unlock {name}?";
    ASK_OPEN = "Should I open {name}?";
    ASK_DISARM = "Should I disarm {name}?";
    ASK_UNSEEN = "I can't see whether {name} opens the house. Should I go ahead?";
    ASK_LISTED = "{name} needs your approval. Should I go ahead?";
    ASK_USE = "{name} can open the house. Should I go ahead?";
    SAY_YES = "Say yes or no.";
    // It must not end with the phrase, or the echo of the question could answer it.
    SAY_PHRASE = "Say \"{value}\", or say no.";
    LATER = "This would happen in {value}.";
    NOT_UNDERSTOOD = "Sorry, I didn't understand that.";
    NOT_FOUND = "I can't find that device or room.";
    NOT_EXPOSED = "{name} is not exposed to Assist in Home Assistant.";
    CANNOT = "{name} can't do that.";
    OUT_OF_RANGE = "{name} can only be set between {value} and {limit}.";
    ONE_AT_A_TIME = "To keep the house safe, I unlock or open only one thing at a time.";
    REFUSED = "I can't do that.";
    WENT_BACK = "That went back to how it was.";
    NEVER_ARRIVED = "That set off and never arrived.";
    UNHEARD = "I have no speaker there, so nothing would be heard.";
    CONTROLS_CHANGED = "My own controls have just changed, so check them in Home Assistant.";
    MISSED = "That was due earlier, and I couldn't do it.";
    RAN_OUT = "That timer ran out a while ago.";
    ;
    // Said as they stand, from elsewhere.
    "Okay.";
    "Okay, I won't.";
    "I didn't catch that.";
    "I haven't changed anything.";
    "Before I do anything:";
    "The result is:";
    "Nothing is waiting for a yes. Please say the command again.";
    "There is nothing to undo.";
    "Nothing is playing.";
    "Voice control is switched off in Home Assistant.";
    "That was not a question, and I haven't changed anything.";
    "I can't reach Home Assistant, so I did nothing.";
    "I ran out of time, so I did nothing.";
    "I ran out of time, and can't tell whether that was done.";
    "Home Assistant is not answering, so I did nothing.";
    "I still didn't hear a clear yes, so I did nothing.";
}

/// Pairs each phrase with its translation, or with itself if that is unfit.
pub fn phrasebook(translations: Vec<String>) -> HashMap<String, String> {
    let pair = |(&english, text): (&&str, String)| {
        (english.to_owned(), if text.split(" | ").all(|form| is_fit(english, form)) { text } else { english.into() })
    };
    PHRASES.iter().zip(translations).map(pair).collect()
}

pub(super) fn is_fit(english: &str, text: &str) -> bool {
    (1..=MAX_PHRASE_CHARS).contains(&text.chars().count())
        && !text.contains(char::is_control)
        && ["{", "{name}", "{value}", "{limit}"]
            .iter()
            .all(|mark| english.matches(mark).count() == text.matches(mark).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_that_loses_its_name_is_not_used() {
        let book = phrasebook(vec!["{name} ist an.".into(), "Erledigt.".into(), "{name} {nom}".into()]);
        assert_eq!([ON, OFF, OPEN].map(|phrase| book[phrase].as_str()), ["{name} ist an.", OFF, OPEN]);
    }
}
