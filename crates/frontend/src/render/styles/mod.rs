//! The CSS that scripts make while they render, as styled-components, Emotion and Lit do.
//!
//! A library's [model](super::models) hands over templates and objects. [`pieces`] evaluates them,
//! [`parse`] makes [`items`] of that, and [`rules`] flattens those. What holds only at times gets
//! a class of its own, which the element has under that condition.

mod items;
mod parse;
mod pieces;
mod rules;
mod sheets;
mod themes;

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use stylescope_project::package::Package;

use self::items::Item;
pub use self::sheets::MadeSheet;
pub(super) use self::sheets::MadeSheets;
pub(super) use self::themes::ThemeObjects;
pub use self::themes::{ThemeObject, ThemeValue};
use super::run::Machine;
use super::value::{FileId, Line, Object, UNDEFINED, Value};

/// The styles behind one class that a library generates.
pub(super) struct Styled {
    items: Vec<Item>,
    manner: Manner,
}

/// How a library treats some styles. `models/stylescope.d.mts` describes each part.
#[derive(Clone, Default)]
struct Manner {
    id: Option<String>,
    rank: Option<f64>,
    attaches_pseudos: bool,
    /// Nothing, where that is not known.
    is_first: Option<bool>,
    layer: Option<String>,
}

/// What the libraries have made so far.
#[derive(Default)]
pub(super) struct Made {
    pub(super) sheets: MadeSheets,
    pub(super) themes: ThemeObjects,
    /// How many styled components each file has defined.
    defined: FxHashMap<(FileId, u32), u32>,
    /// What a function gave for a theme, by their addresses. Both are kept so that no other gets them.
    remembered: FxHashMap<[usize; 2], [Value; 3]>,
}

/// Four letters that stand for something.
fn short_hash(subject: impl Hash) -> String {
    format!("{:04x}", FxBuildHasher.hash_one(subject) >> 48)
}

impl Machine<'_> {
    /// The functions through which the models make CSS.
    pub(super) fn style_builtin(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let [first, second, third] = [0, 1, 2].map(|at| arguments.get(at).unwrap_or(&UNDEFINED));
        Some(match name {
            "styles" => Value::Styled(Rc::new(self.styled(first, second, third))),
            "globalStyles" => {
                let styled = self.styled(first, second, third);
                self.add_global_styles(&styled, None);
                Value::Null
            }
            "definition" => self.definition().into(),
            "noteTheme" => {
                self.note_theme(first, second);
                UNDEFINED
            }
            "remembered" => {
                self.for_each_case(second, &mut |it, theme| it.remembered(first, theme))
            }
            "majorVersion" => {
                let folder = &self.page.plan.graph.entry.as_ref()?.folder;
                let major = Package::major_version(self.view, &first.constant()?, folder);
                major.map_or(UNDEFINED, |major| Value::Number(major.into()))
            }
            _ => return None,
        })
    }

    fn styled(&mut self, parts: &Value, props: &Value, manner: &Value) -> Styled {
        let mut get = |key: &str| {
            let value = self.member(manner, &key.into());
            self.spelt_out(&value)
        };
        let text =
            |value: Value| value.constant().filter(|_| value.is_text()).map(|it| it.to_string());
        let manner = Manner {
            id: text(get("id")),
            rank: if let Value::Number(rank) = get("rank") { Some(rank) } else { None },
            attaches_pseudos: get("attachesPseudos").is(&Value::Bool(true)),
            is_first: match get("isFirst") {
                Value::Bool(is_first) => Some(is_first),
                other => other.is_nothing().then_some(false),
            },
            layer: text(get("layer")),
        };
        Styled { items: self.items_in(parts, props, manner.rank.is_none()), manner }
    }

    /// Gives the shadow trees of an `owner` some styles, and returns their selectors.
    pub(super) fn add_shadow_styles(&mut self, owner: &str, styles: &Value) -> Vec<String> {
        let made = self.apart(|it| Styled {
            items: it.items_in(styles, &UNDEFINED, true),
            manner: Manner { is_first: Some(false), ..Manner::default() },
        });
        self.add_global_styles(&made, Some(owner));
        made.items.iter().filter_map(Item::head).map(str::to_owned).collect()
    }

    /// A name for the styled component that is being defined, and its place among all of them.
    fn definition(&mut self) -> Object {
        let (file, name) = self.defining.clone().unwrap_or_default();
        let line = self.files[file].module.definitions.get(&name).map_or(0, |it| it.lines.0);
        let count =
            self.made.defined.entry((file, line)).and_modify(|it| *it += 1).or_default().to_owned();
        let path = self.files.path(file);
        // One that a function defines comes after all that the modules do.
        let module = self
            .page
            .plan
            .evaluated
            .get_index_of(path)
            .map_or(if line == 0 { 1e6 } else { -1.0 }, |at| {
                f64::from(u32::try_from(at).unwrap_or_default())
            });
        let word: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        let id = format!("{word}-{}", short_hash((self.view.display(path), &name, count)));
        Object::of([
            ("name", Value::Text(id.trim_start_matches('-').into(), Line::default())),
            ("rank", Value::Number(module * 1e9 + f64::from(line) * 1e3 + f64::from(count))),
            ("isOwn", Value::Bool(line == 0 || self.files.is_own(file))),
        ])
    }

    /// What a function gives for `{ theme }`. It is called once for each theme.
    fn remembered(&mut self, function: &Value, theme: &Value) -> Value {
        let props = [Object::of([("theme", theme.clone())]).into()];
        let (Value::Function(closure), Value::Object(object)) = (function, theme) else {
            return self.call(function, &props);
        };
        let key = [Rc::as_ptr(closure).addr(), Rc::as_ptr(object).addr()];
        if let Some([.., known]) = self.made.remembered.get(&key) {
            return known.clone();
        }
        let result = self.apart(|it| it.call(function, &props));
        self.made.remembered.insert(key, [function.clone(), theme.clone(), result.clone()]);
        result
    }
}
