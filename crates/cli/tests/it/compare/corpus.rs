//! `cukeproof diff` on runs that real runners wrote.

use cukeproof_test_support::corpus;

use super::run_in;

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn a_report_with_one_result_for_each_scenario_says_so() {
    let site = tempfile::tempdir().unwrap();
    let diff = run_in(corpus("reports"), "diff current-go-shape.json current-javascript-shape.json").out;
    let matrix = run_in(corpus("reports"), &format!("matrix . -o {}", site.path().display())).out;
    let page = std::fs::read_to_string(site.path().join("index.html")).unwrap();
    assert_eq!([diff, matrix, page].map(|it| it.matches("results per scenario only").count()), [1; 3]);
}
