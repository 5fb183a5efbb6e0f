//! One contender's score on one set, with each sentence that it did not get right, as text or JSON.

use std::fmt;

use serde::Serialize;

use super::{
    case::{Case, Reply},
    expect::{Judgement, Verdict},
};
use crate::turn::Usage;

/// "Turn everything off" can differ in every entity.
const MOST_DIFFERENCES: usize = 6;

#[derive(Serialize)]
pub(crate) struct Score {
    set: String,
    by: &'static str,
    total: usize,
    right: usize,
    /// Those of the right ones that took a yes to a guess.
    asked: usize,
    /// The sentences that were met with a question, whatever their verdict.
    questions: usize,
    missed: usize,
    wrong: usize,
    pub(crate) unscored: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    claude: Option<Bill>,
    failures: Vec<Failure>,
}

/// The commands that went to Claude, and what they took in all.
#[derive(Default, Serialize)]
struct Bill {
    commands: u32,
    #[serde(flatten)]
    usage: Usage,
}

#[derive(Serialize)]
struct Failure {
    verdict: Verdict,
    sentence: String,
    source: String,
    reply: String,
    differences: Vec<String>,
}

impl Score {
    pub(super) fn new(set: &str, by: &'static str) -> Self {
        Self {
            set: set.into(),
            by,
            total: 0,
            right: 0,
            asked: 0,
            questions: 0,
            missed: 0,
            wrong: 0,
            unscored: 0,
            claude: None,
            failures: Vec::new(),
        }
    }

    pub(super) fn charge(&mut self, usage: Option<Usage>) {
        if let Some(usage) = usage {
            let bill = self.claude.get_or_insert_default();
            bill.commands += 1;
            bill.usage.add(&usage);
        }
    }

    pub(super) fn add(&mut self, case: &Case, reply: &Reply, Judgement { verdict, differences }: Judgement) {
        self.total += 1;
        self.questions += usize::from(reply.is_question);
        self.asked += usize::from(reply.took_a_yes && verdict == Verdict::Right);
        match verdict {
            Verdict::Right => return self.right += 1,
            Verdict::Missed => self.missed += 1,
            Verdict::Wrong => self.wrong += 1,
            Verdict::Unscored => self.unscored += 1,
        }
        let (sentence, source) = (case.said(), case.source.clone());
        self.failures.push(Failure { verdict, sentence, source, reply: reply.text.clone(), differences });
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "== {}, {}: {} of {}", self.set, self.by, self.right, self.total)?;
        if let Some(Bill { commands, usage: Usage { requests, cost_usd, .. } }) = self.claude {
            let each = cost_usd / f64::from(commands);
            writeln!(
                f,
                "Claude: {commands} commands, {requests} requests, ${cost_usd:.4} in all, ${each:.6} per command"
            )?;
        }
        for Failure { verdict, sentence, source, reply, differences } in &self.failures {
            let verdict = format!("{verdict:?}").to_lowercase();
            writeln!(f, "{verdict}: {sentence}  ({source})\n    reply: {reply}")?;
            differences.iter().take(MOST_DIFFERENCES).try_for_each(|difference| writeln!(f, "    {difference}"))?;
            if differences.len() > MOST_DIFFERENCES {
                writeln!(f, "    and {} more", differences.len() - MOST_DIFFERENCES)?;
            }
        }
        Ok(())
    }
}

pub(crate) fn table(scores: &[Score]) -> String {
    let width = scores.iter().map(|score| score.set.chars().count()).max().unwrap_or(0).max("Set".len());
    let row = |Score { set, by, total, right, asked, questions, missed, wrong, .. }: &Score| {
        let share = 100.0 * *right as f64 / (*total).max(1) as f64;
        format!(
            "\n{set:width$}  {by:12}  {total:>9}  {right:>5}  {asked:>5}  {missed:>6}  {wrong:>5}  {questions:>9}  {share:>5.1}%"
        )
    };
    let heading = format!("{:width$}  {:12}  Sentences  Right  Asked  Missed  Wrong  Questions   Score", "Set", "By");
    scores.iter().map(row).fold(heading, |table, row| table + &row)
}
