use std::path::Path;

use cukeproof_browser_tests::{Browser, file_url};
use cukeproof_render::compare::Registry;
use cukeproof_render::matrix::Site;
use cukeproof_render::report::FolderSink;
use cukeproof_test_support::registry::address_in;
use tempfile::{TempDir, tempdir};

pub const ROWS: &str = "#scenarios tr[data-shows]";

pub struct Visit {
    pub browser: Browser,
    pub site: TempDir,
}

impl Visit {
    pub fn to(reports: impl AsRef<Path>) -> Visit {
        let visit = Visit { browser: Browser::start(), site: tempdir().unwrap() };
        visit.publish(&reports);
        visit.open("");
        visit
    }

    pub fn publish(&self, reports: impl AsRef<Path>) {
        Site::new()
            .write_to(Registry::find(&Default::default(), &[reports]).unwrap(), &FolderSink::new(self.site.path()))
            .unwrap();
    }

    /// Opens a page of the run report of the input with this id.
    pub fn open_run(&self, id: &str, page: &str) {
        self.browser.open(self.site.path().join("runs").join(self.address(id)).join(page));
    }

    pub fn address(&self, id: &str) -> String {
        address_in(self.site.path(), id)
    }

    /// Ticks or clears a capability's box.
    pub fn tick(&self, tag: &str) {
        self.browser.click("#capabilities summary");
        self.browser.click(&format!("[name=capability][value='{tag}']"));
        self.browser.click("#capabilities summary");
    }

    pub fn open(&self, query: &str) {
        self.browser.go(&format!("{}{query}", file_url(self.site.path().join("index.html"))));
    }

    pub fn choose(&self, menu: &str, value: &str) {
        self.browser.click(&format!("select[name={menu}] option[value='{value}']"));
    }

    /// The signs of each scenario row that shows.
    pub fn signs(&self) -> Vec<String> {
        let columns = self.browser.visible("#scenarios thead th").len();
        self.browser.visible(&format!("{ROWS} .mark")).chunks(columns.max(1)).map(<[String]>::concat).collect()
    }
}
