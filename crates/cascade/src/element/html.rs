//! Markup as a tree, built as a browser builds it.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::{Attribute, ParseOpts, QualName, local_name, ns};
use stylescope_project::limits::{self, MAX_DEPTH};
use stylescope_project::{Code, Diagnostic, Location};

use super::{Links, Node, Tree};
use crate::cascade::Link;
use crate::sheet::{Declaration, ParseOptions, Sheet};

/// Sibling selectors cost the square of this.
const MOST_ELEMENTS: usize = 20_000;

/// What answers give as the file of a `style` attribute.
const FILE: &str = "<html>";

const DOCUMENT: usize = 0;

/// The elements of some markup, and the text of each `<style>` as a sheet.
pub(crate) fn parse(html: &str) -> Result<(Tree, Vec<PageStyle>), Diagnostic> {
    let mut parser = html5ever::parse_document(Sink::new(), ParseOpts::default());
    // Without a doctype, a fragment would be parsed in quirks mode.
    parser.process("<!doctype html>".into());
    let html = html.strip_prefix('\u{feff}').unwrap_or(html);
    for piece in with_required_parents(html).split_inclusive('>') {
        parser.process(piece.into());
        let sink = &parser.tokenizer.sink.sink;
        if sink.is_too_deep.get() {
            return Err(limits::too_deep());
        }
        if sink.items.borrow().len() > MOST_ELEMENTS {
            let message = format!(
                "`html` has more than {MOST_ELEMENTS} elements. Pass the part around the element."
            );
            return Err(Diagnostic::of(Code::TooLarge, message));
        }
    }
    let mut tree =
        Tree { nodes: Vec::new(), subject: 0, is_whole: true, places: Vec::new(), is_still: false };
    let items = parser.finish();
    copy_children(&items, DOCUMENT, None, &mut tree)?;
    Ok((tree, items.iter().filter(|item| !item.css.trim().is_empty()).map(PageStyle::of).collect()))
}

/// A `<style>` in some markup.
#[derive(Debug, Clone)]
pub(crate) struct PageStyle {
    pub(crate) css: String,
    pub(crate) link: Link,
}

impl PageStyle {
    fn of(item: &Item) -> Self {
        let origin = |line: u32| Some(Location::new(FILE, item.line + line.checked_sub(1)?));
        let options = ParseOptions { origin: Some(&origin), ..ParseOptions::default() };
        let mut link = Link::from(Sheet::parse_with(FILE, &item.css, &options));
        link.media = item
            .attributes
            .iter()
            .find(|it| &*it.name.local == "media")
            .map(|it| it.value.to_string());
        Self { css: item.css.clone(), link }
    }
}

/// A parser drops the parts of a table outside one, so a fragment that starts with such a part gets its table.
fn with_required_parents(html: &str) -> Cow<'_, str> {
    let start = html.trim_start().strip_prefix('<').unwrap_or_default();
    let tag = start.split(|each: char| !each.is_ascii_alphanumeric()).next().unwrap_or_default();
    let parts = ["caption", "col", "colgroup", "tbody", "td", "tfoot", "th", "thead", "tr"];
    if parts.iter().any(|part| tag.eq_ignore_ascii_case(part)) {
        format!("<table>{html}").into()
    } else {
        html.into()
    }
}

fn copy_children(
    items: &[Item],
    item: usize,
    parent: Option<usize>,
    tree: &mut Tree,
) -> Result<(), Diagnostic> {
    if parent.is_some_and(|parent| tree.lineage(parent).count() > MAX_DEPTH + 2) {
        return Err(limits::too_deep());
    }
    let mut previous = None;
    for &child in &items[item].children {
        let Item { name, attributes, has_text, line, .. } = &items[child];
        let links = Links { parent, is_child: true, previous, is_adjacent: true };
        let mut node = Node { links, has_text: *has_text, ..Node::default() };
        node.element.tag = Some(str::to_ascii_lowercase(&name.local));
        for Attribute { name, value } in attributes {
            node.element.set_attribute(&str::to_ascii_lowercase(&name.local), value);
        }
        node.inline = Declaration::parse_inline(
            node.element.attribute("style").unwrap_or_default(),
            &Location::new(FILE, *line),
        )?;
        previous = Some(tree.push(node));
        copy_children(items, child, previous, tree)?;
    }
    Ok(())
}

