//! Compares reports on the official suite, in the shapes that upstream's emitters write.

use cukeproof_compare::verify::Completeness;
use cukeproof_compare::{Agreement, CellState, Input, Matrix, Verifier};
use cukeproof_test_support::corpus;

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn every_emitter_lines_up_and_one_row_divides_the_sdks() {
    let matrix = Matrix::verify(&Verifier::new(), &Input::find([corpus("reports")]).unwrap());
    assert_eq!((matrix.reports.len(), matrix.uncounted.len()), (6, 0));
    assert_eq!(matrix.revisions.iter().map(|it| (it.scenarios, it.reports)).collect::<Vec<_>>(), [(65, 5), (29, 1)]);
    for report in matrix.reports.iter().filter(|report| report.id.starts_with("current")) {
        let compared = matrix.scenarios.iter().filter(|row| row.comparable().any(|(id, _)| id == report.id));
        assert_eq!((compared.count(), report.completeness), (65, Completeness::Proven), "{}", report.id);
    }

    let disputed: Vec<_> = matrix.scenarios.iter().filter(|row| row.agreement == Agreement::Disagreement).collect();
    let [row] = disputed[..] else { panic!("{disputed:#?}") };
    assert!(row.key.ends_with("[key=boolean-flag requested=Integer default=1]"));
    assert_eq!(row.cells.len(), 6);
    for (id, cell) in &row.cells {
        assert_eq!(cell.state, if id.ends_with("-shape") { CellState::KnownDeviation } else { CellState::Passed });
    }
}
