//! The calls left in compiled CSS that no browser knows. Sass passes an unknown function through,
//! so an invented one compiles.

use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;
use stylescope_cascade::property::is_css_function;
use stylescope_model::Context;
use stylescope_model::library::loading_advice;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, suggest};
use stylescope_scss_index::{Compiled, Kind, Report};

use super::finding::Finding;

/// Past this many different names, the rest are not reported.
const MOST_NAMES: usize = 100;

/// The warnings for one part of the CSS.
pub(super) fn invented_functions(
    context: &Context,
    path: &Path,
    report: &Report,
    compiled: &Compiled,
    part: &Range<usize>,
) -> Vec<Finding> {
    let mut by_name: IndexMap<&str, Vec<usize>> = IndexMap::new();
    let calls = calls_in(&compiled.css[part.clone()]).into_iter();
    for (offset, name) in calls.filter(|(_, name)| !is_known(name)) {
        by_name.entry(name).or_default().push(part.start + offset);
    }
    let lines = Lines::new(&compiled.css);
    let mut findings = Vec::new();
    for (name, offsets) in by_name.into_iter().take(MOST_NAMES) {
        let near = report.nearest_functions(name.rsplit('.').next().unwrap_or(name));
        let advice = if near.iter().any(|function| function == name) {
            " In a custom property, Sass evaluates only what is inside `#{...}`.".to_owned()
        } else if let Some(advice) = loading_advice(context, path, Kind::Function, name)
            && !near.iter().any(|function| function.rsplit('.').next() == Some(name))
        {
            format!(" {advice}")
        } else {
            suggest::did_you_mean(&near)
        };
        let message = format!("`{name}()` is left in the CSS, where it is no function.{advice}");
        let bare = near.iter().filter_map(|function| function.rsplit('.').next());
        let warning = Diagnostic::of(Code::UnknownFunction, message)
            .suggesting(bare.map(str::to_owned).collect());

        let known = findings.len();
        let calls = report.plain_calls.iter().filter(|call| call.name == name);
        findings.extend(calls.map(|call| Finding {
            diagnostic: warning.clone().at_line(call.line),
            span: Some(call.span.clone()),
        }));
        if findings.len() > known {
            continue;
        }
        for offset in offsets {
            let mut warning = warning.clone();
            if let Some(place) = compiled.lines.origin(lines.line_of(offset)) {
                warning.line = Some(place.line);
                warning.file = (place.file != path).then(|| context.view.display(&place.file));
            }
            findings.push(warning.into());
        }
    }
    findings
}

/// Custom functions and vendors' own start with `-`, and Internet Explorer's filters with its name.
fn is_known(name: &str) -> bool {
    name.starts_with('-') || name.starts_with("DXImageTransform.") || is_css_function(name)
}

/// The offset and the name of each function in the declarations of expanded CSS.
fn calls_in(css: &str) -> Vec<(usize, &str)> {
    let (mut calls, mut pending) = (Vec::new(), Vec::new());
    let (mut at, mut statement) = (0, 0);
    let past = |from: usize, end: &str| {
        css[from..].find(end).map_or(css.len(), |it| from + it + end.len())
    };
    while let Some(&byte) = css.as_bytes().get(at) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'/' if css[at..].starts_with('*') => at = past(at + 1, "*/"),
            b'"' | b'\'' => at = string_end(css.as_bytes(), at, byte),
            b'(' => {
                let is_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
                let start = css[..at - 1].trim_end_matches(is_name).len();
                let name = &css[start..at - 1];
                if name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') {
                    pending.push((start, name));
                }
                if name.eq_ignore_ascii_case("url") && !css[at..].starts_with(['"', '\'']) {
                    at = past(at, ")");
                }
            }
            b';' | b'{' | b'}' => {
                // What ends in `{` is a selector or an at-rule's prelude.
                if byte == b';' && !css[statement..].trim_start().starts_with('@') {
                    calls.append(&mut pending);
                }
                pending.clear();
                statement = at;
            }
            _ => {}
        }
    }
    calls
}

fn string_end(css: &[u8], mut at: usize, quote: u8) -> usize {
    while css.get(at).is_some_and(|byte| *byte != quote) {
        at += if css[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}
