//! What becomes of each declaration on each element that it can apply to.

use stylescope_project::{Diagnostic, Location};

use crate::cascade::{Cascade, Name};
use crate::element::document::WrittenClass;
use crate::matching::Verdict;
use crate::property::Property;
use crate::query::Query;
use crate::question::computed::Computer;
use crate::question::gate::Gate;
use crate::question::report::{line_to_edit, utility_of};
use crate::sheet::{Declaration, Rule, excerpt};
use crate::style::{Candidate, Contest, Evaluation};
use crate::value::{self, WideKeyword};

/// A declaration on one element.
#[derive(Debug)]
pub struct Applied<'a> {
    /// Its rule.
    pub rule: &'a Rule,
    /// The declaration.
    pub declaration: &'a Declaration,
    /// The class that brings it, if it is a utility's.
    pub utility: Option<&'a WrittenClass>,
    /// What becomes of it there.
    pub fate: Fate,
}

/// What becomes of a declaration.
#[derive(Debug, Clone)]
pub enum Fate {
    /// It shows, or it may.
    Shows,
    /// All of it loses, in every state.
    Loses(Stronger),
    /// It does nothing, for this cause.
    Idle(String),
    /// It loses to another value only by an order of sheets that is not fixed.
    Tied(Stronger),
    /// Its variables give this text, which a browser drops.
    Rejected(String),
}

/// The declaration that beats another.
#[derive(Debug, Clone)]
pub struct Stronger {
    /// The line to edit.
    pub source: Location,
    /// Its selector and its text.
    pub text: String,
}

struct Judge<'e, 'c> {
    evaluation: &'e Evaluation<'c>,
    computer: &'e Computer<'e, 'c>,
    gate: &'e Gate<'e, 'c>,
    generated: &'e [Location],
}

/// Calls `visit` with each declaration that `is_wanted`, on each element.
pub fn fates(
    cascade: &Cascade,
    query: &Query,
    is_wanted: &dyn Fn(&Declaration) -> bool,
    visit: &mut dyn FnMut(Applied<'_>),
) -> Result<(), Diagnostic> {
    let evaluation = Evaluation::new(cascade, query)?;
    let (page, gate) = (&*evaluation.page, Gate::new(&evaluation, &query.doubts));
    let judge = Judge {
        evaluation: &evaluation,
        computer: &Computer::new(&evaluation, &gate),
        gate: &gate,
        generated: &query.generated,
    };
    let alone = [page.subject()];
    let elements = if page.tree.is_of_application() { &page.tree.places[..] } else { &alone };
    for &element in elements.iter().take_while(|_| !query.control.is_cancelled()) {
        for (declaration, candidate) in page.declarations(element).filter(|(it, _)| is_wanted(it)) {
            let Some((hit, property)) =
                candidate.hit.zip(declaration.property).filter(|_| declaration.is_valid())
            else {
                continue;
            };
            let (rule, utility) = (
                cascade.rule(hit.posting.sheet, hit.posting.rule),
                utility_of(page, &candidate, &query.generated),
            );
            visit(Applied { rule, declaration, utility, fate: judge.fate(&candidate, property) });
        }
    }
    Ok(())
}

impl Judge<'_, '_> {
    fn fate(&self, own: &Candidate, property: Property) -> Fate {
        let (evaluation, page) = (self.evaluation, &self.evaluation.page);
        let is_own = |other: &Candidate| other.position() == own.position();
        let mut strongest = None;
        for longhand in property.longhands() {
            let name = Name::Standard(*longhand);
            let ranked = evaluation.ranked(own.element, &name);
            let contest = page.contest(&ranked);
            if let Some(fate) = self.contested(own, &name, &contest) {
                return fate;
            }
            let floor = ranked
                .iter()
                .find(|it| it.verdict() == Verdict::Always)
                .filter(|floor| floor.precedence > own.precedence);
            let floor =
                floor.filter(|_| !contest.conditional.iter().any(|it| is_own(&it.candidate)));
            let Some(floor) = floor else {
                return self.idleness(own, property).map_or(Fate::Shows, Fate::Idle);
            };
            strongest.get_or_insert(*floor);
        }
        let is_fallback = |winner: &Candidate| {
            (winner.position().sheet, winner.position().rule)
                == (own.position().sheet, own.position().rule)
        };
        // A value that is merely repeated is no surprise.
        let is_repeat =
            |winner: &Candidate| page.declaration(winner).value() == page.declaration(own).value();
        let is_meant = |it: &Candidate| is_fallback(it) || is_repeat(it) || self.overrides(it, own);
        strongest
            .filter(|it| !is_meant(it))
            .map_or(Fate::Shows, |it| Fate::Loses(self.stronger(&it)))
    }

    /// Why a declaration that wins does nothing.
    fn idleness(&self, own: &Candidate, property: Property) -> Option<String> {
        // Libraries copy it to the wrapper that they position.
        let notes = &self.evaluation.page.tree.nodes[own.element].notes;
        let is_passed_on =
            property.name() == "z-index" && notes.as_ref().is_some_and(|it| it.is_of_package);
        self.computer.why_inactive(own.element, property).filter(|_| !is_passed_on)
    }

    /// Whether one utility is written to replace another: after it, and as a variant or at another line.
    fn overrides(&self, winner: &Candidate, own: &Candidate) -> bool {
        let page = &self.evaluation.page;
        let utilities = [winner, own].map(|it| utility_of(page, it, self.generated));
        let ([Some(later), Some(earlier)], Some(notes)) =
            (utilities, &page.tree.nodes[own.element].notes)
        else {
            return false;
        };
        let place =
            |class: &WrittenClass| notes.classes.iter().position(|it| it.class == class.class);
        place(later) > place(earlier)
            && (later.source != earlier.source || later.class.name.contains(':'))
    }

    /// The fate of a declaration that wins a longhand and is dropped, or that loses it by chance.
    fn contested(&self, own: &Candidate, name: &Name, contest: &Contest) -> Option<Fate> {
        let (evaluation, winner) = (self.evaluation, contest.winner?);
        if winner.position() != own.position() {
            let tie = contest.conditional.iter().find(|it| {
                it.candidate.position() == own.position()
                    && it.guessed_behind.is_some()
                    && it.candidate.verdict().holds()
            })?;
            return (evaluation.resolve(&tie.candidate).text()
                != evaluation.resolve(&winner).text())
            .then(|| Fate::Tied(self.stronger(&winner)));
        }
        let text = value::has_substitution(evaluation.page.declaration(own).value())
            .then(|| evaluation.substituted(own).rejected)
            .flatten()?;
        // A variable that is left empty, or set to a keyword, switches a declaration off on purpose.
        let references = evaluation.references(own);
        let is_switch = references.iter().any(|it| {
            evaluation.variable(it.element, &it.name).is_ok_and(|text| {
                text.trim().is_empty() || WideKeyword::parse(text.trim()).is_some()
            })
        });
        let is_sure = self.gate.reaching(own.element, name, contest).is_empty();
        Some(if is_sure && !is_switch { Fate::Rejected(text) } else { Fate::Shows })
    }

    fn stronger(&self, winner: &Candidate) -> Stronger {
        let (page, declaration) = (&self.evaluation.page, self.evaluation.page.declaration(winner));
        let text = format!(
            "{} {{ {}: {} }}",
            excerpt(&page.selector_text(winner)),
            declaration.name(),
            excerpt(declaration.value())
        );
        Stronger { source: line_to_edit(page, winner, self.generated), text }
    }
}
