//! An evaluation as the scenarios speak of it.

use std::collections::HashMap;
use std::fmt;
use std::time::Instant;

use open_feature::Value;

use crate::value::{FlagType, show};

/// The flag that a scenario is about.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) key: String,
    pub(crate) flag_type: FlagType,
    pub(crate) default: Value,
}

/// What the application is given. A text that it is not given is empty.
#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub(crate) value: Value,
    pub(crate) variant: String,
    pub(crate) reason: String,
    pub(crate) error_code: String,
    pub(crate) error_message: String,
    pub(crate) metadata: HashMap<String, Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Evaluation {
    pub(crate) request: Request,
    pub(crate) began: Instant,
    pub(crate) details: Details,
}

impl Details {
    pub(crate) fn of(value: Value) -> Self {
        let [variant, reason, error_code, error_message] = Default::default();
        Self { value, variant, reason, error_code, error_message, metadata: HashMap::new() }
    }

    pub(crate) fn is_error(&self) -> bool {
        !self.error_code.is_empty()
    }

    pub(crate) fn is_disabled(&self) -> bool {
        self.reason == "DISABLED"
    }

    /// The value, if it is the provider's and not the application's own default.
    pub(crate) fn served(&self) -> Option<&Value> {
        (!self.is_error() && !self.is_disabled()).then_some(&self.value)
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { value, variant, reason, error_code, error_message, .. } = &self.details;
        write!(f, "{} as {:?} gave ", self.request.key, self.request.flag_type)?;
        if !self.details.is_error() {
            return write!(f, "{} with variant {variant:?} and reason {reason:?}", show(value));
        }
        write!(f, "the error {error_code} with the message {error_message:?}")?;
        if *value != self.request.default || reason != "ERROR" {
            write!(f, ", the value {} and the reason {reason:?}", show(value))?;
        }
        Ok(())
    }
}
