//! The gate through which the confidence of every property passes.
//!
//! An unread rule counts as a declaration whose value is unknown. It reaches a value if it could
//! apply wherever that value is decided: on the element, on an ancestor that it inherits from, or
//! in a variable behind it.

use std::cell::LazyCell;

use indexmap::IndexSet;
use stylescope_project::doubt::{Doubt, Doubts, Reach, Target, UnreadRule, matches_pattern};
use stylescope_project::{Code, Diagnostic};

use crate::answer::{Confidence, Outcome};
use crate::cascade::Name;
use crate::property::Property;
use crate::style::{Candidate, Contender, Contest, Evaluation, Rival, Style};

/// A property of one element that a value rests on.
struct Dependence {
    name: Name,
    /// The element that needs it, and then the ancestors through which it comes.
    elements: Vec<usize>,
    /// Whether it also comes through ancestors that nobody has named.
    has_unknown_ancestors: bool,
    /// Whether it is a variable that nothing defines.
    is_undefined: bool,
}

/// Holds the values of one evaluation against some doubts.
pub(super) struct Gate<'e, 'c> {
    evaluation: &'e Evaluation<'c>,
    doubts: &'e Doubts,
    has_guessed_order: bool,
    /// The doubts that have reached something so far.
    reached: IndexSet<Diagnostic>,
}

impl<'e, 'c> Gate<'e, 'c> {
    pub(super) fn new(evaluation: &'e Evaluation<'c>, doubts: &'e Doubts) -> Self {
        let has_guessed_order = evaluation.page.cascade.placed.iter().any(|it| it.guess.is_some());
        Self { evaluation, doubts, has_guessed_order, reached: IndexSet::new() }
    }

