//! A plan as the question that offers it: "Turn on the kettle?". A yes runs all of it, so nothing may go unsaid.

use super::{
    Wording, answers, calls, deed,
    phrase::{self, list},
    timing,
};
use crate::{
    home::Home,
    phrase::Phrase,
    plan::{Action, Call, Condition, Plan, Quantifier, Query, Step},
};

impl Wording {
    /// For a misheard sentence outside English, where a plan cannot be put into words.
    pub fn did_you_say(&self, sentence: &str) -> String {
        self.fixed(Phrase::DidYouSay).replace("{value}", sentence.trim_end_matches(['.', '?', '!', ' ']))
    }

    /// The rules' guesses are at English sentences, so the question is English too.
    pub fn guess(&self, plan: &Plan, home: &Home) -> String {
        let mut offers: Vec<_> =
            plan.steps.iter().filter(|step| !ends_a_span(step, plan)).map(|step| offer(step, home)).collect();
        offers.dedup();
        phrase::sentence(list(offers, "and") + "?")
    }
}

/// "For ten minutes" has said it already.
fn ends_a_span(step: &Step, plan: &Plan) -> bool {
    let shares_a_device = |(own, other): (&Call, &Call)| own.entities.iter().any(|id| other.entities.contains(id));
    plan.steps.iter().any(|start| {
        start.lasts.is_some_and(|span| step.delay == Some(start.delay.unwrap_or_default() + span))
            && step.call().zip(start.call()).is_some_and(shares_a_device)
    })
}

fn offer(step: &Step, home: &Home) -> String {
    let what = match &step.action {
        Action::Call(call) => calls::deed(call, &phrase::located(&call.entities, home), home),
        Action::Query(query) => enquiry(query, home),
        Action::HandOver(sentence) => say!("guess.run", sentence = sentence.text),
        _ => deed(step, home),
    };
    let span = step.lasts.map(|span| say!("guess.span", length = phrase::duration(span)));
    let conditions = step.conditions.iter().map(|own| say!("guess.condition", condition = condition(own, home)));
    [what].into_iter().chain(timing(step, home)).chain(span).chain(conditions).collect::<Vec<_>>().join(" ")
}

fn enquiry(query: &Query, home: &Home) -> String {
    let ids: Vec<_> = query.entities().into_iter().cloned().collect();
    match query {
        Query::Time => say!("guess.time"),
        Query::Date => say!("guess.date"),
        Query::Weather(_) => say!("guess.weather"),
        Query::Forecast(_) => say!("guess.forecast"),
        Query::Sun(_) | Query::Reckon(_) => say!("step.answer"),
        Query::Calendar(_) => say!("guess.calendar"),
        Query::List(id) => say!("guess.list", list = phrase::name(id, home)),
        Query::ListHas(id, item) => say!("guess.list_has", item, list = phrase::name(id, home)),
        Query::Left(ids) => say!("step.leave", names = phrase::named(ids, home).text),
        Query::Count(_, noun) => say!("guess.count", noun),
        Query::Read(_) | Query::Test { .. } | Query::Appliance(..) | Query::Since(_) => {
            say!("guess.check", names = phrase::located(&ids, home))
        }
    }
}

fn condition(Condition { readings, test, quantifier }: &Condition, home: &Home) -> String {
    let ids: Vec<_> = readings.iter().map(|reading| reading.entity.clone()).collect();
    let (subject, tested) = (phrase::subject(&ids, home), answers::tested(test));
    match quantifier {
        Quantifier::None if ids.len() == 1 => subject.is(&say!("fact.not", word = tested)),
        Quantifier::None => say!("guess.none_of", tested, names = subject.text),
        Quantifier::Any if ids.len() > 1 => say!("guess.any_of", tested, names = subject.text),
        _ => subject.is(&tested),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        home::fixture,
        language::{Meaning, Situation, read},
    };

    #[test]
    fn the_question_says_all_that_a_yes_would_do() {
        let home = fixture::home();
        let (area, now) = (home.area_named("study"), home.now());
        let situation = Situation { home: &home, area: area.as_ref(), now: &now, focus: &[], chosen: &[] };
        let check = |text: &str, expected: &str| {
            let Ok(Meaning::Do { plan, .. }) = read(text, &situation) else { panic!("{text}") };
            assert_eq!(Wording::English.guess(&plan, &home), expected);
        };
        check("coffee maker on", "Turn on the coffee maker?");
        check("bedroom ceiling light to 30 percent", "Set the ceiling light in the bedroom to 30 percent?");
        check("lights upstairs off", "Turn off 5 lights in the bedroom and the study?");
        check("turn on the porch light for half an hour", "Turn on the porch light for 30 minutes?");
        check("close the blinds in ten minutes", "Close the bedroom blinds in 10 minutes?");
        check("turn off the TV and lock the back door", "Turn off the TV and lock the back door?");
        check("turn off the fan if Ada is home", "Turn off the bedroom fan if Ada is home?");
        check("set a pasta timer for 9 minutes", "Set a pasta timer for 9 minutes?");
        check("cancel the pasta timer", "Cancel the pasta timer?");
        check("announce in the kitchen that tea is ready", "Announce \"tea is ready\" in the kitchen?");
        check("is the back door locked", "Check the back door?");
    }
}
