//! Finding the tag at a line.

use std::path::{Path, PathBuf};

use stylescope_project::{Code, Diagnostic, View};

use crate::code::read_module;
use crate::source::Source;

/// How many tags a failure names.
const NEAREST: usize = 4;

/// A tag in a template.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TagAt {
    /// The file, as an absolute path.
    pub file: PathBuf,
    /// The line of its `<`.
    pub line: u32,
    /// The column of that, from 1.
    pub column: u32,
    /// The last line of its element.
    pub last_line: u32,
    /// As it is written.
    pub name: String,
}

impl TagAt {
    /// The tags of a file, in order.
    pub fn all_in(view: &View, file: &Path) -> Vec<Self> {
        let module = Source::can_read(file).then(|| read_module(view, file));
        let tags = module.iter().flat_map(|module| &module.tags);
        let mut all: Vec<Self> = tags
            .map(|tag| Self {
                file: file.into(),
                line: tag.start.0,
                column: tag.start.1,
                last_line: tag.end.0,
                name: tag.name.to_string(),
            })
            .collect();
        all.sort_by_key(|tag| (tag.line, tag.column));
        all.dedup();
        all
    }

    /// The first tag that opens on a line, or at a column of it, and else the innermost around that.
    pub fn find(
        view: &View,
        file: &Path,
        line: u32,
        column: Option<u32>,
    ) -> Result<Self, Diagnostic> {
        let name = view.display(file);
        if !Source::can_read(file) {
            let message = format!(
                "`{name}` is no template that is read. `at` takes JSX, Vue, Svelte, Astro, Angular, Lit, HTML, and the templates of Django, Jinja, Twig, Nunjucks, ERB and Blade; for a rule, pass its `selector`."
            );
            return Err(Diagnostic::of(Code::InvalidArgument, message));
        }
        let module = read_module(view, file);
        if let Some(fault) = &module.fault {
            return Err(fault.clone());
        }
        let opens_there =
            |start: (u32, u32)| start.0 == line && column.is_none_or(|column| column == start.1);
        let opening =
            module.tags.iter().map(|tag| tag.start).filter(|start| opens_there(*start)).min();
        let place = (line, column.unwrap_or(1));
        let around = module
            .tags
            .iter()
            .filter(|tag| tag.start <= place && place < tag.end)
            .map(|tag| tag.start)
            .max();
        let mut all = Self::all_in(view, file);
        if let Some(at) =
            all.iter().position(|tag| Some((tag.line, tag.column)) == opening.or(around))
        {
            return Ok(all.swap_remove(at));
        }
        all.sort_by_key(|tag| tag.line.abs_diff(line));
        all.truncate(NEAREST);
        let nearest: Vec<String> =
            all.iter().map(|tag| format!("`<{}>` on line {}", tag.name, tag.line)).collect();
        let rest = if all.is_empty() {
            "The file has no tags.".to_owned()
        } else {
            format!("The nearest tags: {}.", nearest.join(", "))
        };
        let problem = Diagnostic::of(
            Code::NoMatch,
            format!("No element is at line {line} of `{name}`. {rest}"),
        );
        Err(problem.suggesting(
            all.iter().map(|tag| format!("{name}:{}:{}", tag.line, tag.column)).collect(),
        ))
    }
}
