//! What a stylesheet that was not compiled could change, as far as its text tells.
//!
//! Each declaration is taken to apply to all that its innermost selector could match. A mixin may
//! set any property there, and one at the top level could change anything.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use stylescope_cascade::property::Property;
use stylescope_project::doubt::{Reach, Target, UnreadRule};
use stylescope_project::{FileKind, View, paths};

use crate::outline::{Clause, MOST_SELECTORS, Outline, has_braces};
use crate::resolve::{Resolver, folder_of, is_font_sheet};
use crate::sheet::Language;
use crate::source::variables::is_name_letter;

/// The reach of the sheet at `path`, with all that it imports. `text` stands in for the file's own.
pub fn reach_of_sheet(view: &View, path: &Path, text: Option<&str>, kind: FileKind) -> Reach {
    let mut reader =
        Reader { view, seen: IndexSet::from([path.to_path_buf()]), properties: IndexMap::new() };
    let whole = view.read(path).ok().filter(|_| text.is_none());
    let is_known =
        text.or(whole.as_deref()).and_then(|text| reader.sheet(path, text, kind)).is_some();
    let rules = reader
        .properties
        .into_iter()
        .map(|(target, names)| UnreadRule { target, properties: Vec::from_iter(names) });
    if is_known { Reach::Rules(rules.collect()) } else { Reach::Everything }
}

/// Each method gives `None` once it meets something that could change anything.
struct Reader<'v> {
    view: &'v View,
    seen: IndexSet<PathBuf>,
    properties: IndexMap<Target, IndexSet<String>>,
}

impl Reader<'_> {
    fn sheet(&mut self, path: &Path, text: &str, kind: FileKind) -> Option<()> {
        let language = match kind {
            FileKind::Css => Language::Css,
            // Stylus needs no semicolons between braces, so no outline would tell its declarations apart.
            FileKind::Stylus if has_braces(text) => return None,
            FileKind::IndentedSass | FileKind::Stylus => Language::Sass,
            _ => Language::Scss,
        };
        let outline = Outline::new(text, language);
        let statements =
            outline.clauses.iter().filter(|it| !it.has_block || is_mixin_call(outline.text_of(it)));
        statements
            .filter(|it| !is_in_definition(&outline, it))
            .try_for_each(|it| self.statement(path, &outline, it, kind))
    }

    fn statement(
        &mut self,
        path: &Path,
        outline: &Outline,
        clause: &Clause,
        kind: FileKind,
    ) -> Option<()> {
        let text = outline.text_of(clause);
        let first = text.split([':', ' ', '(', '\n']).next().unwrap_or(text);
        let is_assignment = text.starts_with('$')
            || first.contains(".$")
            || text[first.len()..].trim_start().starts_with(['=', '?']);
        let property = match first {
            "@import" | "@use" | "@forward" | "@require" if clause.parent.is_none() => {
                return self.imports(path, text);
            }
            "@charset" | "@debug" | "@error" | "@layer" | "@warn" => return Some(()),
            _ if is_assignment
                || (first.starts_with('@')
                    && text[first.len()..].trim_start().starts_with(':')) =>
            {
                return Some(());
            }
            _ if first.starts_with("--") => starred(first),
            _ if Property::from_name(first).is_some() => first.to_owned(),
            _ => "*".to_owned(),
        };
        let selectors = outline.parents_of(clause);
        if selectors.is_empty() {
            // A browser skips what is no rule; in other languages it may be a call.
            return (kind == FileKind::Css && !text.starts_with('@')).then_some(());
        }
        let is_cut = selectors.len() == MOST_SELECTORS;
        for target in
            selectors.iter().filter_map(|it| target_of(it)).chain(is_cut.then_some(Target::Any))
        {
            self.properties.entry(target).or_default().insert(property.clone());
        }
        Some(())
    }

    fn imports(&mut self, importer: &Path, rule: &str) -> Option<()> {
        let urls = rule.split(" with").next()?.split(['"', '\'']).skip(1).step_by(2);
        let mut urls = urls.peekable();
        urls.peek()?;
        for url in urls.filter(|url| !url.starts_with("sass:") && !is_font_sheet(url)) {
            let path = imported_file(self.view, importer, url)?;
            if self.seen.insert(path.clone()) {
                self.sheet(&path, &self.view.read(&path).ok()?, FileKind::of(&path))?;
            }
        }
        Some(())
    }
}

