//! The sheets that the made rules go into, and the classes by which elements get them.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stylescope_cascade::{Link, ParseOptions, ScopeKind, Scoping, Sheet};
use stylescope_project::doubt::{Reach, Target, UnreadRule};
use stylescope_project::{Code, Diagnostic, Location, paths};

use super::rules::{Flattened, OWN, flatten};
use super::{Manner, Styled, short_hash};
use crate::render::condition::Condition;
use crate::render::description::{Description, Word};
use crate::render::page::HOLE;
use crate::render::run::Machine;
use crate::render::value::Line;

/// The first number for a run of sheets whose order is a guess. Those of files have lower ones.
const FIRST_GUESS: u32 = 1 << 24;

/// A sheet that a script makes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MadeSheet {
    /// The sheet, with its condition.
    pub link: Link,
    /// Whether it goes before the page's other sheets, and not after them, if that is known.
    pub is_first: Option<bool>,
    /// The class that it is for, whose name follows its rules, and the part of that name which does not.
    pub class: Option<(String, String)>,
}

type Lines = Vec<(String, Line)>;

/// What tells one sheet from another.
#[derive(PartialEq, Eq, Hash)]
struct Content {
    lines: Lines,
    condition: Option<String>,
    /// The owner of its shadow trees.
    owner: Option<String>,
    class: Option<String>,
}

#[derive(Default)]
pub(in crate::render) struct MadeSheets {
    /// In the order of rendering. Each has its manner, and whether it is global.
    all: IndexMap<Content, (Manner, bool), FxBuildHasher>,
    /// The rules behind each class, by the start of its name.
    classes: IndexMap<String, IndexSet<Lines, FxBuildHasher>, FxBuildHasher>,
    /// The condition of each sheet that has one, and what makes that hold.
    conditions: IndexSet<(String, Vec<Condition>), FxBuildHasher>,
    unread: IndexSet<(UnreadRule, Line), FxBuildHasher>,
}

/// How the names of the classes that are made in a `manner` start.
fn stem_of(manner: &Manner) -> &str {
    manner.id.as_deref().unwrap_or("css")
}

