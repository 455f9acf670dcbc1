//! Where classes, variables, tokens and members are defined and used.

mod found_lines;
mod packages;
mod search;

pub use self::packages::{imported_scripts, package_scripts};
pub use self::search::{NameLines, Usage, lines_of_name};
