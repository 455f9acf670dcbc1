//! The pairing of one element: its own text, on what is behind it.

use indexmap::{IndexMap, IndexSet};
use stylescope_cascade::{Entry, Style};
use stylescope_project::Diagnostic;
use stylescope_project::doubt::Doubt;

use super::paint::{doubts_on_paint, painted};
use super::pairing::{Measurement, Pairing, distinct, unmeasured};
use super::unknown_names::check_names;
use crate::elements::{ElementQuestion, place_where_rendered};
use crate::{Context, Error};

const COLORS: [&str; 2] = ["color", "background-color"];
/// All that tells the places of an element apart.
const PAINTS: [&str; 4] = ["color", "background-color", "background-image", "opacity"];

/// The contrast of an element's text. There is more than one where it depends on the place or the viewport's width, and none if the theme `may_be_absent` from the element's
/// sheets, and is.
pub fn measure_element(
    context: &Context,
    question: &ElementQuestion,
    may_be_absent: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Measurement>, Error> {
    let (selector, theme) =
        (question.at.as_ref().unwrap_or(&question.selector), question.environment.theme.as_deref());
    let element = place_where_rendered(context, question)?;
    let (query, styles) = (&element.query, &element.styles);

    let cascade = element.cascade();
    let all = match cascade.styles(query, &PAINTS) {
        Err(_) if may_be_absent => return Ok(Vec::new()),
        all => all?,
    };
    let style = all[0].0.clone();
    let own = element.doubts.clone().with(cascade.diagnostics().iter().cloned());
    let mut doubts: Vec<Diagnostic> =
        all.iter().flat_map(|(style, _)| doubts_on_paint(style, &own)).collect();
    styles.name_variables(&mut doubts, &variables_behind(&style));
    diagnostics.extend_from_slice(&doubts);
    let resolution = element.resolve(&COLORS)?;
    diagnostics.extend(resolution.diagnostics.iter().filter(|it| Doubt::of(it).is_none()).cloned());
    let open: Vec<&Entry> = resolution.properties.values().flat_map(|it| &it.conditional).collect();
    let is_placed = !all[0].1.is_empty();
    if !is_placed
        && question.html.is_none()
        && doubts.is_empty()
        && open.is_empty()
        && COLORS.iter().all(|name| style.own_value(name).is_none())
    {
        check_names(cascade, query)
            .map_err(|error| error.with_diagnostics(styles.diagnostics.iter().cloned()))?;
    }

    let is_scoped = |entry: &&&Entry| {
        cascade
            .sheets()
            .any(|sheet| sheet.scoping().is_some() && sheet.name() == &*entry.source.file)
    };
    let scoped = open.iter().find(is_scoped).filter(|_| question.file.is_none() && !is_placed);
    let conditions: IndexSet<&String> = open.iter().filter_map(|it| it.when.as_ref()).collect();
    let measure = |style: &Style<'_>, when: Option<&str>| {
        let source = style.value("color").map(|it| it.source);
        let colors = match scoped {
            Some(scoped) => Err(format!(
                "`{}` colours it in one component only. Pass `file` to say which one it is in",
                scoped.source.file
            )),
            None => painted(style, theme),
        };
        let colors = colors.map_err(|reason| unmeasured(selector, &reason, source.as_ref()))?;
        let mut pairing =
            Pairing::new(selector, colors, source).of_element(style, when).doubting(doubts.clone());
        pairing.differs_when =
            conditions.iter().filter(|_| when.is_none()).map(ToString::to_string).collect();
        Ok(pairing)
    };
    let at_width = |(when, width): (String, f64)| {
        let mut query = query.clone();
        query.environment.width = Some(width);
        let all = cascade.styles(&query, &PAINTS).unwrap_or_default();
        all.iter().map(|(style, _)| measure(style, Some(&when))).collect::<Vec<_>>()
    };
    let elsewhere = all.iter().skip(1).map(|(style, place)| measure(style, Some(place)));
    let widths: IndexMap<String, f64> =
        all.iter().flat_map(|(style, _)| style.other_widths(&COLORS)).collect();
    Ok(distinct(
        [measure(&style, None)]
            .into_iter()
            .chain(elsewhere)
            .chain(widths.into_iter().flat_map(at_width)),
    ))
}

/// The custom properties that the colours of the element and of its ancestors read.
fn variables_behind(style: &Style<'_>) -> Vec<String> {
    let lineage = std::iter::successors(Some(style.clone()), Style::parent);
    let values = lineage.flat_map(|style| COLORS.map(|name| style.own_value(name))).flatten();
    values.flat_map(|value| value.chain).collect()
}

/// The pairing of an element's text as it stands, if its colours can be worked out.
pub fn measure_style(style: &Style<'_>, theme: Option<&str>) -> Option<Pairing> {
    Some(Pairing::new(&style.describe(), painted(style, theme).ok()?, None).of_element(style, None))
}