impl Machine<'_> {
    /// Makes the rules for some styles of an element, and gives the classes that they are for.
    pub(in crate::render) fn classes_for(
        &mut self,
        all: &[(Rc<Styled>, Condition)],
        description: &mut Description,
    ) -> Vec<Word> {
        let (ranked, merged): (Vec<_>, Vec<_>) =
            all.iter().partition(|(styled, _)| styled.manner.rank.is_some());
        let mut words = Vec::new();
        for group in ranked.chunks(1).chain(Some(&merged[..]).filter(|it| !it.is_empty())) {
            let items: Vec<_> = group
                .iter()
                .flat_map(|(styled, when)| styled.items.iter().map(move |it| it.under(when)))
                .collect();
            let manner = &group[0].0.manner;
            let Flattened { mut rules, unread } = flatten(&items, manner, false, description.line);
            for (rule, line) in unread {
                if rule.target == Target::Subject {
                    let doubt = self.doubt(
                        Code::NotModelled,
                        "Some of this element's styles are made at run time.",
                        line,
                    );
                    description.unknown_styles.push((rule.properties, doubt));
                } else {
                    self.made.sheets.unread.insert((rule, line));
                }
            }
            rules.retain_mut(|rule| {
                rule.when = self.decided(&rule.when);
                rule.when != Condition::Never
            });
            // Each condition has a class of its own.
            let conditions: IndexSet<&Condition> = rules.iter().map(|rule| &rule.when).collect();
            let marked = rules.iter().flat_map(|rule| {
                let mark = conditions
                    .get_index_of(&rule.when)
                    .filter(|at| *at > 0)
                    .map_or(OWN.to_string(), |at| format!("{OWN}-{at}"));
                rule.lines.iter().map(move |(text, line)| (text.replace(OWN, &mark), *line))
            });
            let Some(name) = self.made.sheets.add_class(marked.collect(), manner) else { continue };
            words.extend(conditions.into_iter().enumerate().map(|(at, when)| Word {
                start: if at == 0 { name.as_str().into() } else { format!("{name}-{at}").into() },
                end: None,
                module: None,
                line: Line::default(),
                is_own: false,
                is_generated: true,
                when: when.clone(),
            }));
        }
        description.unknown_styles.dedup();
        words
    }

    /// Adds styles for the whole page, or else for the shadow trees of an `owner`.
    pub(super) fn add_global_styles(&mut self, styled: &Styled, owner: Option<&str>) {
        let site = self
            .owner
            .as_ref()
            .and_then(|it| it.trail.as_ref())
            .map(|trail| Line::new(trail.site.0, trail.site.1.0));
        let Flattened { rules, unread } =
            flatten(&styled.items, &styled.manner, true, site.unwrap_or_default());
        self.made.sheets.unread.extend(unread);
        let around = if owner.is_some() { Vec::new() } else { self.assumptions().to_vec() };
        for run in rules.chunk_by(|one, other| one.when == other.when) {
            let lines: Lines = run.iter().flat_map(|rule| rule.lines.iter().cloned()).collect();
            let Some((_, first)) = lines.get(1).or(lines.first()) else { continue };
            let needs: Vec<Condition> = around
                .iter()
                .chain([&run[0].when])
                .filter(|it| **it != Condition::Always)
                .cloned()
                .collect();
            let condition = (!needs.is_empty()).then(|| {
                let words = run[0].when.example().filter_map(|(test, holds)| {
                    Some(format!(
                        ", as {}`{}`",
                        if holds { "" } else { "not " },
                        self.words_for(test)?
                    ))
                });
                format!(
                    "a script has added the styles of {}{}",
                    self.location(*first),
                    words.collect::<String>()
                )
            });
            self.made
                .sheets
                .conditions
                .extend(condition.clone().map(|condition| (condition, needs)));
            self.made.sheets.all.insert(
                Content { lines, condition, owner: owner.map(str::to_owned), class: None },
                (styled.manner.clone(), true),
            );
        }
    }

    pub(super) fn location(&self, line: Line) -> Location {
        let entry = self.page.plan.graph.entry.as_ref().filter(|_| line.number == 0);
        Location::new(
            self.view.display(entry.map_or(self.files.path(line.file as usize), |it| &it.path)),
            line.number.max(1),
        )
    }

    /// All the made sheets in their order, and the doubts on what they leave out.
    pub(in crate::render) fn made_sheets(&self) -> (Vec<MadeSheet>, Vec<Diagnostic>) {
        let mut all: Vec<_> = self.made.sheets.all.iter().collect();
        let place = |(manner, is_global): &(Manner, bool)| {
            manner.rank.unwrap_or(if *is_global { f64::NEG_INFINITY } else { f64::INFINITY })
        };
        all.sort_by(|one, other| place(one.1).total_cmp(&place(other.1)));
        let mut run_time = IndexSet::new();
        let made = all.into_iter().zip(FIRST_GUESS + 1..).map(
            |((content, (manner, is_global)), number)| {
                let mut link = Link::from(Arc::new(self.parsed(content, &mut run_time)));
                link.condition.clone_from(&content.condition);
                // Emotion adds a class when it is first rendered, wherever that is.
                link.guess = if manner.rank.is_some() {
                    Some(FIRST_GUESS)
                } else {
                    (!is_global).then_some(number)
                };
                MadeSheet {
                    class: content.class.clone().map(|name| (name, stem_of(manner).to_owned())),
                    link,
                    is_first: manner.is_first,
                }
            },
        );
        let sheets = made.collect();
        let values = run_time.into_iter().map(|(variable, line)| {
            let message = format!("This value is made at run time, and `{variable}` stands in for it. `live_resolve` reads the real page.");
            Diagnostic::of(Code::SetByScript, message).reaching(Reach::properties(Target::Any, [variable])).at(&self.location(line))
        });
        let rules = self.made.sheets.unread.iter().map(|(rule, line)| {
            let doubt =
                self.doubt(Code::NotModelled, "Some of these styles are made at run time.", *line);
            doubt.reaching(Reach::Rules(vec![rule.clone()]))
        });
        (sheets, values.chain(rules).collect())
    }

    /// A value that is not known becomes a variable, which is added to `run_time`.
    fn parsed(&self, content: &Content, run_time: &mut IndexSet<(String, Line)>) -> Sheet {
        let origins: Vec<Location> =
            content.lines.iter().map(|(_, line)| self.location(*line)).collect();
        let texts = content.lines.iter().zip(&origins).map(|((text, line), origin)| {
            match text.split_once(':') {
                Some((property, value)) if value.contains(HOLE) => {
                    let stem: String = paths::file_name((*origin.file).as_ref())
                        .chars()
                        .take_while(|it| *it != '.')
                        .filter(char::is_ascii_alphanumeric)
                        .collect();
                    let variable = format!("--run-time-{stem}-{}", origin.line);
                    let text = format!(
                        "{property}: var({variable}, unset){};",
                        if value.contains("!important") { " !important" } else { "" }
                    );
                    run_time.insert((variable, *line));
                    text
                }
                _ => text.clone(),
            }
        });
        let css = texts.collect::<Vec<_>>().join("\n");
        let (mut options, origin) = (ParseOptions::default(), |line: u32| {
            origins.get((line as usize).wrapping_sub(1)).cloned()
        });
        options.scoping =
            content.owner.clone().map(|owner| Scoping { kind: ScopeKind::Shadow, owner });
        options.origin = Some(&origin);
        let own = origins.iter().rfind(|it| !paths::is_installed((*it.file).as_ref()));
        Sheet::parse_with(own.or(origins.first()).map_or("", |it| &it.file), &css, &options)
    }
}

