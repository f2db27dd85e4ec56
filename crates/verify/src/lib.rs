//! Verify that an OpenFeature provider conformance report is complete and honest
