use std::fmt;

/// The kind of a [`Flaw`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FlawKind {
    /// An id resolves to nothing.
    DanglingId,
    /// An id is declared again with other content.
    ReusedId,
    /// A step has two results in one attempt. The worse one counts.
    RepeatedResult,
    /// The run or a run hook started and has no result.
    Unfinished,
    /// A skipped scenario has a step with an unknown result, which may be the failure that caused the skip.
    UnknownResult,
    /// A line was passed over that may have been a message, or the end of the stream cannot be unpacked.
    LostMessage,
    /// The stream does not have the digest that its envelope gives it.
    WrongDigest,
    /// An attempt has two ends.
    RepeatedEnd,
    /// An attempt's `willBeRetried` contradicts the attempts that follow it.
    RetryFlag,
    /// In a merged stream, some scenarios have a result for each step, and others one for all their steps.
    MixedDetail,
}

/// A way in which a stream's messages do not fit together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    /// The kind of flaw.
    pub kind: FlawKind,
    /// What is wrong in its first instance.
    pub message: String,
    /// The line of its first instance.
    pub line: Option<u64>,
    /// How many instances there are.
    pub count: u64,
    /// Whether a result may be lost or misplaced, so that the run is `incomplete` at best.
    pub hides_results: bool,
    /// Instances with one subject are folded together.
    pub(crate) subject: &'static str,
}

impl Flaw {
    /// Whether it shows only that the runner stopped before its end.
    pub fn is_early_end(&self) -> bool {
        self.kind == FlawKind::Unfinished && self.subject != "run hook"
    }
}

#[derive(Debug, Default)]
pub(crate) struct Flaws(Vec<Flaw>);

impl Flaws {
    pub fn as_slice(&self) -> &[Flaw] {
        &self.0
    }

    pub fn as_mut_slice(&mut self) -> &mut [Flaw] {
        &mut self.0
    }

    pub fn note(
        &mut self,
        kind: FlawKind,
        subject: &'static str,
        line: impl Into<Option<u64>>,
        message: impl FnOnce() -> String,
    ) -> &mut Flaw {
        let known = self.0.iter().position(|flaw| (flaw.kind, flaw.subject) == (kind, subject));
        let index = known.unwrap_or_else(|| {
            self.0.push(Flaw { kind, message: message(), line: line.into(), count: 0, hides_results: false, subject });
            self.0.len() - 1
        });
        self.0[index].count += 1;
        &mut self.0[index]
    }

    /// `field` holds an id that no `target` has.
    pub fn dangling(&mut self, field: &'static str, target: &str, id: &impl AsRef<str>, line: u64) -> &mut Flaw {
        self.note(FlawKind::DanglingId, field, line, || {
            format!("`{field}` is {}, but no {target} has that id", Quoted(id))
        })
    }

    pub fn reused(&mut self, thing: &'static str, id: &impl AsRef<str>, line: u64) -> &mut Flaw {
        self.note(FlawKind::ReusedId, thing, line, || {
            format!("the {thing} id {} is declared again with other content", Quoted(id))
        })
    }
}

/// An id in quotes, cut short if it is absurdly long.
struct Quoted<'a, T>(&'a T);

impl<T: AsRef<str>> fmt::Display for Quoted<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{:.100}\"", self.0.as_ref())
    }
}
