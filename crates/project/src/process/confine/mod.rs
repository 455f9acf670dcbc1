//! Confining the project's JavaScript: what it may read, write, open and see of the environment.
//!
//! Linux enforces all of that. Elsewhere Node's own permissions stand in, which stop accidents and not malice.

mod enforcement;
mod environment;
mod kernel;
mod permissions;
mod readable;
mod start;

pub use self::enforcement::Enforcement;
pub(super) use self::environment::given_variables;
pub(super) use self::start::Confined;
