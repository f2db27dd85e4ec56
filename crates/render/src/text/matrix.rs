use std::io::{self, Write};

use cukeproof_compare::{Column, Matrix};
use cukeproof_verify::RESULTS_PER_SCENARIO_ONLY;

use super::{BAD, BOLD, paint, table};
use crate::words::one_line;

/// Writes a line for each report that a matrix counts.
pub fn write_matrix(matrix: &Matrix, output: &mut dyn Write) -> io::Result<()> {
    let row = |report: &Column| {
        let verdict = paint(if report.verdict.is_success() { BOLD } else { BAD }, report.verdict);
        let remarks = [
            (report.results_per_scenario_only, RESULTS_PER_SCENARIO_ONLY),
            (report.superseded, "superseded"),
            (report.stale, "stale"),
        ];
        let remarks: String = remarks.iter().filter(|(holds, _)| *holds).map(|(_, it)| format!("  ({it})")).collect();
        let (completeness, signature) =
            (format!("completeness {}", report.completeness), report.signature.state.phrase());
        vec![verdict, completeness, signature.to_owned(), one_line(&report.path) + &remarks]
    };
    table::write(&matrix.reports.iter().map(row).collect::<Vec<_>>(), "", usize::MAX, output)
}
