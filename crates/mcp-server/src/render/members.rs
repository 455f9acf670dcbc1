//! Mixins and functions, and the errors of a Sass file in its source.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anstyle::Style;
use stylescope_analysis::{Callable, CallableItem, Finding, Snapshot};
use stylescope_project::lines::Lines;

use super::{BOLD, DIM, NAME, WARNING, escapes, paint};
use crate::table::Page;

pub(crate) fn callable(callable: &Callable, _: &Snapshot) -> String {
    let Callable { signature, path, start_line, end_line, .. } = callable;
    let mut lines =
        vec![paint(BOLD, signature), paint(DIM, format_args!("{path}:{start_line}-{end_line}"))];
    let mut section = |heading: &str, text: &str| {
        if !text.is_empty() {
            lines.push(format!("\n{heading}"));
            lines.extend(text.lines().map(|line| paint(Style::new(), format_args!("  {line}"))));
        }
    };
    section(&paint(WARNING, "Deprecated"), callable.deprecated.as_deref().unwrap_or_default());
    section(&paint(NAME, "Doc"), &callable.doc);
    let forwarded = callable.forwarded_params.iter();
    let forwarded: Vec<_> = forwarded.map(|it| format!("{}  (via {})", it.param, it.via)).collect();
    section(&paint(NAME, "Also takes"), &forwarded.join("\n"));
    section(&paint(NAME, "Usage"), &callable.usage);
    section(&paint(NAME, "Source"), &callable.body);
    lines.join("\n") + "\n"
}

pub(crate) fn callables(page: &Page<CallableItem>, _: &Snapshot) -> String {
    let items = page.items.iter().map(|CallableItem { signature, summary, path, line, .. }| {
        let place = paint(DIM, format_args!("{path}:{line}"));
        let gap = if summary.is_empty() { "" } else { "  " };
        format!("{}\n    {}{gap}{place}\n", paint(NAME, signature), paint(Style::new(), summary))
    });
    let count = format!("\n{} of {} {}\n", page.items.len(), page.total, page.population);
    items.chain([paint(DIM, count)]).collect()
}

/// A finding about `file`, whose text is `source`, as rustc would show it.
pub(crate) fn finding(level: Level<'_>, finding: &Finding, file: &str, source: &str) -> String {
    let diagnostic = &finding.diagnostic;
    // The renderer's own codes are let through, and it shows the control characters of a source only.
    let [message, code, file] = [&*diagnostic.message, &diagnostic.code, file].map(escapes::shown);
    let title = level.primary_title(message).id(code);
    let line = diagnostic.line.and_then(|line| {
        let start = Lines::new(source).start_of(line)?;
        let text = source[start..].split(['\n', '\r']).next()?;
        Some(start + text.len() - text.trim_start().len()..start + text.trim_end().len())
    });
    let span = finding.span.clone().or(line).filter(|span| source.get(span.clone()).is_some());
    let group = match (diagnostic.file.as_deref().map(escapes::shown), diagnostic.line, span) {
        (Some(other), Some(line), _) => title.element(Origin::path(other).line(line as usize)),
        (Some(other), None, _) => title.element(Origin::path(other)),
        (None, _, Some(span)) => title.element(
            Snippet::source(source).path(file).annotation(AnnotationKind::Primary.span(span)),
        ),
        (None, _, None) => title.element(Origin::path(file)),
    };
    escapes::own(&Renderer::styled().render(&[group])) + "\n\n"
}
