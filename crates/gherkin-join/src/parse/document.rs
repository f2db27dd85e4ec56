//! Lines to a document. A node gets its id when it ends, after everything inside it, as in the official parser.

use cukeproof_messages::{
    Background, Comment, DataTable, DocString, Examples, Feature, FeatureChild, GherkinDocument, Location, Rule,
    RuleChild, Scenario, Step, TableRow, Tag,
};

use super::dialect::Dialect;
use super::keywords::Title;
use super::line::Line;
use crate::{CompileError, CompileErrorKind, IdGenerator};

type Parsed<T> = Result<T, CompileError>;

/// A title line with its tags and description.
struct Header {
    location: Location,
    tags: Vec<(Location, String)>,
    keyword: String,
    name: String,
    description: String,
}

struct Parser<'a> {
    lines: Vec<&'a str>,
    next: usize,
    dialect: Dialect,
    ids: &'a mut IdGenerator,
    comments: Vec<Comment>,
    /// Tags that were read while looking for the title that they belong to.
    tags: Vec<(Location, String)>,
}

pub(super) fn parse(text: &str, ids: &mut IdGenerator) -> Parsed<GherkinDocument> {
    let lines = text.lines().collect();
    let mut parser = Parser { lines, next: 0, dialect: Dialect::english(), ids, comments: vec![], tags: vec![] };
    parser.language()?;
    let feature = parser.feature()?;
    if parser.peek().is_some() || !parser.tags.is_empty() {
        return Err(parser.unexpected(match (&feature, parser.tags.is_empty()) {
            (None, _) => "a Feature",
            (Some(_), true) => "a step, an argument that its step lacks, Examples, a Scenario or a Rule",
            (Some(_), false) => "a Scenario, a Rule or Examples under the tags",
        }));
    }
    let mut document = GherkinDocument::new(parser.comments);
    document.feature = feature;
    Ok(document)
}

