//! `check_scss`: would dart-sass compile this?

mod answer;
mod finding;
mod invented;
mod judge;
mod own_css;
mod question;
mod subject;

pub use self::answer::{CheckScss, ScssCheck};
pub use self::finding::Finding;
pub(crate) use self::question::check_scss;
