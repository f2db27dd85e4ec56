//! The ways in which people read a page.

use cukeproof_browser_tests::{Browser, ENTER, TAB};
use cukeproof_render::report::Reporter;
use cukeproof_test_support::fixture;

use super::support::*;

/// The lowest contrast between any text that is drawn and what lies behind it, and that text.
const LOWEST_CONTRAST: &str = "
    const pixel = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const brightness = colours => {
        for (const colour of colours) { pixel.fillStyle = colour; pixel.fillRect(0, 0, 1, 1) }
        const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data]
            .map(it => it < 11 ? it / 3295 : ((it / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const grounds = it => it ? [...grounds(it.parentElement), getComputedStyle(it).backgroundColor] : [];
    const hasText = it => [...it.childNodes].some(node => node.nodeType == 3 && node.data.trim());
    return [...document.querySelectorAll('body :not(svg *)')].filter(it => hasText(it) && it.checkVisibility()).map(it => {
        const ratio = brightness([getComputedStyle(it).color]) / brightness(grounds(it));
        return [Math.max(ratio, 1 / ratio), it.outerHTML];
    }).sort((one, two) => one[0] - two[0])[0]";

fn sites() -> [Site; 2] {
    let inputs = [fixture("reports/known-deviation.json"), fixture("runs/mixed.ndjson")];
    [Site::toolshed(), Site::new(Reporter::new().include_hooks(true), &inputs)]
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_screenshot_loads_from_disk_and_an_arrow_opens_its_payloads() {
    let site = Site::toolshed();
    let browser = site.open("index.html?status=failed");
    browser.eval("document.querySelector('.attempt[open] img').scrollIntoView()");
    browser.wait_until("document.querySelector('.attempt[open] img').naturalWidth == 460");

    assert_eq!(browser.visible(".call pre"), [""; 0]);
    browser.click(".case:not([hidden]) .attempt[open] svg a.request text");
    assert!(browser.visible(".call pre").contains(&r#"{ "member": "ada", "password": "[REDACTED]" }"#.into()));
    site.assert_self_contained(&browser);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn without_script_everything_opens_and_no_control_is_dead() {
    let (site, browser) = (Site::toolshed(), Browser::start());
    browser.disable_scripts();
    browser.go(&site.url("index.html"));
    assert_eq!((browser.visible(".case").len(), browser.visible("button, input, select").len()), (10, 0));

    browser.click("tbody.case .result summary");
    assert_eq!(browser.visible(".case .steps mark"), ["drill", "1", "201"]);
    browser.click("tbody.case svg a.request text");
    assert_eq!(browser.visible(".call h6"), ["REQUEST", "RESPONSE"]);
    browser.click("[data-status=failed] > summary");
    browser.click("[data-status=failed] .attempt > summary");
    assert_eq!(browser.visible("[data-status=failed] .message").len(), 2);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_keyboard_searches_filters_and_opens_a_call() {
    let site = Site::toolshed();
    let browser = site.open("index.html");
    let enter = |selector: &str| {
        let has_focus = |_: &usize| {
            browser.press(TAB);
            browser.eval(&format!("return document.activeElement.matches('{selector}')")) == true
        };
        assert!((0..40).find(has_focus).is_some(), "Tab never reaches {selector}");
        assert_eq!(browser.eval("return getComputedStyle(document.activeElement).outlineStyle"), "solid");
        browser.press(ENTER);
    };
    browser.press("/days");
    enter(".chip[value=passed]");
    assert_eq!(browser.url(), site.url("index.html?q=days&status=passed"));
    enter(".result summary");
    enter(".call > summary");
    assert_eq!(browser.visible(".call h6"), ["REQUEST", "RESPONSE"]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn print_shows_what_is_folded_in_dark_ink_without_the_controls() {
    let site = Site::toolshed();
    let browser = site.open("index.html");
    assert_eq!(browser.visible(".traffic .diagram").len(), 0);
    browser.resize(700, 1000);
    browser.emulate("print", "dark");
    assert_eq!((browser.visible(".traffic .diagram").len(), browser.visible("button, input, select").len()), (11, 0));
    assert_eq!(browser.visible(".call"), [""; 0], "payloads would take more paper than all the rest");
    assert_eq!(browser.eval("return getComputedStyle(document.body).color"), "rgb(27, 33, 41)");
    assert!(!browser.overflows());
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn nothing_is_wider_than_a_phone() {
    let browser = Browser::start();
    browser.resize(340, 700);
    for site in sites() {
        for page in PAGES {
            browser.go(&site.url(page));
            browser.eval(OPEN_EVERYTHING);
            assert!(!browser.overflows(), "{page}");
        }
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn text_is_legible_in_both_themes() {
    let browser = Browser::start();
    for site in sites() {
        for (page, theme) in PAGES.into_iter().flat_map(|page| [(page, "light"), (page, "dark")]) {
            browser.emulate("screen", theme);
            browser.go(&site.url(page));
            browser.eval(OPEN_EVERYTHING);
            let lowest = browser.eval(LOWEST_CONTRAST);
            assert!(lowest[0].as_f64().unwrap() >= 4.5, "{page} {theme}: {lowest}");
        }
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_theme_follows_the_system_until_it_is_chosen() {
    let site = Site::toolshed();
    let browser = site.open("index.html");
    let ground = || browser.eval("return getComputedStyle(document.body).backgroundColor");
    let light = ground();
    browser.emulate("screen", "dark");
    assert_ne!(ground(), light);
    browser.click("#theme");
    browser.click("a[href='specifications.html']");
    assert_eq!(ground(), light);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn without_script_a_link_opens_its_scenario_and_an_arrow_leaves_its_row_open() {
    let (site, browser) = (Site::toolshed(), Browser::start());
    browser.disable_scripts();
    for case in [".scenario", "tbody.case"] {
        browser.go(&site.url("index.html"));
        let id = browser
            .eval(&format!("return document.querySelector('{case}:has(> * > * > * > .traffic, > * > .traffic)').id"));
        let case = format!("#{}", id.as_str().unwrap());
        browser.go("about:blank");
        browser.go(&site.url(&format!("index.html{case}")));
        assert!(!browser.visible(&format!("{case} .steps")).is_empty(), "{case}");
        browser.eval(&format!("document.querySelector('{case} svg a').focus()"));
        browser.press(ENTER);
        browser.wait_until("document.querySelector('.call > :target')");
        assert_eq!(browser.visible(&format!("{case} .call > :target")).len(), 1, "{case}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn an_amount_in_a_description_keeps_its_sign() {
    let browser = Site::new(Reporter::new(), &[fixture("cases/diagrams/signs")]).open("specifications.html");
    let prose = browser.visible(".prose").concat();
    assert!(prose.contains("+ 5 EUR") && prose.contains("- 10 EUR"), "{prose}");
}
