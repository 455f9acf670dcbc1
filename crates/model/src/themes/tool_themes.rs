//! The themes of Tailwind 3 and UnoCSS as tokens, named as `theme()` names them: `colors.brand.500`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_frontend::toolchain::ToolTheme;
use stylescope_project::cache::Cache;
use stylescope_project::{Diagnostic, FileKind, Location, View, discovery};
use stylescope_theme::internal::{kind_of, line_of_key};
use stylescope_theme::{Token, TokenSet};

use super::sources::TokenSources;
use crate::Context;
use crate::sheets::with_runner_for;

const CONFIGS: [&str; 3] = ["tailwind.config", "uno.config", "unocss.config"];

/// Adds a source for each config.
pub(super) fn tool_themes(context: &Context, part: &mut TokenSources) {
    static THEMES: Cache<PathBuf, (Option<Arc<TokenSet>>, Vec<Diagnostic>)> = Cache::new(64);
    let found = discovery::files_under(&context.view, context.view.root());
    let scripts = found.of_kind(|kind| kind == FileKind::Script);
    for config in scripts
        .filter(|path| path.file_stem().is_some_and(|stem| CONFIGS.iter().any(|it| stem == *it)))
    {
        let theme = context.cached(&THEMES, config, |context| {
            match with_runner_for(context, config, |runner| runner.theme(config)) {
                None => (None, Vec::new()),
                Some(Ok((theme, doubts))) => {
                    (Some(Arc::new(token_set(&context.view, config, &theme))), doubts)
                }
                Some(Err(failure)) => (None, vec![failure]),
            }
        });
        part.sets.extend(theme.0.clone());
        part.diagnostics.extend_from_slice(&theme.1);
    }
}

fn token_set(view: &View, config: &Path, theme: &ToolTheme) -> TokenSet {
    let text = view.read(config).ok();
    let [own, usual]: [Arc<str>; 2] =
        [config, &theme.defaults].map(|path| view.display(path).into());
    let token = |(keys, value, is_usual): &(Vec<String>, String, bool)| {
        let source = if *is_usual {
            Location::new(usual.clone(), 1)
        } else {
            let keys: Vec<&str> =
                ["theme"].into_iter().chain(keys.iter().map(String::as_str)).collect();
            Location::new(
                own.clone(),
                text.as_deref().and_then(|text| line_of_key(text, &keys)).unwrap_or(1),
            )
        };
        let mut token = Token::new(keys.join("."), Some(value.clone()), source);
        let is_color = keys[0].to_ascii_lowercase().contains("color");
        token.kind = if is_color { Some("color") } else { kind_of(value) }.map(str::to_owned);
        token
    };
    let (defaults, configured): (Vec<_>, Vec<_>) =
        theme.values.iter().partition(|(.., is_usual)| *is_usual);
    TokenSet::from_resolved(configured.into_iter().chain(defaults).map(token).collect(), Vec::new())
}
