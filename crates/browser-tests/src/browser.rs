use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::driver::Driver;

/// The Tab key, for [`Browser::press`].
pub const TAB: &str = "\u{e004}";
/// The Enter key, for [`Browser::press`].
pub const ENTER: &str = "\u{e007}";

/// One window of a Chromium that can resolve no host. It closes when dropped.
#[derive(Debug)]
pub struct Browser {
    driver: Driver,
}

/// The `file:` URL of a path.
pub fn file_url(path: impl AsRef<Path>) -> String {
    let path = std::path::absolute(path).expect("a path");
    url::Url::from_file_path(path).expect("an absolute path").into()
}

impl Browser {
    /// Starts the `chromium` and `chromedriver` on `PATH`, at desktop width in the light theme.
    pub fn start() -> Browser {
        let browser = Browser { driver: Driver::start() };
        browser.resize(1280, 900);
        browser.emulate("screen", "light");
        browser.go("about:blank");
        browser.requests();
        browser
    }

    /// Opens a file and waits until it has loaded.
    pub fn open(&self, path: impl AsRef<Path>) {
        self.go(&file_url(path));
    }

    /// Opens a URL and waits until it has loaded.
    pub fn go(&self, url: &str) {
        self.driver.post("/url", json!({"url": url}));
    }

    /// Runs the body of a function in the page, and gives what it returns, after waiting if that is a promise.
    pub fn eval(&self, script: &str) -> Value {
        self.driver.post("/execute/sync", json!({"script": script, "args": []}))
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
        self.eval(&script).as_array().expect("a list").iter().map(text_of).collect()
    }

    /// Clicks the first element that matches `selector`.
    pub fn click(&self, selector: &str) {
        // The driver would scroll it only as far as the edge, where a sticky bar may cover it.
        self.eval(&format!("document.querySelector({})?.scrollIntoView({{block: 'center'}})", json!(selector)));
        self.driver.post(&format!("/element/{}/click", self.find(selector)), json!({}));
    }

    /// Types into the first element that matches `selector`.
    pub fn type_into(&self, selector: &str, text: &str) {
        self.driver.post(&format!("/element/{}/value", self.find(selector)), json!({"text": text}));
    }

    /// Presses each key in turn, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let stroke = |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<Value> = keys.chars().flat_map(stroke).collect();
        self.driver.post("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}));
    }

    /// Sets the size of the viewport in CSS pixels.
    pub fn resize(&self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Sets the medium (`screen` or `print`) and the system's theme (`light` or `dark`).
    pub fn emulate(&self, medium: &str, theme: &str) {
        let features = json!([{"name": "prefers-color-scheme", "value": theme}]);
        self.devtools("Emulation.setEmulatedMedia", json!({"media": medium, "features": features}));
    }

    /// Stops the scripts of pages opened from now on. [`eval`](Self::eval) still works.
    pub fn disable_scripts(&self) {
        self.devtools("Emulation.setScriptExecutionDisabled", json!({"value": true}));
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
        STANDARD.decode(text_of(&self.devtools("Page.captureScreenshot", json!({}))["data"])).expect("Base64")
    }

    /// The console's errors since the last call: exceptions, files that did not load and what a policy blocked.
    pub fn errors(&self) -> Vec<String> {
        let log = self.log("browser");
        log.iter().filter(|entry| entry["level"] == "SEVERE").map(|entry| text_of(&entry["message"])).collect()
    }

    /// The URLs that pages have asked for since the last call.
    pub fn requests(&self) -> Vec<String> {
        let event = |entry: &Value| serde_json::from_str::<Value>(entry["message"].as_str()?).ok();
        let events = self.log("performance").iter().filter_map(event).collect::<Vec<_>>();
        let sent = events.iter().map(|it| &it["message"]).filter(|it| it["method"] == "Network.requestWillBeSent");
        sent.map(|event| text_of(&event["params"]["request"]["url"])).collect()
    }

    fn log(&self, kind: &str) -> Vec<Value> {
        serde_json::from_value(self.driver.post("/se/log", json!({"type": kind}))).expect("a list")
    }

    fn devtools(&self, command: &str, params: Value) -> Value {
        self.driver.post("/goog/cdp/execute", json!({"cmd": command, "params": params}))
    }

    fn find(&self, selector: &str) -> String {
        let element = self.driver.post("/element", json!({"using": "css selector", "value": selector}));
        text_of(&element["element-6066-11e4-a52e-4f735466cecf"])
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}
