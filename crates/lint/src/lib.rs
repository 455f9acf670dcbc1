//! What is wrong with a project's styles, and what an edit restyles.
//!
//! Each finding is one file of [`rules`], with its docs and its examples. A finding is reported only
//! where it is proved, so a doubt that reaches it silences it.
//!
//! This crate is internal to stylescope and may change in any release.

mod check;
mod checked;
mod confined;
mod finding;
mod mentions;
mod restyle;
pub mod rules;
mod site;
mod tally;
mod value_parts;

pub use check::{Report, Request, check, check_every_sheet, check_sheet, check_values};
pub use finding::{Finding, Related, Severity};
pub use restyle::{Restyling, restyle, restyle_every_element};
