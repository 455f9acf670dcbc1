//! The effect of one edit on the minimal element of each selector.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::Diagnostic;

use super::preview::{Impact, ImpactKind};
use super::relative::{REM, has_unit, values};
use crate::answer::Confidence;
use crate::cascade::{Cascade, IndexedSelector, Name, Position};
use crate::query::Query;
use crate::selector::Selector;
use crate::style::{Candidate, Contender, Evaluation, SharedRoot};
use crate::value;

/// A cascade before and after an edit.
pub(super) struct Edit<'c> {
    before: &'c Cascade,
    after: &'c Cascade,
    position: Position,
    name: &'c Name,
    /// The edited custom property, and those that refer to it.
    variables: BTreeSet<Arc<str>>,
    /// By sheet and rule: the edited declaration, and those that refer to one of the variables.
    carriers: FxHashMap<(usize, usize), Vec<usize>>,
}

/// One selector's minimal element, before and after.
struct BeforeAndAfter<'c> {
    before: Evaluation<'c>,
    after: Evaluation<'c>,
    subject: usize,
}

impl<'c> Edit<'c> {
    pub(super) fn new(
        before: &'c Cascade,
        after: &'c Cascade,
        position: Position,
        name: &'c Name,
    ) -> Self {
        let mut edit = Self {
            before,
            after,
            position,
            name,
            variables: BTreeSet::new(),
            carriers: FxHashMap::default(),
        };
        // `rem` refers to the root's font size as `var()` refers to a variable.
        let mut users: FxHashMap<String, Vec<Position>> = FxHashMap::default();
        for &user in after.by_name().values().flatten() {
            let value = after.declaration(user).value();
            let variables =
                if matches!(name, Name::Custom(_)) { value::references(value) } else { Vec::new() };
            for referent in
                variables.into_iter().chain(has_unit(value, REM).then(|| REM.to_owned()))
            {
                users.entry(referent).or_default().push(user);
            }
        }
        let mut pending = vec![position];
        while let Some(carrier) = pending.pop() {
            edit.carriers.entry((carrier.sheet, carrier.rule)).or_default().push(carrier.index);
            let declaration = after.declaration(carrier);
            if declaration.is_custom() {
                edit.variables.insert(declaration.name.clone());
                pending.extend(users.remove(declaration.name()).unwrap_or_default());
            } else if matches!(declaration.name(), "font" | "font-size")
                && after
                    .rule(carrier.sheet, carrier.rule)
                    .selectors()
                    .iter()
                    .any(Selector::is_on_root)
            {
                pending.extend(users.remove(REM).unwrap_or_default());
            }
        }
        edit
    }

    pub(super) fn variables(&self) -> Vec<String> {
        self.variables.iter().map(ToString::to_string).collect()
    }

