//! The custom properties that scripts and templates set.

use stylescope_project::doubt::{Reach, Target, matches_pattern};
use stylescope_project::{Code, Diagnostic};

/// A place where a custom property is set at run time.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariableWrite {
    /// The property, with a `*` for each part of its name that is computed.
    pub name: String,
    /// The warning for an answer that depends on it.
    pub diagnostic: Diagnostic,
}

impl VariableWrite {
    pub(crate) fn new(name: String, line: u32) -> Self {
        let diagnostic = doubt(&name, &format!("`{name}` is set here")).at_line(line);
        Self { name, diagnostic }
    }

    /// Any variable, in a sheet that a script makes from a theme. Such a sheet is for the root.
    pub(crate) fn in_made_sheet(line: u32) -> Self {
        let write = Self::new("--*".to_owned(), line);
        Self {
            diagnostic: write
                .diagnostic
                .reaching(Reach::properties(Target::Tag("html".to_owned()), ["--*"])),
            ..write
        }
    }

    /// The doubt on an answer that depends on `name`, if this may set it.
    pub fn warning_for(&self, name: &str) -> Option<Diagnostic> {
        if self.name == name {
            return Some(self.diagnostic.clone());
        }
        let mut warning = matches_pattern(&self.name, name)
            .then(|| doubt(name, &format!("`{name}` may be set here, as `{}`,", self.name)))?;
        (warning.file, warning.line) = (self.diagnostic.file.clone(), self.diagnostic.line);
        Some(warning)
    }

    /// The property that a key or a binding sets: `--x`, `style:--x`, `[style.--x.px]`.
    pub(crate) fn bound_by(key: &str, line: u32) -> Option<Self> {
        let key = key.trim_matches(['[', ']']);
        let name = key.strip_prefix("style:").or(key.strip_prefix("style.")).unwrap_or(key);
        let name = name.split(['.', '|']).next()?;
        (name.starts_with("--") && name.len() > 2).then(|| Self::new(name.to_owned(), line))
    }

    /// The properties that are followed by a colon in `text`, which starts at `line`.
    pub(crate) fn all_in(text: &str, line: u32) -> Vec<Self> {
        let mut writes = Vec::new();
        for (text, line) in text.lines().zip(line..) {
            let mut rest = text;
            while let Some(start) = rest.find("--") {
                let is_inside_word = rest[..start].ends_with(is_name_letter);
                let (name, after) = split_name(&rest[start..]);
                if !is_inside_word
                    && after.trim_start_matches(['"', '\'', '`', ']', ' ']).starts_with(':')
                {
                    writes.push(Self::new(name, line));
                }
                rest = after;
            }
        }
        writes
    }
}

fn doubt(name: &str, opening: &str) -> Diagnostic {
    let message = format!(
        "{opening} at run time, so the page may show another value than the sheets give. `live_resolve` reads the real one."
    );
    Diagnostic::of(Code::SetByScript, message).reaching(Reach::properties(Target::Any, [name]))
}

/// The offset and the name of each custom property that a text reads, with `*` for what is computed.
pub(crate) fn reads_in(text: &str) -> impl Iterator<Item = (usize, String)> {
    let calls = ["var(", "getPropertyValue("].into_iter().flat_map(|call| text.match_indices(call));
    calls.filter_map(|(at, call)| {
        let argument = text[at + call.len()..].trim_start_matches([' ', '"', '\'', '`']);
        argument.starts_with("--").then(|| (at, split_name(argument).0))
    })
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

/// Splits a name, with `*` for each interpolation, from what follows it.
fn split_name(mut text: &str) -> (String, &str) {
    let mut name = String::new();
    loop {
        let (part, rest) = text.split_at(text.find(|it| !is_name_letter(it)).unwrap_or(text.len()));
        name += part;
        let hole = rest.strip_prefix("${").or(rest.strip_prefix('{'));
        let Some(hole) = hole else { return (name, rest) };
        name.push('*');
        text = hole.split_once('}').map_or("", |(_, after)| after.trim_start_matches('}'));
    }
}
