//! What a library holds beside its members and tokens: animations, components, recipes and docs.

mod animations;
mod collection;
mod components;
mod docs;
mod files;
mod keyframes;
mod outline;
mod recipes;

pub use self::animations::{Animation, AnimationDetail, animations};
pub use self::collection::{Collection, Record};
pub use self::components::{
    Component, ComponentDetail, ComponentMixin, Components, components, has_library,
};
pub use self::docs::{AGENT_GUIDES, Document, DocumentDetail, docs};
pub use self::outline::Heading;
pub use self::recipes::{Recipe, RecipeDetail, RecipeKind, recipes};