    /// The impact on each selector that the edit concerns, in order, and whether that is the query's own.
    pub(super) fn impacts(&self, query: &Query) -> Result<Vec<(Impact, bool)>, Diagnostic> {
        let carried = || {
            self.carriers.iter().flat_map(|(&(sheet, rule), indices)| {
                let declarations = self.after.rule(sheet, rule).declarations();
                indices.iter().filter_map(|index| declarations[*index].property)
            })
        };
        let (old_frame, new_frame) = (
            SharedRoot::for_properties(self.before, &query.environment, carried())?,
            SharedRoot::for_properties(self.after, &query.environment, carried())?,
        );
        let mut seen = FxHashSet::default();
        let is_new = |posting: &IndexedSelector| {
            seen.insert((
                self.before.selector(*posting).text(),
                self.before.placed[posting.sheet].sheet.scoping(),
            ))
        };
        let selectors =
            self.before.postings().filter(is_new).map(|posting| self.before.selector(posting));
        let try_on = |selector: &Selector, element: &Selector, counts: fn(&Name) -> bool| {
            let after = new_frame.evaluate(element)?;
            let mut names = self.names_at_stake(&after);
            names.retain(counts);
            let names = Some(names).filter(|names| !names.is_empty())?;
            let before = old_frame.evaluate(element)?;
            self.impact(
                &BeforeAndAfter { subject: after.page.subject(), before, after },
                selector,
                &names,
            )
        };
        let rule = self.before.rule(self.position.sheet, self.position.rule);
        let edited = rule.selectors().iter().find(|it| it.is_named_by(&query.selector));
        let impact_on = |selector: &Selector| {
            let branches = selector.branches();
            let impacts = branches.iter().filter_map(|branch| try_on(selector, branch, |_| true));
            let mut impact = impacts.min_by_key(Impact::rank)?;
            let mut is_own = selector.is_named_by(&query.selector);
            // A modifier class sets the variable that its base class uses.
            if let Some(edited) =
                edited.filter(|_| matches!(self.name, Name::Custom(_)) && !impact.is_certain())
                && let Some(both) = selector.combined_with(edited).and_then(|both| {
                    try_on(selector, &both, |name| matches!(name, Name::Standard(_)))
                })
                && both.is_certain()
                && both.kind == ImpactKind::VariableDownstream
            {
                is_own |= impact.kind == ImpactKind::Shielded;
                let others = impact.when.map(|when| format!(", or {when}")).unwrap_or_default();
                let when = Some(format!("it is also {edited}{others}"));
                impact = Impact { confidence: Confidence::Possible, when, ..both };
            }
            Some((impact, is_own))
        };
        Ok(selectors.take_while(|_| !query.control.is_cancelled()).filter_map(impact_on).collect())
    }

    /// What the carriers can set on the element or hand down to it. A variable that it only inherits shows nothing.
    fn names_at_stake(&self, evaluation: &Evaluation<'_>) -> BTreeSet<Name> {
        let page = &evaluation.page;
        let indices = |posting: IndexedSelector| self.carriers.get(&(posting.sheet, posting.rule));
        let mut names = BTreeSet::new();
        for element in page.lineage(page.subject()) {
            for hit in page.hits_among(element, |posting| indices(posting).is_some()) {
                let declarations =
                    self.after.rule(hit.posting.sheet, hit.posting.rule).declarations();
                let carried = indices(hit.posting)
                    .into_iter()
                    .flatten()
                    .filter_map(|index| Name::of(&declarations[*index]));
                names.extend(
                    carried
                        .filter(|name| {
                            element == page.subject() || matches!(name, Name::Standard(_))
                        })
                        .flat_map(|name| name.longhands()),
                );
            }
        }
        names
    }

    /// The most direct change, else the first possible one, else the first shield.
    fn impact(
        &self,
        trial: &BeforeAndAfter<'_>,
        selector: &Selector,
        names: &BTreeSet<Name>,
    ) -> Option<Impact> {
        let is_edited_rule = self
            .before
            .rule(self.position.sheet, self.position.rule)
            .selectors()
            .contains(selector);
        let impact = |name: &Name, kind| Impact {
            kind,
            affected_selector: selector.to_string(),
            confidence: if is_edited_rule { Confidence::Certain } else { Confidence::Likely },
            property: name.as_str().to_owned(),
            before: None,
            after: None,
            when: None,
        };
        let changes = names.iter().filter_map(|name| {
            let (before, after) = (
                values(&trial.before, trial.subject, name),
                values(&trial.after, trial.subject, name),
            );
            (before != after).then(|| {
                (self.route(trial, name), name, before.into_iter().next(), after.into_iter().next())
            })
        });
        if let Some((kind, name, before, after)) = changes.min_by_key(|(kind, ..)| *kind) {
            return Some(Impact {
                after: after.filter(|after| Some(after) != before.as_ref()),
                before,
                ..impact(name, kind)
            });
        }
        let mut shielded = None;
        for name in names {
            match self.unchanged(trial, selector, name) {
                Some((kind, when @ Some(_))) => {
                    return Some(Impact {
                        confidence: Confidence::Possible,
                        when,
                        ..impact(name, kind)
                    });
                }
                Some(_) => shielded = shielded.or(Some(name)),
                None => {}
            }
        }
        shielded.map(|name| Impact {
            before: values(&trial.before, trial.subject, name).into_iter().next(),
            ..impact(name, ImpactKind::Shielded)
        })
    }

