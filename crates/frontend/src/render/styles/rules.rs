//! Flattening nested CSS as Stylis does: a block's declarations come first, and then the blocks inside it.

use stylescope_project::doubt::{Target, UnreadRule};

use super::Manner;
use super::items::{Item, Kind};
use crate::render::condition::Condition;
use crate::render::page::HOLE;
use crate::render::value::Line;
use crate::resolve::is_font_sheet;
use crate::unread::target_of;

/// Stands in a selector for the class that is generated.
pub(super) const OWN: char = '\u{1}';

/// The at-rules whose blocks hold rules.
const GROUPS: [&str; 6] =
    ["@container", "@layer", "@media", "@scope", "@starting-style", "@supports"];

/// A rule, as lines of CSS.
pub(super) struct Rule {
    pub(super) lines: Vec<(String, Line)>,
    pub(super) when: Condition,
}

#[derive(Default)]
pub(super) struct Flattened {
    pub(super) rules: Vec<Rule>,
    /// What is not known. [`Target::Subject`] is the element that has the class.
    pub(super) unread: Vec<(UnreadRule, Line)>,
}

/// What is around some items.
#[derive(Clone)]
struct Context {
    groups: Vec<String>,
    selectors: Vec<String>,
    when: Condition,
    line: Line,
}

/// The rules of some items, which are those of a class unless they are `global`.
pub(super) fn flatten(items: &[Item], manner: &Manner, is_global: bool, line: Line) -> Flattened {
    let context = Context {
        groups: manner.layer.iter().map(|layer| format!("@layer {layer}")).collect(),
        selectors: Vec::from_iter((!is_global).then(|| OWN.to_string())),
        when: Condition::Always,
        line,
    };
    let mut flattened = Flattened::default();
    flattened.add(items, &context, manner);
    flattened
}

fn or(line: Line, fallback: Line) -> Line {
    if line.number > 0 { line } else { fallback }
}

/// The members of a list of selectors.
fn members(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |letter: char| {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|it| !it.is_empty())
}

fn nested(parent: &str, member: &str, manner: &Manner) -> String {
    // In `& + &`, styled-components takes the second for any element of the component.
    let relation = member
        .strip_suffix('&')
        .filter(|it| it.starts_with('&') && it.ends_with([' ', '+', '~', '>']));
    match relation.zip(manner.id.as_ref()) {
        Some((start, id)) => format!("{}.{id}", start.replace('&', parent)),
        None if member.contains('&') => member.replace('&', parent),
        None if member.starts_with(':') && manner.attaches_pseudos => format!("{parent}{member}"),
        None => format!("{parent} {member}"),
    }
}

/// The elements that a selector may match.
fn target(selector: &str) -> Option<Target> {
    let subject = selector.rsplit([' ', '>', '+', '~']).next().unwrap_or_default();
    match subject {
        _ if subject.starts_with(OWN) => Some(Target::Subject),
        _ if subject.contains(HOLE) => Some(Target::Any),
        _ => target_of(subject),
    }
}

/// The lines of a block whose content is no rules, such as keyframes.
fn verbatim(item: &Item, fallback: Line, lines: &mut Vec<(String, Line)>) {
    let line = or(item.line, fallback);
    match &item.kind {
        Kind::Declaration(property, values) if !values[0].value.contains(HOLE) => {
            lines.push((format!("{property}: {};", values[0].value), line));
        }
        Kind::Block(head, items) if !head.contains(HOLE) => {
            lines.push((format!("{head} {{"), line));
            for inner in items {
                verbatim(inner, line, lines);
            }
            lines.push(("}".to_owned(), line));
        }
        _ => {}
    }
}

impl Flattened {
    fn add(&mut self, items: &[Item], context: &Context, manner: &Manner) {
        let mut declarations: Vec<(String, Line, Condition)> = Vec::new();
        let is_in_doubt = context.selectors.iter().any(|it| it.contains(HOLE));
        for item in items {
            let (line, when) = (or(item.line, context.line), context.when.and(&item.when));
            match &item.kind {
                _ if when == Condition::Never => {}
                Kind::Declaration(property, _) if is_in_doubt || property.contains(HOLE) => {
                    self.doubt(context, &property.replace(HOLE, "*"), line);
                }
                Kind::Declaration(property, values) if !context.selectors.is_empty() => {
                    declarations.extend(values.iter().map(|it| {
                        (
                            format!("{property}: {};", it.value),
                            or(it.line, line),
                            when.and(&it.when),
                        )
                    }));
                }
                Kind::Statement(text) if text.starts_with("@layer") => {
                    self.rules.push(Rule { lines: vec![(format!("{text};"), line)], when });
                }
                Kind::Statement(text)
                    if text.starts_with("@import")
                        && !text.split(['"', '\'', '(', ')']).any(is_font_sheet) =>
                {
                    self.doubt(context, "*", line);
                }
                Kind::Unknown => self.doubt(context, "*", line),
                _ => {}
            }
        }
        declarations.retain(|(.., when)| *when != Condition::Never);
        for run in declarations.chunk_by(|one, other| one.2 == other.2) {
            let first = if context.groups.is_empty() && context.selectors == [OWN.to_string()] {
                run[0].1
            } else {
                context.line
            };
            let heads = context.groups.iter().cloned().chain([context.selectors.join(", ")]);
            let mut lines = vec![(heads.map(|head| head + " { ").collect(), first)];
            lines.extend(run.iter().map(|(text, line, _)| (text.clone(), *line)));
            lines.push(("}".repeat(context.groups.len() + 1), first));
            self.rules.push(Rule { lines, when: run[0].2.clone() });
        }
        for item in items {
            self.add_block(item, context, manner);
        }
    }

    fn add_block(&mut self, item: &Item, outer: &Context, manner: &Manner) {
        let Kind::Block(head, items) = &item.kind else { return };
        let mut context = Context {
            when: outer.when.and(&item.when),
            line: or(item.line, outer.line),
            ..outer.clone()
        };
        if GROUPS.iter().any(|group| head.starts_with(group)) {
            if head.contains(HOLE) {
                context.when = context.when.and(&Condition::opaque((head, item.line)));
            } else {
                context.groups.push(head.clone());
            }
        } else if head.starts_with('@') {
            let mut lines = Vec::new();
            verbatim(item, outer.line, &mut lines);
            return self.rules.push(Rule { lines, when: context.when });
        } else if outer.selectors.is_empty() {
            context.selectors = members(head).map(str::to_owned).collect();
        } else if !head.is_empty() {
            let within = |parent| members(head).map(move |member| nested(parent, member, manner));
            context.selectors = outer
                .selectors
                .iter()
                .map(String::as_str)
                .flat_map(within)
                .take(crate::outline::MOST_SELECTORS * 4)
                .collect();
        }
        self.add(items, &context, manner);
    }

    fn doubt(&mut self, context: &Context, property: &str, line: Line) {
        let targets = context
            .selectors
            .iter()
            .filter_map(|it| target(it))
            .chain(context.selectors.is_empty().then_some(Target::Any));
        self.unread
            .extend(targets.map(|target| {
                (UnreadRule { target, properties: vec![property.to_owned()] }, line)
            }));
    }
}
