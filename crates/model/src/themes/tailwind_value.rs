//! Editing a variable of an `@theme`.

use stylescope_frontend::tailwind;

use crate::Context;

/// The project with a new `value` for a variable that an `@theme` declares in `file`.
/// Tailwind copies some of those values into its utilities, so they must be generated again.
pub(super) fn with_theme_value(
    context: &Context,
    file: &str,
    name: &str,
    value: &str,
) -> Option<Context> {
    let text = context.view.read(file).ok()?;
    // Under `prefix(tw)`, the theme's `--color-a` is the page's `--tw-color-a`.
    let unprefixed = || Some(format!("--{}", name.strip_prefix("--")?.split_once('-')?.1));
    let edited = tailwind::with_theme_value(&text, name, value).or_else(|| {
        let is_written = text.contains(&format!("{name}:"));
        tailwind::with_theme_value(&text, &unprefixed().filter(|_| !is_written)?, value)
    })?;
    Some(context.with_files([(file, edited)]))
}
