//! A stream's document against the one that its source gives.
//!
//! Only what decides the questions asked is compared: rules, backgrounds, scenarios, rows, tags, step
//! texts and arguments. Ids, locations, keywords, descriptions and comments differ between honest parsers.

use cukeproof_messages::{Background, Examples, Feature, GherkinDocument, Rule, Scenario, Step, TableRow, Tag};

use super::text::{same_all, same_block, same_cell, same_line, same_option, same_tags, tag_list};
use super::translation::took_keyword_for_prose;
use crate::finding::quoted;

pub(super) enum Agreement {
    Same,
    /// Worded to follow the feature's uri.
    Unknowable(&'static str),
    Differs(String),
}

type Compared = Result<(), String>;

/// One entry of a feature or rule. A doctored child may hold several.
#[derive(Clone, Copy)]
enum Part<'a> {
    Background(&'a Background),
    Scenario(&'a Scenario),
    Rule(&'a Rule),
}

struct Comparer {
    is_canonical: bool,
    saw_external_rows: bool,
}

pub(super) fn compare(ours: &GherkinDocument, theirs: &GherkinDocument, is_canonical: bool) -> Agreement {
    let mut comparer = Comparer { is_canonical, saw_external_rows: false };
    let compared = match (&ours.feature, &theirs.feature) {
        (None, None) => Ok(()),
        (Some(ours), Some(feature)) => {
            compare_tags("the feature", &ours.tags, &written_tags(ours, theirs, is_canonical))
                .and_then(|()| comparer.parts(&feature_parts(ours), &feature_parts(feature)))
        }
        (Some(_), None) => Err("it has no feature".to_owned()),
        (None, Some(_)) => Err("the source has no feature".to_owned()),
    };
    match compared {
        Err(_) if ours.feature.iter().zip(&theirs.feature).any(|(a, b)| took_keyword_for_prose(a, b)) => {
            Agreement::Unknowable("has a keyword that cukeproof does not know")
        }
        Err(difference) => Agreement::Differs(difference),
        Ok(()) if comparer.saw_external_rows => Agreement::Unknowable("takes rows from external data"),
        Ok(()) => Agreement::Same,
    }
}

/// A document's feature tags, without those that playwright-bdd takes from its path, as in `features/@web/a.feature`.
/// A canonical feature can have none of those, since its tags are capabilities.
fn written_tags(source: &Feature, document: &GherkinDocument, is_canonical: bool) -> Vec<Tag> {
    let is_from_path = |tag: &Tag| {
        !is_canonical
            && document.uri.as_ref().is_some_and(|uri| uri.contains(&tag.name))
            && source.tags.iter().all(|written| written.name != tag.name)
    };
    document.feature.iter().flat_map(|feature| &feature.tags).filter(|tag| !is_from_path(tag)).cloned().collect()
}

fn feature_parts(feature: &Feature) -> Vec<Part<'_>> {
    let parts = feature.children.iter().flat_map(|child| {
        [
            child.background.as_deref().map(Part::Background),
            child.scenario.as_ref().map(Part::Scenario),
            child.rule.as_deref().map(Part::Rule),
        ]
    });
    parts.flatten().collect()
}

fn rule_parts(rule: &Rule) -> Vec<Part<'_>> {
    let parts = rule.children.iter();
    parts
        .flat_map(|it| [it.background.as_deref().map(Part::Background), it.scenario.as_ref().map(Part::Scenario)])
        .flatten()
        .collect()
}

impl Part<'_> {
    fn title(self) -> String {
        match self {
            Part::Background(_) => "the background".to_owned(),
            Part::Scenario(scenario) => format!("the scenario {}", quoted(&scenario.name)),
            Part::Rule(rule) => format!("the rule {}", quoted(&rule.name)),
        }
    }
}

