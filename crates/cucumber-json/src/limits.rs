//! Limits on Cucumber JSON, in which three bytes can make a step. Each is given with its words.

/// The most of something, and what to say when there is more.
pub(crate) struct Limit(usize, &'static str);

pub(crate) const BYTES_IN_A_SCENARIO: Limit = Limit(256 << 20, "a scenario may take 256 MiB");
pub(crate) const VALUES_IN_A_SCENARIO: Limit = Limit(200_000, "a scenario may hold 200,000 values");
pub(crate) const ITEMS_IN_A_FEATURE: Limit =
    Limit(400_000, "a feature may hold 400,000 scenarios, steps, hooks, tags, cells and attachments");
pub(crate) const ITEMS_IN_A_FILE: Limit =
    Limit(1_500_000, "a file may hold 1,500,000 features, scenarios, steps, hooks, tags, cells and attachments");
pub(crate) const TEXT_IN_A_FILE: Limit = Limit(256 << 20, "a file may hold 256 MiB of text besides its attachments");

impl Limit {
    pub const fn most(&self) -> usize {
        self.0
    }

    pub fn check(&self, count: usize) -> Result<(), &'static str> {
        if count > self.0 { Err(self.1) } else { Ok(()) }
    }
}

/// What some elements keep in memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub items: usize,
    pub text_bytes: usize,
}

impl Size {
    /// Counts one item with these texts.
    pub fn add<'a>(&mut self, texts: impl IntoIterator<Item = &'a String>) {
        self.items += 1;
        self.text_bytes += texts.into_iter().map(String::len).sum::<usize>();
    }
}
