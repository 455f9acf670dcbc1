//! Names such as `--brand` among the arguments of a command that takes several names.
//!
//! clap can let one argument start with a dash, but a list that does so swallows every flag after it.

use std::ffi::OsString;

use clap::Command;

/// The commands whose lists take names of custom properties.
const COMMANDS: [&str; 2] = ["contrast", "search"];

/// The words of a command line, with the flags of such a command first and its names after `--`.
pub(super) fn set_apart(grammar: &Command, words: Vec<OsString>) -> Vec<OsString> {
    let mut command: Option<&Command> = None;
    let (mut flags, mut names) = (Vec::new(), Vec::new());
    let mut rest = words.iter().cloned();
    flags.extend(rest.next());
    while let Some(word) = rest.next() {
        let text = word.to_string_lossy();
        let long = text.strip_prefix("--").and_then(|flag| flag.split('=').next());
        let mut known =
            grammar.get_arguments().chain(command.into_iter().flat_map(Command::get_arguments));
        let flag = long.and_then(|long| {
            known.find(|it| {
                it.get_long() == Some(long)
                    || it.get_all_aliases().is_some_and(|all| all.contains(&long))
            })
        });
        match (flag, command) {
            (Some(flag), _) => {
                let takes_next = flag.get_action().takes_values() && !text.contains('=');
                flags.push(word);
                flags.extend(rest.by_ref().take(takes_next.into()));
            }
            (None, None) => {
                match grammar.find_subcommand(&word).filter(|_| COMMANDS.contains(&&*text)) {
                    Some(found) => {
                        command = Some(found);
                        flags.push(word);
                    }
                    None => return words,
                }
            }
            (None, Some(_)) if text == "--" => names.extend(rest.by_ref()),
            (None, Some(_)) if text == "--help" || text == "-h" => flags.push(word),
            (None, Some(_)) => names.push(word),
        }
    }
    if command.is_none() {
        return words;
    }
    [flags, vec!["--".into()], names].concat()
}
