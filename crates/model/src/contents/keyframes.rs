//! Finding `@keyframes` rules, in Sass, in CSS and in the `<style>` blocks of templates.

use std::path::{Path, PathBuf};

use stylescope_project::doubt::Reach;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, FileKind};
use stylescope_scss_index::{Input, Resolver, Sheet};

use crate::Context;
use crate::sass::compile_sass;

const RULE: &str = "@keyframes";

/// One `@keyframes` rule.
pub(super) struct Keyframes {
    pub(super) name: String,
    pub(super) file: PathBuf,
    pub(super) line: u32,
}

/// The rules in `files`, those in Sass first: CSS may be built from it. A name that Sass
/// computes is taken from what `entries` compile to.
pub(super) fn keyframes_in(
    context: &Context,
    files: &[PathBuf],
    entries: impl FnOnce() -> Vec<PathBuf>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Keyframes> {
    let (sass, others): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| FileKind::of(file).is_sass());
    let mut found = Vec::new();
    for file in sass.into_iter().chain(others) {
        match written_keyframes(context, file) {
            Ok(rules) => found.extend(rules.into_iter().map(|(name, line)| Keyframes {
                name,
                file: Resolver::identity(&context.view, file),
                line,
            })),
            Err(problem) => diagnostics.push(problem),
        }
    }
    let is_computed = |rule: &Keyframes| rule.name.contains("#{");
    if !found.iter().any(is_computed) {
        return found;
    }
    let compiled = compiled_keyframes(context, &entries(), diagnostics);
    let mut named = Vec::new();
    for rule in found {
        if !is_computed(&rule) {
            named.push(rule);
            continue;
        }
        let same_place =
            compiled.iter().filter(|it| (&it.file, it.line) == (&rule.file, rule.line));
        let before = named.len();
        named.extend(same_place.map(|it| Keyframes {
            name: it.name.clone(),
            file: it.file.clone(),
            ..*it
        }));
        if named.len() == before {
            let message = format!(
                "`{RULE} {}` is not listed: its name is computed, and no Sass entry emits it.",
                rule.name
            );
            let note = Diagnostic::of(Code::ComputedName, message).reaching(Reach::Names);
            diagnostics.push(note.in_file(context.view.display(rule.file)).at_line(rule.line));
        }
    }
    named
}

fn written_keyframes(context: &Context, file: &Path) -> Result<Vec<(String, u32)>, Diagnostic> {
    let kind = FileKind::of(file);
    if !(kind.is_stylesheet() || kind.is_markup()) {
        return Ok(Vec::new());
    }
    let text = context.view.read(file)?;
    if !text.to_ascii_lowercase().contains(RULE) {
        Ok(Vec::new())
    } else if kind.is_sass() {
        let sheet = Sheet::read(&context.view, file);
        match sheet.problem() {
            Some(problem) if sheet.keyframes().is_empty() => Err(problem.clone()),
            _ => Ok(sheet.keyframes().to_vec()),
        }
    } else if kind.is_markup() {
        Ok(in_style_blocks(&text))
    } else if kind.is_compiled() {
        Ok(in_text(&text, |before| before.rfind("/*") <= before.rfind("*/")))
    } else {
        let sheet = stylescope_cascade::Sheet::parse(&context.view.display(file), &text);
        let rules: Vec<_> =
            sheet.keyframes().iter().map(|it| (it.name.clone(), it.source.line)).collect();
        match sheet.diagnostics().first() {
            Some(problem) if rules.is_empty() => Err(problem.clone()),
            _ => Ok(rules),
        }
    }
}

fn compiled_keyframes(
    context: &Context,
    entries: &[PathBuf],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Keyframes> {
    let mut found = Vec::new();
    for entry in entries {
        match &*compile_sass(context, &Input::file(entry)) {
            Ok(compiled) => {
                found.extend(compiled.css.lines().zip(1..).filter_map(|(text, line)| {
                    let name = name_after(text.trim_start().strip_prefix(RULE)?)?;
                    let place = compiled.lines.origin(line)?;
                    Some(Keyframes { name, file: place.file.clone(), line: place.line })
                }));
            }
            Err(error) => diagnostics.extend(error.to_diagnostics()),
        }
    }
    found
}

fn in_style_blocks(text: &str) -> Vec<(String, u32)> {
    in_text(text, |before| {
        let is_styled = before.rfind("<style") > before.rfind("</style");
        is_styled && before.rfind("/*") <= before.rfind("*/").max(before.rfind("<style"))
    })
}

/// The rules in a text that is not parsed. `is_css` tells from all that comes before one whether it counts.
fn in_text(text: &str, is_css: impl Fn(&str) -> bool) -> Vec<(String, u32)> {
    let lines = Lines::new(text);
    let rules = text.match_indices(RULE).filter_map(|(at, _)| {
        let name = name_after(&text[at + RULE.len()..]).filter(|_| is_css(&text[..at]))?;
        // Svelte's mark of a name that is not scoped.
        Some((name.trim_start_matches("-global-").to_owned(), lines.line_of(at)))
    });
    rules.collect()
}

fn name_after(rule: &str) -> Option<String> {
    let prelude = rule.strip_prefix(char::is_whitespace)?.trim_start().split(['\n', '{']).next()?;
    let name = prelude.trim().trim_matches(['"', '\'']);
    (!name.is_empty() && !name.ends_with('#')).then(|| name.to_owned())
}
