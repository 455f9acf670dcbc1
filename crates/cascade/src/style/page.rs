//! The declarations that can apply to each element of a page.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::{Code, Diagnostic};

use super::per_element::PerElement;
use super::precedence::Precedence;
use crate::cascade::{Cascade, IndexedSelector, Name, Position, Ranks};
use crate::condition::{self, ColorScheme, Environment};
use crate::element::{Element, Tree};
use crate::matching::{Matcher, Owners, SelectorMatch, Verdict};
use crate::property::Property;
use crate::query::Query;
use crate::selector::{PseudoElement, Selector, Simple, Specificity};
use crate::sheet::{Declaration, Group, GroupKind, Registration, Scope, media_of};
use crate::value::{WideKeyword, longhand_value};

/// A query's tree under a cascade. Its elements are numbered as the tree's nodes are, and a
/// pseudo-element comes after them.
#[derive(Debug, Clone)]
pub(crate) struct Page<'c> {
    pub(crate) cascade: &'c Cascade,
    pub(crate) tree: Rc<Tree>,
    pub(crate) environment: Environment,
    pub(crate) pseudo_element: Option<Box<PseudoElement>>,
    /// The node that is the subject, or whose pseudo-element is.
    pub(crate) subject_node: usize,
    /// The same page under the browser's own sheet.
    pub(super) browser: OnceCell<Rc<Page<'static>>>,
    merged_away: Vec<String>,
    pub(crate) owners: Owners,
    pub(super) ranks: Ranks,
    pub(super) elements: PerElement<Matched>,
    /// The only rules to match, by sheet and rule, where few properties will be asked for.
    pub(super) rules: Option<Rc<FxHashSet<(usize, usize)>>>,
}

#[derive(Debug, Default)]
pub(super) struct Matched {
    hits: OnceCell<Vec<RuleMatch>>,
    standard: OnceCell<FxHashMap<Property, Vec<Candidate>>>,
    custom: OnceCell<FxHashMap<Arc<str>, Vec<Candidate>>>,
}

/// One way in which a rule can apply to an element.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RuleMatch {
    pub(crate) posting: IndexedSelector,
    pub(crate) fit: SelectorMatch,
    /// With the rule's conditions.
    pub(crate) verdict: Verdict,
}

/// A declaration that can set one longhand or custom property of an element.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) element: usize,
    /// Nothing for a `style` attribute.
    pub(crate) hit: Option<RuleMatch>,
    pub(crate) precedence: Precedence,
    /// The longhand as the declaration names it, which may be a logical one.
    pub(crate) longhand: Option<Property>,
}

impl Candidate {
    pub(crate) fn verdict(&self) -> Verdict {
        self.hit.map_or(Verdict::Always, |hit| hit.verdict)
    }

    pub(crate) fn position(&self) -> Position {
        self.precedence.position
    }
}

impl<'c> Page<'c> {
    pub(crate) fn new(cascade: &'c Cascade, query: &Query) -> Result<Self, Diagnostic> {
        query.environment.check()?;
        let (mut tree, mut environment) = (query.tree(), query.environment.clone());
        for (node, of_page) in [(Some(0), &cascade.page.root), (tree.body(), &cascade.page.body)] {
            let Some(element) = node.map(|node| &mut tree.nodes[node].element) else { continue };
            // Markup that says anything of its root or its body says all of it.
            let is_own = !tree.places.is_empty()
                || (tree.is_whole
                    && !(element.attributes.is_empty() && element.classes.is_empty()));
            if !is_own && *of_page != Element::default() {
                cascade.known_themes().furnish(element, of_page);
            }
        }
        if tree.is_of_application() {
            cascade.known_themes().settle(&mut tree);
        }
        if let Some(name) = &query.environment.theme {
            cascade.known_themes().mark(name, &mut tree)?;
            environment.color_scheme.get_or_insert(ColorScheme::of_theme(Some(name)));
        } else if tree.is_of_application() {
            cascade.known_themes().unsettle(&environment, &mut tree);
        }
        tree.is_still = environment.state.is_some();
        for state in environment.state.iter().flatten().map(|name| state_named(name)) {
            let state = state?;
            for subject in tree.places.clone().into_iter().chain([tree.subject]) {
                tree.claim(subject, &state);
            }
        }
        let owners = match (query.is_owner_known, cascade.has_one_owner) {
            (true, _) => Owners::Known,
            (false, true) => Owners::Ignored,
            (false, false) => Owners::Unknown,
        };
        Ok(Self {
            cascade,
            ranks: cascade.layers.ranks(&environment),
            elements: PerElement::new(tree.nodes.len()),
            subject_node: tree.subject,
            browser: OnceCell::new(),
            tree: Rc::new(tree),
            environment,
            pseudo_element: query.selector.pseudo_element.clone(),
            merged_away: query.merged_away.clone(),
            owners,
            rules: None,
        })
    }

