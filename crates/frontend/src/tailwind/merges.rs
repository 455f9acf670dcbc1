//! In which order a component's classes reach `tailwind-merge`, if they do.
//!
//! A class list is followed from an element of the file down through the components that take it
//! as `className`. Each of them puts its own classes around it, and may merge the whole.

use std::path::{Path, PathBuf};

use stylescope_project::package::split_specifier;
use stylescope_project::{View, paths};

use crate::components::names::{definition_of, home_of};
use crate::source::classes::Classes;
use crate::source::template::{NodeId, Role};
use crate::toolchain::Merger;
use crate::{Resolver, Source};

const MAX_COMPONENTS: usize = 16;
const MERGER: &str = "tailwind-merge";
/// The packages whose functions only join classes.
const JOINERS: [&str; 4] = ["class-variance-authority", "classnames", "clsx", "cva"];

/// What becomes of a class that another would remove in a merge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The other follows it into a merge.
    Removed,
    /// They are not merged, or it comes last.
    Kept,
    /// The file does not tell.
    Unknown,
}

/// The class lists in a file that best account for an element's classes.
#[derive(Debug, Default)]
pub struct Merges(Vec<List>);

/// The classes of one element, in the order in which they are joined.
#[derive(Debug, Default)]
struct List {
    entries: Vec<Entry>,
    /// What each component on the way does with the classes so far, outermost first.
    steps: Vec<Step>,
}

#[derive(Debug)]
struct Entry {
    /// `None` marks where the caller's classes go.
    class: Option<String>,
    always: bool,
    step: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Step {
    Joins,
    /// With `twMerge`, or with a merge of the project's own.
    Merges(Option<Merger>),
    Unknown,
}

impl Merges {
    /// The lists in `file` that name most of `classes`.
    pub fn in_file(view: &View, resolver: &Resolver<'_>, file: &Path, classes: &[String]) -> Self {
        let source = Source::read(view, file);
        let follower = Follower { view, resolver };
        let mut lists: Vec<_> = (0..source.template.nodes.len())
            .filter(|&node| !source.template.nodes[node].classes.names.is_empty())
            .map(|node| follower.list(file, node))
            .collect();
        let named =
            |list: &List| classes.iter().filter(|class| list.named(class).is_some()).count();
        let most = lists.iter().map(named).max().unwrap_or_default().max(1);
        lists.retain(|list| named(list) == most);
        Self(lists)
    }

    /// The merge of the project's own that their classes reach first.
    pub fn merger(&self) -> Option<&Merger> {
        let mut steps = self.0.iter().flat_map(|list| &list.steps);
        steps.find_map(|step| {
            if let Step::Merges(merger) = step { Some(merger.as_ref()) } else { None }
        })?
    }

    /// Whether no list of the file has the classes.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What becomes of `class`, which a merge removes if `rival` follows it.
    pub fn verdict(&self, class: &str, rival: &str) -> Verdict {
        let merge = Step::Merges(self.merger().cloned());
        let mut verdicts = self.0.iter().map(|list| list.verdict(class, rival, &merge));
        let first = verdicts.next().unwrap_or(Verdict::Unknown);
        if verdicts.all(|other| other == first) { first } else { Verdict::Unknown }
    }
}

impl List {
    /// The last place that the outermost component gives a class.
    fn named(&self, class: &str) -> Option<usize> {
        let places =
            (0..self.entries.len()).filter(|&at| self.entries[at].class.as_deref() == Some(class));
        places.rev().min_by_key(|&at| self.entries[at].step)
    }

    fn verdict(&self, class: &str, rival: &str, merge: &Step) -> Verdict {
        let given = self.entries.iter().position(|entry| entry.class.is_none());
        let Some((own, other)) = self.named(class).or(given).zip(self.named(rival).or(given))
        else {
            return Verdict::Unknown;
        };
        let pair = [&self.entries[own], &self.entries[other]];
        let steps = &self.steps[pair[0].step.max(pair[1].step)..];
        // Of two variants, one may in truth have been given.
        let is_unordered =
            own == other || (given.is_some() && pair.iter().all(|it| !it.always && it.step == 0));
        if steps.iter().all(|step| *step == Step::Joins) {
            Verdict::Kept
        } else if is_unordered {
            Verdict::Unknown
        } else if own > other {
            Verdict::Kept
        } else if steps.contains(merge) {
            Verdict::Removed
        } else {
            Verdict::Unknown
        }
    }

