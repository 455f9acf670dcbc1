//! What is known of installed packages: which load styles, and which make them.

use std::path::Path;

use stylescope_project::doubt::{Reach, is_at_or_under};
use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Code, Diagnostic, FileKind, Location, View, paths};

use super::reader::Reader;
use crate::render::makes_styles;
use crate::resolve::{folder_of, has_scheme, is_font_sheet};
use crate::settings::config_script::ConfigScript;
use crate::sheet::{is_stylesheet, not_modelled};
use crate::source::{Import, Source};
use crate::style_libraries::{global_reach, style_library};

/// The plugins of bundlers and frameworks that add sheets.
const PLUGINS: [&str; 9] = [
    "@astrojs/starlight",
    "@astrojs/tailwind",
    "@element-plus/nuxt",
    "@nuxtjs/tailwindcss",
    "@primevue/nuxt-module",
    "nuxt-quasar-ui",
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

/// Frameworks and polyfills, which bring no styles.
const UNSTYLED: [&str; 13] = [
    "core-js",
    "next",
    "preact",
    "react",
    "react-dom",
    "reflect-metadata",
    "regenerator-runtime",
    "rxjs",
    "solid-js",
    "svelte",
    "vue",
    "whatwg-fetch",
    "zone.js",
];

/// The large parts of Angular that have no styles.
const ANGULAR_RUNTIME: [&str; 6] = ["animations", "common", "compiler", "core", "forms", "router"];

/// The files besides a bundler's config that can say how JSX is compiled.
const JSX_SETTINGS: [&str; 5] =
    [".babelrc", "babel.config.js", "jsconfig.json", "tsconfig.app.json", "tsconfig.json"];

/// What a package that is not installed could change, by what is imported from it.
pub(super) fn reach_of_missing(import: &Import, source: &Source) -> Reach {
    let specifier = import.specifier.as_str();
    let mut names = source
        .bindings
        .iter()
        .filter(|(_, it)| it.specifier == specifier)
        .map(|(local, _)| local)
        .peekable();
    if is_font_sheet(specifier)
        || specifier.contains("/locale")
        || UNSTYLED.iter().any(|it| is_at_or_under(specifier, it))
        || is_angular_runtime(split_specifier(specifier).0)
    {
        Reach::Nothing
    } else if import.is_bare || is_stylesheet(Path::new(specifier)) {
        Reach::Everything
    } else if names.peek().is_none() || names.any(|name| name.starts_with(char::is_uppercase)) {
        Reach::PackageElements
    } else {
        Reach::Nothing
    }
}

fn is_angular_runtime(package: &str) -> bool {
    package.strip_prefix("@angular/").is_some_and(|it| ANGULAR_RUNTIME.contains(&it))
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
        || matches!(first, "~icons" | "~pages")
        || specifier.ends_with("/$types")
        || specifier.contains("/+types/")
}

/// The warnings for the style libraries that the root declares, where no import is followed.
pub(super) fn declared_libraries(view: &View) -> Vec<Diagnostic> {
    let Some(package) = Package::at(view, view.root()) else { return Vec::new() };
    let declared = package.manifest.dependencies().into_iter();
    let libraries = declared.filter_map(|(name, ..)| style_library(name));
    let unread = libraries
        .map(|library| makes_css(library).reaching(Reach::Everything).in_file("package.json"));
    unread.chain(package.problem.clone()).collect()
}

fn makes_css(library: &str) -> Diagnostic {
    let reach = if FileKind::of(library) == FileKind::Css {
        Reach::Everything
    } else {
        Reach::PackageElements
    };
    not_modelled(&format!("`{library}`, which makes its own CSS,")).about([library]).reaching(reach)
}

pub(super) fn unmodelled_plugins(view: &View, folder: &Path) -> Vec<Diagnostic> {
    let Some(package) = Package::at(view, folder) else { return Vec::new() };
    let warning = |plugin| {
        let message = format!(
            "`{plugin}` is not run, so the build's CSS may differ from this answer. `live_resolve` reads the real one."
        );
        Diagnostic::of(Code::NotModelled, message)
            .about([plugin])
            .in_file(view.display(folder.join("package.json")))
    };
    PLUGINS.into_iter().filter(|plugin| package.declares(plugin)).map(warning).collect()
}

impl Reader<'_> {
    /// Reports an import of a library that makes CSS, and each of its global styles.
    pub(super) fn report_style_library(&mut self, import: &Import, from: &Path, source: &Source) {
        let Some(library) = style_library(&import.specifier) else { return };
        let place = Location::new(self.view.display(from), import.line);
        if self.entry.is_some() && makes_styles(&import.specifier) {
            return self.note_generator(library, &place);
        }
        self.module.shared_doubts.push((library.to_owned(), makes_css(library).at(&place)));
        let imported = source
            .bindings
            .values()
            .filter(|it| it.specifier == import.specifier)
            .map(|it| it.name.as_str());
        let mut exports: Vec<&str> = imported.chain(import.specifier.rsplit('/').next()).collect();
        exports.sort_unstable();
        for export in exports {
            if let Some(reach) = global_reach(export) {
                let part =
                    if export == library { String::new() } else { format!("`{export}` of ") };
                let what = format!("What {part}`{library}` adds to the page");
                let doubt = not_modelled(&what).about([library]).reaching(reach).at(&place);
                self.module.shared_doubts.push((what, doubt));
            }
        }
    }

    fn note_generator(&mut self, library: &str, place: &Location) {
        let message = format!(
            "`{library}` may give this element classes that a selector does not name. Pass `at` with its file and line."
        );
        self.module.generators.push(
            Diagnostic::of(Code::NotModelled, message)
                .about([library])
                .reaching(Reach::PackageElements)
                .at(place),
        );
        self.graph.makes_styles = true;
    }

    /// Notes a file whose JSX has Emotion's `css` prop, by its pragma or by the build's settings.
    pub(super) fn note_css_prop(&mut self, path: &Path, source: &Source) {
        let Some(entry) =
            self.entry.filter(|_| source.template.nodes.iter().any(|node| node.has_style_prop))
        else {
            return;
        };
        let has = |file: &Path, signs: &[&str]| {
            self.view.read(file).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
        };
        let configs = ConfigScript::all_in(self.view, &entry.folder);
        let mut settings = configs
            .iter()
            .map(|it| it.file.clone())
            .chain(JSX_SETTINGS.iter().map(|name| entry.folder.join(name)));
        if has(path, &["css="])
            && (has(path, &["@jsxImportSource @emotion", "@jsx jsx"])
                || settings.any(|file| has(&file, &["@emotion/react", "preset-css-prop"])))
        {
            self.graph.css_props.insert(path.to_path_buf());
            self.note_generator("@emotion/react", &Location::new(self.view.display(path), 1));
        }
    }

    /// Whether an installed module is worth following. Most load no styles, and some are large.
    pub(super) fn may_load_styles(&mut self, file: &Path, is_bare: bool) -> bool {
        if is_bare || FileKind::of(file) != FileKind::Script {
            return true;
        }
        if let Some(&known) = self.followed.get(file) {
            return known;
        }
        let is_styled = self.resolver.holder(folder_of(file)).is_some_and(|package| {
            let is_runtime = is_angular_runtime(&package.name);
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
