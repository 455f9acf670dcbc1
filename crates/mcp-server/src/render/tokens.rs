//! Tokens, validations and diffs in a terminal, with a swatch beside each colour.

use std::fmt::Write;

use anstyle::{RgbColor, Style};
use stylescope_analysis::ThemeDetail;
use stylescope_analysis::{
    ChangeKind, Color, ContrastFigures, Snapshot, TargetVerdict, ThemeDiff, TokenItem, Validation,
};

use super::{BAD, BOLD, DIM, GOOD, NAME, WARNING, paint};
use crate::table::Page;

/// Names longer than this do not widen their column.
const WIDEST_NAME: usize = 48;

pub(crate) fn list(page: &Page<TokenItem>, _: &Snapshot) -> String {
    let width = width_of(page.items.iter().map(|item| &item.name));
    let mut text = String::new();
    for item in &page.items {
        let marks =
            [(item.required == Some(true), "  required"), (item.deprecated, "  deprecated")];
        let marks: String =
            marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark).collect();
        let name = paint(NAME, format_args!("{:width$}", item.name));
        _ = writeln!(text, "{name}  {}{}", value(item.value.as_deref()), paint(DIM, marks));
    }
    let more = page.next_offset.map(|next| format!("; continue with --offset {next}"));
    text + &paint(DIM, format_args!("\n{}{}\n", page.population, more.unwrap_or_default()))
}

pub(crate) fn validation(validation: &Validation, _: &Snapshot) -> String {
    targets(&validation.per_target) + &verdict(validation.ok, &validation.summary)
}

pub(crate) fn diff(answer: &ThemeDiff, _: &Snapshot) -> String {
    let changes = &answer.diff;
    let width = width_of(changes.tokens.iter().map(|change| &change.path));
    let tokens = changes.tokens.iter().map(|change| {
        let [before, after] = [&change.before, &change.after].map(|text| value(text.as_deref()));
        let values = match change.kind {
            ChangeKind::Added => after,
            ChangeKind::Removed => before,
            ChangeKind::Changed => change.detail.as_ref().filter(|_| before == after).map_or_else(
                || format!("{before} {} {after}", paint(DIM, "->")),
                |detail| paint(Style::new(), detail),
            ),
        };
        let name = paint(NAME, format_args!("{:width$}", change.path));
        format!("{} {name}  {values}{}", sign(change.kind), in_theme(change.theme.as_ref()))
    });
    let classes = changes.classes.iter().map(|change| {
        format!(
            "{} {}{}",
            sign(change.kind),
            paint(NAME, &change.name),
            in_theme(change.theme.as_ref())
        )
    });
    let contrast = changes.contrast.iter().map(|change| {
        let mark = if change.crossed { paint(WARNING, "!") } else { " ".to_owned() };
        let (label, theme) = (paint(NAME, &change.label), in_theme(change.theme.as_ref()));
        format!(
            "{mark} {label}  {} {} {}{theme}",
            figures(change.before),
            paint(DIM, "->"),
            figures(change.after)
        )
    });
    let themes =
        changes.themes.iter().map(|it| format!("{} {}", sign(it.kind), paint(NAME, &it.name)));
    let failing: Vec<_> = answer.targets.iter().filter(|target| !target.ok).cloned().collect();
    [
        section("Themes", themes),
        section("Tokens", tokens),
        section("Classes", classes),
        section("Contrast", contrast),
        super::findings::restyled(changes.elements.as_deref().unwrap_or_default()),
        targets(&failing),
        verdict(answer.ok, &answer.summary),
    ]
    .concat()
}

fn width_of<'a>(names: impl Iterator<Item = &'a String>) -> usize {
    names.map(|name| name.chars().count()).filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0)
}

/// A value on one line, after its swatch if it is a colour.
fn value(text: Option<&str>) -> String {
    let Some(text) = text else { return paint(DIM, "(no value)") };
    let swatch = text.parse::<Color>().ok().map(|color| {
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "clipped to 0..=1"
        )]
        let [red, green, blue] = color.clipped().components().map(|channel| {
            // A translucent colour is shown on white.
            ((1.0 - (1.0 - channel) * color.alpha()) * 255.0).round() as u8
        });
        paint(Style::new().bg_color(Some(RgbColor(red, green, blue).into())), "  ") + " "
    });
    let line = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    swatch.unwrap_or_default() + &paint(Style::new(), line)
}

fn sign(kind: ChangeKind) -> String {
    match kind {
        ChangeKind::Added => paint(GOOD, "+"),
        ChangeKind::Removed => paint(BAD, "-"),
        ChangeKind::Changed => paint(DIM, "~"),
    }
}

fn in_theme(theme: Option<&String>) -> String {
    theme.map(|name| paint(DIM, format_args!("  in {name}"))).unwrap_or_default()
}

fn figures(figures: Option<ContrastFigures>) -> String {
    figures.map_or_else(
        || paint(DIM, "none"),
        // Rounded down, so that 4.499 does not read as a pass.
        |it| {
            paint(
                if it.pass { GOOD } else { BAD },
                format_args!("{:.2} {}", (it.ratio * 100.0).floor() / 100.0, it.level),
            )
        },
    )
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let body: String = lines.flat_map(|line| ["  ".to_owned(), line, "\n".to_owned()]).collect();
    if body.is_empty() { body } else { format!("{}\n{body}\n", paint(BOLD, title)) }
}

fn targets(targets: &[TargetVerdict]) -> String {
    let mut text = String::new();
    for target in targets {
        let mark = if target.ok { paint(GOOD, "ok  ") } else { paint(BAD, "FAIL") };
        _ = writeln!(text, "{mark} {}", paint(BOLD, &target.target));
        for error in &target.errors {
            let heading = paint(BAD, format_args!("error[{}]", error.code));
            let theme = in_theme(error.theme.as_ref());
            _ = writeln!(text, "  {heading}: {}{theme}", paint(Style::new(), &error.message));
            if let Some(file) = &error.file {
                let line = error.line.map(|line| format!(":{line}")).unwrap_or_default();
                text += &paint(DIM, format_args!("    --> {file}{line}\n"));
            }
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn verdict(ok: bool, summary: &str) -> String {
    paint(if ok { BOLD } else { BAD }, summary) + "\n"
}

/// A theme's `text` stands alone, so that it can be saved.
pub(crate) fn theme(theme: &ThemeDetail, _: &Snapshot) -> String {
    let Some(text) = &theme.text else {
        return super::outline::outline(&serde_json::to_value(theme).unwrap_or_default());
    };
    let missing = format!("\nThe token contract still needs {}.\n", theme.missing.join(", "));
    paint(anstyle::Style::new(), text)
        + &if theme.missing.is_empty() { String::new() } else { paint(BAD, missing) }
}
