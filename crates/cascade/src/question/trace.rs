//! Every declaration of one property, and where they compete.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use stylescope_project::{Diagnostic, suggest};

use super::property_named;
use super::prose::count;
use super::report::{self, Reporter};
use crate::answer::Entry;
use crate::cascade::{Cascade, IndexedSelector, Name, Position};
use crate::condition::Environment;
use crate::property::{Flow, Property};
use crate::query::Query;
use crate::selector::Selector;
use crate::sheet::excerpt;
use crate::style::{ByRarestClass, Candidate, Evaluation, RuleMatch, SharedRoot};
use crate::value;

/// The answer of [`Cascade::trace`].
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Trace {
    /// The answer in a sentence.
    pub summary: String,
    /// What to edit, and what to beware of.
    pub agent_note: String,
    /// The occurrences on all pages.
    pub total: usize,
    /// One page of the valid declarations that set the property, in order.
    pub occurrences: Vec<Entry>,
    /// Where the next page starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The contests on the minimal elements of this page's selectors.
    pub competing_groups: Vec<CompetingGroup>,
    /// What was left out of the sheets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// Occurrences that apply to one element.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CompetingGroup {
    /// Their selectors, in order.
    pub selectors: Vec<String>,
    /// The longhand that they compete for, where a shorthand was traced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longhand: Option<String>,
    /// The one that applies.
    pub winner: Entry,
    /// The others, strongest first.
    pub overridden: Vec<Entry>,
}

/// The declarations of one property, by their sheet and rule.
struct Occurrences<'c> {
    cascade: &'c Cascade,
    name: Name,
    by_rule: FxHashMap<(usize, usize), Vec<usize>>,
}

impl Cascade {
    /// The declarations that set a property, through shorthands and logical twins too. A query keeps
    /// those that can apply to its element, and `page` is the stretch of them to return.
    pub fn trace(
        &self,
        property: &str,
        query: Option<&Query>,
        page: Range<usize>,
    ) -> Result<Trace, Diagnostic> {
        let name = property_named(property)?;
        let mut positions = self.setters(&name);
        let mut all = Occurrences { cascade: self, name, by_rule: FxHashMap::default() };
        for position in &positions {
            all.by_rule.entry((position.sheet, position.rule)).or_default().push(position.index);
        }
        let evaluation = query.map(|query| Evaluation::new(self, query)).transpose()?;
        let applying = evaluation.as_ref().map(|evaluation| {
            let is_occurrence =
                |it: IndexedSelector| all.by_rule.contains_key(&(it.sheet, it.rule));
            all.on(evaluation, evaluation.page.hits_among(evaluation.page.subject(), is_occurrence))
        });
        if let Some(applying) = &applying {
            let applying: FxHashSet<Position> = applying.iter().map(Candidate::position).collect();
            positions.retain(|position| applying.contains(position));
        }
        let total = positions.len();
        let shown = &positions[page.start.min(total)..page.end.clamp(page.start.min(total), total)];

        let (occurrences, competing_groups): (Vec<Entry>, Vec<CompetingGroup>) =
            match (query, &evaluation, &applying) {
                (Some(query), Some(evaluation), Some(applying)) => {
                    let reporter = Reporter::new(evaluation, &query.selector);
                    let entries = shown
                        .iter()
                        .filter_map(|position| all.entry_on(&reporter, applying, *position));
                    (entries.collect(), all.group(&reporter, applying).into_iter().collect())
                }
                _ => {
                    (shown.iter().map(|position| all.entry(*position)).collect(), all.groups(shown))
                }
            };
        Ok(Trace {
            summary: all.summary(&positions, query),
            agent_note: [Some(all.note(total, &competing_groups)), self.animating(&all.name)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" "),
            total,
            next_offset: Some(page.start.saturating_add(occurrences.len()))
                .filter(|next| *next < total),
            occurrences,
            competing_groups,
            diagnostics: self.diagnostics().to_vec(),
        })
    }

