use std::path::Path;

use cukeproof_compare::verify::rollup::CapabilityState;
use cukeproof_compare::verify::{Completeness, Suite, Verdict};
use cukeproof_compare::{Agreement, CellState, Input, Matrix, Reason, Row, Tally, Verifier};
use cukeproof_envelope::MAX_ENVELOPE_BYTES;
use cukeproof_test_support::gallery::{attempt_and_case, gallery, save};
use cukeproof_test_support::{Draft, fixture};

fn matrix_of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Matrix {
    Matrix::verify(&Verifier::new(), &Input::find(paths).unwrap())
}

fn row<'a>(matrix: &'a Matrix, part_of_key: &str) -> &'a Row {
    matrix.scenarios.iter().find(|row| row.key.contains(part_of_key)).unwrap()
}

fn states(row: &Row) -> Vec<String> {
    let mark = |reworded| if reworded { " (reworded)" } else { "" };
    row.cells.iter().map(|(id, cell)| format!("{id} {}{}", cell.state, mark(cell.reworded))).collect()
}

#[test]
fn reports_are_in_name_order_and_namesakes_all_appear() {
    let matrix = matrix_of([gallery().path()]);
    let columns: Vec<_> = matrix.reports.iter().map(|it| format!("{} {} {}", it.id, it.path, it.verdict)).collect();
    assert_eq!(
        columns,
        [
            "acknowledging acknowledging.json known-deviations",
            "failing failing.json failed",
            "java-report java/report.json passed",
            "skipping skipping.json failed",
            "sound sound.json passed",
            "ruby-report ruby/report.json failed",
        ]
    );
}

#[test]
fn capabilities_have_their_state_and_denominator() {
    use CapabilityState::*;
    let matrix = matrix_of([gallery().path()]);
    assert_eq!(matrix.capabilities, ["@events", "@object", "@stale", "@targeting"]);
    let cell = |id: &str, tag: &str| {
        let report = matrix.report(id).unwrap();
        let cell = if tag.is_empty() { Some(&report.mandatory) } else { report.capabilities.get(tag) };
        cell.map(|cell| (cell.state, cell.scenarios.passed, cell.scenarios.total))
    };
    assert_eq!(cell("sound", ""), Some((Passed, 7, 7)));
    assert_eq!(cell("failing", ""), Some((Failed, 6, 7)));
    assert_eq!(cell("acknowledging", ""), Some((KnownDeviation, 6, 7)));
    assert_eq!(cell("sound", "@stale"), Some((NotDeclared, 0, 1)));
    assert_eq!(cell("acknowledging", "@stale"), Some((NotApplicable, 0, 1)));
    assert_eq!(cell("acknowledging", "@events"), Some((Unexamined, 0, 0)));
    assert_eq!(cell("skipping", "@stale"), Some((Unexamined, 0, 1)));
    assert_eq!(cell("ruby-report", "@stale"), None);
}

#[test]
fn every_tally_is_the_sum_of_its_cells() {
    let matrix = matrix_of([gallery().path()]);
    for report in &matrix.reports {
        let sum = |rows: &[Row]| rows.iter().filter_map(|row| Some(row.cells.get(&report.id)?.state)).collect();
        let sums: [Tally; 2] = [sum(&matrix.scenarios), sum(&matrix.extensions)];
        assert_eq!([report.scenarios, report.extensions], sums);
        assert_eq!(CellState::ALL.iter().map(|state| sums[0].of(*state)).sum::<usize>(), sums[0].total);
    }
}

#[test]
fn an_outline_row_lines_up_whatever_the_ids_and_uris() {
    let matrix = matrix_of([gallery().path()]);
    assert_eq!(matrix.scenarios.len(), 12);
    let row = row(&matrix, "[key=dark-mode type=number");
    assert_eq!(
        states(row),
        [
            "acknowledging known-deviation",
            "failing failed",
            "java-report passed",
            "skipping passed",
            "sound passed",
            "ruby-report failed (reworded)",
        ]
    );
    assert_eq!(row.agreement, Agreement::Disagreement);
    assert_eq!(row.cells["acknowledging"].deviations[0].issue.as_deref(), Some("https://example.org/issues/619"));
    assert!(row.cells["failing"].message.as_ref().unwrap().contains("expected 7, got 1"));
    assert!(row.cells["java-report"].key.as_ref().unwrap().starts_with("tck/features/flags.feature :: "));
}

#[test]
fn features_with_one_file_name_in_two_folders_stay_apart() {
    let mut draft = Draft::fixture("sound");
    draft.stream.replace(&["source", "gherkinDocument", "pickle"], "targeting.feature", "more/flags.feature");
    let matrix = matrix_of([&draft.write().envelope]);
    assert_eq!(matrix.scenarios.len(), 12);
    assert_eq!(matrix.scenarios.chunk_by(|a, b| a.path == b.path).count(), 3);
}