    /// The same elements under other sheets.
    pub(super) fn under<'o>(&self, cascade: &'o Cascade) -> Page<'o> {
        Page {
            cascade,
            tree: self.tree.clone(),
            environment: self.environment.clone(),
            pseudo_element: self.pseudo_element.clone(),
            subject_node: self.subject_node,
            browser: OnceCell::new(),
            merged_away: Vec::new(),
            owners: Owners::Ignored,
            ranks: cascade.layers.ranks(&self.environment),
            elements: PerElement::new(self.tree.nodes.len()),
            rules: None,
        }
    }

    /// The same page, with a pseudo-element of a node as its subject.
    pub(super) fn with_pseudo_element(&self, node: usize, name: &str) -> Self {
        let pseudo_element =
            Some(Box::new(PseudoElement { name: name.to_owned(), states: String::new() }));
        Self {
            pseudo_element,
            subject_node: node,
            elements: self.elements.with_other_pseudo_element(),
            ..self.clone()
        }
    }

    /// The element that the query is about.
    pub(crate) fn subject(&self) -> usize {
        if self.pseudo_element.is_some() { self.tree.nodes.len() } else { self.subject_node }
    }

    /// The node that an element is, or that it is a pseudo-element of.
    pub(crate) fn node(&self, element: usize) -> usize {
        if element == self.tree.nodes.len() { self.subject_node } else { element }
    }

    pub(crate) fn parent(&self, element: usize) -> Option<usize> {
        self.tree
            .nodes
            .get(element)
            .map_or(Some(self.subject_node), |node| node.slot.or(node.links.parent))
    }

    /// An element and those that it inherits from, nearest first.
    pub(crate) fn lineage(&self, element: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(element), |&element| self.parent(element))
    }

    /// The `@property` rule that is in effect for a custom property.
    pub(crate) fn registration(&self, name: &str) -> Option<&'c Registration> {
        self.cascade.registry.get(name, &self.environment, &self.ranks)
    }

    pub(crate) fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.tree, self.owners)
            .among(self.tree.is_of_application().then(|| self.cascade.known_themes()))
    }

    pub(crate) fn declaration(&self, candidate: &Candidate) -> &Declaration {
        match candidate.hit {
            Some(_) => self.cascade.declaration(candidate.position()),
            None => &self.tree.nodes[candidate.element].inline[candidate.position().index],
        }
    }

    /// The candidate's part of a value for its declaration: all of it, unless that is a shorthand.
    pub(crate) fn own_part(&self, candidate: &Candidate, whole: String) -> Option<String> {
        let shorthand = self.declaration(candidate).property.filter(|it| it.is_shorthand());
        match shorthand.zip(candidate.longhand) {
            Some((shorthand, longhand)) => longhand_value(shorthand, &whole, longhand),
            None => Some(whole),
        }
    }

    pub(crate) fn selector(&self, candidate: &Candidate) -> Option<&'c Selector> {
        candidate.hit.map(|hit| self.cascade.selector(hit.posting))
    }

    /// Whether the rule is for a class that never reaches the element.
    pub(crate) fn is_merged_away(&self, candidate: &Candidate) -> bool {
        let is_lost = |simple: &Simple| matches!(simple, Simple::Class(name, _) if self.merged_away.iter().any(|lost| **lost == **name));
        self.node(candidate.element) == self.subject_node
            && self
                .selector(candidate)
                .is_some_and(|selector| selector.subject().iter().any(is_lost))
    }

    pub(crate) fn hits(&self, element: usize) -> &[RuleMatch] {
        let is_wanted = |IndexedSelector { sheet, rule, .. }| {
            self.rules.as_ref().is_none_or(|rules| rules.contains(&(sheet, rule)))
        };
        self.elements[element].hits.get_or_init(|| self.hits_among(element, is_wanted))
    }

    /// The selectors that can match a node, in order.
    pub(super) fn selectors_for(&self, node: usize) -> Vec<IndexedSelector> {
        self.cascade.selectors_for(&self.tree.nodes[node].element, self.owners)
    }

    /// The hits of the selectors that a filter keeps.
    pub(crate) fn hits_among(
        &self,
        element: usize,
        is_wanted: impl Fn(IndexedSelector) -> bool,
    ) -> Vec<RuleMatch> {
        let matcher = self.matcher();
        let postings = self.selectors_for(self.node(element));
        let own = postings
            .into_iter()
            .filter(|posting| is_wanted(*posting))
            .flat_map(|posting| self.hits_of(&matcher, posting, element));
        own.chain(self.hits_across_trees(&matcher, element, &is_wanted)).collect()
    }

    pub(crate) fn hits_of(
        &self,
        matcher: &Matcher<'_>,
        posting: IndexedSelector,
        element: usize,
    ) -> Vec<RuleMatch> {
        let is_global = || self.cascade.placed[posting.sheet].sheet.scoping.is_none();
        if self.tree.nodes[self.node(element)].element.is_in_shadow_tree
            && is_global()
            && !self.is_of_browser()
        {
            return Vec::new();
        }
        let selector = self.cascade.selector(posting);
        let own = self.pseudo_element.as_deref().filter(|_| element == self.tree.nodes.len());
        let as_pseudo_element = match (selector.pseudo_element.as_deref(), own) {
            (None, None) => Verdict::Always,
            (Some(wanted), Some(own))
                if wanted.name == own.name && own.states.contains(&wanted.states) =>
            {
                Verdict::Always
            }
            (Some(wanted), Some(own))
                if wanted.name == own.name && wanted.states.starts_with(":not(") =>
            {
                Verdict::Unless
            }
            (Some(wanted), Some(own)) if wanted.name == own.name => Verdict::If,
            _ => return Vec::new(),
        };
        self.hits_on(matcher, posting, self.node(element), as_pseudo_element)
    }

    /// The hits of a selector on a node, none of which is better than `most`.
    pub(super) fn hits_on(
        &self,
        matcher: &Matcher<'_>,
        posting: IndexedSelector,
        node: usize,
        most: Verdict,
    ) -> Vec<RuleMatch> {
        let groups = self.cascade.groups(posting.sheet, posting.rule);
        let mut scopes: Vec<&Scope> = groups
            .clone()
            .filter_map(
                |group| if let GroupKind::Scope(scope) = &group.kind { Some(scope) } else { None },
            )
            .collect();
        scopes.reverse();
        let fits = matcher.fits(self.cascade.selector(posting), &scopes, node);
        let conditions =
            if fits.is_empty() { Verdict::Never } else { self.conditions(groups).min(most) };
        let hits = fits.into_iter().map(|fit| RuleMatch {
            posting,
            fit,
            verdict: fit.verdict.min(conditions),
        });
        hits.filter(|hit| hit.verdict != Verdict::Never).collect()
    }

    /// The verdict on some at-rules together, but for `@scope`.
    pub(crate) fn conditions<'g>(
        &self,
        groups: impl Iterator<Item = &'g Group> + Clone,
    ) -> Verdict {
        let media = media_of(groups.clone());
        let media = if media.is_empty() {
            Verdict::Always
        } else {
            condition::evaluate_all(&media, &self.environment).into()
        };
        groups.fold(media, |verdict, group| match group.kind {
            GroupKind::Media(_) | GroupKind::Scope(_) => verdict,
            GroupKind::Supports(is_supported) => verdict.min(is_supported.into()),
            GroupKind::Loading if let Some(is_loaded) = self.is_loaded(group) => {
                verdict.min(is_loaded.into())
            }
            GroupKind::Container | GroupKind::Loading | GroupKind::StartingStyle => {
                verdict.min(Verdict::If)
            }
        })
    }

    /// Whether the condition on loading a sheet holds, if that is the same wherever the subject is rendered.
    fn is_loaded(&self, group: &Group) -> Option<bool> {
        let at = |place: &usize| {
            self.tree.nodes[*place]
                .loads
                .iter()
                .find(|(text, _)| *text == group.text)
                .map(|(_, holds)| *holds)
        };
        let first = at(self.tree.places.first()?)?;
        self.tree.places.iter().all(|place| at(place) == Some(first)).then_some(first)
    }

    /// The candidate that the declaration at an index of a hit's rule makes.
    pub(crate) fn candidate(&self, element: usize, hit: RuleMatch, index: usize) -> Candidate {
        let IndexedSelector { sheet, rule, .. } = hit.posting;
        let position = Position { sheet, rule, index };
        let is_important = self.cascade.declaration(position).is_important();
        let rank = self.ranks.of(self.cascade.layer(sheet, rule));
        let context = self.context_of(element, hit.posting);
        let precedence = Precedence {
            is_important,
            context: if is_important { -context } else { context },
            is_inline: false,
            layer: if is_important { !rank } else { rank },
            specificity: self.cascade.selector(hit.posting).specificity(),
            proximity: Reverse(hit.fit.distance),
            position,
        };
        Candidate { element, hit: Some(hit), precedence, longhand: None }
    }

    /// Every declaration that can apply to an element, valid or not.
    pub(crate) fn declarations(
        &self,
        element: usize,
    ) -> impl Iterator<Item = (&Declaration, Candidate)> {
        let in_rules = self.hits(element).iter().flat_map(move |hit| {
            let declarations =
                self.cascade.rule(hit.posting.sheet, hit.posting.rule).declarations();
            declarations.iter().enumerate().map(move |(index, declaration)| {
                (declaration, self.candidate(element, *hit, index))
            })
        });
        let inline = self
            .tree
            .nodes
            .get(element)
            .into_iter()
            .flat_map(|node| node.inline.iter().enumerate());
        in_rules.chain(inline.map(move |(index, declaration)| {
            let precedence = Precedence {
                is_important: declaration.is_important(),
                context: 0,
                is_inline: true,
                layer: if declaration.is_important() { 0 } else { usize::MAX },
                specificity: Specificity::INLINE,
                proximity: Reverse(0),
                position: Position { sheet: usize::MAX, rule: element, index },
            };
            (declaration, Candidate { element, hit: None, precedence, longhand: None })
        }))
    }

    /// The candidates for each longhand as it is named, valid or not.
    pub(super) fn standard(&self, element: usize) -> &FxHashMap<Property, Vec<Candidate>> {
        self.elements[element].standard.get_or_init(|| {
            let mut candidates: FxHashMap<Property, Vec<Candidate>> = FxHashMap::default();
            for (declaration, candidate) in self.declarations(element) {
                for &longhand in declaration.property.map_or(&[][..], Property::longhands) {
                    candidates
                        .entry(longhand)
                        .or_default()
                        .push(Candidate { longhand: Some(longhand), ..candidate });
                }
            }
            candidates
        })
    }

    pub(super) fn custom(&self, element: usize) -> &FxHashMap<Arc<str>, Vec<Candidate>> {
        self.elements[element].custom.get_or_init(|| {
            let mut candidates: FxHashMap<Arc<str>, Vec<Candidate>> = FxHashMap::default();
            for (declaration, candidate) in
                self.declarations(element).filter(|(declaration, _)| declaration.is_custom())
            {
                candidates.entry(declaration.name.clone()).or_default().push(candidate);
            }
            candidates
        })
    }

    /// The valid candidates under a name as it is written, strongest first.
    pub(super) fn ranked(
        &self,
        element: usize,
        names: impl Iterator<Item = Name>,
    ) -> Vec<Candidate> {
        let lists = names.filter_map(|name| match name {
            Name::Standard(longhand) => self.standard(element).get(&longhand),
            Name::Custom(name) => self.custom(element).get(&name),
        });
        let mut candidates: Vec<Candidate> = lists
            .flatten()
            .filter(|candidate| self.declaration(candidate).is_valid())
            .copied()
            .collect();
        candidates.sort_by_key(|candidate| Reverse((candidate.precedence, candidate.verdict())));
        candidates
    }

    /// The candidate that applies to the element as it stands.
    pub(crate) fn winner<'a>(&self, ranked: &'a [Candidate]) -> Option<&'a Candidate> {
        ranked
            .iter()
            .find(|candidate| candidate.verdict().holds() && !self.is_merged_away(candidate))
    }

    /// What `revert-layer` or `revert-rule` in a candidate rolls back to.
    pub(super) fn below<'a>(
        &self,
        ranked: &'a [Candidate],
        reverted: &Candidate,
        keyword: WideKeyword,
    ) -> Option<&'a Candidate> {
        let rule = |candidate: &Candidate| (candidate.position().sheet, candidate.position().rule);
        let is_lower = |candidate: &&Candidate| match keyword {
            WideKeyword::RevertRule => {
                candidate.precedence < reverted.precedence && rule(candidate) != rule(reverted)
            }
            _ => {
                candidate.precedence < reverted.precedence
                    && candidate.precedence.layer_rank() < reverted.precedence.layer_rank()
            }
        };
        ranked
            .iter()
            .filter(is_lower)
            .find(|candidate| candidate.verdict().holds() && !self.is_merged_away(candidate))
    }
}

/// A state that `environment.state` names.
fn state_named(name: &str) -> Result<Simple, Diagnostic> {
    let query = Query::new(&format!(":{}", name.trim_start_matches(':')))?;
    match query.selector.only_simple() {
        Some(state @ Simple::State(_)) => Ok(state.clone()),
        _ => Err(Diagnostic::of(
            Code::InvalidArgument,
            format!("`{name}` is no state, such as `hover` or `focus-visible`."),
        )),
    }
}
