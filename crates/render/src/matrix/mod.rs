//! The conformance matrix as a static site, and a badge for each report.
//!
//! ```
//! use cukeproof_render::matrix::Site;
//! use cukeproof_verify::Input;
//!
//! # std::env::set_current_dir("../..")?;
//! # let site = tempfile::tempdir()?;
//! let inputs = Input::find(["fixtures/reports"])?;
//! let matrix = Site::new().write(&inputs, site.path())?;
//!
//! assert_eq!(matrix.reports.len() + matrix.uncounted.len(), inputs.len());
//! assert!(std::fs::read_to_string(site.path().join("badges/doctored.svg"))?.contains("invalid"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod badge;
mod filters;
mod labels;
mod listings;
mod overview;
mod page;
mod scenarios;
mod site;

pub use badge::Badge;
pub use site::{Site, SiteError};
