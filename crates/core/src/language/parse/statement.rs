//! Hands each statement of a sentence to the reader of its topic. Their order decides between words that look alike.

use super::{
    announce, calendar, choice,
    command::{self, Command},
    conditional, enquiry,
    follow_up::Gist,
    limits, lists, media, media_loosely, playback, question,
    sentence::{is_question, pause_before, trim},
    sleep_timer,
    tag::Tag,
    television, timer_starts, timer_talk, timers, topics,
};
use crate::{
    home::words::Word,
    language::{
        Focus, Read, Situation,
        english::{self, EN},
    },
    plan::{Action, Rejection, Step, TimerAction, TimerChoice},
};

/// Splits where a clause of another sort begins. Plain commands stay together, since they share words.
pub(super) fn statements(text: &str, words: &[Word], situation: &Situation) -> Read<Command> {
    if let Some(command) = lists::with_its_reason(text, words, situation) {
        return command;
    }
    let whole_only = is_question(words)
        || timer_starts::read(text, words, situation).is_some()
        || announce::is_message(text, words, situation)
        || EN.sentence.denials.within(words)
        || EN.conditional.starts.within(words);
    let special = |words: &[Word]| {
        EN.timers.timer.within(words)
            || EN.common.list.within(words)
            || EN.media.play.strip(words).is_some()
            || choice::read(words, situation).is_some()
            || announce::is_message(text, words, situation)
            || television::read(text, words, situation).is_some()
            || playback::read(text, words, situation).is_some()
            || media_loosely::read(text, words, situation).is_some()
    };
    let pauses = (1..words.len()).filter(|&at| pause_before(text, words, at)).map(|at| words.split_at(at));
    // A title may hold a comma, and a correction belongs to what it corrects.
    let pauses = pauses.filter(|(first, rest)| {
        let corrects = EN.tag.corrections.strip_end(first).is_some() || EN.tag.corrections.starts(rest);
        first.len() > 1 && !EN.media.play.starts(first) && !corrects && (!is_question(trim(rest)) || text.contains('?'))
    });
    let splits = EN.sentence.joins.splits(words).chain(pauses).filter(|(first, rest)| {
        !whole_only
            && !first.is_empty()
            && !lists::goes_on(first, trim(rest))
            && (special(first) || special(trim(rest)) || is_question(trim(rest)))
    });
    for (first, rest) in splits {
        let starts_anew = matches!(english::senses(trim(rest)).next(), Some((Tag::Verb(_), _)))
            || is_question(trim(rest))
            || EN.sentence.editing_verbs.strip(trim(rest)).is_some()
            || announce::is_message(text, trim(rest), situation)
            || playback::read(text, trim(rest), situation).is_some();
        // "On Monday" alone would ask what is on then.
        let changes = |command: &Command| command.steps.iter().any(|step| !matches!(step.action, Action::Query(_)));
        if let Some(mut command) =
            starts_anew.then(|| statement(text, trim(first), situation).ok().filter(changes)).flatten()
        {
            let focus: Vec<_> = command.focus.iter().chain(situation.focus).cloned().collect();
            let mut more = match statements(text, trim(rest), &Situation { focus: &focus, ..*situation }) {
                // "Play Kiss and Make Up"
                Err(why) if why.is_doubt() && media::may_be_one_title(text, first, rest) => continue,
                more => more?,
            };
            // "Play jazz for ten minutes, then turn off the light"
            if EN.common.then.within(&words[first.len()..words.len() - rest.len()])
                && !EN.aside.present_times.within(rest)
            {
                let ends = |step: &Step| step.delay.unwrap_or_default() + step.lasts.unwrap_or_default();
                let wait = command.steps.iter().map(ends).max().filter(|wait| !wait.is_zero());
                let calls = more.steps.iter_mut().filter(|step| step.call().is_some() && step.after.is_empty());
                calls.for_each(|step| step.delay = step.delay.or(wait));
            }
            command.steps.extend(more.steps);
            return Ok(Command { focus: more.focus.or(command.focus), ..command });
        }
    }
    statement(text, words, situation)
}

fn single(action: Action) -> Command {
    let timer = |choice| Focus { gist: Some(Gist::Timer(choice)), ..Focus::other() };
    let focus = match &action {
        Action::Call(call) => Some(Focus::about(call.entities.clone())),
        Action::Timer(TimerAction::Start { length, name }) => {
            Some(timer(TimerChoice { name: name.clone(), length: Some(*length), ..TimerChoice::default() }))
        }
        Action::Timer(TimerAction::Resize(choice, length) | TimerAction::Restart(choice, Some(length))) => {
            Some(timer(TimerChoice { length: Some(*length), ..choice.clone() }))
        }
        Action::Timer(TimerAction::Rename(choice, name)) => {
            Some(timer(TimerChoice { name: Some(name.clone()), area: None, ..choice.clone() }))
        }
        Action::Timer(TimerAction::Cancel(_)) => Some(Focus::other()),
        Action::Timer(action) => Some(action.choice().cloned().map_or_else(Focus::other, timer)),
        Action::Query(_) => None,
        _ => Some(Focus::other()),
    };
    Command { steps: vec![action.into()], focus }
}

