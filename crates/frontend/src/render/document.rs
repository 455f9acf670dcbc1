//! From what the templates say of each element to what the cascade matches.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_cascade::document::{Notes, Rendered, WrittenClass};
use stylescope_cascade::{Class, Element};
use stylescope_project::{Code, Diagnostic, Location};

use super::Rendering;
use super::condition::Condition;
use super::description::{Description, Word};
use super::value::Line;
use crate::scoping::Scopes;
use crate::toolchain::Clashes;

/// A pattern that fits more classes than this may be any class.
const MOST_FITS: usize = 96;

/// What the sheets and the project's merge say of classes.
#[derive(Debug)]
pub struct SheetClasses<'a> {
    /// The global classes that some selector has.
    pub names: &'a BTreeSet<String>,
    /// What `tailwind-merge` does as it comes, and then with the project's own rules.
    pub clashes: [Option<&'a Result<Clashes, Diagnostic>>; 2],
}

/// One class that a word stands for.
struct Given {
    class: Class,
    /// The place of its word.
    word: usize,
    when: Condition,
}

struct Describer<'a> {
    rendering: &'a Rendering,
    scopes: &'a Scopes<'a>,
    classes: &'a SheetClasses<'a>,
    /// The name of each file in answers.
    names: Vec<Arc<str>>,
}

impl Rendering {
    /// Its elements, in document order.
    pub fn document(&self, scopes: &Scopes<'_>, classes: &SheetClasses<'_>) -> Vec<Rendered> {
        let describer = Describer {
            rendering: self,
            scopes,
            classes,
            names: self.files.iter().map(|file| scopes.view.display(file).into()).collect(),
        };
        let mut known: FxHashMap<*const Description, (Arc<Element>, Arc<Notes>)> =
            FxHashMap::default();
        let rendered = self.nodes.iter().map(|node| {
            let (element, notes) = known
                .entry(Arc::as_ptr(&node.description))
                .or_insert_with(|| describer.describe(&node.description))
                .clone();
            Rendered {
                element,
                notes,
                parent: node.parent,
                slot: node.slot,
                loads: node.loads.clone(),
                previous: node.previous,
                next: node.next,
                end: node.end,
                is_optional: node.is_optional,
                has_text: node.has_text,
                may_have_text: node.may_have_text,
                has_unknown_children: node.has_unknown_children,
            }
        });
        rendered.collect()
    }
}

