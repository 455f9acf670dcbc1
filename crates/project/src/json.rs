//! JSON files as people write them: with comments and trailing commas.

use jsonc_parser::ParseOptions;
use serde::de::DeserializeOwned;

use crate::limits::{Syntax, check_depth};
use crate::{Code, Diagnostic};

/// Reads `text`, the content of `file`, as a `T`. An empty file is `null`.
pub fn parse<T: DeserializeOwned>(text: &str, file: &str) -> Result<T, Diagnostic> {
    check_depth(text, Syntax::Json).map_err(|deep| deep.in_file(file))?;
    jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).map_err(|error| {
        let line = u32::try_from(error.line_display()).unwrap_or(u32::MAX);
        Diagnostic::of(Code::SyntaxError, format!("The JSON cannot be read: {}.", error.kind()))
            .in_file(file)
            .at_line(line)
    })
}
