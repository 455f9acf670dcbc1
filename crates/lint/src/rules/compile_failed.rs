//! `compile_failed`.

use stylescope_model::themes::{Candidate, validate_theme};
use stylescope_project::{Code, Diagnostic, FileKind};

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;

pub(super) const RULE: Rule = Rule {
    code: Code::CompileFailed,
    finds: "A sheet, a template or a token file does not build. It has the codes of `validate_theme` too, and `syntax_error` for a block that is never closed. Nothing else is reported of such a file.",
    silent_for: "a partial that compiles through its importer",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.scss", ".note { margin: $gap }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.scss", "$gap: 4px;\n.note { margin: $gap }"),
    ],
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let of_sites = checked.sites.iter().flat_map(|site| &site.styles().diagnostics);
    let unbuilt = of_sites.filter(|it| {
        it.code == Code::CompileFailed
            || (it.code == Code::SyntaxError
                && it.file.as_ref().is_some_and(|file| is_template(file))
                && it.cause().is_none()
                && stylescope_project::doubt::Doubt::of(it).is_some())
    });
    let unclosed = checked
        .checked_sheets()
        .into_iter()
        .flat_map(stylescope_cascade::Sheet::faults)
        .filter(|it| it.cause() == Some(Code::SyntaxError));
    let all: Vec<Diagnostic> = unbuilt.chain(unclosed).cloned().chain(of_tokens(checked)).collect();
    all.iter()
        .filter_map(|it| Finding::of_diagnostic(&*it.code, it))
        .filter(|it| checked.is_own_file(&it.file))
        .collect()
}

fn is_template(file: &str) -> bool {
    FileKind::of(file).is_markup() || FileKind::of(file) == FileKind::Script
}

fn of_tokens(checked: &Checked<'_>) -> Vec<Diagnostic> {
    let may_hold_tokens = |file: &std::path::PathBuf| {
        FileKind::of(file).is_stylesheet() || FileKind::of(file).is_data()
    };
    if checked.is_confined()
        || checked.changed.is_some_and(|files| !files.iter().any(may_hold_tokens))
    {
        return Vec::new();
    }
    let targets = validate_theme(checked.context, &Candidate::default())
        .into_iter()
        .flat_map(|it| it.targets);
    // What a browser drops of a sheet has codes of its own.
    let sheets = checked.sheets();
    let is_dropped = |it: &Diagnostic| {
        let mut faults = sheets.iter().flat_map(|sheet| sheet.faults());
        let is_plain =
            |file: &String| !FileKind::of(file).is_data() && !FileKind::of(file).is_sass();
        it.code == Code::SyntaxError
            && (it.file.as_ref().is_some_and(is_plain)
                || faults.any(|fault| (&fault.file, fault.line) == (&it.file, it.line)))
    };
    targets.flat_map(|it| it.errors).map(Diagnostic::from).filter(|it| !is_dropped(it)).collect()
}
