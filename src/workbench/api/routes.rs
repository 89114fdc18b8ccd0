//! Reads each route's request, and hands it to the file that answers it.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::cache::Cache;
use super::draft::Draft;
use super::jobs::Jobs;
use super::opened::Opened;
use super::pace::Pace;
use super::{
    Given, batch, edit, export, import, inspect, method, report, samples, solve, steps, workbook,
};
use crate::base::{Budget, Error, limits};

/// The workbench's interface, for `bindings/wasm`. It is no stable part of the library.
pub struct Workbench {
    given: Option<Draft>,
    fingerprint: String,
    cache: Cache,
    jobs: Jobs,
}

enum Refusal {
    NoRoute,
    /// What no page would send.
    Malformed(String),
    Error(Error),
    Gone,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

#[derive(Deserialize)]
struct Start {
    #[serde(default)]
    brief: bool,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Job {
    job: String,
}

#[derive(Deserialize)]
struct Open {
    draft: Draft,
}

#[derive(Deserialize)]
struct About {
    problem: String,
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|cause| {
        let message = format!("cannot read the request: {cause}");
        // A value of the wrong kind may be what a user typed.
        match cause.is_data() && serde_json::from_slice::<serde::de::IgnoredAny>(body).is_ok() {
            true => Error::input(message).into(),
            false => Refusal::Malformed(message),
        }
    })
}

impl Default for Workbench {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Workbench {
    /// Answers on this thread. Long work asks `is_stopped` often, which may itself ask for `progress`.
    pub fn call(&self, route: &str, body: &str, is_stopped: fn() -> bool) -> String {
        self.answer(route, body.as_bytes(), &Budget::polling(is_stopped)).1.to_string()
    }

    pub(in crate::workbench) fn new(given: Option<Given>) -> Self {
        let (given, fingerprint, held) = match given {
            Some(Given { draft, fingerprint, held }) => (Some(draft), fingerprint, held),
            None => Default::default(),
        };
        let jobs = Jobs::new(Duration::from_secs(limits::JOB_SECONDS));
        Self { given, fingerprint, cache: Cache::new(held, limits::OPEN_BYTES), jobs }
    }

    /// The HTTP status, and the answer. The budget is spent once nobody waits for them.
    pub(in crate::workbench) fn answer(
        &self,
        route: &str,
        body: &[u8],
        budget: &Budget,
    ) -> (u16, Value) {
        let (status, mut answer) = match self.route(route, body, budget) {
            Ok(answer) => (200, answer),
            Err(Refusal::NoRoute) => {
                (404, json!({"errors": [{"message": "there is no such route"}]}))
            }
            Err(Refusal::Malformed(why)) => (400, json!({"errors": [{"message": why}]})),
            Err(Refusal::Error(error)) => (200, json!({"errors": error.json()})),
            Err(Refusal::Gone) => {
                let message = "the server no longer has this problem, so it must be opened again";
                (200, json!({"errors": [{"message": message}], "isGone": true}))
            }
        };
        quote_large_integers(&mut answer);
        (status, answer)
    }

    fn route(&self, route: &str, body: &[u8], budget: &Budget) -> Result<Value, Refusal> {
        let problem = || -> Result<Arc<Opened>, Refusal> {
            self.cache.find(&parse::<About>(body)?.problem).ok_or(Refusal::Gone)
        };
        Ok(match route {
            "start" => parse(body).map(|Start { brief }| self.start(brief))?,
            "sample" => json!({"draft": samples::draft(&parse::<Named>(body)?.name)?}),
            "import" => import::answer(parse(body)?)?,
            "open" => {
                json!({"view": self.cache.open_within(&parse::<Open>(body)?.draft, budget)?.view})
            }
            "edit" => edit::answer(parse(body)?, &self.cache)?,
            "export" => export::answer(parse(body)?, &self.cache, limits::EXPORTED_BYTES)?,
            "steps" => steps::answer(parse(body)?, &*problem()?, Pace::USUAL, budget)?,
            "table" => inspect::table(parse(body)?, &*problem()?)?,
            "reduce" => inspect::reduce(parse(body)?, &*problem()?)?,
            "batch" => batch::answer(parse(body)?, &*problem()?, Pace::USUAL, budget)?,
            "solve" | "count" => {
                let work = if route == "solve" { solve::solve } else { solve::count };
                parse::<solve::Request>(body)?.run(work, &*problem()?, &self.jobs, budget)?
            }
            "workbook" => workbook::answer(parse(body)?)?,
            "progress" => report::progress(self.jobs.history(&parse::<Job>(body)?.job).as_deref()),
            "stop" => {
                self.jobs.stop(&parse::<Job>(body)?.job);
                json!({})
            }
            _ => return Err(Refusal::NoRoute),
        })
    }

    fn start(&self, is_brief: bool) -> Value {
        json!({
            "given": self.given,
            "fingerprint": self.fingerprint,
            "samples": if is_brief { samples::named() } else { samples::listed().clone() },
            "limits": {
                "textBytes": limits::DRAFT_BYTES,
                "seconds": limits::JOB_SECONDS,
                "steps": limits::SHOWN_STEPS,
                "tableRows": limits::TABLE_ROWS,
                "reducedRules": limits::REDUCED_RULES,
            },
            "local": method::local_defaults(),
        })
    }
}

/// JavaScript would round them.
fn quote_large_integers(value: &mut Value) {
    match value {
        Value::Number(number) if number.as_i128().is_some_and(|it| it.abs() > 1 << 53) => {
            *value = number.to_string().into();
        }
        Value::Array(items) => items.iter_mut().for_each(quote_large_integers),
        Value::Object(members) => members.values_mut().for_each(quote_large_integers),
        _ => {}
    }
}
