//! Computed values: what the winners come to, as Chromium's `computedStyleMap()` has them.

mod absolute;
mod animation;
mod computer;
mod inactive;
mod particular;
mod specified;

use indexmap::IndexMap;

pub(super) use self::computer::Computer;
use super::gate::Gate;
use crate::answer::Resolution;
use crate::cascade::Name;
use crate::style::Evaluation;

/// Adds the computed values of the `asked` properties, or of those that are set, and marks the winners that do nothing.
pub(super) fn add_to<'c>(
    resolution: &mut Resolution,
    evaluation: &Evaluation<'c>,
    gate: &mut Gate<'_, 'c>,
    asked: &IndexMap<String, Name>,
) {
    let is_set = |name: &&String| resolution.properties[*name].winner.is_some() && *name != "all";
    let set = resolution
        .properties
        .keys()
        .filter(is_set)
        .filter_map(|text| Some((text.clone(), Name::parse(text)?)));
    let names: Vec<(String, Name)> =
        if asked.is_empty() { set.collect() } else { asked.clone().into_iter().collect() };
    let (computer, subject) = (Computer::new(evaluation, gate), evaluation.page.subject());
    let mut doubts = Vec::new();
    for (text, name) in names {
        let mut outcome = resolution.properties.get_mut(&text);
        if let (Some(winner), Name::Standard(property)) =
            (outcome.as_mut().and_then(|it| it.winner.as_mut()), &name)
            && winner.inherited_from.is_none()
        {
            winner.inactive = computer.why_inactive(subject, *property);
        }
        let Some(value) = computer.of(subject, &name) else { continue };
        let is_settled = outcome.is_none_or(|it| it.conditional.is_empty() && it.doubt.is_none());
        if let Some(unless) = value.unless.filter(|_| is_settled) {
            resolution.computed_if.insert(text.clone(), unless.text);
            doubts.extend(unless.doubt);
        }
        resolution.computed.insert(text, value.text);
    }
    gate.mention(doubts);
}
