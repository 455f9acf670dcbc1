//! Putting a query's element in its component.

use std::path::PathBuf;

use indexmap::IndexSet;
use stylescope_cascade::internal::some;
use stylescope_cascade::property::Property;
use stylescope_cascade::{Query, ScopeKind};
use stylescope_frontend::Scopes;
use stylescope_project::{Code, Diagnostic, Location};

use super::question::ElementQuestion;
use crate::named_files::named_file;
use crate::sheets::Styles;
use crate::{Context, Error};

/// Gives the query's elements the scopes of `file`, and the relatives that `componentFiles` show.
pub(super) fn place_in_component(
    context: &Context,
    styles: &Styles,
    query: &mut Query,
    args: &ElementQuestion,
) -> Result<Vec<Diagnostic>, Error> {
    let file = args.file.as_ref().map(|file| named_file(context, "file", file)).transpose()?;
    let templates =
        args.component_files.iter().map(|file| named_file(context, "componentFiles", file));
    let templates: Vec<PathBuf> = templates.collect::<Result<_, _>>()?;
    let local_classes = |module: &str| {
        let sheets = styles.cascade.sheets().filter(|sheet| {
            sheet.scoping().is_some_and(|it| it.kind == ScopeKind::Module && it.owner == module)
        });
        sheets.flat_map(|sheet| sheet.local_classes().iter().cloned()).collect()
    };
    let files: Vec<_> = file.iter().chain(&templates).cloned().collect();
    let scopes = Scopes::new(&context.view, &styles.application, &files, &local_classes);
    let subject = query.subject();
    let mut around = scopes.surroundings(&subject, file.as_deref(), &templates);
    if args.html.is_none() {
        let writers = if file.is_some() { file.as_slice() } else { &templates };
        around
            .diagnostics
            .extend(inline_note(scopes.inline_styles(&subject, writers), &args.properties));
    }
    match &file {
        Some(file) => {
            query.elements_mut().for_each(|element| scopes.own(element, file));
            query.set_owner_known();
            if let Some((subject, given)) = query.subject_mut().zip(around.given.as_ref()) {
                scopes.receive(subject, given);
            }
        }
        None => query.elements_mut().for_each(|element| scopes.host(element)),
    }
    query.set_context(around.ancestors, around.earlier_siblings);
    Ok(around.diagnostics)
}

/// A warning on the inline styles that bear on the `asked` properties, or on any if none is named.
fn inline_note(mut styles: Vec<(Property, Location)>, asked: &[String]) -> Option<Diagnostic> {
    let longhands =
        asked.iter().filter_map(|name| Property::from_name(name)).flat_map(Property::longhands);
    let wanted: Vec<Property> = longhands.flat_map(|longhand| longhand.logical_group()).collect();
    styles.retain(|(set, _)| {
        asked.is_empty() || set.longhands().iter().any(|it| wanted.contains(it))
    });
    let (_, first) = styles.first()?;
    let names: IndexSet<String> =
        styles.iter().map(|(set, _)| format!("`{}`", set.name())).collect();
    let message = format!(
        "The element's `style` sets {}, and there it beats every rule that is not !important.",
        some(names, 6)
    );
    Some(Diagnostic::of(Code::InlineStyle, message).at(first))
}
