//! The computed values that differ between two versions of some elements.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_project::{Diagnostic, Location};

use crate::cascade::{Cascade, Name};
use crate::property::Property;
use crate::query::Query;
use crate::question::computed::Computer;
use crate::question::gate::Gate;
use crate::question::report::written_at;
use crate::sheet::{excerpt, media_of};
use crate::style::{Candidate, Evaluation, Rival, Twins, width_where};
use crate::value::{self, Variable};

/// The longhands of an element on which its others depend.
const OWN_BASES: [&str; 12] = [
    "animation-name",
    "color",
    "color-scheme",
    "direction",
    "display",
    "float",
    "font-family",
    "font-size",
    "line-height",
    "overflow-x",
    "overflow-y",
    "position",
];
/// Those of its parent.
const PARENT_BASES: [&str; 6] =
    ["color-scheme", "direction", "display", "font-size", "font-weight", "line-height"];

/// One longhand of one element that changes.
#[derive(Debug, Clone)]
pub struct Difference {
    /// The element, by its order in both queries.
    pub place: usize,
    /// The physical longhand.
    pub property: &'static str,
    /// The value before, and after.
    pub values: [String; 2],
    /// The condition under which it shows, unless it always does.
    pub when: Option<String>,
    /// A width at which that holds, where other longhands may follow from this one there.
    pub width: Option<f64>,
    /// The line that brings it about.
    pub cause: Option<Location>,
}

struct Side<'e, 'c> {
    evaluation: &'e Evaluation<'c>,
    computer: Computer<'e, 'c>,
    generated: &'e [Location],
}

/// A value that a longhand has under some condition.
struct Alternative {
    value: String,
    /// Its declaration, and the variables behind that.
    behind: Vec<(String, Location)>,
    width: Option<f64>,
}

/// What a comparison may take for granted.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shortcuts<'a> {
    /// The only longhands whose declarations may differ, where that is known.
    pub at_stake: Option<&'a BTreeSet<Property>>,
    /// Whether one element answers for all that match the same rules.
    pub shares_answers: bool,
}

/// What differs between the elements of two queries, place by place. For each, `unlisted` is how many
/// of its nearest ancestors no answer can name, so that what it inherits from them counts as its own.
pub fn differences(
    before: (&Cascade, &Query),
    after: (&Cascade, &Query),
    unlisted: &[usize],
    shortcuts: Shortcuts<'_>,
) -> Result<Vec<Difference>, Diagnostic> {
    let evaluations = [Evaluation::new(before.0, before.1)?, Evaluation::new(after.0, after.1)?];
    let queries = [before.1, after.1];
    let gates = [0, 1].map(|at| Gate::new(&evaluations[at], &queries[at].doubts));
    let sides = [0, 1].map(|at| Side {
        evaluation: &evaluations[at],
        computer: Computer::new(&evaluations[at], &gates[at]),
        generated: &queries[at].generated,
    });
    let mut twins =
        [0, 1].map(|at| Twins::new(&evaluations[at].page, !queries[at].generated.is_empty()));
    let (mut all, mut answers) = (Vec::new(), FxHashMap::default());
    for (place, unlisted) in
        unlisted.iter().enumerate().take_while(|_| !after.1.control.is_cancelled())
    {
        let pair = Pair {
            sides: &sides,
            elements: [0, 1].map(|at| evaluations[at].page.tree.places[place]),
        };
        let kind =
            shortcuts.shares_answers.then(|| [0, 1].map(|at| twins[at].of(pair.elements[at])));
        let own: &Vec<Difference> =
            answers.entry((kind.ok_or(place), unlisted)).or_insert_with(|| {
                let longhands = pair.longhands(*unlisted, shortcuts.at_stake).into_iter();
                longhands.flat_map(|it| pair.differences(place, it, *unlisted == 0)).collect()
            });
        all.extend(own.iter().map(|it| Difference { place, ..it.clone() }));
    }
    Ok(all)
}

