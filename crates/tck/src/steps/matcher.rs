use cucumber_expressions::{Expression, SingleExpression};
use cukeproof_messages::PickleStep;
use regex::Regex;

use super::args::StepArgs;
use super::definition::Definition;
use super::{checks, context, events, lifecycle, provider, status};
use crate::ConfigError;

/// The suite's definitions and then the adopter's, ready to match.
pub(crate) struct StepMatcher(Vec<Pattern>);

struct Pattern {
    definition: Definition,
    regex: Regex,
    parameter_types: Vec<String>,
}

impl StepMatcher {
    pub(crate) fn new(adopters: &[Definition]) -> Result<Self, ConfigError> {
        let all = [
            provider::definitions(),
            context::definitions(),
            checks::definitions(),
            status::definitions(),
            events::definitions(),
            lifecycle::definitions(),
            adopters.to_vec(),
        ];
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