impl MadeSheets {
    /// Each condition of a sheet that some `assumed` conditions decide, with whether it then holds.
    pub(in crate::render) fn decided_by(&self, assumed: &[Condition]) -> Arc<[(String, bool)]> {
        let outcomes: FxHashMap<_, _> = assumed.iter().flat_map(Condition::needs).collect();
        let left = |need: &Condition| {
            if assumed.contains(need) {
                Condition::Always
            } else {
                need.given(&|test| outcomes.get(&test).copied())
            }
        };
        let mut all: IndexMap<&String, Condition> = IndexMap::new();
        for (condition, needs) in &self.conditions {
            let any = all.entry(condition).or_insert(Condition::Never);
            *any =
                any.or(&needs.iter().fold(Condition::Always, |each, need| each.and(&left(need))));
        }
        all.into_iter()
            .filter(|(_, it)| !matches!(it, Condition::Split(_)))
            .map(|(condition, it)| (condition.clone(), it == Condition::Always))
            .collect()
    }

    /// The lines that set custom properties, and have no value that is unknown.
    pub(in crate::render) fn variable_lines(&self) -> Vec<Line> {
        let all = || self.all.keys().flat_map(|content| &content.lines);
        let unknown: FxHashSet<&Line> =
            all().filter(|(text, _)| text.contains(HOLE)).map(|(_, line)| line).collect();
        all()
            .filter(|(text, line)| text.starts_with("--") && !unknown.contains(line))
            .map(|(_, line)| *line)
            .collect()
    }

    /// The name of the class that has some rules, if there are any. It does not follow their lines.
    fn add_class(&mut self, lines: Lines, manner: &Manner) -> Option<String> {
        let texts: Vec<&String> = lines.iter().map(|(text, _)| text).collect();
        texts.first()?;
        let start = format!("{}-{}", stem_of(manner), short_hash(texts));
        let namesakes = self.classes.entry(start.clone()).or_default();
        let (at, is_new) = namesakes.insert_full(lines);
        let name = if at == 0 { start } else { format!("{start}x{at}") };
        if is_new {
            let lines = namesakes[at]
                .iter()
                .map(|(text, line)| (text.replace(OWN, &format!(".{name}")), *line))
                .collect();
            self.all.insert(
                Content { lines, condition: None, owner: None, class: Some(name.clone()) },
                (manner.clone(), false),
            );
        }
        Some(name)
    }
}
