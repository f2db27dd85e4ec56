use std::io::{self, Write};

use super::*;
use crate::read::decode::{Check, Context, Decode, Field};
use crate::read::general::{Fields, Stopped};
use crate::read::scan::Scanner;

macro_rules! messages {
    ($($(#[$doc:meta])* $variant:ident($payload:ty) = $key:literal $(since $since:literal)?,)*) => {
        /// One line of a stream. The protocol calls it an envelope.
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        #[non_exhaustive]
        pub enum Message {
            $($(#[$doc])* #[serde(rename = $key)] $variant($payload),)*
        }

        enum Kind {
            $($variant,)*
        }

        impl Message {
            /// The [name](Self::type_name) of each type of message.
            pub const TYPE_NAMES: &[&str] = &[$($key),*];

            pub(crate) fn type_index(&self) -> usize {
                match self {
                    $(Self::$variant(_) => Kind::$variant as usize,)*
                }
            }

            /// Decodes the value under `key`, or leaves it unread if no message has that name.
            pub(crate) fn decode(
                key: &str,
                fields: &mut dyn Fields<'_>,
                cx: &mut Context,
                deliver: &mut dyn FnMut(Message),
            ) -> Result<bool, Stopped> {
                match key {
                    $($key => {
                        let mut payload = <$payload>::default();
                        if cx.field(fields, &mut payload, Field::new($key)$(.since($since))?, &mut false)? {
                            deliver(Self::$variant(payload));
                        }
                    })*
                    _ => return Ok(false),
                }
                Ok(true)
            }

            /// Decodes a whole line by the [shortcut](crate::read::scan).
            #[inline]
            pub(crate) fn scan(line: &str, cx: &mut Context, deliver: impl FnOnce(Message)) -> Option<()> {
                let mut json = Scanner::new(line);
                $(if json.eat(concat!("{\"", $key, "\":")) {
                    let mut payload = <$payload>::default();
                    payload.scan(&mut json, Check::None, cx)?;
                    return (json.eat("}") && json.peek().is_none()).then(|| deliver(Self::$variant(payload)));
                })*
                None
            }
        }
    };
}

messages! {
    /// Who produced the stream.
    Meta(Box<Meta>) = "meta",
    /// The text of a feature file.
    Source(Source) = "source",
    /// A parsed feature file.
    GherkinDocument(GherkinDocument) = "gherkinDocument",
    /// A scenario or outline row, ready to run.
    Pickle(Pickle) = "pickle",
    /// A feature file that did not parse.
    ParseError(Box<ParseError>) = "parseError",
    /// Code that serves a step.
    StepDefinition(Box<StepDefinition>) = "stepDefinition",
    /// Code that runs before or after a run, scenario or step.
    Hook(Box<Hook>) = "hook",
    /// A custom type for step parameters.
    ParameterType(Box<ParameterType>) = "parameterType",
    /// A parameter type that an expression uses and nothing defines.
    UndefinedParameterType(UndefinedParameterType) = "undefinedParameterType",
    /// Code proposed for an undefined step.
    Suggestion(Suggestion) = "suggestion" since 32,
    /// The plan for running a pickle.
    TestCase(TestCase) = "testCase",
    /// The start of the run.
    TestRunStarted(TestRunStarted) = "testRunStarted",
    /// The start of a before-all or after-all hook.
    TestRunHookStarted(TestRunHookStarted) = "testRunHookStarted" since 27,
    /// The result of a before-all or after-all hook.
    TestRunHookFinished(TestRunHookFinished) = "testRunHookFinished" since 27,
    /// The start of one attempt at a test case.
    TestCaseStarted(TestCaseStarted) = "testCaseStarted",
    /// The start of a step.
    TestStepStarted(TestStepStarted) = "testStepStarted",
    /// The result of a step.
    TestStepFinished(TestStepFinished) = "testStepFinished",
    /// The end of an attempt.
    TestCaseFinished(TestCaseFinished) = "testCaseFinished",
    /// The end of the run.
    TestRunFinished(TestRunFinished) = "testRunFinished",
    /// Evidence held in the stream.
    Attachment(Box<Attachment>) = "attachment",
    /// Evidence held elsewhere.
    ExternalAttachment(Box<ExternalAttachment>) = "externalAttachment" since 32,
}

impl Message {
    /// The key that names this type of message in a stream, such as `testStepFinished`.
    pub fn type_name(&self) -> &'static str {
        Self::TYPE_NAMES[self.type_index()]
    }

    /// Turns the backslashes of a Windows path in the message's feature uri into forward slashes.
    pub(crate) fn use_forward_slashes(&mut self) {
        let uri = match self {
            Message::Source(source) => Some(&mut source.uri),
            Message::GherkinDocument(document) => document.uri.as_mut(),
            Message::Pickle(pickle) => Some(&mut pickle.uri),
            Message::ParseError(error) => error.source.uri.as_mut(),
            _ => None,
        };
        if let Some(uri) = uri {
            *uri = uri.replace('\\', "/");
        }
    }

    /// Writes the message as one line of a stream, with its line feed.
    ///
    /// # Errors
    /// When `output` fails.
    pub fn write_line(&self, mut output: impl Write) -> io::Result<()> {
        self.write_json_line(&mut output)
    }

    /// Not generic, so that it is optimised with this crate and not with its caller.
    fn write_json_line(&self, output: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *output, self)?;
        output.write_all(b"\n")
    }
}
