/// How [`Captures::join`](crate::Captures::join) treats what it finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JoinOptions {
    /// Whether traffic with an id that no test declares is [set apart](crate::Joined::outside_any_test).
    /// Otherwise each such id is a test that never ended.
    pub fold_unknown: bool,
    /// Whether calls that repeat become one [loop](crate::Event::Loop).
    pub collapse: bool,
    /// The feature of tests that name none.
    pub feature: String,
    /// What to call a service that is known only by its address: `host:port`, `host`, or `*.domain`, and the name.
    pub hosts: Vec<(String, String)>,
}

impl JoinOptions {
    /// Repeats collapse, nothing is folded, and the default feature is `Ingested`.
    pub fn new() -> Self {
        JoinOptions { fold_unknown: false, collapse: true, feature: "Ingested".to_owned(), hosts: Vec::new() }
    }
}

impl JoinOptions {
    /// The name that the most particular of [`hosts`](Self::hosts) gives an address.
    pub(crate) fn name_of(&self, address: &str) -> Option<&str> {
        let address = address.to_ascii_lowercase();
        let host = address
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(&*address, |(host, _)| host);
        let fits = |pattern: &str| {
            [&*address, host].iter().any(|it| pattern.strip_prefix('*').map_or(*it == pattern, |end| it.ends_with(end)))
        };
        let fitting = self.hosts.iter().filter(|(pattern, _)| fits(&pattern.to_ascii_lowercase()));
        fitting.max_by_key(|(pattern, _)| (!pattern.starts_with('*'), pattern.len())).map(|(_, name)| name.as_str())
    }
}

impl Default for JoinOptions {
    fn default() -> Self {
        Self::new()
    }
}
