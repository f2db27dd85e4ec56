use super::Location;
use crate::Id;

object! {
    /// Code that serves the steps which match a pattern.
    StepDefinition {
        required {
            /// Its id.
            id: Id = "id",
            /// What it matches.
            pattern: StepDefinitionPattern = "pattern",
            /// Where the code is.
            source_reference: SourceReference = "sourceReference",
        }
    }
}

object! {
    /// The pattern of a [`StepDefinition`].
    StepDefinitionPattern {
        required {
            /// The pattern as written.
            source: String = "source",
            /// Its language.
            pattern_type: PatternType = "type",
        }
    }
}

enumeration! {
    /// The language of a step definition's pattern.
    PatternType {
        /// A Cucumber expression, such as `{int} apples`.
        CucumberExpression = "CUCUMBER_EXPRESSION",
        /// A regular expression.
        RegularExpression = "REGULAR_EXPRESSION",
    }
}

object! {
    /// Code that runs before or after a run, scenario or step.
    Hook {
        required {
            /// Its id.
            id: Id = "id",
            /// Where the code is.
            source_reference: SourceReference = "sourceReference",
        }
        optional {
            /// The name that its author gave it.
            name: String = "name",
            /// The scenarios that it is limited to.
            tag_expression: String = "tagExpression",
            /// When it runs.
            hook_type: HookType = "type" since 27,
        }
    }
}

enumeration! {
    /// When a [`Hook`] runs.
    HookType {
        /// Once, before all scenarios.
        BeforeTestRun = "BEFORE_TEST_RUN",
        /// Once, after all scenarios.
        AfterTestRun = "AFTER_TEST_RUN",
        /// Before each scenario.
        BeforeTestCase = "BEFORE_TEST_CASE",
        /// After each scenario.
        AfterTestCase = "AFTER_TEST_CASE",
        /// Before each step.
        BeforeTestStep = "BEFORE_TEST_STEP",
        /// After each step.
        AfterTestStep = "AFTER_TEST_STEP",
    }
}

object! {
    /// A custom type for the parameters of Cucumber expressions.
    ParameterType {
        required {
            /// Its id.
            id: Id = "id",
            /// The name between braces.
            name: String = "name",
            /// What it matches.
            regular_expressions: Vec<String> = "regularExpressions" where Check::NotEmpty,
            /// Whether it wins when several types match a regular expression's group.
            prefer_for_regular_expression_match: bool = "preferForRegularExpressionMatch",
            /// Whether suggested code uses it.
            use_for_snippets: bool = "useForSnippets",
        }
        optional {
            /// Where the code is.
            source_reference: SourceReference = "sourceReference" since 24,
        }
    }
}

object! {
    /// A parameter type that an expression uses and nothing defines.
    UndefinedParameterType {
        required {
            /// The expression.
            expression: String = "expression",
            /// The type's name.
            name: String = "name",
        }
    }
}

object! {
    /// Code proposed for an undefined step.
    Suggestion {
        required {
            /// Its id.
            id: Id = "id",
            /// The undefined step.
            pickle_step_id: Id = "pickleStepId",
            /// The alternatives.
            snippets: Vec<Snippet> = "snippets" where Check::NotEmpty,
        }
    }
}

object! {
    /// A piece of code in a [`Suggestion`].
    Snippet {
        required {
            /// The programming language.
            language: String = "language",
            /// The code.
            code: String = "code",
        }
    }
}

object! {
    /// Where some code or text is.
    SourceReference {
        optional {
            /// The file.
            uri: String = "uri",
            /// The place in the file.
            location: Location = "location",
            /// The Java method.
            java_method: JavaMethod = "javaMethod",
            /// The Java stack frame.
            java_stack_trace_element: JavaStackTraceElement = "javaStackTraceElement",
        }
    }
}

object! {
    /// A Java method.
    JavaMethod {
        required {
            /// Its class.
            class_name: String = "className",
            /// Its name.
            method_name: String = "methodName",
            /// The types of its parameters.
            method_parameter_types: Vec<String> = "methodParameterTypes",
        }
    }
}

object! {
    /// A Java stack frame.
    JavaStackTraceElement {
        required {
            /// The class.
            class_name: String = "className",
            /// The file.
            file_name: String = "fileName",
            /// The method.
            method_name: String = "methodName",
        }
    }
}
