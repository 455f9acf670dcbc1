//! `stylescope contrast [SELECTOR | FOREGROUND BACKGROUND...]`.

use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};
use stylescope_analysis::{Error, is_at};
use stylescope_theme::color::Color;

use crate::cli::{Console, MISUSE, complain};
use crate::session::Session;
use crate::{render, tools};

/// The flags are the arguments of `check_contrast`.
#[derive(Debug, Args, Serialize)]
#[command(rename_all = "camelCase")]
#[serde(rename_all = "camelCase")]
pub(crate) struct Contrast {
    /// One element (<FILE:LINE> or a selector), or tokens and colours in pairs, the text's first [default: every pairing in the project]
    #[arg(value_name = "SELECTOR|FOREGROUND BACKGROUND")]
    #[serde(skip)]
    subjects: Vec<String>,
    /// The element at <FILE:LINE>
    #[arg(long)]
    at: Option<String>,
    /// Props of the component that holds that line, as JSON
    #[arg(long, value_parser = |json: &str| serde_json::from_str::<Value>(json))]
    props: Option<Value>,
    /// An element, whose own text is checked on what is behind it
    #[arg(long)]
    selector: Option<String>,
    /// Markup in which the selector picks the element
    #[arg(long)]
    html: Option<String>,
    /// The component that the element lives in
    #[arg(long)]
    file: Option<String>,
    /// The page, script or stylesheet that loads the element's styles
    #[arg(long)]
    entry: Option<String>,
    /// A theme's name, or '*' for every theme
    #[arg(long)]
    theme: Option<String>,
    /// The level that passes [default: AA]
    #[arg(long, alias = "min-wcag", value_name = "LEVEL", value_parser = ["AAA", "AA", "AA-large"])]
    min_wcag: Option<String>,
}

impl Contrast {
    pub(super) fn run(&self, session: &Session) -> ExitCode {
        let mut arguments = json!(self);
        match (self.subjects.as_chunks(), &self.selector) {
            (([], []), _) => {}
            (([], [lone]), None) if lone.starts_with("--") => {
                return misuse(&format!(
                    "`{lone}` is no flag of `contrast`. As a token, it needs its background after it."
                ));
            }
            (([], [lone]), None) if lone.starts_with('$') || lone.parse::<Color>().is_ok() => {
                return misuse(&format!(
                    "`{lone}` is a colour, so it needs its background after it: `contrast '{lone}' white`. For an element, pass `--selector`."
                ));
            }
            (([], [at]), None) if is_at(at) => arguments["at"] = json!(at),
            (([], [selector]), None) => arguments["selector"] = json!(selector),
            ((pairs, []), _) => {
                let pair =
                    |[text, fill]: &[String; 2]| json!({"foreground": text, "background": fill});
                arguments["pairs"] = pairs.iter().map(pair).collect();
            }
            _ => return misuse("Each foreground needs its background after it."),
        }
        let mut arguments = arguments.as_object().cloned().unwrap_or_default();
        arguments.retain(|_, value| *value != Value::Null);
        Console::new(session).call(&tools::check_contrast(), arguments)
    }
}

fn misuse(message: &str) -> ExitCode {
    complain(render::failure(&Error::invalid_argument(message)), MISUSE.into())
}
