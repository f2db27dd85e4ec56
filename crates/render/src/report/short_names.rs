use std::path::{Path, PathBuf};

/// Names files without the folder that they share, which is nobody's business once a page is published.
#[derive(Clone, Debug)]
pub(super) struct ShortNames {
    shared: PathBuf,
    /// The paths that a message may hold.
    known: Vec<String>,
}

impl ShortNames {
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a Path>) -> ShortNames {
        let shared_by = |one: PathBuf, two: PathBuf| {
            one.components().zip(two.components()).take_while(|(one, two)| one == two).map(|(part, _)| part).collect()
        };
        let paths: Vec<_> = paths.into_iter().collect();
        let shared = paths.iter().filter_map(|path| path.parent()).map(Path::to_owned).reduce(shared_by);
        let names = ShortNames { shared: shared.unwrap_or_default(), known: Vec::new() };
        names.also(paths.iter().map(|path| path.display().to_string()))
    }

    /// Adds paths that play no part in which folder is shared.
    pub fn also(mut self, paths: impl Iterator<Item = String>) -> ShortNames {
        self.known.extend(paths);
        self.known.sort_by_key(|path| std::cmp::Reverse(path.len()));
        self
    }

    /// A message with each path in it made short.
    pub fn within(&self, message: &str) -> String {
        let mentioned = self.known.iter().filter(|path| message.contains(path.as_str()));
        mentioned.fold(message.to_owned(), |message, path| message.replace(path, &self.short(path)))
    }

    pub fn short(&self, path: &str) -> String {
        let path = Path::new(path);
        let within =
            path.strip_prefix(&self.shared).ok().filter(|it| it.is_relative() && self.shared != Path::new("/"));
        let short = within.or(path.file_name().map(Path::new)).unwrap_or(path);
        short.to_string_lossy().replace('\\', "/")
    }
}
