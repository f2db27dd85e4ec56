use crate::Id;
use crate::read::decode::Check;

const POSITION: Check = Check::range(1, i32::MAX as i64);

object! {
    /// The text of a feature file.
    Source {
        required {
            /// The file's name. Equal strings tie a source, its document and its pickles together.
            uri: String = "uri",
            /// The text.
            data: String = "data",
            /// [`Source::GHERKIN`] or [`Source::MARKDOWN`], though producers write others.
            media_type: String = "mediaType" where Check::OneOf(&[Source::GHERKIN, Source::MARKDOWN]),
        }
    }
}

impl Source {
    /// The media type of plain Gherkin.
    pub const GHERKIN: &str = "text/x.cucumber.gherkin+plain";
    /// The media type of Gherkin in Markdown.
    pub const MARKDOWN: &str = "text/x.cucumber.gherkin+markdown";
}

object! {
    /// A place in a file.
    #[derive(Copy)]
    Location {
        required {
            /// The line, from 1. Producers write 0 for what has no place in the file.
            line: u32 = "line" where POSITION,
        }
        optional {
            /// The column, from 1.
            column: u32 = "column" where POSITION,
        }
    }
}

object! {
    /// A parsed feature file.
    GherkinDocument {
        required {
            /// Every comment line.
            comments: Vec<Comment> = "comments",
        }
        optional {
            /// The uri of its [`Source`].
            uri: String = "uri",
            /// The feature, unless the file holds none.
            feature: Feature = "feature",
        }
    }
}

object! {
    /// A comment line.
    Comment {
        required {
            /// Where it is.
            location: Location = "location",
            /// The whole line.
            text: String = "text",
        }
    }
}

object! {
    /// The `Feature` of a document.
    Feature {
        required {
            /// Where its keyword is.
            location: Location = "location",
            /// Its own tags.
            tags: Vec<Tag> = "tags",
            /// The code of the Gherkin dialect, such as `en`.
            language: String = "language",
            /// The keyword as written.
            keyword: String = "keyword",
            /// Its title.
            name: String = "name",
            /// The prose under the title.
            description: String = "description",
            /// What it holds, in authored order.
            children: Vec<FeatureChild> = "children",
        }
    }
}

object! {
    /// One item of a [`Feature`]. One field is set.
    FeatureChild {
        optional {
            /// A rule.
            rule: Box<Rule> = "rule",
            /// The feature's background.
            background: Box<Background> = "background",
            /// A scenario or outline.
            scenario: Scenario = "scenario",
        }
    }
}

object! {
    /// A `Rule`, which groups scenarios.
    Rule {
        required {
            /// Its id.
            id: Id = "id",
            /// Where its keyword is.
            location: Location = "location",
            /// Its own tags.
            tags: Vec<Tag> = "tags",
            /// The keyword as written.
            keyword: String = "keyword",
            /// Its title.
            name: String = "name",
            /// The prose under the title.
            description: String = "description",
            /// What it holds, in authored order.
            children: Vec<RuleChild> = "children",
        }
    }
}

object! {
    /// One item of a [`Rule`]. One field is set.
    RuleChild {
        optional {
            /// The rule's background.
            background: Box<Background> = "background",
            /// A scenario or outline.
            scenario: Scenario = "scenario",
        }
    }
}

object! {
    /// Steps that run before each scenario of a feature or rule.
    Background {
        required {
            /// Its id.
            id: Id = "id",
            /// Where its keyword is.
            location: Location = "location",
            /// The keyword as written.
            keyword: String = "keyword",
            /// Its title.
            name: String = "name",
            /// The prose under the title.
            description: String = "description",
            /// Its steps.
            steps: Vec<Step> = "steps",
        }
    }
}

object! {
    /// A scenario, or an outline if it has examples.
    Scenario {
        required {
            /// Its id.
            id: Id = "id",
            /// Where its keyword is.
            location: Location = "location",
            /// Its own tags.
            tags: Vec<Tag> = "tags",
            /// The keyword as written.
            keyword: String = "keyword",
            /// Its title, with any placeholders.
            name: String = "name",
            /// The prose under the title.
            description: String = "description",
            /// Its steps, without the background's.
            steps: Vec<Step> = "steps",
            /// Its `Examples` blocks.
            examples: Vec<Examples> = "examples",
        }
    }
}

object! {
    /// An `Examples` block of an outline.
    Examples {
        required {
            /// Its id.
            id: Id = "id",
            /// Where its keyword is.
            location: Location = "location",
            /// Its own tags.
            tags: Vec<Tag> = "tags",
            /// The keyword as written.
            keyword: String = "keyword",
            /// Its title.
            name: String = "name",
            /// The prose under the title.
            description: String = "description",
            /// The rows under the header. Each becomes a pickle.
            table_body: Vec<TableRow> = "tableBody",
        }
        optional {
            /// The row that names the columns.
            table_header: TableRow = "tableHeader",
        }
    }
}

object! {
    /// A step as written.
    Step {
        required {
            /// Its id.
            id: Id = "id",
            /// Where its keyword is.
            location: Location = "location",
            /// The keyword as written, with any space after it.
            keyword: String = "keyword",
            /// The text after the keyword, with any placeholders.
            text: String = "text",
        }
        optional {
            /// What the keyword means in any language.
            keyword_type: KeywordType = "keywordType",
            /// The doc string under it.
            doc_string: DocString = "docString",
            /// The table under it.
            data_table: DataTable = "dataTable",
        }
    }
}

enumeration! {
    /// What a step's keyword means.
    KeywordType {
        /// `*`.
        Unknown = "Unknown",
        /// `Given`.
        Context = "Context",
        /// `When`.
        Action = "Action",
        /// `Then`.
        Outcome = "Outcome",
        /// `And` or `But`.
        Conjunction = "Conjunction",
    }
}

object! {
    /// A block of text under a step.
    DocString {
        required {
            /// Where its opening delimiter is.
            location: Location = "location",
            /// The text, less the delimiter's indent.
            content: String = "content",
            /// Three quotes or three backticks.
            delimiter: String = "delimiter",
        }
        optional {
            /// The word after the opening delimiter.
            media_type: String = "mediaType",
        }
    }
}

object! {
    /// A table under a step.
    DataTable {
        required {
            /// Where its first row is.
            location: Location = "location",
            /// Its rows.
            rows: Vec<TableRow> = "rows",
        }
    }
}

object! {
    /// A row of a data table or an `Examples` block.
    TableRow {
        required {
            /// Its id.
            id: Id = "id",
            /// Where its first bar is.
            location: Location = "location",
            /// Its cells.
            cells: Vec<TableCell> = "cells",
        }
    }
}

object! {
    /// A cell of a [`TableRow`].
    TableCell {
        required {
            /// Where its text starts.
            location: Location = "location",
            /// Its text, trimmed and unescaped.
            value: String = "value",
        }
    }
}

object! {
    /// A tag as written.
    Tag {
        required {
            /// Its id.
            id: Id = "id",
            /// Where it is.
            location: Location = "location",
            /// Its name, with the `@`.
            name: String = "name",
        }
    }
}

object! {
    /// A feature file that did not parse.
    ParseError {
        required {
            /// The file and place.
            source: super::SourceReference = "source",
            /// What the parser said.
            message: String = "message",
        }
    }
}
