//! The libraries whose CSS is made by JavaScript.

use stylescope_project::doubt::{Reach, Target, is_at_or_under};
use stylescope_project::package::split_specifier;

/// The packages, or their scopes, whose CSS is made by JavaScript.
const STYLE_LIBRARIES: [&str; 31] = [
    "@chakra-ui/react",
    "@compiled/react",
    "@emotion",
    "@fluentui/react-components",
    "@griffel",
    "@linaria",
    "@mantine/emotion",
    "@material-ui/core",
    "@mui/joy",
    "@mui/material",
    "@mui/styles",
    "@mui/system",
    "@pandacss",
    "@primeuix/themes",
    "@primevue/themes",
    "@stitches",
    "@stylexjs",
    "@vanilla-extract",
    "ant-design-vue",
    "antd",
    "antd-style",
    "aphrodite",
    "goober",
    "jss",
    "lit",
    "naive-ui",
    "react-jss",
    "styled-components",
    "styled-jsx",
    "tss-react",
    "virtual:windi.css",
];

/// The package of an import, if its CSS is made by JavaScript.
pub(crate) fn style_library(specifier: &str) -> Option<&str> {
    STYLE_LIBRARIES
        .iter()
        .any(|name| is_at_or_under(specifier, name))
        .then(|| split_specifier(specifier).0)
}

/// What a style library, or a name that it exports, could change beyond the library's own elements.
pub(crate) fn global_reach(export: &str) -> Option<Reach> {
    match export {
        "CssBaseline" => {
            let on =
                |tag: &str, property| Reach::properties(Target::Tag(tag.to_owned()), [property]);
            let parts = [
                on("html", "*"),
                on("body", "*"),
                on("b", "font-weight"),
                on("strong", "font-weight"),
            ];
            Some(
                parts
                    .into_iter()
                    .fold(Reach::properties(Target::Any, ["box-sizing"]), Reach::union),
            )
        }
        // Each of its components adds a rule for the body.
        "naive-ui" => {
            let on = |tag: &str, names: &[&str]| {
                Reach::properties(Target::Tag(tag.to_owned()), names.iter().copied())
            };
            let of_body = [
                "margin",
                "font-family",
                "font-size",
                "line-height",
                "*text-size-adjust",
                "*tap-highlight-color",
            ];
            Some(on("body", &of_body).union(on("input", &["font-family", "font-size"])))
        }
        _ if export.to_ascii_lowercase().contains("global")
            || matches!(export, "ChakraProvider" | "CSSReset") =>
        {
            Some(Reach::Everything)
        }
        _ => None,
    }
}
