//! Read, check and write the envelope of an OpenFeature provider conformance report
