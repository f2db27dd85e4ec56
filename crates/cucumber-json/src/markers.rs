//! How cukeproof writes what Cucumber JSON has no word for.
//!
//! Each is written as a failure or a skip, so that no other reader takes it for a pass. A [`Converter`](crate::Converter) reads
//! it back as what it was.

/// The uri of the feature whose scenarios are failures of the run itself.
pub const RUN_FEATURE_URI: &str = "cukeproof:test-run";

/// The id of the scenario in that feature which says that results are missing.
pub const INCOMPLETE_RUN_ID: &str = "test-run;incomplete";

/// The id of the skipped scenario in that feature which says that the run was partial.
pub const PARTIAL_RUN_ID: &str = "test-run;partial";

/// The error message of a step or hook that never finished.
pub const NO_RESULT: &str = "cukeproof: the run has no result for this";

/// The error message of a step or hook whose status is unknown.
pub const UNKNOWN_RESULT: &str = "cukeproof: the run gives this an unknown status";