impl Comparer {
    fn parts(&mut self, ours: &[Part<'_>], theirs: &[Part<'_>]) -> Compared {
        for (index, our) in ours.iter().enumerate() {
            match (*our, theirs.get(index).copied()) {
                (Part::Background(a), Some(Part::Background(b))) => compare_steps(&our.title(), &a.steps, &b.steps)?,
                (Part::Scenario(a), Some(Part::Scenario(b))) if same_line(&a.name, &b.name) => {
                    self.scenario(&our.title(), a, b)?
                }
                (Part::Rule(a), Some(Part::Rule(b))) if same_line(&a.name, &b.name) => {
                    compare_tags(&our.title(), &a.tags, &b.tags)?;
                    self.parts(&rule_parts(a), &rule_parts(b))?;
                }
                (_, Some(their)) => return Err(format!("it has {} in place of {}", their.title(), our.title())),
                (_, None) => return Err(format!("it lacks {}", our.title())),
            }
        }
        theirs.get(ours.len()).map_or(Ok(()), |extra| Err(format!("it adds {}", extra.title())))
    }

    fn scenario(&mut self, title: &str, ours: &Scenario, theirs: &Scenario) -> Compared {
        compare_tags(title, &ours.tags, &theirs.tags)?;
        compare_steps(title, &ours.steps, &theirs.steps)?;
        // Reqnroll puts rows from a data file at line 0. In a canonical feature that must not excuse written rows.
        let is_external = rows(theirs).any(|row| row.location.line == 0);
        let awaits_rows = rows(ours).next().is_none() && ours.steps.iter().any(|step| step.text.contains('<'));
        let compared = compare_examples(title, &ours.examples, &theirs.examples);
        if compared.is_err() && is_external && (awaits_rows || !self.is_canonical) {
            self.saw_external_rows = true;
            return Ok(());
        }
        compared
    }
}

fn rows(scenario: &Scenario) -> impl Iterator<Item = &TableRow> {
    scenario.examples.iter().flat_map(|examples| &examples.table_body)
}

fn compare_tags(title: &str, ours: &[Tag], theirs: &[Tag]) -> Compared {
    let (ours, theirs) = (ours.iter().map(|tag| tag.name.as_str()), theirs.iter().map(|tag| tag.name.as_str()));
    if same_tags(ours.clone(), theirs.clone()) {
        return Ok(());
    }
    Err(format!("{title} has {}, where the source has {}", tag_list(theirs), tag_list(ours)))
}

fn compare_steps(title: &str, ours: &[Step], theirs: &[Step]) -> Compared {
    for (our, their) in ours.iter().zip(theirs) {
        if !same_line(&our.text, &their.text) {
            return Err(format!("a step of {title} says {}, not {}", quoted(&their.text), quoted(&our.text)));
        }
        if !same_option(&our.doc_string, &their.doc_string, |a, b| same_block(&a.content, &b.content))
            || !same_option(&our.data_table, &their.data_table, |a, b| same_all(&a.rows, &b.rows, same_row))
        {
            return Err(format!("the step {} of {title} has another table or doc string", quoted(&our.text)));
        }
    }
    if ours.len() != theirs.len() {
        return Err(format!("{title} has {} steps, not {}", theirs.len(), ours.len()));
    }
    Ok(())
}

fn compare_examples(title: &str, ours: &[Examples], theirs: &[Examples]) -> Compared {
    if ours.len() != theirs.len() {
        return Err(format!("{title} has {} Examples blocks, not {}", theirs.len(), ours.len()));
    }
    for (our, their) in ours.iter().zip(theirs) {
        compare_tags(&format!("an Examples block of {title}"), &our.tags, &their.tags)?;
        if !same_option(&our.table_header, &their.table_header, same_row) {
            return Err(format!("an Examples block of {title} has other columns"));
        }
        let kept = our.table_body.iter().zip(&their.table_body).take_while(|(a, b)| same_row(a, b)).count();
        match (our.table_body.get(kept), their.table_body.get(kept)) {
            (None, None) => {}
            (Some(row), _) => {
                return Err(format!(
                    "{title} lacks or changes the row {}, on line {}",
                    cells(our, row),
                    row.location.line
                ));
            }
            (None, Some(row)) => return Err(format!("{title} adds the row {}", cells(their, row))),
        }
    }
    Ok(())
}

fn same_row(ours: &TableRow, theirs: &TableRow) -> bool {
    same_all(&ours.cells, &theirs.cells, |a, b| same_cell(&a.value, &b.value))
}

fn cells(examples: &Examples, row: &TableRow) -> String {
    let columns = examples.table_header.iter().flat_map(|header| &header.cells);
    let cells: Vec<_> =
        columns.zip(&row.cells).map(|(column, cell)| format!("{}={}", column.value, cell.value)).collect();
    quoted(&cells.join(" "))
}
