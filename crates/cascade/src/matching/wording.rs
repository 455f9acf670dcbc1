//! Saying what a selector needs in order to match, or to stop matching.

use stylescope_project::limits::MAX_DEPTH;

use super::{Anchors, ElementRef, Matcher, SelectorMatch, Verdict};
use crate::selector::{Chain, Combinator, Compound, Selector, Simple};

/// What one match lacks.
#[derive(Default)]
struct Needs {
    /// On the element itself: `:hover`.
    own: String,
    /// Around it: `inside .sidebar`.
    around: Vec<String>,
    /// How many arguments have been looked into.
    arguments: usize,
}

impl Matcher<'_> {
    /// The things that a selector needs, and that a node is not known to have.
    pub(crate) fn needs(
        &self,
        selector: &Selector,
        node: usize,
        fit: SelectorMatch,
    ) -> Vec<String> {
        let mut needs = Needs::default();
        self.collect(
            selector,
            ElementRef::Known(node),
            Anchors { scope: fit.root, has: None },
            &mut needs,
        );
        let mut all: Vec<String> =
            [needs.own].into_iter().filter(|own| !own.is_empty()).chain(needs.around).collect();
        all.dedup();
        all
    }

    /// What would stop a selector from matching a node that it matches now.
    pub(crate) fn what_would_unmatch(
        &self,
        selector: &Selector,
        node: usize,
        fit: SelectorMatch,
    ) -> String {
        let anchors = Anchors { scope: fit.root, has: None };
        let is_fragile = |simple: &Simple| {
            self.simple(simple, ElementRef::Known(node), anchors) == Verdict::Unless
        };
        let mut causes = Vec::new();
        for simple in selector.subject().iter().filter(|simple| is_fragile(simple)) {
            let Simple::Not(list) = simple else { return format!("{selector} stops matching") };
            let viable = list.iter().filter(|member| {
                self.chain(&member.compounds, ElementRef::Known(node), anchors) != Verdict::Never
            });
            causes.extend(viable.map(|member| self.needs(member, node, fit).join(" and ")));
        }
        if causes.is_empty() { format!("{selector} stops matching") } else { causes.join(" or ") }
    }

    /// The condition under which a template gives an element a class.
    fn condition_of(&self, class: &str, at: ElementRef) -> Option<&str> {
        let ElementRef::Known(node) = at else { return None };
        let notes = self.tree.nodes[node].notes.as_ref()?;
        notes.classes.iter().find(|it| it.class.name == class)?.when.as_deref()
    }

    fn collect(&self, selector: &Selector, at: ElementRef, anchors: Anchors, needs: &mut Needs) {
        let Some((subject, context)) = selector.compounds.split_last() else { return };
        for simple in
            subject.simples.iter().filter(|simple| !self.simple(simple, at, anchors).holds())
        {
            match simple {
                Simple::Is(list) | Simple::Where(list) if needs.arguments < MAX_DEPTH => {
                    needs.arguments += 1;
                    let mut viable = list.iter().filter(|member| {
                        self.chain(&member.compounds, at, anchors) != Verdict::Never
                    });
                    match (viable.next(), viable.next()) {
                        (Some(only), None) => self.collect(only, at, anchors, needs),
                        _ => needs.own += &simple.to_string(),
                    }
                }
                Simple::Class(name, _) if let Some(when) = self.condition_of(name, at) => {
                    needs.around.push(when.to_owned());
                }
                Simple::Slotted(owner) => needs.around.push(format!("slotted into {owner}")),
                _ => match owner_of(simple) {
                    Some(owner) => needs.around.push(format!("in {owner}")),
                    None => needs.own += &simple.to_string(),
                },
            }
        }
        let context = match context {
            [start, rest @ ..]
                if start.simples == [Simple::ImplicitScope] && anchors.scope.is_some() =>
            {
                rest
            }
            all => all,
        };
        if !self.context(context, subject.combinator, at, anchors).holds() {
            needs.around.push(surroundings(context, subject));
        }
    }
}

fn surroundings(context: &[Compound], subject: &Compound) -> String {
    let relation = match subject.combinator {
        Combinator::Descendant => "inside",
        Combinator::Child => "directly inside",
        Combinator::NextSibling => "directly after",
        Combinator::LaterSibling => "after",
    };
    let owner = context.iter().flat_map(|compound| &compound.simples).find_map(owner_of);
    match owner
        .filter(|owner| !subject.simples.iter().any(|simple| owner_of(simple) == Some(owner)))
    {
        Some(owner) => format!("{relation} {} of {owner}", Chain(context)),
        None => format!("{relation} {}", Chain(context)),
    }
}

fn owner_of(simple: &Simple) -> Option<&str> {
    match simple {
        Simple::Mark(owner) | Simple::Class(_, Some(owner)) | Simple::Host(Some(owner)) => {
            Some(owner)
        }
        _ => None,
    }
}
