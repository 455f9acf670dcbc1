//! PostCSS, Tailwind and UnoCSS, on sheets that are CSS by now.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic};

use super::ImportRule;
use super::output::Output;
use super::postcss::{NO_POSTCSS, PostcssConfig};
use super::runner::{Runner, Task};
use super::uno::UnoSetup;
use crate::resolve::folder_of;
use crate::tailwind::{self, Role};
use crate::{Language, Sheet};

/// In the order in which Tailwind 3 looks for them.
const CONFIG_EXTENSIONS: [&str; 6] = ["js", "cjs", "mjs", "ts", "cts", "mts"];
/// What UnoCSS's transformer of directives replaces.
const UNO_DIRECTIVES: [&str; 6] = ["@apply", "--at-apply", "--uno", "@screen", "theme(", "icon("];
const NO_TAILWIND: &str = "Tailwind's utilities and `@apply` are unknown";
const NO_UNO: &str = "UnoCSS's utilities and directives are unknown";

/// A sheet, and the tools that have a part in it. It is the `Sheet` of the scripts.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "any of the tools may go with any other")]
pub struct Input {
    pub(super) path: PathBuf,
    css: Arc<str>,
    pub(super) tailwind: Option<Tailwind>,
    /// Whether utilities are generated into it.
    pub has_utilities: bool,
    pub(super) is_uno: bool,
    has_uno_directives: bool,
    takes_plugins: bool,
}

/// Where Tailwind is.
#[derive(Debug, Serialize)]
pub(super) struct Tailwind {
    folder: PathBuf,
    /// The config of Tailwind 3, unless something names another.
    config: Option<PathBuf>,
    /// The folder of Tailwind 4's scanner.
    scanner: Option<PathBuf>,
    #[serde(skip)]
    is_version_3: bool,
    /// Why it cannot be run.
    #[serde(skip)]
    problem: Option<Diagnostic>,
}

/// The `Tools` of the scripts.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tools<'a> {
    postcss: Option<PathBuf>,
    postcss_config: Option<&'a PostcssConfig>,
    inlines_first: bool,
    uno: Option<Uno<'a>>,
}

#[derive(Serialize)]
struct Uno<'a> {
    /// The module of its Vite plugin.
    plugin: PathBuf,
    #[serde(flatten)]
    setup: &'a UnoSetup,
}

impl Input {
    /// Whether only PostCSS's plugins have a part in it, so that it styles just what its text shows.
    pub fn is_for_plugins_alone(&self) -> bool {
        self.tailwind.is_none() && !self.is_uno && !self.has_uno_directives
    }

    /// Whether Tailwind 4 compiles it, which has Lightning CSS finish the output.
    pub fn ends_in_lightning(&self) -> bool {
        self.tailwind.as_ref().is_some_and(|it| !it.is_version_3)
    }

    /// What is not known if the tools fail on it.
    pub(super) fn loss(&self) -> &'static str {
        match self {
            Self { tailwind: Some(_), .. } => NO_TAILWIND,
            _ if self.is_for_plugins_alone() => NO_POSTCSS,
            _ => NO_UNO,
        }
    }
}

impl Tailwind {
    pub(super) fn has_extractor(&self) -> bool {
        self.is_version_3 || self.scanner.is_some()
    }
}

