//! `hear FILE...`: one turn for each recording, all in one conversation. One bad file never stops the rest.

use std::path::PathBuf;

use tokio::task::block_in_place;

use super::{Flags, print, report, turns};
use crate::{
    assistant::{Assistant, Recognition},
    config::Config,
    device::audio,
    error::Result,
    listen::silero,
    models::Store,
    turn::Context,
};

pub(super) async fn run(files: &[PathBuf], config: &Config, flags: &Flags) -> Result<bool> {
    // Nothing is connected to or loaded until there is a recording that can be read.
    let mut parts = None;
    let mut all_well = true;
    for path in files {
        let recording = match block_in_place(|| audio::read_file(path)) {
            Ok(recording) => recording,
            Err(error) => {
                report(&error);
                if flags.json {
                    print(serde_json::json!({"file": path.to_string_lossy(), "error": error.to_string()}));
                }
                all_well = false;
                continue;
            }
        };
        let ((assistant, context), vad, transcriber) = match &mut parts {
            Some(parts) => parts,
            None => parts.insert((
                connect(config, flags).await?,
                block_in_place(|| silero(Store::new(config.models_dir()?).vad()?))?,
                super::second_opinion::if_present(config, block_in_place(|| super::transcribe::load(config))?)?,
            )),
        };
        let record = match block_in_place(|| vad.speech_in(&recording)) {
            Some(speech) => assistant.hear(assistant.recognise(transcriber, speech.to_vec(), context), context).await,
            None => assistant.answer(Recognition::nothing(), context).await,
        };
        turns::print_heard(&record, flags.json);
        assistant.store().flush().await;
        all_well &= record.outcome.is_success();
    }
    Ok(all_well)
}

async fn connect(config: &Config, flags: &Flags) -> Result<(Assistant, Context)> {
    let (assistant, context) = turns::connect(config, flags).await?;
    block_in_place(|| super::sentences::load(config, &assistant))?;
    Ok((assistant, context))
}
