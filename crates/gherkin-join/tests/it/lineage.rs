use std::fs::File;

use cukeproof_gherkin_join::{Documents, IdGenerator, TagOrigin, compile_feature};
use cukeproof_messages::{Message, Pickle, Reader};
use cukeproof_test_support::fixture;

fn real() -> (Documents, Vec<Pickle>) {
    let (mut documents, mut pickles) = (Documents::new(), Vec::new());
    for entry in Reader::new(File::open(fixture("reports/sound.ndjson")).unwrap()) {
        match entry.unwrap().message {
            Message::GherkinDocument(document) => assert!(documents.add(document).is_empty()),
            Message::Pickle(pickle) => pickles.push(pickle),
            _ => {}
        }
    }
    (documents, pickles)
}

#[test]
fn a_row_is_joined_to_its_rule_outline_cells_and_keywords() {
    let (documents, pickles) = real();
    let pickle = &pickles[6];
    let lineage = documents.lineage(pickle).unwrap();
    assert_eq!(lineage.feature.name, "Reading flags");
    assert_eq!(lineage.long_name(), "A refusal gives the default - A flag of another type is refused - #1.2");
    let cells: Vec<_> = lineage.example.unwrap().cells().collect();
    assert_eq!(cells, [("key", "dark-mode"), ("type", "number"), ("default", "7")]);

    let steps = pickle.steps.iter().map(|step| lineage.step(step).unwrap());
    let steps: Vec<_> = steps.map(|written| (written.step.keyword.as_str(), written.background.is_some())).collect();
    assert_eq!(steps, [("Given ", true), ("When ", false), ("Then ", false), ("And ", false)]);
}

#[test]
fn a_tag_is_traced_to_where_it_is_written() {
    let (documents, pickles) = real();
    let tagged = pickles.iter().filter_map(|pickle| documents.lineage(pickle)?.tag_origin(pickle.tags.first()?));
    use TagOrigin::*;
    assert_eq!(tagged.collect::<Vec<_>>(), [Examples, Scenario, Feature, Feature, Feature]);
    assert!(Feature.is_inherited() && !Examples.is_inherited());
}

#[test]
fn documents_that_each_count_their_ids_from_zero_stay_apart() {
    let compile = |name| compile_feature(name, &format!("Feature: {name}\nScenario: s"), &mut IdGenerator::new());
    let (a, b) = (compile("a").unwrap(), compile("b").unwrap());
    let mut documents = Documents::new();
    assert!(documents.add(a.document).is_empty() && documents.add(b.document).is_empty());
    assert_eq!(documents.lineage(&b.pickles[0]).unwrap().feature.name, "b");
}

#[test]
fn a_template_is_split_around_its_values() {
    let (documents, pickles) = real();
    let row = documents.lineage(&pickles[0]).unwrap().example.unwrap();
    let segments: Vec<_> = row.segments("<<key>> <other>").iter().map(|it| (it.text, it.column)).collect();
    assert_eq!(segments, [("<", None), ("dark-mode", Some("key")), ("> <other>", None)]);
}
