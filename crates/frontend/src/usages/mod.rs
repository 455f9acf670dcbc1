//! Where one file defines and uses a name.

mod packages;
mod sheets;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use stylescope_cascade::Confidence;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, FileKind, View, paths};

use crate::markup::Dialect;
use crate::resolve::{Resolver, folder_of};
use crate::settings::{BuildSettings, ClassNames};
use crate::sheet::{Language, is_stylesheet};
use crate::source::{Content, Source};
use crate::toolchain::words::is_template;

pub use self::packages::PackageScript;

/// What is sought.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name<'a> {
    /// A class, without its dot or escapes.
    Class(&'a str),
    /// A custom property.
    Property(&'a str),
    /// A Sass variable, mixin or function. Only the blocks of components are searched.
    Member(&'a str),
    /// A token's dotted path.
    Token(&'a str),
    /// The end of the Tailwind utilities that a theme variable makes: `-brand` for `--color-brand`.
    UtilityEnd(&'a str),
    /// Any of some Tailwind utilities, as templates write them.
    Utilities(&'a BTreeSet<String>),
}

/// One line that has a name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The line, counted from 1.
    pub line: u32,
    /// Whether it defines the name.
    pub is_definition: bool,
    /// How sure it is that the name is meant.
    pub confidence: Confidence,
}

/// The lines of one file that have a name.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Usages {
    /// In order.
    pub lines: Vec<Usage>,
    /// Why some may be missing.
    pub diagnostics: Vec<Diagnostic>,
}

/// The surest finding on each line.
#[derive(Default)]
struct Findings(BTreeMap<(u32, bool), Confidence>);

impl Findings {
    fn add(&mut self, line: u32, is_definition: bool, confidence: Confidence) {
        let known = self.0.entry((line, is_definition)).or_insert(confidence);
        *known = confidence.max(*known);
    }
}

impl Name<'_> {
    /// Searches the file at `path`, of any kind.
    pub fn find_in(self, view: &View, path: &Path) -> Usages {
        let kind = FileKind::of(path);
        let is_data = kind.is_data() || paths::has_extension(path, &["txt"]);
        let is_own_language = is_stylesheet(path) || Source::can_read(path);
        let is_searched = match self {
            _ if kind == FileKind::Asset => false,
            Self::Member(_) => Source::can_read(path),
            Self::Class(_) | Self::UtilityEnd(_) => !is_data,
            Self::Utilities(_) => is_template(path),
            Self::Property(_) | Self::Token(_) => true,
        };
        let text = match is_searched.then(|| view.read(path)) {
            Some(Ok(text)) if self.may_be_in(&text) => text,
            Some(Err(error)) if is_own_language => {
                return Usages { diagnostics: vec![error.into()], ..Usages::default() };
            }
            _ => return Usages::default(),
        };
        let (mut findings, mut diagnostics) = (Findings::default(), Vec::new());
        if is_stylesheet(path) {
            sheets::search(
                self,
                &text,
                Language::of(path).unwrap_or(Language::Scss),
                1,
                &mut findings,
            );
        } else if Source::can_read(path) {
            let source = Source::read(view, path);
            let is_fault =
                |it: &&Diagnostic| it.code == Code::SyntaxError || it.code == Code::TooDeep;
            diagnostics.extend(source.diagnostics.iter().filter(is_fault).cloned());
            let is_parsed_script = diagnostics.is_empty() && Dialect::of(path).is_none();
            let class_names = BuildSettings::for_folder(view, folder_of(path)).class_names;
            self.search_source(&source, &text, is_parsed_script, class_names, &mut findings);
            self.search_computed_keys(view, path, &source, &mut findings);
        } else if !text.contains('\0') {
            let lines = Lines::new(&text);
            for (offset, confidence) in text::search(self, &text, &|_| false) {
                findings.add(lines.line_of(offset), false, confidence);
            }
        }
        let usage = |((line, is_definition), confidence)| Usage { line, is_definition, confidence };
        Usages { lines: findings.0.into_iter().map(usage).collect(), diagnostics }
    }

    /// A name may be nested, escaped or built, but its first word is written, unless it is a computed key.
    fn may_be_in(self, text: &str) -> bool {
        let (Self::Class(name)
        | Self::Property(name)
        | Self::Member(name)
        | Self::Token(name)
        | Self::UtilityEnd(name)) = self
        else {
            return true;
        };
        let mut words = name.split(|letter: char| !letter.is_alphanumeric());
        text.contains(words.find(|word| !word.is_empty()).unwrap_or_default())
            || (matches!(self, Self::Class(_)) && text.contains(".module."))
    }

    /// `styles[size]` may be any class of its module.
    fn search_computed_keys(
        self,
        view: &View,
        path: &Path,
        source: &Source,
        findings: &mut Findings,
    ) {
        let Self::Class(name) = self else { return };
        for key in
            source.loose_classes.iter().filter(|class| class.is_prefix && class.name.is_empty())
        {
            let module =
                key.module.as_ref().and_then(|it| Resolver::for_file(view, path).import(it, path));
            let module = module.filter(|module| is_stylesheet(module));
            let defines = |module: PathBuf| {
                Self::Class(name).find_in(view, &module).lines.iter().any(|it| it.is_definition)
            };
            let is_own_class = key.module.as_deref() == Some("")
                && findings.0.keys().any(|(_, is_definition)| *is_definition);
            if is_own_class || module.is_some_and(defines) {
                findings.add(key.line, false, Confidence::Possible);
            }
        }
    }

    fn search_source(
        self,
        source: &Source,
        text: &str,
        is_parsed_script: bool,
        class_names: ClassNames,
        findings: &mut Findings,
    ) {
        for style in source.styles() {
            if let Content::Text(block) = &style.content {
                let language = Language::named(&style.language).unwrap_or(Language::Scss);
                sheets::search(self, &block.text, language, block.line, findings);
            }
        }
        if let Self::Class(name) = self {
            let written = source.template.nodes.iter().flat_map(|node| &node.classes.names);
            let hosts = source.components.iter().flat_map(|it| &it.host_classes.names);
            for class in written.chain(hosts).chain(&source.loose_classes) {
                if class.is_prefix && !class.name.is_empty() && name.starts_with(&class.name) {
                    findings.add(class.line, false, Confidence::Possible);
                } else if class.name == name
                    || (class.module.is_some() && class_names.reaches(&class.name, name))
                {
                    findings.add(class.line, false, Confidence::Certain);
                }
            }
        }
        let lines = Lines::new(text);
        let in_string = |offset| source.strings.iter().any(|string| string.contains(&offset));
        let in_block = |offset| source.blocks.iter().any(|block| block.contains(&offset));
        for (offset, confidence) in text::search(self, text, &in_string) {
            let is_code = is_parsed_script && !in_string(offset) && !matches!(self, Self::Token(_));
            if !is_code && !in_block(offset) {
                findings.add(lines.line_of(offset), false, confidence);
            }
        }
    }
}
