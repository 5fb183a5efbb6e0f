//! Teaching a name or a sentence. A lesson changes only how words are read: its plan is checked like any other.

use super::Assistant;
use crate::{
    error::{Error, Result},
    home::{Home, Lesson, Teaches, words},
    understand::Request,
};

const MOST_LESSONS: usize = 500;
const MAX_PHRASE_CHARS: usize = 200;

impl Assistant {
    /// It takes the place of an earlier lesson for the same phrase. An error whose `exit_status` is 2 says why the
    /// lesson would not work; any other is the database's.
    pub(crate) async fn teach(&self, phrase: &str, teaches: Teaches) -> Result<Lesson> {
        let (phrase, understander) = (phrase.trim(), &self.0.understander);
        let turn = self.0.teaching.lock().await;
        let lessons = self.store().lessons().await?;
        let is_sentence = |teaches: &Teaches| matches!(teaches, Teaches::Means(_));
        let key = |text: &str| if is_sentence(&teaches) { crate::language::plain(text) } else { words::key(text) };
        let same =
            |old: &&Lesson| is_sentence(&old.teaches) == is_sentence(&teaches) && key(&old.phrase) == key(phrase);
        let replaces = lessons.iter().find(same).map(|old| old.id);
        if replaces.is_none() && lessons.len() >= MOST_LESSONS {
            return Err(Error::usage(format!("there are {MOST_LESSONS} lessons already"), "remove one first"));
        }
        let meant = if let Teaches::Means(command) = &teaches { command } else { phrase };
        if [phrase, meant].iter().any(|text| text.chars().count() > MAX_PHRASE_CHARS || text.contains(char::is_control))
        {
            return Err(Error::usage("a phrase is one line of at most 200 characters", "shorten it"));
        }
        if !understander.could_be_taught(phrase) {
            let what = "that phrase has no words of its own, or is a yes, no, stop or undo";
            return Err(Error::usage(what, "choose another phrase"));
        }
        match &teaches {
            Teaches::Means(command) => understander.check_lesson(phrase, command)?,
            _ => check_name(phrase, &teaches, replaces.is_some(), &self.hass().home())?,
        }
        let lesson = self.store().add_lesson(phrase.into(), teaches, replaces).await?;
        drop(turn);
        self.recall_lessons().await?;

        let missed = self.store().missed().await?.into_iter().map(|missed| missed.text);
        let learned = missed.filter(|text| {
            understander.has_pattern(text) || understander.rules(Request { text, ..Request::default() }).is_ok()
        });
        self.store().remove_missed(learned.collect()).await?;
        Ok(lesson)
    }

    /// What a missed sentence may be taught to mean, if the rules have a guess.
    pub(crate) fn suggest_lesson(&self, text: &str) -> Option<String> {
        self.0.understander.guessed_command(text)
    }

    /// Whether there was such a lesson.
    pub(crate) async fn forget_lesson(&self, id: i64) -> Result<bool> {
        let removed = self.store().remove_lesson(id).await?;
        self.recall_lessons().await.map(|()| removed)
    }

    /// Puts the stored lessons in force.
    pub(crate) async fn recall_lessons(&self) -> Result<()> {
        let _turn = self.0.teaching.lock().await;
        self.0.understander.learn(self.store().lessons().await?);
        Ok(())
    }
}

/// A name that something else has already would turn a command that works into a question, or send it elsewhere.
fn check_name(name: &str, teaches: &Teaches, is_taught: bool, home: &Home) -> Result<()> {
    match teaches {
        Teaches::Entity(id) if !home.entity(id).is_some_and(|entity| entity.exposed) => {
            Err(Error::usage(format!("voice can use no entity {id}"), "choose one that is exposed to Assist"))
        }
        Teaches::Area(id) if home.area(id).is_none() => {
            Err(Error::usage("the home has no area with that id", "choose one of its areas"))
        }
        _ => {
            let stems = words::stems(name);
            let is_a_thing = home.entities().iter().any(|entity| entity.exposed && entity.spoken.contains(&stems));
            let taken = !is_taught && (is_a_thing || home.names.place(&words::key(name)).is_some());
            if taken {
                Err(Error::usage("something in the home has that name already", "choose another name"))
            } else {
                Ok(())
            }
        }
    }
}