/// Timers and what plays, whose sentences look like others: "add 5 minutes to the rice" is about no list.
fn about_sound(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let started = |starts: Vec<TimerAction>| {
        let each = starts.into_iter().map(|start| single(Action::Timer(start)));
        each.reduce(|all, more| Command { steps: [all.steps, more.steps].concat(), ..more }).map(Ok)
    };
    // "Can I watch Netflix?" is no question.
    let asked_for = || {
        EN.media.requests.strip(words)?;
        let started = television::read(text, words, situation).or_else(|| media::read(text, words, situation));
        started.or_else(|| media_loosely::read(text, words, situation))
    };
    sleep_timer::read(text, words, is_question(words), situation)
        .or_else(|| timer_talk::read(text, words, situation).map(|action| Ok(single(Action::Timer(action)))))
        .or_else(|| timer_starts::read(text, words, situation).filter(|_| !is_question(words)).and_then(started))
        .or_else(|| playback::read(text, words, situation))
        .or_else(asked_for)
}

fn statement(text: &str, words: &[Word], situation: &Situation) -> Read<Command> {
    if words.is_empty() {
        return Err(Rejection::NotUnderstood);
    }
    if let Some(command) = announce::read(text, words, situation).or_else(|| about_sound(text, words, situation)) {
        return command;
    }
    // "What are we doing on Monday?" is not about the weather.
    let is_about_plans = || EN.calendar.we.within(words) && calendar::ask(text, words, situation).is_some();
    if let Some(command) = enquiry::read(text, words, situation).filter(|_| !is_about_plans()) {
        return command;
    }
    // "Check milk off the list" only looks like "check if …".
    let asks = is_question(words);
    let checks_off = EN
        .common
        .check
        .strip(words)
        .is_some_and(|rest| EN.common.off.within(rest) && !EN.sentence.checks_whether.within(rest));
    let edit = || calendar::read(text, words, situation).or_else(|| lists::read(text, words, situation));
    if let Some(command) = (!asks || checks_off).then(edit).flatten() {
        return command;
    }
    let follows = EN.sentence.follow_ups.strip(words);
    let after_command = matches!(situation.focus.first(), Some(Focus { gist: Some(Gist::Command(_)), .. }));
    match follows {
        Some(_)
            if after_command
                && !is_question(follows.unwrap_or_default())
                && question_free(follows.unwrap_or_default()) =>
        {
            let again = EN.common.also.words().into_iter().chain(follows.unwrap_or_default().iter().cloned());
            return command::read(&again.collect::<Vec<_>>(), situation);
        }
        Some(rest) if is_question(rest) => return ask(text, rest, situation),
        _ if asks => return ask(text, words, situation),
        _ => {}
    }
    if let Some(command) = conditional::read(text, words, situation) {
        return command;
    }
    let command = order(text, words, situation);
    // "Kitchen temperature" and "weather tomorrow" are questions with no question word.
    let is_order = |at: usize| match english::senses(&words[at..]).next() {
        Some((Tag::Verb(_) | Tag::State(_), _)) => at == 0 || EN.common.articles.strip(&words[at + 1..]).is_some(),
        _ => false,
    };
    let has_verb = (0..words.len()).any(is_order) && EN.sentence.give_me.strip(words).is_none();
    match command {
        Err(Rejection::NotUnderstood)
            if !has_verb
                && words.len() <= 6
                && !limits::is_no_bare_question(text, words)
                && !EN.sentence.no_bare_question.within(words) =>
        {
            ask(text, EN.sentence.give_me.strip(words).unwrap_or(words), situation).or(Err(Rejection::NotUnderstood))
        }
        command => command,
    }
}

/// After a command, "what about the hall?" repeats it, but "and the temperature?" does not.
fn question_free(words: &[Word]) -> bool {
    !(0..words.len()).any(|at| matches!(english::senses(&words[at..]).next(), Some((Tag::Ask(_) | Tag::Be, _))))
}

pub(crate) fn order(text: &str, words: &[Word], situation: &Situation) -> Read<Command> {
    if timers::names_a_device(words, situation)
        && let Ok(command) = command::read(words, situation)
    {
        return Ok(command);
    }
    if let Some(command) = television::read(text, words, situation).or_else(|| media::read(text, words, situation)) {
        return command;
    }
    if let Some(action) = timers::read(text, words, false, situation).filter(|_| !EN.sentence.denials.within(words)) {
        return action.map(|action| single(Action::Timer(action)));
    }
    match command::read(words, situation) {
        Err(why) if why.is_doubt() => media_loosely::read(text, words, situation).unwrap_or(Err(why)),
        // "Put some music on" is no order to switch a player on.
        command if media_loosely::is_for_any_music(text, words, situation) => {
            media_loosely::read(text, words, situation).unwrap_or(command)
        }
        command => command,
    }
}

pub(super) fn ask(text: &str, words: &[Word], situation: &Situation) -> Read<Command> {
    let words = EN.question.whether.strip_all(trim(EN.question.openers.strip_all(words)));
    // "Is it locked? If not, lock it" is answered, and the asker decides.
    let words = EN.question.afterthoughts.splits(words).next().map_or(words, |(question, _)| question);
    let words =
        EN.question.tags.strip_end(words).filter(|rest| EN.question.starts.strip(rest).is_none()).unwrap_or(words);
    if let Some(action) = timers::read(text, words, true, situation) {
        return action.map(|action| single(Action::Timer(action)));
    }
    let listed = lists::ask(text, words, situation).or_else(|| calendar::ask(text, words, situation));
    if let Some(query) = listed.or_else(|| topics::read(words).map(Ok)) {
        return query.map(|query| single(Action::Query(query)));
    }
    let (query, focus) = match question::read(words, situation) {
        Err(rejection) if rejection.is_doubt() => return enquiry::by_name(words, situation).ok_or(rejection),
        read => read?,
    };
    Ok(Command { steps: vec![Action::Query(query).into()], focus: Some(focus) })
}
