//! Read, record and merge Cucumber Messages streams
