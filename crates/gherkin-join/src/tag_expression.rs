use std::str::FromStr;

use gherkin::tagexpr::TagOperation;

/// Parsing and evaluating both recurse.
const MAX_OPERATORS: usize = 500;
/// The parser backtracks, so its time doubles with each open bracket.
const MAX_DEPTH: usize = 16;

/// A Cucumber tag expression, such as `@smoke and not (@slow or @wip)`. An empty one matches everything.
///
/// ```
/// let expression: cukeproof_gherkin_join::TagExpression = "@object and not @events".parse()?;
/// assert!(expression.matches(["@object", "@variants"]));
/// assert!(!expression.matches(["@object", "@events"]));
/// # Ok::<(), cukeproof_gherkin_join::TagExpressionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TagExpression(Option<TagOperation>);

/// Why some text is not a [`TagExpression`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TagExpressionError {
    /// It breaks the grammar.
    #[error("not a tag expression from column {column}: write tags with their `@`, and join them with and, or, not")]
    #[non_exhaustive]
    Syntax {
        /// Where the parser stopped, from 1.
        column: usize,
    },
    /// It is past a limit.
    #[error("the tag expression has more than {MAX_OPERATORS} operators or {MAX_DEPTH} levels of brackets")]
    TooLarge,
}

impl FromStr for TagExpression {
    type Err = TagExpressionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.is_empty() {
            return Ok(Self(None));
        }
        let operators: usize = ["and", "or", "not"].iter().map(|word| text.matches(word).count()).sum();
        let mut depths = text.chars().scan(0usize, |depth, c| {
            *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            Some(*depth)
        });
        if operators > MAX_OPERATORS || depths.any(|depth| depth > MAX_DEPTH) {
            return Err(TagExpressionError::TooLarge);
        }
        match text.parse::<TagOperation>() {
            Ok(operation) => Ok(Self(Some(operation))),
            Err(error) => Err(TagExpressionError::Syntax { column: error.location.column }),
        }
    }
}

impl TagExpression {
    /// Whether a scenario with these tags, each with its `@`, is selected.
    pub fn matches<'a>(&self, tags: impl IntoIterator<Item = &'a str>) -> bool {
        let tags: Vec<_> = tags.into_iter().collect();
        self.0.as_ref().is_none_or(|operation| evaluate(operation, &tags))
    }
}

fn evaluate(operation: &TagOperation, tags: &[&str]) -> bool {
    match operation {
        TagOperation::And(left, right) => evaluate(left, tags) && evaluate(right, tags),
        TagOperation::Or(left, right) => evaluate(left, tags) || evaluate(right, tags),
        TagOperation::Not(inner) => !evaluate(inner, tags),
        TagOperation::Tag(name) => tags.iter().any(|tag| tag.strip_prefix('@') == Some(name)),
    }
}
