//! The pairs that a caller names, as tokens or as CSS colours.

use schemars::JsonSchema;
use serde::Deserialize;
use stylescope_cascade::value;
use stylescope_cascade::value::{Failure, Variable};
use stylescope_project::{Code, Location, limits};
use stylescope_theme::color::{Color, ColorError, Scheme};

use super::pairing::{Measurement, Pairing, unmeasured};
use crate::Error;
use crate::themes::ThemeValues;

/// Some text and its background.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pair {
    /// A token's name or a CSS colour.
    pub foreground: String,
    /// The same.
    pub background: String,
}

impl Pair {
    /// The pair of these two token names or CSS colours.
    pub fn new(foreground: impl Into<String>, background: impl Into<String>) -> Self {
        Self { foreground: foreground.into(), background: background.into() }
    }

    /// A name that is no token is an error; a token that gives no colour is an outcome.
    pub fn measure(&self, values: &ThemeValues<'_>) -> Result<Measurement, Error> {
        let label = format!("{} on {}", self.foreground, self.background);
        match (side(&self.foreground, values), side(&self.background, values)) {
            (Ok((text, source)), Ok((fill, _))) => {
                // Asking for the scheme reads the stylesheets, which plain colours do not need.
                let has_scheme =
                    [&text, &fill].iter().any(|it| it.to_ascii_lowercase().contains("light-dark("));
                let scheme = if has_scheme { values.scheme() } else { Scheme::Light };
                let names = [&self.foreground, &self.background]
                    .into_iter()
                    .flat_map(|side| token_names(side));
                let tokens = names.filter_map(|name| values.get(name));
                let doubts = tokens.flat_map(|token| values.doubts_on(token));
                Ok(Pairing::of_values(&label, [&text, &fill], scheme, source)
                    .map(|it| it.doubting(doubts)))
            }
            (Err(error), _) | (_, Err(error)) if error.code == Code::NotFound => Err(error),
            (Err(error), _) | (_, Err(error)) => {
                let mut diagnostic = unmeasured(&label, &error.message, None);
                diagnostic.code = error.code;
                Ok(Err(diagnostic))
            }
        }
    }
}

/// The names in one side that may be tokens: the side itself, or the variables in a colour.
fn token_names(written: &str) -> Vec<&str> {
    let written = written.trim();
    if written.starts_with('#') || written.contains('(') {
        written.split([' ', ',', '(', ')']).filter(|word| word.starts_with("--")).collect()
    } else {
        vec![written.trim_matches(['{', '}'])]
    }
}

/// The CSS value of one side, and its place if it is a token. A token named `red` hides the colour.
fn side(written: &str, values: &ThemeValues<'_>) -> Result<(String, Option<Location>), Error> {
    let written = written.trim();
    if written.starts_with('#') || written.contains('(') {
        return Ok((with_variables(written, values)?, None));
    }
    let name = written.strip_prefix('{').and_then(|name| name.strip_suffix('}')).unwrap_or(written);
    if values.get(name).is_none() && !matches!(name.parse::<Color>(), Err(ColorError::Invalid(_))) {
        return Ok((name.to_owned(), None));
    }
    let token = values.require(name)?;
    Ok((values.as_color(token).unwrap_or_default(), Some(token.source.clone())))
}

/// `written` with the tokens put in for its `var()`s, as in `hsl(var(--brand) / 50%)`.
fn with_variables(written: &str, values: &ThemeValues<'_>) -> Result<String, Error> {
    limits::check_depth(written, limits::Syntax::Css)?;
    let lookup = |name: &str| values.get(name)?.value.clone().map(Variable::Computed);
    match value::substitute(written, lookup).value {
        Ok(substituted) => Ok(substituted),
        Err(Failure::Missing(name)) => values.require(&name).map(|_| written.to_owned()),
        Err(_) => Err(Error::of(Code::TooLarge, "Its `var()`s expand past the limit on size.")),
    }
}
