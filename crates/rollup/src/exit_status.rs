/// What the `cukeproof` command exits with.
///
/// ```
/// use cukeproof_rollup::ExitStatus;
///
/// assert_eq!(ExitStatus::from_code(3), Some(ExitStatus::Invalid));
/// assert_eq!(ExitStatus::Failed.code(), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExitStatus {
    /// The job was done, and nothing is wrong.
    Success = 0,
    /// The job was done, and the answer is no: something failed, or got worse.
    Failed = 1,
    /// The job could not be done, as with bad usage or an input that cannot be read.
    Unable = 2,
    /// A report cannot be trusted.
    Invalid = 3,
}

impl ExitStatus {
    /// `Failed` if the answer is no, and otherwise `Success`.
    pub fn failed_if(is_no: bool) -> ExitStatus {
        if is_no { ExitStatus::Failed } else { ExitStatus::Success }
    }

    /// The number.
    pub fn code(self) -> u8 {
        self as u8
    }

    /// The status with this number, as [`std::process::ExitStatus::code`] gives it.
    pub fn from_code(code: i32) -> Option<ExitStatus> {
        use ExitStatus::*;
        [Success, Failed, Unable, Invalid].into_iter().find(|status| i32::from(status.code()) == code)
    }
}

impl From<ExitStatus> for std::process::ExitCode {
    fn from(status: ExitStatus) -> Self {
        status.code().into()
    }
}
