//! Which source wins, and what an error says.

use super::*;

fn gather(file: &[u8], variables: &[(&str, &str)], area: Option<&str>) -> Result<Config> {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("config.toml");
    std::fs::write(&path, file).unwrap();
    let data = [("VOICE_BRIDGE_DATA_DIR", dir.path().to_str().unwrap())];
    let variables = data.iter().chain(variables).map(|&(name, value)| (name.into(), value.into())).collect();
    Sources::new(Some(path), variables, &[Flag { name: "--area", setting: "room.area", value: area }]).read()?.config()
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let area = |variable, flag| {
        gather(b"[room]\narea = 'File'", &[("VOICE_BRIDGE_ROOM__AREA", variable)], flag).unwrap().room.area.unwrap()
    };
    assert_eq!(area(" ", None), "File");
    assert_eq!(area(" \"101\" ", None), "101");
    assert_eq!(area("Variable", Some("Flag")), "Flag");
}

#[test]
fn a_file_works_as_people_save_it() {
    let text = "\u{feff}[Room]\r\nAREA = \"Küche\"\r\n[understand]\r\nmode = \"Claude_First\"\r\n[wake]\r\nsensitivity = 1\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(gather(bytes, &[], None).unwrap().room.area.unwrap(), "Küche");
    }
}

#[test]
fn an_error_names_its_line_and_never_a_secret() {
    let check = |file: &str, expected: &[&str]| {
        let error = gather(file.as_bytes(), &[], None).unwrap_err();
        let text = error.to_string();
        assert!(
            expected.iter().all(|part| text.contains(part)) && !text.contains("12345") && error.exit_status() == 2,
            "{text}"
        );
    };
    check("[wake]\n\nsensitivty = 1", &["line 3", "did you mean `sensitivity`"]);
    check("[wake]\narea = 'Hall'", &["line 2", "`area` belongs under [room]"]);
    check("[[patterns]]\nregex = 'a'\n\nrepyl = 'b'", &["line 4", "`patterns.repyl`", "did you mean `reply`"]);
    check("[wake]\nword\u{a0}= 'alexa'", &["line 2", "no-break"]);
    check("[wake]\nword = “alexa”", &["line 2", "straight quotes"]);
    check("[wake]\rword = 'alexa'", &["line 1", "line endings"]);
    check("[wake]\nengine = 'x12345'", &["line 2", "expected one of `built-in`"]);
    check("[rooms.den.access]\nown_area_only = '12345'", &["line 2", "expected a boolean"]);
    check("```toml\n[wake]\n```", &["line 1", "backticks"]);
    check("[wake]\nsensitivity = 2", &["line 2", "from 0 to 1"]);
    check("[home_assistant]\ntoken = abc12345", &["line 2"]);
    check("[home_assistant]\ntoken = 12345", &["line 2", "must be text"]);
    check("[home_assistant]\nurl = 'http://me:12345@'", &["line 2", "not an address"]);
    check(
        "[[patterns]]\nregex = 'a'\nreply = 'b'\n\n[[patterns]]\nreply = 'b'\nregex = '(a'",
        &["line 7", "bad regex"],
    );
}

#[test]
fn a_secret_in_the_wrong_place_is_refused_and_not_repeated() {
    let check = |file: &str, variable: (&str, &str)| {
        let error = gather(file.as_bytes(), &[variable], None).unwrap_err().to_string();
        assert!(!error.to_lowercase().contains("c0ffee"), "{error}");
    };
    let home_assistant = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJC0ffee.x-C0ffee_y";
    let (picovoice, own) = (format!("/{}C0ffe==", "C0ffee+a".repeat(6)), "c0ffee".repeat(8));
    for secret in [home_assistant, "sk-ant-api03-C0ffee-C0ffee", &picovoice, &own, "myC0ffee"] {
        for name in
            ["HA_TOKEN_FILE", "CLAUDE_API_KEY_FILE", "PORCUPINE_ACCESS_KEY_FILE", "VOICE_BRIDGE_NODE__TOKEN_FILE"]
        {
            check("", (name, secret));
        }
        for name in ["ANTHROPIC_BASE_URL", "VOICE_BRIDGE_WAKE__SENSITIVITY", "VOICE_BRIDGE_UNDERSTAND__MODE"] {
            check("", (name, secret));
        }
        for file in
            ["[node]\ntoken_file = '@'", "[node]\ntokn = '@'", "[node]\ntoken = @", "history = '@'", "@", "token: @"]
        {
            check(&file.replace('@', secret), ("", ""));
        }
    }
    for token in [home_assistant, "sk-ant-api03-C0ffee-C0ffee", &own] {
        for name in
            ["HA_URL", "VOICE_BRIDGE_DATA_DIR", "VOICE_BRIDGE_HOME_ASSISTANT__CA_FILE", "VOICE_BRIDGE_ROOM__AREA"]
        {
            check("", (name, token));
        }
        for file in
            ["@ = 1", "[node]\n'@' = 1", "[@]\na = 1", "[rooms.den]\narea = '@'", "[node]\ntoken_file = '/tmp/@'"]
        {
            check(&file.replace('@', token), ("", ""));
        }
    }
    gather(b"", &[("HA_URL", &format!("http://ha.local:8123/?token={home_assistant}"))], None).unwrap();
    assert!(gather(b"", &[("HA_TOKEN_FILE", "/tmp/no-token")], None).unwrap_err().what.contains("/tmp/no-token"));
}
