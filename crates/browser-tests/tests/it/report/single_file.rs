//! A report that is one file.

use cukeproof_browser_tests::Browser;
use cukeproof_render::report::Reporter;
use cukeproof_test_support::Stream;
use serde_json::json;

use super::support::*;

const SCRIPT: &str = "<script>top.document.title = 'it ran'</script>";

/// The mixed run, with a picture attached twice, and HTML.
fn site() -> Site {
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7">{SCRIPT}</svg>"#);
    let mut stream = Stream::fixture("runs/mixed");
    let attachments = [("image/svg+xml", &*svg), ("image/svg+xml", &svg), ("text/html", SCRIPT)];
    let attachment = |(media_type, body)| json!({"attachment": {"mediaType": media_type, "body": body, "contentEncoding": "IDENTITY"}});
    stream.0.extend(attachments.map(attachment));
    Site::single_file(Reporter::new(), &stream)
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn it_shows_its_pictures_runs_none_of_their_script_and_loads_nothing() {
    let site = site();
    let browser = site.open("index.html");
    browser.eval(OPEN_EVERYTHING);
    browser.eval("dispatchEvent(new Event('beforeprint'))");
    browser.wait_until("document.images.length == 2 && [...document.images].every(it => it.naturalWidth)");
    assert_eq!(browser.eval("return document.title"), "Test run – failed");
    let links = browser.eval("return [...document.querySelectorAll('a[href^=data]')].map(it => it.href.split(';')[0] + ' ' + it.download.slice(24))");
    assert!(links.as_array().unwrap().contains(&"data:application/octet-stream .html.txt".into()), "{links}");
    assert_eq!(browser.errors(), [""; 0]);
    assert!(browser.requests().iter().all(|url| url.starts_with("data:") || *url == site.url("index.html")));
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn it_has_both_views_each_with_search_links_and_a_way_back() {
    let site = site();
    let browser = site.open("index.html");
    let (cases, view) =
        (browser.visible(".case").len(), || browser.visible(".top nav [aria-current], #failures h2").len());
    assert_eq!(view(), 2);
    browser.click("a[href='#specifications-view']");
    assert_eq!(
        (browser.visible("#specifications-view .case").len(), browser.visible(".case").len(), view()),
        (cases, cases, 1)
    );
    browser.type_into("#search", "ruler");
    browser.reload();
    assert_eq!((browser.visible("#specifications-view .case").len(), browser.visible(".case").len()), (1, 1));

    browser.click("#specifications-view .case:not([hidden]) .colophon a:last-child");
    browser.wait_until(&is_in_view("#results-view .case:not([hidden])"));
    browser.back();
    browser.wait_until("document.querySelector('#specifications-view').checkVisibility()");
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn without_script_one_view_follows_the_other() {
    let (site, browser) = (site(), Browser::start());
    browser.disable_scripts();
    browser.go(&site.url("index.html"));
    let [results, specifications] =
        ["#results-view .case", "#specifications-view .case"].map(|it| browser.visible(it).len());
    assert!(results > 0 && results == specifications);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_download_keeps_its_name() {
    let site = Site::single_file(Reporter::new(), &Stream::fixture("cases/history/named-download/run"));
    assert_eq!(
        site.open("index.html").eval("return document.querySelectorAll('a[download=\"invoice.xlsx\"]').length"),
        1
    );
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn past_its_limit_it_keeps_the_failures_picture_though_that_is_the_largest() {
    let mut stream = Stream::fixture("runs/mixed");
    let [passed, failed] = ["Adding an item", "eraser"].map(|text| stream.attempt_of(text));
    let attempts = [&passed, &passed, &failed];
    for (attempt, kilobytes) in attempts.iter().zip([200, 210, 300]) {
        let body =
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>"#, "a ".repeat(kilobytes * 500));
        stream.0.push(json!({"attachment": {"testCaseStartedId": attempt, "mediaType": "image/svg+xml", "body": body,
            "contentEncoding": "IDENTITY", "fileName": kilobytes.to_string()}}));
    }
    let browser = Site::single_file_within(1 << 20, Reporter::new(), &stream).open("index.html");
    assert_eq!(browser.eval("return [...document.images].map(it => it.alt).sort()"), json!(["200", "300"]));
}
