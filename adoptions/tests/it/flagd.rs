use std::path::PathBuf;

use cukeproof_tck::{BoxError, Deviation, FileBackend, Tck};
use open_feature_flagd::{CacheSettings, FlagdOptions, FlagdProvider, ResolverType};

use crate::{OF_WHOLE_FLOATS, of_disabled_flags};

async fn provider(flags: PathBuf, cache_settings: Option<CacheSettings>) -> Result<FlagdProvider, BoxError> {
    let options = FlagdOptions {
        resolver_type: ResolverType::File,
        source_configuration: Some(flags.display().to_string()),
        cache_settings,
        ..FlagdOptions::default()
    };
    Ok(FlagdProvider::new(options).await?)
}

fn flagd() -> Tck {
    Tck::new("flagd-file", FileBackend::new(), async |flags| provider(flags, None).await)
        .provider_version("0.3.0")
        .repository("https://github.com/open-feature/rust-sdk-contrib")
        .backend_description("a file of flag definitions")
        .extra_scenarios()
        .all_capabilities()
        .not_applicable("@outage", "a file has no connection to lose")
        .known_deviation(Deviation::new("A disabled flag gives FLAG_NOT_FOUND").scenarios(of_disabled_flags()))
        .known_deviation(Deviation::new("10.0 read as an integer gives TYPE_MISMATCH").scenarios(OF_WHOLE_FLOATS))
        .known_deviation(Deviation::new("Objects and lists inside an object become JSON text").scenarios([
            "gherkin/nested-objects.feature :: An object inside an object",
            "gherkin/nested-objects.feature :: Lists inside an object",
        ]))
}

#[test]
fn file() {
    flagd().test();
}

/// With the crate's default features, options built from the defaults keep this cache on.
#[test]
fn file_with_cache() {
    const REFUSED: &str =
        "gherkin/repeated-reads.feature :: A flag that was read as its own type is still refused as another";
    flagd()
        .mode("flagd-file-cached", FileBackend::new(), async |flags| {
            provider(flags, Some(CacheSettings::default())).await
        })
        .known_deviation(
            Deviation::new("The cache serves any value as JSON text: 10 as a string, and a string in quotes")
                .capability("@repeated-reads")
                .scenarios([
                    format!("{REFUSED} [flag=boolean-flag first=Boolean then=String fallback=false]"),
                    format!("{REFUSED} [flag=integer-flag first=Integer then=String fallback=-7]"),
                    "gherkin/repeated-reads.feature :: One caller gets the same value twice".to_owned(),
                ]),
        )
        .known_deviation(
            Deviation::new("A change to the file does not clear the cache, whose entries last 60 s").scenarios([
                "gherkin/flag-changes.feature :: A change is served",
                "gherkin/flag-changes.feature :: A second change is served too",
            ]),
        )
        .test();
}