/// One element, on both sides.
#[derive(Clone, Copy)]
struct Pair<'s, 'e, 'c> {
    sides: &'s [Side<'e, 'c>; 2],
    elements: [usize; 2],
}

/// The line of the first of some declarations that the `others` lack.
fn first_only(own: &[(String, Location)], others: &[(String, Location)]) -> Option<Location> {
    own.iter()
        .find(|(text, _)| others.iter().all(|(other, _)| other != text))
        .map(|(_, line)| line.clone())
}

fn named(names: &'static [&'static str]) -> impl Iterator<Item = Property> {
    names.iter().filter_map(|name| Property::from_name(name))
}

fn longhands_on(evaluation: &Evaluation<'_>, element: usize) -> impl Iterator<Item = Property> {
    evaluation
        .names(element)
        .into_iter()
        .filter_map(|name| if let Name::Standard(longhand) = name { Some(longhand) } else { None })
}

impl Pair<'_, '_, '_> {
    fn each<T>(&self, read: impl Fn(&Side<'_, '_>, usize) -> T) -> [T; 2] {
        [0, 1].map(|at| read(&self.sides[at], self.elements[at]))
    }

    fn differs<T: PartialEq>(&self, read: impl Fn(&Side<'_, '_>, usize) -> T) -> bool {
        let [before, after] = self.each(read);
        before != after
    }

    fn parent(&self) -> Option<Self> {
        let [before, after] = self.each(|side, element| side.evaluation.page.parent(element));
        Some(Self { elements: [before?, after?], ..*self })
    }

    fn values(&self, longhand: Property) -> [String; 2] {
        self.each(|side, element| side.value(element, longhand))
    }

    /// The longhands that may have changed.
    fn longhands(
        &self,
        unlisted: usize,
        at_stake: Option<&BTreeSet<Property>>,
    ) -> BTreeSet<Property> {
        let set: BTreeSet<Property> = self
            .each(|side, element| longhands_on(side.evaluation, element).collect::<Vec<_>>())
            .concat()
            .into_iter()
            .collect();
        let may_differ = |longhand: &Property| {
            at_stake.is_none_or(|all| longhand.logical_group().any(|it| all.contains(&it)))
        };
        let mut changed: BTreeSet<Property> = set
            .iter()
            .copied()
            .filter(|it| {
                may_differ(it) && self.differs(|side, element| side.declared(element, *it))
            })
            .collect();
        let root = Self { elements: [0, 0], ..*self };
        let has_other_bases = named(&OWN_BASES).any(|it| changed.contains(&it))
            || self.differs(|side, element| {
                side.evaluation.page.tree.nodes[element].element.tag.clone()
            })
            || self.differs(|side, element| {
                side.evaluation.page.tree.nodes[element].element.attributes.clone()
            })
            || self.parent().is_some_and(|parent| {
                named(&PARENT_BASES)
                    .any(|it| parent.differs(|side, element| side.value(element, it)))
            })
            || named(&["font-size"])
                .any(|it| root.differs(|side, element| side.value(element, it)));
        if has_other_bases {
            let of_browser = self.each(|side, element| {
                longhands_on(side.computer.browser(), element).collect::<Vec<_>>()
            });
            changed.extend(set.into_iter().chain(of_browser.concat()).chain(named(&[
                "display",
                "font-size",
                "height",
                "width",
            ])));
        }
        for above in std::iter::successors(self.parent(), Self::parent).take(unlisted) {
            let inherited = above.each(|side, element| {
                longhands_on(side.evaluation, element)
                    .filter(|it| it.is_inherited())
                    .collect::<Vec<_>>()
            });
            changed.extend(inherited.concat());
        }
        changed
    }

    fn differences(
        &self,
        place: usize,
        longhand: Property,
        has_listed_parent: bool,
    ) -> Vec<Difference> {
        let (values, [old, new]) = (
            self.values(longhand),
            self.each(|side, element| side.alternatives(element, longhand)),
        );
        let difference = |values, when, width, cause| Difference {
            place,
            property: longhand.name(),
            values,
            when,
            width,
            cause,
        };
        if values[0] != values[1] {
            let is_inherited = has_listed_parent
                && longhand.is_inherited()
                && self.parent().is_some_and(|parent| parent.values(longhand) == values);
            let follows_color = longhand.name() != "color"
                && named(&["color"]).any(|color| self.values(color) == values);
            let unless = old.keys().chain(new.keys()).next().map(|when| format!("unless {when}"));
            let [one, other] = self.each(|side, element| side.reservation(element, longhand));
            let is_own = !(is_inherited || follows_color);
            return Vec::from_iter(is_own.then(|| {
                difference(values, unless.or(one).or(other), None, self.cause(longhand))
            }));
        }
        let all = |side: &IndexMap<String, Alternative>| {
            side.values()
                .map(|it| it.value.clone())
                .filter(|it| *it != values[0])
                .collect::<Vec<_>>()
        };
        // A condition may only have been worded otherwise.
        if all(&old) == all(&new)
            && old.keys().chain(new.keys()).all(|when| {
                !when.contains('@') || (old.contains_key(when) && new.contains_key(when))
            })
        {
            return Vec::new();
        }
        let conditions = new.keys().chain(old.keys().filter(|when| !new.contains_key(*when)));
        let under = |when: &String| {
            let own =
                [&old, &new].map(|side| side.get(when).map_or(&values[0], |it| &it.value).clone());
            let Alternative { behind, width, .. } = new.get(when).or(old.get(when))?;
            let earlier = old.get(when).map_or(&[][..], |it| &it.behind);
            let cause = first_only(behind, earlier).or_else(|| Some(behind.first()?.1.clone()));
            let width = width.filter(|_| OWN_BASES.contains(&longhand.name()));
            (own[0] != own[1]).then(|| difference(own, Some(when.clone()), width, cause))
        };
        conditions.filter_map(under).collect()
    }

    /// The nearest declaration that has changed, of the longhand itself or of one that it follows.
    fn cause(&self, longhand: Property) -> Option<Location> {
        let lineage = || std::iter::successors(Some(*self), Self::parent);
        let names = [longhand].into_iter().chain(named(&[
            "font-size",
            "display",
            "position",
            "color",
            "color-scheme",
        ]));
        names.into_iter().find_map(|name| {
            lineage()
                .take(if name.is_inherited() { usize::MAX } else { 2 })
                .find_map(|pair| pair.own_cause(name))
        })
    }

    fn own_cause(&self, longhand: Property) -> Option<Location> {
        let [old, new] = self.each(|side, element| side.behind(element, longhand));

        first_only(&new, &old).or_else(|| first_only(&old, &new))
    }
}

