use std::path::Path;

use cucumber::gherkin::{self, GherkinEnv};
use cucumber::{Parser, cli, parser};
use cukeproof_rollup::{Outcome, Run};
use futures::stream;

use crate::shop::{Bench, run};
use crate::{messages, results, verified};

const ROWS: &str = "tests/features/rows.feature";

fn lines(run: &Run) -> Vec<String> {
    run.scenarios().map(|it| format!("{}:{} {}", it.uri(), it.line().unwrap(), it.status())).collect()
}

#[test]
fn each_row_is_joined_to_its_own_line() {
    let bench = Bench::new();
    run(bench.cucumber().run(Path::new(ROWS)));
    let expected = ["15 passed", "18 failed", "19 passed", "24 passed", "25 failed", "33 passed"];
    assert_eq!(lines(verified(&bench).run().unwrap()), expected.map(|line| format!("{ROWS}:{line}")));
    assert_eq!(messages(&bench, "source")[0]["data"], std::fs::read_to_string(ROWS).unwrap());
}

#[test]
fn a_filtered_run_keeps_its_rows_and_is_partial() {
    let bench = Bench::new();
    run(bench.cucumber().filter_run(Path::new(ROWS), |_, _, scenario| scenario.name == "Adding 40"));
    let verification = verified(&bench);
    assert_eq!(lines(verification.run().unwrap()), [format!("{ROWS}:24 passed")]);
    assert_eq!(
        (verification.outcome(), verification.counts().not_run),
        (Some(cukeproof_verify::rollup::Outcome::Partial), 5)
    );
}

#[test]
fn windows_line_ends_change_nothing() {
    let (unix, windows) = (Bench::new(), Bench::new());
    let text = std::fs::read_to_string(ROWS).unwrap().replace("\r\n", "\n");
    run(unix.cucumber().run(&unix.feature("a.feature", &text)));
    run(windows.cucumber().run(&windows.feature("a.feature", &text.replace('\n', "\r\n"))));
    assert_eq!(results(verified(&windows).run().unwrap()), results(verified(&unix).run().unwrap()));
    assert_eq!(messages(&windows, "source").len(), 1);
}

#[test]
fn a_feature_that_cucumber_refuses_fails_the_run() {
    let bench = Bench::new();
    bench.feature("a.feature", "Feature: F\nScenario: S\nGiven a basket\n");
    bench.feature("b.feature", "no Gherkin here\n");
    bench.feature("c.feature", "Feature: F\nScenario Outline: S\nGiven <what>\nExamples:\n| a |\n| 1 |\n");
    run(bench.cucumber().run(bench.folder.path()));
    let verification = verified(&bench);
    assert_eq!((verification.outcome(), verification.counts().passed), (Some(Outcome::Failed), 1));
    let errors = verification.run().unwrap().errors();
    assert!(errors[0].message.contains("/b.feature did not parse: Error at 1:"), "{errors:?}");
    assert!(errors[1].message.ends_with("/c.feature did not parse: <what> on line 3 is not a column of the examples"));
}

#[test]
fn a_default_language_that_the_file_does_not_name_still_gives_results() {
    let bench = Bench::new();
    let text = "Funktionalität: F\n  Szenario: S\n    Angenommen ein Korb\n    Dann sind es 1\n";
    run(bench.cucumber().language("de").unwrap().run(&bench.feature("a.feature", text)));
    let run = Run::open(bench.stream()).unwrap();
    assert_eq!(results(&run), ["S: passed failed"]);
    let step = run.scenarios().next().unwrap().last_attempt().unwrap().deciding_step().unwrap();
    assert_eq!(step.label(), "Dann sind es 1");
    assert_eq!((messages(&bench, "source").len(), run.warnings()), (0, &[][..]));
}

/// Gives cucumber a feature that it did not read from its path.
struct Given(gherkin::Feature);

impl Parser<()> for Given {
    type Cli = cli::Empty;
    type Output = stream::Iter<std::array::IntoIter<parser::Result<gherkin::Feature>, 1>>;

    fn parse(self, (): (), _: cli::Empty) -> Self::Output {
        stream::iter([Ok(cucumber::feature::Ext::expand_examples(self.0).unwrap())])
    }
}

fn run_text(text: &str, path: Option<&str>) -> Bench {
    let bench = Bench::new();
    let mut feature = gherkin::Feature::parse(text, GherkinEnv::default()).unwrap();
    feature.path = path.map(Into::into);
    run(bench.cucumber().with_parser(Given(feature)).with_default_cli().run(()));
    bench
}

#[test]
fn a_feature_with_no_file_is_rebuilt_from_what_ran() {
    let bench = run_text(&std::fs::read_to_string(ROWS).unwrap(), None);
    let verification = verified(&bench);
    let run = verification.run().unwrap();
    assert_eq!(
        results(run),
        [
            "Adding 1 [count=1 total=1]: passed passed passed",
            "Adding 2 [count=2 total=3]: passed passed failed",
            "Adding 1 [count=1 total=1] #2: passed passed passed",
            "Adding 40 [count=40 total=40]: passed passed passed",
            "Adding 50 [count=50 total=0]: passed passed failed",
            "A basket starts with a gift :: The gift counts: passed passed passed",
        ]
    );
    assert_eq!(run.scenarios().nth(3).unwrap().tags().collect::<Vec<_>>(), ["@shop", "@large"]);
}

#[test]
fn a_file_that_no_longer_says_what_ran_is_not_quoted() {
    let edited = std::fs::read_to_string(ROWS).unwrap().replace("| 3 ", "| 2 ");
    let bench = run_text(&edited, Some(ROWS));
    assert_eq!(results(verified(&bench).run().unwrap())[1], "Adding 2 [count=2 total=2]: passed passed passed");
    assert_eq!(messages(&bench, "source").len(), 0);
}
