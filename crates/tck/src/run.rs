//! From an adoption to its assessment.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, OnceLock};

use cukeproof_envelope::report_file_stem;
use cukeproof_rollup::{Input, Run, is_extension};
use cukeproof_verify::Verifier;
use tempfile::TempDir;

use crate::claims::Gate;
use crate::deviation::ListedFailures;
use crate::run_lock::RunLock;
use crate::runner::Recording;
use crate::steps::StepMatcher;
use crate::suite::Suite;
use crate::url::require_url;
use crate::world::RunContext;
use crate::{Assessment, ConfigError, Error, FlagSet, Setup, Tck, provenance, report, runner};

impl Tck {
    /// Runs the suite as a test, [with the environment](Self::with_env), and prints the counts and where the report is.
    ///
    /// # Panics
    /// Unless the run takes place and is [accepted](Assessment::is_accepted).
    #[track_caller]
    pub fn test(self) {
        let tck = self.with_env();
        let assessment = match tck.run() {
            Ok(assessment) => assessment,
            Err(error) => panic!("{}: {error}", tck.name),
        };
        assert!(assessment.is_accepted(), "{assessment}");
        // `eprintln!` would be hidden when the test passes. A closed stream is no reason to fail it.
        io::stderr().write_all(format!("{assessment}\n").as_bytes()).ok();
    }

    /// Takes what the adoption leaves unset from the environment: `TCK_REPORT_DIR` (or `PROVIDER_TCK_REPORT_DIR`) for
    /// [`report_dir`](Self::report_dir), `TCK_SUITE_DIR` for [`suite_dir`](Self::suite_dir) and `TCK_ONLY` for
    /// [`only`](Self::only). A blank variable is unset. In CI, the service's own variables give the report its
    /// `provenance`.
    ///
    /// [`test`](Self::test) does this by itself. [`run`](Self::run) and [`flags`](Self::flags) do not.
    pub fn with_env(self) -> Self {
        self.with_variables(|name| env::var_os(name))
    }

    /// Runs the suite, writes the report if a [folder](Self::report_dir) is set, and judges it. It prints nothing.
    ///
    /// It blocks until the end, and first waits for any other run in this process or on the same backend.
    ///
    /// # Errors
    /// When the adoption or suite is refused, the backend does not open, or the report cannot be written.
    pub fn run(&self) -> Result<Assessment, Error> {
        let sdk = self.under_test.sdk(self.limits)?;
        let gate = Gate { claims: &self.claims, sdk: &sdk };
        self.check(&gate)?;
        let matcher = StepMatcher::new(&self.steps)?;
        let suite = Suite::load(&self.sources)?;
        let (shared, _lock) = self.open(&suite)?;
        let recording = runner::record(self.only.as_deref(), &gate, &suite, &matcher, &shared)?;
        self.assess(&gate, &suite, &shared, &recording)
    }

    /// Waits for its turn, and opens the backend.
    pub(crate) fn open(&self, suite: &Suite) -> Result<(Arc<RunContext>, RunLock), Error> {
        let lock = RunLock::acquire(self.under_test.shared_name.as_deref())?;
        let domain = format!("cukeproof-tck/{}", report_file_stem(&self.name));
        let setup = Setup { flags: suite.flags.clone(), limits: self.limits };
        let (subjects, backend) = self.under_test.open(setup, domain)?;
        let shared = RunContext {
            subjects,
            backend,
            limits: self.limits,
            flags: suite.flags.clone(),
            provider_name: OnceLock::new(),
            lasting_failures: Mutex::default(),
        };
        Ok((Arc::new(shared), lock))
    }

    /// The flags that the backend must serve for this adoption's suite and extensions, to seed a real one with.
    ///
    /// # Errors
    /// When the suite is refused.
    pub fn flags(&self) -> Result<FlagSet, Error> {
        Ok(Suite::load(&self.sources)?.flags)
    }

    pub(crate) fn check(&self, gate: &Gate<'_>) -> Result<(), ConfigError> {
        if self.name.trim().is_empty() {
            return Err(ConfigError::NoName);
        }
        gate.check()?;
        self.repository.as_deref().map(require_url).transpose()?;
        self.deviations.iter().try_for_each(|deviation| deviation.check(gate))
    }

    /// Judges the files themselves, kept or not, so that the test cannot disagree with `verify`.
    fn assess(
        &self,
        gate: &Gate<'_>,
        suite: &Suite,
        shared: &RunContext,
        recording: &Recording,
    ) -> Result<Assessment, Error> {
        let stream = recording.stream.as_slice();
        let run = Run::read(stream)?;
        let listed = ListedFailures::new(&self.deviations, suite, &run);
        let envelope = report::envelope(self, gate, suite, shared, listed.entries.clone());

        let kept_in = self.report_dir.as_deref().filter(|_| run.scenarios().count() == suite.pickles().count());
        let scratch;
        let folder = match kept_in {
            Some(folder) => folder,
            None => {
                scratch = TempDir::new().map_err(|source| Error::ReportFolder { path: env::temp_dir(), source })?;
                scratch.path()
            }
        };
        let path = report::write(folder, &self.name, &envelope, stream)?;
        let canonical = listed.keys.iter().filter(|key| !is_extension(key));
        let verification = Verifier::new().expect_failures(canonical.collect()).verify(&Input::report(path.clone()))?;
        let mut assessment =
            Assessment::new(&self.name, verification, &run, &listed, kept_in.map(|_| path), suite, &recording.causes);
        assessment.has_settings_file = gate.sdk.is_behind_adapter;
        Ok(assessment)
    }

    fn with_variables(mut self, variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let set = |name: &str| variable(name).filter(|value| !value.to_string_lossy().trim().is_empty());
        let report_dir = set("TCK_REPORT_DIR").or_else(|| set("PROVIDER_TCK_REPORT_DIR"));
        self.report_dir = self.report_dir.or(report_dir.map(Into::into));
        self.sources.folder = self.sources.folder.or(set("TCK_SUITE_DIR").map(Into::into));
        self.only = self.only.or(set("TCK_ONLY").map(|text| text.to_string_lossy().into_owned()));
        self.provenance = provenance::of_ci(|name| set(name)?.into_string().ok());
        self
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use crate::{InMemoryProvider, MemoryBackend, Tck};

    #[test]
    fn code_wins_over_variables_and_the_new_name_over_the_old() {
        let tck = Tck::new("x", MemoryBackend::new(), async |flags| Ok(InMemoryProvider::new(flags)));
        let with = |tck: &Tck, variables: &[(&str, &str)]| {
            tck.clone().with_variables(|name| variables.iter().find(|it| it.0 == name).map(|it| it.1.into()))
        };
        let path = |text| Some(PathBuf::from(text));
        let both = [("TCK_REPORT_DIR", "new"), ("PROVIDER_TCK_REPORT_DIR", "old")];
        assert_eq!(with(&tck, &both).report_dir, path("new"));
        assert_eq!(with(&tck, &[("TCK_REPORT_DIR", " "), both[1]]).report_dir, path("old"));
        assert_eq!(with(&tck, &[("TCK_REPORT_DIR", "")]).report_dir, None);
        assert_eq!(with(&tck.clone().report_dir("code"), &both).report_dir, path("code"));
        let set = with(&tck, &[("TCK_SUITE_DIR", "suite"), ("TCK_ONLY", "values")]);
        assert_eq!((set.sources.folder, set.only.as_deref()), (path("suite"), Some("values")));
    }
}
