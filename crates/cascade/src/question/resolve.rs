//! Which declarations apply to an element, and which could.

use indexmap::IndexMap;
use stylescope_project::doubt::{Reach, Target};
use stylescope_project::{Code, Diagnostic};

use super::gate::Gate;
use super::report::Reporter;
use super::{advice, computed, places, property_named, related};
use crate::answer::{Confidence, Outcome, Resolution};
use crate::cascade::{Cascade, Name, Position};
use crate::element::Tree;
use crate::property::Property;
use crate::query::Query;
use crate::style::{Contest, Evaluation};
use crate::value::WideKeyword;

impl Cascade {
    /// The winner, the losers and the conditional declarations of some properties of an element, or of all if none is named.
    pub fn resolve(&self, query: &Query, properties: &[&str]) -> Result<Resolution, Diagnostic> {
        if query.has_styles() {
            let mut query = query.clone();
            return query
                .move_styles_after(self, |_| false)
                .as_ref()
                .unwrap_or(self)
                .resolve(&query, properties);
        }
        let asked = properties.iter().map(|text| Ok(((*text).to_owned(), property_named(text)?)));
        let asked: IndexMap<String, Name> = asked.collect::<Result<_, Diagnostic>>()?;
        let evaluation = Evaluation::new(self, query)?;
        let longhands = asked.values().flat_map(Name::longhands);
        let longhands: Vec<Property> = longhands
            .filter_map(|name| if let Name::Standard(it) = name { Some(it) } else { None })
            .collect();
        let groups = evaluation.alike_places((!asked.is_empty()).then_some(&longhands));
        let at = |node: usize| resolve_at(&evaluation.of_node(node), query, &asked);
        Ok(places::merged(&evaluation.page.tree, &groups, at))
    }
}

fn resolve_at(
    evaluation: &Evaluation<'_>,
    query: &Query,
    asked: &IndexMap<String, Name>,
) -> Resolution {
    let (cascade, tree) = (evaluation.page.cascade, &evaluation.page.tree);
    let doubts = query
        .doubts
        .clone()
        .with(cascade.diagnostics().iter().cloned().chain(unknown_direction(tree)));
    let (mut reporter, mut gate) =
        (Reporter::new(evaluation, &query.selector), Gate::new(evaluation, &doubts));
    reporter.generated = &query.generated;
    let properties = if asked.is_empty() {
        everything(&mut reporter, &mut gate)
    } else {
        asked
            .iter()
            .filter_map(|(text, name)| {
                Some((text.clone(), by_name(&mut reporter, &mut gate, name)?))
            })
            .collect()
    };
    reporter.variables.extend(
        properties.keys().chain(asked.keys()).filter(|name| name.starts_with("--")).cloned(),
    );
    let mut resolution = Resolution { properties, ..Resolution::default() };
    computed::add_to(&mut resolution, evaluation, &mut gate, asked);
    if !tree.is_of_application() {
        (resolution.related, resolution.more_related) = related::find(&reporter, asked);
    }
    let doubts = gate.into_doubts();
    resolution.summary = advice::summary(&reporter, asked, &resolution, !doubts.is_empty());
    resolution.agent_note = advice::note(&reporter, asked, &resolution, &query.generated);
    resolution.variables = reporter.variables.into_iter().collect();
    resolution.diagnostics = doubts.with(reporter.diagnostics).into_diagnostics();
    resolution
}

fn unknown_direction(tree: &Tree) -> Option<Diagnostic> {
    let message = "`dir=\"auto\"` is taken as left to right. Right-to-left text would swap the logical properties and `:dir()`.";
    let direction =
        tree.lineage(tree.subject).find_map(|node| tree.nodes[node].element.attribute("dir"))?;
    let sided = [
        "border*",
        "clear",
        "direction",
        "float",
        "inset",
        "margin",
        "padding",
        "scroll-*",
        "text-align",
    ];
    let reach = Reach::properties(Target::Subject, sided);
    direction
        .eq_ignore_ascii_case("auto")
        .then(|| Diagnostic::of(Code::NotModelled, message).reaching(reach))
}

/// The outcome of a property that was asked for, unless it is certain that nothing sets it.
fn by_name(
    reporter: &mut Reporter<'_, '_>,
    gate: &mut Gate<'_, '_>,
    name: &Name,
) -> Option<Outcome> {
    let with_contest = |longhand: Name| {
        let contest = contest(reporter.evaluation, &longhand);
        (longhand, contest)
    };
    let contests: IndexMap<Name, Contest> =
        name.longhands().into_iter().map(with_contest).collect();
    let first = contests.first()?.1;
    let is_whole = contests.values().all(|contest| winning(contest) == winning(first))
        && first.winner.is_none_or(|winner| {
            contests.len() == 1 || reporter.value_for(name, &winner).is_some()
        });
    let set: Vec<&Contest> = contests.values().filter(|contest| is_set(contest)).collect();
    let mut outcome = if is_whole {
        reporter.outcome(name, &set)
    } else {
        let longhands = grouped(reporter, gate, &contests);
        let sure =
            longhands.values().map(|it| it.confidence).filter(|it| *it > Confidence::Possible);
        let confidence = sure.min().unwrap_or(Confidence::Possible);
        Outcome { longhands, ..Outcome::new(confidence) }
    };
    gate.qualify(&mut outcome, &contests);
    (!set.is_empty() || outcome.doubt.is_some()).then_some(outcome)
}

