//! `index.html`.

use std::fs;

use cukeproof_render::report::Reporter;
use cukeproof_rollup::Outcome;
use cukeproof_test_support::{Saved, Stream, fixture};
use serde_json::json;

use super::support::*;

fn mixed() -> Stream {
    Stream::fixture("runs/mixed")
}

#[test]
fn it_opens_with_the_outcome_window_and_counts_then_failures_then_features() {
    let page = Site::open(Reporter::new(), &[&recorded("messages")]).results();
    assert_eq!(page.texts("#outcome"), ["✕ failed"]);
    assert_eq!(page.attributes(".facts time", "datetime"), ["2026-12-25T21:59:09Z", "2026-12-25T21:59:20Z"]);
    assert_eq!(
        page.texts(".facts span")[..3],
        ["completeness unproven", "2026-12-25 21:59:09 to 21:59:20 UTC", "10.5 s"]
    );
    assert_eq!(
        page.texts("#counts li"),
        ["10 scenarios", "8 passed", "1 skipped", "1 failed", "1 passed on a retry", "2 retried"]
    );
    assert_eq!(page.attributes("main > section", "id"), ["failures", "flaky", "features"]);
}

#[test]
fn every_status_has_its_own_word_and_sign() {
    let page = Site::of(&mixed()).results();
    let mut statuses = page.attributes(".case", "data-status");
    statuses.sort_unstable();
    statuses.dedup();
    assert_eq!(statuses, ["ambiguous", "failed", "passed", "pending", "skipped", "undefined"]);
    for (name, status, sign) in [("voucher", "pending", "…"), ("cash", "undefined", "?"), ("twice", "ambiguous", "≡")]
    {
        assert_eq!(page.case(name).texts("summary .mark, summary .word"), [sign, status]);
    }
}

