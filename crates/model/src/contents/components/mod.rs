//! Components: the partials of a `components` folder, or else the blocks of a library's CSS.

mod blocks;
mod classes;
mod component;
mod gather;
mod names;
mod origins;
mod records;
mod sources;

pub use self::component::{Component, ComponentDetail, ComponentMixin};
pub use self::gather::{Components, components};
pub use self::sources::has_library;
