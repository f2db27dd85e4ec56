//! Cucumber JSON writes each row of an outline as a scenario. This finds such rows by the lines of their steps, and makes
//! an outline of the words that they share, with a column for each word that differs.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::case::{Case, Subject};
use super::node::{Node, NodeKind};
use super::step_view::{Argument, Role, StepView, Text};

/// Outside these limits, a table is harder to read than the scenarios.
const FEWEST_ROWS: usize = 3;
const MOST_COLUMNS: usize = 24;
const LONGEST_VALUE: usize = 200;

static PLACEHOLDERS: LazyLock<[String; MOST_COLUMNS]> =
    LazyLock::new(|| std::array::from_fn(|column| format!("<value {}>", column + 1)));

/// Replaces the rows among a file's scenarios with outlines, and gives their cases the values of the columns.
pub(super) fn infer_outlines<'a>(file: &mut Node<'a>, cases: &mut [Case<'a>]) {
    let backgrounds = file.children.iter().filter(|child| child.kind == NodeKind::Background);
    let background: Vec<_> = backgrounds.flat_map(|it| it.steps).map(|it| StepView::written(it, &[]).words()).collect();
    let with_rows = |node: Node<'a>| {
        let own = cases[node.cases.clone()].iter().filter(|_| node.kind == NodeKind::Scenario);
        let rows = own.map(|case| Row::of(case, &background)).collect::<Option<Vec<_>>>().unwrap_or_default();
        (node, rows)
    };
    let mut children = Vec::from_iter(file.children.drain(..).map(with_rows)).into_iter().peekable();
    while let Some((first, mut rows)) = children.next() {
        let mut nodes = vec![first];
        while let Some((node, more)) = children.next_if(|(node, more)| {
            let has_same_heading = (node.keyword, node.description, &node.tags)
                == (nodes[0].keyword, nodes[0].description, &nodes[0].tags);
            has_same_heading && !rows.is_empty() && !more.is_empty() && more[0].has_layout_of(&rows[0])
        }) {
            nodes.push(node);
            rows.extend(more);
        }
        match outline(&nodes, rows, cases) {
            Some(outline) => file.children.push(outline),
            None => file.children.extend(nodes),
        }
    }
}

/// `rows` are those of the nodes' cases, of which each environment has one.
fn outline<'a>(nodes: &[Node<'a>], mut rows: Vec<Row<'a>>, cases: &mut [Case<'a>]) -> Option<Node<'a>> {
    if nodes.len() < FEWEST_ROWS || !rows.iter().all(|row| row.has_layout_of(&rows[0])) {
        return None;
    }
    let places = nodes[0].cases.start..nodes.last()?.cases.end;
    let mut columns = Columns::default();
    let name = columns.template(&Vec::from_iter(cases[places.clone()].iter().map(|case| case.name)))?;
    let texts: Vec<_> = rows.iter_mut().map(Row::texts).collect::<Option<_>>()?;
    let mut steps = rows.swap_remove(0).steps;
    for (place, text) in texts_mut(&mut steps).enumerate() {
        *text = columns.template(&Vec::from_iter(texts.iter().map(|of_row| of_row[place])))?;
    }

    for (row, case) in cases[places.clone()].iter_mut().enumerate() {
        case.cells = columns.names().zip(columns.values.iter().map(|values| values[row])).collect();
        case.has_steps_of_outline = true;
    }
    let table = Node::new(NodeKind::Examples, "Values that differ", "", "", &[]);
    Some(Node {
        name: name.joined().into_owned().into(),
        tags: nodes[0].tags.clone(),
        inferred_steps: steps,
        children: vec![Node { columns: columns.names().collect(), cases: places.clone(), ..table }],
        cases: places,
        ..Node::new(NodeKind::Outline, nodes[0].keyword, "", nodes[0].description, &[])
    })
}

/// A case's steps after the background, and the line of each.
struct Row<'a> {
    steps: Vec<StepView<'a>>,
    lines: Vec<u32>,
}

impl<'a> Row<'a> {
    /// None unless the case begins with exactly these background steps, which the page will show for it.
    fn of(case: &Case<'a>, background: &[String]) -> Option<Self> {
        let Subject::Scenario(scenario) = case.subject else { return None };
        if !scenario.is_from_cucumber_json() || scenario.line().is_none() {
            return None;
        }
        let lineage = scenario.lineage()?;
        let (shared, own) = lineage.pickle.steps.split_at_checked(background.len())?;
        let view = |step| StepView::planned(step, Some(lineage));
        let line = |step| Some(lineage.step(step)?.step.location.line).filter(|line| *line > 0);
        let row = Row { lines: own.iter().map(line).collect::<Option<_>>()?, steps: own.iter().map(view).collect() };
        let has_background = shared.iter().zip(background).all(|(step, words)| view(step).words() == *words);
        (has_background && row.steps.first()?.role == Role::Step).then_some(row)
    }

