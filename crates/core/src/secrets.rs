//! Keeps secrets out of errors and logs: those that the settings hold, and whatever has the shape of one,
//! since a token that was pasted in the wrong place is in no setting that is known to be secret.

use std::sync::LazyLock;

use parking_lot::Mutex;
use regex::Regex;

const HIDDEN: &str = "[secret]";
/// A shorter one may be an ordinary word, and hiding that word everywhere would give it away.
const SHORTEST_KNOWN: usize = 16;

static KNOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Names of settings and of hosts are put in lower case, and the former get `_` for `-`, before an error shows them.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"\beyJ[\w-]{20,}(\.[\w-]+)*",       // Home Assistant's, a JSON Web Token
        r"\bsk[-_]ant[-_][\w-]{8,}",         // Anthropic's
        r"[a-z0-9+/]{54}==",                 // Picovoice's
        r"\b([0-9a-f]{48}|[0-9a-f]{112})\b", // The bridge's own, and the Supervisor's
    ];
    Regex::new(&format!("(?i-u){}", shapes.join("|"))).expect("a valid pattern")
});

static IN_URL: LazyLock<Regex> = LazyLock::new(|| {
    let (login, query) = (r"(://)[^/ \n]+(@)", r"([?&](?i-u:\w*(?:token|key|secret|password|auth)\w*)=)[^& \n]+");
    Regex::new(&format!("{login}|{query}")).expect("a valid pattern")
});

/// From now on, `redact` hides this too.
pub fn register(secret: &str) {
    let mut known = KNOWN.lock();
    if secret.len() >= SHORTEST_KNOWN && !known.iter().any(|known| known == secret) {
        known.push(secret.into());
    }
}

pub fn redact(text: &str) -> String {
    let known = KNOWN.lock().clone();
    let text = known.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN));
    let text = IN_URL.replace_all(&text, format!("${{1}}${{3}}{HIDDEN}${{2}}"));
    TOKEN.replace_all(&text, HIDDEN).into()
}

/// A login or a query in an address is where it belongs, and does not count.
pub fn holds_a_token(text: &str) -> bool {
    // Most values are too short, and a command that logs nothing need not compile the patterns.
    let may_hold_one = text.split([' ', '.', ':']).any(|word| word.len() >= 32 || word.starts_with("sk-"));
    may_hold_one && TOKEN.is_match(&IN_URL.replace_all(text, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_hidden_and_the_rest_stays() {
        let check = |text: &str, expected| assert_eq!(redact(text), expected);
        check("read /run/eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJpc3M.a-b_c: no", "read /run/[secret]: no");
        check("no setting `sk_ant_api03_abcdefgh`", "no setting `[secret]`");
        check(&format!("{}/+== and {}", "Ab1".repeat(18).split_at(52).0, "0f".repeat(24)), "[secret] and [secret]");
        check(
            "at https://me:p@ss@ha.local/x?a=1&api_key=abc&b",
            "at https://[secret]@ha.local/x?a=1&api_key=[secret]&b",
        );
        register("correct horse battery");
        register("kitchen");
        check("kitchen sent correct horse battery", "kitchen sent [secret]");
        let harmless = format!("turn {} of http://ha.local:8123/@me has the hash {}", "0f".repeat(12), "0f".repeat(32));
        check(&harmless, &harmless);
    }
}
