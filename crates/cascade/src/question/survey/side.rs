//! One version of the elements that are compared: what each longhand is there, and why.

use indexmap::IndexMap;
use stylescope_project::Location;

use crate::cascade::Name;
use crate::property::Property;
use crate::question::computed::Computer;
use crate::question::report::line_to_edit;
use crate::sheet::{excerpt, media_of};
use crate::style::{Candidate, Evaluation, Rival, width_where};
use crate::value::{self, Variable};

pub(super) struct Side<'e, 'c> {
    pub(super) evaluation: &'e Evaluation<'c>,
    pub(super) computer: Computer<'e, 'c>,
    pub(super) generated: &'e [Location],
}

/// A value that a longhand has under some condition.
pub(super) struct Alternative {
    pub(super) value: String,
    /// Its declaration, and the variables behind that.
    pub(super) behind: Vec<(String, Location)>,
    pub(super) width: Option<f64>,
}

impl Side<'_, '_> {
    fn line(&self, candidate: &Candidate) -> Location {
        line_to_edit(&self.evaluation.page, candidate, self.generated)
    }

    /// All that the element's own declarations say of a longhand. While it is the same, only its bases can change the value.
    pub(super) fn declared(&self, element: usize, longhand: Property) -> Vec<String> {
        let (evaluation, page) = (self.evaluation, &self.evaluation.page);
        let contest = page.contest(&evaluation.ranked(element, &Name::Standard(longhand)));
        let text = |candidate: &Candidate| match (
            evaluation.resolve(candidate).text(),
            page.parent(element),
        ) {
            ("inherit", Some(parent)) if !longhand.is_inherited() => self.value(parent, longhand),
            (text, _) => text.to_owned(),
        };
        let rivals = contest
            .winner
            .iter()
            .flat_map(|winner| evaluation.references(winner))
            .flat_map(|it| evaluation.rivals(&it));
        let rivals =
            rivals.map(|rival| page.cascade.declaration(rival.position()).value().to_owned());
        let others = contest
            .conditional
            .iter()
            .map(|it| format!("{} {}", page.when(it), text(&it.candidate)));
        contest.winner.iter().map(text).chain(others).chain(rivals).collect()
    }

    /// The computed value as the element stands, or else the declared one.
    pub(super) fn value(&self, element: usize, longhand: Property) -> String {
        let declared = || {
            Some(self.evaluation.decisive(element, &Name::Standard(longhand))?.1.text().to_owned())
        };
        self.computer
            .longhand(element, longhand)
            .map(|it| it.text)
            .or_else(declared)
            .unwrap_or_else(|| "unset".to_owned())
    }

    /// What else, besides its own alternatives, keeps a value from being certain.
    pub(super) fn reservation(&self, element: usize, longhand: Property) -> Option<String> {
        match self.computer.longhand(element, longhand).map(|it| it.unless) {
            Some(None) => None,
            Some(Some(unless)) if unless.doubt.is_none() => {
                Some("unless a condition changes what it follows from".to_owned())
            }
            _ => Some("unless what is not known changes it".to_owned()),
        }
    }

    /// The winner, and the variables behind it.
    pub(super) fn behind(&self, element: usize, longhand: Property) -> Vec<(String, Location)> {
        let (evaluation, page) = (self.evaluation, &self.evaluation.page);
        let ranked = evaluation.ranked(element, &Name::Standard(longhand));
        page.winner(&ranked).map(|winner| self.chain_of(winner)).unwrap_or_default()
    }

    fn chain_of(&self, candidate: &Candidate) -> Vec<(String, Location)> {
        let (evaluation, page) = (self.evaluation, &self.evaluation.page);
        let all = [*candidate]
            .into_iter()
            .chain(evaluation.references(candidate).into_iter().filter_map(|it| it.definition));
        all.map(|it| {
            (
                format!("{}:{}", page.declaration(&it).name(), page.declaration(&it).value()),
                self.line(&it),
            )
        })
        .collect()
    }

    /// The values that a longhand has under other conditions: by another declaration, or by another value of a variable.
    pub(super) fn alternatives(
        &self,
        element: usize,
        longhand: Property,
    ) -> IndexMap<String, Alternative> {
        let (evaluation, page) = (self.evaluation, &self.evaluation.page);
        let contest = page.contest(&evaluation.ranked(element, &Name::Standard(longhand)));
        let mut all = IndexMap::new();
        let mut add = |when: String, text: &str, candidate: &Candidate| {
            let position = candidate.position();
            let width = candidate.hit.and_then(|_| {
                width_where(
                    &when,
                    &media_of(page.cascade.groups(position.sheet, position.rule)),
                    &page.environment,
                )
            });
            let value =
                self.computer.of_text(element, longhand, text).unwrap_or_else(|| text.to_owned());
            all.entry(excerpt(&when)).or_insert_with(|| Alternative {
                value,
                behind: self.chain_of(candidate),
                width,
            });
        };
        for contender in &contest.conditional {
            add(
                page.when(contender),
                evaluation.resolve(&contender.candidate).text(),
                &contender.candidate,
            );
        }
        for (winner, reference) in contest.winner.iter().flat_map(|winner| {
            evaluation.references(winner).into_iter().map(move |it| (winner, it))
        }) {
            for rival in evaluation.rivals(&reference) {
                let Rival::Known(contender) = rival else { continue };
                let text = self.with_variable(
                    winner,
                    &reference.name,
                    page.declaration(&contender.candidate).value(),
                );
                add(
                    page.when(&contender),
                    text.as_deref().unwrap_or("unset"),
                    &contender.candidate,
                );
            }
        }
        all
    }

    /// What a declaration would give its longhand if one variable had another text.
    fn with_variable(&self, candidate: &Candidate, name: &str, text: &str) -> Option<String> {
        let (page, declaration) =
            (&self.evaluation.page, self.evaluation.page.declaration(candidate));
        let lookup = |other: &str| match page.definition(candidate.element, other) {
            _ if other == name => Some(Variable::Declared(text.to_owned())),
            Some(definition) => {
                Some(Variable::Declared(page.declaration(&definition).value().to_owned()))
            }
            None => self.evaluation.variable(candidate.element, other).ok().map(Variable::Computed),
        };
        let whole = value::substitute(declaration.value(), lookup).value.ok()?;
        page.own_part(candidate, whole)
    }
}
