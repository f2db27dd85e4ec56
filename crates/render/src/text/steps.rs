use std::io::{self, Write};

use crate::steps::{caveats, figures, headline, places, remedy_lines, with_one_remedy};
use crate::words::one_line;
use cukeproof_rollup::step_usage::{Definition, StepUsage, UnmatchedStep};

use super::{BAD, BOLD, DIM, WARN, paint, table};

/// Writes the step definitions with their uses, and then the steps that have none or several.
pub fn write_step_usage(usage: &StepUsage, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "{}", headline(usage))?;
    caveats(usage).iter().try_for_each(|caveat| writeln!(output, "{}", paint(WARN, format_args!("{caveat}."))))?;

    let mut rows = vec![["definition", "place", "uses", "total", "worst"].map(|title| paint(BOLD, title)).to_vec()];
    let used = usage.definitions.iter().filter(|it| it.uses > 0);
    rows.extend(used.map(|it| named(&it.definition).into_iter().chain(figures(it)).collect()));
    if rows.len() > 1 {
        writeln!(output)?;
        table::write(&rows, "  ", 2, output)?;
    }
    let unused: Vec<_> = usage.unused().map(|it| named(&it.definition)).collect();
    if !unused.is_empty() {
        writeln!(output, "\n{} ({})", paint(WARN, "unused"), unused.len())?;
        table::write(&unused, "  ", usize::MAX, output)?;
    }
    write_unmatched("undefined", &usage.undefined, output)?;
    write_unmatched("ambiguous", &usage.ambiguous, output)
}

fn write_unmatched(kind: &str, steps: &[UnmatchedStep], output: &mut dyn Write) -> io::Result<()> {
    if !steps.is_empty() {
        writeln!(output, "\n{} ({})", paint(BAD, kind), steps.len())?;
    }
    for group in with_one_remedy(steps) {
        for step in &group {
            writeln!(output, "  {}  {}", one_line(&step.text), paint(DIM, places(step)))?;
        }
        table::write(&group[0].definitions.iter().map(named).collect::<Vec<_>>(), "      ", usize::MAX, output)?;
        for line in remedy_lines(group[0]) {
            writeln!(output, "{}", format!("      {line}").trim_end())?;
        }
    }
    Ok(())
}

fn named(definition: &Definition) -> Vec<String> {
    vec![one_line(&definition.pattern), paint(DIM, definition.location.as_deref().unwrap_or_default())]
}
