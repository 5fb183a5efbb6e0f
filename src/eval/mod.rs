//! Scores sets of labelled sentences by what they really do to a home, for the bridge and for Assist.
//! It replaces the whole home, so it works only on a Home Assistant with the `demo_home` component, or on the simulator.

mod case;
mod contender;
mod conversations;
mod datasets;
mod expect;
mod find;
mod intents;
mod report;
pub(crate) mod simulator;
mod slurp;
mod stage;

pub(crate) use case::Set;
pub(crate) use contender::{Bridge, Contender};
pub(crate) use find::find;
pub(crate) use report::{Score, table};
pub(crate) use stage::Stage;

use crate::error::Result;
use case::Reply;
use expect::{Judgement, Verdict};

/// Gives each sentence a fresh home and a fresh conversation. `done` is called after each.
pub(crate) async fn score(set: &Set, contender: &Contender, stage: &mut Stage, done: impl Fn()) -> Result<Score> {
    let mut score = Score::new(&set.name, contender.name());
    for case in &set.cases {
        match stage.set_up(&case.home).await? {
            Ok(()) => {
                let before = contender.prepare(case, stage).await?;
                let reply = contender.say(case, stage).await?;
                let after = contender.observe(case, stage).await?;
                score.charge(reply.claude);
                score.add(case, &reply, case.expect.judge(&before, &after, &reply));
            }
            Err(refusal) => {
                let differences = vec![format!("its home did not load: {refusal}")];
                score.add(case, &Reply::default(), Judgement { verdict: Verdict::Unscored, differences });
            }
        }
        done();
    }
    Ok(score)
}
