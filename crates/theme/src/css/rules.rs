//! What each selector declares once its variables are resolved, and which selectors an edit changes.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stylescope_cascade::condition::Truth;
use stylescope_cascade::internal::MinimalStyles;
use stylescope_cascade::property::Property;
use stylescope_cascade::{Declaration, Query, Rule, Selector, Style, value};

use super::blocks::variables;
use super::{COLOR_SCHEME, Sheets, functions, scheme_of};
use crate::problem::Suggester;
use crate::{ChangeKind, ClassChange, Problem, same_value};

/// All that one selector declares, in any of its rules.
struct Block<'a> {
    selector: &'a Selector,
    declarations: Vec<(&'a Rule, &'a Declaration)>,
}

/// By selector, and by the component that scopes it: two CSS Modules may each have a `.title`.
type Blocks<'a> = IndexMap<(String, Option<&'a str>), Block<'a>, FxBuildHasher>;

/// A selector, with the style of its minimal element under a theme.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StyledRule<'a> {
    /// One member of a selector list.
    pub selector: String,
    /// The styles of its element at other widths, each with the media query that holds there.
    pub at_widths: Vec<(String, Style<'a>)>,
    /// What all the rules together give the element.
    pub style: Style<'a>,
}

impl Sheets {
    /// Gives `visit` each selector that `is_wanted` and whose own rules declare one of each list of
    /// `properties`, under no condition but the viewport's width.
    pub fn each_rule_with(
        &self,
        properties: &[&[&str]],
        theme: Option<&str>,
        is_wanted: &dyn Fn(&Selector) -> bool,
        visit: &mut dyn FnMut(StyledRule<'_>),
    ) {
        let sheets = self.of_theme(theme);
        let environment = sheets.environment(theme);
        let Ok(styles) = MinimalStyles::new(&sheets.cascade, &environment) else { return };
        let mut by_width: FxHashMap<u64, Option<MinimalStyles<'_>>> = FxHashMap::default();
        let may_apply = |rule: &Rule| match rule.applies_in(&environment) {
            Truth::Unknown => {
                rule.conditions().iter().all(|it| it.starts_with("@media") && it.contains("width"))
            }
            truth => truth == Truth::True,
        };
        let is_listed =
            |it: &Declaration| properties.iter().any(|names| names.contains(&it.name()));
        for ((selector, _), block) in self.blocks_of(is_listed) {
            let declares = |names: &&[&str]| {
                block
                    .declarations
                    .iter()
                    .any(|(rule, it)| names.contains(&it.name()) && may_apply(rule))
            };
            if !properties.iter().all(declares) || !is_wanted(block.selector) {
                continue;
            }
            let style = styles.of(block.selector);
            let at_width = |(when, width): (String, f64)| {
                let styles = by_width.entry(width.to_bits()).or_insert_with(|| {
                    let mut environment = environment.clone();
                    environment.width = Some(width);
                    MinimalStyles::new(&sheets.cascade, &environment).ok()
                });
                Some((when, styles.as_ref()?.of(block.selector)))
            };
            let at_widths = style
                .other_widths(&["color", "background-color"])
                .into_iter()
                .filter_map(at_width)
                .collect();
            visit(StyledRule { selector, at_widths, style });
        }
    }

    fn blocks(&self) -> Blocks<'_> {
        self.blocks_of(|_| true)
    }

