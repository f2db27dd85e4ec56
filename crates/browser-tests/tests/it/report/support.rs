use std::fs;
use std::path::PathBuf;

use cukeproof_browser_tests::{Browser, file_url};
use cukeproof_render::report::Reporter;
use cukeproof_rollup::Input;
use cukeproof_rollup::inputs::InputFile;
use cukeproof_test_support::{Stream, fixture};
use serde_json::json;
use tempfile::TempDir;

pub const PAGES: [&str; 2] = ["index.html", "specifications.html"];
pub const OPEN_EVERYTHING: &str = "document.querySelectorAll('details').forEach(it => it.open = true)";

/// An expression that holds when the first element that matches `selector` lies within the window.
pub fn is_in_view(selector: &str) -> String {
    let element = format!("document.querySelector({})", json!(selector));
    format!(
        "(it => it?.checkVisibility() && (({{top}}) => top >= 0 && top < innerHeight - 10)(it.getBoundingClientRect()))({element})"
    )
}

/// A report in a temporary folder.
pub struct Site(TempDir);

impl Site {
    pub fn new(reporter: Reporter, paths: &[PathBuf]) -> Site {
        Site::of_inputs(reporter, &Input::find(paths).unwrap())
    }

    /// A report as the single file `index.html`.
    pub fn single_file(reporter: Reporter, stream: &Stream) -> Site {
        Site::single_file_within(u64::MAX, reporter, stream)
    }

    pub fn single_file_within(limit: u64, reporter: Reporter, stream: &Stream) -> Site {
        let (folder, input) = (TempDir::new().unwrap(), InputFile::in_memory("run.ndjson", stream.text().into_bytes()));
        reporter.write_single_file(&[input.into()], folder.path().join("index.html"), limit).unwrap();
        Site(folder)
    }

    pub fn of_inputs(reporter: Reporter, inputs: &[Input]) -> Site {
        let folder = TempDir::new().unwrap();
        reporter.write(inputs, folder.path()).unwrap();
        Site(folder)
    }

    /// The run that playwright-bdd recorded, with its traffic.
    pub fn toolshed() -> Site {
        Site::new(Reporter::new().captures([fixture("traffic/run")]), &[])
    }

    /// A report of these streams, captures and logs.
    pub fn of(reporter: Reporter, files: &[Stream]) -> Site {
        let inputs = TempDir::new().unwrap();
        for (number, file) in files.iter().enumerate() {
            fs::write(inputs.path().join(format!("{number}.ndjson")), file.text()).unwrap();
        }
        Site::new(reporter.captures([inputs.path()]), &[])
    }

    /// The address of a page, which may have a query and a fragment.
    pub fn url(&self, page: &str) -> String {
        format!("{}/{page}", file_url(self.0.path()))
    }

    pub fn open(&self, page: &str) -> Browser {
        let browser = Browser::start();
        browser.go(&self.url(page));
        browser
    }

    /// Panics if the pages met an error, or asked for anything outside the folder.
    pub fn assert_self_contained(&self, browser: &Browser) {
        assert_eq!(browser.errors(), [""; 0]);
        let requests = browser.requests();
        let is_own = |url: &String| url.starts_with(&self.url("")) || url.starts_with("data:");
        assert!(!requests.is_empty() && requests.iter().all(is_own), "{requests:?}");
    }
}

/// A log of 400 tests, too heavy for one page. The last fails.
pub fn large_log() -> Stream {
    let test = |number: usize| {
        let id = number.to_string();
        let start = json!({"event": "start", "testId": id, "testName": format!("Lamp {number}"),
            "feature": format!("Street {}", number / 50), "tags": [if number.is_multiple_of(2) { "even" } else { "odd" }]});
        let end = match number {
            399 => json!({"event": "end", "testId": id, "status": "failed", "error": "too much fog"}),
            _ => json!({"event": "end", "testId": id, "status": "passed"}),
        };
        [vec![start], vec![json!({"event": "step", "testId": id, "text": "it glows"}); 75], vec![end]].concat()
    };
    Stream((0..400).flat_map(test).collect())
}
