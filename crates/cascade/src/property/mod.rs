//! The properties that Chromium knows: their longhands, inheritance, initial values and logical twins.
//!
//! ```
//! use stylescope_cascade::property::{Flow, Property};
//!
//! let start = Property::from_name("-webkit-margin-start").unwrap();
//! assert_eq!(start.name(), "margin-inline-start");
//! assert_eq!(start.physical(Flow::new("horizontal-tb", "rtl")).name(), "margin-right");
//! ```

#[rustfmt::skip]
mod table;

use std::cmp::Ordering;
use std::fmt;
use std::sync::OnceLock;

pub(crate) use table::TYPES;
use table::{ALIASES, FUNCTIONS, ROWS};

pub(crate) const COUNT: usize = ROWS.len();

/// A standard or prefixed property, ordered by name. Custom properties are not among them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Property(u16);

impl Property {
    /// The property that a declaration of `name` sets, in any case and under any alias.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Ok(index) = ROWS.binary_search_by(|row| compare(row.name, name)) {
            return u16::try_from(index).ok().map(Self);
        }
        let index = ALIASES.binary_search_by(|(alias, _)| compare(alias, name)).ok()?;
        Some(ALIASES[index].1)
    }

    /// Every property, without aliases.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).take(COUNT).map(Self)
    }

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Whether it sets other properties. That includes `all`, and legacy names with values of their own,
    /// such as `page-break-before`.
    pub fn is_shorthand(self) -> bool {
        self.longhands() != [self]
    }

    /// Whether it is inherited; for a shorthand, whether all of its longhands are.
    pub fn is_inherited(self) -> bool {
        self.longhands().iter().all(|longhand| longhand.row().inherited)
    }

    /// The initial value of a longhand, unless it is the browser's choice.
    pub fn initial(self) -> Option<&'static str> {
        self.row().initial
    }

    /// The longhands that it sets or resets. A longhand has itself.
    pub fn longhands(self) -> &'static [Self] {
        self.row().longhands
    }

    /// Whether it is a longhand that stands for a physical one, depending on the [`Flow`].
    pub fn is_logical(self) -> bool {
        self.row().physical.is_some()
    }

    /// The longhand that it sets in `flow`: itself, unless it is logical.
    #[must_use]
    pub fn physical(self, flow: Flow) -> Self {
        self.row().physical.map_or(self, |physical| physical[usize::from(flow.0)])
    }

    /// The longhands of its logical property group, physical and logical, itself among them.
    pub fn logical_group(self) -> impl Iterator<Item = Self> {
        static TWINS: [OnceLock<Vec<Property>>; COUNT] = [const { OnceLock::new() }; COUNT];
        let twins = TWINS[self.index()].get_or_init(|| {
            let own = self.physical(Flow::default());
            let mappings =
                ROWS.iter().filter_map(|row| row.physical).filter(|mapping| mapping.contains(&own));
            let physical: Vec<Self> = mappings.flatten().copied().chain([own]).collect();
            Self::all()
                .filter(|other| physical.contains(&other.physical(Flow::default())))
                .collect()
        });
        twins.iter().copied()
    }

    /// Its values, in the CSS value definition syntax.
    pub(crate) fn grammar(self) -> &'static str {
        self.row().grammar
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    fn row(self) -> &'static Row {
        &ROWS[self.index()]
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A writing mode and a direction. The default is horizontal, from left to right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flow(u8);

impl Flow {
    /// The flow for values of `writing-mode` and `direction`. Any other text counts as the initial value.
    pub fn new(writing_mode: &str, direction: &str) -> Self {
        let mode = match writing_mode.trim().to_ascii_lowercase().as_str() {
            "vertical-rl" | "sideways-rl" | "tb" | "tb-rl" => 1,
            "vertical-lr" => 2,
            "sideways-lr" => 3,
            _ => 0,
        };
        Self(mode * 2 + u8::from(direction.trim().eq_ignore_ascii_case("rtl")))
    }
}

/// Every name that [`Property::from_name`] knows.
pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name).chain(ALIASES.iter().map(|&(alias, _)| alias))
}

/// Whether `name` is a function of CSS: a specified one, a vendor's, or a custom `--function`.
pub fn is_css_function(name: &str) -> bool {
    let has_prefix = |prefix: &str| {
        name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    ["--", "-webkit-", "-moz-", "-ms-", "-o-"].into_iter().any(has_prefix)
        || FUNCTIONS.binary_search_by(|function| compare(function, name)).is_ok()
}

fn compare(lower_case: &str, any_case: &str) -> Ordering {
    lower_case.bytes().cmp(any_case.bytes().map(|byte| byte.to_ascii_lowercase()))
}

struct Row {
    name: &'static str,
    longhands: &'static [Property],
    grammar: &'static str,
    initial: Option<&'static str>,
    inherited: bool,
    /// What a logical longhand sets in each [`Flow`].
    physical: Option<&'static [Property; 8]>,
}

impl Row {
    const fn new(
        name: &'static str,
        longhands: &'static [Property],
        grammar: &'static str,
    ) -> Self {
        Self { name, longhands, grammar, initial: None, inherited: false, physical: None }
    }

    const fn initial(self, initial: &'static str) -> Self {
        Self { initial: Some(initial), ..self }
    }

    const fn inherited(self) -> Self {
        Self { inherited: true, ..self }
    }

    const fn logical(self, physical: &'static [Property; 8]) -> Self {
        Self { physical: Some(physical), ..self }
    }
}
