//! Lowering markup that has directives in it: a server's template, or one of Lit's.
//!
//! A template is a call of `$serve`, with a function for its body and one for each of its blocks.

use std::sync::Arc;

use oxc_ast::ast::TemplateLiteral;

use super::printed::{classes_in, printed};
use crate::code::lowering::Lowering;
use crate::code::tree::{Expr, Field, Function, Logic, Pattern, Statement, Tag};
use crate::script::Excerpt;
use crate::server::nodes::{Attribute, Block, Element, FILLER, Node, parse};
use crate::server::outline::component_name;
use crate::server::{Directive, Opening, Syntax};

/// The attributes that Blade has a directive for.
const FLAGS: [&str; 5] = ["checked", "disabled", "readonly", "required", "selected"];

/// One template that is being lowered.
struct Template<'t> {
    text: Excerpt<'t>,
    /// Nothing, for Lit's.
    syntax: Option<Syntax>,
    scripts: Vec<Expr>,
    blocks: Vec<Field>,
}

fn blocks() -> Expr {
    Expr::name("$blocks")
}

fn shown(name: &str) -> Expr {
    Expr::name("$show").call([blocks(), blocks().member(name)])
}

fn above() -> Expr {
    Expr::name("$show").call([blocks(), Expr::name("$above")])
}

fn marker(name: &str, line: u32, children: Expr) -> Expr {
    Expr::name(name).call([children, Expr::Text("".into(), line)])
}

impl<'t> Lowering<'t> {
    pub(in crate::code) fn server_template(&mut self, syntax: Syntax) {
        let mut template = Template {
            text: self.excerpt,
            syntax: Some(syntax),
            scripts: Vec::new(),
            blocks: Vec::new(),
        };
        let nodes = parse(template.text.text, &syntax.spans(template.text.text)).nodes;
        let function = self.function_of(false, |it| {
            let body = it.block_function(true, |it| it.nodes(&nodes, &mut template));
            let parents = Expr::name("$parents").call([]);
            let served = Expr::name("$serve").call([
                Expr::name("$$props"),
                body,
                Expr::Object(template.blocks),
                parents,
            ]);
            Function {
                body: vec![Statement::Return(served)],
                lines: (1, u32::MAX),
                ..Function::default()
            }
        });
        self.module.template = Some(Arc::new(function));
    }

    /// The markup of one of Lit's `html` templates.
    pub(in crate::code) fn script_template(&mut self, literal: &TemplateLiteral<'_>) -> Expr {
        let start = literal.span.start as usize + 1;
        let text = self.excerpt.slice(start..(literal.span.end as usize).saturating_sub(1));
        let holes = literal.quasis.windows(2).enumerate();
        let spans: Vec<_> = holes
            .map(|(at, pair)| {
                (
                    pair[0].span.end as usize - start..pair[1].span.start as usize - start,
                    Directive::Script(at),
                )
            })
            .collect();
        let scripts = literal.expressions.iter().map(|it| self.expression(it)).collect();
        self.nodes(
            &parse(text.text, &spans).nodes,
            &mut Template { text, syntax: None, scripts, blocks: Vec::new() },
        )
    }

    /// A function that gives some markup. One that `takes_blocks` is given those of the page, and those above its own.
    fn block_function(
        &mut self,
        takes_blocks: bool,
        markup: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let parameters = ["$blocks", "$above"]
            .into_iter()
            .filter(|_| takes_blocks)
            .map(|name| Pattern::Name(name.into()))
            .collect();
        Expr::Function(Arc::new(self.function_of(true, |it| Function {
            parameters,
            body: vec![Statement::Return(markup(it))],
            ..Function::default()
        })))
    }