impl<'a> Parser<'a> {
    fn current(&self) -> Option<Line<'a>> {
        self.lines.get(self.next).map(|whole| Line::new(self.next as u32 + 1, whole))
    }

    /// Passes the line if it is blank or a comment.
    fn pass_filler(&mut self, line: Line<'a>) -> bool {
        let is_comment = line.text.starts_with('#');
        if is_comment {
            self.comments.push(Comment::new(line.at(0), line.whole.to_owned()));
        }
        let is_filler = is_comment || line.text.is_empty();
        self.next += usize::from(is_filler);
        is_filler
    }

    /// The next line that is neither blank nor a comment.
    fn peek(&mut self) -> Option<Line<'a>> {
        while self.pass_filler(self.current()?) {}
        self.current()
    }

    fn unexpected(&self, expected: &'static str) -> CompileError {
        let (location, found) = match self.current() {
            Some(line) => (line.location(), format!("{:?}", line.text.trim_end().chars().take(60).collect::<String>())),
            None => (Location::new(self.next as u32 + 1), "the end of the file".to_owned()),
        };
        CompileError::new(location, CompileErrorKind::Unexpected { expected, found })
    }

    fn language(&mut self) -> Parsed<()> {
        while let Some(line) = self.current() {
            if let Some(code) = line.language() {
                let unsupported = CompileErrorKind::UnsupportedLanguage(code.to_owned());
                self.dialect = Dialect::named(code).ok_or(CompileError::new(line.location(), unsupported))?;
                self.next += 1;
                break;
            }
            if !self.pass_filler(line) {
                break;
            }
        }
        Ok(())
    }

    /// Reads a title of this kind, if one comes next.
    fn header(&mut self, title: Title) -> Parsed<Option<Header>> {
        while let Some(line) = self.peek().filter(|line| line.text.starts_with('@')) {
            self.tags.extend(line.tags()?);
            self.next += 1;
        }
        let Some(line) = self.peek().filter(|_| title != Title::Background || self.tags.is_empty()) else {
            return Ok(None);
        };
        let Some((keyword, name)) = self.dialect.title(title, line.text) else { return Ok(None) };
        self.next += 1;
        Ok(Some(Header {
            location: line.location(),
            tags: std::mem::take(&mut self.tags),
            keyword: keyword.to_owned(),
            name: name.to_owned(),
            description: self.description(title),
        }))
    }

    fn description(&mut self, under: Title) -> String {
        while self.current().is_some_and(|line| line.text.is_empty()) {
            self.next += 1;
        }
        let mut prose = Vec::new();
        while let Some(line) = self.current() {
            if line.text.starts_with('#') {
                self.pass_filler(line);
            } else if self.ends_description(under, line.text) {
                break;
            } else {
                prose.push(line.whole);
                self.next += 1;
            }
        }
        let length = prose.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1);
        prose[..length].join("\n")
    }

    /// Whether the grammar lets this line follow the title. Any other line is prose, whatever it looks like.
    fn ends_description(&mut self, under: Title, text: &'a str) -> bool {
        let (own_content, own_title) = match under {
            Title::Feature | Title::Rule => (false, Some(Title::Background)),
            Title::Background => (self.dialect.step(text).is_some(), None),
            Title::Scenario => (self.dialect.step(text).is_some(), Some(Title::Examples)),
            Title::Examples => (text.starts_with('|'), Some(Title::Examples)),
        };
        let mut titles = [Title::Scenario, Title::Rule].into_iter().chain(own_title);
        own_content || text.starts_with('@') || titles.any(|title| self.dialect.title(title, text).is_some())
    }

    fn numbered(&mut self, tags: Vec<(Location, String)>) -> Vec<Tag> {
        tags.into_iter().map(|(location, name)| Tag::new(self.ids.next_id(), location, name)).collect()
    }

    fn feature(&mut self) -> Parsed<Option<Feature>> {
        let Some(Header { location, tags, keyword, name, description }) = self.header(Title::Feature)? else {
            return Ok(None);
        };
        let mut children = Vec::new();
        for RuleChild { background, scenario, .. } in self.background_and_scenarios()? {
            let child = children.push_mut(FeatureChild::new());
            (child.background, child.scenario) = (background, scenario);
        }
        while let Some(Header { location, tags, keyword, name, description }) = self.header(Title::Rule)? {
            let inside = self.background_and_scenarios()?;
            let tags = self.numbered(tags);
            let rule = Rule::new(self.ids.next_id(), location, tags, keyword, name, description, inside);
            children.push_mut(FeatureChild::new()).rule = Some(rule.into());
        }
        let language = self.dialect.language().to_owned();
        Ok(Some(Feature::new(location, self.numbered(tags), language, keyword, name, description, children)))
    }

    fn background_and_scenarios(&mut self) -> Parsed<Vec<RuleChild>> {
        let mut children = Vec::new();
        if let Some(Header { location, keyword, name, description, .. }) = self.header(Title::Background)? {
            let steps = self.steps()?;
            let background = Background::new(self.ids.next_id(), location, keyword, name, description, steps);
            children.push_mut(RuleChild::new()).background = Some(background.into());
        }
        while let Some(Header { location, tags, keyword, name, description }) = self.header(Title::Scenario)? {
            let (steps, examples, tags) = (self.steps()?, self.examples()?, self.numbered(tags));
            let id = self.ids.next_id();
            let scenario = Scenario::new(id, location, tags, keyword, name, description, steps, examples);
            children.push_mut(RuleChild::new()).scenario = Some(scenario);
        }
        Ok(children)
    }

    fn examples(&mut self) -> Parsed<Vec<Examples>> {
        let mut blocks = Vec::new();
        while let Some(Header { location, tags, keyword, name, description }) = self.header(Title::Examples)? {
            let mut body = self.rows()?;
            let table_header = (!body.is_empty()).then(|| body.remove(0));
            let tags = self.numbered(tags);
            let block = Examples::new(self.ids.next_id(), location, tags, keyword, name, description, body);
            blocks.push_mut(block).table_header = table_header;
        }
        Ok(blocks)
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        while let Some(line) = self.peek()
            && let Some((keyword, keyword_type)) = self.dialect.step(line.text)
        {
            self.next += 1;
            let doc_string_first = self.doc_string()?;
            let rows = self.rows()?;
            let doc_string = if doc_string_first.is_some() { doc_string_first } else { self.doc_string()? };
            let text = line.text[keyword.len()..].trim().to_owned();
            let step = steps.push_mut(Step::new(self.ids.next_id(), line.location(), keyword.to_owned(), text));
            step.keyword_type = Some(keyword_type);
            step.doc_string = doc_string;
            step.data_table = rows.first().map(|row| row.location).map(|location| DataTable::new(location, rows));
        }
        Ok(steps)
    }

    fn rows(&mut self) -> Parsed<Vec<TableRow>> {
        let mut rows: Vec<TableRow> = Vec::new();
        while let Some(line) = self.peek().filter(|line| line.text.starts_with('|')) {
            let cells = line.cells();
            if let Some(first) = rows.first().filter(|first| first.cells.len() != cells.len()) {
                let uneven = CompileErrorKind::UnevenTable { expected: first.cells.len(), found: cells.len() };
                return Err(CompileError::new(line.location(), uneven));
            }
            rows.push(TableRow::new(self.ids.next_id(), line.location(), cells));
            self.next += 1;
        }
        Ok(rows)
    }

    fn doc_string(&mut self) -> Parsed<Option<DocString>> {
        let Some((opening, delimiter)) = self.peek().and_then(|line| Some((line, line.delimiter()?))) else {
            return Ok(None);
        };
        let indent = opening.indent();
        let mut content = Vec::new();
        loop {
            self.next += 1;
            match self.current() {
                None => return Err(CompileError::new(opening.location(), CompileErrorKind::OpenDocString)),
                Some(line) if line.text.starts_with(delimiter) => break,
                Some(line) => content.push(line.doc_string_text(delimiter, indent)),
            }
        }
        self.next += 1;
        let mut doc_string = DocString::new(opening.location(), content.join("\n"), delimiter.to_owned());
        doc_string.media_type = Some(opening.text[delimiter.len()..].trim().to_owned()).filter(|it| !it.is_empty());
        Ok(Some(doc_string))
    }
}
