//! The mixins, functions and variables of the project and of its Sass dependencies.

mod callables;
mod catalogue;
mod context;
mod libraries;
mod load;
mod lookup;
mod probe;
mod role;
mod usage;
mod usages;
mod values;
mod variables;

pub use self::callables::{Callable, CallableItem, GetMember, ListCallables, SearchMembers};
pub(crate) use self::catalogue::{Catalogue, Entry};
pub(crate) use self::libraries::Library;
pub(crate) use self::role::Role;
pub use self::values::VariableDefinition;
pub(crate) use self::variables::SassVariable;
pub use self::variables::{GetVariable, ListVariables, Variable, VariableItem};

/// The name of a stylesheet at the root, from which the `module` argument and every `usage` load.
pub(crate) const AT_ROOT: &str = "snippet.scss";
