use std::fmt;

use crate::Dialect;

/// What a [`Converter`](crate::Converter) learnt of a file, besides its messages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// The first dialect that the file's shape shows.
    pub dialect: Dialect,
    /// What the file lacks or holds amiss, with repeats folded.
    pub warnings: Vec<Warning>,
    /// The line at which the file ends too early. The scenarios before it were converted.
    pub cut_short_at: Option<u64>,
    /// The first line around the lists of features that was passed over, and may hold results.
    pub lost_line: Option<u64>,
    /// Whether cukeproof wrote the file from a run that was partial.
    pub is_of_partial_run: bool,
}

impl Conversion {
    pub(crate) fn warn(&mut self, line: u64, message: &'static str) {
        match self.warnings.iter_mut().find(|warning| warning.message == message) {
            Some(warning) => warning.count += 1,
            None => self.warnings.push(Warning { message, line, count: 1 }),
        }
    }
}

/// Something about a file that its reader should know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    message: &'static str,
    /// The first line that it concerns.
    pub line: u64,
    /// How often it occurs.
    pub count: u64,
}

/// Says what is wrong and how often, without the line.
impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.message, cukeproof_text::more_like_it(self.count.saturating_sub(1)))
    }
}
