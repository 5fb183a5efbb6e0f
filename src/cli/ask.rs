//! `ask`: typed turns. It loads no model and fetches no speech.

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, BufReader};

use super::{Flags, turns};
use crate::{
    assistant::MAX_TEXT_CHARS,
    config::Config,
    error::{Error, Result},
    plan::Ending,
    turn::Events,
};

/// Enough for a line that is over the limit to be seen as such, whatever its script.
const MAX_LINE_BYTES: u64 = 4 * (MAX_TEXT_CHARS as u64 + 2);

pub(super) async fn run(text: &str, show_prompt: bool, config: &Config, flags: &Flags) -> Result<bool> {
    if text.trim().is_empty() {
        return Err(Error::usage(
            "there is nothing to ask",
            "give a sentence, or - to read sentences from standard input",
        ));
    }
    if text.chars().nth(MAX_TEXT_CHARS).is_some() {
        return Err(Error::usage("the text is longer than 2,000 characters", "say it in fewer words"));
    }
    let (assistant, context) = turns::assemble(config, flags, &Events::default())?;
    let away = assistant.hass().ready().await.err();
    // Timers and kitchen help need no Home Assistant.
    let admit = |text: &str| match &away {
        Some(error) if show_prompt || !(assistant.hass().synced() || assistant.needs_no_home(text)) => {
            Err(error.clone())
        }
        _ => Ok(()),
    };
    if text != "-" {
        admit(text)?;
    }
    assistant.keep_house().await;
    let show = |text: &str| {
        let (request, sent) = assistant.prompt(&config.claude.brief(&config.understand.language.0), text, &context);
        if !sent {
            tracing::info!("with these settings, this sentence would stay at home");
        }
        super::print(request);
    };
    if text != "-" && show_prompt {
        show(text);
        assistant.store().flush().await;
        return Ok(true);
    }
    if text != "-" {
        let record = assistant.ask(text, &context).await;
        turns::print(&record, flags.json);
        assistant.store().flush().await;
        if record.outcome == Ending::Confirm {
            tracing::info!("a yes must come in the same conversation: use `voice-bridge ask -`");
        }
        return Ok(record.outcome.is_success());
    }
    let mut input = BufReader::new(tokio::io::stdin());
    let (mut all_well, mut next) = (true, next_line(&mut input).await?);
    admit(next.as_deref().unwrap_or_default())?;
    while let Some(line) = next {
        if !line.is_empty() && show_prompt {
            show(&line);
        } else if !line.is_empty() {
            let record = assistant.ask(&line, &context).await;
            turns::print(&record, flags.json);
            // After each turn, as Ctrl-C is a usual way to end a conversation.
            assistant.store().flush().await;
            all_well &= record.outcome.is_success();
        }
        next = next_line(&mut input).await?;
    }
    assistant.store().flush().await;
    Ok(all_well)
}

/// Keeps only the start of an overlong line, so that no input can fill the memory.
async fn next_line(input: &mut (impl AsyncBufRead + Unpin)) -> Result<Option<String>> {
    let mut read = async || {
        let mut piece = Vec::new();
        let result = (&mut *input).take(MAX_LINE_BYTES).read_until(b'\n', &mut piece).await;
        result.map(|_| piece).map_err(|cause| Error::file("read", "standard input".as_ref(), &cause))
    };
    let line = read().await?;
    let mut last = line.clone();
    while last.last().is_some_and(|&byte| byte != b'\n') && last.len() as u64 == MAX_LINE_BYTES {
        last = read().await?;
    }
    let text = crate::files::decode(&line);
    // Trimming must not make a cut line look whole.
    let text = if line.len() as u64 == MAX_LINE_BYTES { &text } else { text.trim() };
    Ok((!line.is_empty()).then(|| text.to_owned()))
}