#[test]
fn another_revision_is_neither_a_failure_nor_a_match() {
    let folder = gallery();
    let matrix = matrix_of([folder.path()]);
    assert_eq!(matrix.revisions.iter().map(|it| (it.scenarios, it.reports)).collect::<Vec<_>>(), [(12, 5), (11, 1)]);
    assert_eq!(matrix.report("ruby-report").unwrap().revision, matrix.revisions[1].id);
    assert!(!row(&matrix, "outage").cells.contains_key("ruby-report"));

    let pair = matrix_of(["failing.json", "ruby"].map(|name| folder.path().join(name)));
    for reworded in ["[key=dark-mode type=number", "[key=greeting type=boolean"] {
        assert_eq!(row(&pair, reworded).agreement, Agreement::TooFewAnswers);
    }
    assert_eq!(row(&pair, "An unknown flag").agreement, Agreement::EveryonePasses);
}

#[test]
fn only_those_who_were_asked_can_agree() {
    let folder = gallery();
    let agreement = |names: [&str; 2], part_of_key| {
        row(&matrix_of(names.map(|name| folder.path().join(name).with_extension("json"))), part_of_key).agreement
    };
    assert_eq!(agreement(["failing", "acknowledging"], "[key=dark-mode type=number"), Agreement::EveryoneFails);
    assert_eq!(agreement(["sound", "acknowledging"], "outage"), Agreement::TooFewAnswers);

    let of = |states: &[CellState]| Agreement::from(states.iter().copied().collect::<Tally>());
    assert_eq!(of(&[CellState::Passed, CellState::UnexplainedSkip]), Agreement::Disagreement);
    assert_eq!(of(&[CellState::Passed, CellState::Passed, CellState::NotDeclared]), Agreement::EveryonePasses);
    assert_eq!(of(&[CellState::Failed, CellState::NotDeclared]), Agreement::TooFewAnswers);
}

#[test]
fn a_failing_extension_stays_apart() {
    let mut draft = Draft::fixture("sound");
    let [attempt, _] = attempt_and_case(&mut draft.stream, "A disabled flag");
    draft.stream.set_results(&attempt, "FAILED");
    let matrix = matrix_of([&draft.write().envelope]);
    let report = &matrix.reports[0];
    assert_eq!((report.verdict, report.scenarios.failed, report.extensions.failed), (Verdict::Passed, 0, 1));
    assert_eq!(states(&matrix.extensions[0]), ["report failed"]);
}

#[test]
fn what_cannot_be_trusted_is_listed_and_changes_nothing_else() {
    let folder = gallery();
    let mut inputs = Input::find([folder.path()]).unwrap();
    inputs.push(Input::report(folder.path().join("gone.json")));
    let matrix = Matrix::verify(&Verifier::new(), &inputs);
    let listed: Vec<_> = matrix.uncounted.iter().map(|input| (&*input.id, input.reason)).collect();
    assert_eq!(
        listed,
        [
            ("bare", Reason::NoEnvelope),
            ("cut", Reason::Invalid),
            ("doctored", Reason::Invalid),
            ("gone", Reason::Unreadable)
        ]
    );
    assert_eq!(matrix.uncounted[1].findings[0].code, "malformed-envelope");
    assert_eq!(matrix.uncounted[2].findings[0].code, "missing-scenario");
    let explanation = matrix.uncounted[3].explanation();
    assert!(explanation.starts_with("cannot open gone.json: "), "{explanation}");

    let without = matrix_of(matrix.reports.iter().map(|report| folder.path().join(&report.path)));
    assert_eq!((matrix.reports, matrix.revisions), (without.reports, without.revisions));
    assert_eq!((matrix.scenarios, matrix.extensions), (without.scenarios, without.extensions));
}

#[test]
fn a_suite_proves_completeness_and_leaves_out_other_revisions() {
    let folder = gallery();
    let verifier = Verifier::new().suite(Suite::open(fixture("suite")).unwrap());
    let paths = ["sound.json", "ruby"].map(|name| folder.path().join(name));
    let matrix = Matrix::verify(&verifier, &Input::find(&paths).unwrap());
    assert_eq!(matrix.reports.iter().map(|it| it.completeness).collect::<Vec<_>>(), [Completeness::Proven]);
    assert_eq!(matrix.uncounted[0].path, "ruby/report.json");
    assert_eq!(matrix_of(&paths).report("sound").unwrap().completeness, Completeness::Unproven);
}

#[test]
fn order_threads_and_place_make_no_difference() {
    let (here, there) = (gallery(), gallery());
    for folder in [&here, &there] {
        save(Draft::fixture("sound"), folder.path().join("lost.json"));
        std::fs::remove_file(folder.path().join("lost.ndjson")).unwrap();
        save(Draft::fixture("sound"), folder.path().join("huge.json"));
        let huge = std::fs::File::options().write(true).open(folder.path().join("huge.json")).unwrap();
        huge.set_len(MAX_ENVELOPE_BYTES + 1).unwrap();
    }
    let mut reversed = Input::find([there.path()]).unwrap();
    reversed.reverse();
    let threaded = Verifier::new().threads(4.try_into().unwrap());
    assert_eq!(Matrix::verify(&threaded, &reversed), matrix_of([here.path()]));
}
