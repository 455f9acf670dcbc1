//! Questions about what a library holds beside its members and tokens.

mod browse;
mod lengths;
mod main_library;
mod prompt;
mod questions;
mod size;
mod spacing;

pub use self::browse::{Chosen, GetContent, Hit, ListContents, SearchContents, snippet};
pub use self::main_library::{DeclaredCallable, MainLibrary};
pub(crate) use self::main_library::{
    choices_in, declared_functions, declared_mixins, declared_variables, main_library,
};
pub(crate) use self::prompt::assemble_prompt;
pub use self::prompt::{AssemblePrompt, AssembledPrompt, Intent};
pub(crate) use self::questions::{
    get_animation, get_component, get_doc, get_recipe, list_animations, list_components, list_docs,
    list_recipes, search_animations, search_components, search_docs, search_recipes,
};
pub(crate) use self::size::resolve_size;
pub use self::size::{ResolveSize, Size};
