//! The flags that every command shares, and the project and tools that they select.

use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use clap::Args;
use clap::builder::FalseyValueParser;
use etcetera::BaseStrategy;
use stylescope_analysis::{Analysis, Control, Error, Options, Snapshot};
use stylescope_project::{Code, Disk};

use crate::compat::Compat;
use crate::table::{Table, Toolset};
use crate::tools;

/// The hidden command by which the binary starts itself as a Sass compiler.
pub(crate) const SASS_WORKER: &str = "sass-worker";

#[derive(Debug, Args)]
#[command(next_help_heading = "Project options")]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch on the command line")]
pub(crate) struct Flags {
    /// The project [default: CLAUDE_PROJECT_DIR, else the working directory]
    #[arg(long, global = true, value_name = "DIR")]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    pub(crate) root: Option<PathBuf>,
    /// A stylescope.toml or a refract theme.config.*, in place of the one at the root
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The tools to offer [default: those that the project has a use for]
    #[arg(long, global = true, value_name = "LIST", value_delimiter = ',')]
    toolsets: Vec<Toolset>,
    /// Offer exactly the tools of another server
    #[arg(long, global = true, value_name = "NAME", conflicts_with = "toolsets")]
    compat: Option<Compat>,
    /// The size that an answer is cut to; 0 lifts it [default: 24000 for serve, else 0]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) max_bytes: Option<usize>,
    /// Never run the project's JavaScript
    #[arg(long, global = true)]
    no_exec: bool,
    /// Run the project's JavaScript unconfined, with your rights and environment
    #[arg(long, global = true, conflicts_with = "no_exec")]
    trust: bool,
    /// One more environment variable that the project's JavaScript gets
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', value_parser = variable_name)]
    allow_env: Vec<String>,
    /// One more folder that may be read
    #[arg(long, global = true, value_name = "DIR")]
    allow: Vec<PathBuf>,
    /// One more host whose pages may be opened in a browser
    #[arg(long, global = true, value_name = "HOST")]
    allow_host: Vec<String>,
    /// Neither read nor write the cache folder
    #[arg(long, global = true, env = "STYLESCOPE_NO_CACHE", value_parser = FalseyValueParser::new())]
    no_cache: bool,
    /// Print JSON, even in a terminal
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Whether this process is a server, which stays for many questions.
    #[arg(skip)]
    stays: bool,
}

fn variable_name(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.contains(['=', '*']) {
        return Err("give one variable's name alone; its value comes from the environment");
    }
    Ok(text.to_owned())
}

impl Flags {
    pub(crate) fn staying(self) -> Self {
        Self { stays: true, ..self }
    }

    /// What the flags and the environment decide about a project.
    pub(crate) fn options(&self) -> Result<Options, Error> {
        let mut options = Options::default();
        options.config.clone_from(&self.config);
        options.allow.clone_from(&self.allow);
        options.allow_hosts.clone_from(&self.allow_host);
        options.no_exec = self.no_exec;
        options.trust = self.trust;
        options.allow_env.clone_from(&self.allow_env);
        let folders = etcetera::choose_base_strategy().ok().filter(|_| !self.no_cache);
        options.cache = folders.map(|folders| folders.cache_dir().join("stylescope"));
        let program = env::current_exe().map_err(|error| {
            Error::of(
                Code::InternalError,
                format!("stylescope cannot find its own binary: {error}."),
            )
        })?;
        options.sass_worker = Some((program, vec![SASS_WORKER.into()]));
        if let Some(text) = env::var("STYLESCOPE_TIMEOUT_MS").ok().filter(|text| !text.is_empty()) {
            let refusal = || {
                Error::of(
                    Code::InvalidConfig,
                    format!(
                        "STYLESCOPE_TIMEOUT_MS is `{text}`. Set it to a whole number of milliseconds above 0."
                    ),
                )
            };
            options.timeout = Duration::from_millis(
                text.trim().parse().ok().filter(|&time| time > 0).ok_or_else(refusal)?,
            );
        }
        Ok(options)
    }

    fn open(&self, may_run_scripts: bool) -> Result<Analysis, Error> {
        let defaulted = || {
            env::var_os("CLAUDE_PROJECT_DIR")
                .filter(|folder| !folder.is_empty())
                .map_or_else(|| ".".into(), PathBuf::from)
        };
        let root = self.root.clone().unwrap_or_else(defaulted);
        if self.root.is_none() && Disk::open(&root).is_ok_and(|disk| disk.is_too_wide()) {
            let message = "stylescope was started in the home folder or at the file system's root, which it does not scan. Pass `--root DIR` to name the project.";
            return Err(Error::of(Code::NoRoot, message));
        }
        let mut options = self.options()?;
        options.no_exec |= !may_run_scripts;
        options.keeps_watch = self.stays && may_run_scripts;
        Analysis::open(root, options)
    }
}

/// One run of the binary.
pub(crate) struct Session {
    pub(crate) flags: Flags,
    pub(crate) table: Table,
    /// A project that cannot be opened fails each call, where the client shows it, and not the start.
    analysis: Result<Analysis, Error>,
    /// The same project under `--no-exec`.
    without_scripts: OnceLock<Result<Analysis, Error>>,
}

impl Session {
    pub(crate) fn new(flags: Flags) -> Self {
        let table = flags.compat.map_or_else(|| tools::table(&flags.toolsets), Compat::table);
        Self { analysis: flags.open(true), without_scripts: OnceLock::new(), table, flags }
    }

    /// Puts one question to the project as it is now. A panic is a failure like any other.
    pub(crate) fn ask<T>(
        &self,
        control: Control,
        question: impl FnOnce(&Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        ask(self.analysis.as_ref(), control, question)
    }

    /// As [`ask`](Self::ask), for what a client asks by itself, such as a listing. None of the project's JavaScript runs.
    pub(crate) fn ask_without_scripts<T>(
        &self,
        control: Control,
        question: impl FnOnce(&Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        ask(self.without_scripts.get_or_init(|| self.flags.open(false)).as_ref(), control, question)
    }
}

fn ask<T>(
    analysis: Result<&Analysis, &Error>,
    control: Control,
    question: impl FnOnce(&Snapshot) -> Result<T, Error>,
) -> Result<T, Error> {
    let snapshot = analysis.map_err(Clone::clone)?.controlled_snapshot(control);
    let answer = panic::catch_unwind(AssertUnwindSafe(|| {
        snapshot.config().and_then(|_| question(&snapshot))
    }));
    answer.unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
            let message = format!("This call met a fault in stylescope: {}. Other calls still work; please report this one.", cause.unwrap_or("a panic"));
            Err(Error::of(Code::InternalError, message))
        })
}

#[cfg(test)]
mod tests {
    use stylescope_analysis::MemoryFiles;

    use super::*;

    #[test]
    fn a_panic_is_a_failure_and_the_session_lives_on() {
        let matches =
            Flags::augment_args(clap::Command::new("stylescope")).get_matches_from(["stylescope"]);
        let flags = clap::FromArgMatches::from_arg_matches(&matches).unwrap();
        let session = Session {
            analysis: Ok(Analysis::new(MemoryFiles::default(), Options::default())),
            ..Session::new(flags)
        };

        let error = session.ask::<()>(Control::default(), |_| panic!("out of range")).unwrap_err();
        assert_eq!(error.code, "internal_error");
        assert!(error.message.contains("out of range"));
        assert_eq!(session.ask(Control::default(), |_| Ok(1)), Ok(1));
    }
}