    /// The valid declarations that set a property, or a part of it, in either direction of text.
    fn setters(&self, name: &Name) -> Vec<Position> {
        let mut positions: Vec<Position> = match name {
            Name::Custom(_) => self.declarations_of(name).to_vec(),
            Name::Standard(asked) => {
                let flows = [Flow::default(), Flow::new("", "rtl")];
                let meets = |twin: &Property, longhand: &Property| {
                    flows.iter().any(|flow| twin.physical(*flow) == longhand.physical(*flow))
                };
                let wanted: FxHashSet<Property> = asked
                    .longhands()
                    .iter()
                    .flat_map(|longhand| {
                        longhand.logical_group().filter(|twin| meets(twin, longhand))
                    })
                    .collect();
                let sets = |written: &Name| matches!(written, Name::Standard(written) if written.longhands().iter().any(|each| wanted.contains(each)));
                self.by_name()
                    .iter()
                    .filter(|(written, _)| sets(written))
                    .flat_map(|(_, positions)| positions)
                    .copied()
                    .collect()
            }
        };
        positions.retain(|position| self.declaration(*position).is_valid());
        positions.sort_unstable();
        positions
    }
}

impl Occurrences<'_> {
    /// An occurrence with no element in view: all its selectors, and the greatest of their specificities.
    fn entry(&self, position: Position) -> Entry {
        let (declaration, selectors) = (
            self.cascade.declaration(position),
            self.cascade.rule(position.sheet, position.rule).selectors(),
        );
        let specificity = selectors.iter().map(Selector::specificity).max().unwrap_or_default();
        let list = selectors.iter().map(Selector::text).collect::<Vec<_>>().join(", ");
        let mut entry = report::describe(declaration, &self.name, list, specificity);
        report::locate(&mut entry, self.cascade, position);
        if let (&Name::Standard(asked), Some(written)) =
            (&self.name, declaration.property.filter(|written| written.is_shorthand()))
        {
            let own = report::part_of(asked, written, declaration.value(), |longhand| {
                longhand.physical(Flow::default())
            });
            entry.resolved_value = own.filter(|own| asked != written && *own != entry.value);
        }
        entry
    }

    fn entry_on(
        &self,
        reporter: &Reporter<'_, '_>,
        applying: &[Candidate],
        position: Position,
    ) -> Option<Entry> {
        let ways = applying.iter().filter(|candidate| candidate.position() == position);
        let candidate =
            ways.max_by_key(|candidate| (candidate.verdict().holds(), candidate.precedence))?;
        let mut entry = reporter.entry(&self.name, candidate);
        if let Some(hit) = candidate.hit.filter(|hit| !hit.verdict.holds()) {
            entry.when = Some(reporter.evaluation.page.needs(candidate.element, hit).join(" and "));
            entry.resolved_value.take_if(|_| value::has_substitution(&entry.value));
        }
        Some(entry)
    }

    /// The occurrences in some `hits` on an evaluation's subject, strongest first, once for each longhand that they set.
    fn on(&self, evaluation: &Evaluation<'_>, hits: Vec<RuleMatch>) -> Vec<Candidate> {
        let (page, subject) = (&evaluation.page, evaluation.page.subject());
        let wanted: Vec<Property> = match self.name {
            Name::Standard(asked) => asked
                .longhands()
                .iter()
                .map(|longhand| evaluation.physical(subject, *longhand))
                .collect(),
            Name::Custom(_) => Vec::new(),
        };
        let indices = |posting: IndexedSelector| self.by_rule.get(&(posting.sheet, posting.rule));
        let mut candidates = Vec::new();
        for hit in hits {
            for candidate in indices(hit.posting)
                .into_iter()
                .flatten()
                .map(|index| page.candidate(subject, hit, *index))
            {
                let Some(written) = page.declaration(&candidate).property else {
                    candidates.push(candidate);
                    continue;
                };
                let longhands = written
                    .longhands()
                    .iter()
                    .filter(|longhand| wanted.contains(&evaluation.physical(subject, **longhand)));
                candidates.extend(
                    longhands.map(|longhand| Candidate { longhand: Some(*longhand), ..candidate }),
                );
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.precedence));
        candidates
    }

    fn groups(&self, shown: &[Position]) -> Vec<CompetingGroup> {
        let selectors = shown
            .iter()
            .flat_map(|position| self.cascade.rule(position.sheet, position.rule).selectors());
        let shared_root = SharedRoot::new(self.cascade, &Environment::default()).ok();
        let (mut tried, mut found) = (FxHashSet::default(), FxHashSet::default());
        let index = ByRarestClass::new(
            self.cascade,
            self.cascade.postings().filter(|it| self.by_rule.contains_key(&(it.sheet, it.rule))),
        );
        let group_of = |selector: &Selector| {
            let evaluation = shared_root.as_ref()?.evaluate(selector)?;
            let mut applying = self.on(&evaluation, index.hits_that_may_hold(&evaluation.page));
            applying.retain(|candidate| candidate.verdict().holds());
            let is_new = found.insert(applying.iter().map(Candidate::position).collect::<Vec<_>>());
            is_new.then(|| self.group(&Reporter::new(&evaluation, selector), &applying))?
        };
        selectors
            .filter(|selector| tried.insert((selector.text(), selector.specificity())))
            .filter_map(group_of)
            .collect()
    }

    /// The strongest occurrence that beats another, and those that it beats. Parts of a shorthand do not compete.
    fn group(&self, reporter: &Reporter<'_, '_>, applying: &[Candidate]) -> Option<CompetingGroup> {
        let (evaluation, page) = (reporter.evaluation, &reporter.evaluation.page);
        let physical = |candidate: &Candidate| {
            candidate.longhand.map(|longhand| evaluation.physical(candidate.element, longhand))
        };
        let longhands: IndexSet<Option<Property>> = applying.iter().map(physical).collect();
        let contests = longhands.into_iter().map(|longhand| {
            page.contest(
                &applying
                    .iter()
                    .filter(|each| physical(each) == longhand)
                    .copied()
                    .collect::<Vec<_>>(),
            )
        });
        let contest = contests.into_iter().find(|contest| !contest.overridden.is_empty())?;
        let winner = contest.winner?;
        let mut members: Vec<&Candidate> =
            contest.overridden.iter().map(|(loser, _)| loser).chain([&winner]).collect();
        members.sort_by_key(|member| member.position());
        Some(CompetingGroup {
            selectors: members
                .iter()
                .map(|member| page.selector_text(member))
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect(),
            longhand: physical(&winner)
                .filter(|_| self.name.longhands().len() > 1)
                .map(|it| it.name().to_owned()),
            winner: reporter.entry(&self.name, &winner),
            overridden: contest
                .overridden
                .iter()
                .map(|(loser, reason)| Entry {
                    reason: Some(*reason),
                    ..reporter.entry(&self.name, loser)
                })
                .collect(),
        })
    }

    fn summary(&self, positions: &[Position], query: Option<&Query>) -> String {
        let declarations = || positions.iter().map(|position| self.cascade.declaration(*position));
        let files: FxHashSet<&str> =
            declarations().map(|declaration| &*declaration.source().file).collect();
        let important = declarations().filter(|declaration| declaration.is_important()).count();
        let reach = query
            .map(|query| format!(" that can apply to `{}`", excerpt(query.selector.text())))
            .unwrap_or_default();
        let name = self.name.as_str();
        if positions.is_empty() {
            return format!("`{name}` has no declaration{reach}.");
        }
        format!(
            "`{name}` has {}{reach}, in {} ({important} !important).",
            count(positions.len(), "declaration"),
            count(files.len(), "file")
        )
    }

    fn note(&self, total: usize, groups: &[CompetingGroup]) -> String {
        if let Name::Custom(name) = &self.name
            && self.by_rule.is_empty()
        {
            let declared =
                self.cascade.by_name().keys().filter(|name| matches!(name, Name::Custom(_)));
            return format!(
                "No sheet sets it.{}",
                suggest::did_you_mean(&suggest::nearest(name, declared.map(Name::as_str)))
            );
        }
        match groups.len() {
            _ if total == 0 => "Add a rule to set it: nothing has to be overridden.".to_owned(),
            0 => "No two of these always apply to one element. Resolve a selector to see which wins under a condition.".to_owned(),
            _ if self.name.longhands().len() > 1 => "In each competing group, the winner decides `longhand`. The others may still set other parts.".to_owned(),
            _ => "In each competing group, edit the winner: the others have no effect on that element.".to_owned(),
        }
    }
}
