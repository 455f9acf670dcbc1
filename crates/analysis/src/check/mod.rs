//! `check_scss`: would dart-sass compile this?

mod answer;
mod finding;
mod invented;
mod judge;
mod subject;

pub use self::answer::{CheckScss, ScssCheck};
pub use self::finding::Finding;
pub(crate) use self::judge::check_scss;
