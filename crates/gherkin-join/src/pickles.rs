//! The pickle compiler: one pickle for each scenario or outline row of a document.

use cukeproof_messages::{
    DataTable, DocString, Feature, GherkinDocument, Id, KeywordType, Pickle, PickleDocString, PickleStep,
    PickleStepArgument, PickleStepType, PickleTable, PickleTableRow, PickleTag, Step,
};

use crate::expected::expected_in;
use crate::placeholders::{Budget, Exhausted, fill};
use crate::{CompileError, CompileErrorKind, ExampleRow, Expected, IdGenerator, Lineage};

const MAX_PICKLE_BYTES: usize = 256 << 20;
const TOO_LARGE: CompileErrorKind = CompileErrorKind::TooLarge("256 MiB of pickles from one feature");

/// The pickles of a document, exactly as Cucumber compiles them.
///
/// # Errors
/// When they would take more than 256 MiB.
pub fn compile_pickles(document: &GherkinDocument, ids: &mut IdGenerator) -> Result<Vec<Pickle>, CompileError> {
    let Some(feature) = &document.feature else { return Ok(Vec::new()) };
    let mut budget = Budget(MAX_PICKLE_BYTES);
    // Counting comes first, so that rows times steps is refused before any of it is built.
    for expected in expected_in(feature) {
        budget.spend(fixed_cost(feature, expected)).map_err(|_| CompileError::new(expected.location(), TOO_LARGE))?;
    }
    let mut compiler = Compiler { uri: document.uri.as_deref().unwrap_or_default(), feature, budget };
    let compile = |expected: Expected<'_>| {
        let mut pickle = Pickle::default();
        compiler.pickle(&mut pickle, expected).map_err(|_| CompileError::new(expected.location(), TOO_LARGE))?;
        Ok(numbered(pickle, ids))
    };
    expected_in(feature).map(compile).collect()
}

fn numbered(mut pickle: Pickle, ids: &mut IdGenerator) -> Pickle {
    pickle.steps.iter_mut().for_each(|step| step.id = ids.next_id());
    pickle.id = ids.next_id();
    pickle
}

impl<'a> Expected<'a> {
    /// The step at this place in its pickle as `feature` has it, and its text with any values filled in.
    pub fn step(&self, feature: &'a Feature, index: usize) -> Option<(&'a Step, String)> {
        let (step, row) = written_steps(feature, *self).nth(index)?;
        let mut text = String::with_capacity(2 * step.text.len());
        fill(&mut text, &step.text, row, &mut Budget(MAX_PICKLE_BYTES)).ok()?;
        Some((step, text))
    }

    /// Makes `pickle` the one that `document` gives for this scenario or row, but for its own and its steps' ids.
    ///
    /// Its memory is used again, so compiling one row after another allocates next to nothing.
    ///
    /// # Errors
    /// When it would take more than `most_bytes`, or the document has no feature.
    pub fn compile_into(
        &self,
        pickle: &mut Pickle,
        document: &GherkinDocument,
        most_bytes: usize,
    ) -> Result<(), CompileError> {
        let uri = document.uri.as_deref().unwrap_or_default();
        let compiled = document.feature.as_ref().ok_or(Exhausted).and_then(|feature| {
            let mut budget = Budget(most_bytes);
            budget.spend(fixed_cost(feature, *self))?;
            Compiler { uri, feature, budget }.pickle(pickle, *self)
        });
        compiled.map_err(|_| CompileError::new(self.location(), CompileErrorKind::TooLarge("the size allowed")))
    }
}

impl Lineage<'_> {
    /// The pickle that the document gives for this scenario or row. Only the ids of it and its steps are new.
    ///
    /// # Errors
    /// When it would be vastly larger than the pickle that the stream holds.
    pub fn recompile(&self) -> Result<Pickle, CompileError> {
        let held: usize = self.pickle.steps.iter().map(step_bytes).sum();
        let mut compiler = Compiler {
            uri: self.document.uri.as_deref().unwrap_or_default(),
            feature: self.feature,
            budget: Budget((256 << 10) + held.saturating_mul(64)),
        };
        let expected = self.expected();
        let too_large = CompileErrorKind::TooLarge("64 times the size of the stream's pickle");
        let mut pickle = Pickle::default();
        compiler.pickle(&mut pickle, expected).map_err(|_| CompileError::new(expected.location(), too_large))?;
        Ok(numbered(pickle, &mut IdGenerator::new()))
    }
}

fn step_bytes(step: &PickleStep) -> usize {
    let argument = step.argument.as_deref();
    let doc_string = argument.and_then(|it| it.doc_string.as_ref()).map_or(0, |it| it.content.len());
    let cells = argument.iter().flat_map(|it| &it.data_table).flat_map(|it| &it.rows).flat_map(|row| &row.cells);
    1 + step.text.len() + doc_string + cells.map(|cell| 1 + cell.value.len()).sum::<usize>()
}

/// The feature's background and the rule's. A scenario with no steps of its own gets neither.
fn inherited_steps<'a>(feature: &'a Feature, expected: Expected<'a>) -> impl Iterator<Item = &'a [Step]> {
    let backgrounds = [
        feature.children.first().and_then(|child| child.background.as_deref()),
        expected.rule.and_then(|rule| rule.children.first()?.background.as_deref()),
    ];
    backgrounds.into_iter().flatten().filter(move |_| !expected.scenario.steps.is_empty()).map(|it| &it.steps[..])
}

