//! What passes between an engine and its caller, in one process or over a pipe.
//!
//! An engine never sees a path. It knows each stylesheet by a number, and asks for every URL.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stylescope_project::View;
use stylescope_project::process::{Deadline, RunError};

use super::{CompileOptions, CompilerInfo, MessageKind};
use crate::Syntax;

/// A back end.
pub(super) trait Compiler {
    fn info(&self) -> CompilerInfo;

    /// Compiles `entry`. An error in the Sass is part of the output.
    fn compile(&self, run: &Run, entry: &Sheet, load: &mut Load) -> Result<Output, RunError>;
}

/// Gives an engine the stylesheet that it asks for. After `None` it must fail.
pub(super) type Load<'a> = dyn FnMut(Request) -> Option<Sheet> + Send + 'a;

/// What an engine runs under.
pub(super) struct Run<'a> {
    pub(super) view: &'a View,
    pub(super) options: &'a CompileOptions,
    pub(super) deadline: Deadline,
}

/// The number of a stylesheet. The entry is 0.
pub(super) type SheetId = usize;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Request {
    pub(super) url: String,
    pub(super) from: SheetId,
    pub(super) is_import: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Sheet {
    pub(super) id: SheetId,
    pub(super) syntax: Syntax,
    /// Only the first time that the sheet is given.
    pub(super) text: Option<Arc<str>>,
}

/// A sheet and a line, counted from 1, of the text that the engine was given.
pub(super) type Frame = (SheetId, u32);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Output {
    pub(super) outcome: Outcome,
    pub(super) messages: Vec<(MessageKind, Report)>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    /// The CSS, and the origin of each of its lines.
    Compiled {
        css: String,
        origins: Vec<Option<Frame>>,
    },
    Failed(Report),
}

/// An error or a message, with its stack, innermost first.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) text: String,
    pub(super) stack: Vec<Frame>,
}