    /// Withholds the confidence of an outcome if a doubt reaches one of its contests.
    pub(super) fn qualify<'a>(
        &mut self,
        outcome: &mut Outcome,
        contests: impl IntoIterator<Item = (&'a Name, &'a Contest)>,
    ) {
        let subject = self.evaluation.page.subject();
        let reaching: Vec<Diagnostic> = contests
            .into_iter()
            .flat_map(|(name, contest)| self.reaching(subject, name, contest))
            .collect();
        if let Some(first) = reaching.first().and_then(Doubt::of) {
            (outcome.confidence, outcome.doubt) = (Confidence::Possible, Some(first.sentence()));
        }
        self.reached.extend(reaching);
    }

    /// The properties that unread rules could give the subject, where their names are known.
    pub(super) fn unread_properties(&mut self) -> IndexSet<Name> {
        let (subject, mut names) = (self.evaluation.page.subject(), IndexSet::new());
        for doubt in self.doubts.iter() {
            let rules =
                doubt.reach.rules().iter().filter(|rule| self.selects(&rule.target, subject));
            // Any element may be given any variable, which matters only where something reads it.
            let patterns: Vec<&String> = rules
                .flat_map(|rule| {
                    rule.properties
                        .iter()
                        .filter(|it| rule.target != Target::Any || !it.starts_with("--"))
                })
                .collect();
            if !patterns.is_empty() || *doubt.reach == Reach::Everything {
                self.reached.insert(doubt.diagnostic.clone());
            }
            names.extend(
                patterns.iter().filter(|it| !it.contains('*')).filter_map(|it| Name::parse(it)),
            );
        }
        names
    }

    /// Notes that some doubts have reached the answer.
    pub(super) fn mention(&mut self, doubts: impl IntoIterator<Item = Diagnostic>) {
        self.reached.extend(doubts);
    }

    /// What the answer mentions: the doubts that have reached it, and all that is no doubt.
    pub(super) fn into_doubts(self) -> Doubts {
        self.doubts.clone().reaching(|_| false).with(self.reached)
    }

    /// The doubts that could change a longhand or a custom property of an element.
    pub(super) fn reaching(
        &self,
        element: usize,
        name: &Name,
        contest: &Contest,
    ) -> Vec<Diagnostic> {
        let mut reaching = Vec::new();
        if !self.doubts.is_empty() {
            let dependences = self.dependences(element, name, contest);
            let reaches =
                |doubt: &Doubt<'_>| dependences.iter().any(|it| self.changes(doubt.reach, it));
            reaching.extend(self.doubts.iter().filter(reaches).map(|it| it.diagnostic.clone()));
        }
        if self.evaluation.page.tree.is_of_application() {
            let dependences = self.dependences(element, name, contest);
            reaching.extend(
                dependences
                    .iter()
                    .flat_map(|it| self.unknown_parts(it))
                    .filter(|it| self.doubts.would_keep(it))
                    .cloned(),
            );
        }
        if self.has_guessed_order {
            reaching.extend(self.guesses(contest).filter(|it| self.doubts.would_keep(it)));
        }
        reaching
    }

    fn dependences(&self, element: usize, name: &Name, contest: &Contest) -> Vec<Dependence> {
        let evaluation = self.evaluation;
        let mut all = vec![self.dependence(element, name.clone(), contest.winner.as_ref())];
        let candidates =
            contest.winner.iter().chain(contest.conditional.iter().map(|it| &it.candidate));
        all.extend(candidates.flat_map(|it| evaluation.references(it)).map(|reference| {
            self.dependence(
                reference.element,
                Name::Custom(reference.name),
                reference.definition.as_ref(),
            )
        }));
        all
    }

    /// Where a property of an element is decided, given the declaration that wins among those read.
    fn dependence(&self, element: usize, name: Name, winner: Option<&Candidate>) -> Dependence {
        let (evaluation, page) = (self.evaluation, &self.evaluation.page);
        let is_custom = matches!(name, Name::Custom(_));
        let last = match (winner, &name) {
            (Some(winner), Name::Standard(longhand))
                if evaluation.resolve(winner).inherits(*longhand) =>
            {
                None
            }
            (Some(winner), _) => Some(winner.element),
            (None, _) => (!evaluation.inherits_from_parent(element, &name)).then_some(element),
        };
        // Without markup, an answer makes no claim on what the body passes down, but for variables.
        let is_followed = |other: &usize| {
            is_custom
                || winner.is_some()
                || *other == element
                || !page.tree.nodes[page.node(*other)].is_implied
        };
        let mut elements: Vec<usize> = page.lineage(element).take_while(is_followed).collect();
        elements.truncate(
            elements.iter().position(|it| Some(*it) == last).map_or(usize::MAX, |at| at + 1),
        );
        let is_root = page.parent(element).is_none();
        Dependence {
            has_unknown_ancestors: is_custom
                && !page.tree.is_whole
                && !is_root
                && last != Some(element),
            is_undefined: is_custom && winner.is_none(),
            name,
            elements,
        }
    }

    /// What the templates leave unknown of the elements that a value comes through, where that could change it.
    fn unknown_parts(&self, dependence: &Dependence) -> Vec<&'e Diagnostic> {
        let (page, name) = (&self.evaluation.page, &dependence.name);
        let is_set_by_class = LazyCell::new(|| page.cascade.is_set_by_some_class(name));
        let mut reaching = Vec::new();
        for (at, &element) in dependence.elements.iter().enumerate() {
            let Some(node) = page.tree.nodes.get(element) else { continue };
            let Some(notes) = &node.notes else { continue };
            // What is not even known by its tag may be styled by anything.
            let is_foreign = node.element.tag.is_none() && matches!(name, Name::Standard(_));
            reaching
                .extend(notes.unknown_classes.iter().filter(|_| is_foreign || *is_set_by_class));
            for (properties, doubt) in &notes.unknown_styles {
                let rule = UnreadRule { target: Target::Subject, properties: properties.clone() };
                let is_any_variable = matches!(name, Name::Custom(_)) && properties == &["*"];
                reaching.extend(
                    (self.sets(&rule, element, name)
                        && (!is_any_variable || dependence.is_undefined || *is_set_by_class))
                        .then_some(doubt),
                );
            }
            let passes_on = at + 1 < dependence.elements.len();
            reaching.extend(
                notes.unknown_wrappers.iter().filter(|_| {
                    passes_on && (matches!(name, Name::Standard(_)) || *is_set_by_class)
                }),
            );
        }
        reaching
    }

    fn changes(&self, reach: &Reach, dependence: &Dependence) -> bool {
        let applies = |rule: &UnreadRule| {
            let is_above = dependence.has_unknown_ancestors && rule.target != Target::Subject;
            let mut elements = dependence.elements.iter().copied();
            elements.any(|element| {
                (is_above || self.selects(&rule.target, element))
                    && self.sets(rule, element, &dependence.name)
            })
        };
        match reach {
            Reach::Everything => true,
            Reach::PackageElements => dependence.is_undefined,
            _ => reach.rules().iter().any(applies),
        }
    }

    fn selects(&self, target: &Target, element: usize) -> bool {
        let page = &self.evaluation.page;
        let known = &page.tree.nodes[page.node(element)].element;
        match target {
            Target::Subject => page.node(element) == page.subject_node,
            Target::Class(pattern) => {
                known.classes.iter().any(|it| matches_pattern(pattern, &it.name))
            }
            Target::Id(id) => known.id.as_ref() == Some(id),
            Target::Tag(tag) => known.tag.as_ref() == Some(tag),
            Target::Any => true,
        }
    }

    fn sets(&self, rule: &UnreadRule, element: usize, name: &Name) -> bool {
        let &Name::Standard(longhand) = name else { return rule.names(name.as_str()) };
        let physical = |longhand| self.evaluation.physical(element, longhand);
        sets_longhand(rule, |other| physical(other) == physical(longhand))
    }

    /// A doubt for each sheet that would decide a value, or a variable behind it, if it loaded later.
    fn guesses(&self, contest: &Contest) -> impl Iterator<Item = Diagnostic> {
        let evaluation = self.evaluation;
        let references = contest.winner.iter().flat_map(|winner| evaluation.references(winner));
        let of_variables = references
            .flat_map(|reference| evaluation.rivals(&reference))
            .filter_map(|rival| match rival {
                Rival::Known(contender) => Some(*contender),
                Rival::Elsewhere(..) => None,
            });
        let value = |candidate: &Candidate| evaluation.page.declaration(candidate).value();
        let differs = move |it: &Contender| {
            it.guessed_behind.is_some_and(|winner| value(&winner) != value(&it.candidate))
        };
        contest
            .conditional
            .iter()
            .cloned()
            .chain(of_variables.filter(differs))
            .filter_map(|it| self.guess(&it))
    }

    fn guess(&self, contender: &Contender) -> Option<Diagnostic> {
        let page = &self.evaluation.page;
        let winner = contender.guessed_behind.filter(|_| contender.candidate.verdict().holds())?;
        let [later, earlier] = [&winner, &contender.candidate]
            .map(|it| page.cascade.placed[it.position().sheet].sheet.name());
        let message = format!(
            "`{later}` is taken to load after `{earlier}`, and only that lets it win. Make one selector more specific. Where they are not in different chunks of a build, `entry` or `files` gives the real order."
        );
        let guess = Diagnostic::of(Code::OrderGuessed, message);
        Some(guess.in_file(later))
    }
}

