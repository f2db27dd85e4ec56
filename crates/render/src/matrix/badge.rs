use std::fmt;

use cukeproof_compare::{Column, Uncounted};
use cukeproof_envelope::Provider;
use cukeproof_verify::{Completeness, SignatureState, Verdict};
use maud::html;

use super::labels::{STALE, reason_look};
use crate::html::{Look, Tone};
use crate::words;

const LABEL: &str = "OpenFeature conformance";
const PADDING: usize = 7;
/// Each of a provider's name, version, language and configuration is cut to this many characters.
const LONGEST_PART: usize = 40;

// White on each of these grounds has a contrast of 4.5 or more.
const LABEL_GROUND: &str = "#3d444d";
const PROVEN_GROUND: &str = "#1d5bc6";

/// A report's verdict, how many scenarios fail, and what is proven of it. It displays as an SVG image.
///
/// It holds no score, and no text from the report until it is [named](Self::named).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Badge {
    look: Look,
    failing: Option<usize>,
    completeness: Option<Completeness>,
    signature: SignatureState,
    stale: bool,
}

/// A [`Badge`] that says whose it is. It displays as an SVG image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedBadge {
    label: String,
    badge: Badge,
}

impl Badge {
    /// The badge for a [`Verification`](cukeproof_verify::Verification)'s verdict and completeness.
    pub fn new(verdict: Verdict, completeness: Completeness) -> Self {
        Badge { completeness: Some(completeness).filter(|_| verdict != Verdict::Invalid), ..Badge::of(verdict.into()) }
    }

    /// What it says, for an image's `alt`.
    pub fn text(&self) -> String {
        self.unnamed().text()
    }

    /// The same, with the provider's name, version, language and configuration.
    pub fn named(self, provider: &Provider) -> NamedBadge {
        let mut short = Provider::new(shortened(&provider.name), shortened(&provider.language));
        short.version = provider.version.as_deref().map(shortened);
        short.configuration = provider.configuration.as_deref().map(shortened);
        NamedBadge { label: format!("OpenFeature · {}", words::provider(&short)), badge: self }
    }

    fn of(look: Look) -> Self {
        Badge { look, failing: None, completeness: None, signature: SignatureState::Absent, stale: false }
    }

    fn unnamed(self) -> NamedBadge {
        NamedBadge { label: LABEL.to_owned(), badge: self }
    }

    /// The text and ground of each part after the label.
    fn parts(&self) -> Vec<(String, &'static str)> {
        let ground_if = |is_proven| if is_proven { PROVEN_GROUND } else { ground(Tone::Muted) };
        let failing = self.failing.map(|failing| format!(", {failing} failing")).unwrap_or_default();
        let mut parts = vec![(format!("{}{failing}", self.look.word), ground(self.look.tone))];
        parts.extend(self.completeness.map(|it| (format!("completeness {it}"), ground_if(it == Completeness::Proven))));
        if self.signature != SignatureState::Absent {
            parts.push((self.signature.phrase().to_owned(), ground_if(self.signature == SignatureState::Verified)));
        }
        parts.extend(self.stale.then(|| (STALE.word.to_owned(), ground(STALE.tone))));
        parts
    }
}

impl From<&Column> for Badge {
    fn from(report: &Column) -> Self {
        Badge {
            // A report can fail with no failing scenario, as when its backend broke down.
            failing: Some(report.scenarios.failing())
                .filter(|failing| *failing > 0 || report.verdict != Verdict::Failed),
            signature: report.signature.state,
            stale: report.stale,
            ..Badge::new(report.verdict, report.completeness)
        }
    }
}

impl From<&Uncounted> for Badge {
    fn from(input: &Uncounted) -> Self {
        Badge::of(reason_look(input.reason))
    }
}

impl fmt::Display for Badge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unnamed().fmt(f)
    }
}

impl NamedBadge {
    /// What it says, for an image's `alt`. It quotes the report, so escape it for wherever it goes.
    pub fn text(&self) -> String {
        let parts: Vec<_> = self.badge.parts().into_iter().map(|(text, _)| text).collect();
        format!("{}: {}", self.label, parts.join(", "))
    }
}

impl From<&Column> for NamedBadge {
    fn from(report: &Column) -> Self {
        Badge::from(report).named(&report.provider)
    }
}

impl From<&Uncounted> for NamedBadge {
    fn from(input: &Uncounted) -> Self {
        let badge = Badge::from(input);
        input.provider.as_ref().map_or_else(|| badge.unnamed(), |provider| badge.named(provider))
    }
}

impl fmt::Display for NamedBadge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut width = 0;
        let mut parts = Vec::new();
        for (text, ground) in [(self.label.clone(), LABEL_GROUND)].into_iter().chain(self.badge.parts()) {
            let (x, length) = (width, text_width(&text));
            width += length + 2 * PADDING;
            parts.push(html! {
                rect x=(x) width=(length + 2 * PADDING) height="20" fill=(ground) {}
                text x=(x + PADDING) y="14" textLength=(length) fill="#fff" { (text) }
            });
        }
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height="20" viewBox={ "0 0 " (width) " 20" }
                role="img" aria-label=(self.text()) {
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

fn ground(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "#1a7f42",
        Tone::Bad => "#c0262d",
        Tone::Warn => "#9a6700",
        Tone::Odd => "#7440b8",
        Tone::Muted => "#69727f",
    }
}

/// On one line, and without the two characters past the controls that XML does not allow.
fn shortened(text: &str) -> String {
    let line = words::one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    line.char_indices().nth(LONGEST_PART).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

/// About its width in Verdana at 11 pixels. `textLength` fits any other font to that.
fn text_width(text: &str) -> usize {
    let tenths = text.chars().map(|letter| match letter {
        'i' | 'l' | 'j' => 30,
        ' ' | 'f' | 't' | 'r' | '.' | ',' | '-' | '(' | ')' | '·' => 43,
        'm' | 'w' | 'O' => 96,
        'c' | 's' => 57,
        '\u{2e80}'.. => 110,
        _ => 68,
    });
    tenths.sum::<usize>().div_ceil(10)
}