    /// The custom properties of a token block are tokens, and are left out.
    fn blocks_of(&self, is_listed: impl Fn(&Declaration) -> bool) -> Blocks<'_> {
        let mut blocks = Blocks::default();
        for sheet in self.cascade.sheets() {
            let owner = sheet.scoping().map(|scoping| &*scoping.owner);
            for rule in
                sheet.rules().iter().filter(|rule| rule.declarations().iter().any(&is_listed))
            {
                let has_variables = variables(rule).next().is_some();
                for selector in rule.selectors() {
                    let has_tokens = has_variables && self.is_token_block(selector);
                    let is_own =
                        |it: &&Declaration| is_listed(it) && !(has_tokens && it.is_custom());
                    let mut own = rule.declarations().iter().filter(is_own).peekable();
                    if own.peek().is_some() {
                        let empty = || Block { selector, declarations: Vec::new() };
                        let block =
                            blocks.entry((selector.to_string(), owner)).or_insert_with(empty);
                        block.declarations.extend(own.map(|declaration| (rule, declaration)));
                    }
                }
            }
        }
        blocks
    }

    /// The valid declarations of a block, weakest first, each with its resolved value.
    fn resolve<'a, 't>(
        styles: &MinimalStyles<'a>,
        block: &Block<'a>,
        theme: Option<&'t str>,
    ) -> impl Iterator<Item = (&'a Rule, &'a Declaration, String)> + use<'a, 't> {
        let mut declarations = block.declarations.clone();
        declarations.retain(|(_, declaration)| declaration.is_valid());
        let mut names = FxHashSet::default();
        let has_repeats = !declarations.iter().all(|(_, it)| names.insert(it.name()));
        let is_plain =
            !has_repeats && declarations.iter().all(|(_, it)| dependencies(it).is_empty());
        let element = (!is_plain).then(|| styles.of(block.selector));
        // Layers may put an earlier declaration over a later one.
        if let Some(element) = element.as_ref().filter(|_| has_repeats) {
            declarations.sort_by_cached_key(|(_, it)| wins(element, it));
        }
        declarations.into_iter().map(move |(rule, declaration)| {
            let written = declaration.value();
            let value = match element.as_ref().map(|it| (it, it.substitute(written).value)) {
                Some((element, Ok(text))) if functions::has_light_dark(&text) => {
                    functions::choose_sides(text, scheme_of(element, theme), &|_| None)
                }
                Some((_, Ok(text))) => text,
                // Where a variable is missing, an ancestor may yet set it: the rest still matters.
                Some((element, Err(_))) => partly_resolved(element, written),
                None => written.to_owned(),
            };
            (rule, declaration, value)
        })
    }

    /// The variables that no rule declares but one outside the token blocks needs, each with its first such rule.
    pub fn unknown_references(&self) -> IndexMap<String, Problem> {
        let declared: IndexSet<&str, FxBuildHasher> =
            self.cascade().rules().flat_map(variables).map(Declaration::name).collect();
        let holders = self.token_elements(None).unwrap_or_default();
        let is_set = |name: &str| {
            declared.contains(name) || holders.iter().any(|it| it.value(name).is_some())
        };
        let mut found: IndexMap<String, Problem> = IndexMap::new();
        let mut suggester = Suggester::default();
        for ((selector, _), block) in self.blocks() {
            for (_, declaration) in
                block.declarations.iter().filter(|(_, it)| it.value().contains('('))
            {
                let stand_in =
                    |name: &str| is_set(name).then(|| value::Variable::Computed("0".into()));
                if let Err(value::Failure::Missing(name)) =
                    value::substitute(declaration.value(), stand_in).value
                {
                    found.entry(name).or_insert_with_key(|name| {
                        Problem::from(suggester.unknown(&selector, name, &declared))
                            .at(&declaration.source().clone())
                    });
                }
            }
        }
        found
    }
}

/// The tag, the id and the classes that a selector's element must have. None, where it has a choice.
fn names_of(selector: &Selector) -> Vec<String> {
    let has_choice = selector.to_string().contains(',');
    let Some(element) = Query::of(selector).filter(|_| !has_choice).map(|query| query.subject())
    else {
        return Vec::new();
    };
    let classes = element.classes.into_iter().map(|class| format!(".{}", class.name));
    classes.chain(element.id.map(|id| format!("#{id}"))).chain(element.tag).collect()
}