    /// Whether the two differ only in their texts.
    fn has_layout_of(&self, other: &Self) -> bool {
        let are_alike = |arguments: (&Argument<'_>, &Argument<'_>)| match arguments {
            (Argument::Table(one), Argument::Table(two)) => one.iter().map(Vec::len).eq(two.iter().map(Vec::len)),
            (Argument::DocString(_, one), Argument::DocString(_, two)) => one == two,
            _ => false,
        };
        self.lines == other.lines
            && self.steps.iter().zip(&other.steps).all(|(one, two)| {
                (&one.keyword, one.arguments.len()) == (&two.keyword, two.arguments.len())
                    && one.arguments.iter().zip(&two.arguments).all(are_alike)
            })
    }

    fn texts(&mut self) -> Option<Vec<&'a str>> {
        let borrowed = |text: &mut Text<'a>| if let Text::Plain(Cow::Borrowed(it)) = text { Some(*it) } else { None };
        texts_mut(&mut self.steps).map(borrowed).collect()
    }
}

/// The text of each step, cell and doc string.
fn texts_mut<'s, 'a>(steps: &'s mut [StepView<'a>]) -> impl Iterator<Item = &'s mut Text<'a>> {
    let mut texts = Vec::new();
    for step in steps {
        texts.push(&mut step.text);
        for argument in &mut step.arguments {
            match argument {
                Argument::Table(rows) => texts.extend(rows.iter_mut().flatten()),
                Argument::DocString(text, _) => texts.push(text),
            }
        }
    }
    texts.into_iter()
}

#[derive(Default)]
struct Columns<'a> {
    /// For each column, the value of each row.
    values: Vec<Vec<&'a str>>,
}

impl<'a> Columns<'a> {
    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        PLACEHOLDERS[..self.values.len()].iter().map(|placeholder| placeholder.trim_matches(['<', '>']))
    }

    /// What gives each row's text when its placeholders are filled in. None past the limits on columns and values.
    fn template(&mut self, texts: &[&'a str]) -> Option<Text<'a>> {
        if texts.iter().all(|text| *text == texts[0]) {
            return Some(Text::plain(*texts.first()?));
        }
        let mut rows: Vec<_> = texts.iter().map(|text| words(text)).collect();
        if rows.iter().any(|row| row.len() != rows[0].len()) {
            rows = texts.iter().map(|text| vec![*text]).collect();
        }
        let part = |(place, word): (usize, &&'a str)| {
            if rows.iter().all(|row| row[place] == *word) {
                return Some((*word, false));
            }
            Some((self.placeholder(rows.iter().map(|row| row[place]).collect())?, true))
        };
        rows[0].iter().enumerate().map(part).collect::<Option<_>>().map(Text::Marked)
    }

    /// That of the column with these values, which is added if it is new.
    fn placeholder(&mut self, values: Vec<&'a str>) -> Option<&'static str> {
        let column = self.values.iter().position(|known| *known == values).unwrap_or(self.values.len());
        let placeholder = PLACEHOLDERS.get(column).filter(|_| values.iter().all(|it| it.len() <= LONGEST_VALUE))?;
        if column == self.values.len() {
            self.values.push(values);
        }
        Some(placeholder)
    }
}

/// Splits a text into words, spaces and quotation marks, and loses nothing. What is in quotes is one word.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (place, piece) in text.split('"').enumerate() {
        words.extend((place > 0).then_some("\""));
        if place % 2 == 1 {
            words.push(piece);
        } else {
            words.extend(piece.split(' ').flat_map(|word| [" ", word]).skip(1));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn template(texts: &[&str]) -> Option<String> {
        Some(Columns::default().template(texts)?.joined().into_owned())
    }

    #[test]
    fn a_word_or_quotation_that_differs_is_a_column_and_equal_columns_are_one() {
        let texts = [r#"I put 1 "red box" on shelf 1"#, r#"I put 2 "lamp" on shelf 2"#];
        assert_eq!(template(&texts).unwrap(), r#"I put <value 1> "<value 2>" on shelf <value 1>"#);
        assert_eq!(template(&["it is late", "it is very late"]).unwrap(), "<value 1>");
    }

    #[test]
    fn too_many_columns_or_too_long_a_value_give_no_template() {
        let [letters, numbers] = ["a", "1"].map(|it| (0..25).map(|at| format!("{it}{at} ")).collect::<String>());
        assert_eq!(template(&[&letters, &numbers]), None);
        assert_eq!(template(&["short", &"x".repeat(201)]), None);
    }

    proptest! {
        #![proptest_config(cukeproof_test_support::seeded(256))]

        #[test]
        fn a_filled_template_gives_each_text_back(texts in prop::collection::vec("[ab \"<>é]{0,6}", 1..4)) {
            let (texts, mut columns) = (Vec::from_iter(texts.iter().map(String::as_str)), Columns::default());
            let template = columns.template(&texts).unwrap().joined().into_owned();
            for (row, text) in texts.iter().enumerate() {
                let cells = PLACEHOLDERS.iter().zip(&columns.values);
                let filled = cells.fold(template.clone(), |it, (placeholder, values)| it.replace(placeholder, values[row]));
                prop_assert_eq!(&filled, text);
            }
        }
    }
}
