//! What a template extends, includes and links, without its elements.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic, View};

use super::nodes::{Element, Node, parse};
use super::{Directive, Opening, Syntax};
use crate::sheet::Embedded;

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The name of its parent, unless that is computed, and the line.
    pub(crate) extends: Option<(Option<String>, u32)>,
    pub(crate) body: Vec<Step>,
    pub(crate) blocks: IndexMap<String, Vec<Step>>,
    /// Whether it writes the root of a page.
    pub(crate) is_document: bool,
    pub(crate) faults: Vec<Diagnostic>,
}

#[derive(Debug, Clone)]
pub(crate) struct Step {
    pub(crate) action: Action,
    pub(crate) line: u32,
    /// Whether it is in a branch or a loop.
    pub(crate) is_optional: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    Include(String),
    Show(String),
    Super,
    /// A URL as it is written, and its media query.
    Link(String, Option<String>),
    Script(String),
    /// The code of a helper that links sheets or scripts.
    Assets(String),
    Style(Embedded),
}

/// The name by which a Blade component's tag includes its template.
pub(crate) fn component_name(tag: &str) -> Option<&str> {
    Some(tag).filter(|tag| tag.starts_with("x-") && !tag.starts_with("x-slot"))
}

impl Outline {
    pub(crate) fn read(view: &View, path: &Path) -> Arc<Self> {
        static OUTLINES: Cache<PathBuf, Outline> = Cache::new(65_536);
        OUTLINES.get(view, &path.to_path_buf(), |view| {
            let text = match view.read(path) {
                Ok(text) => text,
                Err(error) => return Self { faults: vec![error.into()], ..Self::default() },
            };
            let syntax = Syntax::named(path).unwrap_or(Syntax::Jinja);
            let (parsed, lines) = (parse(&text, &syntax.spans(&text)), Lines::new(&text));
            let mut reader =
                Reader { text: &text, lines: &lines, syntax, outline: Self::default() };
            let body = reader.steps(&parsed.nodes, false);
            let fault = |(cause, at): &(&str, usize)| {
                let problem = Diagnostic::of(
                    Code::SyntaxError,
                    format!("The template cannot be read in full: {cause}."),
                );
                problem
                    .reaching(Reach::Names)
                    .in_file(view.display(path))
                    .at_line(lines.line_of(*at))
            };
            Self {
                body,
                faults: parsed.faults.iter().take(1).map(fault).collect(),
                ..reader.outline
            }
        })
    }

    /// The name of each template that it includes.
    pub(crate) fn includes(&self) -> impl Iterator<Item = &str> {
        let steps = self.body.iter().chain(self.blocks.values().flatten());
        steps.filter_map(|step| {
            if let Action::Include(name) = &step.action { Some(name.as_str()) } else { None }
        })
    }
}

struct Reader<'t> {
    text: &'t str,
    lines: &'t Lines,
    syntax: Syntax,
    outline: Outline,
}

impl Reader<'_> {
    fn steps(&mut self, nodes: &[Node<'_>], is_optional: bool) -> Vec<Step> {
        let (mut steps, lines) = (Vec::new(), self.lines);
        let step = |action, at: usize| Step { action, line: lines.line_of(at), is_optional };
        for node in nodes {
            match node {
                Node::Directive(Directive::Extends(name), at) => {
                    self.outline.extends = Some((name.map(str::to_owned), lines.line_of(*at)));
                }
                Node::Directive(Directive::Include(name, is_once), at) => {
                    steps.push(Step {
                        is_optional: is_optional || !is_once,
                        ..step(Action::Include((*name).to_owned()), *at)
                    });
                }
                Node::Directive(Directive::Show(name, _), at) => {
                    steps.push(step(Action::Show((*name).to_owned()), *at));
                }
                Node::Directive(Directive::Super, at) => steps.push(step(Action::Super, *at)),
                Node::Directive(Directive::Assets(code), at) => {
                    steps.push(step(Action::Assets((*code).to_owned()), *at));
                }
                Node::Element(element) => {
                    self.outline.is_document |= matches!(&*element.name, "html" | "head" | "body");
                    steps.extend(
                        self.action_of(element).map(|action| step(action, element.extent.start)),
                    );
                    steps.extend(self.steps(&element.children, is_optional));
                }
                Node::Block(block) => {
                    let is_inner_optional = is_optional
                        || matches!(block.opening, Opening::If(_) | Opening::Loop | Opening::Apart);
                    let mut inner: Vec<Step> = block
                        .branches
                        .iter()
                        .flat_map(|(_, nodes)| self.steps(nodes, is_inner_optional))
                        .collect();
                    match block.opening {
                        Opening::Block(name) | Opening::Fill(name) | Opening::Push(name) => {
                            inner.splice(
                                ..0,
                                matches!(block.opening, Opening::Push(_))
                                    .then(|| step(Action::Super, block.start)),
                            );
                            self.outline
                                .blocks
                                .entry(name.to_owned())
                                .or_default()
                                .append(&mut inner);
                            steps.extend(
                                matches!(block.opening, Opening::Block(_))
                                    .then(|| step(Action::Show(name.to_owned()), block.start)),
                            );
                        }
                        Opening::Include(name) => {
                            steps.push(step(Action::Include(name.to_owned()), block.start));
                        }
                        _ => {}
                    }
                    steps.append(&mut inner);
                }
                _ => {}
            }
        }
        steps
    }

    fn action_of(&self, element: &Element<'_>) -> Option<Action> {
        let get = |name: &str| element.get(name).map(|it| self.text[it.range.clone()].to_owned());
        match &*element.name {
            "link" if get("rel")?.split_whitespace().eq(["stylesheet"]) => {
                Some(Action::Link(get("href")?, get("media").filter(|_| get("onload").is_none())))
            }
            "script" => get("src").map(Action::Script),
            "style" => element.raw.clone().map(|raw| {
                Action::Style(Embedded {
                    line: self.lines.line_of(raw.start),
                    text: self.text[raw].into(),
                })
            }),
            name => component_name(name)
                .filter(|_| self.syntax == Syntax::Blade)
                .map(|name| Action::Include(name.to_owned())),
        }
    }
}
