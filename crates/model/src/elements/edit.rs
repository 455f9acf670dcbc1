//! The query for an edit to the rule of one selector.

use std::sync::Arc;

use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{Preview, Query};

use crate::sheets::{Selection, Styles, required_styles};
use crate::{Context, Error};

/// What would change if the rule with `selector` gave `property` a `new_value`, and the sheets that tell.
pub fn preview_edit(
    context: &Context,
    selection: Selection,
    selector: &str,
    property: &str,
    new_value: Option<&str>,
) -> Result<(Preview, Arc<Styles>), Error> {
    let mut query = Query::new(selector)?;
    query.control = context.view.control().clone();
    let styles = required_styles(context, &selection.with_classes_of(&query))?;
    let readers = property.trim().starts_with("--").then(|| styles.application.variable_readers());
    let query = QueryBuilder::new(query)
        .with_generated_lines(styles.utilities.directives.clone())
        .doubting(styles.doubts.clone().with(readers.into_iter().flatten()))
        .build();
    let mut preview = styles
        .cascade
        .impact(&query, property, new_value)
        .map_err(|error| styles.failure(error))?;
    styles.name_variables(&mut preview.diagnostics, &preview.variables);
    Ok((preview, styles))
}