fn everything(
    reporter: &mut Reporter<'_, '_>,
    gate: &mut Gate<'_, '_>,
) -> IndexMap<String, Outcome> {
    let (evaluation, page) = (reporter.evaluation, &reporter.evaluation.page);
    let mut names = evaluation.names(page.subject());
    let ancestors = page.lineage(page.subject()).skip(1).filter(|_| page.tree.is_whole);
    names.extend(
        ancestors
            .flat_map(|ancestor| evaluation.names(ancestor))
            .filter(|name| matches!(name, Name::Standard(longhand) if longhand.is_inherited())),
    );
    let contests = names.into_iter().map(|name| (name.clone(), contest(evaluation, &name)));
    let contests: IndexMap<Name, Contest> = contests.collect();
    let mut outcomes = grouped(reporter, gate, &contests);
    for name in gate.unread_properties() {
        let is_listed = |longhand: &Name| contests.get(longhand).is_some_and(is_set);
        if !outcomes.contains_key(name.as_str()) && !name.longhands().iter().all(is_listed) {
            outcomes
                .extend(by_name(reporter, gate, &name).map(|it| (name.as_str().to_owned(), it)));
        }
    }
    outcomes
}

/// Puts longhands back under the shorthand that wins them all. Those with no winner go under what could win them.
fn grouped(
    reporter: &mut Reporter<'_, '_>,
    gate: &mut Gate<'_, '_>,
    contests: &IndexMap<Name, Contest>,
) -> IndexMap<String, Outcome> {
    let (evaluation, page) = (reporter.evaluation, &reporter.evaluation.page);
    let mut groups: IndexMap<Name, Vec<(&Name, &Contest)>> = IndexMap::new();
    for (name, contest) in contests.iter().filter(|(_, contest)| is_set(contest)) {
        let leader = contest
            .winner
            .or_else(|| contest.conditional.first().map(|contender| contender.candidate));
        let shorthand = leader.and_then(|leader| {
            let shorthand =
                page.declaration(&leader).property.filter(|property| property.is_shorthand())?;
            let is_won = |longhand: &Property| {
                contests
                    .get(&Name::Standard(evaluation.physical(leader.element, *longhand)))
                    .is_some_and(|other| is_set(other) && winning(other) == winning(contest))
            };
            // `all` stands for whatever it does win: its longhands would be hundreds.
            let is_whole = contest.winner.is_none()
                || shorthand.name() == "all"
                || shorthand.longhands().iter().all(is_won);
            is_whole.then_some(Name::Standard(shorthand))
        });
        groups.entry(shorthand.unwrap_or_else(|| name.clone())).or_default().push((name, contest));
    }
    let is_won = |contests: &[(&Name, &Contest)]| {
        contests.iter().any(|(_, contest)| contest.winner.is_some())
    };
    groups.sort_by_cached_key(|name, contests| {
        // The others are exceptions to `all`, so they follow it.
        let text = name.as_str();
        (matches!(name, Name::Custom(_)), !is_won(contests), text != "all", text.to_owned())
    });
    let report = |(name, members): (Name, Vec<(&Name, &Contest)>)| {
        let contests: Vec<&Contest> = members.iter().map(|(_, contest)| *contest).collect();
        let mut outcome = reporter.outcome(&name, &contests);
        gate.qualify(&mut outcome, members);
        (name.as_str().to_owned(), outcome)
    };
    groups.into_iter().map(report).collect()
}

fn is_set(contest: &Contest) -> bool {
    contest.winner.is_some() || !contest.conditional.is_empty() || !contest.overridden.is_empty()
}

fn winning(contest: &Contest) -> Option<(usize, Position)> {
    contest.winner.map(|winner| (winner.element, winner.position()))
}

/// The subject's own contest, carried on to its ancestors if it has no winner and inherits.
///
/// Without markup, any number of unknown ancestors may come between the element and the body, so
/// only a variable is followed that far.
fn contest(evaluation: &Evaluation<'_>, name: &Name) -> Contest {
    let page = &evaluation.page;
    let mut element = page.subject();
    let mut contest = page.contest(&evaluation.ranked(element, name));
    let mut is_open = contest.winner.is_none() && evaluation.inherits_from_parent(element, name);
    let is_followed =
        |parent: &usize| matches!(name, Name::Custom(_)) || !page.tree.nodes[*parent].is_implied;
    while let Some(parent) = page.parent(element).filter(|parent| is_open && is_followed(parent)) {
        element = parent;
        let mut above = page.contest(&evaluation.ranked(element, name));
        contest.conditional.append(&mut above.conditional);
        is_open = match above.winner {
            Some(winner) => {
                (contest.winner, contest.overridden) = (above.winner, above.overridden);
                contest.may_lapse = above.may_lapse;
                matches!(
                    WideKeyword::parse(page.declaration(&winner).value()),
                    Some(WideKeyword::Inherit | WideKeyword::Unset)
                )
            }
            None => evaluation.inherits_from_parent(element, name),
        };
    }
    contest
}
