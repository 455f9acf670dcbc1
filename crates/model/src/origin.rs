//! Where an item comes from.

/// The origin of what is in the project's own files. Any other origin is a package's name.
pub const PROJECT_ORIGIN: &str = "project";