/// Whether a declaration decides its custom property, or one of its longhands, on an element.
fn wins(element: &Style<'_>, declaration: &Declaration) -> bool {
    let decides = |name: &str| {
        let winner = element.own_value(name).and_then(|it| it.declaration);
        winner.is_some_and(|winner| std::ptr::eq(winner, declaration))
    };
    match Property::from_name(declaration.name()) {
        Some(property) => property.longhands().iter().any(|longhand| decides(longhand.name())),
        None => decides(declaration.name()),
    }
}

fn partly_resolved(element: &Style<'_>, written: &str) -> String {
    let known =
        value::references(written).into_iter().filter_map(|name| element.value(&name)?.value.ok());
    known.fold(written.to_owned(), |text, value| text + " " + &value)
}

/// The variables that a declaration reads.
fn dependencies(declaration: &Declaration) -> Vec<String> {
    let written = declaration.value();
    if !written.contains('(') {
        return Vec::new();
    }
    let mut names = value::references(written);
    names.extend(functions::has_light_dark(written).then(|| COLOR_SCHEME.to_owned()));
    names
}

/// Two evaluations of the same stylesheets, ready to be compared under any theme.
pub struct RuleComparison<'a> {
    sheets: [&'a Sheets; 2],
    /// The selectors that may differ, before and after. The others are written alike and read no changed variable.
    suspects: Vec<(String, [Option<Block<'a>>; 2])>,
    /// For each suspect that gives a colour, the names that its element has. One with none may be any element.
    painters: FxHashSet<Vec<String>>,
}

impl<'a> RuleComparison<'a> {
    /// Finds the selectors that the edit can reach.
    pub fn new(before: &'a Sheets, after: &'a Sheets) -> Self {
        let touched = touched_variables(before, after);
        let is_touched = |(_, declaration): &(&Rule, &Declaration)| {
            !touched.is_empty() && dependencies(declaration).iter().any(|it| touched.contains(it))
        };
        let is_alike = |old: &Block<'_>, new: &Block<'_>| {
            old.declarations.len() == new.declarations.len()
                && old
                    .declarations
                    .iter()
                    .zip(&new.declarations)
                    .all(|(old, new)| is_same(*old, *new))
        };
        let mut old_blocks: IndexMap<_, _, FxBuildHasher> =
            before.blocks().into_iter().map(|(name, block)| (name, Some(block))).collect();
        let mut suspects = Vec::new();
        for (name, new) in after.blocks() {
            let old = old_blocks.get_mut(&name).and_then(Option::take);
            let is_safe = old.as_ref().is_some_and(|old| is_alike(old, &new))
                && !new.declarations.iter().any(is_touched);
            if !is_safe {
                suspects.push((name.0, [old, Some(new)]));
            }
        }
        let gone = old_blocks.into_iter().filter(|(_, old)| old.is_some());
        suspects.extend(gone.map(|((name, _), old)| (name, [old, None])));
        let paints = |(_, it): &(&Rule, &Declaration)| {
            it.is_custom()
                || it.name() == "all"
                || it.name().contains("color")
                || it.name().starts_with("background")
        };
        let blocks = suspects.iter().flat_map(|(_, blocks)| blocks).flatten();
        let painters = blocks
            .filter(|block| block.declarations.iter().any(paints))
            .map(|it| names_of(it.selector))
            .collect();
        Self { sheets: [before, after], suspects, painters }
    }

    /// Whether the edit could change the colours of a selector's element.
    pub fn may_recolor(&self, selector: &Selector) -> bool {
        let own = names_of(selector);
        own.is_empty()
            || self.painters.iter().any(|names| names.iter().all(|name| own.contains(name)))
    }

    /// The selectors whose resolved declarations differ under a theme, less those that `is_known` accepts.
    pub fn changes(
        &self,
        theme: Option<&str>,
        is_known: impl Fn(&str) -> bool,
    ) -> Vec<ClassChange> {
        let styles = self.sheets.map(|sheets| {
            let sheets = sheets.of_theme(theme);
            MinimalStyles::new(&sheets.cascade, &sheets.environment(theme))
        });
        let [Ok(before), Ok(after)] = &styles else { return Vec::new() };
        let winners = |styles: &MinimalStyles<'a>, block: &Block<'a>| -> FxHashMap<_, String> {
            let keyed = |(rule, declaration, value): (&Rule, &Declaration, String)| {
                (
                    (rule.conditions(), declaration.name().to_owned(), declaration.is_important()),
                    value,
                )
            };
            Sheets::resolve(styles, block, theme).map(keyed).collect()
        };
        let change = |(name, blocks): &'_ (String, [Option<Block<'a>>; 2])| {
            let kind = match blocks {
                [Some(old), Some(new)] => {
                    let (old, new) = (winners(before, old), winners(after, new));
                    let is_kept = |(key, old): (_, &String)| {
                        new.get(key).is_some_and(|new| same_value(old, new))
                    };
                    (old.len() != new.len() || !old.iter().all(is_kept))
                        .then_some(ChangeKind::Changed)?
                }
                [None, _] => ChangeKind::Added,
                [_, None] => ChangeKind::Removed,
            };
            Some(ClassChange::new(name, kind))
        };
        self.suspects.iter().filter(|(name, _)| !is_known(name)).filter_map(change).collect()
    }
}

