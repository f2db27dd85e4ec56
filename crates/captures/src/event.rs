use std::time::Duration;

use cukeproof_rollup::Status;

use crate::call::Phase;

/// One row of a [`Sequence`](crate::Sequence). A number is a place in its `calls`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A step begins.
    Step(Bar),
    /// A check is made.
    Assertion(Box<Assertion>),
    /// The capture remarks on something.
    Note(String),
    /// A call is made.
    Request(usize),
    /// A call is answered.
    Response(usize),
    /// What follows, up to the matching [`Event::LoopEnd`], happened once for each of these calls.
    Loop(Vec<usize>),
    /// The innermost loop ends.
    LoopEnd,
    /// The calls that follow belong to this row of a table.
    Row(String),
    /// A phase begins.
    Phase(Phase),
}

/// The start of a step, across a diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bar {
    /// Its keyword and text.
    pub label: String,
    /// How it went, if that is known.
    pub status: Option<Status>,
    /// The phase that it begins or continues.
    pub phase: Option<Phase>,
    /// Whether it is a hook, which has a bar only if something happened in it.
    pub is_hook: bool,
}

/// One check that a test made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assertion {
    /// What was checked.
    pub text: String,
    /// Passed or failed.
    pub status: Status,
    /// Why it failed.
    pub message: Option<String>,
    /// Where it failed.
    pub stack_trace: Option<String>,
    /// When it was made, as the time since 1970-01-01 UTC.
    pub at: Option<Duration>,
    /// The step that made it.
    pub step: Option<usize>,
}
