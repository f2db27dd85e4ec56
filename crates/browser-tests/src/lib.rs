//! Drives headless Chromium or Firefox for the tests of cukeproof's pages. Anything that goes wrong is a panic.
//!
//! ```no_run
//! let browser = cukeproof_browser_tests::Browser::start();
//! browser.open("report/index.html");
//! browser.type_into("#search", "basket");
//! assert_eq!(browser.visible(".scenario").len(), 3);
//! assert_eq!(browser.errors(), [""; 0]);
//! ```
#![deny(missing_docs)]

mod browser;
mod chromium;
mod driver;
mod engine;
mod firefox;
mod pool;

pub use browser::{ARROWS, Browser, ENTER, TAB, file_url};
