//! JSON that keeps the line of each key, and is cheap to clone.

use std::sync::Arc;

use jsonc_parser::{CollectOptions, ParseOptions, ast};
use stylescope_project::limits::{Syntax, check_depth};
use stylescope_project::lines::Lines;
use stylescope_project::{Code, Diagnostic};

#[derive(Debug, Clone, Default)]
pub(crate) enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    List(Arc<[Json]>),
    Object(Arc<[Member]>),
}

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub(crate) key: Box<str>,
    pub(crate) line: u32,
    pub(crate) value: Json,
}

impl Json {
    /// Reads JSON with comments and trailing commas.
    pub(crate) fn parse(text: &str, file: &str) -> Result<Self, Diagnostic> {
        check_depth(text, Syntax::Json).map_err(|deep| deep.in_file(file))?;
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_non_finite_numbers: false,
            ..ParseOptions::default()
        };
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options);
        let lines = Lines::new(text);
        match parsed {
            Ok(parsed) => parsed.value.map(|root| Self::from_ast(root, &lines)).ok_or_else(|| {
                let message = format!("`{file}` is not valid JSON: it is empty.");
                Diagnostic::of(Code::SyntaxError, message).in_file(file).at_line(1)
            }),
            Err(error) => {
                let message = format!("`{file}` is not valid JSON: {}.", error.kind());
                let line = lines.line_of(error.range().start);
                Err(Diagnostic::of(Code::SyntaxError, message).in_file(file).at_line(line))
            }
        }
    }

    fn from_ast(value: ast::Value<'_>, lines: &Lines) -> Self {
        match value {
            ast::Value::NullKeyword(_) => Self::Null,
            ast::Value::BooleanLit(flag) => Self::Bool(flag.value),
            ast::Value::NumberLit(number) => {
                finite(number.value).map_or_else(|| number.value.into(), Self::Number)
            }
            ast::Value::StringLit(text) => text.value.as_ref().into(),
            ast::Value::Array(list) => Self::List(
                list.elements.into_iter().map(|item| Self::from_ast(item, lines)).collect(),
            ),
            ast::Value::Object(object) => {
                let member = |property: ast::ObjectProp<'_>| Member {
                    key: property.name.as_str().into(),
                    line: lines.line_of(property.range.start),
                    value: Self::from_ast(property.value, lines),
                };
                Self::Object(object.properties.into_iter().map(member).collect())
            }
        }
    }

    /// The members of an object; none for any other value.
    pub(crate) fn members(&self) -> &[Member] {
        if let Self::Object(members) = self { members } else { &[] }
    }

    /// The items of a list; none for any other value.
    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.members().iter().rfind(|member| &*member.key == key).map(|member| &member.value)
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A number, or a text that holds only one.
    pub(super) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            other => finite(other.as_text()?),
        }
    }

    pub(super) fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// What some keys and list positions lead to.
    pub(super) fn at<S: AsRef<str>>(&self, path: &[S]) -> Option<&Self> {
        path.iter().try_fold(self, |json, step| match json {
            Self::List(items) => items.get(step.as_ref().parse::<usize>().ok()?),
            other => other.get(step.as_ref()),
        })
    }

    /// This list or object with each child replaced. `change` gets the key of an object's child.
    pub(super) fn map(&self, mut change: impl FnMut(Option<&str>, &Self) -> Self) -> Self {
        match self {
            Self::List(items) => Self::List(items.iter().map(|item| change(None, item)).collect()),
            Self::Object(members) => {
                let member = |Member { key, line, value }: &Member| Member {
                    key: key.clone(),
                    line: *line,
                    value: change(Some(key), value),
                };
                Self::Object(members.iter().map(member).collect())
            }
            other => other.clone(),
        }
    }

    /// The items of a list, or the values of an object.
    pub(super) fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.members().iter().map(|member| &member.value))
    }

    /// Whether `key` is used at any depth.
    pub(super) fn holds_key(&self, key: &str) -> bool {
        self.get(key).is_some() || self.children().any(|child| child.holds_key(key))
    }
}

/// The number that `text` spells. Rust's `inf` and `NaN` are words here.
pub(super) fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The steps of a JSON Pointer, with or without its `#`.
pub(super) fn pointer_steps(pointer: &str) -> Vec<String> {
    let steps = pointer.trim_start_matches('#').split('/').skip_while(|step| step.is_empty());
    steps.map(|step| step.replace("%20", " ").replace("~1", "/").replace("~0", "~")).collect()
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl std::fmt::Display for Json {
    /// Compact JSON.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let comma = |position: usize| if position == 0 { "" } else { "," };
        let quoted = |text: &str| serde_json::Value::from(text);
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => flag.fmt(f),
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).fmt(f),
            Self::Text(text) => quoted(text).fmt(f),
            Self::List(items) => {
                f.write_str("[")?;
                for (position, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(position))?;
                }
                f.write_str("]")
            }
            Self::Object(members) => {
                f.write_str("{")?;
                for (position, member) in members.iter().enumerate() {
                    write!(f, "{}{}:{}", comma(position), quoted(&member.key), member.value)?;
                }
                f.write_str("}")
            }
        }
    }
}
