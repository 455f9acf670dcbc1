//! The settings in `vite.config.*` and the configuration scripts of other build tools.
//!
//! A setting is found by its key, wherever it stands, so that the calls and functions that wrap a
//! configuration need not be understood.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_ast::ast::{CallExpression, Expression, ObjectProperty};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use stylescope_project::cache::Cache;
use stylescope_project::lines::Lines;
use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Code, Diagnostic, View, paths};

use super::{BuildSettings, ClassNames, declares_umi};
use crate::script::literal::{Evaluator, Literal};
use crate::script::{self, Excerpt, Flavor, last_name};

const KEYS: &[&str] = &[
    "additionalData",
    "advancedChunks",
    "alias",
    "codeSplitting",
    "components",
    "css",
    "cssCodeSplit",
    "customMedia",
    "exportLocalsConvention",
    "extends",
    "importer",
    "importers",
    "includePaths",
    "input",
    "less",
    "lessLoader",
    "lessOptions",
    "link",
    "loadPaths",
    "localsConvention",
    "manualChunks",
    "plugins",
    "postcss",
    "postcssOptions",
    "prependData",
    "preprocessorOptions",
    "publicDir",
    "resolve",
    "root",
    "scopedStyleStrategy",
    "scss",
    "splitChunks",
    "srcDir",
    "styl",
    "stylus",
    "stylusOptions",
    "tailwindcss",
    "theme",
    "transformer",
    "unocss",
];

/// The keys under which nothing concerns the styles of a production build.
const OTHER_SECTIONS: [&str; 3] = ["test", "jest", "nitro"];
/// The keys that are taken whole, since what is under them does not concern Sass.
const WHOLE_SECTIONS: [&str; 8] = [
    "less",
    "lessLoader",
    "lessOptions",
    "postcss",
    "postcssOptions",
    "styl",
    "stylus",
    "stylusOptions",
];

/// A build tool that a script configures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Vite,
    Svelte,
    Astro,
    Nuxt,
    Next,
    Webpack,
    Umi,
}

impl Tool {
    pub(crate) fn of(file_name: &str) -> Option<Self> {
        let (stem, extension) = file_name.rsplit_once('.')?;
        let tool = match stem {
            "vite.config" => Self::Vite,
            "svelte.config" => Self::Svelte,
            "astro.config" => Self::Astro,
            "nuxt.config" => Self::Nuxt,
            "next.config" => Self::Next,
            ".umirc" => Self::Umi,
            "webpack.config" | "craco.config" | "config-overrides" | "vue.config" => Self::Webpack,
            _ => return None,
        };
        script::EXTENSIONS.contains(&extension).then_some(tool)
    }
}

/// One of the [`KEYS`] and its value.
#[derive(Debug)]
pub(crate) struct Setting {
    /// The keys that lead to it, its own last.
    keys: Vec<String>,
    pub(crate) value: Literal,
    /// The value as it is written.
    pub(crate) text: String,
    pub(crate) line: u32,
}

impl Setting {
    pub(crate) fn is(&self, key: &str) -> bool {
        self.keys.last().is_some_and(|own| own == key)
    }
}

/// The settings of one configuration script.
#[derive(Debug)]
pub(crate) struct ConfigScript {
    pub(crate) tool: Tool,
    pub(crate) file: PathBuf,
    settings: Result<Vec<Setting>, Diagnostic>,
}

impl ConfigScript {
    pub(crate) fn all_in(view: &View, folder: &Path) -> Vec<Arc<Self>> {
        let entries = view.list(folder).unwrap_or_default();
        let named =
            entries.iter().filter_map(|it| Some((Tool::of(&it.name)?, folder.join(&it.name))));
        let umi = ["config/config.ts", "config/config.js"].map(|way| folder.join(way));
        let umi = umi.into_iter().filter(|file| declares_umi(view, folder) && view.is_file(file));
        let all = named.chain(umi.map(|file| (Tool::Umi, file)));
        all.map(|(tool, file)| Self::at(view, tool, &file)).collect()
    }

    fn at(view: &View, tool: Tool, file: &Path) -> Arc<Self> {
        static SCRIPTS: Cache<PathBuf, ConfigScript> = Cache::new(256);
        let file = file.to_path_buf();
        SCRIPTS.get(view, &file, |view| Self {
            tool,
            settings: read_settings(view, &file),
            file: file.clone(),
        })
    }

