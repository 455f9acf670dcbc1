//! What a server offers beside its tools: MCP resources and prompts.

use indexmap::IndexMap;
use stylescope_analysis::{Error, Snapshot};
use stylescope_project::Code;

/// A text that a client can attach to a conversation.
pub(crate) struct Resource {
    pub(crate) uri: String,
    pub(crate) name: String,
    pub(crate) description: Option<String>,
    pub(crate) mime_type: &'static str,
}

/// The resources of a project.
#[derive(Clone, Copy)]
pub(crate) struct Resources {
    pub(crate) list: fn(&Snapshot) -> Result<Vec<Resource>, Error>,
    /// The text of a resource that `list` gave.
    pub(crate) read: fn(&Snapshot, &Resource) -> Result<String, Error>,
}

/// A prompt that a user can pick.
pub(crate) struct Prompt {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    /// Each argument's name and description, and whether it is required.
    pub(crate) arguments: Vec<(&'static str, &'static str, bool)>,
}

/// A prompt's arguments, by name.
pub(crate) type PromptArguments = IndexMap<String, String>;

/// The prompts of a server.
#[derive(Clone, Copy)]
pub(crate) struct Prompts {
    pub(crate) list: fn() -> Vec<Prompt>,
    /// The text of a listed prompt. Its required arguments are there.
    pub(crate) get: fn(&Snapshot, &str, &PromptArguments) -> Result<String, Error>,
}

impl Prompts {
    /// Checks a request for a prompt, and gives its text.
    pub(crate) fn text(
        self,
        snapshot: &Snapshot,
        name: &str,
        arguments: super::Arguments,
    ) -> Result<String, Error> {
        let listed = (self.list)();
        let unknown = || Error::not_found("prompt", name, listed.iter().map(|prompt| prompt.name));
        let prompt = listed.iter().find(|prompt| prompt.name == name).ok_or_else(unknown)?;
        let arguments: PromptArguments =
            serde_json::from_value(arguments.into()).map_err(|error| {
                Error::invalid_argument(format!("The arguments of a prompt are strings: {error}."))
            })?;
        match prompt
            .arguments
            .iter()
            .find(|(argument, _, is_required)| *is_required && !arguments.contains_key(*argument))
        {
            Some((argument, about, _)) => Err(Error::of(
                Code::MissingArgument,
                format!("The prompt `{name}` needs `{argument}`. {about}"),
            )),
            None => (self.get)(snapshot, name, &arguments),
        }
    }
}