fn sets_longhand(rule: &UnreadRule, is_meant: impl Fn(Property) -> bool) -> bool {
    let sets = |property: Property| property.longhands().iter().any(|it| is_meant(*it));
    rule.properties.iter().filter(|pattern| !pattern.starts_with("--")).any(|pattern| match pattern
        .as_str()
    {
        "*" => true,
        _ if pattern.contains('*') => {
            Property::all().filter(|it| matches_pattern(pattern, it.name())).any(sets)
        }
        name => Property::from_name(name).is_some_and(sets),
    })
}

/// Whether an unread rule could set some part of a property, on whatever element it applies to.
pub fn may_set(rule: &UnreadRule, property: &str) -> bool {
    let Some(property) = Property::from_name(property) else { return rule.names(property) };
    let is_twin = |own: &Property, other: Property| {
        *own == other
            || ((own.is_logical() || other.is_logical())
                && own.logical_group().any(|it| it == other))
    };
    sets_longhand(rule, |other| property.longhands().iter().any(|own| is_twin(own, other)))
}

/// Those of `doubts` that could change one of some `longhands` of a style, and the guesses at an order that could.
pub fn doubts_on(style: &Style<'_>, longhands: &[&str], doubts: &Doubts) -> Vec<Diagnostic> {
    let (evaluation, element) = (&*style.evaluation, style.element);
    let gate = Gate::new(evaluation, doubts);
    if doubts.is_empty() && !gate.has_guessed_order && !evaluation.page.tree.is_of_application() {
        return Vec::new();
    }
    let reaching = |name: Name| {
        let mut contest = evaluation.page.contest(&evaluation.ranked(element, &name));
        // A style is the element as it stands.
        contest.conditional.retain(|it| it.candidate.verdict().holds());
        gate.reaching(element, &name, &contest)
    };
    longhands.iter().filter_map(|name| Name::parse(name)).flat_map(reaching).collect()
}
