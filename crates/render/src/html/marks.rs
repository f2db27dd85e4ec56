use cukeproof_rollup::{CapabilityState, Counts, Outcome, Standing, Status};
use cukeproof_verify::{SignatureState, Verdict};
use maud::{Markup, Render, html};

use super::grouped;

/// A colour, as a class that sets `--tone` and `--wash`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Warn,
    Odd,
    Muted,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Tone::Good => "good",
            Tone::Bad => "bad",
            Tone::Warn => "warn",
            Tone::Odd => "odd",
            Tone::Muted => "muted",
        }
    }
}

/// How a state is shown: always a sign or a word, and never a colour alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Look {
    pub tone: Tone,
    pub sign: &'static str,
    pub word: &'static str,
}

impl Look {
    pub const FLAKY: Look = Look::new(Tone::Warn, "↻", "passed on a retry");
    pub const ABSENT: Look = Look::new(Tone::Muted, "○", "not in the run");
    pub const EXTENSION: Look = Look::new(Tone::Muted, "+", "extension");
    pub const QUARANTINED: Look = Look::new(Tone::Odd, "⚑", "quarantined");
    pub const NOT_COUNTED: Look = Look::new(Tone::Odd, "⊘", "not counted");

    pub const fn new(tone: Tone, sign: &'static str, word: &'static str) -> Look {
        Look { tone, sign, word }
    }

    /// The sign in a disc, which a screen reader says as the word.
    pub fn mark(self) -> impl Render + use<> {
        Mark(self)
    }

    /// The sign and the word on a tinted ground.
    pub fn pill(self) -> Markup {
        html! { span class={ "pill " (self.tone.class()) } { span aria-hidden="true" { (self.sign) " " } (self.word) } }
    }
}

/// Every step has one, so it writes straight into the page. A look's texts are ours, and need no escaping.
struct Mark(Look);

impl Render for Mark {
    fn render_to(&self, out: &mut String) {
        let Look { tone, sign, word } = self.0;
        out.extend([r#"<span class="mark "#, tone.class(), r#"" role="img" title=""#, word, r#"">"#, sign, "</span>"]);
    }
}

impl From<Status> for Look {
    fn from(status: Status) -> Look {
        match status {
            Status::Passed => Look::new(Tone::Good, "✓", "passed"),
            Status::Skipped => Look::new(Tone::Muted, "–", "skipped"),
            Status::Failed => Look::new(Tone::Bad, "✕", "failed"),
            Status::Pending => Look::new(Tone::Warn, "…", "pending"),
            Status::Undefined => Look::new(Tone::Warn, "?", "undefined"),
            Status::Ambiguous => Look::new(Tone::Warn, "≡", "ambiguous"),
            Status::Incomplete => Look::new(Tone::Odd, "!", "incomplete"),
            Status::NotRun => Look::new(Tone::Muted, "○", "not run"),
            _ => Look::new(Tone::Odd, "~", "unknown"),
        }
    }
}

impl From<Outcome> for Look {
    fn from(outcome: Outcome) -> Look {
        match outcome {
            Outcome::Passed => Status::Passed.into(),
            Outcome::Failed => Status::Failed.into(),
            Outcome::Partial => Look::new(Tone::Warn, "◐", "partial"),
            Outcome::Empty => Look::new(Tone::Muted, "○", "empty"),
            _ => Status::Incomplete.into(),
        }
    }
}

impl From<CapabilityState> for Look {
    fn from(state: CapabilityState) -> Look {
        match state {
            CapabilityState::Passed => Status::Passed.into(),
            CapabilityState::Failed => Status::Failed.into(),
            CapabilityState::KnownDeviation => Look::new(Tone::Warn, "△", "known deviation"),
            CapabilityState::NotDeclared => Look::new(Tone::Muted, "–", "not declared"),
            CapabilityState::NotApplicable => Look::new(Tone::Muted, "∅", "not applicable"),
            _ => Look::new(Tone::Odd, "?", "unexamined"),
        }
    }
}

impl From<Standing> for Look {
    fn from(standing: Standing) -> Look {
        match standing {
            Standing::Passed => Status::Passed.into(),
            Standing::Failed => Status::Failed.into(),
            Standing::KnownDeviation => CapabilityState::KnownDeviation.into(),
            Standing::NotDeclared => CapabilityState::NotDeclared.into(),
            Standing::NotApplicable => CapabilityState::NotApplicable.into(),
            Standing::UnexplainedSkip => Look::new(Tone::Bad, "!", "skipped though declared"),
            Standing::UndeclaredRan => Look::new(Tone::Odd, "!", "ran undeclared"),
            _ => Look::new(Tone::Odd, "?", "no answer"),
        }
    }
}

impl From<Verdict> for Look {
    fn from(verdict: Verdict) -> Look {
        match verdict {
            Verdict::Passed => Status::Passed.into(),
            Verdict::KnownDeviations => Look::new(Tone::Warn, "△", "known deviations"),
            Verdict::Failed => Status::Failed.into(),
            _ => Look::new(Tone::Odd, "⊘", "invalid"),
        }
    }
}

impl From<SignatureState> for Look {
    fn from(state: SignatureState) -> Look {
        let (tone, sign) = match state {
            SignatureState::Verified => (Tone::Good, "✓"),
            SignatureState::Invalid => (Tone::Bad, "✕"),
            SignatureState::Absent => (Tone::Muted, "–"),
            _ => (Tone::Warn, "?"),
        };
        Look::new(tone, sign, state.phrase())
    }
}

/// Each status that occurs, with how often.
pub(crate) fn present(counts: Counts) -> impl Iterator<Item = (Status, usize)> {
    Status::ALL.iter().map(move |status| (*status, counts.of(*status))).filter(|(_, count)| *count > 0)
}

/// The counts in words: `44 passed  5 skipped  1 failed`.
pub(crate) fn tally(counts: Counts) -> Markup {
    html! {
        span.tally {
            @for (status, count) in present(counts) {
                @let look = Look::from(status);
                span class=(look.tone.class()) { (grouped(count)) " " (look.word) } " "
            }
        }
    }
}

/// The counts as shares of a line. It is decoration: put the words beside it.
pub(crate) fn bar(counts: Counts) -> Markup {
    html! {
        span.bar aria-hidden="true" {
            @for (status, count) in present(counts) {
                i class=(Look::from(status).tone.class()) style={ "flex:" (count) } {}
            }
        }
    }
}