#[test]
fn failures_are_grouped_by_cause_with_the_commonest_first() {
    let page = Site::of(&run_of(&["Feature: Lamps
        Scenario: Alone
          Then it fails with no bulb
        Scenario Outline: Port <port>
          Then it fails with refused at db:<port>
          Examples:
            | port  |
            | 40123 |
            | 51007 |"]))
    .results();
    assert_eq!(page.texts(".cause > summary .name"), ["refused at db:40123", "no bulb"]);
    assert_eq!(page.texts(".cause > summary .time"), ["2 scenarios", "1 scenario"]);
    let link = format!("#{}", page.case("51007").attr("id").unwrap());
    assert_eq!(page.attributes(".cause a", "href")[1], link);
}

#[test]
fn a_failure_has_its_message_and_stack_without_colour_codes() {
    let site = Site::open(Reporter::new(), &[&recorded("messages")]);
    let page = site.results();
    assert!(page.texts("#failures .message")[0].contains(r#"Expected: "Your refund is 0""#));
    assert!(page.texts("#failures .stack pre")[0].contains("steps/steps.js"));
    assert!(!site.source("index.html").contains('\u{1b}'));
}

#[test]
fn a_feature_reads_as_it_was_written() {
    let page = Site::of(&run_of(&[r#"# language: fr
        Fonctionnalité: Lampes
          Une lampe *éclaire*.

          Règle: Il faut du courant
            Sans courant, rien.

            Contexte:
              Soit une prise

            Exemple: Allumée
              Quand on branche:
                | lampe |
              Et on lit:
                """json
                {"a": 1}
                """
        "#]))
    .results();
    assert_eq!(page.attributes(".feature", "lang"), ["fr"]);
    assert_eq!(page.texts(".feature .keyword"), ["Fonctionnalité:", "Règle:", "Contexte", "Exemple:"]);
    assert_eq!(page.texts(".prose"), ["Une lampe éclaire.", "Sans courant, rien."]);
    let case = page.case("Allumée");
    assert_eq!(case.steps(), ["Soit une prise", "Quand on branche:", "Et on lit:"]);
    assert_eq!(case.texts("[aria-label=Contexte] [dir]"), ["Soit une prise"]);
    assert_eq!(case.texts("table.data td, pre[data-type=json]"), ["lampe", r#"{"a": 1}"#]);
    assert_eq!(case.all(".time").len(), 4);
}

const OUTLINE: &str = r#"Feature: Lamps
    Scenario Outline: A <colour> lamp
      Given a red and a <colour> lamp
        | shade <colour> |
      Then it <does>
        """
        red <colour>
        """
      Examples: Warm
        | colour | does           |
        | red    | glows          |
        | amber  | fails with fog |"#;

#[test]
fn an_outline_is_its_table_and_a_rows_values_are_highlighted() {
    let page = Site::of(&run_of(&[OUTLINE])).results();
    assert_eq!(page.texts(".examples thead th"), ["Result", "colour", "does", "Remarks"]);
    assert_eq!(page.texts("tbody.case .result"), ["✓ passed", "✕ failed"]);
    assert_eq!(page.texts(".outline > .body > .head mark"), ["<colour>", "<colour>", "<does>", "<colour>"]);
    assert_eq!(page.case("glows").texts("mark"), ["red", "red", "glows", "red"]);
}

#[test]
fn a_rows_link_outlives_new_ids_lines_and_neighbours() {
    let link = |features: &[&str]| Site::of(&run_of(features)).results().case("amber").attr("id").unwrap().to_owned();
    let edited = OUTLINE.replace("| red    | glows", "| blue | hums |\n\n| green | glows");
    assert_eq!(link(&[OUTLINE]), link(&[&edited, "Feature: Other"]));

    let page = Site::of(&mixed()).results();
    let mut ids = page.attributes("[id]", "id");
    let count = ids.len();
    ids.sort_unstable();
    ids.dedup();
    assert_eq!(ids.len(), count, "twin rows and twin scenarios need links of their own");
}

#[test]
fn every_attempt_of_a_retried_scenario_is_there() {
    let page = Site::of(&mixed()).results();
    let case = page.case("Paying by card");
    assert_eq!(case.texts(".attempt > summary .pill"), ["✕ failed", "✓ passed"]);
    assert_eq!(case.all(".attempt")[0].texts(".message"), ["the bank timed out"]);
    assert_eq!(case.texts(".row .pill, .row .tag"), ["@flaky", "↻ passed on a retry", "retry 1"]);
    assert_eq!(page.texts("#flaky .name"), ["the bank timed out"]);
}

#[test]
fn skips_keep_their_reasons_and_a_step_passed_over_is_bypassed() {
    let page = Site::of(&run_of(&["Feature: Lamps
        Scenario: Dark
          Given it skips because there is no power
        Scenario: Dim
          Given it skips because it is day
          Then it glows"]))
    .results();
    assert_eq!(page.texts(".reason"), ["there is no power", "it is day"]);
    assert_eq!(page.attributes(".case", "data-status"), ["skipped", "skipped"]);
    assert_eq!((page.case("Dark").texts(".tag"), page.case("Dim").texts(".tag")), (vec![], vec!["bypassed".into()]));
}

#[test]
fn hooks_are_hidden_unless_they_are_asked_for_or_explain_a_result() {
    let hooks = |include, status: &str| {
        let mut stream = mixed();
        let case = stream.find("hook", "printer")["id"].to_string();
        let step = stream.find("testCase", &case)["testSteps"][0]["id"].to_string();
        let result = &mut stream.find("testStepFinished", &step)["testStepResult"];
        (result["status"], result["message"]) = (status.into(), "no printer".into());
        let page = Site::with(Reporter::new().include_hooks(include), &stream).results();
        page.texts(".hooks [dir], .hooks .message").join(" | ")
    };
    assert_eq!(hooks(false, "PASSED"), "");
    assert_eq!(hooks(false, "SKIPPED"), "Before hook: printer | no printer");
    assert_eq!(hooks(false, "FAILED"), "Before hook: printer | no printer");
    assert_eq!(hooks(true, "PASSED"), "After-all hook: close the till | Before hook: printer | no printer");
}

#[test]
fn a_run_that_failed_outside_its_scenarios_says_so() {
    let page = Site::of(&Stream::fixture("runs/after-all-failed")).results();
    assert_eq!(page.texts("#outcome"), ["✕ failed"]);
    assert!(page.texts(".run-error")[0].contains("the till will not close"));
}

#[test]
fn a_run_that_is_cut_anywhere_is_never_shown_as_passed() {
    let whole = run_of(&["Feature: Lamps\n Scenario: Lit\n  Given a lamp\n Scenario: Dim\n  Given a shade\n"]);
    assert_eq!(Site::of(&whole).results().texts("#outcome"), ["✓ passed"]);
    for length in 0..whole.0.len() {
        let site = Site::of(&Stream(whole.0[..length].to_vec()));
        assert!(matches!(site.written.outcome, Outcome::Incomplete | Outcome::Empty), "{length}");
        assert!(["! incomplete", "○ empty"].contains(&&*site.results().texts("#outcome")[0]), "{length}");
    }
}

#[test]
fn a_scenario_that_did_not_run_is_listed_as_such() {
    let site = Site::of(&Stream::fixture("runs/filtered"));
    let page = site.results();
    assert_eq!(page.case("Paying by card").texts(".word"), ["not run"]);
    assert_eq!(page.case("Paying by card").steps().len(), 3);
    assert_eq!(page.all("[data-status=passed]").len(), site.written.counts.passed);
}

#[test]
fn the_readers_warnings_are_on_the_page_without_the_inputs_folder() {
    let mut stream = one_scenario();
    stream.0.splice(1..1, [json!("not a message"), json!({"fromTheFuture": {}})]);
    let site = Site::of(&stream);
    let warnings = site.results().texts("#warnings li");
    assert!(warnings[0].starts_with("run.ndjson:2: ") && warnings[1].contains("fromTheFuture"), "{warnings:?}");
    assert_eq!(site.written.warnings.len(), 2);
    assert!(!site.source("index.html").contains(site.folder.path().to_str().unwrap()));
}

#[test]
fn shards_are_one_run_and_features_with_one_name_are_one() {
    let site = Site::open(Reporter::new(), &[&fixture("runs/shard-1.ndjson"), &fixture("runs/shard-2.ndjson")]);
    assert_eq!(site.results().all(".feature").len(), 2);
    assert_eq!(site.results().all(".case").len(), 10);
    assert_eq!(
        site.results().all(".case:not([data-status=notRun], [data-status=absent])").len(),
        site.written.counts.total
    );

    let page = Site::of(&run_of(&["Feature: Lamps\n Scenario: A", "Feature: Lamps\n Scenario: B"])).results();
    assert_eq!(page.texts(".feature h3, .path"), ["Feature: Lamps", "features/0.feature", "features/1.feature"]);
}

#[test]
fn the_pages_are_the_same_however_the_stream_is_saved_or_read() {
    let clean = Site::of(&mixed()).source("index.html");
    assert!(
        clean
            == Site::with(Reporter::with_loader(Loader::new().threads(4.try_into().unwrap())), &mixed())
                .source("index.html")
    );
    for saved in Saved::ALL {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.ndjson");
        fs::write(&path, saved.bytes(&mixed().text())).unwrap();
        assert!(clean == Site::open(Reporter::new(), &[&path]).source("index.html"), "{saved:?}");
    }
}

#[test]
fn a_report_of_one_scenario_is_under_60_kb() {
    let site = Site::of(&one_scenario());
    assert_eq!(site.files(""), ["index.html", "specifications.html"]);
    let size = site.source("index.html").len() + site.source("specifications.html").len();
    assert!(size < 60_000, "{size}");
}
