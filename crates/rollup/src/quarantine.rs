use crate::{KeyList, Run, Warning};

/// Scenarios whose failure does not fail a [`Gate`](crate::Gate). They are still counted and shown as failed. A
/// result that is missing or unknown is never excused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quarantine {
    name: Option<String>,
    list: KeyList,
}

impl Quarantine {
    /// Reads a [list of keys](KeyList).
    pub fn parse(text: &str) -> Quarantine {
        Quarantine { name: None, list: KeyList::parse(text) }
    }

    /// Names the list in warnings.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Quarantine { name: Some(name.into()), ..self }
    }

    /// Its keys.
    pub fn list(&self) -> &KeyList {
        &self.list
    }

    /// Marks the run's scenarios, and warns of the keys that name none. The run is judged again by
    /// [`apply_gate`](Run::apply_gate).
    pub fn apply(&self, run: &mut Run) {
        let warnings = self.mark(run);
        run.warnings.extend(Warning::folded(warnings));
    }

    /// The same, but returns the warnings.
    pub fn mark(&self, run: &mut Run) -> Vec<Warning> {
        let (mut marked, mut warnings) = (Vec::new(), Vec::new());
        for found in self.list.find_in(run) {
            let message = match &found.doubt {
                Some(doubt) => Some(format!("the quarantined key \"{}\" {doubt}", found.key)),
                None => {
                    found.places.is_empty().then(|| format!("no scenario has the quarantined key \"{}\"", found.key))
                }
            };
            let name = self.name.as_deref().unwrap_or("the quarantine");
            warnings.extend(message.map(|message| Warning::new(name, found.line, message)));
            marked.extend(found.places.iter().map(|place| (*place, found.comment.unwrap_or_default())));
        }
        for (place, comment) in marked {
            run.roster[place].rare_mut().quarantine_comment = Some(comment.into());
        }
        warnings
    }
}
