//! Gathering the lines that have a name: from the files' text, the compiled sheets, the Sass index
//! and the tokens.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use stylescope_cascade::{Confidence, Declaration, Query, Rule};
use stylescope_frontend::Name;
use stylescope_project::cache::Cache;
use stylescope_project::discovery::Found;
use stylescope_project::doubt::{Doubt, Reach};
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, FileKind, Location, discovery, paths, suggest};

use super::found_lines::FoundLines;
use super::packages::{package_scripts, unseen_writers};
use crate::library::{catalogue, member_usages};
use crate::sheets::{Selection, Styles, load_styles};
use crate::themes::{GetToken, get_token, theme_reads};
use crate::{Context, Error, doubts};

/// The most bytes of a line that are shown.
const SHOWN: usize = 160;

/// The namespaces of Tailwind's theme. `--color-brand` makes `bg-brand`, `text-brand` and so on.
const THEME_NAMESPACES: [&str; 14] = [
    "animate",
    "aspect",
    "blur",
    "color",
    "container",
    "drop-shadow",
    "ease",
    "font",
    "leading",
    "radius",
    "shadow",
    "spacing",
    "text",
    "tracking",
];

/// One line that has a name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// The file, relative to the root.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The line's text, or the part of a long one that has the name.
    pub text: String,
    /// `possible` where the name may be built from a prefix, or may be a mere word.
    pub confidence: Confidence,
}

/// The lines that define and use one name. The project's own come first.
#[derive(Debug)]
pub struct NameLines {
    /// Those that define it.
    pub definitions: Vec<Usage>,
    /// Those that use it.
    pub uses: Vec<Usage>,
    /// Whether some have a Tailwind utility whose CSS depends on the name.
    pub has_utilities: bool,
    /// The sources that could not be searched in full.
    pub diagnostics: Vec<Diagnostic>,
}

/// The lines of a class, a custom property, a token or a Sass member. It fails for a name that nothing has.
pub fn lines_of_name(context: &Context, name: &str) -> Result<Arc<NameLines>, Error> {
    // Each page of an answer asks again.
    static LINES: Cache<String, Result<Arc<NameLines>, Error>> = Cache::new(4);
    let lines = context.cached(&LINES, &name.to_owned(), |context| {
        let search = UsageSearch::run(context, name)?;
        if search.found.is_empty() {
            return Err(search.not_found());
        }
        Ok(Arc::new(NameLines {
            definitions: search.lines(true),
            uses: search.lines(false),
            has_utilities: !search.utilities.is_empty(),
            diagnostics: search.diagnostics,
        }))
    });
    (*lines).clone()
}

