//! The colours that a browser paints for an element's text, and for all that is behind it.

use super::backdrop::{Backdrop, backdrop_of};
use super::declared::{declared, has_image};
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
    let ink = match subject.value("-webkit-text-fill-color").and_then(|it| it.value.ok()) {
        _ if is_drawn(subject) => Some(fill_of(&lineage)?),
        fill => fill.filter(|fill| WideKeyword::parse(fill).is_none()),
    };
    let text = match ink {
        Some(ink) => read(&ink, scheme_of(subject, theme), &layer.text)?,
        None => layer.text?,
    };

    // Outwards from the element: what a pixel of a letter shows, and one beside it.
    let (mut letter, mut beside, mut is_faded) = (text, Color::TRANSPARENT, false);
    for (style, fill) in lineage.iter().zip(fills).rev() {
        if beside.alpha() < 1.0 {
            let fill = with_backdrop(style, flat(style, fill), theme)?;
            (letter, beside) = (composite(letter, fill), composite(beside, fill));
        }
        let opacity = opacity(style)?;
        is_faded |= opacity < 1.0;
        [letter, beside] = [letter, beside].map(|color| color.with_alpha(color.alpha() * opacity));
    }
    Ok([if is_faded { composite(letter, canvas) } else { text }, composite(beside, canvas)])
}

/// Whether an element is text in a drawing, which `fill` paints.
fn is_drawn(style: &Style<'_>) -> bool {
    match style.element().tag.as_deref() {
        Some(tag) => ["text", "textpath", "tspan"].contains(&tag),
        None => style.own_value("fill").is_some() && style.own_value("color").is_none(),
    }
}

/// The `fill` of the last of some elements, by a rule or by an attribute.
fn fill_of(lineage: &[Style<'_>]) -> Result<String, String> {
    for style in lineage.iter().rev() {
        let own = style
            .own_value("fill")
            .map(|it| it.value.map_err(|failure| format!("in its `fill`, {failure}")))
            .transpose()?;
        let fill = own.or_else(|| style.element().attribute("fill").map(str::to_owned));
        match fill.as_deref().map(|fill| (WideKeyword::parse(fill), fill)) {
            Some((None, fill)) => return Ok(fill.to_owned()),
            Some((Some(WideKeyword::Initial), _)) => break,
            _ => {}
        }
    }
    Ok("black".to_owned())
}

/// An element's own background together with what its pseudo-elements paint there.
pub(super) fn with_backdrop(host: &Style<'_>, own: Paint, theme: Option<&str>) -> Paint {
    let Some(Backdrop { style, is_above }) = backdrop_of(host)? else { return own };
    let value = declared(&style, "background-color").unwrap_or_else(|| "transparent".to_owned());
    let current = style
        .value("color")
        .and_then(|it| it.value.ok()?.parse().ok())
        .ok_or_else(|| "its `currentcolor` is not known".to_owned());
    let fill = flat(&style, read(&value, scheme_of(&style, theme), &current))?;
    let fill = fill.with_alpha(fill.alpha() * opacity(&style)?);
    match own {
        _ if is_above && fill.alpha() >= 1.0 => Ok(fill),
        Ok(own) if is_above => Ok(composite(fill, own)),
        Ok(own) if own.alpha() >= 1.0 => Ok(own),
        // Without a stacking context of its own, it goes behind the backgrounds of its ancestors too.
        _ => Err(format!("`{}` paints behind it, or behind an ancestor", style.describe())),
    }
}

/// The computed `color` and `background-color` of one element.
struct Layer {
    text: Paint,
    fill: Paint,
}

impl Layer {
    fn child(&self, style: &Style<'_>, scheme: Scheme) -> Self {
        let compute = |name: &str, [inherited, initial, unset, current]: [&Paint; 4]| {
            let unknown = |failure| format!("in the `{name}` of `{}`, {failure}", style.describe());
            let value = style.own_value(name).map(|it| it.value.map_err(unknown)).transpose()?;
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
