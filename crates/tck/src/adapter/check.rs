//! Trying each request on an adapter, for its author.

use std::fmt;
use std::sync::Arc;

use cukeproof_text::escape_lines;

use crate::claims::Gate;
use crate::evaluation::Request;
use crate::subject::{EventKind, Reach};
use crate::suite::Suite;
use crate::value::{FlagType, same, show};
use crate::worker::Worker;
use crate::world::RunContext;
use crate::{BoxError, Error, Limit, Tck, World};

/// Defaults that a JSON library would round, retype or garble.
const DEFAULTS: [(FlagType, &str); 6] = [
    (FlagType::Boolean, "true"),
    (FlagType::String, "\"é\n😀"),
    (FlagType::Integer, "-7"),
    (FlagType::Integer, "9007199254740991"),
    (FlagType::Float, "0.1"),
    (FlagType::Object, r#"{"list": [1, 2.5, "3", false], "object": {"a": ""}}"#),
];

/// What came of [`Tck::check_adapter`]. It displays as a line for each thing tried.
#[derive(Debug)]
pub struct AdapterCheck {
    /// Each with what went wrong, if anything.
    trials: Vec<(String, Option<String>)>,
}

impl AdapterCheck {
    /// Whether everything worked.
    pub fn is_sound(&self) -> bool {
        self.trials.iter().all(|(_, fault)| fault.is_none())
    }
}

impl fmt::Display for AdapterCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.trials.iter().try_for_each(|(name, fault)| match fault {
            None => writeln!(f, "ok     {}", escape_lines(name)),
            Some(fault) => writeln!(f, "wrong  {}: {}", escape_lines(name), escape_lines(fault)),
        })
    }
}

#[derive(Clone, Copy)]
enum Trial {
    Status,
    Default(FlagType, &'static str),
    Events,
    Update,
    Lifecycle,
    Unavailable,
}

impl Tck {
    /// Sends the adapter each request that the claimed capabilities call for, and says which it gets wrong. It runs no
    /// scenario, and writes no report.
    ///
    /// # Errors
    /// When the adoption or suite is refused, or the adapter or the backend does not start.
    pub fn check_adapter(&self) -> Result<AdapterCheck, Error> {
        let sdk = self.under_test.sdk(self.limits)?;
        let gate = Gate { claims: &self.claims, sdk: &sdk };
        self.check(&gate)?;
        let (shared, _lock) = self.open(&Suite::load(&self.sources)?)?;

        let mut trials = vec![Trial::Status];
        trials.extend(DEFAULTS.map(|(flag_type, text)| Trial::Default(flag_type, text)));
        let claimed = [
            ("@events", Trial::Events),
            ("@flag-changes", Trial::Update),
            ("@lifecycle", Trial::Lifecycle),
            ("@unavailable", Trial::Unavailable),
        ];
        trials.extend(claimed.into_iter().filter(|(tag, _)| gate.declares(tag)).map(|(_, trial)| trial));

        let mut results = vec![(format!("start: {} {}, in {}", sdk.sdk.name, sdk.sdk.version, sdk.language), None)];
        results.extend(trials.into_iter().map(|trial| (trial.name(), trial.run(&shared).err())));
        results.push(("end with its input".to_owned(), shared.subjects.close().err().map(|it| it.to_string())));
        shared.backend.close().map_or(Ok(AdapterCheck { trials: results }), |message| Err(Error::Backend { message }))
    }
}

impl Trial {
    fn name(self) -> String {
        match self {
            Self::Status => "register, status, release".to_owned(),
            Self::Default(flag_type, text) => {
                format!("evaluate a missing flag as {flag_type:?}, with the default {text:?}")
            }
            Self::Events => "listen, events".to_owned(),
            Self::Update => "follow a change of the flags".to_owned(),
            Self::Lifecycle => "shutdown".to_owned(),
            Self::Unavailable => "register with no backend".to_owned(),
        }
    }

    fn run(self, shared: &Arc<RunContext>) -> Result<(), String> {
        shared.backend.reset()?;
        shared.subjects.prepare().map_err(|error| error.to_string())?;
        let worker = Worker::new(World::new(Arc::clone(shared))).map_err(|error| error.to_string())?;
        // Each request has a limit of its own.
        let limit = 2 * (shared.limits.get(Limit::Ready) + shared.limits.get(Limit::Step));
        let tried = worker.run(limit, move |world| Box::pin(self.perform(world)));
        let released = worker.run(limit, |world| Box::pin(world.tear_down()));
        tried.and(released).map_err(|failure| failure.message)
    }

    async fn perform(self, world: &mut World) -> Result<(), BoxError> {
        if matches!(self, Self::Unavailable) {
            return world.register(Reach::ClosedPort).await.map(drop);
        }
        world.register_ready().await?;
        match self {
            Self::Status | Self::Unavailable => Ok(()),
            Self::Default(flag_type, text) => {
                let default = flag_type.parse(text)?;
                world.request = Some(Request { key: "missing-flag".to_owned(), flag_type, default: default.clone() });
                let evaluation = world.evaluate().await?;
                let value = &evaluation.details.value;
                if !same(value, &default) {
                    return Err(format!("it came back as {}", show(value)).into());
                }
                if evaluation.details.is_error() { Ok(()) } else { Err("the reply has no `errorCode`".into()) }
            }
            Self::Events => {
                let subject = world.subject()?;
                let kinds = [EventKind::Ready, EventKind::Error, EventKind::Stale, EventKind::Change];
                kinds.into_iter().try_for_each(|kind| subject.listen(kind))?;
                subject.events().map(drop)
            }
            Self::Update => world.subject()?.follow_change(),
            Self::Lifecycle => world.subject()?.shut_down(),
        }
    }
}
