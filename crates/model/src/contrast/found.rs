//! The pairings that a project has without anyone naming them: by token name, by rule, by refract and in `[contrast]`.

use indexmap::IndexMap;
use stylescope_cascade::internal::doubts_on;
use stylescope_cascade::value::WideKeyword;
use stylescope_cascade::{Selector, Style};
use stylescope_project::doubt::Doubts;
use stylescope_project::{Code, Diagnostic, Location};
use stylescope_theme::Token;
use stylescope_theme::color::{Color, Scheme};
use stylescope_theme::contrast::pair_by_name;
use stylescope_theme::internal::{StyledRule, scheme_of};

use super::declared::has_image;
use super::paint::with_backdrop;
use super::pairing::{Measurement, Pairing, distinct, unmeasured};
use super::pairs::Pair;
use crate::Error;
use crate::config::{FILE_NAME, config};
use crate::themes::{Family, ThemeValues, TokenModel};

/// A selector is a pairing if its own rules declare one of each.
const PAIRED: [&[&str]; 2] = [&["color"], &["background", "background-color", "background-image"]];

/// The pairings that can be measured, judged by AA.
pub(crate) fn found_pairings(
    model: &TokenModel,
    theme: Option<&str>,
    is_wanted: &dyn Fn(&Selector) -> bool,
) -> Result<Vec<Pairing>, Error> {
    Ok(measure_found(model, theme, is_wanted, &mut Vec::new())?.into_iter().flatten().collect())
}

/// `diagnostics` gets a note on the rules that have no colours of their own.
pub fn found_measurements(
    model: &TokenModel,
    theme: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Measurement>, Error> {
    measure_found(model, theme, &|_| true, diagnostics)
}

fn measure_found(
    model: &TokenModel,
    theme: Option<&str>,
    is_wanted: &dyn Fn(&Selector) -> bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Measurement>, Error> {
    if model.context().view.control().is_cancelled() {
        return Ok(Vec::new());
    }
    let values = model.values(theme)?;
    let scheme = values.scheme();
    let mut measurements = by_refract(model, theme, scheme);
    let declared = &config(model.context())?.contrast.pairs;
    for [foreground, background] in declared {
        let measured = Pair::new(foreground, background).measure(&values);
        measurements
            .push(measured.unwrap_or_else(|error| Err(Diagnostic::from(error).in_file(FILE_NAME))));
    }
    let is_declared =
        |label: &str| declared.iter().any(|[text, fill]| label == format!("{text} on {fill}"));
    measurements.extend(
        by_name(&values, scheme)
            .into_iter()
            .filter(|it| !it.as_ref().is_ok_and(|it| is_declared(&it.label))),
    );
    let Some((sheets, theme)) = model.sheets_in(theme) else { return Ok(measurements) };
    let (theme, doubts) = (theme.as_deref(), model.doubts_of(Family::Css));
    let (mut note, control) = (None, model.context().view.control());
    let is_wanted = &|selector: &Selector| !control.is_cancelled() && is_wanted(selector);
    sheets.each_rule_with(&PAIRED, theme, is_wanted, &mut |rule| {
        if depends_on_context(&rule.style) {
            note = note.take().or_else(|| needs_context(&rule));
            return;
        }
        let at_widths = rule.at_widths.iter().map(|(when, style)| (style, Some(&**when)));
        let styles = [(&rule.style, None)].into_iter().chain(at_widths);
        measurements.extend(distinct(styles.filter_map(|(style, when)| {
            Some(
                by_rule(&rule.selector, style, theme, doubts)?.map(|it| it.of_element(style, when)),
            )
        })));
    });
    diagnostics.extend(note);
    Ok(measurements)
}

fn needs_context(rule: &StyledRule<'_>) -> Option<Diagnostic> {
    let message = format!(
        "Rules that take a colour from a variable which they do not set, such as `{}`, are no pairings by \
         themselves. Pass `selector` with the ancestor or the class that sets it.",
        rule.selector
    );
    Some(Diagnostic::of(Code::NeedsContext, message).at(&source_of(&rule.style)?))
}

/// Whether a `var()` in its colour or in its background is left open.
fn depends_on_context(style: &Style<'_>) -> bool {
    let values = ["color", "background-color"].map(|name| style.own_value(name));
    values.iter().flatten().any(|it| it.value.is_err())
}

fn source_of(style: &Style<'_>) -> Option<Location> {
    style.own_value("color").map(|it| it.source)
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
fn by_rule(
    selector: &str,
    style: &Style<'_>,
    theme: Option<&str>,
    doubts: &Doubts,
) -> Option<Measurement> {
    let (scheme, source) = (scheme_of(style, theme), source_of(style));
    let own = |name: &str| {
        let value = style.own_value(name)?.value.ok()?;
        WideKeyword::parse(&value).is_none().then_some(value)
    };
    let shows = |value: &String| !Color::parse(value, scheme).is_ok_and(|it| it.alpha() <= 0.0);
    let text = own("color").filter(|it| !it.eq_ignore_ascii_case("currentcolor"))?;
    if own("background-image").is_some_and(|layers| has_image(&layers)) {
        return Some(Err(unmeasured(selector, "its background has an image", source.as_ref())));
    }
    let mut fill = own("background-color").filter(shows)?;
    if let Ok(own) = Color::parse(&fill, scheme) {
        match with_backdrop(style, Ok(own), theme) {
            Ok(whole) if whole == own => {}
            Ok(whole) => fill = whole.to_string(),
            Err(reason) => return Some(Err(unmeasured(selector, &reason, source.as_ref()))),
        }
    }
    let measured =
        shows(&text).then(|| Pairing::of_values(selector, [&text, &fill], scheme, source))?;
    Some(measured.map(|it| it.doubting(doubts_on(style, &["color", "background-color"], doubts))))
}
