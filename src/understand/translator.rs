//! Keeps the phrase book of a language other than English. Claude is asked for it once, and it is then stored.
//! Until there is one, replies are in English.

use tokio::sync::OnceCell;

use super::Language;
use crate::{
    claude::{Account, Claude},
    reply::{self, PHRASES, Wording},
    store::Store,
};

pub(super) struct Translator {
    pub(super) language: Language,
    store: Store,
    wording: OnceCell<Wording>,
}

impl Translator {
    pub(super) fn new(language: Language, store: Store) -> Self {
        let wording = OnceCell::new_with(language.is_english().then(Wording::default));
        Self { language, store, wording }
    }

    pub(super) async fn wording(&self) -> Wording {
        let stored = async || {
            let book = self.store.phrases(self.language.0.clone()).await.map_err(drop)?;
            PHRASES.iter().all(|phrase| book.contains_key(*phrase)).then(|| Wording::translated(book)).ok_or(())
        };
        self.wording.get_or_try_init(stored).await.cloned().unwrap_or_default()
    }

    pub(super) async fn learn(&self, claude: &Claude, account: &mut Account) {
        if !self.wording.initialized()
            && let Some(translations) = claude.translate(PHRASES, account).await
        {
            let book = reply::phrasebook(translations);
            let _ = self.wording.set(Wording::translated(book.clone()));
            if let Err(error) = self.store.set_phrases(self.language.0.clone(), book).await {
                tracing::warn!("{error}");
            }
        }
    }
}