struct UsageSearch<'a> {
    context: &'a Context,
    name: &'a str,
    files: Arc<Found>,
    styles: Option<Arc<Styles>>,
    found: FoundLines,
    /// The Tailwind utilities whose CSS depends on the name.
    utilities: BTreeSet<String>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> UsageSearch<'a> {
    fn run(context: &'a Context, name: &'a str) -> Result<Self, Error> {
        let files = discovery::files_under(&context.view, context.view.root());
        let diagnostics = files.diagnostics.clone();
        let (styles, found, utilities) = Default::default();
        let mut search = Self { context, name, files, styles, found, utilities, diagnostics };
        match name.as_bytes() {
            [b'.', _, ..] => search.class()?,
            [b'-', b'-', _, ..] => search.property(name)?,
            [] | [b'.' | b'-' | b'$'] | [b'-', b'-'] => {
                return Err(Error::invalid_argument(
                    "`name` must be a `.class`, a `--property`, a `$variable`, a token, a mixin or a function.",
                ));
            }
            [b'$', ..] => search.member()?,
            _ => {
                search.member()?;
                search.token()?;
            }
        }
        search.diagnostics = doubts(context).with(search.diagnostics).into_diagnostics();
        Ok(search)
    }

    fn scan(&mut self, name: Name<'_>) {
        let view = &self.context.view;
        // The application may reach workspace packages beside the root.
        let reached = self.styles.iter().flat_map(|it| it.sources().chain(&it.application.sources));
        let beside =
            reached.filter(|path| !path.starts_with(view.root()) && !paths::is_installed(path));
        let files: Vec<PathBuf> = self.files.files.iter().chain(beside).cloned().collect();
        let results: Vec<_> = files.par_iter().map(|path| name.find_in(view, path)).collect();
        for (path, usages) in files.iter().zip(results) {
            for usage in usages.lines {
                self.found.add(path, usage.line, usage.is_definition, usage.confidence);
            }
            self.diagnostics.extend(usages.diagnostics);
        }
    }

    /// The application's sheets, which hold what Sass builds and what libraries bring.
    fn application_styles(&mut self) -> Result<Arc<Styles>, Error> {
        let styles = load_styles(self.context, &Selection::default())?;
        // The text of every file is searched, so only a sheet that is in no file can hide the name.
        let hides_text = |doubt: Doubt<'_>| {
            *doubt.reach == Reach::Everything
                && (doubt.diagnostic.code != Code::NotModelled
                    || !doubt.diagnostic.subjects().is_empty())
        };
        self.diagnostics.extend(styles.doubts.clone().reaching(hides_text).into_diagnostics());
        self.styles = Some(styles.clone());
        Ok(styles)
    }

    /// Adds a line of the compiled sheets, unless the text showed what it is.
    fn add_compiled(&mut self, source: &Location, is_definition: bool) {
        let path = self.context.view.absolute(&*source.file);
        if !self.found.has(&path, source.line, !is_definition) {
            self.found.add(&path, source.line, is_definition, Confidence::Certain);
        }
    }

    fn class(&mut self) -> Result<(), Error> {
        // A class may be given as a selector writes it, or as a template does.
        let classes = Query::new(self.name).map(|query| query.classes()).unwrap_or_default();
        let class = match &*classes {
            [only] if self.name.contains('\\') => only,
            _ => &self.name[1..],
        };
        let styles = self.application_styles()?;
        self.scan(Name::Class(class));
        // Nested rules repeat their parent's class, and a list's rule starts on its first line.
        let view = &self.context.view;
        let written: FxHashSet<String> =
            self.found.certain_files().map(|path| view.display(path)).collect();
        // A mixin's `&::after` gets the class from the rule that includes it.
        let repeats_parent = |source: &Location| {
            let text = view
                .read(&*source.file)
                .ok()
                .filter(|_| !written.is_empty() && FileKind::of(&*source.file).is_compiled());
            let line = text.as_ref().and_then(|text| text.lines().nth(source.line as usize - 1));
            line.is_some_and(|line| {
                !line.contains(class)
                    && !["#{", "@{", "&-", "&_"].iter().any(|part| line.contains(part))
            })
        };
        for rule in styles.cascade.rules().filter(|it| !written.contains(&*it.source().file)) {
            if let Some(is_subject) =
                role_of_class(rule, class).filter(|_| !repeats_parent(rule.source()))
            {
                self.add_compiled(rule.source(), is_subject);
            }
        }
        let scripts = package_scripts(self.context);
        for script in scripts.iter() {
            for line in script.lines_writing(view, class) {
                self.found.add(&script.path, line, false, Confidence::Possible);
            }
        }
        if self.found.by_file(false).next().is_none() {
            let mut definitions: Vec<&Path> =
                self.found.by_file(true).map(|(path, _)| path).collect();
            definitions.sort_unstable();
            let doubts = unseen_writers(self.context, &styles, class, &definitions);
            self.diagnostics.extend(doubts);
        }
        Ok(())
    }

    fn property(&mut self, property: &str) -> Result<(), Error> {
        let styles = self.application_styles()?;
        self.scan(Name::Property(property));
        // A utility may reach it through a variable of the theme.
        let mut carriers = vec![property];
        for declaration in styles.cascade.rules().flat_map(Rule::declarations) {
            let (name, source) = (declaration.name(), declaration.source());
            if (name == property || names(declaration.value(), property))
                && !styles.utilities.directives.contains(source)
            {
                self.add_compiled(source, name == property);
                if theme_ends(name).next().is_some() {
                    carriers.push(name);
                }
            }
        }
        let utilities = styles.utilities.having(|css| carriers.iter().any(|it| names(css, it)));
        if !utilities.is_empty() {
            self.scan(Name::Utilities(&utilities));
            self.utilities = utilities;
        }
        let view = &self.context.view;
        if self
            .found
            .by_file(true)
            .any(|(path, _)| view.read(path).is_ok_and(|text| text.contains("@theme")))
        {
            for end in theme_ends(property) {
                self.scan(Name::UtilityEnd(end));
            }
        }
        Ok(())
    }

    fn member(&mut self) -> Result<(), Error> {
        let usages = member_usages(self.context, self.name)?;
        for (sites, is_definition) in [(&usages.definitions, true), (&usages.uses, false)] {
            for site in sites {
                let confidence =
                    if site.is_certain { Confidence::Certain } else { Confidence::Likely };
                self.found.add(&site.path, site.line, is_definition, confidence);
            }
        }
        self.diagnostics.extend(usages.diagnostics);
        if self.name.starts_with('$') || !self.found.is_empty() || !self.name.contains('.') {
            self.scan(Name::Member(self.name.rsplit('.').next().unwrap_or(self.name)));
        }
        Ok(())
    }

    fn token(&mut self) -> Result<(), Error> {
        let asked = GetToken::new(self.name);
        let Some(token) = get_token(self.context, &asked).ok().filter(|it| it.name == self.name)
        else {
            return Ok(());
        };
        for source in token.definitions.iter().map(|it| &it.source).chain([&token.source]) {
            self.found.add(
                &self.context.view.absolute(&*source.file),
                source.line,
                true,
                Confidence::Certain,
            );
        }
        self.scan(Name::Token(self.name));
        for read in theme_reads(self.context, self.name) {
            self.found.add(
                &self.context.view.absolute(&*read.file),
                read.line,
                false,
                Confidence::Certain,
            );
        }
        // A script takes an item of a list by its index.
        if let Some((list, index)) =
            self.name.rsplit_once('.').filter(|(_, index)| index.parse::<u32>().is_ok())
        {
            self.scan(Name::Token(&format!(".{list}[{index}]")));
        }
        // Token builds name a custom property by the path, where the source names none.
        let property =
            token.var_name.unwrap_or_else(|| format!("--{}", self.name.replace('.', "-")));
        self.property(&property)
    }

    /// The lines that are `definitions`, or else the uses. The project's own come first.
    fn lines(&self, definitions: bool) -> Vec<Usage> {
        let (view, word) = (&self.context.view, self.name.trim_start_matches('.'));
        let in_file = |(path, found): (&Path, Vec<(u32, Confidence)>)| {
            let text = view.read(path).map(|text| text.shared()).unwrap_or_default();
            let (lines, file) = (Lines::new(&text), view.display(path));
            let usage = |(line, confidence): (u32, Confidence)| {
                let whole =
                    lines.start_of(line).and_then(|start| text[start..].split(['\n', '\r']).next());
                let whole = whole.unwrap_or_default().trim();
                let mut words = [word].into_iter().chain(self.utilities.iter().map(String::as_str));
                let text = around(whole, words.find_map(|word| whole.find(word))).to_owned();
                Usage { file: file.clone(), line, text, confidence }
            };
            found.into_iter().map(usage).collect::<Vec<_>>()
        };
        let mut files: Vec<Vec<Usage>> = self
            .found
            .by_file(definitions)
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(in_file)
            .collect();
        // With the least of all letters between them, the parts of a path compare one by one.
        files.sort_by_cached_key(|it| {
            (paths::is_installed(it[0].file.as_ref()), it[0].file.replace('/', "\0"))
        });
        files.into_iter().flatten().collect()
    }

    /// The failure for a name that nothing has, with the nearest that something does.
    fn not_found(mut self) -> Error {
        let mut names: Vec<String> = Vec::new();
        if let Ok(catalogue) = catalogue(self.context) {
            names.extend(catalogue.entries.iter().map(|entry| entry.member.name().to_owned()));
        }
        for rule in self.application_styles().iter().flat_map(|styles| styles.cascade.rules()) {
            let classes =
                rule.selectors().iter().filter_map(Query::of).flat_map(|query| query.classes());
            names.extend(classes.map(|class| format!(".{class}")));
            let declared = rule.declarations().iter().map(Declaration::name);
            names.extend(declared.filter(|name| name.starts_with("--")).map(str::to_owned));
        }
        names.sort();
        names.dedup();
        let near = suggest::nearest(self.name, names);
        let doubts = doubts(self.context).with(self.diagnostics);
        let subject =
            if doubts.is_empty() { "Nothing in the project" } else { "Nothing that was read" };
        let message =
            format!("{subject} defines or uses `{}`.{}", self.name, suggest::did_you_mean(&near));
        Error::of(Code::NotFound, message)
            .suggesting(near)
            .with_diagnostics(doubts.into_diagnostics())
    }
}

