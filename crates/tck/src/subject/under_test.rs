//! A backend and the provider that goes with it, without their types.

use std::sync::Arc;

use super::Subjects;
use crate::controller::Controller;
use crate::limits::Limits;
use crate::sdk::SdkFacts;
use crate::{Backend, Error, Setup};

type Describe = dyn Fn(Limits) -> Result<SdkFacts, Error> + Send + Sync;
type Open = dyn Fn(Setup, String) -> Result<(Box<dyn Subjects>, Controller), Error> + Send + Sync;

#[derive(Clone)]
pub(crate) struct UnderTest {
    pub(crate) shared_name: Option<String>,
    describe: Arc<Describe>,
    open: Arc<Open>,
}

impl UnderTest {
    /// `subjects` is given the open backend's endpoint, the SDK domain to register under, and the run's setup.
    pub(crate) fn new<B: Backend>(
        backend: B,
        describe: impl Fn(Limits) -> Result<SdkFacts, Error> + Send + Sync + 'static,
        subjects: impl Fn(B::Endpoint, String, Setup) -> Box<dyn Subjects> + Send + Sync + 'static,
    ) -> Self {
        let shared_name = backend.shared_name();
        let backend = Arc::new(backend);
        let open = move |setup: Setup, domain| {
            let (endpoint, controller) = Controller::open(Arc::clone(&backend), setup.clone())?;
            Ok((subjects(endpoint, domain, setup), controller))
        };
        Self { shared_name, describe: Arc::new(describe), open: Arc::new(open) }
    }

    pub(crate) fn sdk(&self, limits: Limits) -> Result<SdkFacts, Error> {
        (self.describe)(limits)
    }

    pub(crate) fn open(&self, setup: Setup, domain: String) -> Result<(Box<dyn Subjects>, Controller), Error> {
        (self.open)(setup, domain)
    }
}
