//! Child processes under the limits on time and memory.
//!
//! Parent and child exchange lines of JSON. The parent sends the input. The child may ask questions,
//! such as for the text of a stylesheet, so that the view's overlay, boundary and record hold for it
//! too. Then it sends its result. A child ends by itself when its parent is gone.
//!
//! Where the project has a cache folder, a result is kept there with the questions that led to it,
//! and a later process that would give the same answers starts no child.

mod child;
mod confine;
mod deadline;
mod error;
mod footprint;
mod idle;
mod job;
mod node;
mod program;
mod protocol;
mod refusal;
mod store;
mod thrown;
mod transcript;
mod worker;

pub use self::confine::Enforcement;
pub use self::deadline::Deadline;
pub use self::error::RunError;
pub use self::job::Ran;
pub use self::node::{NoQuestion, Node};
pub use self::program::NodeProgram;
pub use self::refusal::Refusal;
pub use self::thrown::Thrown;
pub use self::worker::{Parent, run_reusing};
