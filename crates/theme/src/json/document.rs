//! The tokens and groups that one JSON document defines, before any reference is followed.

use std::sync::Arc;

use indexmap::IndexMap;
use stylescope_project::Location;

use super::tree::{Json, Member};

/// The keys of a token that may hold an object with a `value` of its own.
const BUILT: [&str; 4] = ["value", "original", "attributes", "extensions"];

/// Whose rules give a token its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// The DTCG format and its drafts, spelled `$value`.
    Dtcg,
    /// Style Dictionary's own format: spelled `value`, or with its own types.
    Dictionary,
    /// Tokens Studio, in either spelling.
    Studio,
}

/// One token as written.
#[derive(Debug, Clone)]
pub(super) struct WrittenToken {
    pub(super) name: String,
    pub(super) value: Json,
    pub(super) dialect: Dialect,
    /// The type that it states itself.
    pub(super) kind: Option<Arc<str>>,
    /// The type of the nearest group that has one.
    pub(super) group_kind: Option<Arc<str>>,
    /// Tokens Studio's colour modifier.
    pub(super) modifier: Option<Json>,
    /// Whether it is a bare `{"$ref": ...}`, which may as well stand for a group.
    pub(super) is_bare_pointer: bool,
    pub(super) description: Option<Arc<str>>,
    pub(super) deprecated: Option<Arc<str>>,
    pub(super) source: Location,
}

/// A group that states a type or extends another.
#[derive(Debug, Clone)]
pub(super) struct Group {
    pub(super) name: String,
    pub(super) kind: Option<Arc<str>>,
    pub(super) extends: Option<String>,
    pub(super) source: Location,
}

#[derive(Debug, Default)]
pub(super) struct Document {
    pub(super) definitions: Vec<Arc<WrittenToken>>,
    pub(super) groups: Vec<Group>,
    /// The definitions that each mode under `$extensions` has in place of the others.
    pub(super) modes: IndexMap<String, Vec<Arc<WrittenToken>>>,
    /// The tokens that are inside other tokens.
    pub(super) nested: Vec<(String, Location)>,
}

/// What a group hands down.
#[derive(Clone, Default)]
struct Inherited {
    kind: Option<Arc<str>>,
    deprecated: Option<Arc<str>>,
}

struct Reader<'a> {
    file: &'a Arc<str>,
    uses_dollar: bool,
    dialect: Dialect,
    document: Document,
}

impl Document {
    /// Without a `dialect`, the spelling decides.
    pub(super) fn read(root: &Json, file: &Arc<str>, dialect: Option<Dialect>) -> Self {
        let uses_dollar = root.holds_key("$value") || root.holds_key("$ref");
        let dialect =
            dialect.unwrap_or(if uses_dollar { Dialect::Dtcg } else { Dialect::Dictionary });
        let mut reader = Reader { file, uses_dollar, dialect, document: Self::default() };
        reader.group("", root, 1, &Inherited::default());
        reader.document
    }
}

