//! Makes the cucumber crate emit Cucumber Messages.
