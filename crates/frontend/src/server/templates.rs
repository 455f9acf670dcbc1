//! All the templates of a project: their names, their parents, and which of them are pages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, FileKind, View, discovery, paths};

use super::outline::Outline;
use super::{Syntax, leading_string};
use crate::markup::pascal_case;
use crate::resolve::folder_of;

/// The folders in which frameworks look for templates.
const FOLDERS: [&str; 3] = ["jinja2", "templates", "views"];

#[derive(Debug, Default)]
pub(crate) struct Templates {
    /// Each by the name that its framework gives it. Of namesakes, the shallowest has the name.
    names: FxHashMap<String, PathBuf>,
    all: IndexMap<PathBuf, Relatives>,
    /// Those that a server is taken to render whole.
    pub(crate) pages: Vec<PathBuf>,
}

#[derive(Debug, Default)]
struct Relatives {
    /// It is rendered inside one of these.
    parents: Vec<PathBuf>,
    includes: Vec<PathBuf>,
}

/// A file's path from the folder of templates that holds it.
fn name_in_folder(view: &View, path: &Path) -> Option<String> {
    let shown = view.display(path);
    let parts: Vec<&str> = shown.split('/').collect();
    Some(parts[parts.iter().position(|it| FOLDERS.contains(it))? + 1..].join("/"))
}

impl Templates {
    /// Whether a file could be one, by its path alone.
    pub(crate) fn may_hold(view: &View, path: &Path) -> bool {
        FileKind::of(path) == FileKind::Html
            && (Syntax::named(path).is_some() || name_in_folder(view, path).is_some())
    }

    pub(crate) fn of(view: &View) -> Arc<Self> {
        static TEMPLATES: Cache<(), Templates> = Cache::new(1);
        TEMPLATES.get(view, &(), |view| {
            let found = discovery::files_under(view, view.root());
            let mut files: Vec<&PathBuf> =
                found.files.iter().filter(|path| Self::may_hold(view, path)).collect();
            if !files
                .iter()
                .any(|path| view.read(path).is_ok_and(|text| Syntax::of(path, &text).is_some()))
            {
                return Self::default();
            }
            files.sort_by_key(|path| std::cmp::Reverse(path.iter().count()));
            let names = files
                .iter()
                .map(|path| {
                    (
                        name_in_folder(view, path).unwrap_or_else(|| view.display(path)),
                        (*path).clone(),
                    )
                })
                .collect();
            let mut templates = Self { names, ..Self::default() };
            files.sort();
            templates.all = files
                .into_iter()
                .map(|path| (path.clone(), templates.relatives(view, path)))
                .collect();
            templates.pages = templates
                .all
                .keys()
                .filter(|path| templates.is_page(view, path))
                .cloned()
                .collect();
            templates
        })
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.all.contains_key(path)
    }

    pub(crate) fn parents(&self, path: &Path) -> &[PathBuf] {
        self.all.get(path).map_or(&[], |it| &it.parents)
    }

    /// A doubt for each template that is on no page because its parent is not found.
    pub(crate) fn orphans(&self, view: &View) -> impl Iterator<Item = Diagnostic> {
        let orphans = self
            .all
            .iter()
            .filter(|(path, it)| it.parents.is_empty() && !self.pages.contains(path));
        orphans.filter_map(move |(path, _)| {
            let (name, line) = Outline::read(view, path).extends.clone()?;
            let cause = name.map_or("Its parent is chosen at run time".to_owned(), |name| {
                format!("`{name}` is no template of the project")
            });
            let message = format!(
                "{cause}, so this template is on no known page, and its elements are left out."
            );
            Some(
                Diagnostic::of(Code::NotModelled, message)
                    .reaching(Reach::Names)
                    .in_file(view.display(path))
                    .at_line(line),
            )
        })
    }

    /// A template, and all that it extends or includes at any depth.
    pub(crate) fn parts_of<'p>(&'p self, path: &'p Path) -> IndexSet<&'p Path> {
        let (mut parts, mut at) = (IndexSet::from([path]), 0);
        while let Some(next) = parts.get_index(at) {
            parts.extend(
                self.all
                    .get(*next)
                    .iter()
                    .flat_map(|it| it.parents.iter().chain(&it.includes))
                    .map(PathBuf::as_path),
            );
            at += 1;
        }
        parts
    }

    /// The template that a name in the template `from` stands for.
    pub(crate) fn named(&self, view: &View, name: &str, from: &Path) -> Option<&PathBuf> {
        let own = name_in_folder(view, from).unwrap_or_default();
        let folder = own.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let spellings = match Syntax::named(from) {
            Some(Syntax::Blade) => blade_names(view, name, from),
            Some(Syntax::Erb) => erb_names(name, &folder),
            _ => vec![
                name.strip_prefix("./")
                    .map_or_else(|| name.to_owned(), |rest| format!("{folder}{rest}")),
            ],
        };
        let by_end = || {
            self.names
                .values()
                .filter(|path| path.ends_with(&spellings[0]) && *path != from)
                .min()
                .filter(|_| Syntax::named(from).is_some_and(|it| it == Syntax::Jinja))
        };
        spellings.iter().find_map(|it| self.names.get(it)).or_else(by_end)
    }

