//! A provider for Rust's SDK, in this process.

use std::sync::Arc;
use std::time::Duration;

use open_feature::provider::{FeatureProvider, NoOpProvider, ProviderStatus};
use open_feature::{
    Client, EvaluationContext, EvaluationDetails, EvaluationErrorCode, EvaluationReason, EvaluationResult,
    FlagMetadataValue, OpenFeature, StructValue, Value,
};

use super::shared_provider::{AnyProvider, SharedProvider};
use super::{Event, EventKind, Reach, Registered, Status, Subject, Subjects, UnderTest};
use crate::evaluation::{Details, Request};
use crate::sdk::SdkFacts;
use crate::value::FlagType;
use crate::worker::LocalFuture;
use crate::world::NO_PROVIDER;
use crate::{Backend, BoxError, Limit};

const NO_EVENTS: &str = "the Rust SDK has no provider events";
const NO_LIFECYCLE: &str = "the Rust SDK has no shutdown, and its initialising has no result";

type SdkResult = EvaluationResult<EvaluationDetails<Value>>;

/// Makes and initialises providers for a backend that is open.
#[derive(Clone)]
struct Factory {
    make: Arc<dyn Fn() -> LocalFuture<'static, Arc<dyn AnyProvider>> + Send + Sync>,
    domain: String,
    limit: Duration,
}

pub(crate) struct InProcess {
    factory: Factory,
    api: OpenFeature,
    registered: Option<(Arc<dyn AnyProvider>, Client)>,
    pub(crate) last_result: Option<SdkResult>,
}

impl InProcess {
    pub(crate) fn under_test<B: Backend, P: FeatureProvider>(
        backend: B,
        make: impl AsyncFn(B::Endpoint) -> Result<P, BoxError> + Send + Sync + 'static,
    ) -> UnderTest {
        let make = Arc::new(make);
        UnderTest::new(
            backend,
            |_| Ok(SdkFacts::of_rust()),
            move |endpoint, domain, setup| {
                let make = Arc::clone(&make);
                let make = Arc::new(move || -> LocalFuture<'static, _> {
                    let (make, endpoint) = (Arc::clone(&make), endpoint.clone());
                    Box::pin(async move {
                        let mut provider = make(endpoint).await?;
                        // Done here, with the empty context that the SDK would pass, since a shared provider is not `mut`.
                        provider.initialize(&EvaluationContext::default()).await;
                        Ok(Arc::new(provider) as Arc<dyn AnyProvider>)
                    })
                });
                Box::new(Factory { make, domain, limit: setup.limit(Limit::Ready) })
            },
        )
    }

    pub(crate) fn client(&self) -> Result<&Client, BoxError> {
        Ok(&self.registered.as_ref().ok_or(NO_PROVIDER)?.1)
    }

    pub(crate) fn provider(&self) -> Result<&dyn AnyProvider, BoxError> {
        Ok(&*self.registered.as_ref().ok_or(NO_PROVIDER)?.0)
    }
}

impl Subjects for Factory {
    fn next(&self) -> Box<dyn Subject> {
        Box::new(InProcess { factory: self.clone(), api: OpenFeature::default(), registered: None, last_result: None })
    }
}

impl Subject for InProcess {
    fn register(&mut self, backend: Reach) -> LocalFuture<'_, Registered> {
        Box::pin(async move {
            if backend == Reach::ClosedPort {
                return Err(NO_LIFECYCLE.into());
            }
            let Factory { make, domain, limit } = &self.factory;
            let made = tokio::time::timeout(*limit, make()).await;
            let provider =
                made.map_err(|_| format!("the factory and `initialize` did not finish within {limit:?}"))??;
            let name = provider.metadata().name.clone();
            self.api.set_named_provider(domain, SharedProvider(Arc::clone(&provider))).await;
            self.registered = Some((provider, self.api.create_named_client(domain)));
            Ok(Registered { name, failure: None })
        })
    }

    fn status(&mut self) -> Result<Status, BoxError> {
        Ok(match self.provider()?.status() {
            ProviderStatus::NotReady => Status::NotReady,
            ProviderStatus::Ready => Status::Ready,
            ProviderStatus::Error => Status::Error,
            ProviderStatus::STALE => Status::Stale,
        })
    }

    fn evaluate<'a>(&'a mut self, request: &'a Request, context: &'a EvaluationContext) -> LocalFuture<'a, Details> {
        Box::pin(async move {
            let (client, key, context) = (self.client()?, request.key.as_str(), Some(context));
            let result = match request.flag_type {
                FlagType::Boolean => client.get_bool_details(key, context, None).await.map(|it| it.into_value()),
                FlagType::String => client.get_string_details(key, context, None).await.map(|it| it.into_value()),
                FlagType::Integer => client.get_int_details(key, context, None).await.map(|it| it.into_value()),
                FlagType::Float => client.get_float_details(key, context, None).await.map(|it| it.into_value()),
                FlagType::Object => {
                    client.get_struct_details::<StructValue>(key, context, None).await.map(|it| it.into_value())
                }
            };
            Ok(details_of(self.last_result.insert(result), &request.default))
        })
    }

    fn listen(&mut self, _: EventKind) -> Result<(), BoxError> {
        Err(NO_EVENTS.into())
    }

    fn events(&mut self) -> Result<Vec<Event>, BoxError> {
        Err(NO_EVENTS.into())
    }

    fn shut_down(&mut self) -> Result<(), BoxError> {
        Err(NO_LIFECYCLE.into())
    }

    fn initialize(&mut self) -> Result<(), BoxError> {
        Err(NO_LIFECYCLE.into())
    }

    /// The factory was given the live flags.
    fn follow_change(&mut self) -> Result<(), BoxError> {
        Ok(())
    }

    /// Dropping a provider is all the shutdown that this SDK has.
    fn release(&mut self) -> LocalFuture<'_, ()> {
        Box::pin(async move {
            self.api.set_named_provider(&self.factory.domain, NoOpProvider::default()).await;
            self.registered = None;
            Ok(())
        })
    }
}

/// This SDK never sees the default, so the suite applies it as an application would.
fn details_of(result: &SdkResult, default: &Value) -> Details {
    let mut details = Details::of(default.clone());
    match result {
        Ok(resolved) => {
            // A reason is its text, so `Other("DISABLED")` is `Disabled` to every step.
            details.reason = resolved.reason.as_ref().map(ToString::to_string).unwrap_or_default();
            details.variant = resolved.variant.clone().unwrap_or_default();
            let metadata = resolved.flag_metadata.values.iter();
            details.metadata = metadata.map(|(key, value)| (key.clone(), metadata_value(value))).collect();
            // The value of a disabled flag is only a placeholder.
            if !details.is_disabled() {
                details.value = resolved.value.clone();
            }
        }
        Err(error) => {
            details.reason = EvaluationReason::Error.to_string();
            // A general error displays as its text, which could be empty or spell another code.
            let (code, text) = match &error.code {
                EvaluationErrorCode::General(text) => ("GENERAL".to_owned(), text.clone()),
                code => (code.to_string(), String::new()),
            };
            (details.error_code, details.error_message) = (code, error.message.clone().unwrap_or(text));
        }
    }
    details
}

fn metadata_value(value: &FlagMetadataValue) -> Value {
    match value {
        FlagMetadataValue::Bool(value) => Value::Bool(*value),
        FlagMetadataValue::Int(value) => Value::Int(*value),
        FlagMetadataValue::Float(value) => Value::Float(*value),
        FlagMetadataValue::String(value) => value.as_str().into(),
    }
}
