//! What frameworks and a few libraries do to elements, written in the JavaScript that is evaluated.
//!
//! A model is never executed. It stands for a package whose own code is too indirect to follow.

use stylescope_project::package::split_specifier;

use super::value::FileId;

pub(super) struct Model {
    pub(super) name: &'static str,
    pub(super) text: &'static str,
}

macro_rules! models {
    ($($name:literal),*) => { [$(Model { name: $name, text: include_str!($name) }),*] };
}

/// Each one's place here is its [`FileId`].
pub(super) const MODELS: [Model; 22] = models![
    "helpers.mjs",
    "globals.mjs",
    "vue.mjs",
    "svelte.mjs",
    "routes.mjs",
    "react.mjs",
    "classes.mjs",
    "radix.mjs",
    "react-router.mjs",
    "tanstack.mjs",
    "next.mjs",
    "libraries.mjs",
    "styled-components.mjs",
    "emotion.mjs",
    "lit.mjs",
    "mui.mjs",
    "mui-colors.mjs",
    "mui-sx.mjs",
    "mui-theme.mjs",
    "server.mjs",
    "theming.mjs",
    "values.mjs"
];

/// What bundlers write into packages.
pub(super) const HELPERS: FileId = 0;
pub(super) const GLOBALS: FileId = 1;
/// Its exports need no import, as in Nuxt.
pub(super) const VUE: FileId = 2;
pub(super) const SVELTE: FileId = 3;
/// How frameworks with routes in files nest them.
pub(super) const ROUTES: FileId = 4;
const REACT: FileId = 5;
const CLASSES: FileId = 6;
const RADIX: FileId = 7;
const REACT_ROUTER: FileId = 8;
const TANSTACK: FileId = 9;
const NEXT: FileId = 10;
const LIBRARIES: FileId = 11;
const STYLED_COMPONENTS: FileId = 12;
pub(super) const EMOTION: FileId = 13;
const LIT: FileId = 14;
pub(super) const MUI: FileId = 15;

/// The model of what a specifier imports, and the name that its default export has there.
pub(super) fn of_package(specifier: &str) -> Option<(FileId, &'static str)> {
    let (package, file) =
        (split_specifier(specifier).0, specifier.rsplit('/').next().unwrap_or_default());
    Some(match (specifier, package) {
        ("next/link", _) => (NEXT, "Link"),
        ("next/image", _) => (NEXT, "Image"),
        ("next/dynamic", _) => (NEXT, "dynamic"),
        ("next/head" | "next/script", _) => (NEXT, "Head"),
        ("next/document", _) => (NEXT, ""),
        ("#imports" | "#components" | "#app", _) | (_, "vue" | "vue-router") => (VUE, ""),
        (_, "react" | "react-dom" | "preact" | "solid-js") => (REACT, ""),
        (_, "svelte") => (SVELTE, ""),
        (_, "@emotion/react") if file.starts_with("jsx-") => (REACT, ""),
        (_, "@emotion/react" | "@emotion/core" | "@emotion/styled") => (EMOTION, "styled"),
        (_, "@emotion/cache") => (EMOTION, "createCache"),
        (_, "styled-components") => (STYLED_COMPONENTS, "styled"),
        (_, "lit" | "lit-element" | "lit-html") => (LIT, ""),
        (_, "classnames") if file == "bind" => return None,
        (
            _,
            "clsx"
            | "classnames"
            | "classix"
            | "class-variance-authority"
            | "cva"
            | "tailwind-merge"
            | "tailwind-variants",
        ) => (CLASSES, "clsx"),
        (
            _,
            "@radix-ui/react-slot"
            | "@radix-ui/react-context"
            | "@radix-ui/react-presence"
            | "@floating-ui/react-dom",
        ) => (RADIX, ""),
        (_, "react-router" | "react-router-dom" | "@remix-run/react") => (REACT_ROUTER, ""),
        (_, "@tanstack/react-router" | "@tanstack/react-table") => (TANSTACK, ""),
        (
            _,
            "react-redux"
            | "mobx-react"
            | "mobx-react-lite"
            | "react-hook-form"
            | "react-transition-group"
            | "framer-motion"
            | "motion",
        ) => (LIBRARIES, ""),
        ("lodash/merge" | "lodash.merge" | "lodash-es" | "lodash" | "es-toolkit", _) => {
            (LIBRARIES, if specifier.ends_with("merge") { "merge" } else { "" })
        }
        (_, "tslib") => (HELPERS, ""),
        (_, "@babel/runtime") => (HELPERS, helper_name(file.trim_end_matches(".js"))),
        _ => return None,
    })
}

/// Whether a specifier is of a library whose CSS is made by JavaScript, and is read.
pub(crate) fn makes_styles(specifier: &str) -> bool {
    is_mui(specifier)
        || of_package(specifier)
            .is_some_and(|(model, _)| [STYLED_COMPONENTS, EMOTION, LIT].contains(&model))
}

/// Whether a specifier is of Material UI, or of a package that it is built on.
pub(super) fn is_mui(specifier: &str) -> bool {
    let package = split_specifier(specifier).0.strip_prefix("@mui/");
    matches!(
        package,
        Some(
            "lab"
                | "material"
                | "material-nextjs"
                | "private-theming"
                | "styled-engine"
                | "system"
                | "utils"
        )
    )
}

/// The name that an import from MUI has in its model. A default export has that of its file.
pub(super) fn mui_name<'a>(specifier: &'a str, name: &'a str) -> &'a str {
    let stems = specifier.rsplit('/').map(|part| part.split('.').next().unwrap_or_default());
    let file = stems.into_iter().find(|stem| *stem != "index").unwrap_or_default();
    match if name == "default" { file } else { name.trim_start_matches("unstable_") } {
        // Material has another function of this name.
        "mergeSlotProps"
            if specifier.starts_with("@mui/utils")
                || specifier.starts_with("../mergeSlotProps") =>
        {
            "slotPropsOf"
        }
        other => other,
    }
}

/// Whether a package's own code is never worth reading for a component.
pub(crate) fn is_framework(package: &str) -> bool {
    matches!(
        package,
        "next"
            | "nuxt"
            | "preact"
            | "react"
            | "react-dom"
            | "solid-js"
            | "svelte"
            | "vue"
            | "vue-router"
    ) || package.starts_with("@angular/")
}

/// The helper that a name at the top of a package's script stands for. Bundlers add underscores and numbers.
pub(super) fn helper_name(name: &str) -> &'static str {
    match name.trim_start_matches('_').split('$').next().unwrap_or_default() {
        "rest" if name.starts_with("__") => "__rest",
        "objectWithoutProperties" | "objectWithoutPropertiesLoose" | "objRest" => "__rest",
        "assign" if name.starts_with("__") => "__assign",
        "extends" if !name.starts_with("__") => "__assign",
        "objectSpread" | "objectSpread2" | "spreadValues" | "spreadProps" => "__assign",
        "defineProperty" if name.starts_with('_') => "__define",
        "spreadArray" => "__spreadArray",
        "slicedToArray" | "toConsumableArray" | "read" if name.starts_with('_') => "__read",
        "classNames" | "classnames" | "clsx" | "mergeClasses" => "classNames",
        _ => "",
    }
}
