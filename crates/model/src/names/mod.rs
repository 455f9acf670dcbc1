//! Where classes, variables, tokens and members are defined and used.

mod search;

pub use self::search::{Usage, UsageSearch};
