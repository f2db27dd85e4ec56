//! Keeps users' text from acting as a command to the CI service that reads our output.

/// What GitHub Actions (old form), Azure Pipelines and TeamCity obey anywhere in a line.
const ANYWHERE: [&str; 3] = ["##[", "##vso[", "##teamcity["];

/// Breaks each marker with a backslash, and also the `::` that GitHub Actions obeys at the start of a line.
///
/// ```
/// let safe = cukeproof_text::break_log_commands("  ::error::x\na :: b ## c ###VSO[task] ##[group]");
/// assert_eq!(safe, "  :\\:error::x\na :: b ## c ###\\VSO[task] ##\\[group]");
/// ```
pub fn break_log_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let mut line =
            if without_styles(line).starts_with("::") { line.replacen("::", ":\\:", 1) } else { line.to_owned() };
        let lower = if line.contains("##") { line.to_ascii_lowercase() } else { String::new() };
        for (at, _) in lower.rmatch_indices("##") {
            if ANYWHERE.iter().any(|marker| lower[at..].starts_with(marker)) {
                line.insert(at + 2, '\\');
            }
        }
        safe += &line;
    }
    safe
}

/// Undoes [`break_log_commands`] for one line.
pub fn restore_log_commands(line: &str) -> String {
    let restored =
        line.strip_prefix(":\\:").map_or_else(|| line.to_owned(), |rest| format!("::{rest}")).replace("##\\", "##");
    if break_log_commands(&restored) == line { restored } else { line.to_owned() }
}

/// A line without the white space and colour codes that it starts with.
fn without_styles(mut line: &str) -> &str {
    while let Some((_, rest)) = line.trim_start().strip_prefix("\x1b[").and_then(|code| code.split_once('m')) {
        line = rest;
    }
    line.trim_start()
}
