//! A registry of forty reports.

use cukeproof_browser_tests::{ARROWS, TAB};
use cukeproof_test_support::registry::{forty_reports, submit};

use super::visit::Visit;

/// Defines `isSeen(element)`: whether its middle is in the window, and nothing is drawn over it.
const IS_SEEN: &str = "const isSeen = it => {
    const box = it.getBoundingClientRect();
    return it.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2));
};";

const NEXT_FRAMES: &str = "return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";

fn count_seen(visit: &Visit, selector: &str) -> u64 {
    visit.browser.eval(NEXT_FRAMES);
    let script = format!("{IS_SEEN} return [...document.querySelectorAll('{selector}')].filter(isSeen).length");
    visit.browser.eval(&script).as_u64().unwrap()
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn versions_head_their_columns_and_still_filter() {
    let visit = Visit::to(forty_reports());
    let browser = &visit.browser;
    assert!(!browser.overflows());
    visit.choose("show", "disagreements");
    assert_eq!(visit.signs(), [format!("{}✕{}", "✓".repeat(16), "✓".repeat(23))]);
    visit.choose("provider", "provider 08");
    assert_eq!(visit.signs(), ["✕✓"]);
    for table in ["#overview", "#scenarios"] {
        assert_eq!(browser.visible(&format!("{table} thead .name")), ["provider 08 1.10.0", "provider 08 1.9.0"]);
        assert_eq!(browser.visible(&format!("{table} thead .superseded")).len(), 1);
    }
    visit.choose("show", "");
    visit.choose("versions", "newest");
    assert_eq!(browser.visible("#overview thead .name"), ["provider 08 1.10.0"]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn headings_stay_in_sight_however_the_page_and_the_table_scroll() {
    let visit = Visit::to(forty_reports());
    for (width, height) in [(1280, 600), (375, 600)] {
        visit.browser.resize(width, height);
        for table in ["#overview", "#scenarios"] {
            visit.browser.eval(&format!(
                "const frame = document.querySelector('{table} .frame');
                 frame.scrollTo(900, 150);
                 scrollBy(0, frame.getBoundingClientRect().top + 120)"
            ));
            assert!(count_seen(&visit, &format!("{table} thead a")) >= 2, "{table} at {width}");
        }
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn keyboard_focus_is_never_beneath_what_is_fixed() {
    let visit = Visit::to(forty_reports());
    let browser = &visit.browser;
    for (width, height) in [(1280, 600), (375, 600)] {
        browser.resize(width, height);
        // From the end of a row down to the next, and then backwards across a row and up to the one above.
        browser.eval("document.querySelector('#scenarios tr[data-shows] td:last-child a').focus()");
        browser.press(ARROWS[3]);
        assert_eq!(count_seen(&visit, "a:focus"), 1, "at {width}");
        let unseen = browser.eval(&format!(
            "{IS_SEEN} return (async () => {{
                const marks = [...document.querySelectorAll('#scenarios a.mark')].reverse();
                const path = marks.filter((_, index) => index % 40 == 39 || (index < 40 && index % 2));
                let unseen = 0;
                for (const mark of path) {{
                    mark.focus();
                    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
                    unseen += !isSeen(mark);
                }}
                return [path.length, unseen];
            }})()"
        ));
        assert_eq!(unseen, serde_json::json!([31, 0]), "at {width}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_phone_shows_several_columns_under_each_rows_name() {
    let visit = Visit::to(forty_reports());
    visit.browser.resize(375, 700);
    assert!(!visit.browser.overflows());
    for (row, cells, least) in [("#overview tr[data-tags]", ".state", 3), ("#scenarios tr[data-shows]", ".mark", 5)] {
        visit.browser.eval(&format!(
            "const row = document.querySelector('{row}');
             row.id = 'row';
             row.scrollIntoView({{block: 'center'}});
             row.closest('.frame').scrollLeft = 744"
        ));
        assert!(count_seen(&visit, &format!("#row {cells}")) >= least, "{row}");
        assert_eq!(count_seen(&visit, "#row th div"), 1, "{row}");
        visit.browser.eval("document.getElementById('row').id = ''");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn long_headings_are_whole_and_turn_upright_when_few_are_left() {
    let reports = forty_reports();
    for (path, name, version) in [
        ("a.json", "@openfeature/flagsmith-provider", "0.1.2"),
        ("b.json", "OpenFeature.Contrib.Providers.Flagd", "0.3.0"),
        ("c.json", "flagd", "v0.0.0-20260102150405-abcdef123456"),
        ("nightly-1.json", "flagd", "0.11.5-SNAPSHOT"),
        ("nightly-2.json", "flagd", "0.11.5-SNAPSHOT"),
    ] {
        submit(&reports, path, "sound", name, version);
    }
    let visit = Visit::to(reports);
    let cut = "return [...document.querySelectorAll('#scenarios thead th:not([hidden])')].filter(head => {
        const text = document.createRange(); text.selectNodeContents(head);
        const [inner, outer] = [text.getBoundingClientRect(), head.getBoundingClientRect()];
        return inner.top < outer.top || inner.bottom > outer.bottom || inner.left < outer.left - 1 || inner.right > outer.right + 1
    }).map(it => it.textContent)";
    let direction =
        "return getComputedStyle(document.querySelector('#scenarios thead th:not([hidden]) div')).writingMode";
    for width in [1280, 375] {
        visit.browser.resize(width, 700);
        for (query, mode) in [("", "vertical-rl"), ("?provider=flagd", "horizontal-tb")] {
            visit.open(query);
            assert_eq!(visit.browser.eval(cut), serde_json::json!([]), "{query} at {width}");
            assert_eq!(visit.browser.eval(direction), mode);
        }
    }
    assert!(visit.browser.visible("#scenarios .version").contains(&"0.11.5-SNAPSHOT · nightly-2".to_owned()));
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_link_to_the_disagreements_opens_on_them() {
    let visit = Visit::to(forty_reports());
    for width in [1280, 375] {
        visit.browser.resize(width, 700);
        visit.browser.go("about:blank");
        visit.open("?show=disagreements");
        assert_eq!(count_seen(&visit, "#scenarios tr[data-shows]:not([hidden]) th div"), 1, "at {width}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_scenario_table_is_one_tab_stop_and_the_arrows_skip_what_is_filtered_out() {
    let visit = Visit::to(forty_reports());
    let browser = &visit.browser;
    visit.choose("provider", "provider 08");
    visit.choose("show", "disagreements");
    assert_eq!(browser.visible("#scenarios table :is(a, button):not([tabindex='-1'])"), ["provider 08"]);
    browser.eval("document.querySelector('#scenarios .frame').focus()");
    let [left, up, right, down] = ARROWS;
    for (key, focused) in
        [(TAB, "provider 08"), (down, "✕"), (right, "✓"), (right, "✓"), (left, "✕"), (up, "provider 08")]
    {
        browser.press(key);
        assert_eq!(browser.visible(":focus"), [focused]);
    }
    browser.press(TAB);
    assert!(browser.visible("#scenarios :focus").is_empty());
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_phone_says_when_more_columns_lie_to_the_right() {
    let visit = Visit::to(forty_reports());
    visit.browser.resize(375, 700);
    let is_said = "document.querySelector('#scenarios .more-columns').checkVisibility({visibilityProperty: true})";
    visit.browser.wait_until(is_said);
    visit.browser.eval("document.querySelector('#scenarios .frame').scrollLeft = 1e5");
    visit.browser.wait_until(&format!("!{is_said}"));
    visit.open("?provider=provider+08");
    visit.browser.wait_until(&format!("!{is_said}"));
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn using_the_filter_bar_does_not_scroll_the_page() {
    let visit = Visit::to(forty_reports());
    visit.browser.resize(1280, 500);
    let before = visit.browser.eval("document.getElementById('scenarios').scrollIntoView(); document.querySelector('#filters select').focus(); return scrollY");
    visit.browser.press(&TAB.repeat(3));
    visit.browser.eval("document.querySelector('#filters [name=q]').focus()");
    visit.browser.press(" ");
    assert_eq!(visit.browser.eval("return scrollY > 200 && scrollY"), before);
}
