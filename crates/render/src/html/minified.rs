//! Our own styles and scripts without their comments and layout. Every page holds some, so each is minified once.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// By source. There are only so many combinations of our own files.
static MINIFIED: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

pub(super) fn script(source: &str) -> String {
    once(source, || minifier::js::minify(source).ok().map(|it| it.to_string()))
}

pub(super) fn style(source: &str) -> String {
    once(source, || minifier::css::minify(source).ok().map(|it| it.to_string()))
}

fn once(source: &str, minify: impl Fn() -> Option<String>) -> String {
    let mut known = MINIFIED.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(source.to_owned()).or_insert_with(|| minify().unwrap_or_else(|| source.to_owned())).clone()
}
