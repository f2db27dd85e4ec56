//! Times a run report or a matrix in Chromium: `timing PAGE [QUERY]`.
//!
//! Prints the seconds from navigation to the first frame after loading, the seconds from entering a search to the
//! frame that shows its result, and what the page says that it found. The default search reads every scenario's text.

use cukeproof_browser_tests::Browser;
use serde_json::json;

const DRAWN: &str = "new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => performance.now())";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let page = std::fs::canonicalize(arguments.next().ok_or("usage: timing PAGE [QUERY]")?)?;
    let query = json!(arguments.next().unwrap_or_else(|| "e".to_owned()));

    let browser = Browser::start();
    let seconds = |script: String| browser.eval(&script).as_f64().map(|millis| millis.round() / 1000.0);
    browser.open(page);
    let open = seconds(format!("return {DRAWN}"));
    let filter = seconds(format!(
        "const [search, started] = [document.querySelector('input[type=search]'), performance.now()];
         search.value = {query};
         search.dispatchEvent(new Event('input', {{bubbles: true}}));
         return {DRAWN}.then(now => now - started)"
    ));
    let found = browser.visible("#found [role=status], #shown").pop().ok_or("the search did not run")?;
    println!("{}", json!({"openSeconds": open, "filterSeconds": filter, "found": found}));
    Ok(())
}
