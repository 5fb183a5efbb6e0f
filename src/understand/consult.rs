//! One turn's questions to Claude: the plan, once more with more devices, once to repair it, and once to put results
//! into words. What Claude says is weighed here against what the speaker said.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::{
    Request, Understander, Understanding,
    cache::Key,
    mood::{Mood, mood},
};
use crate::{
    claude::{Account, Answer, Brief, Note, Question},
    language::{Control, Focus, Meaning},
    phrase::Phrase,
    plan::{Ending, Plan, Rejection},
    turn::{UnderstoodBy, Usage},
};

/// A stalled disk must not hold up the reply. The cost is counted in memory either way.
const SETTLE_WAIT: Duration = Duration::from_secs(1);

/// What a turn has had to do with Claude so far.
pub(crate) struct Inquiry {
    account: Account,
    /// What Claude asked to see more of.
    search: String,
    /// Its plan, as it wrote it.
    written: String,
    key: Option<Key>,
    /// The plan, if Claude calls it fit for the cache.
    reusable: Option<Plan>,
    /// Claude was wanted, and failed or could not be asked.
    pub(crate) went_unanswered: bool,
}

impl Inquiry {
    pub(crate) fn sent_to_claude(&self) -> Vec<String> {
        self.account.messages()
    }
}

impl Understander {
    /// Claude is not waited for past `ends`.
    pub(crate) fn inquiry(&self, ends: Instant) -> Inquiry {
        let account = Account::new(ends, self.hass.home().now().date());
        Inquiry {
            account,
            search: String::new(),
            written: String::new(),
            key: None,
            reusable: None,
            went_unanswered: false,
        }
    }

    /// `None` if neither the cache nor Claude has anything to say.
    pub(super) async fn consult(&self, request: Request<'_>, inquiry: &mut Inquiry) -> Option<Understanding> {
        let claude = self.claude()?;
        inquiry.account.today = self.hass.home().now().date();
        inquiry.key = (!request.answers_claude).then(|| Key::new(request.text, request.area, &self.hass.home()));
        if let Some(plan) = inquiry.key.as_ref().and_then(|key| self.cache.get(key)) {
            inquiry.written = serde_json::to_string(&plan.calls().collect::<Vec<_>>()).unwrap_or_default();
            return Some(Understanding::of(UnderstoodBy::Cache, Ok(doing(plan))));
        }
        let mut beside = Account::new(inquiry.account.ends, inquiry.account.today);
        let (answer, ()) = tokio::join!(self.ask(request, None, inquiry), self.translator.learn(claude, &mut beside));
        inquiry.account.merge(&beside);
        Some(Understanding::of(UnderstoodBy::Claude, self.meaning(answer?, request)))
    }

    /// Has Claude translate the phrases, in a turn that needs nothing else of it.
    pub(super) async fn learn_wording(&self, inquiry: &mut Inquiry) {
        if let Some(claude) = self.claude() {
            inquiry.account.today = self.hass.home().now().date();
            self.translator.learn_once(claude, &mut inquiry.account).await;
        }
    }

    /// What Claude makes of the sentence once it knows why its plan did not do.
    pub(crate) async fn repair(
        &self,
        request: Request<'_>,
        problem: String,
        inquiry: &mut Inquiry,
    ) -> Option<Result<Meaning, Rejection>> {
        inquiry.key.take().inspect(|key| self.cache.remove(key));
        let note = Note::Problem { previous: std::mem::take(&mut inquiry.written), problem };
        Some(self.meaning(self.ask(request, Some(&note), inquiry).await?, request))
    }

    /// Only words come of this, so nothing in the results can lead to an action.
    pub(crate) async fn explain(&self, request: Request<'_>, results: String, inquiry: &mut Inquiry) -> Option<String> {
        match self.ask(request, Some(&Note::Results(results)), inquiry).await? {
            Answer::Says(words) => Some(words),
            _ => None,
        }
    }

    /// Caches a plan that worked, and counts what the turn cost.
    pub(crate) async fn settle(&self, inquiry: Inquiry, ending: Ending) -> Option<Usage> {
        if let (Some(key), Some(plan), Ending::Done) = (inquiry.key, inquiry.reusable, ending) {
            self.cache.put(key, plan);
        }
        let _ = timeout(SETTLE_WAIT, self.claude.as_ref()?.settle(&inquiry.account)).await;
        Some(inquiry.account.usage).filter(|usage| usage.requests > 0)
    }

    pub(crate) fn mood(&self, request: Request) -> Mood {
        let of = |text: &str| mood(text, self.translator.language.is_english());
        match (of(request.text), request.earlier.last()) {
            // "The bedroom" may complete a question.
            (Mood::Ordering, Some((before, _))) if request.answers_claude && of(before) != Mood::Ordering => {
                Mood::Unsure
            }
            (own, _) => own,
        }
    }

    /// The body of the first request for this sentence.
    pub(crate) fn prompt(&self, brief: &Brief, request: Request) -> String {
        self.body(brief, request, "", None)
    }

    async fn ask(&self, request: Request<'_>, note: Option<&Note>, inquiry: &mut Inquiry) -> Option<Answer> {
        let said = request.earlier.iter().fold(request.text.to_owned(), |all, (said, _)| all + " " + said);
        loop {
            let body = |brief: &Brief| self.body(brief, request, &inquiry.search, note);
            let answered = self.claude()?.ask(body, &said, &mut inquiry.account).await;
            inquiry.went_unanswered |= answered.is_none();
            let (answer, written) = answered?;
            inquiry.written = written;
            match &answer {
                Answer::More(search) if inquiry.search.is_empty() && note.is_none() => {
                    inquiry.search.clone_from(search)
                }
                Answer::Plan { plan: Ok(plan), reusable: true } => {
                    inquiry.reusable = Some(plan.clone());
                    return Some(answer);
                }
                _ => return Some(answer),
            }
        }
    }

    fn body(
        &self,
        brief: &Brief,
        Request { text, area, earlier, .. }: Request,
        search: &str,
        note: Option<&Note>,
    ) -> String {
        let home = self.hass.home();
        brief.request(&Question { text, home: &home, area, now: &home.now(), earlier, search, note })
    }

    fn meaning(&self, answer: Answer, request: Request) -> Result<Meaning, Rejection> {
        let mood = self.mood(request);
        let changes = |plan: &Plan| plan.steps.iter().any(|step| step.call().is_some() && !step.wants_result);
        let only_asked = Err(Rejection::Because("That was a question, so I haven't changed anything."));
        match answer {
            Answer::Plan { plan: Ok(plan), .. } if mood == Mood::Inquiring && changes(&plan) => only_asked,
            Answer::Undo if mood == Mood::Inquiring => only_asked,
            Answer::Plan { plan, .. } => plan.map(doing),
            // In reply to an order, an answer could only be a claim to have obeyed.
            Answer::Says(_) if mood == Mood::Ordering => Err(Rejection::Fixed(Phrase::NotAQuestion)),
            Answer::Says(words) => Ok(Meaning::Say(Ending::Answered, words)),
            Answer::Asks(words) => Ok(Meaning::Say(Ending::Clarify, words)),
            Answer::Missing | Answer::More(_) => Err(Rejection::Fixed(Phrase::NotFound)),
            Answer::Declines => Err(Rejection::Fixed(Phrase::Refused)),
            Answer::Undo => Ok(Meaning::Control(Control::Undo)),
            Answer::Cancel => Ok(Meaning::Control(Control::No)),
        }
    }
}

fn doing(plan: Plan) -> Meaning {
    Meaning::Do { focus: Some(Focus::on(&plan)), plan, reply: None }
}
