//! Questions about many elements of an application at once, which `lint` asks. None of it is a stable API.
//!
//! Each takes a query that is [placed](Query::placed_in) at the elements, and calls them by their order there.

mod differences;
mod fates;
mod rules;
mod side;

use std::rc::Rc;

use stylescope_project::{Diagnostic, Location};

pub use self::differences::{Difference, Shortcuts, differences};
pub use self::fates::{Applied, Fate, Stronger, fates};
pub use self::rules::{classes_in, declaration_prints, may_match, may_match_at, subject_classes};
use super::computed::Computer;
use super::gate::Gate;
use super::report::line_to_edit;
use crate::cascade::{Cascade, Name};
use crate::property::Property;
use crate::query::Query;
use crate::style::{Evaluation, Style};

/// An element's style, with what the survey of its text needs besides.
pub struct Look<'a, 'c> {
    /// Its values as it stands.
    pub style: Style<'c>,
    computer: &'a Computer<'a, 'c>,
    generated: &'a [Location],
}

/// Calls `visit` with the look of each element.
pub fn looks<'c>(
    cascade: &'c Cascade,
    query: &Query,
    visit: &mut dyn FnMut(usize, &Look<'_, 'c>),
) -> Result<(), Diagnostic> {
    let evaluation = Rc::new(Evaluation::new(cascade, query)?);
    let gate = Gate::new(&evaluation, &query.doubts);
    let computer = Computer::new(&evaluation, &gate);
    for (place, &element) in
        evaluation.page.tree.places.iter().enumerate().take_while(|_| !query.control.is_cancelled())
    {
        visit(
            place,
            &Look {
                style: Style { evaluation: evaluation.clone(), element },
                computer: &computer,
                generated: &query.generated,
            },
        );
    }
    Ok(())
}

impl Look<'_, '_> {
    /// The computed value of a longhand on it or on an ancestor, if nothing could change that.
    pub fn settled(&self, style: &Style<'_>, name: &str) -> Option<String> {
        self.computer
            .longhand(style.element, Property::from_name(name)?)
            .filter(|it| it.unless.is_none())
            .map(|it| it.text)
    }

    /// The line to edit for a longhand of it or of an ancestor.
    pub fn line_of(&self, style: &Style<'_>, name: &str) -> Option<Location> {
        let page = &style.evaluation.page;
        let (candidate, _) = style.evaluation.decisive(style.element, &Name::parse(name)?)?;
        Some(line_to_edit(page, &candidate, self.generated))
    }
}