impl Side<'_, '_> {
    fn line(&self, candidate: &Candidate) -> Location {
        let page = &self.evaluation.page;
        written_at(page, candidate, self.generated)
            .unwrap_or_else(|| page.declaration(candidate).source().clone())
    }

    /// All that the element's own declarations say of a longhand. While it is the same, only its bases can change the value.
    fn declared(&self, element: usize, longhand: Property) -> Vec<String> {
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
    fn value(&self, element: usize, longhand: Property) -> String {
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
    fn reservation(&self, element: usize, longhand: Property) -> Option<String> {
        match self.computer.longhand(element, longhand).map(|it| it.unless) {
            Some(None) => None,
            Some(Some(unless)) if unless.doubt.is_none() => {
                Some("unless a condition changes what it follows from".to_owned())
            }
            _ => Some("unless what is not known changes it".to_owned()),
        }
    }

    /// The winner, and the variables behind it.
    fn behind(&self, element: usize, longhand: Property) -> Vec<(String, Location)> {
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
    fn alternatives(&self, element: usize, longhand: Property) -> IndexMap<String, Alternative> {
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
        match declaration
            .property
            .zip(candidate.longhand)
            .filter(|(written, _)| written.is_shorthand())
        {
            Some((shorthand, longhand)) => value::longhand_value(shorthand, &whole, longhand),
            None => Some(whole),
        }
    }
}
