//! Captured lines that are no calls: steps, assertions, rows, phases and notes.

use std::sync::LazyLock;

use cukeproof_rollup::Status;
use regex::Regex;

use crate::call::Phase;
use crate::event::{Assertion, Bar, Event};
use crate::lines::{Fault, Fields, Time};

/// A PlantUML note, with its text after the colon or on the lines before `end note`.
static NOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^[hr]?note [^:\n]*[:\n](.*?)(?:\n *end ?[hr]?note.*)?$").expect("a valid pattern")
});
static STYLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"</?(?:color|size|back|font|b|i|u)(?:[: ][^>]*)?>").expect("a valid pattern"));

/// What a line's `kind`, or a marker's `markerKind`, says that it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MarkerKind {
    Step,
    Assertion,
    Row,
    Phase,
    Custom,
}

impl MarkerKind {
    /// None for a request or response.
    pub fn of(fields: &Fields) -> Result<Option<MarkerKind>, Fault> {
        let (kind, marker_kind) = (fields.word("kind")?, fields.word("markerKind")?);
        let is_marker = kind == "marker" || (!marker_kind.is_empty() && fields.text("serviceName")?.is_none());
        Ok(match if is_marker { &*marker_kind } else { &*kind } {
            "step" => Some(MarkerKind::Step),
            "assertion" => Some(MarkerKind::Assertion),
            "row" if is_marker => Some(MarkerKind::Row),
            "phase" if is_marker => Some(MarkerKind::Phase),
            _ => is_marker.then_some(MarkerKind::Custom),
        })
    }

    /// None for the line that closes a pair, and for a note with nothing in it.
    pub fn event(self, fields: &Fields, at: Option<Time>) -> Result<Option<Event>, Fault> {
        if fields.get("markerEnd")? == Some(true) {
            return Ok(None);
        }
        let (own_text, drawn) = (fields.text("text")?, fields.text("plantUml")?.map(|it| note_text(&it)));
        let is_only_drawn = own_text.is_none() && drawn.is_some();
        let text = own_text.or(drawn);
        Ok(match self {
            MarkerKind::Step => {
                let keyword = fields.text("keyword")?.map(|keyword| format!("{} ", keyword.trim()));
                let label = keyword.unwrap_or_default() + text.as_deref().unwrap_or("(step)");
                Some(Event::Step(Bar { label, status: None, phase: fields.phase()?, is_hook: false }))
            }
            MarkerKind::Assertion => {
                let text = text.unwrap_or_else(|| "(assertion)".to_owned());
                let (sign, rest) = without_sign(&text);
                let (check, detail) = rest.split_once('\n').filter(|_| is_only_drawn).unzip();
                let message = fields.text("message")?.or(detail.map(str::to_owned));
                // A drawing that says neither is no evidence of a pass.
                Some(match sign.into_iter().chain(fields.get("passed")?).min().or((!is_only_drawn).then_some(true)) {
                    Some(passed) => Event::Assertion(Box::new(Assertion {
                        text: check.unwrap_or(rest).to_owned(),
                        status: if passed { Status::Passed } else { Status::Failed },
                        message,
                        stack_trace: None,
                        at,
                        step: None,
                    })),
                    None => Event::Note(text),
                })
            }
            MarkerKind::Row => Some(Event::Row(text.unwrap_or_else(|| "(row)".to_owned()))),
            MarkerKind::Phase => Some(Event::Phase(fields.phase()?.unwrap_or(Phase::Action))),
            MarkerKind::Custom => text.map(Event::Note),
        })
    }
}

/// What a fragment of PlantUML says, if it is a note. Anything else stays as it is written.
fn note_text(fragment: &str) -> String {
    match NOTE.captures(fragment.trim()) {
        Some(note) => STYLE.replace_all(&note[1], "").replace("\\n", "\n").trim().to_owned(),
        None => fragment.trim().to_owned(),
    }
}

/// Whether a check's text opens with a tick or a cross, and the rest of it.
fn without_sign(text: &str) -> (Option<bool>, &str) {
    let signs = [(true, ['✓', '✔', '✅']), (false, ['✗', '✘', '✕'])];
    let found = signs.iter().find_map(|(passed, signs)| Some((Some(*passed), text.strip_prefix(signs)?.trim_start())));
    found.unwrap_or((None, text))
}
