use super::{Duration, Timestamp};
use crate::Id;

object! {
    /// The plan for running a pickle: its steps and hooks, in order.
    TestCase {
        required {
            /// Its id.
            id: Id = "id",
            /// The pickle that it runs.
            pickle_id: Id = "pickleId",
            /// Its steps and hooks.
            test_steps: Vec<TestStep> = "testSteps",
        }
        optional {
            /// The run that it belongs to.
            test_run_started_id: Id = "testRunStartedId" since 27,
        }
    }
}

object! {
    /// A planned step or hook of a [`TestCase`].
    TestStep {
        required {
            /// Its id, shared by every attempt.
            id: Id = "id",
        }
        optional {
            /// The hook that it runs.
            hook_id: Id = "hookId",
            /// The Gherkin step that it runs.
            pickle_step_id: Id = "pickleStepId",
            /// The definitions that match it.
            step_definition_ids: Vec<Id> = "stepDefinitionIds",
            /// What each of those definitions captured.
            step_match_arguments_lists: Vec<StepMatchArgumentsList> = "stepMatchArgumentsLists" where Check::MatchArguments,
        }
    }
}

object! {
    /// What one step definition captured from a step's text.
    StepMatchArgumentsList {
        required {
            /// One for each parameter.
            step_match_arguments: Vec<StepMatchArgument> = "stepMatchArguments",
        }
    }
}

object! {
    /// One captured parameter.
    StepMatchArgument {
        required {
            /// The text that it matched.
            group: Group = "group",
        }
        optional {
            /// The parameter's type.
            parameter_type_name: String = "parameterTypeName",
        }
    }
}

object! {
    /// A capture group of a pattern.
    Group {
        optional {
            /// Its offset in the step's text.
            start: u32 = "start" where Check::range(0, i32::MAX as i64),
            /// The text that it matched.
            value: String = "value",
            /// The groups inside it.
            children: Vec<Group> = "children",
        }
    }
}

object! {
    /// The start of a run.
    TestRunStarted {
        required {
            /// When it started.
            timestamp: Timestamp = "timestamp",
        }
        optional {
            /// The run's id.
            id: Id = "id" since 27,
        }
    }
}

object! {
    /// The end of a run.
    TestRunFinished {
        required {
            /// The producer's own verdict. Older producers leave it out even when all passed.
            #[serde(skip_serializing_if = "Option::is_none")]
            success: Option<bool> = "success",
            /// When it ended.
            timestamp: Timestamp = "timestamp",
        }
        optional {
            /// A remark on the run as a whole.
            message: String = "message",
            /// What was thrown outside any step.
            exception: Exception = "exception" since 21,
            /// The run's id.
            test_run_started_id: Id = "testRunStartedId" since 27,
        }
    }
}

object! {
    /// The start of a before-all or after-all hook.
    TestRunHookStarted {
        required {
            /// The id of this execution.
            id: Id = "id",
            /// The run's id.
            test_run_started_id: Id = "testRunStartedId",
            /// The hook.
            hook_id: Id = "hookId",
            /// When it started.
            timestamp: Timestamp = "timestamp",
        }
        optional {
            /// The thread or process that ran it.
            worker_id: String = "workerId" since 32,
        }
    }
}

object! {
    /// The result of a before-all or after-all hook.
    TestRunHookFinished {
        required {
            /// The id of its start.
            test_run_hook_started_id: Id = "testRunHookStartedId",
            /// How it went.
            result: TestStepResult = "result",
            /// When it ended.
            timestamp: Timestamp = "timestamp",
        }
    }
}

object! {
    /// The start of one attempt at a [`TestCase`].
    TestCaseStarted {
        required {
            /// The attempt's id.
            id: Id = "id",
            /// The test case.
            test_case_id: Id = "testCaseId",
            /// The attempt's number, from 0.
            attempt: u32 = "attempt" where Check::range(0, i64::MAX),
            /// When it started.
            timestamp: Timestamp = "timestamp",
        }
        optional {
            /// The thread or process that ran it.
            worker_id: String = "workerId" since 21,
        }
    }
}

object! {
    /// The end of an attempt. It carries no status.
    TestCaseFinished {
        required {
            /// The attempt's id.
            test_case_started_id: Id = "testCaseStartedId",
            /// When it ended.
            timestamp: Timestamp = "timestamp",
            /// Whether the producer means to try again. Several producers get it wrong.
            will_be_retried: bool = "willBeRetried",
        }
    }
}

object! {
    /// The start of a step or hook.
    TestStepStarted {
        required {
            /// The attempt's id.
            test_case_started_id: Id = "testCaseStartedId",
            /// The planned step.
            test_step_id: Id = "testStepId",
            /// When it started.
            timestamp: Timestamp = "timestamp",
        }
    }
}

object! {
    /// The result of a step or hook.
    TestStepFinished {
        required {
            /// The attempt's id.
            test_case_started_id: Id = "testCaseStartedId",
            /// The planned step.
            test_step_id: Id = "testStepId",
            /// How it went.
            test_step_result: TestStepResult = "testStepResult",
            /// When it ended.
            timestamp: Timestamp = "timestamp",
        }
        formerly {
            test_step_result = "testResult",
        }
    }
}

object! {
    /// How a step or hook went.
    TestStepResult {
        required {
            /// Its status.
            status: StepStatus = "status",
            /// How long it took.
            duration: Duration = "duration",
        }
        optional {
            /// The error, or the reason for a skip.
            message: String = "message",
            /// What was thrown.
            exception: Box<Exception> = "exception" since 21,
        }
    }
}

enumeration! {
    /// The status of a step or hook, ordered from least to most severe.
    StepStatus {
        /// The producer does not know, or did not say.
        Unknown = "UNKNOWN",
        /// It ran without error.
        Passed = "PASSED",
        /// It did not run.
        Skipped = "SKIPPED",
        /// Its code is not finished.
        Pending = "PENDING",
        /// No code matches it.
        Undefined = "UNDEFINED",
        /// Several definitions match it.
        Ambiguous = "AMBIGUOUS",
        /// It threw an error.
        Failed = "FAILED",
    }
}

impl StepStatus {
    /// Whether a run may succeed with a step of this status.
    pub(crate) fn allows_success(self) -> bool {
        matches!(self, StepStatus::Passed | StepStatus::Skipped)
    }
}

object! {
    /// Something thrown.
    Exception {
        required {
            /// Its class.
            exception_type: String = "type",
        }
        optional {
            /// Its message.
            message: String = "message",
            /// Its stack trace.
            stack_trace: String = "stackTrace" since 24,
        }
    }
}
