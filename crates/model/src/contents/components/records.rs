//! The components of one library.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use stylescope_project::{Diagnostic, FileKind, View};
use stylescope_scss_index::{Member, Resolver, Sheet};

use super::component::{Component, ComponentDetail, ComponentMixin};
use super::origins::{LibraryBlocks, NamedBlock};
use crate::contents::collection::Record;
use crate::contents::files::partial_stem;
use crate::words::meanings;

type ComponentRecord = Record<Component, ComponentDetail>;

/// Writes the records of one library.
pub(super) struct LibraryRecords<'a> {
    pub(super) view: &'a View,
    pub(super) origin: &'a str,
    /// Its public mixins, by the file that declares them.
    pub(super) mixins: IndexMap<&'a Path, Vec<&'a Member>>,
    /// Whether all that the application loads was read.
    pub(super) is_page_known: bool,
}

impl LibraryRecords<'_> {
    /// A partial of a `components` folder. It takes the classes that it writes or is named after out of `left`.
    pub(super) fn of_partial(
        &self,
        file: &Path,
        left: &mut LibraryBlocks<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> ComponentRecord {
        let file = Resolver::identity(self.view, file);
        let sheet = Sheet::read(self.view, &file);
        diagnostics.extend(sheet.problem().cloned());
        let (name, path) = (partial_stem(&file), self.view.display(&file));
        let meaning = meanings(name);
        let is_namesake = |it: &NamedBlock<'_>| meanings(it.name) == meaning;
        let is_its =
            |it: &mut NamedBlock<'_>| *it.block.rule.source().file == path || is_namesake(it);
        let mut blocks: Vec<_> = left.blocks.extract_if(.., is_its).collect();
        blocks.sort_by_key(|it| !is_namesake(it));
        let mut detail = self.detail(name, &path, sheet.description(), &[&file], &blocks);
        let loose = left.loose.extract_if(.., |_, rule| *rule.source().file == path);
        detail.classes.extend(loose.map(|(class, _)| dotted(class)));
        self.record(detail)
    }

    /// One component for each block.
    pub(super) fn of_blocks(&self, blocks: &[NamedBlock<'_>]) -> Vec<ComponentRecord> {
        let subjects: Vec<_> = self.mixins.keys().map(|file| (subjects_of(file), *file)).collect();
        let record = |named: &NamedBlock<'_>| {
            let (path, meaning) = (&*named.block.rule.source().file, meanings(named.name));
            let file = self.view.absolute(path);
            let is_own_file =
                FileKind::of(&file).is_sass() && subjects_of(&file).contains(&meaning);
            let sheet = is_own_file.then(|| Sheet::read(self.view, &file));
            let description = sheet.as_ref().map(|sheet| summary(sheet.description()));
            let about = subjects.iter().filter(|(subjects, _)| subjects.contains(&meaning));
            let files: Vec<&Path> = about.map(|(_, file)| *file).collect();
            let blocks = std::slice::from_ref(named);
            self.record(self.detail(
                named.name,
                path,
                description.unwrap_or_default(),
                &files,
                blocks,
            ))
        };
        blocks.iter().map(record).collect()
    }

    fn detail(
        &self,
        name: &str,
        path: &str,
        description: &str,
        mixin_files: &[&Path],
        blocks: &[NamedBlock<'_>],
    ) -> ComponentDetail {
        let members = mixin_files.iter().filter_map(|file| self.mixins.get(file)).flatten();
        let mixins: Vec<_> = members.map(|member| ComponentMixin::of(member)).collect();
        let all = || blocks.iter().map(|it| &it.block);
        let classes: IndexSet<&str> = all().flat_map(|it| &it.classes).copied().collect();
        let variables: IndexSet<&str> = all().flat_map(|it| &it.variables).copied().collect();
        let of_parts =
            all().flat_map(|it| it.hosts.iter().filter(|(_, hosts)| !hosts.contains(it.stem)));
        let only_with = of_parts
            .map(|(class, hosts)| (dotted(class), hosts.iter().map(|it| dotted(it)).collect()));
        let is_unloaded = !blocks.is_empty() && blocks.iter().all(|it| !it.is_loaded);
        ComponentDetail {
            component: Component {
                name: name.to_owned(),
                path: path.to_owned(),
                description: description.to_owned(),
                mixin_count: mixins.len(),
                class: all()
                    .next()
                    .filter(|it| it.classes.contains(it.stem))
                    .map(|it| dotted(it.stem)),
                loaded: (is_unloaded && self.is_page_known).then_some(false),
            },
            mixins,
            classes: classes.into_iter().map(dotted).collect(),
            only_with: only_with.collect(),
            variables: variables.into_iter().map(str::to_owned).collect(),
        }
    }

    fn record(&self, detail: ComponentDetail) -> ComponentRecord {
        let listed = detail.component.clone();
        let about = detail.mixins.iter().map(|it| format!("{} {}", it.name, it.summary).into());
        Record {
            origin: self.origin.to_owned(),
            name: listed.name.clone(),
            alias: listed.class.clone(),
            path: listed.path.clone(),
            texts: std::iter::once(listed.description.as_str().into()).chain(about).collect(),
            listed,
            detail,
        }
    }
}

/// A class as answers give it.
pub(super) fn dotted(class: &str) -> String {
    format!(".{class}")
}

/// What a file may be about, by its own name and by its folder's.
fn subjects_of(file: &Path) -> [Vec<String>; 2] {
    let folder = file.parent().map(PathBuf::from).unwrap_or_default();
    [file, &folder].map(|path| meanings(partial_stem(path)))
}

/// The first paragraph of an opening comment, unless that is a licence.
fn summary(comment: &str) -> &str {
    let lower = comment.to_lowercase();
    let is_licence = ["copyright", "license", "licence"].iter().any(|word| lower.contains(word));
    if is_licence { "" } else { comment.split("\n\n").next().unwrap_or_default() }
}
