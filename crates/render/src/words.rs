//! Wording that every format shares.
