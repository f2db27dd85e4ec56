//! A Rust provider, shared between the SDK and the steps.

use std::any::Any;
use std::sync::Arc;

use open_feature::provider::{FeatureProvider, ProviderMetadata, ProviderStatus, ResolutionDetails};
use open_feature::{EvaluationContext, EvaluationResult, HookWrapper, StructValue, async_trait};

/// A provider whose own type an adopter's step can ask for.
pub(crate) trait AnyProvider: FeatureProvider + Any {}

impl<P: FeatureProvider> AnyProvider for P {}

/// The SDK takes a provider by value and never gives it back, so it gets this while the steps keep the real one.
pub(crate) struct SharedProvider(pub(crate) Arc<dyn AnyProvider>);

type Resolved<T> = EvaluationResult<ResolutionDetails<T>>;

#[async_trait]
impl FeatureProvider for SharedProvider {
    fn status(&self) -> ProviderStatus {
        self.0.status()
    }

    fn metadata(&self) -> &ProviderMetadata {
        self.0.metadata()
    }

    fn hooks(&self) -> &[HookWrapper] {
        self.0.hooks()
    }

    async fn resolve_bool_value(&self, key: &str, context: &EvaluationContext) -> Resolved<bool> {
        self.0.resolve_bool_value(key, context).await
    }

    async fn resolve_int_value(&self, key: &str, context: &EvaluationContext) -> Resolved<i64> {
        self.0.resolve_int_value(key, context).await
    }

    async fn resolve_float_value(&self, key: &str, context: &EvaluationContext) -> Resolved<f64> {
        self.0.resolve_float_value(key, context).await
    }

    async fn resolve_string_value(&self, key: &str, context: &EvaluationContext) -> Resolved<String> {
        self.0.resolve_string_value(key, context).await
    }

    async fn resolve_struct_value(&self, key: &str, context: &EvaluationContext) -> Resolved<StructValue> {
        self.0.resolve_struct_value(key, context).await
    }
}