/// Whether some CSS has the custom `property` as a word.
fn names(css: &str, property: &str) -> bool {
    let mut words = css.split(|it: char| it.is_whitespace() || "(),".contains(it));
    css.contains(property) && words.any(|word| word == property)
}

/// What follows a namespace of Tailwind's theme in the name of a `property`.
fn theme_ends(property: &str) -> impl Iterator<Item = &str> {
    let ends =
        THEME_NAMESPACES.iter().filter_map(|it| property.strip_prefix("--")?.strip_prefix(it));
    ends.filter(|end| end.starts_with('-'))
}

/// Whether a rule that names `class` styles the element that has it.
fn role_of_class(rule: &Rule, class: &str) -> Option<bool> {
    let start = class.split(|it: char| !it.is_alphanumeric() && it != '-').next().unwrap_or(class);
    let selectors = rule.selectors().iter().filter(|selector| selector.to_string().contains(start));
    let naming = selectors
        .filter_map(Query::of)
        .filter(|query| query.classes().iter().any(|it| it == class));
    naming.map(|query| query.subject().classes.iter().any(|it| it.name == class)).max()
}

/// A line, or the part of a long one around an offset.
fn around(line: &str, offset: Option<usize>) -> &str {
    if line.len() <= SHOWN {
        return line;
    }
    let start = line.floor_char_boundary(offset.unwrap_or(0).saturating_sub(SHOWN / 3));
    &line[start..line.floor_char_boundary(start + SHOWN)]
}