impl Runner<'_> {
    /// A sheet's `css` as the tools' input, if any has a part in it. Tailwind has a `role`, or the build `has_uno`.
    pub fn input(
        &self,
        sheet: &Sheet,
        css: &Arc<str>,
        role: Option<&Role>,
        has_uno: bool,
    ) -> Option<Input> {
        let is_uno = sheet.language == Language::Uno;
        let has_directives = || {
            UNO_DIRECTIVES.iter().any(|it| css.contains(it))
                && !stylescope_project::paths::is_installed(&sheet.path)
        };
        let input = Input {
            path: sheet.path.clone(),
            css: css.clone(),
            tailwind: role.map(|_| self.tailwind(&sheet.path)),
            has_utilities: is_uno || role.is_some_and(|role| role.has_utilities),
            is_uno,
            has_uno_directives: has_uno && sheet.is_bundled && has_directives(),
            takes_plugins: sheet.is_bundled && self.toolchain.has_plugins(),
        };
        (input.takes_plugins || !input.is_for_plugins_alone()).then_some(input)
    }

    fn tailwind(&self, sheet: &Path) -> Tailwind {
        let (view, built_in) = (self.view, &self.toolchain.folder);
        let beside = || {
            Package::find_to_run(view, tailwind::PACKAGE, folder_of(sheet))
                .map(|it| view.real_path(it.folder))
        };
        let found =
            self.tool(tailwind::PACKAGE, NO_TAILWIND).or_else(|problem| beside().ok_or(problem));
        let (folder, problem) =
            found.map_or_else(|problem| (PathBuf::new(), Some(problem)), |folder| (folder, None));
        let is_version_3 = view.is_file(folder.join("resolveConfig.js"));
        let above = sheet.ancestors().skip(1).take_while(|folder| folder.starts_with(view.top()));
        let folders = above.chain([built_in, view.root()]).filter(|_| is_version_3);
        let mut configs = folders.flat_map(|folder| {
            CONFIG_EXTENSIONS.map(|ending| folder.join(format!("tailwind.config.{ending}")))
        });
        let scanner =
            (!is_version_3).then(|| self.tool("@tailwindcss/oxide", NO_TAILWIND).ok()).flatten();

        Tailwind {
            config: configs.find(|path| view.is_file(path)),
            folder,
            scanner,
            is_version_3,
            problem,
        }
    }

    /// What the tools make of each of `inputs`, where the templates have these `classes`. Tailwind leaves
    /// out the variables that nothing uses, unless the request `has_whole_theme`.
    pub fn transform(
        &self,
        inputs: &[&Input],
        classes: &BTreeSet<&str>,
        has_whole_theme: bool,
    ) -> Vec<Result<Output, Diagnostic>> {
        let refusals: Vec<_> = inputs.iter().map(|input| self.refusal(input)).collect();
        let sheets: Vec<&Input> = inputs
            .iter()
            .zip(&refusals)
            .filter(|(_, refusal)| refusal.is_none())
            .map(|(it, _)| *it)
            .collect();
        let losses: Vec<_> = sheets.iter().map(|input| input.loss()).collect();
        let mut outcomes = Vec::new().into_iter();
        if !sheets.is_empty() {
            self.view.control().set_activity("running the build's tools on its sheets");
            let task = Task::Transform {
                tools: self.tools(&sheets),
                sheets: &sheets,
                classes,
                has_whole_theme,
            };
            outcomes = self.run_each(&task, &losses).into_iter();
        }
        let outcome = |(input, refusal): (&&Input, Option<Diagnostic>)| {
            let outcome = refusal.map(Err).or_else(|| outcomes.next())?;
            let mut output =
                outcome.map(Output::doubting).map_err(|failure| self.placed(input, failure));
            if let Some(output) = output.as_mut().ok().filter(|_| input.is_uno) {
                output.doubts.extend(self.toolchain.uno.doubt.clone());
            }
            Some(output)
        };
        inputs.iter().zip(refusals).filter_map(outcome).collect()
    }

    /// Why the tools of a sheet cannot be started.
    pub(super) fn refusal(&self, input: &Input) -> Option<Diagnostic> {
        let missing = |name| self.tool(name, input.loss()).err();
        let config = self.toolchain.postcss.as_ref().filter(|_| input.takes_plugins);
        let of_postcss = || {
            config?.as_ref().err().cloned().or_else(|| {
                self.tool("postcss", &config?.as_ref().ok()?.loss())
                    .err()
                    .filter(|_| input.tailwind.is_none())
            })
        };
        let of_uno = || {
            ((input.is_uno || input.has_uno_directives) && self.uno_plugin().is_none())
                .then(|| missing("unocss"))?
        };
        input
            .tailwind
            .as_ref()
            .and_then(|it| it.problem.clone())
            .or_else(of_postcss)
            .or_else(of_uno)
    }

    pub(super) fn tools(&self, inputs: &[&Input]) -> Tools<'_> {
        let config = self.toolchain.postcss.as_ref().and_then(|config| config.as_ref().ok());
        let has_uno = inputs.iter().any(|it| it.is_uno || it.has_uno_directives);
        // Tailwind's options may be there.
        let needs_config = inputs.iter().any(|it| it.takes_plugins || it.tailwind.is_some());
        Tools {
            postcss: (has_uno || self.toolchain.has_plugins())
                .then(|| self.tool("postcss", NO_POSTCSS).ok())
                .flatten(),
            postcss_config: config.filter(|_| needs_config),
            inlines_first: self.toolchain.imports == ImportRule::OncePerSheet,
            uno: has_uno
                .then(|| self.uno_plugin())
                .flatten()
                .map(|plugin| Uno { plugin, setup: &self.toolchain.uno }),
        }
    }

    /// What UnoCSS alone needs.
    pub(super) fn uno_tools(&self) -> Option<Tools<'_>> {
        let uno = Some(Uno { plugin: self.uno_plugin()?, setup: &self.toolchain.uno });
        Some(Tools { postcss: None, postcss_config: None, inlines_first: false, uno })
    }

    fn uno_plugin(&self) -> Option<PathBuf> {
        let module =
            |(name, subpath)| self.toolchain.package(self.view, name)?.export(subpath, &["import"]);
        [("unocss", "./vite"), ("@unocss/vite", ".")]
            .into_iter()
            .find_map(module)
            .map(|path| self.view.real_path(path))
    }

    /// Gives a failure that has no place the file to look at.
    pub(super) fn placed(&self, input: &Input, mut failure: Diagnostic) -> Diagnostic {
        if failure.code == Code::NoExec && input.tailwind.is_some() {
            failure.code = Code::TailwindNotRun.into();
        }
        let config =
            self.toolchain.postcss.iter().flatten().next().filter(|_| input.is_for_plugins_alone());
        failure
            .file
            .get_or_insert_with(|| self.view.display(config.map_or(&input.path, |it| &it.file)));
        failure
    }
}
