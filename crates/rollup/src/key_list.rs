use cukeproof_text::{break_log_commands, escape_controls, restore_log_commands};
use foldhash::HashMap;

use crate::identity::key::{embedded_digest, key_digest, split_environment, without_counter};
use crate::identity::{former_keys, upgraded_key};
use crate::{Run, Scenario};

/// A message names so many of the keys that replace an old one.
const NEW_KEYS_NAMED: usize = 10;

/// A list of scenarios, with one [key](Scenario::key) on each line.
///
/// A key with no environment stands for all of them. A comment is a line that starts with `#`, or follows a key after
/// ` # `. In a key, such a `#` is written `\#`.
///
/// ```
/// let list = cukeproof_rollup::KeyList::parse("# Flaky since May\npay.feature :: Refund #slow # PAY-7\n");
/// assert_eq!(list.keys().collect::<Vec<_>>(), ["pay.feature :: Refund #slow"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyList {
    lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Line {
    number: u64,
    text: String,
    key: String,
    comment: Option<String>,
}

/// What one line of a [`KeyList`] names in a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyMatch<'l, 'r> {
    /// The line's number.
    pub line: u64,
    /// Its key.
    pub key: &'l str,
    /// Its comment.
    pub comment: Option<&'l str>,
    /// The scenarios that it names.
    pub scenarios: Vec<Scenario<'r>>,
    /// Why it names none, if there are some that it may mean. It is worded to follow the key.
    pub doubt: Option<String>,
    pub(crate) places: Vec<usize>,
}

impl KeyList {
    /// Reads the list. Any text is one.
    pub fn parse(text: &str) -> KeyList {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let parse = |(number, text): (u64, &str)| {
            let starts_comment = |at: &usize| {
                text[..*at].ends_with(char::is_whitespace)
                    && text[at + 1..].chars().next().is_none_or(char::is_whitespace)
            };
            let (key, comment) =
                text.split_at(text.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(text.len()));
            let key = key.strip_prefix('\\').filter(|rest| rest.starts_with('#')).unwrap_or(key).trim_end();
            let comment = Some(comment.trim_start_matches('#').trim().to_owned()).filter(|it| !it.is_empty());
            Line { number, text: text.to_owned(), key: restore_log_commands(&key.replace(" \\#", " #")), comment }
        };
        KeyList { lines: lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#')).map(parse).collect() }
    }

    /// The line that lists this key. No CI takes it for a command.
    pub fn line_for(key: &str) -> String {
        let key =
            format!("{} ", break_log_commands(&escape_controls(key))).replace(" # ", " \\# ").replace(" # ", " \\# ");
        format!("{}{}", if key.starts_with('#') { "\\" } else { "" }, key.trim_end())
    }

    /// Its keys, without their comments.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| line.key.as_str())
    }

    /// What each line names in `run`.
    pub fn find_in<'r>(&self, run: &'r Run) -> Vec<KeyMatch<'_, 'r>> {
        if self.lines.is_empty() {
            return Vec::new();
        }
        let index = KeyIndex::new(
            run,
            self.keys().chain(run.all_scenarios().map(Scenario::key)).any(|it| embedded_digest(it).is_some()),
        );
        let find = |line| index.find(line);
        self.lines.iter().map(find).collect()
    }
}

impl<S: Into<String>> FromIterator<S> for KeyList {
    fn from_iter<I: IntoIterator<Item = S>>(keys: I) -> Self {
        let line = |(number, key): (u64, String)| Line { number, text: key.clone(), key, comment: None };
        KeyList { lines: (1..).zip(keys.into_iter().map(Into::into)).map(line).collect() }
    }
}

/// The places of a run's scenarios, by each way of naming them.
struct KeyIndex<'r> {
    scenarios: Vec<Scenario<'r>>,
    by_key: HashMap<&'r str, Vec<usize>>,
    by_digest: HashMap<String, Vec<usize>>,
    /// Each with whether that key names it beyond doubt.
    by_former_key: HashMap<String, Vec<(usize, bool)>>,
}

impl<'r> KeyIndex<'r> {
    fn new(run: &'r Run, has_redacted_keys: bool) -> Self {
        let (by_key, by_digest, by_former_key) = Default::default();
        let mut index = KeyIndex { scenarios: run.all_scenarios().collect(), by_key, by_digest, by_former_key };
        for (place, (scenario, former)) in run.all_scenarios().zip(former_keys(run)).enumerate() {
            let shared = scenario.entry.rare().shared_key.as_deref().filter(|_| scenario.entry.is_repeat);
            for key in [scenario.key()].into_iter().chain(shared) {
                for name in indexmap::IndexSet::from([key, split_environment(key).1]) {
                    index.by_key.entry(name).or_default().push(place);
                }
                if has_redacted_keys {
                    index.by_digest.entry(key_digest(key)).or_default().push(place);
                }
            }
            if let Some(former) = former {
                let holder = (place, former.is_unique && !former.is_shared_by_features);
                for name in indexmap::IndexSet::from([&*former.key, split_environment(&former.key).1]) {
                    index.by_former_key.entry(name.to_owned()).or_default().push(holder);
                }
            }
        }
        index
    }

    fn find<'l>(&self, line: &'l Line) -> KeyMatch<'l, 'r> {
        // A list from release 0.1.0 has no escapes, so a whole line that is a key holds no comment.
        let is_whole_key = self.by_key.contains_key(&*line.text);
        let (key, comment) = if is_whole_key { (&line.text, None) } else { (&line.key, line.comment.as_deref()) };
        let (mut places, mut doubt) = (self.named_by(key), None);
        if places.is_empty() {
            (places, doubt) = self.named_by_former(&upgraded_key(key));
        }
        if places.iter().any(|place| self.scenarios[*place].entry.is_ambiguous) {
            places.clear();
            doubt =
                Some("fits several scenarios that have the same name and steps, and so names none of them".to_owned());
        }
        let scenarios = places.iter().map(|place| self.scenarios[*place]).collect();
        KeyMatch { line: line.number, key, comment, scenarios, doubt, places }
    }

    fn named_by(&self, key: &str) -> Vec<usize> {
        let by_digest = || {
            let environment = split_environment(key).0;
            let is_in_it = |place: &usize| {
                environment.is_empty() || split_environment(self.scenarios[*place].key()).0 == environment
            };
            self.by_digest.get(&key_digest(key)).into_iter().flatten().copied().filter(is_in_it).collect()
        };
        self.by_key.get(key).cloned().unwrap_or_else(by_digest)
    }

    fn named_by_former(&self, key: &str) -> (Vec<usize>, Option<String>) {
        let exact = self.by_former_key.get(key);
        match exact.or_else(|| self.by_former_key.get(without_counter(key))) {
            None => (self.named_by(key), None),
            Some(holders) if exact.is_some() && holders.iter().all(|(_, is_certain)| *is_certain) => {
                (holders.iter().map(|(place, _)| *place).collect(), None)
            }
            Some(holders) => {
                let named = holders.iter().take(NEW_KEYS_NAMED).map(|(place, _)| self.scenarios[*place]);
                let keys: Vec<_> = named
                    .map(|it| {
                        format!(
                            "\"{}\"{}",
                            it.key(),
                            it.line().map(|line| format!(" (line {line})")).unwrap_or_default()
                        )
                    })
                    .collect();
                (
                    Vec::new(),
                    Some(format!(
                        "depends on the order of scenarios, and so names none; use one of {}",
                        keys.join(", ")
                    )),
                )
            }
        }
    }
}
