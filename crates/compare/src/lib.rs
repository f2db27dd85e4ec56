//! The conformance matrix of many verified reports, and the difference of two Cucumber runs.