impl Describer<'_> {
    fn location(&self, line: Line) -> Location {
        Location::new(self.names[line.file as usize].clone(), line.number)
    }

    fn describe(&self, description: &Description) -> (Arc<Element>, Arc<Notes>) {
        let mut element = Element::default();
        element.tag = description.tag.as_deref().map(str::to_owned);
        element.attributes.clone_from(&description.attributes);
        element.id =
            element.attributes.extract_if(.., |(name, _)| name == "id").last().map(|(_, id)| id);
        element.unsettled_attributes.clone_from(&description.unsettled_attributes);
        element.is_in_shadow_tree = description.is_in_shadow_tree;
        for file in &description.scopes {
            self.scopes.mark(&mut element, &self.rendering.files[*file]);
        }
        element
            .slotted_into
            .extend(description.slotted_into.map(|file| self.names[file].to_string()));
        let hosts = &self.scopes.application.graph.hosts;
        element.hosts = description
            .hosts
            .as_ref()
            .and_then(|selector| hosts.get(&**selector))
            .map(|scope| scope.owner.clone());

        element.hosts =
            element.hosts.take().or(description.hosts_shadow.as_deref().map(str::to_owned));
        element.scopes.extend(description.shadow.as_deref().map(str::to_owned));
        let mut notes = Notes {
            source: (description.line.number > 0).then(|| self.location(description.line)),
            inline: description
                .inline
                .iter()
                .map(|(text, line)| (text.clone(), self.location(*line)))
                .collect(),
            is_of_package: description.is_of_package,

            unknown_classes: description.unknown_classes.clone(),
            unknown_styles: description.unknown_styles.clone(),
            unknown_wrappers: description.unknown_wrappers.clone(),
            ..Notes::default()
        };
        let mut given = self.given(description, &mut notes);
        self.merge(description, &mut given, &mut notes);
        let mut classes: IndexMap<Class, (usize, Condition)> = IndexMap::new();
        for Given { class, word, when } in
            given.into_iter().filter(|it| it.when != Condition::Never)
        {
            let mut composed = Element::default();
            self.scopes.add_class(&mut composed, class);
            for class in composed.classes {
                classes
                    .entry(class)
                    .and_modify(|known| *known = (word, known.1.or(&when)))
                    .or_insert((word, when.clone()));
            }
        }
        for (class, (word, when)) in classes {
            let (source, is_built) = (
                self.location(description.words[word].line),
                description.words[word].end.is_some(),
            );
            notes.classes.push(WrittenClass {
                class: class.clone(),
                source,
                when: in_words(&when, &description.tests),
                is_built,
                is_own: description.words[word].is_own,
                is_generated: description.words[word].is_generated,
            });
            element.unsettled_classes.extend((when != Condition::Always).then(|| class.clone()));
            element.classes.extend(when.stands().then_some(class));
        }
        (Arc::new(element), Arc::new(notes))
    }

    fn given(&self, description: &Description, notes: &mut Notes) -> Vec<Given> {
        let mut given = Vec::new();
        for (at, word) in description.words.iter().enumerate() {
            let module = word.module.map(|file| &*self.names[file]);
            let Some(end) = &word.end else {
                let class = module.map_or_else(
                    || Some(Class::global(&word.start)),
                    |module| self.scopes.defined(module, &word.start),
                );
                notes.missing_members.extend(module.filter(|_| class.is_none()).map(|module| {
                    (
                        Class { name: word.start.to_string(), module: Some(module.to_owned()) },
                        self.location(word.line),
                    )
                }));
                given.extend(class.map(|class| Given { class, word: at, when: word.when.clone() }));
                continue;
            };
            notes.patterns.extend(
                (word.is_own && module.is_none())
                    .then(|| (format!("{}*{end}", word.start), self.location(word.line))),
            );
            let fits = self.fits(word, end, module);
            if fits.len() > MOST_FITS {
                let message = format!(
                    "`{}…{end}` may be any of {} classes. `live_resolve` reads the real page.",
                    word.start,
                    fits.len()
                );
                notes.unknown_classes.get_or_insert(
                    Diagnostic::of(Code::UnknownClasses, message).at(&self.location(word.line)),
                );
                continue;
            }
            given.extend(fits.into_iter().map(|class| Given {
                when: word.when.and(&Condition::opaque((at, &class))),
                class,
                word: at,
            }));
        }
        given
    }

    /// The classes of the sheets that a word with an unknown part may be.
    fn fits(&self, word: &Word, end: &str, module: Option<&str>) -> Vec<Class> {
        let fits =
            |name: &str| name.strip_prefix(&*word.start).is_some_and(|rest| rest.ends_with(end));
        let Some(module) = module else {
            let later = self
                .classes
                .names
                .range(word.start.to_string()..)
                .take_while(|name| name.starts_with(&*word.start));
            return later.filter(|name| fits(name)).map(|name| Class::global(name)).collect();
        };
        let own = self
            .scopes
            .local_classes(module)
            .into_iter()
            .filter(|name| fits(name) || fits(&crate::settings::camel_case(name)));
        own.map(|name| Class { name, module: Some(module.to_owned()) }).collect()
    }

    /// Takes each class away wherever a later one makes `tailwind-merge` remove it.
    fn merge(&self, description: &Description, given: &mut [Given], notes: &mut Notes) {
        for (words, is_extended) in &description.merges {
            let clashes = match self.classes.clashes[usize::from(*is_extended)] {
                Some(Ok(clashes)) => clashes,
                Some(Err(failure)) => {
                    return notes.unknown_styles.push((vec!["*".to_owned()], failure.clone()));
                }
                None => continue,
            };
            let merged: Vec<usize> = (0..given.len())
                .filter(|at| {
                    words.contains(&given[*at].word)
                        && given[*at].class.module.is_none()
                        && clashes.knows(&given[*at].class.name)
                })
                .collect();
            // A class that is itself removed removes nothing.
            for (place, &own) in merged.iter().enumerate().rev() {
                let rivals = merged[place + 1..].iter().map(|at| &given[*at]).filter(|it| {
                    it.word != given[own].word
                        && clashes.removes(&it.class.name, &given[own].class.name)
                });
                let is_removed = rivals.fold(Condition::Never, |any, rival| any.or(&rival.when));
                notes.merged_away.extend(
                    (is_removed != Condition::Never).then(|| given[own].class.name.clone()),
                );
                given[own].when = given[own].when.and(&is_removed.not());
            }
        }
    }
}

/// A condition that may fail, as the source words it.
fn in_words(condition: &Condition, tests: &[Option<String>]) -> Option<String> {
    let word = |(test, holds): (u32, bool)| {
        Some(format!(
            "{}`{}`",
            if holds { "" } else { "not " },
            tests.get(test as usize)?.as_ref()?
        ))
    };
    let mut words: Vec<String> = condition.example().filter_map(word).collect();
    // That a value is given, and is none of its alternatives, follows from what it is.
    if let Some(equality) =
        words.iter().rfind(|it| it.starts_with('`') && it.contains(" === ")).cloned()
    {
        let subject = equality.split(" === ").next().unwrap_or_default().to_owned();
        words.retain(|it| *it == equality || !it.contains(&subject));
    }
    words.dedup();
    (*condition != Condition::Always).then(|| {
        if words.is_empty() {
            "a script gives it that class".to_owned()
        } else {
            words.join(" and ")
        }
    })
}