    fn relatives(&self, view: &View, path: &Path) -> Relatives {
        let outline = Outline::read(view, path);
        let parents = match &outline.extends {
            // One that has its parent's name replaces that of an installed package.
            Some((name, _)) => Vec::from_iter(
                name.as_ref()
                    .and_then(|name| self.named(view, name, path))
                    .filter(|it| *it != path)
                    .cloned(),
            ),
            None if Syntax::named(path) == Some(Syntax::Erb) => {
                self.rails_layouts(view, path).unwrap_or_default()
            }
            None => Vec::new(),
        };
        Relatives {
            parents,
            includes: outline
                .includes()
                .filter_map(|name| self.named(view, name, path))
                .cloned()
                .collect(),
        }
    }

    /// The layouts that the controller of a view may choose.
    fn rails_layouts(&self, view: &View, path: &Path) -> Option<Vec<PathBuf>> {
        let name = name_in_folder(view, path)?;
        let (controller, _) = name
            .rsplit_once('/')
            .filter(|(folder, file)| !folder.starts_with("layouts") && !file.starts_with('_'))?;
        let layout = |name: &str| self.names.get(&format!("layouts/{name}.html.erb")).cloned();
        let controllers = folder_of(path)
            .ancestors()
            .find(|it| it.ends_with("views"))?
            .with_file_name("controllers");
        let (mut next, mut chosen) = (Some(controller.to_owned()), Vec::new());
        for _ in 0..8 {
            let Some(controller) = next.take() else { break };
            let text = view
                .read(controllers.join(format!("{controller}_controller.rb")))
                .map(|it| it.shared())
                .unwrap_or_default();
            let mut is_settled = false;
            for rest in text.lines().filter_map(|line| {
                line.trim()
                    .strip_prefix("layout ")
                    .or(line.split_once("layout: ").map(|(_, rest)| rest))
            }) {
                match leading_string(rest) {
                    Some((name, after)) => {
                        chosen.extend(layout(name));
                        is_settled |= after.is_empty() && text.contains(&format!("layout {rest}"));
                    }
                    None if rest.starts_with("false") => {}
                    None => chosen.extend(
                        self.names
                            .iter()
                            .filter(|(name, _)| {
                                name.starts_with("layouts/") && !name.contains("/_")
                            })
                            .map(|(_, path)| path.clone()),
                    ),
                }
            }
            if let Some(own) = layout(&controller).filter(|_| !is_settled) {
                chosen.push(own);
            } else if !is_settled && controller != "application" && controller != "mailer" {
                next = Some(if controller.ends_with("mailer") {
                    "mailer".to_owned()
                } else {
                    base_controller(&text).unwrap_or_else(|| "application".to_owned())
                });
            }
        }
        chosen.sort();
        chosen.dedup();
        Some(chosen)
    }

    fn is_page(&self, view: &View, path: &Path) -> bool {
        let is_included = self.all.values().any(|it| it.includes.iter().any(|it| it == path));
        let is_extended = self.all.values().any(|it| it.parents.iter().any(|it| it == path));
        let name = name_in_folder(view, path).unwrap_or_default();
        let is_only_a_frame = name.starts_with("layouts/")
            || (is_extended
                && (self.parents(path).is_empty()
                    || ["base", "layout"].iter().any(|it| paths::file_name(path).contains(it))));
        !is_included
            && !is_only_a_frame
            && self.parts_of(path).iter().any(|part| Outline::read(view, part).is_document)
    }
}

/// The name of the controller that a controller's text extends: `admin/base` for `Admin::BaseController`.
fn base_controller(text: &str) -> Option<String> {
    let class = text.lines().find_map(|line| {
        line.trim().strip_prefix("class ")?.split_once('<')?.1.trim().strip_suffix("Controller")
    })?;
    let words = class
        .split("::")
        .map(|word| crate::render::dashed(word).trim_start_matches('-').replace('-', "_"));
    Some(words.collect::<Vec<_>>().join("/"))
}

fn erb_names(name: &str, folder: &str) -> Vec<String> {
    let record = name.trim_start_matches('@');
    let ways = match name.rsplit_once('/') {
        Some((folder, file)) => {
            vec![format!("{}/_{file}", folder.trim_start_matches('/')), name.to_owned()]
        }
        None => vec![
            format!("{folder}_{record}"),
            format!("application/_{record}"),
            format!("{record}s/_{record}"),
            format!("{record}/_{}", record.trim_end_matches('s')),
        ],
    };
    ways.iter().flat_map(|way| [format!("{way}.html.erb"), format!("{way}.erb")]).collect()
}

fn blade_names(view: &View, name: &str, from: &Path) -> Vec<String> {
    let file = |name: &str| format!("{}.blade.php", name.replace('.', "/"));
    let Some(component) = name.strip_prefix("x-") else { return vec![file(name)] };
    // A component that is a class names its view.
    let application = from
        .ancestors()
        .find(|it| it.ends_with("resources"))
        .map(|it| it.with_file_name("app/View/Components"));
    let class = application.and_then(|folder| {
        view.read(folder.join(format!(
            "{}.php",
            component.split('.').map(pascal_case).collect::<Vec<_>>().join("/")
        )))
        .ok()
    });
    let named =
        class.as_ref().and_then(|text| Some(file(leading_string(text.split_once("view(")?.1)?.0)));
    named
        .into_iter()
        .chain([
            file(&format!("components.{component}")),
            file(&format!("components.{component}.index")),
        ])
        .collect()
}
