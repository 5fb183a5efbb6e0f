//! Keeps the words that somebody said, and drops Whisper's stage directions and echoes.
//! It never adds or changes a word.

/// `None` if no word is left.
pub fn spoken(segments: &[String]) -> Option<String> {
    let text = segments.iter().map(|segment| without_directions(segment)).collect::<Vec<_>>().join(" ");
    let words: Vec<_> = text.split_whitespace().collect();
    let text = without_echo(&words).join(" ");
    text.chars().any(char::is_alphanumeric).then_some(text)
}

/// With window to spare, Whisper says it all again, or starts to and breaks off.
fn without_echo<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let bare = bare(words);
    let is_echo_from = |&at: &usize| {
        let starts_afresh = words[at].starts_with(char::is_uppercase) || words[at - 1].ends_with([',', '.']);
        let broke_off = starts_afresh && !ends_sentence(words[words.len() - 1]);
        bare[at..] == bare[..words.len() - at] && (words.len().is_multiple_of(at) || broke_off)
    };
    &words[..(1..words.len()).find(is_echo_from).unwrap_or(words.len())]
}

fn ends_sentence(word: &str) -> bool {
    word.ends_with(['.', '?', '!'])
}

fn bare(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase()).collect()
}

fn without_directions(text: &str) -> String {
    let mut closer = None;
    let is_spoken = |&letter: &char| {
        let was_outside = closer.is_none();
        closer = match (closer, letter) {
            (None, '[') => Some(']'),
            (None, '(') => Some(')'),
            (None, '*' | '♪' | '♫') => Some(letter),
            (closer, _) => closer.filter(|&closer| closer != letter),
        };
        was_outside && closer.is_none() && letter != '"'
    };
    text.chars().filter(is_spoken).collect()
}

#[cfg(test)]
mod tests {
    /// `|` parts segments.
    #[track_caller]
    fn check(decoded: &str, expected: &str) {
        let segments: Vec<_> = decoded.split('|').map(String::from).collect();
        assert_eq!(super::spoken(&segments).as_deref().unwrap_or("nothing"), expected);
    }

    #[test]
    fn stage_directions_are_not_words() {
        check(" [BLANK_AUDIO]", "nothing");
        check(" (music) *sighs* ♪ la la ♪", "nothing");
        check(" [Music", "nothing");
        check(" ...", "nothing");
        check(" (beep) \"Lights on.\"", "Lights on.");
    }

    #[test]
    fn echoes_go() {
        check(" Lights off.| Lights off.", "Lights off.");
        check(" lights off| Lights off. Lights", "lights off");
        check(" Turn off lights, turn", "Turn off lights,");
        check(" Movie Mode Movie Mode", "Movie Mode");
        check(" Turn off the fan. Turn off the", "Turn off the fan.");
    }

    #[test]
    fn second_thoughts_stay() {
        check(" Lights on.| No, lights off.", "Lights on. No, lights off.");
        check(" Lights on. Lights off. Lights on.", "Lights on. Lights off. Lights on.");
        check(" Turn on the fan and the| fan light", "Turn on the fan and the fan light");
        check(" On second thoughts turn it on", "On second thoughts turn it on");
        check(" Set it to 20.5 degrees.", "Set it to 20.5 degrees.");
    }
}