impl Reader<'_> {
    fn group(&mut self, name: &str, group: &Json, line: u32, outer: &Inherited) {
        let kind = self.property(group, "$type");
        let extends = ["$extends", "$ref"].into_iter().find_map(|key| {
            let target = group.get(key)?;
            target.as_text().or_else(|| target.text("$ref")).map(str::to_owned)
        });
        let inherited = Inherited {
            kind: kind.clone().or_else(|| outer.kind.clone()),
            deprecated: self.deprecation(group, outer),
        };
        if kind.is_some() || extends.is_some() {
            let source = Location::new(self.file.clone(), line);
            self.document.groups.push(Group { name: name.to_owned(), kind, extends, source });
        }
        for Member { key, line, value } in children(group) {
            let name = match (&**key, name) {
                (key, "") => key.to_owned(),
                ("$root", group) => group.to_owned(),
                (key, group) => [group, ".", key].concat(),
            };
            match self.value_of(value) {
                Some(written) => self.token(name, value, written, *line, &inherited),
                None => self.group(&name, value, *line, &inherited),
            }
        }
    }

    /// The value of `node`, if it is a token.
    fn value_of<'j>(&self, node: &'j Json) -> Option<&'j Json> {
        if self.uses_dollar {
            let is_pointer = || node.text("$ref").is_some() && children(node).next().is_none();
            return node.get("$value").or_else(|| is_pointer().then_some(node));
        }
        let value = node.get("value")?;
        let is_token_named_value = node.text("type").is_none()
            && value.get("value").is_some()
            && value.get("unit").is_none();
        (!is_token_named_value).then_some(value)
    }

    fn token(&mut self, name: String, node: &Json, value: &Json, line: u32, outer: &Inherited) {
        // No format allows tokens inside a token, but Style Dictionary's users write them.
        let is_token = |child: &Member| child.value.holds_key("$value");
        let has_tokens = self.uses_dollar && children(node).any(is_token);
        let group = has_tokens.then(|| name.clone());
        let inner = children(node)
            .filter(|child| !BUILT.contains(&&*child.key) && self.value_of(&child.value).is_some());
        let inner: Vec<_> = inner
            .map(|child| {
                (format!("{name}.{}", child.key), Location::new(self.file.clone(), child.line))
            })
            .collect();
        self.document.nested.extend(inner);
        let token = WrittenToken {
            name,
            value: value.clone(),
            dialect: self.dialect,
            kind: self.property(node, "$type"),
            group_kind: outer.kind.clone(),
            modifier: node.at(&["$extensions", "studio.tokens", "modify"]).cloned(),
            is_bare_pointer: self.uses_dollar && node.get("$value").is_none(),
            description: self
                .property(node, "$description")
                .or_else(|| self.property(node, "$comment")),
            deprecated: self.deprecation(node, outer),
            source: Location::new(self.file.clone(), line),
        };
        let modes = ["mode", "modes"].into_iter().find_map(|key| node.at(&["$extensions", key]));
        for Member { key, line, value } in modes.map(Json::members).unwrap_or_default() {
            let (value, source) = (
                value.get("$value").unwrap_or(value).clone(),
                Location::new(self.file.clone(), *line),
            );
            self.document.modes.entry(key.to_string()).or_default().push(Arc::new(WrittenToken {
                value,
                source,
                ..token.clone()
            }));
        }
        self.document.definitions.push(Arc::new(token));
        if let Some(name) = group {
            self.group(&name, node, line, outer);
        }
    }

    /// The property `$key`, in this document's spelling.
    fn field<'j>(&self, node: &'j Json, key: &str) -> Option<&'j Json> {
        node.get(key).or_else(|| node.get(&key[1..]).filter(|_| !self.uses_dollar))
    }

    fn property(&self, node: &Json, key: &str) -> Option<Arc<str>> {
        match self.field(node, key)? {
            Json::Text(text) if !text.is_empty() => Some(text.clone()),
            _ => None,
        }
    }

    fn deprecation(&self, node: &Json, outer: &Inherited) -> Option<Arc<str>> {
        match self.field(node, "$deprecated") {
            Some(Json::Text(reason)) => Some(reason.clone()),
            Some(Json::Bool(is_deprecated)) => is_deprecated.then(Arc::default),
            _ => outer.deprecated.clone(),
        }
    }
}

/// The members that are tokens or groups.
fn children(node: &Json) -> impl Iterator<Item = &Member> {
    let is_name = |key: &str| !key.starts_with('$') || key == "$root";
    node.members().iter().filter(move |member| member.value.is_object() && is_name(&member.key))
}

/// The DTCG type that one of Tokens Studio's stands for.
pub(super) fn standard_kind(kind: &str) -> &str {
    match kind {
        "fontFamilies" => "fontFamily",
        "fontWeights" => "fontWeight",
        "lineHeights" => "lineHeight",
        "boxShadow" => "shadow",
        "fontSizes" | "fontSize" | "spacing" | "sizing" | "borderRadius" | "borderWidth"
        | "letterSpacing" | "paragraphSpacing" | "paragraphIndent" => "dimension",
        other => other,
    }
}
