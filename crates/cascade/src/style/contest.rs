//! How the candidates for one property stand: the winner, the losers, and what could win instead.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::page::{Candidate, Page, RuleMatch};
use crate::answer::Reason;
use crate::cascade::{Guess, LayerId};
use crate::matching::Verdict;
use crate::sheet::{Declaration, GroupKind, media_of};

#[derive(Debug, Clone, Default)]
pub(crate) struct Contest {
    pub(crate) winner: Option<Candidate>,
    /// Those that apply and lose, strongest first, each declaration once.
    pub(crate) overridden: Vec<(Candidate, Reason)>,
    /// Strongest first. A declaration is there once for each way in which it could win.
    pub(crate) conditional: Vec<Contender>,
    /// Whether an application's element may lose the winner, as with a class under a condition, and be left with no declaration.
    pub(crate) may_lapse: bool,
}

/// A candidate that could win.
#[derive(Debug, Clone)]
pub(crate) struct Contender {
    pub(crate) candidate: Candidate,
    /// The winner, if this is weaker and needs it to stop applying.
    pub(crate) after: Option<Candidate>,
    /// The winner, if this is weaker only by an order that is a guess.
    pub(crate) guessed_behind: Option<Candidate>,
    /// What would put its layer above those of the candidates that beat it.
    pub(crate) layer_reversals: Vec<String>,
}

