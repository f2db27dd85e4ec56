//! What the tables show, and their filters.

use cukeproof_browser_tests::{ARROWS, ENTER, TAB};
use cukeproof_test_support::Draft;
use cukeproof_test_support::gallery::{MARKUP, attempt_and_case, gallery, hostile_gallery, save};
use serde_json::json;

use super::visit::{ROWS, Visit};

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_overview_tells_every_state_apart_with_its_denominator() {
    let Visit { browser, site: _site } = Visit::to(gallery());
    let row = |tag: &str| browser.visible(&format!("#overview tr[data-tags='{tag}'] td"));
    assert_eq!(
        row("mandatory")[..3],
        [
            "△ known deviation #619 6 of 7 passed, 1 known deviation A boolean flag is read as a number, not refused.",
            "✕ failed 6 of 7 passed, 1 failed",
            "✓ passed 7 of 7 passed"
        ]
    );
    assert_eq!(
        row("@stale"),
        [
            "∅ not applicable 0 of 1 ran It has no backend.",
            "– not declared 0 of 1 ran",
            "– not declared 0 of 1 ran",
            "? unexamined 0 of 1 passed, 1 skipped though declared",
            "– not declared 0 of 1 ran",
            "not in its suite"
        ]
    );
    assert_eq!(browser.visible("#overview .unproven").len(), 6);
    assert_eq!(browser.visible("#overview thead .revision"), ["revision B"]);
    assert_eq!(browser.visible("#overview a[href='https://example.org/issues/619']"), ["#619"]);
    assert_eq!(browser.visible("#uncounted h3 a:not(.provider-page)"), ["bare.ndjson", "cut.json", "doctored.json"]);
    assert!(browser.visible("#uncounted .finding").concat().contains("missing-scenario"));
    assert_eq!(browser.errors(), [""; 0]);
    assert!(browser.requests().iter().all(|url| url.starts_with("file:") || url.starts_with("data:")));
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn filters_are_kept_in_the_url_and_judge_only_the_reports_shown() {
    let visit = Visit::to(gallery());
    let browser = &visit.browser;
    assert_eq!(visit.signs().len(), 12);
    visit.choose("show", "disagreements");
    assert_eq!(visit.signs(), ["△✕✓✓✓≠"]);
    visit.choose("language", "javascript");
    assert_eq!(visit.signs(), ["✕✓✓"]);
    assert!(browser.url().ends_with("?language=javascript&show=disagreements"), "{}", browser.url());
    browser.go(&browser.url());
    assert_eq!((visit.signs(), browser.visible("#shown")), (vec!["✕✓✓".into()], vec!["1 of 12 scenarios".into()]));

    visit.choose("language", "java");
    assert_eq!(browser.visible("#nothing"), ["No scenario matches these filters."]);
    browser.click("#clear");
    assert!(browser.url().ends_with("index.html"));

    visit.tick("@stale");
    assert_eq!(visit.signs(), ["∅––!–·"]);
    assert_eq!(browser.visible("#overview tr[data-tags] th"), ["@stale"]);
    visit.open("?capability=mandatory&language=cobol");
    assert_eq!(visit.signs().len(), 7);
    browser.type_into("[name=q]", "DARK-MODE type=number");
    assert_eq!(visit.signs(), ["△✕✓✓✓≠"]);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn everyone_fails_points_at_the_suite() {
    let reports = gallery();
    for passing in ["sound", "skipping", "java/report"] {
        save(Draft::fixture("failing"), reports.path().join(passing).with_extension("json"));
    }
    let visit = Visit::to(reports);
    visit.open("?show=everyone-fails");
    assert_eq!(visit.signs(), ["△✕✕✕✕≠"]);
    assert_eq!(visit.browser.visible("#everyone-fails").len(), 1);
    visit.choose("language", "go");
    assert_eq!(visit.signs(), [""; 0], "one report is not everyone");
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_cell_leads_to_its_row_in_the_run_report_by_keyboard_too() {
    let visit = Visit::to(gallery());
    let browser = &visit.browser;
    visit.open("?show=disagreements");
    browser.eval(&format!("document.querySelector('{ROWS}:not([hidden]) a.mark').focus()"));
    browser.press(&[&ARROWS[2].repeat(3), ENTER].concat());
    browser.wait_until("location.pathname.includes('/runs/')");
    assert!(browser.url().contains(&format!("/runs/{}/index.html#s-", visit.address("failing"))), "{}", browser.url());
    assert!(browser.visible(":target").concat().contains("expected 7, got 1"));

    visit.open("?q=dark-mode+type%3Dnumber&language=java");
    browser.click(&format!("{ROWS}:not([hidden]) td:not([hidden]) a.mark"));
    assert!(browser.visible(":target").concat().contains("dark-mode"), "the other emitter's key differs");
    browser.click("a[href^='../../index.html']");
    assert_eq!(visit.signs().len(), 12);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_failing_extension_shows_while_its_table_is_closed_and_nowhere_else() {
    let mut draft = Draft::fixture("sound");
    let [attempt, _] = attempt_and_case(&mut draft.stream, "A disabled flag");
    draft.stream.set_results(&attempt, "FAILED");
    let visit = Visit::to(draft.write().folder);
    assert_eq!(visit.browser.visible("main .bad"), ["1 failed"]);
    visit.browser.click("#extensions summary");
    assert_eq!(visit.browser.visible("#extensions .mark"), ["✕"]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn it_fits_a_phone_and_shows_every_result_without_a_script() {
    let visit = Visit::to(gallery());
    visit.browser.resize(360, 740);
    assert!(!visit.browser.overflows());
    visit.browser.disable_scripts();
    visit.open("?show=disagreements");
    assert_eq!((visit.signs().len(), visit.browser.visible("#filters").len()), (12, 0));
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn an_authors_text_stays_text() {
    let visit = Visit::to(hostile_gallery());
    let browser = &visit.browser;
    assert_eq!(browser.visible("#overview thead th a"), [MARKUP]);
    assert_eq!(browser.eval("return document.querySelectorAll('img[src=x], [onclick], [href^=javascript]').length"), 0);
    browser.click("select[name=provider] option:last-child");
    browser.click("#capabilities summary");
    browser.click("#capabilities label:nth-child(2) input");
    browser.go(&browser.url());
    assert_eq!(visit.signs(), ["–"]);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_link_that_filters_on_an_unknown_value_says_so() {
    let visit = Visit::to(gallery());
    assert_eq!(visit.browser.visible("#unknown"), [""; 0]);
    visit.open("?language=cobol&provider=nobody&capability=@object&capability=<b>&show=all&utm_source=mail");
    let notice = visit.browser.visible("#unknown").concat();
    for named in ["language “cobol”", "provider “nobody”", "capability “<b>”", "show “all”"] {
        assert!(notice.contains(named), "{notice}");
    }
    assert!(!notice.contains("@object") && !notice.contains("utm_source"), "{notice}");
    assert_eq!(visit.browser.visible("#overview tr[data-tags] th"), ["@object"]);
    visit.choose("language", "go");
    assert_eq!(visit.browser.visible("#unknown"), [""; 0]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn several_capabilities_say_who_passes_them_all() {
    let visit = Visit::to(gallery());
    let browser = &visit.browser;
    visit.tick("@object");
    assert_eq!(browser.visible("#who-passes b"), ["6 of 6 reports pass"]);
    visit.tick("mandatory");
    assert!(browser.visible("#who-passes p")[0].starts_with("3 of 6 reports pass mandatory and @object: "));
    assert_eq!(browser.visible("#overview tr[data-tags]").len(), 2);

    browser.click("[name=passing]");
    assert!(browser.url().ends_with("?capability=mandatory&capability=%40object&passing=only"), "{}", browser.url());
    browser.reload();
    assert_eq!(browser.visible("#overview tr[data-tags] .state"), ["✓ passed"; 6]);
    visit.tick("@stale");
    assert_eq!(browser.visible("#who-passes b"), ["0 of 6 reports pass"]);
    assert_eq!(browser.visible("table").len(), 0);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn every_deviation_and_issue_is_in_reach_of_touch_and_keyboard_without_a_script() {
    let mut draft = Draft::fixture("known-deviation");
    let deviation = |number| json!({"summary": format!("Fault {number}."), "issue": format!("https://example.org/issues/{number}")});
    let untracked = json!({"summary": "The last.", "issue": "tracker:FLAG-8"});
    draft.envelope["knownDeviations"] = (1..=7).map(deviation).chain([untracked]).collect();
    let visit = Visit::to(draft.write().folder);
    let browser = &visit.browser;
    browser.disable_scripts();
    visit.open("");
    let assert_all_shown = || {
        let shown = browser.visible(".note li");
        assert_eq!((shown.len(), &*shown[7]), (8, "mandatory The last. tracker:FLAG-8"));
        assert_eq!(browser.visible(".note li a").len(), 7);
        browser.click(".note .close");
        assert_eq!(browser.visible(".note").len(), 0);
    };
    for table in ["#overview", "#scenarios"] {
        assert_eq!(browser.visible(&format!("{table} .issue")), ["#1", "#2", "#3", "#4", "#5", "#6", "#7"]);
        browser.click(&format!("{table} button"));
        assert_all_shown();
        browser.eval(&format!("[...document.querySelectorAll('{table} .issue a')].pop().focus()"));
        browser.press(&[TAB, ENTER].concat());
        assert_all_shown();
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn each_mark_leads_to_the_same_word_in_the_run_report() {
    let visit = Visit::to(gallery());
    let browser = &visit.browser;
    for word in ["failed", "known deviation", "not declared", "not applicable", "skipped though declared"] {
        visit.open("");
        assert!(browser.visible(".legend").concat().contains(word), "{word}");
        browser.click(&format!("#scenarios a.mark[aria-label='{word}']"));
        browser.wait_until("document.querySelector(':target')");
        let said = browser.eval(
            "const it = document.querySelector(':target'); return it.innerText + it.querySelector('.mark').title",
        );
        assert!(said.as_str().unwrap().contains(word), "{word}: {said}");
    }
}
