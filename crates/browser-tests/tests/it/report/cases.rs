//! The pages of `fixtures/cases/pages`.

use cukeproof_browser_tests::Browser;
use cukeproof_render::report::Reporter;
use cukeproof_test_support::fixture;

use super::support::*;

fn with_traffic(name: &str) -> Site {
    Site::new(Reporter::new().captures([fixture(&format!("cases/pages/{name}"))]), &[])
}

fn of(name: &str) -> Site {
    Site::new(Reporter::new(), &[fixture(&format!("cases/pages/{name}.ndjson"))])
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn no_planted_secret_is_published_and_the_text_around_them_is() {
    let (site, browser) = (with_traffic("billing"), Browser::start());
    for page in PAGES {
        browser.go(&site.url(page));
        assert_eq!(browser.eval(r"return document.documentElement.outerHTML.match(/SEC\d\d/g) ?? ''"), "");
        browser.eval(OPEN_EVERYTHING);
        assert!(browser.visible(".call pre").contains(&"UPDATE users SET password = '[REDACTED]' WHERE id=1".into()));
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn arrows_are_in_the_order_captured_and_each_call_is_under_its_cause() {
    let site = with_traffic("billing");
    let browser = Browser::start();
    let shown = |scenario: &str, selector: &str| {
        browser.go(&site.url(&format!("index.html?q=\"{scenario}\"")));
        browser.eval(OPEN_EVERYTHING);
        let texts = browser.visible(&format!(".case:not([hidden]) {selector}"));
        texts.iter().map(|text| text.split(" · ").next().unwrap()).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        shown("Parallel calls", "svg a text"),
        "[1] GET /page, [1.1] GET /a, [1.2] GET /b, [1.2] 200, [1.1] 200, [1] 200"
    );
    assert_eq!(shown("Async child", "svg a text"), "[1] POST /job, [1.1] POST /send, [1] 202, [1.1] 200");
    assert_eq!(
        shown("Two orders at once", ".call > summary code"),
        "[1] POST /orders/1, [1.1] POST /reserve/1, [2] POST /orders/2, [2.1] POST /reserve/2"
    );
    let payloads = shown("Loop with nested bodies", ".call pre");
    assert!(["NESTED1", "NESTED2", "NESTED3", "tenant3"].iter().all(|it| payloads.contains(it)), "{payloads}");
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn each_failures_own_message_is_in_view() {
    let browser = Browser::start();
    let cases: [(Site, &[&str]); 2] = [
        (with_traffic("signup"), &["1199.5 !== 1200.5", "9600.5 !== 4800.5", "broke in way 7", "weight: 'other'"]),
        (of("two-causes"), &["currency: 'WRONG'", "vat: 'WRONG'", "404 !== 200"]),
    ];
    for (site, messages) in cases {
        browser.go(&site.url("index.html"));
        let shown = browser.visible("#failures :is(.name, .message)").concat();
        assert!(messages.iter().all(|message| shown.contains(message)), "{shown}");
    }
    assert_eq!(browser.visible("#failures h2 small"), ["4 scenarios, 4 causes"]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn descriptions_keep_their_characters_and_lines() {
    let (signup, billing) = (with_traffic("signup"), with_traffic("billing"));
    let browser = signup.open("specifications.html");
    let expected =
        r"Files matching C:\data\*.csv and *.tsv are read by __init__ at 2*3*4 threads. <file> is moved to done.";
    assert_eq!(browser.visible(".prose > p")[0], expected);
    browser.go(&billing.url("specifications.html?q=accountant"));
    let lines = browser.eval("return document.querySelector('.feature:not([hidden]) .prose p').innerText.split('\\n')");
    assert_eq!((lines.as_array().unwrap().len(), browser.visible(".prose li strong")), (3, vec!["net".into()]));
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_picture_shows_however_it_was_encoded() {
    let browser = Browser::start();
    for site in ["image-as-text", "image-encoded-twice", "image-as-data-uri"].map(of) {
        browser.go(&site.url("index.html"));
        browser.eval(OPEN_EVERYTHING);
        browser.wait_until("(document.images[0].scrollIntoView(), document.images[0].naturalWidth)");
        assert_eq!(browser.visible("#warnings"), [""; 0]);
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_step_that_is_stamped_early_stays_in_its_attempt() {
    let site = Site::new(Reporter::new().tests([fixture("cases/pages/attempt-stamped-early.ndjson")]), &[]);
    assert_eq!(
        site.open("index.html").visible("#outcome, #counts li"),
        ["✓ passed", "1 scenario", "1 passed", "1 passed on a retry"]
    );
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_last_column_is_printed() {
    let browser = Browser::start();
    for (site, last) in [(with_traffic("signup"), "LASTCELL"), (with_traffic("billing"), "LASTDATACOLUMN")] {
        for page in PAGES {
            browser.go(&site.url(page));
            assert!(browser.printed_text().contains(last), "{page} lacks {last}");
        }
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn search_reads_backgrounds_and_the_steps_of_outlines() {
    let (site, browser) = (of("billing/run"), Browser::start());
    let searches = [
        ("zebra", 10),
        ("emptied", 10),
        ("\"polite clerk\"", 4),
        ("bankers", 4),
        ("cents", 4),
        ("\"is 2400 cents\"", 1),
    ];
    for page in PAGES {
        browser.go(&site.url(page));
        for (query, found) in searches {
            browser.type_into("#search", query);
            assert_eq!(browser.visible(".case").len(), found, "{page}: {query}");
            browser.click("#clear");
        }
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn arabic_steps_and_tables_read_from_the_right() {
    let (site, browser) = (with_traffic("billing"), Browser::start());
    let lefts = |selector: &str| {
        let all = format!("[...document.querySelectorAll('[lang=ar] :is({selector})')]");
        browser.eval(&format!("return {all}.map(it => it.getBoundingClientRect().left)"))
    };
    for page in PAGES {
        browser.go(&site.url(page));
        browser.eval(OPEN_EVERYTHING);
        let (columns, steps) = (lefts(".data th"), lefts(".steps b"));
        assert!(columns[0].as_f64() > columns[1].as_f64(), "{page}: {columns}");
        assert!(steps.as_array().unwrap().iter().all(|left| left.as_f64() > Some(900.0)), "{page}: {steps}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn playwrights_projects_are_environments() {
    let site = of("two-projects");
    let browser = site.open("index.html");
    assert_eq!(browser.visible("#environments thead bdi"), ["desktop", "phone"]);
    let cases = browser.visible(".case").len();
    assert_eq!(
        (browser.visible(".case .environment").len(), browser.visible("#environments td").len()),
        (cases, cases)
    );
    assert_eq!(browser.visible(".path").len(), 2, "each feature is there once");
}
