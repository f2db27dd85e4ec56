use cukeproof_verify::{Verdict, Verification};

/// The exit statuses. Programs depend on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// The job was done, and the answer is no.
    Failed = 1,
    /// The job could not be done. clap exits so for bad usage too.
    Unable = 2,
    /// A report cannot be trusted.
    Invalid = 3,
}

impl Exit {
    pub fn failed_if(failed: bool) -> Exit {
        if failed { Exit::Failed } else { Exit::Success }
    }

    /// The gravest verdict decides.
    pub fn of(verifications: &[Verification]) -> Exit {
        if verifications.iter().any(|verification| verification.verdict() == Verdict::Invalid) {
            return Exit::Invalid;
        }
        Exit::failed_if(!verifications.iter().all(Verification::is_accepted))
    }
}
