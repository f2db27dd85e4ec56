//! Finds secrets by their names and forms. Text is scanned, not parsed, so that a body that was cut short is safe too.
//!
//! Each module knows one syntax and gives the ranges to hide. All of them see every text that is not JSON, since
//! one syntax is often found within another.

mod assignments;
mod cards;
mod encoded;
mod extent;
mod json;
mod mask;
mod multipart;
mod names;
mod prose;
mod shapes;
mod sql;
mod xml;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use cukeproof_rollup::TextKind;
pub(crate) use mask::MASK;
use mask::masked;
pub(crate) use names::Names;

/// Text that is encoded within other text is followed this deep, and masked whole below that.
const DEEPEST: usize = 8;
const LONGEST_NESTED_SECRET: usize = 512;

/// A text with none of these, and no card number, holds no standard secret. Most texts are spared a scan by that.
static CLUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let of_syntax = [
        "://",
        "bearer ",
        "basic ",
        "%2",
        "%3",
        "%5",
        "&lt;",
        "&quot;",
        "\\u",
        "-u ",
        "-u=",
        "-user",
        "code=",
        "identified",
    ];
    let clues = of_syntax.into_iter().chain(names::clues()).chain(shapes::clues());
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::DFA))
        .prefilter(false)
        .ascii_case_insensitive(true)
        .build(clues)
        .expect("few and short patterns")
});

/// A text with its secrets masked, and those of them that may be hidden elsewhere too.
pub(crate) struct Scanned {
    pub text: String,
    pub secrets: Vec<String>,
}

/// None if the text shows no secret.
pub(crate) fn scan(names: &Names, kind: TextKind, text: &str) -> Option<Scanned> {
    if !may_hold_secret(names, text) {
        return None;
    }
    let names = &*assignments::with_secret_variables(text, names);
    let scanner = Scanner { names, kind, secrets: RefCell::default() };
    let masked = scanner.scan(text, 0);
    (masked != text).then(|| Scanned { text: masked, secrets: scanner.secrets.into_inner() })
}

fn may_hold_secret(names: &Names, text: &str) -> bool {
    names.has_added()
        || (names.has_standard && text.len() >= 4 && (CLUES.is_match(text) || cards::find(text).next().is_some()))
}

struct Scanner<'n> {
    names: &'n Names,
    kind: TextKind,
    secrets: RefCell<Vec<String>>,
}

impl Scanner<'_> {
    fn scan(&self, text: &str, depth: usize) -> String {
        if depth > DEEPEST {
            return MASK.to_owned();
        }
        if self.kind == TextKind::Keys {
            return self.mask(text, shapes::find(text, self.names), Vec::new());
        }
        let scan_inner = |inner: &str| {
            if may_hold_secret(self.names, inner) { self.scan(inner, depth + 1) } else { inner.to_owned() }
        };
        let text = json::redacted(text, self, &scan_inner);
        if json::is_json(&text) {
            return text;
        }
        let text = encoded::redacted(&text, &scan_inner);
        let is_feature = self.kind == TextKind::Feature;
        let mut secrets = assignments::find(&text, self.names, is_feature);
        let finders = [multipart::find, shapes::find, shapes::find_by_name, xml::find, sql::find_inserted];
        // In a feature, `the password "abc"` is more likely the rule being specified than a credential.
        let of_prose: &[fn(&str, &Names) -> _] =
            if is_feature { &[prose::find_sign_ins] } else { &[sql::find, prose::find] };
        secrets.extend(finders.into_iter().chain(of_prose.iter().copied()).flat_map(|find| find(&text, self.names)));
        self.mask(&text, secrets, shapes::find_doubtful(&text, self.names))
    }

    fn mask(&self, text: &str, mut secrets: Vec<Range<usize>>, doubtful: Vec<Range<usize>>) -> String {
        secrets.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
        // Ranges may nest without end, and noting each would take quadratic time.
        let mut noted_until = 0;
        secrets.retain(|range| !self.is_placeholder(&text[range.clone()]));
        for range in &secrets {
            if range.start >= noted_until || range.len() <= LONGEST_NESTED_SECRET {
                self.note(&text[range.clone()]);
            }
            noted_until = noted_until.max(range.end);
        }
        let cards = cards::find(text).filter(|_| self.names.has_standard);
        masked(text, secrets.into_iter().chain(doubtful).chain(cards))
    }

    /// An outline's `<column>` is filled in later, and its rows are scanned then.
    fn is_placeholder(&self, value: &str) -> bool {
        let column = value.strip_suffix('>').and_then(|value| value.rsplit_once('<'));
        self.kind == TextKind::Feature
            && column.is_some_and(|(scheme, _)| scheme.is_empty() || prose::is_scheme(scheme.trim_end()))
    }

    fn note(&self, secret: &str) {
        self.secrets.borrow_mut().push(secret.to_owned());
    }
}
