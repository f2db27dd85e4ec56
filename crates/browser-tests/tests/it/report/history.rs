//! A run beside others: in other environments, and on earlier nights.

use cukeproof_history::RunRecord;
use cukeproof_render::history::Window;
use cukeproof_render::report::Reporter;
use cukeproof_rollup::inputs::InputFile;
use cukeproof_rollup::{Input, Quarantine, Run};
use cukeproof_test_support::Stream;
use cukeproof_test_support::gallery::MARKUP;

use super::support::*;

/// The sound report's stream, started on this day, in which the scenarios that hold these texts fail.
fn night(day: u64, failing: &[&str]) -> Stream {
    let mut stream = Stream::fixture("reports/sound");
    stream.find("testRunStarted", "")["timestamp"]["seconds"] = (day * 86_400).into();
    for text in failing {
        let attempt = stream.attempt_of(text);
        stream.set_results(&attempt, "FAILED");
    }
    stream
}

fn input(name: &str, stream: &Stream) -> Input {
    InputFile::in_memory(name, stream.text().into_bytes()).into()
}

const EARLY: &str = "dark-mode";
const LATE: &str = "A disabled flag";

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_pass_in_one_environment_hides_no_failure_in_another() {
    let mut partial = night(1, &[]);
    let [attempt, case] = cukeproof_test_support::gallery::attempt_and_case(&mut partial, LATE);
    [attempt, case].iter().for_each(|id| partial.remove_all(id));
    let inputs = [("live", night(1, &[])), ("staging", night(1, &[LATE])), (MARKUP, partial)];
    let site =
        Site::of_inputs(Reporter::new(), &inputs.map(|(name, stream)| input(name, &stream).in_environment(name)));
    let browser = site.open("index.html");
    assert_eq!(browser.visible("#outcome, #failures .environment"), ["✕ failed", "staging"]);
    assert_eq!(browser.visible("#environments thead bdi"), ["live", "staging", MARKUP]);
    assert_eq!(browser.visible("#environments tbody tr:first-child td"), ["✓ passed", "✕ failed", "○ not run"]);

    let all = browser.visible(".case").len();
    browser.click("option[value=staging]");
    assert_eq!(browser.visible(".case .environment"), vec!["staging"; all / 3]);
    browser.click("#environments tbody td:nth-child(2) a");
    browser.wait_until(&is_in_view(":target[data-status=passed]"));
    browser.resize(340, 700);
    assert!(!browser.overflows());
    site.assert_self_contained(&browser);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn new_failures_come_first_and_the_trend_is_a_filter() {
    let record = |stream: Stream| RunRecord::of(&Run::read(stream.text().as_bytes()).unwrap());
    let history = vec![record(night(1, &[])), record(night(2, &[EARLY])), record(night(3, &[EARLY]))];
    let site =
        Site::of_inputs(Reporter::new().history(history, Window::new()), &[input("run", &night(4, &[EARLY, LATE]))]);
    let browser = site.open("index.html");
    assert_eq!(browser.visible("#failures li .pill"), ["new", "known since 1970-01-03"]);
    assert_eq!(browser.visible(".case .strip").len(), browser.visible(".case").len());
    assert_eq!(browser.visible("#history svg").len(), 2);

    browser.click("option[value=newly-failing]");
    assert_eq!(browser.url(), site.url("index.html?trend=newly-failing"));
    assert!(matches!(&browser.visible(".case")[..], [only] if only.contains(LATE)));
    browser.click("#clear");
    browser.resize(340, 700);
    assert!(!browser.overflows());
    site.assert_self_contained(&browser);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_quarantined_failure_is_still_a_failure() {
    let stream = night(1, &[EARLY, LATE]);
    let run = Run::read(stream.text().as_bytes()).unwrap();
    let key = run.scenarios().find(|it| it.status().is_failure()).unwrap().key();
    let quarantine = Quarantine::parse(&format!("{key}\nno such key"));
    let site = Site::of_inputs(
        Reporter::with_loader(cukeproof_render::load::Loader::new().quarantine(quarantine)),
        &[input("run", &stream)],
    );
    let browser = site.open("index.html");
    assert_eq!(browser.visible("#outcome, #counts :is(.bad, .odd)"), ["✕ failed", "2 failed", "1 quarantined"]);
    assert_eq!(browser.visible("#failures .cause:last-child li .pill"), ["⚑ quarantined"]);
    assert!(browser.visible("#warnings").concat().contains("no such key"));
    browser.click(".chip[name=quarantined]");
    assert_eq!((browser.visible(".case").len(), browser.visible(".case[data-status=failed]").len()), (1, 1));
}
