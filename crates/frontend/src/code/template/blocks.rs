//! The conditions and loops of a template.

use std::sync::Arc;

use super::pieces::{Element, Part, Piece};
use crate::code::lowering::Lowering;
use crate::code::tree::{Expr, Function, Name, Pattern, Statement};
use crate::markup::Dialect;
use crate::script::Excerpt;

/// What follows the first of some `words` in a text, and what precedes it.
fn split<'t>(text: Excerpt<'t>, words: &[&str]) -> Option<(Excerpt<'t>, Excerpt<'t>)> {
    let (at, word) = words.iter().filter_map(|word| Some((text.text.find(word)?, word))).min()?;
    Some((text.slice(0..at), text.slice(at + word.len()..text.text.len())))
}

impl<'t> Lowering<'t> {
    /// What a file renders. In Vue that is its `<template>`, which reads refs with no `.value`.
    pub(in crate::code) fn file_markup(&mut self, pieces: &[Piece<'t>], dialect: Dialect) -> Expr {
        if dialect != Dialect::Vue {
            return self.markup(pieces, dialect);
        }
        let template = pieces.iter().find_map(|piece| {
            if let Piece::Element(it) = piece { it.tag.is("template").then_some(it) } else { None }
        });
        match template.filter(|it| it.tag.raw.is_none()) {
            Some(template) => Expr::name("$template").call([Expr::Function(
                self.rendering("", |it| it.markup(&template.children, dialect)),
            )]),
            None => Expr::unknown(),
        }
    }

    pub(in crate::code) fn markup(&mut self, pieces: &[Piece<'t>], dialect: Dialect) -> Expr {
        self.siblings(&pieces.iter().collect::<Vec<_>>(), dialect)
    }

    pub(super) fn siblings(&mut self, pieces: &[&Piece<'t>], dialect: Dialect) -> Expr {
        let (mut declared, mut children) = (Vec::new(), Vec::new());
        let mut rest = pieces;
        while let Some((piece, later)) = rest.split_first() {
            rest = later;
            match piece {
                Piece::Text(text) if text.text.contains("%sveltekit.body%") => {
                    children.push(Expr::name("%body"));
                }

                Piece::Text(text) if text.text.trim().starts_with("{{") => {
                    children.push(Expr::Join(vec![Expr::unknown()]));
                }
                Piece::Text(_) => children.push(Expr::text("text")),
                Piece::Hole(hole) => {
                    match split(*hole, &["@const ", "@render ", "@html ", "@debug "])
                        .filter(|(before, _)| before.text.trim().is_empty())
                    {
                        Some((_, rest)) if hole.text.contains("@render ") => {
                            children.push(self.hole(rest));
                        }
                        Some((_, rest))
                            if let Some((name, value)) =
                                split(rest, &["="]).filter(|_| hole.text.contains("@const ")) =>
                        {
                            declared.extend(
                                self.patterns(name.text)
                                    .pop()
                                    .map(|pattern| Statement::Declare(pattern, self.hole(value))),
                            );
                        }
                        Some(_) => children.push(Expr::unknown()),
                        None => children.push(Expr::Join(vec![Expr::unknown()])),
                    }
                }
                Piece::Block(parts) => match self.snippet(parts) {
                    Some((name, snippet)) => {
                        declared.insert(0, Statement::Declare(Pattern::Name(name), snippet));
                    }
                    None => children.push(self.block_of(parts, dialect)),
                },
                Piece::Element(element) if element.tag.has("v-if") => {
                    let is_else = |it: &&&Piece<'_>| matches!(it, Piece::Element(it) if it.tag.has("v-else") || it.tag.has("v-else-if"));
                    let (others, later) = rest.split_at(rest.iter().take_while(is_else).count());
                    rest = later;
                    let branches = [*piece]
                        .into_iter()
                        .chain(others.iter().copied())
                        .filter_map(|it| if let Piece::Element(it) = it { Some(it) } else { None });
                    let lowered: Vec<_> = branches
                        .map(|it| {
                            (
                                it.value(&["v-if", "v-else-if"]).map(|test| self.hole(test)),
                                self.directed(it, dialect),
                            )
                        })
                        .collect();
                    children.push(chain(lowered));
                }
                Piece::Element(element) => children.push(self.directed(element, dialect)),
            }
        }
        children.retain(|it| !matches!(it, Expr::Null));
        let markup = if children.len() == 1 { children.remove(0) } else { Expr::list(children) };
        if declared.is_empty() {
            return markup;
        }
        declared.push(Statement::Return(markup));
        Expr::Function(Arc::new(Function { body: declared, ..Function::default() })).call([])
    }

    /// An element with the directives of Vue and Angular that repeat it, or may leave it out.
    fn directed(&mut self, element: &Element<'t>, dialect: Dialect) -> Expr {
        if let Some((variables, list)) =
            element.value(&["v-for"]).and_then(|it| split(it, &[" in ", " of "]))
        {
            return Expr::Each(
                Box::new(self.hole(list)),
                self.rendering(variables.text, |it| it.element(element, dialect)),
            );
        }
        match element.tag.attributes.iter().find(|it| it.name.starts_with('*')) {
            Some(directive) if directive.name == "*ngIf" => Expr::Unknown(directive.value.into())
                .choose(self.element(element, dialect), Expr::Null),
            Some(_) => Expr::Each(
                Box::new(Expr::unknown()),
                self.rendering("", |it| it.element(element, dialect)),
            ),
            None => self.element(element, dialect),
        }
    }

    /// The name and the function of a `{#snippet}`.
    pub(super) fn snippet(&mut self, parts: &[Part<'t>]) -> Option<(Name, Expr)> {
        let head = parts[0].head.text.trim().strip_prefix("#snippet")?;
        let (name, parameters) = head.split_at(head.find('(')?);
        Some((
            self.name(name.trim()),
            Expr::Function(
                self.rendering(parameters, |it| it.markup(&parts[0].children, Dialect::Svelte)),
            ),
        ))
    }

    fn block_of(&mut self, parts: &[Part<'t>], dialect: Dialect) -> Expr {
        let (head, body) = (parts[0].head, &parts[0].children);
        let keyword = head.text.split_whitespace().next().unwrap_or_default();
        match keyword {
            _ if dialect == Dialect::Astro => self.astro_expression(&parts[0]),
            "#key" => self.markup(body, dialect),
            "#if" => {
                let branch = |part: &Part<'t>| {
                    (
                        split(part.head, &["if "]).map(|(_, test)| self.hole(test)),
                        self.markup(&part.children, dialect),
                    )
                };
                chain(parts.iter().map(branch).collect())
            }
            "#each" => {
                let rest = split(head, &["#each"]).map_or(head, |(_, rest)| rest);
                let (list, variables) = split(rest, &[" as "])
                    .map_or((rest, ""), |(list, variables)| (list, variables.text));
                let variables =
                    variables.rsplit_once(" (").map_or(variables, |(variables, _)| variables);
                let all = Expr::Each(
                    Box::new(self.hole(list)),
                    self.rendering(variables, |it| it.markup(body, dialect)),
                );
                let otherwise = parts.get(1).map(|part| {
                    Expr::unknown().choose(self.markup(&part.children, dialect), Expr::Null)
                });
                Expr::list([all].into_iter().chain(otherwise))
            }
            _ if keyword.starts_with("@for") => Expr::Each(
                Box::new(Expr::unknown()),
                self.rendering("", |it| it.markup(body, dialect)),
            ),
            _ => {
                let branch = |part: &Part<'t>| {
                    let condition =
                        Expr::Unknown(part.head.text.trim_end_matches('{').trim().into());
                    (Some(condition), self.markup(&part.children, dialect))
                };
                chain(parts.iter().map(branch).collect())
            }
        }
    }

    /// An expression, in which a name stands in for each run of tags.
    fn astro_expression(&mut self, part: &Part<'t>) -> Expr {
        fn runs<'p, 't>(pieces: &'p [Piece<'t>], found: &mut Vec<Vec<&'p Piece<'t>>>) {
            for run in pieces.chunk_by(|one, other| {
                matches!((one, other), (Piece::Element(_), Piece::Element(_)))
            }) {
                match &run[0] {
                    Piece::Element(_) => found.push(run.iter().collect()),
                    Piece::Block(parts) => runs(&parts[0].children, found),
                    _ => {}
                }
            }
        }
        let (mut found, mut stand_ins) = (Vec::new(), Vec::new());
        runs(&part.children, &mut found);
        // A fragment with no name is no token.
        let mut text = part.head.text.replace("<>", "[ ").replace("</>", "]  ");
        for (at, run) in found.iter().enumerate() {
            let (Piece::Element(first), Some(Piece::Element(last))) = (run[0], run.last()) else {
                continue;
            };
            let shift = |offset: usize| {
                (first.template.extent().start + offset).saturating_sub(part.head.extent().start)
            };
            let (range, name) =
                (shift(first.extent.start)..shift(last.extent.end), format!("${at:x}"));
            if text.get(range.clone()).is_some() {
                text.replace_range(range.clone(), &format!("{name:width$}", width = range.len()));
                stand_ins.push((name, self.siblings(run, Dialect::Astro)));
            }
        }
        self.stand_ins = stand_ins.into_iter().collect();
        self.rewritten_hole(part.head, &text)
    }
}

/// The first of some branches whose test holds. One with no test always does.
fn chain(branches: Vec<(Option<Expr>, Expr)>) -> Expr {
    branches.into_iter().rev().fold(Expr::Null, |rest, (test, markup)| match test {
        Some(test) => test.choose(markup, rest),
        None => markup,
    })
}
