use super::Location;
use crate::Id;

object! {
    /// A scenario or one outline row, with backgrounds, inherited tags and values filled in.
    Pickle {
        required {
            /// Its id.
            id: Id = "id",
            /// The uri of its document.
            uri: String = "uri",
            /// The scenario's title, with values filled in.
            name: String = "name",
            /// The code of the Gherkin dialect.
            language: String = "language",
            /// The background's steps, then the scenario's.
            steps: Vec<PickleStep> = "steps",
            /// The tags of its feature, rule, scenario and `Examples` block.
            tags: Vec<PickleTag> = "tags",
            /// The id of its scenario, then of its row if it has one.
            ast_node_ids: Vec<Id> = "astNodeIds" where Check::NotEmpty,
        }
        optional {
            /// Where its row is, or else its scenario.
            location: Location = "location" since 32,
        }
    }
}

object! {
    /// A tag of a [`Pickle`].
    PickleTag {
        required {
            /// Its name, with the `@`.
            name: String = "name",
            /// The id of the [`Tag`](super::Tag) that it came from.
            ast_node_id: Id = "astNodeId",
        }
    }
}

object! {
    /// A step of a [`Pickle`].
    PickleStep {
        required {
            /// Its id.
            id: Id = "id",
            /// The text after the keyword, with values filled in.
            text: String = "text",
            /// The id of its [`Step`](super::Step), then of the outline's row if it has one.
            ast_node_ids: Vec<Id> = "astNodeIds" where Check::NotEmpty,
        }
        optional {
            /// The phase that it belongs to.
            step_type: PickleStepType = "type",
            /// Its doc string or table.
            argument: Box<PickleStepArgument> = "argument",
        }
    }
}

enumeration! {
    /// The phase of a step, with `And` and `But` resolved.
    PickleStepType {
        /// The keyword does not say.
        Unknown = "Unknown",
        /// `Given`.
        Context = "Context",
        /// `When`.
        Action = "Action",
        /// `Then`.
        Outcome = "Outcome",
    }
}

object! {
    /// What stands under a [`PickleStep`]. From protocol 34 it may be both.
    PickleStepArgument {
        optional {
            /// The doc string.
            doc_string: PickleDocString = "docString",
            /// The table.
            data_table: PickleTable = "dataTable",
        }
    }
}

object! {
    /// A doc string with values filled in.
    PickleDocString {
        required {
            /// The text.
            content: String = "content",
        }
        optional {
            /// The word after the opening delimiter.
            media_type: String = "mediaType",
            /// 1 or 2: its place when the step also has a table.
            argument_index: u32 = "argumentIndex" since 34 where Check::range(1, 2),
        }
    }
}

object! {
    /// A data table with values filled in.
    PickleTable {
        required {
            /// Its rows.
            rows: Vec<PickleTableRow> = "rows",
        }
        optional {
            /// 1 or 2: its place when the step also has a doc string.
            argument_index: u32 = "argumentIndex" since 34 where Check::range(1, 2),
        }
    }
}

object! {
    /// A row of a [`PickleTable`].
    PickleTableRow {
        required {
            /// Its cells.
            cells: Vec<PickleTableCell> = "cells" where Check::NotEmpty,
        }
    }
}

object! {
    /// A cell of a [`PickleTableRow`].
    PickleTableCell {
        required {
            /// Its text.
            value: String = "value",
        }
    }
}
