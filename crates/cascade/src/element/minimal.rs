//! The minimal element of a selector: what the selector names, and nothing else.

use stylescope_project::limits::MAX_DEPTH;

use super::{Element, Links, Node, Tree};
use crate::selector::{Combinator, Compound, CountedSiblings, Nth, Selector, Simple};

/// One named element, and its relation to the one before.
#[derive(Debug, Clone, Default)]
pub(crate) struct Step {
    pub(crate) combinator: Combinator,
    pub(crate) element: Element,
    pub(crate) claims: Vec<Simple>,
}

/// The elements that a selector names, outermost first. Nothing, if they are too many.
pub(crate) fn steps_of(selector: &Selector) -> Option<Vec<Step>> {
    let mut walk = Walk { steps: Vec::new(), budget: 4 * MAX_DEPTH };
    walk.chain(&selector.compounds)?;
    (walk.steps.len() <= MAX_DEPTH).then_some(walk.steps)
}

struct Walk {
    steps: Vec<Step>,
    /// How many more compounds may be read. Nested rules can repeat their parents without end.
    budget: usize,
}

impl Walk {
    fn chain(&mut self, compounds: &[Compound]) -> Option<()> {
        for compound in compounds {
            let mut step = Step { combinator: compound.combinator, ..Step::default() };
            self.fill(&mut step, compound)?;
            self.steps.push(step);
        }
        Some(())
    }

    fn fill(&mut self, step: &mut Step, compound: &Compound) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        for simple in &compound.simples {
            let element = &mut step.element;
            match simple {
                Simple::Tag(tag) => element.tag = Some(tag.to_string()),
                Simple::Root => element.tag = Some("html".to_owned()),
                Simple::Id(id) => element.id = Some(id.to_string()),
                Simple::Class(name, module) => {
                    element.classes.push(super::Class {
                        name: name.to_string(),
                        module: module.as_deref().map(str::to_owned),
                    });
                }
                Simple::Attribute(test) => {
                    if test.is_exact() || element.attribute(&test.name).is_none_or(str::is_empty) {
                        element.set_attribute(&test.name, &test.value);
                    }
                    step.claims.push(simple.clone());
                }
                Simple::Mark(owner) => element.scopes.push(owner.to_string()),
                Simple::Host(Some(owner)) => element.hosts = Some(owner.to_string()),
                Simple::Lang(language) => element.set_attribute("lang", language),
                Simple::Dir(direction) => element.set_attribute("dir", direction),
                Simple::Is(list) | Simple::Where(list) => {
                    step.claims.push(simple.clone());
                    if let Some(first) = list.first() {
                        self.merge(step, first)?;
                    }
                }
                Simple::Only(edges) => {
                    step.claims
                        .extend(edges.iter().map(|edge| Simple::Nth(Box::new(edge.clone()))));
                }
                _ => step.claims.push(simple.clone()),
            }
        }
        Some(())
    }

    /// Makes a step match a branch of `:is()`. The branch's own context goes just before it.
    fn merge(&mut self, step: &mut Step, branch: &Selector) -> Option<()> {
        let (last, context) = branch.compounds.split_last()?;
        if !context.is_empty() && step.combinator == Combinator::Descendant {
            self.chain(context)?;
            step.combinator = last.combinator;
        }
        self.fill(step, last)
    }
}

/// Lays out steps in a page. The last is the subject.
pub(crate) fn tree_of(steps: &[Step]) -> Tree {
    let position = |tag| steps.iter().rposition(|step| step.element.is(&[tag]));
    let root = position("html");
    // No body is around the root, whatever the selector says.
    let body = position("body").filter(|body| Some(*body) > root);
    let mut tree = Tree {
        nodes: Vec::new(),
        subject: 0,
        is_whole: false,
        places: Vec::new(),
        is_still: false,
    };
    let implied = |tag: &str, links| Node {
        element: Element { tag: Some(tag.to_owned()), ..Element::default() },
        links,
        is_implied: true,
        ..Node::default()
    };
    tree.push(implied("html", Links { is_child: true, is_adjacent: true, ..Links::default() }));
    if steps.is_empty() || root != Some(steps.len() - 1) {
        tree.push(implied("body", Links { parent: Some(0), is_child: true, ..Links::default() }));
    }
    for (index, step) in steps.iter().enumerate() {
        let last = tree.nodes.len() - 1;
        tree.subject = if Some(index) == body {
            1
        } else if Some(index) <= root.max(body) {
            // Only the root is above the body.
            0
        } else {
            let follows_named = index > 0 && tree.subject == last;
            let links = match step.combinator {
                Combinator::NextSibling | Combinator::LaterSibling if last > 1 => Links {
                    previous: Some(last),
                    is_adjacent: step.combinator == Combinator::NextSibling,
                    ..tree.nodes[last].links
                },
                combinator => Links {
                    parent: Some(last),
                    is_child: combinator == Combinator::Child && follows_named,
                    previous: None,
                    is_adjacent: step.claims.iter().any(is_first_child),
                },
            };
            tree.push(Node { links, ..Node::default() })
        };
        let node = &mut tree.nodes[tree.subject];
        node.element = Element {
            tag: node.element.tag.take().or_else(|| step.element.tag.clone()),
            ..step.element.clone()
        };
        node.is_implied = false;
        step.claims.iter().for_each(|claim| tree.claim(tree.subject, claim));
    }
    tree
}

fn is_first_child(simple: &Simple) -> bool {
    matches!(simple, Simple::Nth(nth) if **nth == Nth { step: 0, offset: 1, from_end: false, among: CountedSiblings::Children })
}