/// An element, a document or a template's contents, while the parser may still move it.
struct Item {
    name: QualName,
    attributes: Vec<Attribute>,
    parent: Option<usize>,
    children: Vec<usize>,
    has_text: bool,
    /// The text of a `<style>`.
    css: String,
    line: u32,
}

struct Sink {
    items: RefCell<Vec<Item>>,
    line: Cell<u32>,
    is_too_deep: Cell<bool>,
}

impl Sink {
    fn new() -> Self {
        let sink =
            Self { items: RefCell::default(), line: Cell::new(1), is_too_deep: Cell::new(false) };
        sink.create_nameless();
        sink
    }

    fn create(&self, name: QualName, attributes: Vec<Attribute>) -> usize {
        let mut items = self.items.borrow_mut();
        items.push(Item {
            name,
            attributes,
            parent: None,
            children: Vec::new(),
            has_text: false,
            css: String::new(),
            line: self.line.get(),
        });
        items.len() - 1
    }

    fn create_nameless(&self) -> usize {
        self.create(QualName::new(None, ns!(), local_name!("")), Vec::new())
    }

    fn insert(&self, parent: usize, before: Option<usize>, child: &NodeOrText<usize>) {
        let child = match *child {
            NodeOrText::AppendText(ref text) => {
                let item = &mut self.items.borrow_mut()[parent];
                item.has_text = true;
                return item.css.push_str(if &*item.name.local == "style" { text } else { "" });
            }
            NodeOrText::AppendNode(DOCUMENT) => return,
            NodeOrText::AppendNode(child) => child,
        };
        self.remove_from_parent(&child);
        let mut items = self.items.borrow_mut();
        let siblings = &mut items[parent].children;
        let position =
            before.and_then(|before| siblings.iter().rposition(|&sibling| sibling == before));
        siblings.insert(position.unwrap_or(siblings.len()), child);
        items[child].parent = Some(parent);
        if std::iter::successors(Some(parent), |&item| items[item].parent)
            .nth(MAX_DEPTH + 2)
            .is_some()
        {
            self.is_too_deep.set(true);
        }
    }
}

/// A handle is an index. Comments get the document's, which is never inserted anywhere.
impl TreeSink for Sink {
    type Handle = usize;
    type Output = Vec<Item>;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Vec<Item> {
        self.items.into_inner()
    }

    fn get_document(&self) -> usize {
        DOCUMENT
    }

    fn elem_name<'a>(&'a self, target: &'a usize) -> Ref<'a, QualName> {
        Ref::map(self.items.borrow(), |items| &items[*target].name)
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> usize {
        self.create(name, attributes)
    }

    fn create_comment(&self, _: StrTendril) -> usize {
        DOCUMENT
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> usize {
        DOCUMENT
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, &child);
    }

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        let parent = self.items.borrow()[*sibling].parent;
        if let Some(parent) = parent {
            self.insert(parent, Some(*sibling), &child);
        }
    }

    fn append_based_on_parent_node(
        &self,
        element: &usize,
        previous: &usize,
        child: NodeOrText<usize>,
    ) {
        if self.items.borrow()[*element].parent.is_some() {
            self.append_before_sibling(element, child);
        } else {
            self.append(previous, child);
        }
    }

    /// What a template holds is no part of the page, so it goes to an item that nothing refers to.
    fn get_template_contents(&self, target: &usize) -> usize {
        let contents = self.create_nameless();
        self.items.borrow_mut()[contents].parent = Some(*target);
        contents
    }

    fn same_node(&self, one: &usize, other: &usize) -> bool {
        one == other
    }

    fn add_attrs_if_missing(&self, target: &usize, mut added: Vec<Attribute>) {
        let attributes = &mut self.items.borrow_mut()[*target].attributes;
        added.retain(|new| attributes.iter().all(|old| old.name != new.name));
        attributes.append(&mut added);
    }

    fn remove_from_parent(&self, target: &usize) {
        let mut items = self.items.borrow_mut();
        if let Some(parent) = items[*target].parent.take() {
            items[parent].children.retain(|child| child != target);
        }
    }

    fn reparent_children(&self, node: &usize, new_parent: &usize) {
        let children = std::mem::take(&mut self.items.borrow_mut()[*node].children);
        for child in children {
            self.append(new_parent, NodeOrText::AppendNode(child));
        }
    }

    fn set_current_line(&self, line: u64) {
        self.line.set(u32::try_from(line).unwrap_or(u32::MAX));
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}
}