    fn nodes(&mut self, nodes: &[Node<'t>], template: &mut Template<'t>) -> Expr {
        let mut lowered: Vec<Expr> = nodes.iter().map(|node| self.node(node, template)).collect();
        if lowered.len() == 1 { lowered.remove(0) } else { Expr::list(lowered) }
    }

    fn node(&mut self, node: &Node<'t>, template: &mut Template<'t>) -> Expr {
        let text = template.text;
        match node {
            Node::Text(range) => {
                Expr::Text(self.name(&text.text[range.clone()]), text.line_at(range.start))
            }
            Node::Unclosed(at) => marker("$unclosed", text.line_at(*at), Expr::Null),
            Node::Element(element) => self.marked_up(element, template),
            Node::Block(block) => self.directed_block(block, template),
            Node::Directive(directive, at) => match *directive {
                Directive::Text(code) => printed(code, text.line_at(*at)),
                Directive::Script(at) => template.scripts[at].clone(),
                Directive::Include(name, true) => {
                    Self::included(name, template, Vec::new(), Expr::Undefined)
                }
                Directive::Include(name, false) => {
                    let include = Self::included(name, template, Vec::new(), Expr::Undefined);
                    Expr::Each(Box::new(Expr::unknown()), self.rendering("", |_| include))
                }
                Directive::Show(name, "") => shown(name),
                Directive::Show(name, code) => Expr::Logical(
                    Logic::Otherwise,
                    Box::new([shown(name), printed(code, text.line_at(*at))]),
                ),
                Directive::Fill(name, code) => {
                    template.blocks.push(Field::named(
                        name,
                        self.block_function(true, |_| printed(code, text.line_at(*at))),
                    ));
                    Expr::Null
                }
                Directive::Super => above(),
                Directive::Markup | Directive::Assets(_) => Expr::unknown(),
                _ => Expr::Null,
            },
        }
    }

    /// Another template, with some `slots` and the `class` of its tag.
    fn included(name: &str, template: &Template<'t>, slots: Vec<Field>, class: Expr) -> Expr {
        let shared = if template.syntax == Some(Syntax::Jinja) || name.starts_with("x-") {
            Expr::Undefined
        } else {
            blocks()
        };
        Expr::name("$include").call([
            Expr::name("$named").call([Expr::text(name)]),
            shared,
            Expr::Object(slots),
            class,
        ])
    }

    /// What some nodes give another template: their own slots, and the rest as the one with no name.
    fn slots_of(&mut self, nodes: &[Node<'t>], template: &mut Template<'t>) -> Vec<Field> {
        let outer = std::mem::take(&mut template.blocks);
        let rest = self.block_function(false, |it| it.nodes(nodes, template));
        [std::mem::replace(&mut template.blocks, outer), vec![Field::named("", rest)]].concat()
    }

    fn directed_block(&mut self, block: &Block<'t>, template: &mut Template<'t>) -> Expr {
        let (first, line) = (&block.branches[0].1, template.text.line_at(block.start));
        match block.opening {
            Opening::If(_) => {
                let branches: Vec<_> = block
                    .branches
                    .iter()
                    .map(|(test, nodes)| (*test, self.nodes(nodes, template)))
                    .collect();
                branches.into_iter().enumerate().rfold(Expr::Null, |rest, (at, (test, markup))| {
                    if at > 0 && test.is_empty() {
                        markup
                    } else {
                        Expr::Unknown(test.into()).choose(markup, rest)
                    }
                })
            }
            Opening::Loop => {
                let all = Expr::Each(
                    Box::new(Expr::unknown()),
                    self.rendering("", |it| it.nodes(first, template)),
                );
                let otherwise = block.branches.get(1).map(|(_, nodes)| self.nodes(nodes, template));
                otherwise.map_or(all.clone(), |otherwise| {
                    Expr::Unknown("the list is empty".into()).choose(otherwise, all)
                })
            }
            Opening::Block(name) | Opening::Fill(name) | Opening::Push(name) => {
                let is_added = matches!(block.opening, Opening::Push(_));
                let function = self.block_function(true, |it| {
                    Expr::list(is_added.then(above).into_iter().chain([it.nodes(first, template)]))
                });
                template.blocks.push(Field::named(name, function));
                if matches!(block.opening, Opening::Block(_)) { shown(name) } else { Expr::Null }
            }
            Opening::Include(name) => {
                let slots = self.slots_of(first, template);
                Self::included(name, template, slots, Expr::Undefined)
            }
            Opening::Plain => self.nodes(first, template),
            Opening::Wrapper => marker(
                "$wrapped",
                line,
                Expr::list(
                    block
                        .branches
                        .iter()
                        .map(|(_, nodes)| self.nodes(nodes, template))
                        .collect::<Vec<_>>(),
                ),
            ),
            Opening::Apart => Expr::Sequence(vec![
                self.block_function(false, |it| it.nodes(first, template)),
                Expr::Null,
            ]),
        }
    }

    fn marked_up(&mut self, element: &Element<'t>, template: &mut Template<'t>) -> Expr {
        let (text, is_blade) = (template.text, template.syntax == Some(Syntax::Blade));
        if matches!(&*element.name, "script" | "style" | "template") {
            return Expr::Null;
        }
        if let Some(rest) = element.name.strip_prefix("x-slot").filter(|_| is_blade) {
            let name = element
                .get("name")
                .map_or(rest.trim_start_matches(':'), |it| &text.text[it.range.clone()]);
            let function = self.block_function(false, |it| it.nodes(&element.children, template));
            template.blocks.push(Field::named(name, function));
            return Expr::Null;
        }
        if let Some(name) = component_name(&element.name).filter(|_| is_blade) {
            let class = element
                .get("class")
                .map_or(Expr::Undefined, |it| self.attribute_value(it, template));
            let slots = self.slots_of(&element.children, template);
            return Self::included(name, template, slots, class);
        }
        let (name, offset) = (self.name(&element.name.replace(FILLER, "")), text.extent().start);
        let start =
            self.note_tag(&name, offset + element.extent.start..offset + element.extent.end);
        let kind = if element.name.contains(FILLER) {
            Expr::unknown()
        } else {
            Expr::Text(name.clone(), start.0)
        };
        let mut props: Vec<Field> = element
            .attributes
            .iter()
            .filter_map(|it| self.directed_attribute(it, template))
            .collect();
        props.push(Field::named("children", self.nodes(&element.children, template)));
        Expr::Tag(Arc::new(Tag { name, kind, props, start }))
    }

    fn attribute_value(&mut self, attribute: &Attribute<'t>, template: &mut Template<'t>) -> Expr {
        let value = self.nodes(&attribute.value, template);
        if matches!(
            &attribute.value[..],
            [Node::Text(_) | Node::Directive(Directive::Script(_), _)]
        ) {
            value
        } else {
            Expr::name("$text").call([value])
        }
    }

    fn directed_attribute(
        &mut self,
        attribute: &Attribute<'t>,
        template: &mut Template<'t>,
    ) -> Option<Field> {
        let (name, line) = (attribute.name.as_str(), template.text.line_at(attribute.range.start));
        let field = match &attribute.value[..] {
            _ if name.starts_with(['@', '.']) || (name.is_empty() && template.syntax.is_none()) => {
                return None;
            }
            [Node::Directive(Directive::Text(code), _)] if name.is_empty() => {
                match code.split('(').next().unwrap_or_default().trim() {
                    "class" => Field::named("$class", classes_in(code, line)),
                    "style" => Field::named("$style", Expr::unknown()),
                    flag if FLAGS.contains(&flag) => {
                        Field::named(flag, Expr::Unknown((*code).into()))
                    }
                    _ if code.starts_with("$attributes") => Field::named(
                        "$class",
                        Expr::list([classes_in(code, line), Expr::name("$$props").member("class")]),
                    ),
                    _ => Field::Spread(Expr::unknown()),
                }
            }
            _ if name.is_empty() => Field::Spread(Expr::unknown()),
            // Alpine and Vue bind these in the browser.
            _ if let Some(bound) = name.strip_prefix("x-bind:").or(name.strip_prefix(':')) => {
                Field::named(
                    &format!(
                        "{}{bound}",
                        if matches!(bound, "class" | "style") { "$" } else { "" }
                    ),
                    Expr::unknown(),
                )
            }
            _ if name == "x-show" => {
                Field::named("$style", Expr::Object(vec![Field::named("display", Expr::unknown())]))
            }
            _ if let Some(flag) = name.strip_prefix('?') => Field::named(
                flag,
                self.attribute_value(attribute, template).choose(Expr::Bool(true), Expr::Undefined),
            ),
            _ => Field::Keyed(
                Expr::Text(self.name(name), line),
                self.attribute_value(attribute, template),
            ),
        };
        Some(match attribute.guard {
            Some(test) => Field::Spread(
                Expr::Unknown(test.into()).choose(Expr::Object(vec![field]), Expr::Null),
            ),
            None => field,
        })
    }
}
