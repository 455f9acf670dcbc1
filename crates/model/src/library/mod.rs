//! The mixins, functions and variables of the project and of its Sass dependencies.

mod advice;
mod all_variables;
mod catalogue;
mod discovery;
mod doc_tags;
mod edit_at;
mod entry;
mod graphs;
mod lookup;
mod mentions;
mod package;
mod probe;
mod role;
mod spellings;
mod urls;
mod usage;
mod use_rules;
mod values;
mod variable;

pub use self::advice::loading_advice;
pub(crate) use self::all_variables::{SassVariable, sass_variables, variables_around};
pub use self::catalogue::{Catalogue, catalogue, catalogue_of};
pub use self::discovery::libraries;
pub use self::doc_tags::{access, deprecation};
pub use self::entry::CatalogueEntry;
pub use self::lookup::ambiguous;
pub(crate) use self::mentions::member_usages;
pub use self::mentions::{DeprecatedUse, deprecated_uses};
pub use self::package::Library;
pub use self::role::{BuildRole, role_of};
pub(crate) use self::urls::is_name_letter;
pub use self::usage::{rules_and_name, usage_snippet, use_rule_for};
pub use self::use_rules::use_rule_of;
pub use self::values::VariableDefinition;
pub(crate) use self::variable::variable_overlay;
pub use self::variable::{GetVariable, Variable, get_variable};
