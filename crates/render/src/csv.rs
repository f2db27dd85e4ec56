//! Scenarios as CSV.
