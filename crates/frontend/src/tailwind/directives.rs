//! What a stylesheet asks of Tailwind.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cssparser::{ParseError, Parser, ParserInput, Token};
use indexmap::IndexSet;
use stylescope_project::View;
use stylescope_project::cache::Cache;
use stylescope_project::limits::MAX_DEPTH;
use stylescope_project::package::{Package, split_specifier};

use super::PACKAGE;
use crate::Resolver;

/// Those that need a compile. A sheet that only defines, with `@theme` or `@utility`, can be read as it is.
const AT_RULES: &[&str] = &["apply", "config", "plugin", "reference", "screen", "variant"];
const FUNCTIONS: &[&str] = &["theme", "screen", "--theme", "--spacing", "--alpha"];

/// The part that a sheet, with all that it imports, has in a Tailwind build.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Role {
    /// Whether the utilities are generated into it.
    pub has_utilities: bool,
    /// The sheets that Tailwind inlines into it.
    pub imports: IndexSet<PathBuf>,
}

impl Role {
    /// The role of `css`, the text of the sheet at `path`. Nothing if Tailwind has no part in it.
    pub fn of<'v>(
        view: &'v View,
        path: &Path,
        css: &str,
        resolver: &dyn Fn() -> Resolver<'v>,
    ) -> Option<Self> {
        static OF_FILE: Cache<PathBuf, Directives> = Cache::new(8192);
        let folder = path.parent()?;
        let is_expected = Package::find(view, PACKAGE, folder).is_some()
            || Package::holding(view, folder).is_some_and(|package| package.declares(PACKAGE));
        if !is_expected && !css.contains("tailwind") {
            return None;
        }
        let resolver = resolver();
        let mut role = Self::default();
        let mut is_used = false;
        let mut pending = vec![(path.to_path_buf(), Arc::new(Directives::of(css)))];
        while let Some((importer, directives)) = pending.pop() {
            // Other tools have an `@apply` too.
            is_used |= directives.names_tailwind || (is_expected && directives.has_syntax);
            role.has_utilities |= directives.has_utilities;

            for imported in
                directives.imports.iter().filter_map(|url| resolver.sheet(url, &importer).ok())
            {
                if imported != path && role.imports.insert(imported.clone()) {
                    let read = |view: &View| {
                        Directives::of(view.read(&imported).as_deref().unwrap_or_default())
                    };
                    pending.push((imported.clone(), OF_FILE.get(view, &imported, read)));
                }
            }
        }
        is_used.then_some(role)
    }
}

/// `css` with `value` for each declaration of `name` in an `@theme`. Nothing if there is none.
pub fn with_theme_value(css: &str, name: &str, value: &str) -> Option<String> {
    let mut declared = Directives::of(css).theme;
    declared.retain(|(declared, _)| declared == name);
    let mut edited = (!declared.is_empty()).then(|| css.to_owned())?;
    for (_, range) in declared.into_iter().rev() {
        edited.replace_range(range, value);
    }
    Some(edited)
}

#[derive(Debug, Default)]
struct Directives {
    /// Whether it has an `@tailwind`, or imports the package.
    names_tailwind: bool,
    /// Whether it has any other at-rule or function of Tailwind's.
    has_syntax: bool,
    has_utilities: bool,
    imports: Vec<String>,

    /// Each variable of an `@theme`, with the bytes of its value.
    theme: Vec<(String, Range<usize>)>,
}

impl Directives {
    fn of(css: &str) -> Self {
        let mut directives = Self::default();
        directives.read(&mut Parser::new(&mut ParserInput::new(css)), false, 0);
        directives
    }

    fn read(&mut self, parser: &mut Parser, is_theme: bool, depth: usize) {
        let mut opens_theme = false;
        while let Ok(token) = parser.next().cloned() {
            match &token {
                Token::AtKeyword(name) => {
                    opens_theme = &**name == "theme";
                    self.at_rule(name, parser);
                }
                Token::Ident(name)
                    if is_theme && parser.try_parse(Parser::expect_colon).is_ok() =>
                {
                    let start = parser.position().byte_index();
                    let end = parser.parse_until_before(cssparser::Delimiter::Semicolon, |value| {
                        while value.next().is_ok() {}
                        Ok::<_, ParseError<()>>(value.position().byte_index())
                    });
                    self.theme.extend(end.ok().map(|end| (name.to_string(), start..end)));
                }
                Token::Function(_) | Token::CurlyBracketBlock | Token::ParenthesisBlock
                    if depth < MAX_DEPTH =>
                {
                    self.has_syntax |=
                        matches!(&token, Token::Function(name) if FUNCTIONS.contains(&&**name));
                    let is_theme =
                        token == Token::CurlyBracketBlock && std::mem::take(&mut opens_theme);
                    _ = parser.parse_nested_block(|block| {
                        self.read(block, is_theme, depth + 1);
                        Ok::<_, ParseError<()>>(())
                    });
                }
                _ => {}
            }
        }
    }

    fn at_rule(&mut self, name: &str, parser: &mut Parser) {
        self.has_syntax |= AT_RULES.contains(&name);
        if name == "tailwind" {
            self.names_tailwind = true;
            let is_for_classes =
                |parser: &mut Parser| parser.expect_ident().is_ok_and(|part| &**part != "base");
            self.has_utilities |= is_for_classes(parser);
        }
        if name != "import" {
            return;
        }
        let Ok(url) = parser.try_parse(|parser| {
            parser.expect_url_or_string().map(|url| url.to_string()).map_err(|_| ())
        }) else {
            return;
        };
        self.names_tailwind |= split_specifier(&url).0 == PACKAGE;
        self.imports.push(url);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::with_theme_value;

    #[test]
    fn only_a_theme_takes_a_new_value() {
        let css = ":root { --a: 1 } @theme inline { --a: f(2; 3); --b: 4 }";
        let edited = with_theme_value(css, "--a", "5");
        assert_eq!(edited.unwrap(), ":root { --a: 1 } @theme inline { --a:5; --b: 4 }");
        assert_eq!(with_theme_value(css, "--c", "5"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn junk_takes_a_value_or_none(css in r#"(@theme\{|--a:|@import|[é(){};"/* ]){0,30}"#) {
            prop_assert!(with_theme_value(&css, "--a", "new").is_none_or(|edited| edited.contains("new")));
        }
    }
}