/// The files that the `@import` and `@require` lines of some Less or Stylus name, as far as their text tells.
pub fn imported_parts(view: &View, file: &Path) -> Vec<PathBuf> {
    let text = view.read(file).map(|text| text.shared()).unwrap_or_default();
    let rules = text.lines().filter(|line| {
        ["@import", "@require"].iter().any(|rule| line.trim_start().starts_with(rule))
    });
    rules.filter_map(|rule| imported_file(view, file, rule.split(['"', '\'']).nth(1)?)).collect()
}

/// The file that an import names, in any language.
fn imported_file(view: &View, importer: &Path, url: &str) -> Option<PathBuf> {
    let resolver = Resolver::for_file(view, importer);
    let extensions = ["less", "styl", "scss", "sass", "css"];
    let path = folder_of(importer).join(url);
    let partial = path.with_file_name(format!("_{}", paths::file_name(&path)));
    let beside = [path.join("_index"), partial, path]
        .into_iter()
        .rev()
        .find_map(|it| resolver.file(&it, &extensions));
    let mut spellings =
        [url.to_owned()].into_iter().chain(extensions.iter().map(|it| format!("{url}.{it}")));
    beside.or_else(|| spellings.find_map(|url| resolver.sheet(&url, importer).ok()))
}

fn is_mixin_call(text: &str) -> bool {
    text.starts_with("@include") || text.starts_with('+') || text.contains(":extend(")
}

/// Whether a clause is in a block that styles nothing where it stands.
fn is_in_definition(outline: &Outline, clause: &Clause) -> bool {
    const STARTS: [&str; 8] = [
        "@mixin",
        "@function",
        "@keyframes",
        "@-webkit-keyframes",
        "@font-face",
        "@property",
        "@page",
        "=",
    ];
    let mut above = std::iter::successors(clause.parent, |&at| outline.clauses[at].parent);
    above.any(|at| {
        STARTS.iter().any(|start| outline.text_of(&outline.clauses[at]).starts_with(start))
    })
}

/// The elements that a selector's last compound could match. A placeholder matches none.
pub(crate) fn target_of(selector: &str) -> Option<Target> {
    let is_in_list = selector.matches(')').count() > selector.matches('(').count();
    let outside = selector.split(['(', '[']).next().unwrap_or(selector);
    let compound = outside.rsplit(['>', '+', '~']).next().unwrap_or(outside);
    let goes_on = selector[outside.len()..].contains(['>', '+', '~']);
    let tag = &compound[..compound.find(|it| !is_name_letter(it)).unwrap_or(compound.len())];
    Some(match (compound.split_once('.'), compound.strip_prefix('#')) {
        _ if compound.starts_with('%') => return None,
        _ if is_in_list || goes_on || compound.ends_with(':') => Target::Any,
        (Some((_, class)), _) => Target::Class(starred(class)),
        (_, Some(id)) if id.chars().all(is_name_letter) => Target::Id(id.to_owned()),
        _ if compound.starts_with(":root") => Target::Tag("html".to_owned()),
        _ if !tag.is_empty() && !compound.contains('{') => Target::Tag(tag.to_ascii_lowercase()),
        _ => Target::Any,
    })
}

/// The name that a text starts with. It ends in `*` if an interpolation or an escape follows.
fn starred(text: &str) -> String {
    let (name, rest) = text.split_at(text.find(|it| !is_name_letter(it)).unwrap_or(text.len()));
    let goes_on = ["#{", "@{", "{", "$", "\\"].iter().any(|start| rest.starts_with(start));
    format!("{name}{}", if goes_on { "*" } else { "" })
}
