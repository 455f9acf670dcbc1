//! The `sass` commands among the scripts of a `package.json`.
//!
//! See <https://sass-lang.com/documentation/cli/dart-sass/>.

use std::path::PathBuf;

use stylescope_project::package::Package;
use stylescope_project::paths;

/// The options of one command that decide how a URL finds its file.
#[derive(Debug, Default)]
pub(super) struct SassCommand {
    /// Absolute, in the order in which Sass searches them.
    pub(super) load_paths: Vec<PathBuf>,
    pub(super) has_package_importer: bool,
    pub(super) is_node_sass: bool,
}

impl SassCommand {
    pub(super) fn all_of(package: &Package) -> Vec<Self> {
        let scripts = package.manifest.scripts().into_iter();
        let commands = scripts.flat_map(|(_, script)| commands_in(script));
        commands.filter_map(|words| Self::read(&words, package)).collect()
    }

    fn read(words: &[String], package: &Package) -> Option<Self> {
        let (before, after) = words.split_at(program_position(words)?);
        let mut command = Self { is_node_sass: after[0].ends_with("node-sass"), ..Self::default() };
        let mut folders = Vec::new();
        let mut arguments = after.iter().skip(1).map(String::as_str);
        while let Some(argument) = arguments.next() {
            match argument.split_once('=').unwrap_or((argument, "")) {
                ("-I" | "--load-path" | "--include-path", "") => folders.extend(arguments.next()),
                ("--load-path" | "--include-path", folder) => folders.push(folder),
                ("-p" | "-pnode" | "--pkg-importer", _) => command.has_package_importer = true,
                _ => folders.extend(argument.strip_prefix("-I")),
            }
        }
        let lists = before.iter().filter_map(|word| word.strip_prefix("SASS_PATH="));
        folders.extend(lists.flat_map(|list| list.split([':', ';'])));
        let absolute = |folder| paths::normalize(&package.folder.join(folder));
        command.load_paths = folders.into_iter().map(absolute).collect();
        Some(command)
    }
}

/// Where a command names Sass as its program, after any variables and launchers.
fn program_position(words: &[String]) -> Option<usize> {
    const LAUNCHERS: [&str; 8] =
        ["npx", "pnpm", "yarn", "bunx", "exec", "node", "env", "cross-env"];
    const PROGRAMS: [&str; 4] = ["sass", "sass.js", "sass-embedded", "node-sass"];
    let is_prefix =
        |word: &str| word.contains('=') || word.starts_with('-') || LAUNCHERS.contains(&word);
    let position = words.iter().position(|word| !is_prefix(word))?;
    let is_sass = PROGRAMS.contains(&words[position].rsplit('/').next()?);
    // With no argument, `yarn sass` runs the script of that name.
    (is_sass && position + 1 < words.len()).then_some(position)
}

/// The words of each command in a script, and of those that it quotes for a tool such as `concurrently`.
fn commands_in(script: &str) -> Vec<Vec<String>> {
    let words = shlex::split(script).unwrap_or_default();
    let is_separator = |word: &String| matches!(word.as_str(), "&&" | "||" | "&" | "|" | ";");
    let commands = words.split(is_separator).flat_map(|command| {
        let parts = command.split_inclusive(|word| word.ends_with(';'));
        parts.map(|part| part.iter().map(|word| word.trim_end_matches(';').to_owned()).collect())
    });
    let quoted = words.iter().filter(|word| word.contains(' ') && word.len() < script.len());
    commands.chain(quoted.flat_map(|script| commands_in(script))).collect()
}