impl Page<'_> {
    pub(crate) fn contest(&self, ranked: &[Candidate]) -> Contest {
        let winner = self.winner(ranked).copied();
        let mut contest = Contest { winner, ..Contest::default() };
        let identity =
            |candidate: &Candidate| std::ptr::from_ref::<Declaration>(self.declaration(candidate));
        let mut listed: FxHashSet<_> = winner.iter().map(identity).collect();
        // The strongest candidate that applies wherever the element is: no weaker one can win.
        let floor = ranked.iter().find(|candidate| {
            candidate.verdict() == Verdict::Always && !self.is_merged_away(candidate)
        });
        contest.may_lapse = winner.is_some() && floor.is_none() && self.tree.is_of_application();
        for candidate in ranked.iter().filter(|candidate| {
            winner.is_none_or(|winner| identity(&winner) != identity(candidate))
        }) {
            let is_merged_away = self.is_merged_away(candidate);
            let beaten_by = winner.filter(|winner| winner.precedence > candidate.precedence);
            if candidate.verdict().holds() && listed.insert(identity(candidate)) {
                let reason = beaten_by
                    .filter(|_| !is_merged_away)
                    .map(|winner| candidate.precedence.reason(&winner.precedence));
                contest.overridden.push((*candidate, reason.unwrap_or(Reason::MergedAway)));
            }
            let guessed_behind =
                beaten_by.filter(|winner| self.is_order_guessed(winner, candidate));
            let is_reachable = floor.is_none_or(|floor| candidate.precedence >= floor.precedence);
            let layer_reversals = self.layer_reversals(ranked, candidate).unwrap_or_default();
            let can_overtake = guessed_behind.is_some() || !layer_reversals.is_empty();
            if !is_merged_away && (is_reachable || can_overtake) {
                let after = beaten_by.filter(|winner| {
                    guessed_behind.is_none() && self.layer_reversal(winner, candidate).is_none()
                });
                contest.conditional.push(Contender {
                    candidate: *candidate,
                    after,
                    guessed_behind,
                    layer_reversals,
                });
            }
        }
        contest
    }

    /// What would reverse the order of layers between a candidate and the stronger ones that apply.
    /// Nothing, if one that always applies stays stronger.
    fn layer_reversals(&self, ranked: &[Candidate], candidate: &Candidate) -> Option<Vec<String>> {
        let stronger = ranked.iter().take_while(|other| other.precedence > candidate.precedence);
        let mut reversals = Vec::new();
        for other in stronger.filter(|other| other.verdict().holds() && !self.is_merged_away(other))
        {
            match self.layer_reversal(other, candidate) {
                None if other.verdict() == Verdict::Always => return None,
                reversal => reversals.extend(reversal),
            }
        }
        Some(reversals)
    }

    fn layer_reversal(&self, stronger: &Candidate, weaker: &Candidate) -> Option<String> {
        if weaker.precedence.reason(&stronger.precedence) != Reason::LowerLayer {
            return None;
        }
        let layers = [stronger, weaker].map(|candidate| self.layer(candidate));
        let position = weaker.position();
        let given = media_of(self.cascade.groups(position.sheet, position.rule));
        self.cascade.layers.reversal(layers, &given, &self.ranks, &self.environment)
    }

    /// The layer of a candidate that is no `style` attribute.
    fn layer(&self, candidate: &Candidate) -> LayerId {
        self.cascade.layer(candidate.position().sheet, candidate.position().rule)
    }

    fn is_order_guessed(&self, one: &Candidate, other: &Candidate) -> bool {
        let (first, second) = (one.position(), other.position());
        let guess =
            |sheet: usize| self.cascade.placed.get(sheet).and_then(|placed| placed.guess.as_ref());
        match one.precedence.reason(&other.precedence) {
            Reason::EarlierInSourceOrder => {
                Guess::is_between(guess(first.sheet), guess(second.sheet))
            }
            Reason::LowerLayer => {
                self.cascade.layers.is_order_guessed(self.layer(one), self.layer(other))
            }
            _ => false,
        }
    }

    /// What a contender needs in order to win.
    pub(crate) fn when(&self, contender: &Contender) -> String {
        let Contender { candidate, after, guessed_behind, layer_reversals } = contender;
        let mut needs: IndexSet<String> = candidate
            .hit
            .map(|hit| self.needs(candidate.element, hit))
            .unwrap_or_default()
            .into_iter()
            .collect();
        needs.extend(after.and_then(|winner| self.what_would_unmatch(&winner)));
        if let Some(winner) = guessed_behind {
            let name = |candidate: &Candidate| {
                self.cascade.placed[candidate.position().sheet].sheet.name()
            };
            let is_reversed = winner.precedence.is_important
                && winner.precedence.layer != candidate.precedence.layer;
            needs.insert(format!(
                "{} loads {} {}",
                name(candidate),
                if is_reversed { "before" } else { "after" },
                name(winner)
            ));
        }
        needs.extend(layer_reversals.iter().cloned());
        Vec::from_iter(needs).join(" and ")
    }

    /// What would keep the rule of a candidate from applying.
    pub(crate) fn what_would_unmatch(&self, candidate: &Candidate) -> Option<String> {
        let (hit, node) = (candidate.hit?, self.node(candidate.element));
        Some(self.matcher().what_would_unmatch(self.cascade.selector(hit.posting), node, hit.fit))
    }

    /// What a rule needs in order to apply to an element.
    pub(crate) fn needs(&self, element: usize, hit: RuleMatch) -> Vec<String> {
        if hit.verdict.holds() {
            return Vec::new();
        }
        let selector = self.cascade.selector(hit.posting);
        let mut needs = self.matcher().needs(selector, self.node(element), hit.fit);
        if let (Some(wanted), Some(own)) = (&selector.pseudo_element, &self.pseudo_element)
            && !own.states.contains(&wanted.states)
        {
            needs.push(format!("{}{}", wanted.name, wanted.states));
        }
        let groups = self.cascade.groups(hit.posting.sheet, hit.posting.rule).filter(|group| {
            match group.kind {
                GroupKind::Scope(_) => !hit.fit.is_in_scope,
                _ => !self.conditions([*group].into_iter()).holds(),
            }
        });
        needs.extend(groups.map(|group| group.text.clone()).collect::<Vec<_>>().into_iter().rev());
        if needs.is_empty() {
            needs.push(format!("{selector} matches"));
        }
        needs
    }

    pub(crate) fn selector_text(&self, candidate: &Candidate) -> String {
        self.selector(candidate).map_or_else(|| "element.style".to_owned(), ToString::to_string)
    }

    pub(crate) fn describe(&self, element: usize) -> String {
        let pseudo = self.pseudo_element.as_ref().filter(|_| element == self.tree.nodes.len());
        format!(
            "{}{}",
            self.tree.nodes[self.node(element)].element,
            pseudo.map_or("", |pseudo| &pseudo.name)
        )
    }
}
