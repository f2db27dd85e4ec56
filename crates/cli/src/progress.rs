use std::io::{self, IsTerminal};
use std::sync::Arc;

use cukeproof_rollup::{Input, Progress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Less than this is read before a bar could be seen.
const LONG_READ_BYTES: u64 = 32 << 20;

/// A bar on standard error, if that is a terminal and the read is long. It goes when the callback is dropped.
pub fn progress(inputs: &[Input]) -> Progress {
    let size = |input: &Input| input.results_file()?.size();
    let total = if io::stderr().is_terminal() { inputs.iter().filter_map(size).sum() } else { 0 };
    if total < LONG_READ_BYTES {
        return Arc::new(|_| ());
    }
    let style = ProgressStyle::with_template("Reading {wide_bar} {bytes}/{total_bytes}");
    let bar = ProgressBar::new(total).with_finish(ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    Arc::new(move |bytes| bar.inc(bytes))
}
