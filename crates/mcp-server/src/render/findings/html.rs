//! One page for a reviewer, which asks for nothing else.

use std::fmt::Write;

use indexmap::IndexMap;
use stylescope_analysis::{
    CheckContrast, Color, Pairing, Restyled, Snapshot, StyleChange, StyleCheck, StyleFinding,
};

use super::{describe, place_of};

/// How much of a line of source is shown.
const MOST_LETTERS: usize = 400;

pub(crate) fn page(check: &StyleCheck, snapshot: &Snapshot) -> String {
    let (tone, title) = match (check.ok, check.incomplete) {
        (true, _) => ("good", "No errors in the styles"),
        (false, true) => ("warning", "The styles were checked only in part"),
        (false, false) => ("error", "The styles have errors"),
    };
    let doubts = check.diagnostics.iter().map(|it| {
        format!(
            "<article class=\"warning\"><p>{}</p><small>{}</small></article>",
            prose(&it.message),
            text(it.file.as_deref().unwrap_or_default())
        )
    });
    let sections = [
        section("Findings", check.findings.iter().map(|it| finding(it, snapshot))),
        section("Restyled", restyled(check.restyled.as_deref().unwrap_or_default())),
        section("Not checked", doubts),
        section("Pairings", pairings(snapshot)),
    ];
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <link rel=\"icon\" href=\"data:,\"><title>{title}</title>\n<style>\n{}</style></head>\n\
         <body><main><h1 class=\"{tone}\">{title}</h1><p>{}</p>\n{}</main></body></html>",
        include_str!("report.css"),
        text(&check.summary),
        sections.concat()
    )
}

fn section(title: &str, parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().collect();
    if parts.is_empty() {
        String::new()
    } else {
        format!("<h2>{title}</h2>\n{}\n", parts.join("\n"))
    }
}

fn finding(finding: &StyleFinding, snapshot: &Snapshot) -> String {
    let StyleFinding { severity, code, message, file, line, .. } = finding;
    let mut card = format!(
        "<article class=\"{severity}\"><header><b>{severity}</b><code>{}:{line}</code><small>{}</small></header><p>{}</p>{}",
        text(file),
        text(code),
        prose(message),
        source(snapshot, file, *line, 1)
    );
    for it in &finding.related {
        _ = write!(
            card,
            "<p><small>{}:{}: {}</small></p>{}",
            text(&it.file),
            it.line,
            prose(&it.message),
            source(snapshot, &it.file, it.line, 0)
        );
    }
    card + "</article>"
}

/// A `line`, with some `around` it.
fn source(snapshot: &Snapshot, file: &str, line: u32, around: u32) -> String {
    let Ok(whole) = snapshot.view().read(file) else { return String::new() };
    let shown =
        whole.lines().zip(1_u32..).filter(|(_, number)| number.abs_diff(line) <= around).map(
            |(own, number)| {
                let tag = if number == line { "mark" } else { "span" };
                format!(
                    "<{tag} data-line=\"{number}\">{}</{tag}>",
                    text(&own.chars().take(MOST_LETTERS).collect::<String>())
                )
            },
        );
    format!("<pre>{}</pre>", shown.collect::<Vec<_>>().concat())
}

/// The elements, in groups that change alike.
fn restyled(elements: &[Restyled]) -> impl Iterator<Item = String> {
    let mut groups: IndexMap<Vec<String>, Vec<&Restyled>> = IndexMap::new();
    for element in elements {
        groups.entry(element.changes.iter().map(describe).collect()).or_default().push(element);
    }
    groups.into_values().map(|group| {
        let places: Vec<String> = group
            .iter()
            .map(|it| {
                format!(
                    "<li><code>{}</code> <small>{}</small></li>",
                    text(&it.element),
                    text(&place_of(it))
                )
            })
            .collect();
        let (count, open) = (
            if group.len() == 1 {
                "1 element".to_owned()
            } else {
                format!("{} elements", group.len())
            },
            if group.len() <= 3 { " open" } else { "" },
        );
        format!(
            "<details{open}><summary><b>{count}</b><ul>{}</ul></summary><ul>{}</ul></details>",
            group[0].changes.iter().map(change).collect::<String>(),
            places.concat()
        )
    })
}

fn change(StyleChange { property, before, after, when, cause }: &StyleChange) -> String {
    let [before, after] = [before, after].map(|value| {
        let swatch = paint(value)
            .map(|color| format!("<span class=\"swatch\" style=\"background:{color}\"></span>"));
        format!("{}<code>{}</code>", swatch.unwrap_or_default(), text(value))
    });
    let when = when.as_ref().map(|when| format!("{}; ", prose(when))).unwrap_or_default();
    format!(
        "<li><code>{}:</code> {before} → {after} <small>{when}by {}</small></li>",
        text(property),
        text(&cause.to_string())
    )
}

fn pairings(snapshot: &Snapshot) -> Vec<String> {
    let mut themes: IndexMap<String, Vec<String>> = IndexMap::new();
    let mut args = CheckContrast::default();
    args.theme = Some("*".to_owned());
    for pairing in snapshot.check_contrast(&args).into_iter().flat_map(|it| it.pairings) {
        themes
            .entry(pairing.theme.clone().unwrap_or_else(|| "default".to_owned()))
            .or_default()
            .extend(sample(&pairing));
    }
    themes
        .iter()
        .map(|(theme, samples)| {
            format!(
                "<h3>Theme: {}</h3><div class=\"samples\">{}</div>",
                text(theme),
                samples.concat()
            )
        })
        .collect()
}

fn sample(pairing: &Pairing) -> Option<String> {
    let (color, background) = (paint(&pairing.foreground)?, paint(&pairing.background)?);
    let (tone, verdict) = if pairing.pass { ("good", "passes") } else { ("error", "below AA") };
    Some(format!(
        "<figure class=\"{tone}\"><div style=\"color:{color};background:{background}\">Sample text</div><figcaption><b>{}:1, {verdict}</b><br><small>{}</small></figcaption></figure>",
        pairing.ratio,
        text(&pairing.label)
    ))
}

/// A colour as this program writes it, so that no other text reaches a `style`.
fn paint(value: &str) -> Option<String> {
    value.parse::<Color>().ok().map(|color| color.to_string())
}

/// A message, whose backticks mark code.
fn prose(message: &str) -> String {
    message
        .split('`')
        .enumerate()
        .map(
            |(at, part)| {
                if at % 2 == 1 { format!("<code>{}</code>", text(part)) } else { text(part) }
            },
        )
        .collect()
}

fn text(plain: &str) -> String {
    plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
