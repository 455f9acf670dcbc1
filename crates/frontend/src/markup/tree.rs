//! From the tokens of a template to its tree.

use stylescope_project::doubt::Reach;
use stylescope_project::limits::{MAX_DEPTH, too_deep};
use stylescope_project::{Code, Diagnostic};

use super::tokens::{Tag, Token, Tokens};
use super::{Dialect, attributes, blocks, pascal_case};
use crate::script::{Excerpt, Flavor};
use crate::source::template::{DEFAULT_EXPORT, NodeId, Role};
use crate::source::{Source, imports};

const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

/// The elements whose end tag may be left out, and the start tags that then end them.
const IMPLIED_ENDS: [(&str, &str); 7] = [
    ("li", "li"),
    ("dt dd", "dt dd"),
    ("option", "option optgroup"),
    ("td th", "td th tr tbody tfoot"),
    ("tr", "tr tbody tfoot"),
    ("head thead tbody", "body tbody tfoot"),
    (
        "p",
        "address article aside blockquote details div dl fieldset figure footer form h1 h2 h3 h4 \
         h5 h6 header hr li main nav ol p pre section table ul",
    ),
];

/// The name on the stack of a block or an expression, which no tag has.
const BLOCK: &str = "{";

/// Adds all that `excerpt` holds to `source`, with its elements under a definition named `name`.
pub(crate) fn read(
    excerpt: Excerpt<'_>,
    dialect: Dialect,
    name: Option<&str>,
    source: &mut Source,
) {
    let start = if dialect == Dialect::Astro { read_frontmatter(excerpt, source) } else { 0 };
    let tokens: Vec<_> = Tokens::new(excerpt.text, start, dialect).collect();
    // A component's script may follow the markup that uses its imports.
    if dialect != Dialect::Html {
        for (offset, token) in &tokens {
            if let Token::Open(tag) = token {
                blocks::read_script(tag, *offset, excerpt, dialect, source);
            }
        }
    }
    let name = name.unwrap_or(DEFAULT_EXPORT).to_owned();
    let root = source.template.add(Role::Definition(name), None);
    let mut tree = Tree { excerpt, dialect, source, root, open: Vec::new(), in_body: false };
    for (offset, token) in tokens {
        tree.take(offset, token);
        if tree.open.len() > MAX_DEPTH {
            return tree.source.diagnostics.push(too_deep().at_line(excerpt.line_at(offset)));
        }
    }
    tree.close_from(0);
}

/// Reads Astro's leading script, and gives where the markup starts.
fn read_frontmatter(excerpt: Excerpt<'_>, source: &mut Source) -> usize {
    let Some(script) = excerpt.text.trim_start().strip_prefix("---") else { return 0 };
    let start = excerpt.text.len() - script.len();
    let end = start + script.find("\n---").unwrap_or(script.len());
    source.read_script(excerpt.slice(start..end), Flavor::Ts, true);
    end
}

struct Open<'a> {
    name: &'a str,
    node: NodeId,
    offset: usize,
}

struct Tree<'a, 's> {
    excerpt: Excerpt<'a>,
    dialect: Dialect,
    source: &'s mut Source,
    root: NodeId,
    open: Vec<Open<'a>>,
    in_body: bool,
}

