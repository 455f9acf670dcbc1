//! `@custom-media`, which no browser has, as Lightning CSS lowers it.

use std::borrow::Cow;

use lightningcss::printer::PrinterOptions;
use lightningcss::stylesheet::{MinifyOptions, ParserFlags, ParserOptions, StyleSheet};
use lightningcss::targets::{Features, Targets};

const DEFINITION: &str = "@custom-media";
const QUERY: &str = "@media";

/// The definitions in one bundle.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct CustomMedia(String);

impl CustomMedia {
    pub(super) fn defined_in<'a>(sheets: impl IntoIterator<Item = &'a str>) -> Self {
        let rules = sheets.into_iter().flat_map(|css| {
            let starts = css
                .match_indices(DEFINITION)
                .map(|(at, _)| at)
                .filter(|at| !is_in_comment(&css[..*at]));
            starts.filter_map(|at| css[at..].split_inclusive(';').next())
        });
        Self(rules.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `css` with each query that names a definition lowered. Every line stays where it is.
    pub(super) fn put_into<'a>(&self, css: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return css.into();
        }
        let lowered = css.split(QUERY).enumerate().map(|(at, part)| {
            let (query, rest) =
                part.split_once('{').filter(|(query, _)| at > 0 && query.contains("--"))?;
            Some(format!(
                " {}{}{{{rest}",
                self.lowered(query)?,
                "\n".repeat(query.matches('\n').count())
            ))
        });
        let parts: Vec<Cow<'_, str>> = css
            .split(QUERY)
            .zip(lowered)
            .map(|(part, new)| new.map_or(part.into(), Cow::from))
            .collect();
        parts.join(QUERY).into()
    }

    /// Nothing, if Lightning CSS refuses the query. It then stays a condition that nothing settles.
    fn lowered(&self, query: &str) -> Option<String> {
        let probe = format!("{}{QUERY} {query} {{ a {{ top: 0 }} }}", self.0);
        let options = ParserOptions {
            flags: ParserFlags::CUSTOM_MEDIA,
            error_recovery: true,
            ..ParserOptions::default()
        };
        let targets = Targets { include: Features::CustomMediaQueries, ..Targets::default() };
        let mut sheet = StyleSheet::parse(&probe, options).ok()?;
        sheet.minify(MinifyOptions { targets, ..MinifyOptions::default() }).ok()?;
        let printed =
            sheet.to_css(PrinterOptions { targets, ..PrinterOptions::default() }).ok()?.code;
        Some(match printed.split_once(QUERY) {
            Some((_, rest)) => rest.split('{').next()?.trim().to_owned(),
            None if printed.contains("top") => "all".to_owned(),
            None => "not all".to_owned(),
        })
    }
}

fn is_in_comment(before: &str) -> bool {
    before.rfind("/*") > before.rfind("*/")
}

#[cfg(test)]
mod tests {
    use super::CustomMedia;

    #[test]
    fn a_name_gives_way_to_its_definition_and_the_lines_stay() {
        let media = CustomMedia::defined_in([
            "/* @custom-media --wide print; */ @custom-media --wide (width >= 48rem);",
        ]);
        let css = "@media (--wide)\n and (hover) { a { top: 0 } }\n@media (--other) {}";
        assert_eq!(
            media.put_into(css),
            "@media (width >= 48rem) and (hover)\n{ a { top: 0 } }\n@media (--other) {}"
        );
    }
}
