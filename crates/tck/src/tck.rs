use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use cukeproof_envelope::Provenance;
use open_feature::provider::FeatureProvider;

use crate::claims::Claims;
use crate::limits::Limits;
use crate::steps::Definition;
use crate::subject::{InProcess, UnderTest};
use crate::suite::{Extension, Sources};
use crate::{Adapter, Backend, BoxError, Deviation, FlagSource, Limit, StepArgs, World};

/// One mode of one provider, and what it claims. Finish with [`test`](Self::test) or [`run`](Self::run).
#[derive(Clone)]
#[must_use = "nothing runs until `test` or `run` is called"]
pub struct Tck {
    pub(crate) name: String,
    pub(crate) under_test: UnderTest,
    pub(crate) claims: Claims,
    pub(crate) deviations: Vec<Deviation>,
    pub(crate) sources: Sources,
    pub(crate) steps: Vec<Definition>,
    pub(crate) limits: Limits,
    pub(crate) provider_version: Option<String>,
    pub(crate) repository: Option<String>,
    pub(crate) backend_description: Option<String>,
    pub(crate) report_dir: Option<PathBuf>,
    pub(crate) only: Option<String>,
    pub(crate) provenance: Option<Provenance>,
}

impl Tck {
    /// An adoption that claims no capability yet.
    ///
    /// `name` becomes the report's file name and its `provider.configuration`. `factory` is called for each scenario,
    /// inside a Tokio runtime, with what the backend gives to find the flags. The suite calls `initialize`.
    pub fn new<B: Backend, P: FeatureProvider>(
        name: impl Into<String>,
        backend: B,
        factory: impl AsyncFn(B::Endpoint) -> Result<P, BoxError> + Send + Sync + 'static,
    ) -> Self {
        Self::of(name.into(), InProcess::under_test(backend, factory))
    }

    /// An adoption of a provider in any language, which an [`Adapter`] makes and registers. It claims no capability yet.
    pub fn with_adapter<B: Backend<Endpoint: Into<FlagSource>>>(
        name: impl Into<String>,
        backend: B,
        adapter: Adapter,
    ) -> Self {
        Self::of(name.into(), adapter.under_test(backend))
    }

    fn of(name: String, under_test: UnderTest) -> Self {
        Self {
            name,
            under_test,
            claims: Claims::default(),
            deviations: Vec::new(),
            sources: Sources::default(),
            steps: Vec::new(),
            limits: Limits::default(),
            provider_version: None,
            repository: None,
            backend_description: None,
            report_dir: None,
            only: None,
            provenance: None,
        }
    }

