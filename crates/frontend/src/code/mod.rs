//! Scripts and templates of every language, lowered to one [`tree`] that can be evaluated.

mod expressions;
mod jsx;
mod lowering;
mod module;
mod statements;
mod template;
pub(crate) mod tree;

pub(crate) use self::lowering::Module;
pub(crate) use self::module::{lower_script, read_module};
