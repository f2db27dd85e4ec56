//! The matrix of reports on the official suite, in Chromium.

use cukeproof_browser_tests::{Browser, file_url};
use cukeproof_render::matrix::Site;
use cukeproof_rollup::Input;
use cukeproof_test_support::corpus;
use cukeproof_test_support::registry::address_in;

#[test]
#[ignore = "needs Chromium and outside data: cargo xtask browser DIR"]
fn the_one_disagreement_is_a_boolean_read_as_an_integer() {
    let site = tempfile::tempdir().unwrap();
    Site::new().write(&Input::find([corpus("reports")]).unwrap(), &site).unwrap();
    let browser = Browser::start();
    browser.go(&format!("{}?show=disagreements", file_url(site.path().join("index.html"))));

    let rows = browser.visible("#scenarios tr[data-shows] .example");
    assert_eq!(rows, ["key=boolean-flag requested=Integer default=1"]);
    let deviations = browser.visible("#scenarios tr[data-shows] a[aria-label='known deviation']");
    assert_eq!(deviations.len(), 4);
    // The early revision asks for a reason too, so its deviation is marked as worded differently.
    assert_eq!(browser.visible("#scenarios .reworded + .there"), ["△"]);
    assert_eq!(browser.visible("#scenarios .issue"), ["#619"; 5]);
    assert_eq!(
        browser
            .visible(&format!(
                "#scenarios a[aria-label=passed][href^='runs/{}/']",
                address_in(&site, "current-cucumber-js")
            ))
            .len(),
        1
    );

    browser.click(&format!(
        "#scenarios tr:not([hidden]) > td > a[href^='runs/{}/']",
        address_in(&site, "current-java-shape")
    ));
    assert!(browser.visible(":target").concat().contains("boolean-flag"));
    assert_eq!(browser.errors(), [""; 0]);
}
