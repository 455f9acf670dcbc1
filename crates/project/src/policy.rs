//! What the user permits a project.

use std::path::PathBuf;

/// What the user decides about a project's child processes. No file of the project has a say in it.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// Whether the project's JavaScript runs with the user's own rights and environment.
    pub is_trusted: bool,
    /// The environment variables that it gets when confined, beside the harmless ones.
    pub allowed_variables: Vec<String>,
    /// The folder in which results are kept for later processes.
    pub cache: Option<PathBuf>,
}

/// Where on disk a project's JavaScript may read.
#[derive(Debug, Clone, Default)]
pub struct AllowedPlaces {
    /// The project, and the files and folders that the user has allowed.
    pub named: Vec<PathBuf>,
    /// Folders that are known to have packages linked in from elsewhere.
    pub installers: Vec<PathBuf>,
}
