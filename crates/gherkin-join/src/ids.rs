use cukeproof_messages::Id;

/// Counts ids from 0, as the official parser does. Share one among the features of a stream.
#[derive(Clone, Debug, Default)]
pub struct IdGenerator {
    next: u64,
}

impl IdGenerator {
    /// One whose first id is `0`.
    pub fn new() -> Self {
        Self::default()
    }

    /// An id that this generator has not given before.
    pub fn next_id(&mut self) -> Id {
        self.next += 1;
        itoa::Buffer::new().format(self.next - 1).into()
    }
}
