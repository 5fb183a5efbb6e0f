//! Where a reply may be parted, so that its beginning is spoken while the rest is being synthesised.
//! The parts hold every word of it, in order.

/// A shorter part would be over before the next has come, and before its echo has been found.
const SHORTEST: usize = 18;
/// A sentence with more characters than this is parted at a comma, although that costs it some of its tune.
const LONG: usize = 100;
pub const MOST_PARTS: usize = 32;

pub fn parts(reply: &str) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), reply.trim());
    while parts.len() + 1 < MOST_PARTS
        && let Some(end) = first_end(rest, parts.is_empty())
    {
        parts.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    parts.push(rest);
    parts
}

/// Only the first part is waited for, so a later sentence may be twice as long.
fn first_end(text: &str, is_first: bool) -> Option<usize> {
    let longest = if is_first { LONG } else { 2 * LONG };
    let gaps = || text.match_indices(char::is_whitespace).map(|(at, _)| at).filter(|&at| at >= SHORTEST);
    let sentence = gaps().find(|&at| ends_a_sentence(&text[..at], text[at..].trim_start()));
    let length = sentence.unwrap_or(text.len());
    let commas = gaps().take_while(|at| at + SHORTEST < length).filter(|&at| text[..at].ends_with([',', ';', ':']));
    let comma = commas.reduce(|best, at| if at <= longest * 2 / 3 { at } else { best });
    comma.filter(|_| length > longest).or(sentence)
}

fn ends_a_sentence(before: &str, after: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_end = match word.strip_suffix('.') {
        // Not those of "Dr. Who", "J. Smith", "U.S. Open" and the German "3. Mai".
        Some(word) => {
            let is_title = word.len() <= 3 && word.starts_with(char::is_uppercase) && !is_acronym(word);
            !(is_title || word.contains('.') || word.ends_with(char::is_numeric))
        }
        None => word.ends_with(['?', '!']),
    };
    is_end && after.starts_with(char::is_uppercase)
}

fn is_acronym(word: &str) -> bool {
    word.len() > 1 && word.chars().all(char::is_uppercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(parted: &str) {
        assert_eq!(parts(&parted.replace(" | ", " ")).join(" | "), parted);
    }

    #[test]
    fn a_reply_is_parted_between_sentences_that_are_long_enough() {
        check("The hall light is off. | I paused the kitchen TV. | Is that all?");
        check("Okay. The hall light is off.");
        check("");
    }

    #[test]
    fn a_full_stop_within_a_sentence_parts_nothing() {
        check("You have a visit from Dr. Lee and J. Smith about the U.S. Open, at 9 a.m. Monday.");
        check("Der nächste Termin ist am 3. Mai, und es sind 20.5 Grad.");
    }

    #[test]
    fn only_a_long_sentence_is_parted_at_a_comma() {
        check("The shopping list has milk, eggs, bread and butter.");
        check(
            "The shopping list has milk, eggs, bread, butter, six green apples, | coffee, tea, olive oil, \
             dishwasher tablets, rice and soy sauce.",
        );
    }

    #[test]
    fn no_word_is_lost_however_many_sentences_there_are() {
        let reply = "Überall ist das Licht aus. ".repeat(100);
        assert_eq!((parts(&reply).len(), parts(&reply).join(" ").as_str()), (MOST_PARTS, reply.trim()));
    }
}
