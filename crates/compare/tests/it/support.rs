use std::path::Path;

use cukeproof_compare::{Matrix, Registry, Verifier};
pub use cukeproof_test_support::registry::{copy_fixtures, write_manifest};

pub fn matrix_in(folder: impl AsRef<Path>) -> Matrix {
    Matrix::of(&Registry::find(&Default::default(), &[folder]).unwrap(), &Verifier::new())
}
