use std::fs;
use std::path::Path;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::driver::{on_path, text_of, texts_of};
use crate::pool::Loan;

/// The Tab key, for [`Browser::press`].
pub const TAB: &str = "\u{e004}";
/// The Enter key, for [`Browser::press`].
pub const ENTER: &str = "\u{e007}";
/// The left, up, right and down arrow keys, for [`Browser::press`].
pub const ARROWS: [&str; 4] = ["\u{e012}", "\u{e013}", "\u{e014}", "\u{e015}"];

/// A new tab of a browser that can resolve no host.
#[derive(Debug)]
pub struct Browser {
    loan: Loan,
}

/// The `file:` URL of a path.
pub fn file_url(path: impl AsRef<Path>) -> String {
    let path = std::path::absolute(path).expect("a path");
    url::Url::from_file_path(path).expect("an absolute path").into()
}

impl Browser {
    /// Starts the browser that `CUKEPROOF_BROWSER` names, `chromium` (the default) or `firefox`, at desktop width in
    /// the light theme. It and its driver must be on `PATH`.
    pub fn start() -> Browser {
        let browser = Browser { loan: Loan::take() };
        browser.go("about:blank");
        browser.resize(1280, 900);
        browser.emulate("screen", "light");
        browser.requests();
        browser.errors();
        browser
    }

    /// Opens a file and waits until it has loaded.
    pub fn open(&self, path: impl AsRef<Path>) {
        self.go(&file_url(path));
    }

    /// Opens a URL and waits until it has loaded.
    pub fn go(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    /// Presses Back.
    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    /// Presses Forward.
    pub fn forward(&self) {
        self.post("/forward", json!({}));
    }

    /// Presses Reload.
    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    /// Waits until the page has loaded and a JavaScript expression is true, as it may be only some frames after a
    /// scroll or a navigation.
    pub fn wait_until(&self, condition: &str) {
        // The pause is ours: a timer in the page is lost if that navigates.
        let holds_after_a_pause = |_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            self.eval(&format!("return document.readyState == 'complete' && !!({condition})")) == true
        };
        assert!((0..200).any(holds_after_a_pause), "it never holds that {condition}");
    }

    /// Runs the body of a function in the page, and gives what it returns, after waiting if that is a promise.
    pub fn eval(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    /// The page's URL.
    pub fn url(&self) -> String {
        text_of(&self.eval("return location.href"))
    }

    /// The text of each element that matches `selector` and is drawn, with its white space collapsed.
    pub fn visible(&self, selector: &str) -> Vec<String> {
        let script = format!(
            "return [...document.querySelectorAll({})].filter(it => it.checkVisibility())
                 .map(it => (it.innerText || it.textContent).replace(/\\s+/g, ' ').trim())",
            json!(selector)
        );
        texts_of(&self.eval(&script))
    }

    /// Clicks the first element that matches `selector`.
    pub fn click(&self, selector: &str) {
        // The driver would scroll it only as far as the edge, where a sticky bar may cover it.
        self.eval(&format!("document.querySelector({})?.scrollIntoView({{block: 'center'}})", json!(selector)));
        self.post(&format!("/element/{}/click", self.find(selector)), json!({}));
    }

    /// Types into the first element that matches `selector`.
    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&format!("/element/{}/value", self.find(selector)), json!({"text": text}));
    }

    /// Presses each key in turn, wherever the focus is. Unlike a click, it does not wait for a page that this opens.
    pub fn press(&self, keys: &str) {
        let stroke = |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<Value> = keys.chars().flat_map(stroke).collect();
        self.post("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}));
    }

    /// Sets the size of the viewport in CSS pixels.
    pub fn resize(&self, width: u32, height: u32) {
        self.loan.engine().resize(width, height);
    }

    /// Sets the medium (`screen` or `print`) and the system's theme (`light` or `dark`).
    pub fn emulate(&self, medium: &str, theme: &str) {
        self.loan.engine().emulate(medium, theme);
    }

    /// Stops the scripts of pages opened from now on. [`eval`](Self::eval) still works.
    pub fn disable_scripts(&self) {
        self.loan.engine().disable_scripts();
    }

    /// Whether the page is wider than the viewport, or a `details` cuts off what is too wide for it.
    pub fn overflows(&self) -> bool {
        let script = "const clips = it => getComputedStyle(it).overflowX == 'clip';
            const boxes = [document.documentElement, ...[...document.querySelectorAll('details')].filter(clips)];
            return boxes.some(it => it.scrollWidth > it.clientWidth)";
        self.eval(script) == true
    }

    /// The viewport as a PNG.
    pub fn screenshot(&self) -> Vec<u8> {
        STANDARD.decode(text_of(&self.loan.engine().driver().get("/screenshot"))).expect("Base64")
    }

    /// The page as it prints on upright A4, at its full size.
    pub fn pdf(&self) -> Vec<u8> {
        let settings = json!({"page": {"width": 21.0, "height": 29.7}, "shrinkToFit": false, "background": true});
        STANDARD.decode(text_of(&self.post("/print", settings))).expect("Base64")
    }

    /// The text of that PDF with no white space, since a narrow column breaks words.
    pub fn printed_text(&self) -> String {
        self.printed_words().concat()
    }

    /// The words of that PDF, by `pdftotext`.
    pub fn printed_words(&self) -> Vec<String> {
        let file = tempfile::NamedTempFile::new().expect("a temporary file");
        fs::write(&file, self.pdf()).expect("room for the PDF");
        let output = Command::new(on_path(&["pdftotext"])).arg("-raw").arg(file.path()).arg("-").output();
        String::from_utf8_lossy(&output.expect("pdftotext runs").stdout).split_whitespace().map(str::to_owned).collect()
    }

    /// The console's errors since the last call: exceptions and what a policy blocked, and in Chromium files that
    /// did not load.
    pub fn errors(&self) -> Vec<String> {
        self.loan.engine().errors()
    }

    /// The URLs that pages have asked for since the last call.
    pub fn requests(&self) -> Vec<String> {
        self.loan.engine().requests()
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.loan.engine().driver().post(path, body)
    }

    fn find(&self, selector: &str) -> String {
        let element = self.post("/element", json!({"using": "css selector", "value": selector}));
        text_of(&element["element-6066-11e4-a52e-4f735466cecf"])
    }
}
