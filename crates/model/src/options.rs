//! How a project is opened.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use stylescope_project::limits::DEFAULT_TIMEOUT;

/// What the host decides about a project. Start from `Options::default()` and set fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Options {
    /// A `stylescope.toml` or a refract `theme.config.*`, in place of the one at the root.
    pub config: Option<PathBuf>,
    /// More folders that may be read.
    pub allow: Vec<PathBuf>,
    /// Hosts, beside the loopback addresses, whose pages may be opened in a browser.
    pub allow_hosts: Vec<String>,
    /// Never run the project's JavaScript.
    pub no_exec: bool,
    /// Run the project's JavaScript unconfined, with the rights and the environment of this process.
    pub trust: bool,
    /// The environment variables that the project's JavaScript gets, beside a harmless few.
    pub allow_env: Vec<String>,
    /// A folder outside the project, in which what took a compile or a script is kept for later processes.
    pub cache: Option<PathBuf>,
    /// The root is an installed package, whose own aliases and load paths no consumer's build knows.
    #[doc(hidden)]
    pub is_dependency: bool,
    /// The process stays for many questions, so the system is asked to report which files change.
    #[doc(hidden)]
    pub keeps_watch: bool,
    /// The time that a Sass compile or a run of the project's JavaScript gets.
    pub timeout: Duration,
    /// The program and arguments of a process that calls `run_sass_worker`.
    ///
    /// Without one, Sass compiles in this process, with no limit on time or memory: endless
    /// recursion then aborts it. Leave it out only for trusted input.
    pub sass_worker: Option<(PathBuf, Vec<OsString>)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            config: None,
            allow: Vec::new(),
            allow_hosts: Vec::new(),
            no_exec: false,
            trust: false,
            allow_env: Vec::new(),
            cache: None,
            is_dependency: false,
            keeps_watch: false,
            timeout: DEFAULT_TIMEOUT,
            sass_worker: None,
        }
    }
}
