//! The pairings that a project has without anyone naming them: by token name, by rule and by refract.

use indexmap::IndexMap;
use stylescope_cascade::internal::doubts_on;
use stylescope_cascade::value::WideKeyword;
use stylescope_project::doubt::Doubts;
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_theme::Token;
use stylescope_theme::color::{Color, Scheme};
use stylescope_theme::contrast::pair_by_name;
use stylescope_theme::internal::{StyledRule, scheme_of};

use super::paint::has_image;
use super::pairing::{Measurement, Pairing, unmeasured};
use crate::Error;
use crate::themes::{Family, ThemeValues, TokenModel};

/// A selector is a pairing if its own rules declare one of each.
const PAIRED: [&[&str]; 2] = [&["color"], &["background", "background-color", "background-image"]];

/// The pairings that can be measured, judged by AA.
pub(crate) fn found_pairings(
    model: &TokenModel,
    theme: Option<&str>,
) -> Result<Vec<Pairing>, Error> {
    Ok(found_measurements(model, theme, &mut Vec::new())?.into_iter().flatten().collect())
}

/// `diagnostics` gets a note on the rules that have no colours of their own.
pub fn found_measurements(
    model: &TokenModel,
    theme: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Measurement>, Error> {
    let values = model.values(theme)?;
    let scheme = values.scheme();
    let mut measurements = by_refract(model, theme, scheme);
    measurements.extend(by_name(&values, scheme));

    let Some((sheets, theme)) = model.sheets_in(theme) else { return Ok(measurements) };
    let rules = sheets.rules_with(&PAIRED, theme);
    let (dependent, own): (Vec<_>, Vec<_>) =
        rules.iter().partition(|rule| depends_on_context(rule));
    measurements.extend(
        own.into_iter().filter_map(|rule| by_rule(rule, theme, model.doubts_of(Family::Css))),
    );
    diagnostics.extend(dependent.first().and_then(|first| {
        let message = format!(
            "Rules that take a colour from a variable which they do not set, such as `{}`, are no pairings by \
             themselves. Pass `selector` with the ancestor or the class that sets it.",
            first.selector
        );
        let source = source_of(first)?;
        Some(Diagnostic::of(Code::NeedsContext, message).at(&source))
    }));
    Ok(measurements)
}

/// Whether a `var()` in its colour or in its background is left open.
fn depends_on_context(rule: &StyledRule<'_>) -> bool {
    let values = ["color", "background-color"].map(|name| rule.style.own_value(name));
    values.iter().flatten().any(|it| it.value.is_err())
}

fn source_of(rule: &StyledRule<'_>) -> Option<Location> {
    rule.style.own_value("color").map(|it| it.source)
}

fn by_refract(model: &TokenModel, theme: Option<&str>, scheme: Scheme) -> Vec<Measurement> {
    let built = model.refract().and_then(|refract| refract.theme.as_ref());
    let measurements = built.into_iter().flat_map(|built| &built.pairings).map(|pairing| {
        let in_mode = theme.and_then(|mode| pairing.modes.get(mode));
        let sides =
            in_mode.map_or([&pairing.foreground, &pairing.background], |(text, fill)| [text, fill]);
        Pairing::of_values(&pairing.label, sides.map(String::as_str), scheme, None)
    });
    measurements.collect()
}

fn by_name(values: &ThemeValues<'_>, scheme: Scheme) -> Vec<Measurement> {
    let mut tokens: IndexMap<&str, &Token> = IndexMap::new();
    for token in values.iter() {
        tokens.entry(&token.name).or_insert(token);
    }
    let measure = |(foreground, background): (&str, &str)| {
        let (label, sides) =
            (format!("{foreground} on {background}"), [tokens[foreground], tokens[background]]);
        // `--on-hover: 2px` beside `--hover: 4px` is a coincidence of names.
        if sides.iter().all(|token| token.kind.as_deref().is_some_and(|kind| kind != "color")) {
            return None;
        }
        let source = sides[0].source.clone();
        Some(match sides.map(|token| values.as_color(token)) {
            [Some(text), Some(fill)] => {
                let measured = Pairing::of_values(&label, [&text, &fill], scheme, Some(source));
                measured
                    .map(|it| it.doubting(sides.iter().flat_map(|token| values.doubts_on(token))))
            }
            _ => Err(unmeasured(
                &label,
                "a side has no value; `validate_theme` says why",
                Some(&source),
            )),
        })
    };
    pair_by_name(tokens.keys().copied()).into_iter().filter_map(measure).collect()
}

/// The colours that win on the selector's element, since a theme's rule may override its own.
///
/// Nothing, where those leave the colour or the background to another element, or hide the text.
fn by_rule(rule: &StyledRule<'_>, theme: Option<&str>, doubts: &Doubts) -> Option<Measurement> {
    let (scheme, source) = (scheme_of(&rule.style, theme), source_of(rule));
    let own = |name: &str| {
        let value = rule.style.own_value(name)?.value.ok()?;
        WideKeyword::parse(&value).is_none().then_some(value)
    };
    let shows = |value: &String| !Color::parse(value, scheme).is_ok_and(|it| it.alpha() <= 0.0);
    let text = own("color").filter(|it| !it.eq_ignore_ascii_case("currentcolor"))?;
    if own("background-image").is_some_and(|layers| has_image(&layers)) {
        let reason = "its background has an image";
        return Some(Err(unmeasured(&rule.selector, reason, source.as_ref())));
    }
    let fill = own("background-color").filter(shows)?;
    let measured =
        shows(&text).then(|| Pairing::of_values(&rule.selector, [&text, &fill], scheme, source))?;
    Some(
        measured
            .map(|it| it.doubting(doubts_on(&rule.style, &["color", "background-color"], doubts))),
    )
}
