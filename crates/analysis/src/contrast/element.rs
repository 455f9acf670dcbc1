//! The pairing of one element: its own text, on what is behind it.

use indexmap::IndexSet;
use stylescope_cascade::condition::Environment;
use stylescope_cascade::{Cascade, Entry, Query, Style};
use stylescope_project::{Code, Diagnostic, suggest};

use super::CheckContrast;
use super::paint::painted;
use super::pairing::{Outcome, Pairing, unmeasured};
use crate::sheets::Selection;
use crate::{Error, ResolveStyles, Snapshot};

const COLORS: [&str; 2] = ["color", "background-color"];

/// Nothing, for a theme that is only one of all the themes, and that the element's sheets do not have.
pub(super) fn outcome(
    snapshot: &Snapshot,
    selector: &str,
    args: &CheckContrast,
    theme: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Outcome>, Error> {
    let mut environment = Environment::default();
    environment.theme = theme.map(str::to_owned);
    let query = args
        .html
        .as_ref()
        .map_or_else(|| Query::new(selector), |html| Query::in_html(html, selector));
    let mut query = query?.with_environment(environment);
    let components = args.file.iter().map(|file| snapshot.view.absolute(file)).collect();
    let selection = Selection { entry: args.entry.clone(), components, ..Selection::default() };
    let styles = snapshot.some_styles(&selection.with_classes_of(&query))?;
    let properties = ["color", "background"].map(str::to_owned).into();
    let (file, html) = (args.file.clone(), args.html.clone());
    let question = ResolveStyles { properties, html, file, ..ResolveStyles::default() };
    diagnostics.extend(snapshot.place(&styles, &mut query, &question)?);
    let doubts = snapshot.merge_classes(&styles.utilities, &mut query, args.file.as_deref());
    diagnostics.extend_from_slice(&styles.diagnostics);

    let cascade = &styles.cascade;
    let style = match cascade.style(&query) {
        Err(_) if args.has_every_theme() && theme.is_some() => return Ok(None),
        style => style?,
    };
    let variables = variables_behind(&style);
    diagnostics
        .extend(styles.application.variable_diagnostics(variables.iter().map(String::as_str)));
    let mut resolution = cascade.resolve(&query, &COLORS)?;
    doubts.qualify(&mut resolution, cascade, &query);
    diagnostics.extend(resolution.diagnostics);
    let open: Vec<&Entry> = resolution.properties.values().flat_map(|it| &it.conditional).collect();
    if args.html.is_none()
        && open.is_empty()
        && COLORS.iter().all(|name| style.own_value(name).is_none())
    {
        check_classes(cascade, &query)
            .map_err(|error| error.with_diagnostics(styles.diagnostics.iter().cloned()))?;
    }

    let is_scoped = |entry: &&&Entry| {
        cascade
            .sheets()
            .any(|sheet| sheet.scoping().is_some() && sheet.name() == &*entry.source.file)
    };
    let colors = match open.iter().find(is_scoped).filter(|_| args.file.is_none()) {
        Some(scoped) => Err(format!(
            "`{}` colours it in one component only. Pass `file` to say which one it is in",
            scoped.source.file
        )),
        None => painted(&style, theme),
    };
    let source = style.value("color").map(|it| it.source);
    Ok(Some(match colors {
        Ok(colors) => {
            let conditions: IndexSet<&String> =
                open.iter().filter_map(|it| it.when.as_ref()).collect();
            let mut pairing = Pairing::new(selector, colors, source);
            pairing.differs_when = conditions.into_iter().cloned().collect();
            Ok(pairing)
        }
        Err(reason) => Err(unmeasured(selector, &reason, source.as_ref())),
    }))
}

/// The custom properties that the colours of the element and of its ancestors read.
fn variables_behind(style: &Style<'_>) -> Vec<String> {
    let lineage = std::iter::successors(Some(style.clone()), Style::parent);
    let values = lineage.flat_map(|style| COLORS.map(|name| style.own_value(name))).flatten();
    values.flat_map(|value| value.chain).collect()
}

/// A misspelt class would inherit the page's colours, and pass.
fn check_classes(cascade: &Cascade, query: &Query) -> Result<(), Error> {
    let queries = cascade.rules().flat_map(|rule| rule.selectors().iter().filter_map(Query::of));
    let known: IndexSet<String> = queries.flat_map(|query| query.classes()).collect();
    match query.classes().iter().find(|class| !known.contains(*class)) {
        Some(class) => {
            let near = suggest::nearest(class, known.iter().map(|name| format!(".{name}")));
            let message =
                format!("No rule has the class `.{class}`.{}", suggest::did_you_mean(&near));
            Err(Error::of(Code::NotFound, message).suggesting(near))
        }
        None => Ok(()),
    }
}