    /// Puts a component's own classes around those so far.
    fn wrap(&mut self, classes: &Classes, step: Step) {
        let entry = |class: Option<&String>, always| Entry {
            class: class.cloned(),
            always,
            step: self.steps.len(),
        };
        let mut entries: Vec<_> =
            classes.names.iter().map(|it| entry(Some(&it.name), it.always)).collect();
        if self.steps.is_empty() && classes.takes_given {
            self.entries.push(entry(None, true));
        }
        let at = classes.given_at.min(entries.len());
        entries.splice(at..at, self.entries.drain(..));
        self.entries = entries;
        self.steps.push(step);
    }
}

struct Follower<'a> {
    view: &'a View,
    resolver: &'a Resolver<'a>,
}

impl Follower<'_> {
    fn list(&self, file: &Path, node: NodeId) -> List {
        let mut list = List::default();
        let mut next = Some((file.to_path_buf(), node));
        while let Some((file, node)) = next.take().filter(|_| list.steps.len() < MAX_COMPONENTS) {
            let source = Source::read(self.view, &file);
            let node = &source.template.nodes[node];
            let step =
                node.classes.joiner.as_ref().map_or(Step::Joins, |name| self.step(&file, name));
            list.wrap(&node.classes, step);
            match &node.role {
                Role::Component(name) => next = self.receiver(&file, name),
                _ => return list,
            }
        }
        list.steps.push(Step::Unknown);
        list
    }

    /// The one element that takes the classes which a component is given.
    fn receiver(&self, file: &Path, component: &str) -> Option<(PathBuf, NodeId)> {
        let (file, name) = definition_of(self.view, self.resolver, file, component)?;
        let template = &Source::read(self.view, &file).template;
        let definition = template.definition(&name)?;
        let mut receivers = (0..template.nodes.len()).filter(|&node| {
            template.nodes[node].classes.takes_given
                && template.above(node).last() == Some(definition)
        });
        receivers.next().filter(|_| receivers.next().is_none()).map(|node| (file, node))
    }

    /// What the function with this local name does to classes.
    fn step(&self, file: &Path, name: &str) -> Step {
        if name.is_empty() {
            return Step::Unknown;
        }
        if let Some(binding) = Source::read(self.view, file).bindings.get(name) {
            match (split_specifier(&binding.specifier).0, &*binding.name) {
                (MERGER, "twMerge") => return Step::Merges(None),
                (MERGER, "twJoin") => return Step::Joins,
                (package, _) if JOINERS.contains(&package) => return Step::Joins,
                _ => {}
            }
        }
        let home =
            home_of(self.view, self.resolver, file, name, |source, _| source.forwards.is_empty())
                .filter(|(home, _)| !paths::is_installed(home));
        let Some((home, name)) = home else { return Step::Unknown };
        let source = Source::read(self.view, &home);
        if let Some(merger) = Merger::in_file(&home, &source, &name) {
            return Step::Merges(Some(merger));
        }
        let imported = source.bindings.values().filter(|binding| binding.specifier == MERGER);
        let names: Vec<_> =
            imported.map(|binding| &*binding.name).filter(|name| *name != "twJoin").collect();
        match names[..] {
            ["twMerge"] if self.view.read(&home).is_ok_and(|text| merges_in(&text, &name)) => {
                Step::Merges(None)
            }
            [] if source.bindings.values().all(|it| JOINERS.contains(&&*it.specifier)) => {
                Step::Joins
            }
            _ => Step::Unknown,
        }
    }
}

/// Whether the top-level declaration of `name` in a script mentions `twMerge`.
fn merges_in(script: &str, name: &str) -> bool {
    let heads = ["function", "const"].map(|keyword| format!("{keyword} {name}"));
    let after = heads.iter().flat_map(|head| script.split(head).skip(1));
    let mut bodies = after.filter(|rest| !rest.starts_with(char::is_alphanumeric));
    let ends = ["\nexport ", "\nfunction ", "\nconst "];
    bodies.next().is_none_or(|rest| {
        let end = ends.iter().filter_map(|end| rest.find(end)).min();
        rest[..end.unwrap_or(rest.len())].contains("twMerge")
    })
}
