//! What is known of installed packages: which load styles, and which make them.

use std::path::Path;

use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic, FileKind, View, paths};

use super::graph::Graph;
use crate::resolve::{folder_of, has_scheme};
use crate::sheet::not_modelled;

/// The packages, or their scopes, whose CSS is made by JavaScript.
const STYLE_LIBRARIES: [&str; 29] = [
    "@chakra-ui/react",
    "@compiled/react",
    "@emotion",
    "@fluentui/react-components",
    "@griffel",
    "@linaria",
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
    "aphrodite",
    "goober",
    "jss",
    "naive-ui",
    "react-jss",
    "styled-components",
    "styled-jsx",
    "uno.css",
    "virtual:uno.css",
    "virtual:windi.css",
];

/// The plugins of PostCSS and of bundlers that change what a sheet means, or add sheets.
const PLUGINS: [&str; 20] = [
    "@astrojs/starlight",
    "@astrojs/tailwind",
    "@element-plus/nuxt",
    "@nuxtjs/tailwindcss",
    "@primevue/nuxt-module",
    "@unocss/astro",
    "@unocss/nuxt",
    "nuxt-quasar-ui",
    "postcss-advanced-variables",
    "postcss-extend-rule",
    "postcss-mixins",
    "postcss-prefix-selector",
    "postcss-preset-mantine",
    "postcss-px-to-viewport",
    "postcss-pxtorem",
    "postcss-rtlcss",
    "postcss-simple-vars",
    "unplugin-element-plus",
    "vite-plugin-style-import",
    "vuetify-nuxt-module",
];

const ASSETS: [&str; 21] = [
    "avif", "gif", "gql", "graphql", "ico", "jpeg", "jpg", "json", "mp3", "mp4", "otf", "pdf",
    "png", "svg", "ttf", "txt", "wasm", "webp", "woff", "yaml", "yml",
];

const NODE_MODULES: [&str; 20] = [
    "assert",
    "buffer",
    "child_process",
    "crypto",
    "dns",
    "events",
    "fs",
    "http",
    "https",
    "module",
    "net",
    "os",
    "path",
    "process",
    "querystring",
    "server-only",
    "stream",
    "url",
    "util",
    "zlib",
];

/// The large parts of Angular that have no styles.
const ANGULAR_RUNTIME: [&str; 6] = ["animations", "common", "compiler", "core", "forms", "router"];

pub(super) fn style_library(specifier: &str) -> Option<&'static str> {
    let is_in = |name: &&str| {
        specifier.strip_prefix(*name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    STYLE_LIBRARIES.into_iter().find(is_in)
}

/// Whether an import is of something that can load no styles.
pub(super) fn is_no_source(specifier: &str) -> bool {
    has_scheme(specifier) || paths::has_extension(Path::new(specifier), &ASSETS)
}

/// Whether a module that is no file is one that Node, a framework or a plugin provides.
pub(super) fn is_virtual(specifier: &str) -> bool {
    let first = specifier.split('/').next().unwrap_or_default();
    NODE_MODULES.contains(&first)
        || (first.starts_with(['$', '#']) && first != "$lib")
        || matches!(first, "~icons" | "~pages" | "uno.css")
        || specifier.ends_with("/$types")
        || specifier.contains("/+types/")
}

/// The warnings for the style libraries that the root declares, where no import is followed.
pub(super) fn declared_libraries(view: &View) -> Vec<Diagnostic> {
    let Some(package) = Package::at(view, view.root()) else { return Vec::new() };
    let declared = package.manifest.dependencies().into_iter();
    let libraries = declared.filter_map(|(name, ..)| style_library(name));
    libraries.map(|library| makes_css(library).in_file("package.json")).collect()
}

pub(super) fn makes_css(library: &str) -> Diagnostic {
    not_modelled(&format!("`{library}`, which makes its own CSS,"))
}

pub(super) fn unmodelled_plugins(view: &View, folder: &Path) -> Vec<Diagnostic> {
    let Some(package) = Package::at(view, folder) else { return Vec::new() };
    let warning = |plugin| {
        let message = format!(
            "`{plugin}` is not run, so the build's CSS may differ from this answer. `live_resolve` reads the real one."
        );
        Diagnostic::of(Code::NotModelled, message)
            .in_file(view.display(folder.join("package.json")))
    };
    PLUGINS.into_iter().filter(|plugin| package.declares(plugin)).map(warning).collect()
}

impl Graph<'_> {
    /// Whether an installed module is worth following. Most load no styles, and some are large.
    pub(super) fn may_load_styles(&mut self, file: &Path, is_bare: bool) -> bool {
        if is_bare || FileKind::of(file) != FileKind::Script {
            return true;
        }
        if let Some(&known) = self.followed.get(file) {
            return known;
        }
        let is_styled = self.resolver.holder(folder_of(file)).is_some_and(|package| {
            let is_runtime = package
                .name
                .strip_prefix("@angular/")
                .is_some_and(|it| ANGULAR_RUNTIME.contains(&it));
            let effects = package.manifest.texts("sideEffects").unwrap_or_default();
            let imports_styles = || {
                let text = self.view.read(file);
                let ends = [".css\"", ".css'", ".scss\"", ".scss'", ".vue\"", ".vue'"];
                text.is_ok_and(|text| ends.iter().any(|end| text.contains(end)))
            };
            !is_runtime
                && (["@angular/core", "svelte"].iter().any(|framework| package.declares(framework))
                    || (effects.iter().any(|glob| glob.contains("css"))
                        && package.manifest.text("style").is_none())
                    || imports_styles())
        });
        self.followed.insert(file.to_path_buf(), is_styled);
        is_styled
    }
}