/// Each step, with the row that fills it in.
fn written_steps<'a>(
    feature: &'a Feature,
    expected: Expected<'a>,
) -> impl Iterator<Item = (&'a Step, Option<ExampleRow<'a>>)> {
    let inherited = inherited_steps(feature, expected).flatten().map(|step| (step, None));
    inherited.chain(expected.scenario.steps.iter().map(move |step| (step, expected.example)))
}

fn step_count(feature: &Feature, expected: Expected<'_>) -> usize {
    inherited_steps(feature, expected).map(<[Step]>::len).sum::<usize>() + expected.scenario.steps.len()
}

fn fixed_cost(feature: &Feature, expected: Expected<'_>) -> usize {
    size_of::<Pickle>() + step_count(feature, expected) * 2 * size_of::<PickleStep>()
}

/// A list of `length` items to be written over.
fn resized<T: Default>(list: &mut Vec<T>, length: usize) -> &mut [T] {
    list.reserve_exact(length.saturating_sub(list.len()));
    list.resize_with(length, T::default);
    list
}

fn set_nodes(nodes: &mut Vec<Id>, own: &Id, row: Option<ExampleRow<'_>>) {
    nodes.clear();
    nodes.reserve_exact(2);
    nodes.push(own.clone());
    nodes.extend(row.map(|it| it.row.id.clone()));
}

/// It writes over all of a pickle but the ids of it and its steps.
struct Compiler<'a> {
    uri: &'a str,
    feature: &'a Feature,
    budget: Budget,
}

impl Compiler<'_> {
    fn pickle(&mut self, pickle: &mut Pickle, expected: Expected<'_>) -> Result<(), Exhausted> {
        let Expected { scenario, example, .. } = expected;
        let written = written_steps(self.feature, expected);
        let mut phase = PickleStepType::Unknown;
        for (step, (written, row)) in
            resized(&mut pickle.steps, step_count(self.feature, expected)).iter_mut().zip(written)
        {
            phase = match written.keyword_type {
                Some(KeywordType::Conjunction) => phase,
                Some(KeywordType::Context) => PickleStepType::Context,
                Some(KeywordType::Action) => PickleStepType::Action,
                Some(KeywordType::Outcome) => PickleStepType::Outcome,
                _ => PickleStepType::Unknown,
            };
            step.step_type = Some(phase);
            self.step(step, written, row)?;
        }

        pickle.tags.clear();
        for tag in expected.tags(self.feature) {
            self.budget.spend(size_of::<PickleTag>() + tag.name.len())?;
            pickle.tags.push(PickleTag::new(tag.name.clone(), tag.id.clone()));
        }

        self.uri.clone_into(&mut pickle.uri);
        pickle.language.clone_from(&self.feature.language);
        pickle.location = Some(expected.location());
        set_nodes(&mut pickle.ast_node_ids, &scenario.id, example);
        fill(&mut pickle.name, &scenario.name, example, &mut self.budget)
    }

    fn step(&mut self, step: &mut PickleStep, written: &Step, row: Option<ExampleRow<'_>>) -> Result<(), Exhausted> {
        set_nodes(&mut step.ast_node_ids, &written.id, row);
        fill(&mut step.text, &written.text, row, &mut self.budget)?;
        if written.doc_string.is_none() && written.data_table.is_none() {
            step.argument = None;
            return Ok(());
        }
        self.argument(step.argument.get_or_insert_default(), written, row)
    }

    fn argument(
        &mut self,
        argument: &mut PickleStepArgument,
        step: &Step,
        row: Option<ExampleRow<'_>>,
    ) -> Result<(), Exhausted> {
        self.budget.spend(size_of::<PickleStepArgument>())?;
        let both = step.data_table.as_ref().zip(step.doc_string.as_ref());
        let table_index = both.map(|(table, text)| if table.location.line < text.location.line { 1 } else { 2 });
        let (earlier_doc_string, earlier_table) = (argument.doc_string.take(), argument.data_table.take());
        if let Some(written) = &step.doc_string {
            let doc_string = argument.doc_string.insert(earlier_doc_string.unwrap_or_default());
            doc_string.argument_index = table_index.map(|index| 3 - index);
            self.doc_string(doc_string, written, row)?;
        }
        if let Some(written) = &step.data_table {
            let table = argument.data_table.insert(earlier_table.unwrap_or_default());
            table.argument_index = table_index;
            self.table(table, written, row)?;
        }
        Ok(())
    }

    fn doc_string(
        &mut self,
        doc_string: &mut PickleDocString,
        written: &DocString,
        row: Option<ExampleRow<'_>>,
    ) -> Result<(), Exhausted> {
        doc_string.media_type = None;
        if let Some(media_type) = written.media_type.as_deref().filter(|it| !it.is_empty()) {
            fill(doc_string.media_type.insert(String::new()), media_type, row, &mut self.budget)?;
        }
        fill(&mut doc_string.content, &written.content, row, &mut self.budget)
    }

    fn table(
        &mut self,
        table: &mut PickleTable,
        written: &DataTable,
        row: Option<ExampleRow<'_>>,
    ) -> Result<(), Exhausted> {
        self.budget.spend(written.rows.len() * size_of::<PickleTableRow>())?;
        for (table_row, written) in resized(&mut table.rows, written.rows.len()).iter_mut().zip(&written.rows) {
            for (cell, written) in resized(&mut table_row.cells, written.cells.len()).iter_mut().zip(&written.cells) {
                fill(&mut cell.value, &written.value, row, &mut self.budget)?;
            }
        }
        Ok(())
    }
}
