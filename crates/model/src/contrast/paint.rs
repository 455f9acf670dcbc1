//! The colours that a browser paints for an element's text, and for all that is behind it.

use stylescope_cascade::Style;
use stylescope_cascade::internal::doubts_on;
use stylescope_cascade::value::WideKeyword;
use stylescope_project::Diagnostic;
use stylescope_project::doubt::Doubts;
use stylescope_theme::color::{Color, ColorError, Scheme};
use stylescope_theme::contrast::composite;
use stylescope_theme::internal::scheme_of;

/// Chromium's page where the root's `color-scheme` is dark.
const DARK_CANVAS: Color = Color::srgb([18.0 / 255.0; 3]);

/// The properties that change how an element is painted in ways that are not modelled, and the value that does not.
const EFFECTS: [(&str, &str); 2] = [("filter", "none"), ("mix-blend-mode", "normal")];

/// Whether any layer of a `background-image` is more than `none`.
pub(super) fn has_image(layers: &str) -> bool {
    !layers.split(',').all(|layer| layer.trim().eq_ignore_ascii_case("none"))
}

/// A colour, or why it is not known.
type Paint = Result<Color, String>;

/// The element's text and its background. The first is the colour as written unless an `opacity` fades both.
pub(super) fn painted(subject: &Style<'_>, theme: Option<&str>) -> Result<[Color; 2], String> {
    let mut lineage: Vec<Style<'_>> =
        std::iter::successors(Some(subject.clone()), Style::parent).collect();
    lineage.reverse();
    let is_dark = lineage.first().is_some_and(|root| scheme_of(root, theme) == Scheme::Dark);
    let (ink, canvas) =
        if is_dark { (Color::WHITE, DARK_CANVAS) } else { (Color::BLACK, Color::WHITE) };

    let mut layer = Layer { text: Ok(ink), fill: Ok(Color::TRANSPARENT) };
    let mut fills = Vec::new();
    for style in &lineage {
        layer = layer.child(style, scheme_of(style, theme));
        fills.push(layer.fill.clone());
    }
    let current = layer.text?;
    let text = match subject.value("-webkit-text-fill-color").and_then(|it| it.value.ok()) {
        Some(fill) if WideKeyword::parse(&fill).is_none() => {
            read(&fill, scheme_of(subject, theme), &Ok(current))?
        }
        _ => current,
    };

    // Outwards from the element: what a pixel of a letter shows, and one beside it.
    let (mut letter, mut beside, mut is_faded) = (text, Color::TRANSPARENT, false);
    for (style, fill) in lineage.iter().zip(fills).rev() {
        if beside.alpha() < 1.0 {
            let fill = flat(style, fill)?;
            (letter, beside) = (composite(letter, fill), composite(beside, fill));
        }
        let opacity = opacity(style)?;
        is_faded |= opacity < 1.0;
        [letter, beside] = [letter, beside].map(|color| color.with_alpha(color.alpha() * opacity));
    }
    Ok([if is_faded { composite(letter, canvas) } else { text }, composite(beside, canvas)])
}

/// The computed `color` and `background-color` of one element.
struct Layer {
    text: Paint,
    fill: Paint,
}

impl Layer {
    fn child(&self, style: &Style<'_>, scheme: Scheme) -> Self {
        let compute = |name: &str, [inherited, initial, unset, current]: [&Paint; 4]| {
            let value =
                style.own_value(name).map(|it| it.value.unwrap_or_else(|_| "unset".to_owned()));
            match value.as_deref().map(|value| (WideKeyword::parse(value), value)) {
                Some((None, value)) => read(value, scheme, current),
                Some((Some(WideKeyword::Inherit), _)) => inherited.clone(),
                Some((Some(WideKeyword::Initial), _)) => initial.clone(),
                Some((Some(WideKeyword::Unset), _)) => unset.clone(),
                _ if style.browser_sets(name) => Err(format!(
                    "no rule sets the `{name}` of `{}`, so the browser's own sheet does",
                    style.describe()
                )),
                _ => unset.clone(),
            }
        };
        let ink = Ok(if scheme == Scheme::Dark { Color::WHITE } else { Color::BLACK });
        let clear = Ok(Color::TRANSPARENT);
        let text = compute("color", [&self.text, &ink, &self.text, &self.text]);
        Self { fill: compute("background-color", [&self.fill, &clear, &clear, &text]), text }
    }
}

fn read(value: &str, scheme: Scheme, current: &Paint) -> Paint {
    match Color::parse(value, scheme) {
        Err(ColorError::Contextual(part)) if part.eq_ignore_ascii_case("currentcolor") => {
            Color::parse_with_current(value, scheme, current.clone()?)
        }
        parsed => parsed,
    }
    .map_err(|error| error.to_string())
}

/// What an element's own declaration gives a property that is not inherited.
fn declared(style: &Style<'_>, name: &str) -> Option<String> {
    let value = style.own_value(name)?.value.ok()?;
    match WideKeyword::parse(&value) {
        None => Some(value),
        Some(WideKeyword::Inherit) => declared(&style.parent()?, name),
        Some(_) => None,
    }
}

/// The element's `fill`, if that is all of its background.
fn flat(style: &Style<'_>, fill: Paint) -> Paint {
    let element = || style.describe();
    if declared(style, "background-image").is_some_and(|layers| has_image(&layers)) {
        return Err(format!("the background of `{}` has an image", element()));
    }
    if declared(style, "background-clip").is_some_and(|clip| clip.eq_ignore_ascii_case("text")) {
        return Err(format!("the background of `{}` is clipped to its text", element()));
    }
    let is_filtered =
        declared(style, "backdrop-filter").is_some_and(|it| !it.eq_ignore_ascii_case("none"));
    match fill? {
        fill if is_filtered && fill.alpha() < 1.0 => {
            Err(format!("`{}` has a `backdrop-filter`", element()))
        }
        fill => Ok(fill),
    }
}

/// The element's `opacity`, if nothing else changes what it paints.
fn opacity(style: &Style<'_>) -> Result<f64, String> {
    for (name, neutral) in EFFECTS {
        if let Some(value) =
            declared(style, name).filter(|value| !value.eq_ignore_ascii_case(neutral))
        {
            return Err(format!("`{}` has `{name}: {value}`", style.describe()));
        }
    }
    // An opacity is written as a colour's alpha is.
    declared(style, "opacity").map_or(Ok(1.0), |value| {
        let color = format!("rgb(0 0 0 / {value})").parse().map(Color::alpha);
        color.map_err(|_| format!("the `opacity` of `{}` is `{value}`", style.describe()))
    })
}

/// Those of `doubts` that could change what is [`painted`] for an element's text.
pub(super) fn doubts_on_paint(subject: &Style<'_>, doubts: &Doubts) -> Vec<Diagnostic> {
    let mut reaching = Vec::new();
    let (mut needs_text, mut needs_fill) = (true, true);
    for style in std::iter::successors(Some(subject.clone()), Style::parent) {
        let mut longhands = vec!["opacity", "filter", "mix-blend-mode"];
        longhands.extend(["color", "-webkit-text-fill-color"].into_iter().filter(|_| needs_text));
        longhands
            .extend(["background-color", "background-image"].into_iter().filter(|_| needs_fill));
        reaching.extend(doubts_on(&style, &longhands, doubts));
        needs_text &= declared(&style, "color").is_none();
        let fill = declared(&style, "background-color").and_then(|it| it.parse::<Color>().ok());
        needs_fill &= fill.is_none_or(|fill| fill.alpha() < 1.0);
    }
    Diagnostic::dedup(&mut reaching);
    reaching
}
