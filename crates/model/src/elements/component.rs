//! Putting an element in its component.

use std::path::PathBuf;

use indexmap::IndexMap;
use stylescope_cascade::Element;
use stylescope_cascade::internal::{QueryBuilder, some};
use stylescope_frontend::Scopes;
use stylescope_project::doubt::{Reach, Target};
use stylescope_project::{Code, Diagnostic, Location};

use super::question::ElementQuestion;
use crate::named_files::named_file;
use crate::sheets::Styles;
use crate::{Context, Error};

/// Gives the query's elements the scopes of `file`, and the relatives that `componentFiles` show.
/// The diagnostics are what the templates add to the doubts of the sheets.
pub(super) fn place_in_component(
    context: &Context,
    styles: &Styles,
    query: QueryBuilder,
    question: &ElementQuestion,
) -> Result<(QueryBuilder, Vec<Diagnostic>), Error> {
    let file = question.file.as_ref().map(|file| named_file(context, "file", file)).transpose()?;
    let templates =
        question.component_files.iter().map(|file| named_file(context, "componentFiles", file));
    let templates: Vec<PathBuf> = templates.collect::<Result<_, _>>()?;
    let local_classes = |module: &str| styles.cascade.local_classes(module);
    let files: Vec<_> = file.iter().chain(&templates).cloned().collect();
    let scopes = Scopes::new(&context.view, &styles.application, &files, &local_classes);
    let subject = query.subject();
    let mut around = scopes.surroundings(&subject, file.as_deref(), &templates);
    let writers = if file.is_some() { file.as_slice() } else { &templates };
    if question.html.is_none() {
        around.diagnostics.extend(inline_doubts(scopes.inline_styles(&subject, writers)));
    }
    around.diagnostics.extend(package_doubts(styles, &scopes, &subject, writers));

    if let Some(host) = file.as_ref().and_then(|file| scopes.shadow_host_around(file)) {
        let message = format!(
            "This component may be rendered in the shadow tree of `{host}`, which the page's own rules do not reach. `live_resolve` sees where it is."
        );
        around.diagnostics.push(
            Diagnostic::of(Code::NotModelled, message)
                .reaching(Reach::properties(Target::Subject, ["*"]))
                .in_file(host),
        );
    }
    let query = match &file {
        Some(file) => query
            .describing_each(|element| scopes.own(element, file))
            .with_known_scopes()
            .describing_subject(|subject| {
                if let Some(given) = &around.given {
                    scopes.receive(subject, given);
                }
            }),
        None => query.describing_each(|element| scopes.host(element)),
    };
    Ok((query.among(around.ancestors, around.earlier_siblings), around.diagnostics))
}

/// A doubt for each `style` attribute, which reaches the properties that it sets.
fn inline_doubts(styles: Vec<(&str, Location)>) -> impl Iterator<Item = Diagnostic> {
    let mut by_place: IndexMap<Location, Vec<&str>> = IndexMap::new();
    for (property, place) in styles {
        by_place.entry(place).or_default().push(property);
    }
    by_place.into_iter().map(|(place, properties)| {
        let names = properties.iter().map(|name| if *name == "*" { "what a script computes".to_owned() } else { format!("`{name}`") });
        let message = format!("The element's `style` sets {}, and there it beats every rule that is not !important. Pass `html` to have it take part.", some(names, 6));
        Diagnostic::of(Code::InlineStyle, message).reaching(Reach::properties(Target::Subject, properties)).at(&place)
    })
}

/// The doubts on packages whose CSS is not read, where one of them could style the `subject`.
fn package_doubts(
    styles: &Styles,
    scopes: &Scopes<'_>,
    subject: &Element,
    files: &[PathBuf],
) -> Vec<Diagnostic> {
    let of_packages = styles
        .doubts
        .iter()
        .filter(|doubt| *doubt.reach == Reach::PackageElements)
        .map(|doubt| doubt.diagnostic);
    let reaching = of_packages.chain(&styles.application.generators).filter(|it| {
        scopes.may_be_styled_by(subject, files, it.subjects(), it.code == Code::NotModelled)
    });
    reaching.map(|it| it.clone().reaching(Reach::properties(Target::Subject, ["*"]))).collect()
}
