use std::fmt;

use cukeproof_compare::{Column, Uncounted};
use cukeproof_verify::{Completeness, Verdict};
use maud::html;

use super::labels::reason_look;
use crate::html::{Look, Tone};

const LABEL: &str = "OpenFeature conformance";
const PADDING: usize = 7;

/// A report's verdict, and whether its completeness is proven. It displays as an SVG image.
///
/// It holds no text from the report, and no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Badge {
    look: Look,
    completeness: Option<Completeness>,
}

impl Badge {
    /// The badge for a [`Verification`](cukeproof_verify::Verification)'s verdict and completeness.
    pub fn new(verdict: Verdict, completeness: Completeness) -> Self {
        Badge { look: verdict.into(), completeness: Some(completeness).filter(|_| verdict != Verdict::Invalid) }
    }

    /// What it says, for an image's `alt`.
    pub fn text(&self) -> String {
        let completeness = self.completeness.map(|it| format!(", completeness {it}")).unwrap_or_default();
        format!("{LABEL}: {}{completeness}", self.look.word)
    }

    /// Each part's text and ground. White on any of them has a contrast of 4.5 or more.
    fn parts(&self) -> Vec<(String, &'static str)> {
        let ground = match self.look.tone {
            Tone::Good => "#1a7f42",
            Tone::Bad => "#c0262d",
            Tone::Warn => "#9a6700",
            Tone::Odd => "#7440b8",
            Tone::Muted => "#69727f",
        };
        let completeness = self.completeness.map(|completeness| {
            let ground = if completeness == Completeness::Proven { "#1d5bc6" } else { "#69727f" };
            (format!("completeness {completeness}"), ground)
        });
        [(LABEL.to_owned(), "#3d444d"), (self.look.word.to_owned(), ground)].into_iter().chain(completeness).collect()
    }
}

impl From<&Column> for Badge {
    fn from(report: &Column) -> Self {
        Badge::new(report.verdict, report.completeness)
    }
}

impl From<&Uncounted> for Badge {
    fn from(input: &Uncounted) -> Self {
        Badge { look: reason_look(input.reason), completeness: None }
    }
}

impl fmt::Display for Badge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut width = 0;
        let mut parts = Vec::new();
        for (text, ground) in self.parts() {
            let (x, length) = (width, text_width(&text));
            width += length + 2 * PADDING;
            parts.push(html! {
                rect x=(x) width=(length + 2 * PADDING) height="20" fill=(ground) {}
                text x=(x + PADDING) y="14" textLength=(length) fill="#fff" { (text) }
            });
        }
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height="20" role="img" aria-label=(self.text()) {
                title { (self.text()) }
                clipPath id="round" { rect width=(width) height="20" rx="3" {} }
                g clip-path="url(#round)" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" {
                    @for part in parts { (part) }
                }
            }
        };
        writeln!(f, "{}", svg.0)
    }
}

/// About its width in Verdana at 11 pixels. `textLength` fits any other font to that.
fn text_width(text: &str) -> usize {
    let tenths = text.chars().map(|letter| match letter {
        'i' | 'l' => 30,
        ' ' | 'f' | 't' | 'r' => 43,
        'm' | 'w' | 'O' => 96,
        'c' | 's' => 57,
        _ => 68,
    });
    tenths.sum::<usize>().div_ceil(10)
}
