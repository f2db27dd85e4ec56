use std::fmt;

use cukeproof_rollup::{Scenario, Shard};
use cukeproof_text::more_like_it;
use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize};

use crate::code::{Code, Effect};

/// Errors of one code that are listed one by one. The rest are folded into one.
const ERRORS_LISTED: usize = 20;
const WARNINGS_LISTED: usize = 5;

/// Whether a [`Finding`] bears on the verdict.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It makes the verdict `invalid` or `failed`.
    Error,
    /// It does not.
    Warning,
}

impl Severity {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// One thing that a rule found. It displays as its place and message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub code: Code,
    /// Whether it bears on the verdict.
    pub severity: Severity,
    /// What is wrong. It names the scenario, with its row's cells, if it concerns one.
    pub message: String,
    /// The envelope or stream that shows it.
    pub path: String,
    /// The line there.
    pub line: Option<u64>,
    /// The key of the scenario that it concerns.
    pub scenario: Option<String>,
    /// How many instances it stands for. The other fields describe the first.
    pub count: u64,
    /// What to do about it.
    pub advice: &'static str,
    /// Whether it is a warning that the verifier was told to [deny](crate::Verifier::deny).
    pub denied: bool,
}

impl Finding {
    pub(crate) fn new(code: Code, path: &str, line: impl Into<Option<u64>>, message: impl Into<String>) -> Self {
        Finding {
            code,
            severity: if code.effect() == Effect::Warning { Severity::Warning } else { Severity::Error },
            message: message.into(),
            path: path.to_owned(),
            line: line.into(),
            scenario: None,
            count: 1,
            advice: code.advice(),
            denied: false,
        }
    }

    /// A finding whose message is a scenario's key and then `predicate`.
    pub(crate) fn on_key(code: Code, shard: &Shard, line: u64, key: &str, predicate: impl fmt::Display) -> Self {
        Finding {
            scenario: Some(key.to_owned()),
            ..Finding::new(code, shard.name(), line, format!("{key} {predicate}"))
        }
    }

    pub(crate) fn on(code: Code, scenario: Scenario<'_>, line: Option<u64>, predicate: impl fmt::Display) -> Self {
        Finding::on_key(code, scenario.shard(), line.unwrap_or(scenario.stream_line()), scenario.key(), predicate)
    }

    pub(crate) fn times(self, count: u64) -> Self {
        Finding { count, ..self }
    }

    /// Makes it a warning, whatever its code can be.
    pub(crate) fn warning_if(self, is_warning: bool) -> Self {
        if is_warning { Finding { severity: Severity::Warning, ..self } } else { self }
    }

    /// What it does to the verdict.
    pub fn effect(&self) -> Effect {
        match self.severity {
            Severity::Error => self.code.effect(),
            Severity::Warning => Effect::Warning,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}{}", self.message, more_like_it(self.count.saturating_sub(1)))
    }
}

impl<'de> Deserialize<'de> for Finding {
    /// The advice is taken from the code.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Written {
            code: Code,
            severity: Severity,
            message: String,
            path: String,
            line: Option<u64>,
            scenario: Option<String>,
            count: u64,
            denied: bool,
        }
        let Written { code, severity, message, path, line, scenario, count, denied } =
            Written::deserialize(deserializer)?;
        Ok(Finding { code, severity, message, path, line, scenario, count, advice: code.advice(), denied })
    }
}

/// Collects findings, and folds the repeats of a code into its last one.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    list: Vec<Finding>,
    /// How many of each code are listed, and where the last one is.
    listed: HashMap<(Code, Severity), (usize, usize)>,
}

impl Findings {
    pub fn push(&mut self, finding: Finding) {
        let room = match finding.code {
            // A runner that omits one reason omits them all.
            Code::SkipWithoutReason => 1,
            _ if finding.severity == Severity::Error => ERRORS_LISTED,
            _ => WARNINGS_LISTED,
        };
        let (listed, last) = self.listed.entry((finding.code, finding.severity)).or_default();
        if *listed == room {
            self.list[*last].count += finding.count;
        } else {
            (*listed, *last) = (*listed + 1, self.list.len());
            self.list.push(finding);
        }
    }

    pub fn has(&self, code: Code) -> bool {
        self.list.iter().any(|finding| finding.code == code)
    }

    /// Gravest first.
    pub fn into_sorted(mut self) -> Vec<Finding> {
        sort_gravest_first(&mut self.list);
        self.list
    }
}

pub(crate) fn sort_gravest_first(findings: &mut [Finding]) {
    findings.sort_by_key(|finding| (finding.effect(), finding.code));
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}

/// Text from the input in quotes, cut to a length that suits a message.
pub(crate) fn quoted(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(200)];
    format!("\"{kept}{}\"", if kept.len() < text.len() { "…" } else { "" })
}
