//! Questions about Sass mixins, functions and variables.

mod callables;
mod search;
mod variables;

pub use self::callables::{Callable, CallableItem, GetMember, ListCallables};
pub(crate) use self::callables::{
    describe_callable, get_function, get_mixin, list_functions, list_mixins, search_functions,
    search_mixins,
};
pub use self::search::SearchMembers;
pub use self::variables::{ListVariables, VariableItem};
pub(crate) use self::variables::{list_variables, search_variables, variable_item};
