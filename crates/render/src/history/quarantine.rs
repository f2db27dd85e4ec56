use std::io::{self, Write};

use cukeproof_history::{Trend, Trends};
use cukeproof_rollup::KeyList;

use super::words;

/// Writes the keys of the flaky scenarios as a quarantine file, each below a comment with its strip.
///
/// They are in the order of their keys, so that a file kept in version control changes little.
///
/// # Errors
/// When `output` fails.
pub fn write_quarantine(trends: &Trends, mut output: impl Write) -> io::Result<()> {
    let mut flaky: Vec<_> = trends.scenarios().filter(|scenario| scenario.trend == Trend::Flaky).collect();
    flaky.sort_by_key(|scenario| &scenario.key);
    writeln!(output, "# The flaky scenarios of {}.", words::window(trends))?;
    flaky.iter().try_for_each(|it| writeln!(output, "\n# {}\n{}", it.strip, KeyList::line_for(&it.key)))
}
