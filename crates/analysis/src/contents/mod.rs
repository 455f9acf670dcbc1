//! Questions about what a library holds beside its members and tokens.

mod browse;
mod components;
mod main_library;
mod prompt;
mod questions;
mod size;

pub use self::browse::{Chosen, GetContent, Hit, ListContents, SearchContents, snippet};
pub(crate) use self::components::{get_component, list_components, search_components};
pub use self::main_library::{DeclaredCallable, MainLibrary};
pub(crate) use self::main_library::{
    choices_in, declared_functions, declared_mixins, declared_variables, main_library,
};
pub(crate) use self::prompt::assemble_prompt;
pub use self::prompt::{AssemblePrompt, AssembledPrompt, Intent};
pub(crate) use self::questions::{
    get_animation, get_doc, get_recipe, list_animations, list_docs, list_recipes,
    search_animations, search_docs, search_recipes,
};
pub(crate) use self::size::resolve_size;
pub use self::size::{ResolveSize, Size};
