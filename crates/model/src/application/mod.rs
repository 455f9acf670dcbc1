//! The project's application: its entry, and the sheets that it loads.

mod choice;
mod entries;
mod unordered;
mod writes;

pub(crate) use self::choice::{application, application_with};
pub(crate) use self::unordered::{sheets_of, sheets_under};
pub(crate) use self::writes::variable_writes;
