//! The project's application: its entry, and the sheets that it loads.

mod choice;
mod entries;
mod unordered;
mod writes;

pub(crate) use self::choice::{Choice, Subject, application};
pub(crate) use self::entries::{found_entries, site_of};
pub(crate) use self::unordered::{own_entries, sheets_of};
pub(crate) use self::writes::variable_writes;
