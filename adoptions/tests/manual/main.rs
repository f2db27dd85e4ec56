//! The code that the manual shows.

mod fragments;

use cukeproof_tck::{Deviation, FileBackend, Tck};
use open_feature_flagd::{FlagdOptions, FlagdProvider, ResolverType};

#[test]
fn conformance() {
    Tck::new("flagd-file", FileBackend::new(), async |path| {
        let (resolver_type, source_configuration) = (ResolverType::File, Some(path.display().to_string()));
        let options = FlagdOptions { resolver_type, source_configuration, cache_settings: None, ..Default::default() };
        Ok(FlagdProvider::new(options).await?)
    })
    .provider_version("0.3.0")
    .all_capabilities()
    .not_applicable("@outage", "a file has no connection to lose")
    .not_applicable("@provider-status", "it does not implement status()")
    .known_deviation(Deviation::new("A disabled flag gives FLAG_NOT_FOUND").scenarios([
        "gherkin/values.feature :: Switching a flag off leaves the choice to the application",
        "gherkin/reasons.feature :: Switched off, the reason is DISABLED",
    ]))
    .known_deviation(Deviation::new("10.0 read as an integer gives TYPE_MISMATCH").scenarios([
        "gherkin/values.feature :: A whole number can be read as either numeric type [flag=integral-float-flag as=Integer]",
    ]))
    .known_deviation(Deviation::new("Objects and lists inside an object become JSON text").scenarios([
        "gherkin/nested-objects.feature :: An object inside an object",
        "gherkin/nested-objects.feature :: Lists inside an object",
    ]))
    .test();
}
