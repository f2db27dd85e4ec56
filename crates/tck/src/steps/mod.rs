//! Step definitions, and matching a step's text to them.

mod args;
mod checks;
mod context;
mod provider;

use std::sync::Arc;
use std::time::Duration;

pub use args::StepArgs;
use cucumber_expressions::{Expression, SingleExpression};
use cukeproof_messages::PickleStep;
use regex::Regex;

use crate::controller::GRACE;
use crate::limits::Limits;
use crate::sandbox::LocalFuture;
use crate::{BoxError, ConfigError, Limit, World};

type StepResult = Result<(), BoxError>;

pub(crate) type Body = Arc<dyn for<'a> Fn(&'a mut World, StepArgs) -> LocalFuture<'a, ()> + Send + Sync>;

/// A Cucumber expression and the code that it stands for.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) expression: String,
    pub(crate) body: Body,
    /// The limit on what it waits for.
    limit: Limit,
}

impl Definition {
    pub(crate) fn new(
        expression: impl Into<String>,
        body: impl AsyncFn(&mut World, &StepArgs) -> StepResult + Send + Sync + 'static,
    ) -> Self {
        let body = Arc::new(body);
        let body: Body = Arc::new(move |world, args| {
            let body = Arc::clone(&body);
            Box::pin(async move { body(world, &args).await })
        });
        Self { expression: expression.into(), body, limit: Limit::Step }
    }

    fn waiting(self, limit: Limit) -> Self {
        Self { limit, ..self }
    }

    /// How long the step may take. One that waits gets time beyond the wait, to finish and say what it saw.
    pub(crate) fn budget(&self, args: &StepArgs, limits: &Limits) -> Duration {
        let step = limits.get(Limit::Step);
        match (args.within(), self.limit) {
            (Some(within), _) => within + step,
            (None, Limit::Step) => step,
            (None, limit) => limits.get(limit) + GRACE + step,
        }
    }
}

/// The suite's definitions and then the adopter's, ready to match.
pub(crate) struct Glue(Vec<Pattern>);

struct Pattern {
    definition: Definition,
    regex: Regex,
    parameter_types: Vec<String>,
}

impl Glue {
    pub(crate) fn new(adopters: &[Definition]) -> Result<Self, ConfigError> {
        let all = [provider::definitions(), context::definitions(), checks::definitions(), adopters.to_vec()];
        all.into_iter().flatten().map(Pattern::new).collect::<Result<_, _>>().map(Self)
    }

    /// Each definition that fits the step, with the arguments that it takes from it.
    pub(crate) fn matches(&self, step: &PickleStep) -> Vec<(&Definition, StepArgs)> {
        self.0.iter().filter_map(|pattern| Some((&pattern.definition, pattern.apply(step)?))).collect()
    }
}

impl Pattern {
    fn new(definition: Definition) -> Result<Self, ConfigError> {
        let expression = definition.expression.as_str();
        let refuse = |message: String| ConfigError::StepExpression { expression: expression.to_owned(), message };
        let regex = Expression::regex(expression).map_err(|error| refuse(error.to_string()))?;
        let parts = Expression::parse(expression).map_err(|error| refuse(error.to_string()))?;
        let parameter_types = parts.iter().filter_map(|part| match part {
            SingleExpression::Parameter(parameter) => Some(parameter.input.to_string()),
            _ => None,
        });
        Ok(Self { parameter_types: parameter_types.collect(), regex, definition })
    }

    fn apply(&self, step: &PickleStep) -> Option<StepArgs> {
        let captures = self.regex.captures(&step.text)?;
        // `{string}` has a group for each kind of quote, and only one of them takes part.
        let found = captures.iter().skip(1).flatten().map(|group| group.as_str());
        let values = found.zip(&self.parameter_types).map(|(text, type_name)| match type_name.as_str() {
            "string" => text.replace("\\\"", "\"").replace("\\'", "'"),
            _ => text.to_owned(),
        });
        Some(StepArgs::new(values.collect(), step.clone()))
    }
}
