//! The elements of an application, at every place where it renders them.
//!
//! [`run`] evaluates the project's scripts and templates as far as their source decides, with
//! [`models`] in place of the frameworks. [`page`] builds the elements that come of that.

mod condition;
mod description;
mod document;
mod models;
mod page;
mod run;
mod styles;
mod tags;
mod value;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stylescope_project::{Code, Diagnostic, View, paths};

pub use self::document::SheetClasses;
pub(crate) use self::models::{is_framework, makes_styles};
pub(crate) use self::page::dashed;
use self::page::{Focused, Node, Page, Placement};
use self::run::{Files, Machine};
pub use self::styles::{MadeSheet, ThemeObject, ThemeValue};
pub use self::tags::TagAt;
use self::value::{Line, TagSite, Trail};
use crate::application::Site;
use crate::code::read_module;
use crate::resolve::Resolver;

/// Elements, components and expressions all nest. Only the part that is used takes memory.
const STACK_BYTES: usize = 256 << 20;

/// A component that is to be rendered otherwise than the application does.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Focus {
    /// The file that has it.
    pub file: PathBuf,
    /// A line inside it.
    pub line: u32,
    /// The props that it gets at every use.
    pub props: serde_json::Map<String, serde_json::Value>,
    /// Whether its other props may be anything.
    pub opens_props: bool,
}

/// The elements of one site.
#[derive(Debug, Default)]
pub struct Rendering {
    nodes: Vec<Node>,
    placements: FxHashMap<TagSite, Vec<Placement>>,
    files: IndexSet<PathBuf, FxBuildHasher>,
    variable_lines: FxHashSet<Line>,
    /// The props that the component in focus reads.
    pub read_props: Vec<String>,
    /// Those of the focus's props that some component reads.
    pub used_props: Vec<String>,
    /// Why some elements may be missing.
    pub doubts: Vec<Diagnostic>,
    /// The sheets that its scripts make, in order.
    pub sheets: Vec<MadeSheet>,
    /// What is not known of those.
    pub sheet_doubts: Vec<Diagnostic>,
    /// The themes that its providers are given. The first is the default.
    pub themes: Vec<ThemeObject>,
}

impl Site {
    /// Renders the whole site.
    pub fn render(&self, view: &View, focus: Option<&Focus>) -> Rendering {
        let plan = self.plan();
        let Some(entry) = &plan.graph.entry else { return Rendering::default() };
        view.control()
            .set_activity(format!("rendering the elements of {}", view.display(&entry.path)));
        let is_own =
            |path: &&&Path| !paths::is_installed(path.strip_prefix(view.top()).unwrap_or(path));
        plan.sources.par_iter().filter(is_own).for_each(|path| _ = read_module(view, path));
        let render = || {
            let mut files = Files::new(view, Resolver::new(view, plan.graph.settings.clone()));
            let focused = focus.map(|focus| Focused::new(files.add(&focus.file), focus));
            let mut machine = Machine::new(view, files, Page::new(&plan, focused));
            machine.render_site(entry);
            let (nodes, placements) = machine.page.finish(&machine.made.sheets);
            let (sheets, sheet_doubts) = machine.made_sheets();
            machine.page.variable_lines.extend(machine.made.sheets.variable_lines());

            let names = |pick: fn(&Focused) -> &IndexSet<_>| {
                machine.page.focused.iter().flat_map(pick).map(ToString::to_string).collect()
            };
            Rendering {
                nodes,
                placements,
                sheets,
                sheet_doubts,
                themes: machine.theme_objects(),
                files: machine.files.paths().into_iter().collect(),
                read_props: names(|it| &it.read),
                used_props: names(|it| &it.used),
                doubts: Vec::from_iter(machine.is_cut_short.then(cut_short)),
                variable_lines: machine.page.variable_lines,
            }
        };
        thread::scope(|scope| {
            match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, render) {
                Ok(running) => {
                    running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }
                Err(_) => Rendering { doubts: vec![cut_short()], ..Rendering::default() },
            }
        })
    }
}

fn cut_short() -> Diagnostic {
    Diagnostic::of(
        Code::TooLarge,
        "The application is too large or too deep to follow in full, so an element may be rendered at other places too.",
    )
}

impl Rendering {
    fn placements_of(&self, tag: &TagAt) -> &[Placement] {
        let site = self.files.get_index_of(&tag.file).map(|file| (file, (tag.line, tag.column)));
        site.and_then(|site| self.placements.get(&site)).map_or(&[], Vec::as_slice)
    }

    /// The elements of its document that a tag stands for.
    pub fn nodes_of(&self, tag: &TagAt) -> impl Iterator<Item = usize> {
        self.placements_of(tag).iter().map(|(node, _)| *node)
    }

    /// Those elements, each with words that tell its place from the others: `in src/Home.tsx:12`.
    pub fn places_of(&self, view: &View, tag: &TagAt) -> Vec<(usize, String)> {
        let sites = |trail: &Option<Arc<Trail>>| -> Vec<TagSite> {
            std::iter::successors(trail.as_deref(), |it| it.outer.as_deref())
                .map(|it| it.site)
                .collect()
        };
        let all = self.placements_of(tag);
        let trails: Vec<Vec<TagSite>> = all.iter().map(|(_, trail)| sites(trail)).collect();
        let is_shared = |at: usize| trails.iter().all(|trail| trail.get(at) == trails[0].get(at));
        let first_own =
            (0..trails.iter().map(Vec::len).max().unwrap_or(0)).find(|at| !is_shared(*at));
        let name = |trail: &[TagSite]| match first_own.and_then(|at| trail.get(at)) {
            Some((file, (line, _))) => {
                format!("as used at {}:{line}", view.display(&self.files[*file]))
            }
            None => "at another of its places".to_owned(),
        };
        all.iter().zip(&trails).map(|((node, _), trail)| (*node, name(trail))).collect()
    }

    /// The files that have a tag which is rendered as an element that `is_wanted`.
    pub fn template_files(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = &Path> {
        let mut is_found = vec![false; self.files.len()];
        self.placements.iter().filter_map(move |((file, _), places)| {
            let is_new = !is_found[*file] && places.iter().any(|(node, _)| is_wanted(*node));
            is_found[*file] |= is_new;
            is_new.then(|| self.files[*file].as_path())
        })
    }

    /// Whether the `style` of an element, or a made sheet, is known to set a custom property at a line.
    pub fn sets_variable_at(&self, file: &Path, line: u32) -> bool {
        self.files
            .get_index_of(file)
            .is_some_and(|file| self.variable_lines.contains(&Line::new(file, line)))
    }

    /// Whether any classes pass through `tailwind-merge`, as it comes or else with the project's own rules.
    pub fn merges(&self, is_extended: bool) -> bool {
        self.nodes
            .iter()
            .any(|node| node.description.merges.iter().any(|(_, own)| *own == is_extended))
    }
}