    /// Another mode of the same provider, with a report of its own. Everything else carries over.
    pub fn mode<B: Backend, P: FeatureProvider>(
        self,
        name: impl Into<String>,
        backend: B,
        factory: impl AsyncFn(B::Endpoint) -> Result<P, BoxError> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), under_test: InProcess::under_test(backend, factory), ..self }
    }

    /// Declares these tags, each with its `@`, from [`OFFICIAL_CAPABILITIES`](crate::OFFICIAL_CAPABILITIES) and
    /// [`EXTRA_CAPABILITIES`](crate::EXTRA_CAPABILITIES). A scenario runs only if all its tags are declared.
    pub fn capabilities(mut self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.claims.named.extend(tags.into_iter().map(|tag| tag.as_ref().to_owned()));
        self
    }

    /// Declares every capability that can be declared and is not [marked](Self::not_applicable) as not applicable,
    /// including those that later versions add.
    pub fn all_capabilities(mut self) -> Self {
        self.claims.all = true;
        self
    }

    /// Says why a capability cannot apply to this provider. Its scenarios are skipped with that reason.
    pub fn not_applicable(mut self, tag: impl Into<String>, reason: impl Into<String>) -> Self {
        self.claims.not_applicable.insert(tag.into(), reason.into());
        self
    }

    /// Acknowledges a defect. Its scenarios still run, stay failed in the report, and must fail for the test to pass.
    pub fn known_deviation(mut self, deviation: Deviation) -> Self {
        self.deviations.push(deviation);
        self
    }

    /// The provider's version, for the report. In the provider's own crate that is `env!("CARGO_PKG_VERSION")`.
    pub fn provider_version(self, version: impl Into<String>) -> Self {
        Self { provider_version: Some(version.into()), ..self }
    }

    /// The URL of the provider's source, for the report.
    pub fn repository(self, url: impl Into<String>) -> Self {
        Self { repository: Some(url.into()), ..self }
    }

    /// What serves the flags, for the report.
    pub fn backend_description(self, description: impl Into<String>) -> Self {
        Self { backend_description: Some(description.into()), ..self }
    }

    /// Runs the suite in this folder in place of the embedded one: `gherkin/*.feature` with
    /// `flags/canonical-flags.json`, as OpenFeature lays out its official assets, and any `extensions/` beside them.
    pub fn suite_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.sources.folder = Some(folder.into());
        self
    }

    /// Refuses to run unless the features are exactly those of this official release, named by its commit.
    pub fn pin_release(mut self, revision: impl Into<String>) -> Self {
        self.sources.pin = Some(revision.into());
        self
    }

    /// Beside a [suite from a folder](Self::suite_dir), also runs the scenarios of
    /// [`EXTRA_CAPABILITIES`](crate::EXTRA_CAPABILITIES), as extensions. The embedded suite always has them.
    pub fn extra_scenarios(mut self) -> Self {
        self.sources.extras = true;
        self
    }

    /// Adds every feature under this folder as an extension, and the flags in its `flags.json` if it has one.
    pub fn extensions(mut self, folder: impl Into<PathBuf>) -> Self {
        self.sources.extensions.push(Extension::Folder(folder.into()));
        self
    }

    /// Adds one feature as `extensions/<name>`.
    pub fn extension(mut self, name: impl Into<String>, feature: impl Into<String>) -> Self {
        self.sources.extensions.push(Extension::Text { name: name.into(), text: feature.into() });
        self
    }

    /// Defines a step by a Cucumber expression. It fails by returning an error or panicking. A step that two
    /// definitions match is ambiguous, so the suite's own cannot be replaced.
    ///
    /// ```
    /// # use cukeproof_tck::{InMemoryProvider, MemoryBackend, Tck};
    /// # let tck = Tck::new("in-memory", MemoryBackend::new(), async |flags| Ok(InMemoryProvider::new(flags)));
    /// let feature = r#"
    ///     Feature: Plain reads
    ///       Scenario: Without details
    ///         Given a stable provider
    ///         Then "integer-flag" is simply 10
    /// "#;
    /// let tck = tck.extension("plain.feature", feature).step("{string} is simply {int}", async |world, args| {
    ///     let value = world.client()?.get_int_value(args.text(0)?, None, None).await;
    ///     assert_eq!(value, Ok(args.parse(1)?));
    ///     Ok(())
    /// });
    /// assert_eq!(tck.run()?.verification().extension_counts().passed, 1);
    /// # Ok::<(), cukeproof_tck::Error>(())
    /// ```
    pub fn step(
        mut self,
        expression: impl Into<String>,
        body: impl AsyncFn(&mut World, &StepArgs) -> Result<(), BoxError> + Send + Sync + 'static,
    ) -> Self {
        self.steps.push(Definition::new(expression, body));
        self
    }

    /// Changes a time limit. Each [`Limit`] gives its default.
    pub fn time_limit(mut self, limit: Limit, duration: Duration) -> Self {
        self.limits.set(limit, duration);
        self
    }

    /// Writes `<name>.json` and `<name>.ndjson` into this folder, which is made if need be.
    pub fn report_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { report_dir: Some(folder.into()), ..self }
    }

    /// Runs only the scenarios whose path or name contains `text`, to debug them. A run that leaves any out is never
    /// accepted, and writes no report.
    pub fn only(self, text: impl Into<String>) -> Self {
        Self { only: Some(text.into()), ..self }
    }
}

impl fmt::Debug for Tck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tck")
            .field("name", &self.name)
            .field("claims", &self.claims)
            .field("deviations", &self.deviations)
            .finish_non_exhaustive()
    }
}