    /// How a change reaches the element.
    fn route(&self, trial: &BeforeAndAfter<'_>, name: &Name) -> ImpactKind {
        let ranked = trial.after.ranked(trial.subject, name);
        match trial.after.page.winner(&ranked).map(Candidate::position) {
            Some(winner) if winner == self.position => ImpactKind::ValueChange,
            Some(winner) if self.carries(winner) && matches!(self.name, Name::Custom(_)) => {
                ImpactKind::VariableDownstream
            }
            _ => ImpactKind::InheritanceDownstream,
        }
    }

    fn carries(&self, Position { sheet, rule, index }: Position) -> bool {
        self.carriers.get(&(sheet, rule)).is_some_and(|indices| indices.contains(&index))
    }

    /// Whether the edit could change a property elsewhere, and with what; or is kept from it; or has nothing to do with it.
    fn unchanged(
        &self,
        trial: &BeforeAndAfter<'_>,
        selector: &Selector,
        name: &Name,
    ) -> Option<(ImpactKind, Option<String>)> {
        let (evaluation, page) = (&trial.after, &trial.after.page);
        let is_edited = |candidate: &Candidate| candidate.position() == self.position;
        let contest = page.contest(&evaluation.ranked(trial.subject, name));
        if let Some(contender) =
            contest.conditional.iter().find(|contender| is_edited(&contender.candidate))
        {
            return Some((ImpactKind::CascadeRisk, Some(page.when(contender))));
        }
        let mut is_shielded = contest.overridden.iter().any(|(loser, _)| is_edited(loser));
        let stronger =
            contest.overridden.iter().map(|(loser, _)| loser).take_while(|it| !is_edited(it));
        let mut shields = contest.winner.iter().chain(stronger).map(|shield| page.selector(shield));
        if is_shielded && shields.all(|shield| shield.is_some_and(|it| it.negates_beyond(selector)))
        {
            let when = format!("{} stops matching", page.selector_text(contest.winner.as_ref()?));
            return Some((ImpactKind::CascadeRisk, Some(when)));
        }

        // What any element could get, as `.row > *` gives, says nothing of this selector.
        let needs_a_name = |contender: &&Contender| {
            contender.candidate.hit.is_some_and(|hit| {
                hit.fit.verdict.holds() || page.cascade.selector(hit.posting).needs_a_name()
            })
        };
        let contenders = contest
            .conditional
            .iter()
            .filter(needs_a_name)
            .map(|contender| (&contender.candidate, Some(contender)));
        let users = contest.winner.iter().map(|winner| (winner, None)).chain(contenders);
        for (user, contender) in users.filter(|(user, _)| self.carries(user.position())) {
            for reference in evaluation
                .references(user)
                .iter()
                .filter(|reference| self.variables.contains(&reference.name))
            {
                let is_source = reference.definition.as_ref().is_some_and(is_edited);
                let when = match contender {
                    Some(contender) if is_source => Some(page.when(contender)),
                    _ => evaluation
                        .rivals(reference)
                        .iter()
                        .find(|rival| self.carries(rival.position()))
                        .map(|rival| rival.when(page)),
                };
                if when.is_some() {
                    return Some((ImpactKind::VariableDownstream, when));
                }
                is_shielded |= !is_source && *reference.name == *self.name.as_str();
            }
        }

        for ancestor in page
            .lineage(trial.subject)
            .skip(1)
            .filter(|_| evaluation.inherits_from_parent(trial.subject, name))
        {
            let (above, is_named) = (
                page.contest(&evaluation.ranked(ancestor, name)),
                !page.tree.nodes[ancestor].is_implied,
            );
            let reaches = |contender: &&Contender| {
                is_edited(&contender.candidate) && (is_named || needs_a_name(contender))
            };
            if let Some(contender) =
                above.conditional.iter().find(reaches).filter(|_| contest.winner.is_none())
            {
                return Some((ImpactKind::InheritanceDownstream, Some(page.when(contender))));
            }
            is_shielded |= is_named && above.winner.as_ref().is_some_and(is_edited);
        }
        is_shielded.then_some((ImpactKind::Shielded, None))
    }
}