impl std::fmt::Debug for RuleComparison<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RuleComparison").finish_non_exhaustive()
    }
}

fn is_same((old_rule, old): (&Rule, &Declaration), (new_rule, new): (&Rule, &Declaration)) -> bool {
    std::ptr::eq(old, new)
        || ((old.name(), old.value(), old.is_important())
            == (new.name(), new.value(), new.is_important())
            && old_rule.conditions() == new_rule.conditions())
}

/// The variables that are declared differently anywhere, and all that read them.
fn touched_variables(before: &Sheets, after: &Sheets) -> FxHashSet<String> {
    let [old, new] = [before, after].map(|sheets| {
        let mut by_name: FxHashMap<&str, Vec<(&Rule, &Declaration)>> = FxHashMap::default();
        for rule in sheets.cascade().rules() {
            let is_variable =
                |it: &&Declaration| it.name().starts_with("--") || it.name() == COLOR_SCHEME;
            for declaration in rule.declarations().iter().filter(is_variable) {
                by_name.entry(declaration.name()).or_default().push((rule, declaration));
            }
        }
        by_name
    });
    let selectors =
        |rule: &Rule| rule.selectors().iter().map(ToString::to_string).collect::<Vec<_>>();
    let mut same_rules = FxHashMap::default();
    let mut is_kept = |old: &(&Rule, &Declaration), new: &(&Rule, &Declaration)| {
        let rules = (std::ptr::from_ref(old.0), std::ptr::from_ref(new.0));
        is_same(*old, *new)
            && *same_rules.entry(rules).or_insert_with(|| selectors(old.0) == selectors(new.0))
    };
    let mut pending: Vec<&str> =
        old.keys().filter(|name| !new.contains_key(*name)).copied().collect();
    let mut readers: FxHashMap<String, Vec<&str>> = FxHashMap::default();
    for (name, declarations) in &new {
        let earlier = old.get(name).filter(|earlier| earlier.len() == declarations.len());
        if !earlier
            .is_some_and(|earlier| earlier.iter().zip(declarations).all(|(a, b)| is_kept(a, b)))
        {
            pending.push(name);
        }
        for read in declarations.iter().flat_map(|(_, declaration)| dependencies(declaration)) {
            readers.entry(read).or_default().push(name);
        }
    }
    let mut touched = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if touched.insert(name.to_owned()) {
            pending.extend(readers.get(name).into_iter().flatten());
        }
    }
    touched
}
