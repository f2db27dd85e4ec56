//! Search, filters and links.

use cukeproof_browser_tests::Browser;
use cukeproof_gherkin_join::{IdGenerator, compile_feature};
use cukeproof_render::report::Reporter;
use cukeproof_test_support::{Stream, fixture};
use serde_json::json;

use super::support::*;

const TARGET_IS_IN_VIEW: &str = "return new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => {
    const {top} = document.querySelector(':target').getBoundingClientRect();
    return top > 0 && top < innerHeight / 2;
})";

fn statuses(browser: &Browser) -> String {
    let script = "return [...document.querySelectorAll('.case')].filter(it => it.checkVisibility())
        .map(it => it.dataset.status).join(' ')";
    browser.eval(script).as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn search_reads_all_that_a_scenario_says() {
    let site = Site::toolshed();
    let browser = site.open("index.html");
    let searches = [
        ("LADDER 409", 1),
        ("\"borrows the tile saw for 14\"", 1),
        ("\"never arrived\"", 1),
        ("daysLate", 2),
        ("\"lasts from 1 to 14\"", 4),
        ("@web", 2),
        ("@web $failed", 1),
        ("@web && !!$failed", 1),
        ("$flaky || $skipped", 2),
        ("-@category:lending", 2),
        ("stack trace unicorn", 0),
        ("(\"[\\", 0),
    ];
    for (query, found) in searches {
        browser.type_into("#search", query);
        assert_eq!(browser.visible(".case").len(), found, "{query}");
        assert_eq!(browser.visible("#found [role=status]"), [format!("{found} of 10 scenarios match.")]);
        browser.click("#clear");
    }
    assert_eq!((browser.visible(".case").len(), browser.url()), (10, site.url("index.html")));
    site.assert_self_contained(&browser);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn each_filter_is_kept_in_the_url() {
    let site = Site::toolshed();
    let browser = Browser::start();
    let filters = [
        (&[".chip[value=failed]", ".chip[value=skipped]"][..], "status=failed%2Cskipped", "skipped failed"),
        (&[".chip[name=flaky]"], "flaky=1", "passed"),
        (&[".chip[value=failed]", ".chip[name=flaky]"], "status=failed&flaky=1", "passed failed"),
        (&["option[value='@limits']"], "tag=%40limits", "passed passed"),
        (&["option[value=fees]"], "category=fees", "failed"),
        (&["option[value='Web page']", ".chip[value=passed]"], "service=Web+page&status=passed", "passed"),
    ];
    for (clicks, query, shown) in filters {
        browser.go(&site.url("index.html"));
        clicks.iter().for_each(|control| browser.click(control));
        let url = site.url(&format!("index.html?{query}"));
        assert_eq!((browser.url(), &*statuses(&browser)), (url.clone(), shown));
        browser.go("about:blank");
        browser.go(&url);
        assert_eq!(statuses(&browser), shown);
    }
    assert_eq!(browser.visible("[aria-pressed=true]"), ["✓ passed 8"]);

    browser.go(&site.url("specifications.html?q=reminder&category=notifications"));
    assert_eq!(statuses(&browser), "passed skipped");
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_link_opens_its_scenario_or_row_even_through_a_filter() {
    let site = Site::toolshed();
    let browser = site.open("index.html?status=passed");
    browser.click("#failures a");
    assert_eq!(browser.visible(":target .attempt[open] .message").len(), 1);

    browser.click("tbody.case:last-child .anchor");
    let link = browser.url();
    browser.go("about:blank");
    browser.go(&link);
    assert_eq!(browser.visible(".case .steps mark"), ["tile saw", "14", "201"]);
    assert_eq!(browser.eval(TARGET_IS_IN_VIEW), true);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_first_page_of_a_split_report_searches_and_leads_to_every_part() {
    let site = Site::of(Reporter::new(), &[large_log()]);
    let browser = site.open("index.html?tag=@odd");
    assert_eq!(browser.visible("#found [role=status]"), ["200 of 400 scenarios match."]);
    browser.type_into("#search", "fog");
    assert_eq!(browser.visible("#results li"), ["✕ failed Street 7 › Lamp 399"]);

    let link = browser.eval("return document.querySelector('#results a').hash");
    browser.go("about:blank");
    browser.go(&site.url(&format!("index.html{}", link.as_str().unwrap())));
    assert!(browser.url().starts_with(&site.url("results-4.html#")), "{}", browser.url());
    assert_eq!(browser.visible(":target .message"), ["too much fog"]);
    assert_eq!(browser.eval(TARGET_IS_IN_VIEW), true);
    site.assert_self_contained(&browser);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_operators_are_explained_beside_the_box_and_a_malformed_query_is_named() {
    let site = Site::toolshed();
    let browser = site.open("index.html");
    browser.click("#search-help summary");
    assert!(browser.visible("#search-help dt").contains(&"$failed || $flaky".into()));
    browser.click("h1");
    assert_eq!(browser.visible("#search-help dt"), [""; 0]);

    let problems = [
        ("\"late fee", "A quote is not closed."),
        ("fee ||", "|| needs something on each side."),
        ("&& fee", "&& needs something on each side."),
        ("fee !!", "!! needs a word right after it."),
        ("$faild", "$faild is not a status."),
        ("@nobody", "No scenario has the tag @nobody."),
        ("fee OR drill", "OR is searched for as a word; the operator is ||."),
        ("(fee || drill) late", "Brackets do not group. To search for one, put it in quotes."),
        ("-\"late fee\" @category:fees||$not-run", ""),
    ];
    for (query, problem) in problems {
        browser.type_into("#search", query);
        assert_eq!(browser.visible("#query-problem").concat(), problem, "{query}");
        browser.click("#clear");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_filtered_link_says_at_once_what_it_hides() {
    let (site, browser) = (Site::toolshed(), Browser::start());
    browser.resize(360, 600);
    for page in PAGES {
        browser.go(&site.url(&format!("{page}?status=passed&tag=@limits")));
        assert_eq!(browser.eval(&format!("return scrollY == 0 && {}", is_in_view("#found"))), true);
        let notice = "Filtered by status “passed”, tag “@limits”. 2 of 10 scenarios match. 8 are hidden.";
        assert_eq!(browser.visible("#found > span"), [notice]);
    }
    assert!(browser.printed_text().contains("8arehidden"));
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn using_the_filter_bar_does_not_scroll_the_page() {
    let site = Site::toolshed();
    let browser = site.open("index.html");
    let script = "document.querySelector('#filters').parentElement.style.minHeight = '9000px'; scrollTo(0, 4000);
        const moves = control => { const before = scrollY; control.focus(); return scrollY !== before };
        return [scrollY > 2000, ...[...document.querySelectorAll('#filters :is(input, select, button)')].filter(moves).map(it => it.outerHTML)]";
    assert_eq!(browser.eval(script).to_string(), "[true]");
}

/// An outline with a column that no step uses, one with no rows, and so many more scenarios.
fn outlines(more: usize) -> Site {
    let feature = "Feature: Fares\n  Scenario Outline: Single\n    Given <zone>\n    Examples:\n| zone | discount |\n| 1 | 5 |\n\
        Scenario Outline: Seasonal\n    Given <zone>\n    Examples:\n| zone | weeks |\n";
    let others: String = (0..more).map(|it| format!("Scenario: {it}\n{}", "Given a ride\n".repeat(100))).collect();
    let compiled = compile_feature("fares.feature", &format!("{feature}{others}"), &mut IdGenerator::new()).unwrap();
    let pickles = compiled.pickles.iter().map(|pickle| json!({"pickle": pickle}));
    Site::of(
        Reporter::new(),
        &[Stream([json!({"gherkinDocument": compiled.document})].into_iter().chain(pickles).collect())],
    )
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn search_finds_a_column_that_no_step_uses_and_an_outline_with_no_rows() {
    let browser = Browser::start();
    for (site, found) in [(outlines(1), ".outline > summary, .scenario > summary"), (outlines(130), "#results a")] {
        for (query, name) in [("discount", "Single"), ("seasonal", "Seasonal"), ("weeks", "Seasonal")] {
            browser.go(&site.url(&format!("index.html?q={query}")));
            let found = browser.visible(found);
            assert!(found.len() == 1 && found[0].contains(name), "{query}: {found:?}");
        }
        assert!(browser.visible("#found [role=status]")[0].ends_with("match, and 1 outline with no rows."));
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_chips_for_failed_and_flaky_add_up() {
    let site = Site::new(Reporter::new(), &[fixture("runs/mixed.ndjson")]);
    let browser = site.open("index.html");
    browser.click(".chip[value=failed]");
    let failed = browser.visible(".case").len();
    browser.click(".chip[name=flaky]");
    assert_eq!(browser.visible(".case").len(), failed + 1);
}