impl<'a> Tree<'a, '_> {
    fn take(&mut self, offset: usize, token: Token<'a>) {
        match token {
            Token::Open(tag) => self.open_tag(&tag, offset),
            Token::Close(name) => self.close(name),
            Token::Mustache(text) => {
                self.source.loads.extend(imports::in_expression(
                    self.excerpt.slice(offset..offset + 1 + text.len()),
                ));
                self.mustache(text.trim(), offset);
            }
            Token::OpenBrace => self.open_block(Role::Loop, offset),
            Token::CloseBrace if self.is_in(BLOCK) => self.close(BLOCK),
            Token::CloseBrace => {}
            Token::Unfinished(what) => {
                self.fault(&format!("{what} never ends"), offset, Reach::Everything);
            }
        }
    }

    fn fault(&mut self, cause: &str, offset: usize, reach: Reach) {
        let message = format!("The template cannot be read in full: {cause}.");
        let line = self.excerpt.line_at(offset);
        self.source
            .diagnostics
            .push(Diagnostic::of(Code::SyntaxError, message).reaching(reach).at_line(line));
    }

    fn parent(&self) -> NodeId {
        self.open.last().map_or(self.root, |open| open.node)
    }

    fn is_in(&self, names: &str) -> bool {
        self.open.last().is_some_and(|open| is_among(open.name, names))
    }

    fn open_block(&mut self, role: Role, offset: usize) {
        let node = self.source.template.add(role, Some(self.parent()));
        self.open.push(Open { name: BLOCK, node, offset });
    }

    fn close(&mut self, name: &str) {
        if let Some(at) = self.open.iter().rposition(|open| open.name.eq_ignore_ascii_case(name)) {
            self.close_from(at + 1);
            self.open.pop();
        }
    }

    /// Ends the open elements from a depth on, none of which has an end tag.
    fn close_from(&mut self, depth: usize) {
        let is_strict = matches!(self.dialect, Dialect::Vue | Dialect::Svelte);
        let unclosed = self.open.split_off(depth);
        let may_be = |name| IMPLIED_ENDS.iter().any(|(ended, _)| is_among(name, ended));
        if let Some(open) = unclosed.iter().rfind(|open| is_strict && !may_be(open.name)) {
            let what = if open.name == BLOCK { "block" } else { &format!("`<{}>`", open.name) };
            self.fault(&format!("this {what} is never closed"), open.offset, Reach::Names);
        }
    }

    fn mustache(&mut self, text: &str, offset: usize) {
        let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let leaf = match keyword {
            "#if" | "#await" | "#key" => return self.open_block(Role::Branch, offset),
            "#each" => return self.open_block(Role::Loop, offset),
            "#snippet" => return self.open_block(Role::Portal, offset),
            ":else" | ":then" | ":catch" => {
                self.close(BLOCK);
                return self.open_block(Role::Branch, offset);
            }
            "/if" | "/await" | "/key" | "/each" | "/snippet" => return self.close(BLOCK),
            "@render" if rest.starts_with("children") => Role::Slot,
            "@render" | "@html" => Role::Opaque,
            _ => return,
        };
        self.source.template.add(leaf, Some(self.parent()));
    }

    fn open_tag(&mut self, tag: &Tag<'a>, offset: usize) {
        let is_component =
            self.dialect != Dialect::Html && tag.name.starts_with(char::is_uppercase);
        if !is_component {
            self.imply_tags(tag, offset);
        }
        self.in_body |= tag.is("body");
        let is_inert =
            self.dialect == Dialect::Html && self.open.iter().any(|it| it.name == "template");
        if self.dialect == Dialect::Html {
            blocks::read_script(tag, offset, self.excerpt, self.dialect, self.source);
        }
        if !is_inert {
            let in_head = self.open.iter().any(|open| open.name == "head");
            let place = blocks::Place {
                offset,
                in_head,
                in_body: self.in_body,
                is_top: self.open.is_empty(),
            };
            blocks::read_sheet(tag, &place, self.excerpt, self.dialect, self.source);
        }
        if matches!(tag.name, "script" | "style") {
            return;
        }
        let mut parent = self.parent();
        let is_in_expression = self.dialect == Dialect::Astro && self.is_in(BLOCK);
        if let Some(role) = attributes::wrapper(tag).or(is_in_expression.then_some(Role::Branch)) {
            parent = self.source.template.add(role, Some(parent));
        }
        let node = match self.role(tag, is_component) {
            Some(role) => {
                let node = self.source.template.add(role, Some(parent));
                attributes::read(tag, node, self.excerpt, self.dialect, self.source);
                node
            }
            None => parent,
        };
        let is_empty = !is_component && is_void(tag.name);
        if !(tag.closes_itself || is_empty || tag.raw.is_some()) {
            self.open.push(Open { name: tag.name, node, offset });
        }
    }

    /// Adds the tags that HTML lets an author leave out before `tag`.
    fn imply_tags(&mut self, tag: &Tag<'a>, offset: usize) {
        // Vue builds the tree as it is written.
        while self.dialect != Dialect::Vue
            && self.open.last().is_some_and(|open| ends_implicitly(open.name, tag.name))
        {
            self.open.pop();
        }
        if self.dialect == Dialect::Html && tag.is("tr") && self.is_in("table") {
            let node = self.source.template.add(Role::Element("tbody".into()), Some(self.parent()));
            self.open.push(Open { name: "tbody", node, offset });
        }
    }

    /// What a tag is, or `None` for one that leaves nothing but its children.
    fn role(&self, tag: &Tag<'_>, is_component: bool) -> Option<Role> {
        let is_named = ["name", ":name", "select"].iter().any(|name| tag.has(name));
        Some(match (tag.name, self.dialect) {
            ("template", Dialect::Html)
            | ("Teleport" | "teleport" | "svelte:head" | "ng-template", _) => Role::Portal,

            (
                "template" | "ng-container" | "Fragment" | "svelte:fragment" | "svelte:boundary"
                | "Transition" | "transition" | "KeepAlive" | "keep-alive" | "Suspense",
                _,
            ) => return None,
            ("slot" | "ng-content", _) if is_named => Role::Opaque,
            ("slot" | "ng-content", _) => Role::Slot,
            ("svelte:element", _) => Role::Element(String::new()),
            (name, Dialect::Vue) if name.contains('-') || name == "component" => {
                Role::Component(pascal_case(name))
            }
            (name, Dialect::Svelte) if name.contains([':', '.']) => {
                Role::Component(name.to_owned())
            }
            (name, _) if is_component => Role::Component(name.to_owned()),
            (name, _) => Role::Element(name.to_ascii_lowercase()),
        })
    }
}

pub(crate) fn is_void(tag: &str) -> bool {
    VOID.iter().any(|void| void.eq_ignore_ascii_case(tag))
}

/// Whether an `open` element, whose end tag may be left out, ends where the `next` starts.
pub(crate) fn ends_implicitly(open: &str, next: &str) -> bool {
    IMPLIED_ENDS.iter().any(|(ended, by)| is_among(open, ended) && is_among(next, by))
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed.eq_ignore_ascii_case(name))
}
