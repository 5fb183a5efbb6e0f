//! Teaching a name or a sentence. A lesson changes only how words are read: its plan is checked like any other.

use super::Assistant;
use crate::{
    error::{Error, Result},
    home::{Home, Lesson, Teaches, words},
    language::{self, Meaning},
    plan::{Ending, Rejection},
    reply,
    turn::UnderstoodBy,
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
        let replaces = self.check_lesson(phrase, &teaches).await?.map(|old| old.id);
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

    /// Gives the lesson whose place it would take.
    async fn check_lesson(&self, phrase: &str, teaches: &Teaches) -> Result<Option<Lesson>> {
        let (lessons, understander) = (self.store().lessons().await?, &self.0.understander);
        let is_sentence = |teaches: &Teaches| matches!(teaches, Teaches::Means(_));
        let key = |text: &str| if is_sentence(teaches) { language::plain(text) } else { words::key(text) };
        let same = |old: &&Lesson| is_sentence(&old.teaches) == is_sentence(teaches) && key(&old.phrase) == key(phrase);
        let replaces = lessons.iter().find(same).cloned();
        if replaces.is_none() && lessons.len() >= MOST_LESSONS {
            return Err(Error::usage(format!("there are {MOST_LESSONS} lessons already"), "remove one first"));
        }
        let meant = if let Teaches::Means(command) = teaches { command } else { phrase };
        if [phrase, meant].iter().any(|text| text.chars().count() > MAX_PHRASE_CHARS || text.contains(char::is_control))
        {
            return Err(Error::usage("a phrase is one line of at most 200 characters", "shorten it"));
        }
        if language::plain(phrase).is_empty() {
            return Err(Error::usage("that phrase has no words of its own", "politeness and punctuation do not count"));
        }
        if !understander.could_be_taught(phrase) {
            let what = format!("the phrase “{phrase}” is a yes, no, stop or undo, which must keep their meaning");
            return Err(Error::usage(what, "choose another phrase"));
        }
        match teaches {
            Teaches::Means(command) => understander.check_lesson(phrase, command)?,
            _ if understander.in_situation(Request::default(), |situation| language::is_grammar(phrase, situation)) => {
                let what = format!("other commands need “{phrase}”, so it cannot be a name");
                return Err(Error::usage(what, "choose a name with a word of its own, such as “reading light”"));
            }
            _ => check_name(phrase, teaches, replaces.is_some(), &self.hass().home())?,
        }
        Ok(replaces)
    }

    /// What works now, and would change with this lesson. An error is as in `teach`.
    pub(crate) async fn displaced_by(&self, phrase: &str, teaches: &Teaches) -> Result<Option<String>> {
        let (phrase, understander) = (phrase.trim(), &self.0.understander);
        if let Some(old) = self.check_lesson(phrase, teaches).await? {
            let home = self.hass().home();
            let meaning = match &old.teaches {
                Teaches::Means(command) => format!("“{command}”"),
                Teaches::Entity(id) => reply::name(id, &home),
                Teaches::Area(id) => home.area(id).map_or("a room that is gone", |area| &area.name).into(),
            };
            let what = format!("there is a lesson that “{}” means {meaning} already", old.phrase);
            return Ok((old.teaches != *teaches).then_some(what));
        }
        let text = match teaches {
            Teaches::Means(_) => phrase.to_owned(),
            Teaches::Entity(_) | Teaches::Area(_) => format!("turn off the {phrase}"),
        };
        let local = understander.locally(Request { text: &text, ..Request::default() }).await.understanding;
        let by_home_assistant = (local.by == UnderstoodBy::HomeAssistant).then_some(local.reading.meaning);
        let mut meanings = by_home_assistant.into_iter().chain(understander.in_each_room(&text));
        Ok(meanings.find_map(|meaning| match meaning {
            Ok(Meaning::Do { plan, .. }) => {
                let is_the_same = |id| plan.calls().flat_map(|call| &call.entities).eq([id]);
                let purpose = reply::purpose(&plan, &self.hass().home());
                (!matches!(teaches, Teaches::Entity(id) if is_the_same(id)))
                    .then(|| format!("the command “{text}” works already, and means “{purpose}”"))
            }
            Ok(Meaning::Say(Ending::Answered, _))
            | Err(Rejection::Ambiguous { .. } | Rejection::Unavailable { .. }) => {
                Some(format!("the command “{text}” is understood already"))
            }
            _ => None,
        }))
    }

    /// Why a taught sentence no longer works, as after a name in it was forgotten.
    pub(crate) fn fault_of(&self, lesson: &Lesson) -> Option<Error> {
        let Teaches::Means(command) = &lesson.teaches else { return None };
        self.hass().synced().then(|| self.0.understander.check_meaning(command).err())?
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
