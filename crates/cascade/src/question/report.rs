//! From contests to the outcomes and entries of an answer.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use stylescope_project::{Code, Diagnostic, Location};

use super::prose;
use crate::answer::{Confidence, Entry, Outcome};
use crate::cascade::{Cascade, Name, Position};
use crate::element::document::WrittenClass;
use crate::property::Property;
use crate::selector::{Selector, Simple};
use crate::sheet::{Declaration, excerpt};
use crate::style::Page;
use crate::style::{Candidate, Contender, Contest, Evaluation, Reference, Resolved};
use crate::value::{self, Failure};

/// The longest `variableChain`.
const MOST_LINKS: usize = 32;

/// Reports on the subject of one evaluation, and gathers what the winners rest on.
pub(super) struct Reporter<'e, 'c> {
    pub(super) evaluation: &'e Evaluation<'c>,
    pub(super) selector: &'e Selector,
    /// The lines at which utilities are generated.
    pub(super) generated: &'e [Location],
    /// The variables behind the winners.
    pub(super) references: Vec<Reference>,
    /// The variables behind any entry.
    pub(super) variables: IndexSet<String>,
    /// Why some winners come to nothing, or are known only in part.
    pub(super) warnings: IndexSet<String>,
    /// The winners' lines of Sass that other declarations come from too.
    pub(super) shared_lines: IndexSet<String>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl<'e, 'c> Reporter<'e, 'c> {
    pub(super) fn new(evaluation: &'e Evaluation<'c>, selector: &'e Selector) -> Self {
        Self {
            evaluation,
            selector,
            generated: &[],
            references: Vec::new(),
            variables: IndexSet::new(),
            warnings: IndexSet::new(),
            shared_lines: IndexSet::new(),
            diagnostics: Vec::new(),
        }
    }

    /// The outcome, under one name, of the contests of some longhands that have one winner or none.
    pub(super) fn outcome(&mut self, name: &Name, contests: &[&Contest]) -> Outcome {
        let page = &self.evaluation.page;
        let winners: Vec<Candidate> =
            contests.iter().filter_map(|contest| contest.winner).collect();
        let mut outcome = Outcome::new(
            winners.first().map_or(Confidence::Possible, |winner| self.confidence(winner)),
        );
        outcome.winner = winners.first().map(|winner| self.winner(name, winner));

        let mut losers: Vec<_> = contests.iter().flat_map(|contest| &contest.overridden).collect();
        losers.sort_by_key(|(loser, _)| Reverse(loser.precedence));
        losers.dedup_by_key(|(loser, _)| loser.position());
        outcome.overridden = losers
            .into_iter()
            .map(|(loser, reason)| Entry { reason: Some(*reason), ..self.entry(name, loser) })
            .collect();

        let mut contenders: Vec<&Contender> =
            contests.iter().flat_map(|contest| &contest.conditional).collect();
        contenders.sort_by_key(|contender| {
            Reverse((contender.candidate.element, contender.candidate.precedence))
        });
        let mut ways: IndexMap<(usize, *const Declaration), Vec<&Contender>> = IndexMap::new();
        for contender in contenders {
            let candidate = &contender.candidate;
            let ways = ways.entry((candidate.element, page.declaration(candidate))).or_default();
            if ways.last().is_none_or(|last| {
                last.candidate.hit.map(|hit| hit.posting) != candidate.hit.map(|hit| hit.posting)
            }) {
                ways.push(contender);
            }
        }
        outcome.conditional = ways.values().map(|ways| self.conditional(name, ways)).collect();
        if let Some(winner) = &mut outcome.winner {
            winner.order_guessed = ways
                .values()
                .flatten()
                .any(|way| way.guessed_behind.is_some() && way.candidate.verdict().holds());
        }
        outcome
            .conditional
            .extend(contests.iter().find_map(|contest| self.without_winner(contest)));
        outcome
    }

    /// The entry for the case in which the winner does not apply, and no other rule does.
    fn without_winner(&self, contest: &Contest) -> Option<Entry> {
        let (page, winner) = (&self.evaluation.page, contest.winner.filter(|_| contest.may_lapse)?);
        // A template that has another class for the property takes one or the other.
        let unsettled = &page.tree.nodes[page.node(winner.element)].element.unsettled_classes;
        let is_unsettled = |simple: &Simple| matches!(simple, Simple::Class(name, _) if unsettled.iter().any(|it| it.name == **name));
        let is_alternative = |other: &Contender| {
            page.selector(&other.candidate).is_some_and(|it| it.subject().iter().any(is_unsettled))
        };
        let cause = page
            .what_would_unmatch(&winner)
            .filter(|_| !contest.conditional.iter().any(is_alternative))?;
        let source = line_to_edit(page, &winner, self.generated);
        Some(Entry {
            when: Some(format!("{cause}, and then no rule sets it")),
            ..Entry::new("revert", "", winner.precedence.specificity, source)
        })
    }

    fn confidence(&self, winner: &Candidate) -> Confidence {
        let page = &self.evaluation.page;
        let has_the_selector = winner.element == page.subject()
            && winner.hit.is_some_and(|hit| {
                page.cascade
                    .rule(hit.posting.sheet, hit.posting.rule)
                    .selectors()
                    .contains(self.selector)
            });
        if page.tree.is_whole || has_the_selector {
            Confidence::Certain
        } else {
            Confidence::Likely
        }
    }

    fn winner(&mut self, name: &Name, winner: &Candidate) -> Entry {
        let evaluation = self.evaluation;
        let mut entry = self.entry(name, winner);
        let references = evaluation.references(winner);
        entry.variable_chain = references
            .iter()
            .take(MOST_LINKS)
            .map(|reference| self.link(reference, &entry))
            .collect();
        if references.len() > MOST_LINKS {
            entry.variable_chain.push(format!(
                "and {}",
                prose::count(references.len() - MOST_LINKS, "more variable")
            ));
        }
        self.variables.extend(references.iter().map(|reference| reference.name.to_string()));
        for reference in &references {
            self.warn_of_registrations(&reference.name);
        }
        self.references.extend(references.into_iter().take(MOST_LINKS));

        let resolved = evaluation.resolve(winner);
        self.warn(winner, &resolved);
        if let Name::Standard(longhand) = name
            && !longhand.is_shorthand()
            && evaluation.page.tree.is_whole
            && resolved.inherits(*longhand)
        {
            entry.inherited_value = evaluation
                .decisive(winner.element, name)
                .map(|(_, resolved)| resolved.text().to_owned());
        }
        entry
    }

    /// One string of a `variableChain`. The file is left out where it is the winner's.
    fn link(&self, Reference { name, element, definition }: &Reference, winner: &Entry) -> String {
        let page = &self.evaluation.page;
        let Some(definition) = definition else {
            return match self.evaluation.variable(*element, name) {
                Ok(initial) => format!("{name}: {initial} (@property)"),
                Err(_) => format!("{name}: not set"),
            };
        };
        let declaration = page.declaration(definition);
        let source = declaration.source();
        let place = if source.file == winner.source.file {
            format!("line {}", source.line)
        } else {
            source.to_string()
        };
        format!(
            "{name}: {} ({}, {place})",
            excerpt(declaration.value()),
            page.selector_text(definition)
        )
    }

    fn warn_of_registrations(&mut self, variable: &str) {
        let page = &self.evaluation.page;
        for (rule, media) in page.cascade.registry.unsettled(variable, &page.environment) {
            self.warnings.insert(format!(
                "`{variable}` may have another value under `{}`, where `@property` registers it ({}).",
                media.join(" "),
                rule.source
            ));
        }
    }

    fn warn(&mut self, winner: &Candidate, resolved: &Resolved) {
        let declaration = self.evaluation.page.declaration(winner);
        let name = declaration.name();
        if !declaration.source().is_installed()
            && self.evaluation.page.cascade.copies_of(declaration) > 0
        {
            self.shared_lines.insert(declaration.source().to_string());
        }
        match (&resolved.value, &resolved.rejected) {
            (Err(failure @ Failure::TooLarge), _) => {
                let message = format!(
                    "`{name}` was not resolved: {failure}. Look for variables that repeat one another."
                );
                self.diagnostics
                    .push(Diagnostic::of(Code::TooLarge, message).at(declaration.source()));
            }
            (Err(_), _) if declaration.is_custom() => {}
            (Err(failure), _) => {
                _ = self.warnings.insert(format!("`{name}` is `unset`: {failure}."));
            }
            (_, Some(text)) => {
                _ = self.warnings.insert(format!(
                    "`{name}` is `unset`: its variables give `{}`, which is invalid.",
                    excerpt(text)
                ));
            }
            _ => self.warnings.extend(
                resolved
                    .unknown
                    .iter()
                    .map(|call| format!("Only a browser knows `{}` in `{name}`.", excerpt(call))),
            ),
        }
    }

    fn conditional(&mut self, name: &Name, ways: &[&Contender]) -> Entry {
        let (evaluation, candidate) = (self.evaluation, &ways[0].candidate);
        let mut entry = self.entry(name, candidate);
        let whens: IndexSet<String> = ways.iter().map(|way| evaluation.page.when(way)).collect();
        let when = Vec::from_iter(whens).join(", or ");
        entry.when = Some(
            entry
                .inherited_from
                .as_ref()
                .map_or_else(|| when.clone(), |ancestor| format!("{when}, on {ancestor}")),
        );
        entry.conditions.retain(|condition| !when.contains(condition));

        // What brings the declaration in may change its variables too.
        let references = evaluation.references(candidate);
        let is_steady = |reference: &Reference| evaluation.rivals(reference).is_empty();
        if (!candidate.verdict().holds() || !ways[0].layer_reversals.is_empty())
            && (references.len() > MOST_LINKS || !references.iter().all(is_steady))
        {
            entry.resolved_value = None;
        }
        self.variables.extend(references.iter().map(|reference| reference.name.to_string()));
        entry
    }

    /// A candidate as it bears on a property.
    pub(super) fn entry(&self, name: &Name, candidate: &Candidate) -> Entry {
        let page = &self.evaluation.page;
        let declaration = page.declaration(candidate);
        let mut entry = describe(
            declaration,
            name,
            page.selector_text(candidate),
            candidate.precedence.specificity,
        );
        if candidate.hit.is_some() {
            locate(&mut entry, page.cascade, candidate.position());
        }
        entry.written_at = written_at(page, candidate, self.generated);
        entry.resolved_value =
            self.value_for(name, candidate).filter(|resolved| *resolved != entry.value);
        entry.inherited_from =
            (candidate.element != page.subject()).then(|| page.describe(candidate.element));
        entry
    }

    /// The value that a candidate gives a property, unless it sets only a part of that shorthand.
    pub(super) fn value_for(&self, name: &Name, candidate: &Candidate) -> Option<String> {
        let evaluation = self.evaluation;
        let text = |resolved: Resolved| {
            (resolved.value != Err(Failure::TooLarge)).then(|| resolved.text().to_owned())
        };
        match (name, evaluation.page.declaration(candidate).property) {
            (&Name::Standard(asked), Some(written)) if asked.is_shorthand() => {
                let whole = text(evaluation.substituted(candidate))?;
                let physical = |longhand| evaluation.physical(candidate.element, longhand);
                if asked == written {
                    Some(whole)
                } else {
                    part_of(asked, written, &whole, physical)
                }
            }
            _ => text(evaluation.resolve(candidate)),
        }
    }
}

/// What the value of one shorthand gives another whose longhands it all sets: `red` to `border-color` for `border: solid red`.
pub fn part_of(
    asked: Property,
    written: Property,
    whole: &str,
    physical: impl Fn(Property) -> Property,
) -> Option<String> {
    let set = value::expand(written, whole)?;
    let given = |longhand: Property| {
        Some(set.iter().rfind(|(other, _)| physical(*other) == physical(longhand))?.1.as_str())
    };
    let parts: Vec<&str> =
        asked.longhands().iter().map(|longhand| given(*longhand)).collect::<Option<_>>()?;
    let means_the_same = |text: &String| {
        value::expand(asked, text).is_some_and(|own| own.iter().map(|(_, part)| part).eq(&parts))
    };
    [parts.first()?.to_string(), whole.to_owned(), parts.join(" ")].into_iter().find(means_the_same)
}

/// What an entry says of the declaration itself, under the name that was asked for.
pub(super) fn describe(
    declaration: &Declaration,
    name: &Name,
    selector: String,
    specificity: crate::Specificity,
) -> Entry {
    let mut entry =
        Entry::new(declaration.value(), selector, specificity, declaration.source().clone());
    entry.important = declaration.is_important();
    let written = (declaration.name() != name.as_str()).then(|| declaration.name().to_owned());
    if declaration.property.is_some_and(Property::is_shorthand) {
        entry.shorthand = written;
    } else {
        entry.property = written;
    }
    entry
}

/// Adds the layer and the conditions of a declaration's rule.
pub(super) fn locate(entry: &mut Entry, cascade: &Cascade, Position { sheet, rule, .. }: Position) {
    entry.layer = cascade.layers.name(cascade.layer(sheet, rule));
    entry.conditions = cascade.groups(sheet, rule).map(|group| group.text.clone()).collect();
    entry.conditions.reverse();
}

/// The class in a template that brings a declaration, if that is `generated`.
pub(super) fn utility_of<'p>(
    page: &'p Page<'_>,
    candidate: &Candidate,
    generated: &[Location],
) -> Option<&'p WrittenClass> {
    let selector = page
        .selector(candidate)
        .filter(|_| generated.contains(page.declaration(candidate).source()))?;
    // A utility's own class is the longest that its selector has: `.group` is beside `.group-hover\:flex`.
    let mut own: Option<&str> = None;
    selector.walk(&mut |simple| {
        if let Simple::Class(name, _) = simple {
            own = own.filter(|it| it.len() >= name.len()).or(Some(name));
        }
    });
    let notes = page
        .tree
        .lineage(page.node(candidate.element))
        .filter_map(|node| page.tree.nodes[node].notes.as_ref());
    notes.flat_map(|notes| &notes.classes).find(|it| Some(it.class.name.as_str()) == own)
}

/// Where a declaration comes from: the template that brings it, or else its stylesheet.
pub(super) fn line_to_edit(
    page: &Page<'_>,
    candidate: &Candidate,
    generated: &[Location],
) -> Location {
    written_at(page, candidate, generated)
        .unwrap_or_else(|| page.declaration(candidate).source().clone())
}

/// The line of the template that brings a utility or a `style` attribute.
fn written_at(page: &Page<'_>, candidate: &Candidate, generated: &[Location]) -> Option<Location> {
    match candidate.hit {
        Some(_) => Some(utility_of(page, candidate, generated)?.source.clone()),
        None => page.tree.is_of_application().then(|| page.declaration(candidate).source().clone()),
    }
}
