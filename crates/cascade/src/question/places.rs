//! One answer for an element that is rendered at several places.

use indexmap::{IndexMap, IndexSet};
use stylescope_project::doubt::{Doubt, Reach, Target};
use stylescope_project::{Code, Diagnostic};

use super::prose::{count, some};
use crate::answer::{Confidence, Entry, Outcome, Resolution};
use crate::element::Tree;

/// The most groups of places that are evaluated.
const MOST_GROUPS: usize = 96;
/// The most conditional entries that a property of an application's element lists.
const MOST_ENTRIES: usize = 3;

/// The answer for the largest of some `groups` of places, with what differs at the others as conditions.
pub(super) fn merged(
    tree: &Tree,
    groups: &[Vec<usize>],
    resolve: impl Fn(usize) -> Resolution,
) -> Resolution {
    let mut whole = resolve(groups[0][0]);
    if !tree.is_of_application() {
        return whole;
    }
    let mut varying = IndexSet::new();
    for group in groups.iter().take(MOST_GROUPS).skip(1) {
        let place = &tree.nodes[group[0]].place;
        let mut other = resolve(group[0]);
        let names: IndexSet<String> = (whole.properties.keys().chain(other.properties.keys()))
            .chain(whole.computed.keys().chain(other.computed.keys()))
            .cloned()
            .collect();
        for name in names {
            let (own, theirs) = (whole.computed.get(&name).cloned(), other.computed.get(&name));
            let is_alike = own.is_some() && own.as_ref() == theirs;
            let is_listed = add_outcome(
                &mut whole.properties,
                &name,
                other.properties.swap_remove(&name),
                is_alike,
                place,
            );
            let unless = match theirs {
                _ if own.is_none() || is_listed => None,
                Some(value) if !is_alike => Some(format!("It is `{value}` {place}.")),
                None => Some(format!("It is not known {place}.")),
                Some(_) => other.computed_if.swap_remove(&name),
            };
            varying.extend((is_listed || own.as_ref() != theirs).then(|| format!("`{name}`")));
            if let Some(unless) = unless {
                whole.computed_if.entry(name).or_insert(unless);
            }
        }
        whole.variables.extend(other.variables);
        whole.diagnostics.extend(other.diagnostics);
    }
    if !varying.is_empty() {
        let (places, varying) = (count(tree.places.len(), "place"), some(varying, 3));
        whole.summary = format!(
            "{} That is at most of its {places}; {varying} may differ at others.",
            whole.summary
        );
    }
    if groups.len() > MOST_GROUPS {
        let message = format!(
            "The element is rendered in {} different ways, of which {MOST_GROUPS} were evaluated. Ask about one use of its component.",
            groups.len()
        );
        let doubt = Diagnostic::of(Code::TooLarge, message)
            .reaching(Reach::properties(Target::Subject, ["*"]));
        let sentence = Doubt::of(&doubt).map(Doubt::sentence).unwrap_or_default();
        whole.properties.values_mut().for_each(|outcome| doubting(outcome, sentence.clone()));
        whole
            .computed_if
            .extend(whole.computed.keys().map(|name| (name.clone(), sentence.clone())));
        whole.diagnostics.push(doubt);
    }
    whole.properties.values_mut().for_each(shorten);
    let is_settled = |name: &String| {
        whole.properties.get(name).is_none_or(|it| it.conditional.is_empty() && it.doubt.is_none())
    };
    whole.computed_if.retain(|name, _| is_settled(name));
    Diagnostic::dedup(&mut whole.diagnostics);
    whole
}

fn doubting(outcome: &mut Outcome, sentence: String) {
    outcome.confidence = Confidence::Possible;
    outcome.doubt.get_or_insert(sentence);
}

/// Adds what another place has for a property, and says whether that gave it a `conditional` winner.
fn add_outcome(
    outcomes: &mut IndexMap<String, Outcome>,
    name: &str,
    other: Option<Outcome>,
    is_alike: bool,
    place: &str,
) -> bool {
    let own_winner = outcomes.get(name).and_then(|it| it.winner.clone());
    let Some(other) = other else {
        // Where nothing sets it, it is as `revert` leaves it.
        let unset = own_winner.filter(|_| !is_alike).map(|winner| Entry {
            when: Some(format!("{place}, where no rule sets it")),
            ..Entry::new(
                "revert",
                "",
                winner.specificity,
                winner.written_at.unwrap_or(winner.source),
            )
        });
        return unset
            .zip(outcomes.get_mut(name))
            .map(|(unset, own)| add_entry(own, unset))
            .is_some();
    };
    let is_same = |winner: &Entry| {
        is_alike || own_winner.as_ref().is_some_and(|own| is_one_declaration(own, winner))
    };
    let parts = other.longhands.values();
    let winners: Vec<Entry> = other
        .winner
        .iter()
        .chain(parts.filter_map(|it| it.winner.as_ref()))
        .filter(|it| !is_same(it))
        .cloned()
        .collect();
    if winners.is_empty() && other.conditional.is_empty() && other.doubt.is_none() {
        return false;
    }
    let own = outcomes.entry(name.to_owned()).or_insert_with(|| Outcome::new(Confidence::Possible));
    let is_listed = !winners.is_empty();
    for winner in winners {
        add_entry(
            own,
            Entry { when: Some(place.to_owned()), variable_chain: Vec::new(), ..winner },
        );
    }
    for entry in other.conditional {
        let when = entry.when.as_ref().map(|when| format!("{when}, {place}"));
        add_entry(own, Entry { when, ..entry });
    }
    if let Some(sentence) = other.doubt {
        doubting(own, sentence);
    }
    is_listed
}

fn is_one_declaration(one: &Entry, other: &Entry) -> bool {
    (&one.selector, &one.value, &one.source) == (&other.selector, &other.value, &other.source)
}

fn add_entry(outcome: &mut Outcome, entry: Entry) {
    if !outcome.conditional.iter().any(|known| is_one_declaration(known, &entry)) {
        outcome.conditional.push(entry);
    }
}

/// Keeps an answer short. What is left out is a doubt.
fn shorten(outcome: &mut Outcome) {
    if outcome.conditional.len() > MOST_ENTRIES + 1 {
        let others = count(outcome.conditional.len() - MOST_ENTRIES, "more declaration");
        outcome.conditional.truncate(MOST_ENTRIES);
        doubting(
            outcome,
            format!(
                "{others} could win. Settle some with `props` or `environment`, or ask about one use."
            ),
        );
    }
}
