//! `low_contrast`.

use stylescope_cascade::Style;
use stylescope_cascade::color::{Color, Scheme};
use stylescope_cascade::condition::ColorScheme;
use stylescope_cascade::survey::{Look, looks};
use stylescope_model::contrast::measure_style;
use stylescope_project::{Code, Location};

use super::Rule;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::site::{in_theme, themes_of};

pub(super) const RULE: Rule = Rule {
    code: Code::LowContrast,
    finds: "An element's text is below WCAG AA (4.5:1, or 3:1 where it is large) in some theme.",
    silent_for: "disabled controls, hidden text, and text on an image, over other boxes or on a background that is not known",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { color: #777; background: #fff }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { color: #767676; background: #fff }"),
    ],
    check,
};

/// Text that is all but invisible by default is far more often on something that is not seen here.
const INVISIBLE: f64 = 1.1;

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for site in &checked.sites {
        let Some(document) = &site.document else { continue };
        let mut nodes = site.sample();
        nodes.retain(|node| document.nodes[*node].may_have_text && !document.is_adrift(*node));
        for (styles, nodes) in site.by_styles(checked.context, &nodes) {
            for theme in [None].into_iter().chain(themes_of(&styles.cascade).into_iter().map(Some))
            {
                let mut environment = in_theme(theme.as_deref());
                environment.color_scheme = theme.is_none().then_some(ColorScheme::Light);
                let query = document.query(checked.context, &styles, &nodes, environment);
                _ = looks(&styles.cascade, &query, &mut |place, look| {
                    let element = document.nodes[nodes[place]].notes.source.as_ref();
                    findings.extend(
                        element
                            .and_then(|element| finding(checked, look, element, theme.as_deref())),
                    );
                });
            }
        }
    }
    findings
}

fn finding(
    checked: &Checked<'_>,
    look: &Look<'_, '_>,
    element: &Location,
    theme: Option<&str>,
) -> Option<Finding> {
    let style = &look.style;
    let pairing = measure_style(style, theme)
        .filter(|it| !it.pass && (theme.is_some() || it.ratio > INVISIBLE))?;
    let number = |name| look.settled(style, name)?.trim_end_matches("px").parse::<f64>().ok();
    let is_small = number("font-size").is_some_and(|size| {
        size < 18.66 || (size < 24.0 && number("font-weight").is_some_and(|it| it < 700.0))
    });
    let needed = if is_small { 4.5 } else { 3.0 };
    let alpha = |style: &Style<'_>, name| {
        Some(Color::parse(&look.settled(style, name)?, Scheme::Light).ok()?.alpha())
    };
    if pairing.ratio >= needed
        || alpha(style, "color")? == 0.0
        || look.settled(style, "visibility")? != "visible"
    {
        return None;
    }
    let is = |style: &Style<'_>, name, values: &[&str]| {
        look.settled(style, name).is_some_and(|it| values.contains(&it.as_str()))
    };
    let (mut nearest, mut is_covered) = (None, false);
    for above in std::iter::successors(Some(style.clone()), Style::parent) {
        if is(&above, "display", &["none"]) || !is(&above, "opacity", &["1"]) {
            return None;
        }
        if !is_covered {
            let cover = alpha(&above, "background-color")?;
            let mut sets = ["color"]
                .into_iter()
                .filter(|name| above.own_value(name).is_some())
                .chain((cover > 0.0).then_some("background-color"));
            nearest = nearest.or_else(|| sets.find_map(|name| look.line_of(&above, name)));
            is_covered = cover >= 1.0;
            if !is_covered && !is(&above, "position", &["static", "relative", "sticky"]) {
                return None;
            }
        }
    }
    let source = nearest.filter(|line| checked.is_own(line)).unwrap_or_else(|| element.clone());
    let hex = |text: &str| Color::parse(text, Scheme::Light).map_or(text.to_owned(), Color::to_hex);
    let (colors, place) = (
        format!("`{}` on `{}`", hex(&pairing.foreground), hex(&pairing.background)),
        theme.map(|it| format!(" in the theme `{it}`")).unwrap_or_default(),
    );
    let message = format!(
        "The text has a contrast of {}:1{place} ({colors}), and AA needs {needed}:1.",
        (pairing.ratio * 100.0).floor() / 100.0
    );
    let finding = Finding::new(RULE.code, &source, colors, message);
    (is_covered || theme.is_none()).then(|| {
        if source == *element { finding } else { finding.related_to(element, "The text is here.") }
    })
}
