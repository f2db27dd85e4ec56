//! Captured traffic and test logs, joined to a Cucumber run.