    /// The first setting that has one of `keys` as its own, wherever it stands.
    pub(crate) fn find(&self, keys: &[&str]) -> Option<&Setting> {
        self.settings.iter().flatten().find(|setting| keys.iter().any(|key| setting.is(key)))
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// The setting under exactly these keys.
    pub(crate) fn get(&self, keys: &[&str]) -> Option<&Setting> {
        self.settings.iter().flatten().find(|setting| setting.keys == keys)
    }

    /// Whether it gives Sass importers, which may load any URL.
    pub(super) fn has_importers(&self) -> bool {
        let mut keys = self.settings.iter().flatten().filter_map(|setting| setting.keys.last());
        keys.any(|key| key.starts_with("importer"))
    }

    /// The folder that a top-level key names.
    pub(crate) fn folder_at(&self, key: &str, base: &Path) -> Option<PathBuf> {
        Some(paths::normalize(&base.join(self.get(&[key])?.value.text()?)))
    }

    /// The folder that holds the sources of a Nuxt application.
    pub(crate) fn nuxt_sources(&self, view: &View) -> PathBuf {
        self.folder_at("srcDir", self.folder()).unwrap_or_else(|| {
            let app = self.folder().join("app");
            let is_used = ["app.vue", "pages"].iter().any(|it| view.kind(app.join(it)).is_some());
            if is_used { app } else { self.folder().to_path_buf() }
        })
    }

    pub(super) fn apply(&self, view: &View, settings: &mut BuildSettings) {
        match &self.settings {
            Ok(all) => {
                for setting in all {
                    if self.apply_one(view, setting, settings).is_none() {
                        settings.diagnostics.push(self.unreadable(view, setting));
                    }
                }
            }
            Err(problem) => settings.diagnostics.push(problem.clone()),
        }
        if settings.class_names == ClassNames::Unknown
            && self.find(&["localsConvention", "exportLocalsConvention"]).is_none()
            && self.tool != Tool::Webpack
        {
            settings.class_names = ClassNames::AsWritten;
        }
        let folder = self.folder();
        let is_kit = || Package::at(view, folder).is_some_and(|it| it.declares("@sveltejs/kit"));
        match self.tool {
            Tool::Svelte | Tool::Vite if is_kit() => {
                settings.add_alias("$lib", folder.join("src/lib"));
            }
            Tool::Nuxt => {
                let sources = self.nuxt_sources(view);
                for prefix in ["~", "@"] {
                    settings.add_alias(prefix, sources.clone());
                    settings.add_alias(&prefix.repeat(2), folder.to_path_buf());
                }
                settings.add_alias("assets", sources.join("assets"));
            }
            Tool::Umi => settings.add_alias(
                "@",
                folder
                    .parent()
                    .filter(|_| folder.ends_with("config"))
                    .unwrap_or(folder)
                    .join("src"),
            ),
            _ if paths::file_name(&self.file).starts_with("vue.") => {
                settings.add_alias("@", folder.join("src"));
            }
            _ => {}
        }
    }

    pub(crate) fn unreadable(&self, view: &View, setting: &Setting) -> Diagnostic {
        let message = format!(
            "`{}` is not all literals, and this script is not run. Give what it sets in `stylescope.toml` \
             (`[aliases]`, `sass.load_paths`, `sass.additional_data`), or pass `entry` or `files`.",
            setting.keys.join(".")
        );
        Diagnostic::of(Code::UnreadableSetting, message)
            .about([setting.keys.join(".")])
            .in_file(view.display(&self.file))
            .at_line(setting.line)
    }

    /// Applies as much of a setting as can be read, and gives `None` if that is not all of it.
    fn apply_one(
        &self,
        view: &View,
        setting: &Setting,
        settings: &mut BuildSettings,
    ) -> Option<()> {
        let value = &setting.value;
        let is_under = |key: &str| setting.keys.iter().any(|above| above == key);
        let unread = match setting.keys.last()?.as_str() {
            "alias" => {
                let read = |pair: Option<(String, &str)>| {
                    let (prefix, target) = pair?;
                    if let Some(target) = self.alias_target(view, target) {
                        settings.add_alias(prefix.trim_end_matches(['*', '$']), target);
                    }
                    Some(())
                };
                alias_pairs(value).into_iter().map(read).filter(Option::is_none).count()
            }
            "loadPaths" | "includePaths" => {
                let items = value.items();
                for way in items.iter().filter_map(|item| item.text()) {
                    settings.add_load_path(paths::normalize(&self.folder().join(way)));
                }
                items.iter().filter(|item| item.text().is_none()).count()
            }
            "additionalData" | "prependData" => {
                let data = value.text()?;
                let mut set = |slot: fn(&mut BuildSettings) -> &mut Option<String>| {
                    usize::from(slot(settings).get_or_insert_with(|| data.to_owned()) != data)
                };
                if is_under("sass") && self.tool != Tool::Webpack {
                    set(|settings| &mut settings.sass_data)
                } else {
                    set(|settings| &mut settings.scss_data)
                }
            }
            "localsConvention" | "exportLocalsConvention" => {
                settings.class_names = ClassNames::under(value.text());
                0
            }
            "resolve" | "css" | "preprocessorOptions" | "scss" | "root" | "srcDir" => {
                usize::from(*value == Literal::Unknown && self.tool != Tool::Webpack)
            }
            _ => 0,
        };
        (unread == 0).then_some(())
    }

    /// Where an alias leads. One that only renames a package that is not installed leads nowhere.
    fn alias_target(&self, view: &View, target: &str) -> Option<PathBuf> {
        let target = target.trim_end_matches("$1").trim_end_matches('*');
        let here = paths::normalize(&self.folder().join(target.trim_start_matches('/')));
        if Path::new(target).is_absolute() {
            let is_from_root = view.kind(target).is_none() && view.kind(&here).is_some();
            return Some(if is_from_root { here } else { view.absolute(target) });
        }
        if !target.is_empty() && (target.starts_with('.') || view.kind(&here).is_some()) {
            return Some(here);
        }
        let (name, subpath) = split_specifier(target);
        Some(paths::normalize(&Package::find(view, name, self.folder())?.folder.join(subpath)))
    }
}

/// Each prefix and its target, or `None` for one that cannot be read.
fn alias_pairs(aliases: &Literal) -> Vec<Option<(String, &str)>> {
    match aliases {
        Literal::Object(entries) => entries
            .iter()
            .filter(|(_, target)| !matches!(target, Literal::Scalar(_)))
            .map(|(prefix, target)| Some((prefix.clone(), target.text()?)))
            .collect(),
        Literal::List(items) => items
            .iter()
            .map(|item| Some((prefix_of(item.get("find")?)?, item.get("replacement")?.text()?)))
            .collect(),
        _ => vec![None],
    }
}

/// The prefix that a string, or a pattern such as `^@\/(.*)`, matches.
fn prefix_of(find: &Literal) -> Option<String> {
    let Literal::Pattern(pattern) = find else { return find.text().map(str::to_owned) };
    let pattern = pattern.trim_start_matches('^').trim_end_matches('$');
    let pattern =
        ["(.*)", "(.+)", r"(?=\/)"].iter().fold(pattern, |it, end| it.trim_end_matches(end));
    (!pattern.contains(['(', '[', '*', '+', '?', '|'])).then(|| pattern.replace('\\', ""))
}

pub(crate) fn read_settings(view: &View, file: &Path) -> Result<Vec<Setting>, Diagnostic> {
    let text = view.read(file)?;
    let lines = Lines::new(&text);
    let excerpt = Excerpt::whole(&text, &lines);
    let settings = excerpt.parse(Flavor::of(file), |program| {
        let evaluator = Evaluator::new(program, file);
        let mut search = Search { evaluator, excerpt, keys: Vec::new(), found: Vec::new() };
        search.visit_program(program);
        search.found
    });
    settings.map_err(|problem| problem.in_file(view.display(file)))
}

struct Search<'a> {
    evaluator: Evaluator<'a>,
    excerpt: Excerpt<'a>,
    keys: Vec<String>,
    found: Vec<Setting>,
}

impl<'a> Search<'a> {
    fn add(&mut self, keys: Vec<String>, value: &Expression<'a>) {
        let line = self.excerpt.line(value.span());
        let text = value.span().source_text(self.excerpt.text).to_owned();
        self.found.push(Setting {
            keys,
            value: self.evaluator.evaluate(self.alloc(value)),
            text,
            line,
        });
    }
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        let key = property.key.static_name().unwrap_or_default();
        if OTHER_SECTIONS.contains(&&*key) {
            return;
        }
        self.keys.push(key.to_string());
        if KEYS.contains(&&*key) {
            self.add(self.keys.clone(), &property.value);
        }
        if !WHOLE_SECTIONS.contains(&&*key) {
            walk::walk_object_property(self, property);
        }
        self.keys.pop();
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let argument = call.arguments.first().and_then(|argument| argument.as_expression());
        if let Some(argument) =
            argument.filter(|_| last_name(&call.callee) == Some("addWebpackAlias"))
        {
            self.add(vec!["alias".to_owned()], argument);
        }
        walk::walk_call_expression(self, call);
    }
}
