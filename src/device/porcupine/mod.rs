//! Picovoice's Porcupine, from 1.9 to 4, as a second wake engine. Its library is the user's, loaded at run time.
//! A bad file must never bring the bridge down, and the access key must reach no log.

mod files;
mod library;
mod trial;

use std::path::Path;

use crate::{
    error::{Error, Result},
    listen::{Settings, Spotter},
};
use files::Recipe;
use library::Engine;
pub(crate) use trial::run_if_asked;

pub(crate) struct Porcupine {
    engine: Engine,
    recipe: Recipe,
    /// Less than one of its frames.
    waiting: Vec<i16>,
    on_failure: Box<dyn Fn(Error) + Send>,
}

impl Porcupine {
    /// Blocks, for seconds if a later version has to check its key. `on_failure` hears of a failure after this.
    pub(crate) fn load(
        word: &str,
        settings: &Settings,
        models_dir: &Path,
        on_failure: impl Fn(Error) + Send + 'static,
    ) -> Result<Self> {
        let recipe = Recipe::find(word, settings, models_dir)?;
        trial::pass(&recipe)?;
        Ok(Self { engine: Engine::start(&recipe)?, recipe, waiting: Vec::new(), on_failure: Box::new(on_failure) })
    }
}

impl Spotter for Porcupine {
    fn start_afresh(&mut self) -> Option<()> {
        self.waiting.clear();
        Engine::start(&self.recipe).map(|engine| self.engine = engine).map_err(&self.on_failure).ok()
    }

    fn push(&mut self, sound: &[f32]) -> Option<bool> {
        self.waiting.extend(sound.iter().map(|sample| (sample * 32_768.0) as i16));
        let mut fired = false;
        while let Some(result) = self.engine.process(&mut self.waiting) {
            fired |= result.map_err(&self.on_failure).ok()?;
        }
        Some(fired)
    }
}
