//! Published providers, adopted as their maintainers would. Run them with `cargo xtask adoptions`.
//!
//! Each deviation lists the embedded suite's scenarios by key, and then the official release's by line.

mod flagd;
mod ofrep;

/// The scenarios on these lines of one of the official features.
fn official(feature: &str, lines: &[u32]) -> Vec<String> {
    lines.iter().map(|line| format!("gherkin/{feature}.feature:{line}")).collect()
}

/// The scenarios that read a disabled flag.
fn of_disabled_flags() -> Vec<String> {
    let embedded = [
        "gherkin/values.feature :: Switching a flag off leaves the choice to the application",
        "gherkin/reasons.feature :: Switched off, the reason is DISABLED",
    ];
    [embedded.map(String::from).into(), official("evaluation", &[173, 174, 175, 176]), official("reason", &[111])]
        .concat()
}

/// The scenarios that read 10.0 as an integer.
const OF_WHOLE_FLOATS: [&str; 2] = [
    "gherkin/values.feature :: A whole number can be read as either numeric type [flag=integral-float-flag as=Integer]",
    "gherkin/errors.feature:74",
];
