//! The use of a run's step definitions as Markdown, and the wording that the terminal shares.

use std::io::{self, Write};

use cukeproof_rollup::step_usage::{Definition, DefinitionUsage, StepUsage, UnmatchedStep};
use indexmap::IndexMap;

use crate::history::words::milliseconds;
use crate::html::{count, grouped};
use crate::markdown::syntax::{capped, code, code_cell, left_out, row, text};
use crate::words::{first_lines, one_line, place, with_reasons};

/// So that one long list leaves room in a comment for the other three.
const MOST_ROWS: usize = 50;
const PLACES_NAMED: usize = 3;

/// Writes the unused definitions, the others with the slowest first, and the undefined and ambiguous steps.
/// A long list is cut short, and says so.
///
/// # Errors
/// When `output` fails.
pub fn write_markdown(usage: &StepUsage, output: impl Write) -> io::Result<()> {
    capped(output, |page| write_page(usage, page))
}

fn write_page(usage: &StepUsage, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "### {}", headline(usage))?;
    caveats(usage).iter().try_for_each(|caveat| writeln!(output, "\n{}.", text(caveat)))?;
    let (unused, used): (Vec<_>, Vec<_>) = usage.definitions.iter().partition(|it| it.uses == 0);
    if !used.is_empty() {
        writeln!(output, "\n| Definition | Place | Uses | Total | Worst |\n| --- | --- | ---: | ---: | ---: |")?;
    }
    for usage in used.iter().take(MOST_ROWS) {
        let Definition { pattern, location, .. } = &usage.definition;
        let named = [code_cell(pattern), code_cell(location.as_deref().unwrap_or_default())];
        row(output, named.into_iter().chain(figures(usage).map(|figure| text(&figure))))?;
    }
    left_out(output, used.len(), MOST_ROWS)?;
    if !unused.is_empty() {
        writeln!(output, "\n**{} unused**\n", unused.len())?;
    }
    unused.iter().take(MOST_ROWS).try_for_each(|it| writeln!(output, "- {}", definition(&it.definition)))?;
    left_out(output, unused.len(), MOST_ROWS)?;
    write_unmatched("undefined", &usage.undefined, output)?;
    write_unmatched("ambiguous", &usage.ambiguous, output)
}

fn write_unmatched(kind: &str, steps: &[UnmatchedStep], output: &mut impl Write) -> io::Result<()> {
    if !steps.is_empty() {
        writeln!(output, "\n**{} {kind}**", steps.len())?;
    }
    for group in with_one_remedy(&steps[..steps.len().min(MOST_ROWS)]) {
        writeln!(output)?;
        group.iter().try_for_each(|step| writeln!(output, "- {} at {}", code(&step.text), text(&places(step))))?;
        group[0].definitions.iter().try_for_each(|it| writeln!(output, "  - matches {}", definition(it)))?;
        let lines = remedy_lines(group[0]);
        if !lines.is_empty() {
            // An indented block has no end that a cut could lose, or that its text could forge.
            writeln!(output, "\nThe runner says:\n\n    {}", lines.join("\n    "))?;
        }
    }
    left_out(output, steps.len(), MOST_ROWS)
}

fn definition(definition: &Definition) -> String {
    code(&definition.pattern) + &definition.location.as_ref().map(|it| format!(" at {}", code(it))).unwrap_or_default()
}

/// `18 step definitions, 3 unused; 1 undefined step; 1 ambiguous step`.
pub(crate) fn headline(usage: &StepUsage) -> String {
    let mut parts = vec![match usage.definitions.len() {
        0 => "No step definitions".to_owned(),
        all => format!("{}, {} unused", count(all, "step definition"), grouped(usage.unused().count())),
    }];
    let unmatched = [(usage.undefined.len(), "undefined step"), (usage.ambiguous.len(), "ambiguous step")];
    parts.extend(unmatched.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)));
    parts.join("; ")
}

/// What is missing from the run, why the list of definitions is empty, or why one that looks unused may not be.
pub fn caveats(usage: &StepUsage) -> Vec<String> {
    let outcome = usage.outcome.filter(|_| !usage.reasons.iter().all(|it| it.kind.is_shown_by_results()));
    let of_run = outcome.map(|outcome| format!("The run is {}", with_reasons(outcome, &usage.reasons)));
    if usage.definitions.is_empty() {
        let why = "The results hold no step definitions, so their use cannot be told. Cucumber JSON and some runners' streams have none";
        return of_run.into_iter().chain([why.to_owned()]).collect();
    }
    let doubts = [
        (usage.unattributed_steps, "step", "ran without the results naming a definition"),
        (usage.scenarios_not_run, "scenario", "never started"),
    ];
    let matter = doubts.into_iter().filter(|(number, ..)| *number > 0 && usage.unused().next().is_some());
    of_run
        .into_iter()
        .chain(
            matter.map(|(number, noun, what)| format!("{} {what}, and may use what looks unused", count(number, noun))),
        )
        .collect()
}

/// A definition's uses, total time and worst time.
pub(crate) fn figures(usage: &DefinitionUsage) -> [String; 3] {
    let time = |time: f64| if usage.executions == 0 { "-".to_owned() } else { milliseconds(time) };
    [grouped(usage.uses), time(usage.total_ms), time(usage.worst_ms)]
}

/// `a.feature:4, b.feature:9 and 2 more`.
pub(crate) fn places(step: &UnmatchedStep) -> String {
    let named: Vec<_> = step.places.iter().take(PLACES_NAMED).map(|it| place(&it.path, it.line)).collect();
    match step.places.len() - named.len() {
        0 => named.join(", "),
        rest => format!("{} and {} more", named.join(", "), grouped(rest)),
    }
}

/// Groups the steps that have the same snippets or definitions, as the rows of an outline do. No group is empty.
pub(crate) fn with_one_remedy(steps: &[UnmatchedStep]) -> Vec<Vec<&UnmatchedStep>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    steps.iter().for_each(|step| groups.entry((&step.definitions, remedy_lines(step))).or_default().push(step));
    groups.into_values().collect()
}

/// A step's snippets with a blank line between them; or its message, if nothing else explains it.
pub(crate) fn remedy_lines(step: &UnmatchedStep) -> Vec<String> {
    match &step.message {
        Some(message) if step.snippets.is_empty() && step.definitions.is_empty() => first_lines(message, 10),
        _ => step.snippets.join("\n\n").lines().map(one_line).collect(),
    }
}
