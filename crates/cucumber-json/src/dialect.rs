use std::fmt;

use crate::read::raw;

/// Whose way of writing Cucumber JSON a file follows. No file names its producer, so this goes by shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Nothing in the file tells. It is read like the others, and no repeat in it is a retry.
    #[default]
    Unknown,
    /// Cucumber-JVM, and Cucumber's converter from messages.
    Jvm,
    /// Cucumber for Ruby.
    Ruby,
    /// cucumber-js, and Cypress's reporter.
    JavaScript,
    /// godog.
    Godog,
    /// behave.
    Behave,
    /// pytest-bdd.
    PytestBdd,
    /// cucumber-rs.
    Rust,
    /// Karate.
    Karate,
    /// WebdriverIO's reporter.
    Webdriverio,
    /// TestCafe's reporter.
    TestCafe,
    /// radish.
    Radish,
    /// Test::BDD::Cucumber.
    Pherkin,
}

impl Dialect {
    pub(crate) fn of(element: &raw::Element) -> Dialect {
        let id = element.id.as_str();
        let locations = || element.steps.iter().map(|step| step.definition.location.as_str());
        let defined_in = |suffix| locations().any(|location| raw::split_location(location).0.ends_with(suffix));
        let every_step = |holds: fn(&raw::Step) -> bool| !element.steps.is_empty() && element.steps.iter().all(holds);
        if !element.location.is_empty() && id.is_empty() {
            Dialect::Behave
        } else if locations().any(|location| location == "karate") {
            Dialect::Karate
        } else if locations().any(|location| location.ends_with("webdriver.io")) {
            Dialect::Webdriverio
        } else if every_step(|step| step.keyword.as_str() == ">") {
            Dialect::TestCafe
        } else if id.parse::<u64>().is_ok() && every_step(|step| text_after_keyword(step).is_some()) {
            Dialect::Radish
        } else if raw::split_location(id).0.ends_with(".feature") && id.contains(':') && every_step(has_bare_keyword) {
            Dialect::Pherkin
        } else if element.steps.iter().any(|step| step.arguments.is_some() || step.hidden) {
            Dialect::JavaScript
        } else if !element.start_timestamp.is_empty() || locations().any(|location| location.ends_with(')')) {
            Dialect::Jvm
        } else if defined_in(".rb") {
            Dialect::Ruby
        } else if defined_in(".go") {
            Dialect::Godog
        } else if id.starts_with("test_") && !id.contains(';') && element.steps.iter().all(has_bare_keyword) {
            Dialect::PytestBdd
        } else if id.contains('/') && !id.contains(';') && locations().all(str::is_empty) {
            Dialect::Rust
        } else {
            Dialect::Unknown
        }
    }

    /// Whether a scenario that is written again straight after it failed was retried. In other dialects it may be
    /// another row of an outline, or the same scenario in another browser.
    pub(crate) fn repeats_retries(self) -> bool {
        matches!(self, Dialect::Ruby | Dialect::Behave)
    }

    /// Whether its files can look passed although a step was undefined or failed.
    pub(crate) fn drops_results(self) -> bool {
        matches!(self, Dialect::PytestBdd | Dialect::Pherkin)
    }

    pub(crate) fn nanoseconds_in_its_unit(self) -> f64 {
        match self {
            Dialect::Behave => 1e9,
            Dialect::TestCafe => 1e6,
            _ => 1.0,
        }
    }
}

/// radish repeats a step's keyword in its name.
pub(crate) fn text_after_keyword(step: &raw::Step) -> Option<&str> {
    step.name.as_str().strip_prefix(step.keyword.as_str().trim_end())?.strip_prefix(' ')
}

fn has_bare_keyword(step: &raw::Step) -> bool {
    !step.keyword.as_str().ends_with(' ')
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Dialect::Unknown => "unknown",
            Dialect::Jvm => "Cucumber-JVM",
            Dialect::Ruby => "Cucumber for Ruby",
            Dialect::JavaScript => "cucumber-js",
            Dialect::Godog => "godog",
            Dialect::Behave => "behave",
            Dialect::PytestBdd => "pytest-bdd",
            Dialect::Rust => "cucumber-rs",
            Dialect::Karate => "Karate",
            Dialect::Webdriverio => "WebdriverIO",
            Dialect::TestCafe => "TestCafe",
            Dialect::Radish => "radish",
            Dialect::Pherkin => "pherkin",
        })
    }
}
