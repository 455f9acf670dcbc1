//! The summary of a resolution, and its advice on what to edit and what to beware of.

use indexmap::{IndexMap, IndexSet};
use stylescope_project::{Location, suggest};

use super::prose::{count, some};
use super::report::Reporter;
use crate::answer::{Entry, Outcome, Resolution};
use crate::cascade::Name;
use crate::condition::ColorScheme;
use crate::selector::Simple;
use crate::sheet::excerpt;

/// How many things a sentence names.
const FEW: usize = 3;
pub(super) const CHANGE_THE_CLASS: &str =
    "A utility is generated, so its `source` has nothing to edit: change the class in the template";

pub(super) fn summary(
    reporter: &Reporter<'_, '_>,
    asked: &IndexMap<String, Name>,
    resolution: &Resolution,
    is_in_doubt: bool,
) -> String {
    let (selector, properties) = (excerpt(reporter.selector.text()), &resolution.properties);
    if (1..=2 * FEW).contains(&asked.len()) {
        let standing = |name: &String| match properties.get(name) {
            Some(Outcome { winner: Some(winner), doubt: Some(_), .. }) => {
                format!("{name} may be {}", excerpt(winner.final_value()))
            }
            Some(Outcome { doubt: Some(_), longhands, .. }) if longhands.is_empty() => {
                format!("{name} may be set by what was not read")
            }
            Some(Outcome { doubt: Some(_), .. }) => {
                format!("{name} may be set in parts (see `longhands`)")
            }
            Some(Outcome { winner: Some(winner), .. }) => {
                format!("{name}: {}", excerpt(winner.final_value()))
            }
            Some(outcome) if !outcome.longhands.is_empty() => {
                format!("{name} is set in parts (see `longhands`)")
            }
            Some(_) => format!("{name} is set only under conditions"),
            None => match resolution.computed.get(name) {
                Some(value) => format!("{name} is not set, so it is {}", excerpt(value)),
                None => format!("{name} is not set"),
            },
        };
        return format!(
            "`{selector}`: {}.",
            asked.keys().map(standing).collect::<Vec<_>>().join("; ")
        );
    }
    if properties.is_empty() && is_in_doubt {
        return format!("`{selector}` may be styled by what was not read.");
    }
    if properties.is_empty() {
        return format!(
            "No rule sets {} on `{selector}`.",
            if asked.is_empty() { "anything" } else { "these properties" }
        );
    }
    let set = properties
        .values()
        .filter(|outcome| outcome.winner.is_some() || !outcome.longhands.is_empty())
        .count();
    let contested = properties.values().filter(|outcome| !outcome.overridden.is_empty()).count();
    let is_conditional = |it: &&Outcome| {
        it.winner.is_none()
            && it.longhands.is_empty()
            && (it.doubt.is_none() || !it.conditional.is_empty())
    };
    let only_conditional = properties.values().filter(is_conditional).count();
    let doubted = match properties.values().filter(|outcome| outcome.doubt.is_some()).count() {
        0 if is_in_doubt => " Others may be set by what was not read.".to_owned(),
        0 => String::new(),
        doubted => format!(" {} may be otherwise: see `doubt`.", count(doubted, "property")),
    };
    format!(
        "`{selector}` has {} set ({contested} over other declarations), and {only_conditional} more only under conditions.{doubted}",
        count(set, "property")
    )
}

pub(super) fn note(
    reporter: &Reporter<'_, '_>,
    asked: &IndexMap<String, Name>,
    resolution: &Resolution,
    generated: &[Location],
) -> String {
    let outcomes: Vec<(&String, &Outcome)> = resolution
        .properties
        .iter()
        .flat_map(|(name, outcome)| [(name, outcome)].into_iter().chain(&outcome.longhands))
        .collect();
    let winners: Vec<(&String, &Entry)> = outcomes
        .iter()
        .filter_map(|(name, outcome)| Some((*name, outcome.winner.as_ref()?)))
        .collect();
    let having = |test: fn(&Entry) -> bool| {
        let names: Vec<String> = winners
            .iter()
            .filter(|(_, winner)| test(winner))
            .map(|(name, _)| format!("`{name}`"))
            .collect();
        (!names.is_empty()).then(|| some(names, FEW))
    };
    let mut sentences: Vec<String> = missing_dots(reporter)
        .chain(unknown_classes(reporter))
        .chain(no_dark_theme(reporter))
        .collect();
    let (utilities, written): (Vec<_>, Vec<_>) =
        winners.iter().partition(|(_, winner)| generated.contains(&winner.source));
    sentences.push(match having(|winner| !winner.variable_chain.is_empty()) {
        _ if winners.is_empty() && outcomes.iter().any(|(_, it)| it.doubt.is_some() && it.conditional.is_empty()) => "No rule that was read sets it: remove the `doubt` before you add one.".to_owned(),
_ if outcomes.is_empty() => "Add a rule to set it: nothing has to be overridden.".to_owned(),
        _ if winners.is_empty() && reporter.evaluation.page.tree.is_of_application() => "Only conditional rules apply: settle them with `props` or `environment`.".to_owned(),
_ if winners.is_empty() => { "Only conditional rules apply: say more of the element with `html`, `file` or `environment` before you add a rule.".to_owned()
        }
        Some(_) if written.is_empty() => format!("{CHANGE_THE_CLASS}, or set a variable of its `variableChain`."),
        None if written.is_empty() => format!("{CHANGE_THE_CLASS}."),
        _ if written.iter().all(|(_, winner)| winner.source.is_installed()) && !utilities.is_empty() => {
            "The winners that are no utilities are in an installed package: override them with a class, or in a later sheet.".to_owned()
        }
        _ if written.iter().all(|(_, winner)| winner.source.is_installed()) => {
            "The winners are in an installed package: override them, or their variables, in a later sheet of the project.".to_owned()
        }
        Some(_) => "Edit a winner at its `source`, or set a variable of its `variableChain`.".to_owned(),
        None => "Edit a winner at its `source`.".to_owned(),
    });
    if !utilities.is_empty() && !written.is_empty() {
        sentences.push(format!("{CHANGE_THE_CLASS}."));
    }
    sentences.extend(
        having(|winner| winner.important)
            .map(|names| format!("Only another !important overrides {names}.")),
    );
    sentences.extend(having(|winner| winner.inherited_from.is_some()).map(|names| {
        format!("An ancestor sets {names}, so an edit there reaches its other descendants too.")
    }));
    sentences.extend(having(|winner| winner.order_guessed).map(|names| {
        format!("The order of sheets that decides {names} is not known: make one selector more specific, or pass `entry` or `files`.")
    }));
    sentences.extend(reporter.warnings.iter().take(FEW).cloned());
    if !reporter.shared_lines.is_empty() {
        sentences.push(format!(
            "A mixin or a loop writes other rules too from {}.",
            some(&reporter.shared_lines, FEW)
        ));
    }
    sentences
        .extend(varying(reporter).filter(|_| !reporter.evaluation.page.tree.is_of_application()));
    sentences.extend(winners.iter().filter_map(|(_, winner)| winner.inactive.clone()).take(FEW));
    sentences.extend(animated(reporter, asked));
    sentences.extend(dropped(reporter, asked));
    sentences.extend(
        asked
            .iter()
            .filter(|(text, _)| !winners.iter().any(|(name, _)| name == text))
            .filter_map(|(_, name)| inherited(reporter, name))
            .take(FEW),
    );
    sentences.join(" ")
}

/// A tag that stands alone and has the name of a class may be that class, less its dot.
fn missing_dots(reporter: &Reporter<'_, '_>) -> impl Iterator<Item = String> {
    let cascade = reporter.evaluation.page.cascade;
    reporter.selector.compounds.iter().filter_map(|compound| match &compound.simples[..] {
        [Simple::Tag(name)] | [Simple::Tag(name), Simple::State(_)]
            if cascade.has_subject_class(name) =>
        {
            Some(format!("`{name}` is read as a tag. For the class, write `.{name}`."))
        }
        _ => None,
    })
}

/// A class that no rule has is most often a slip.
fn unknown_classes(reporter: &Reporter<'_, '_>) -> impl Iterator<Item = String> {
    let cascade = reporter.evaluation.page.cascade;
    let classes =
        reporter.selector.subject().iter().filter_map(|simple| {
            if let Simple::Class(name, _) = simple { Some(name) } else { None }
        });
    classes.filter(|name| !cascade.has_subject_class(name)).take(FEW).map(|name| {
        let near: Vec<String> = suggest::nearest(name, cascade.subject_classes().into_keys())
            .iter()
            .take(FEW)
            .map(|near| format!(".{near}"))
            .collect();
        format!("No rule styles `.{name}` itself.{}", suggest::did_you_mean(&near))
    })
}

/// Any sheets can be asked about in the dark, but these may switch to it in a way that names no theme.
fn no_dark_theme(reporter: &Reporter<'_, '_>) -> Option<String> {
    let page = &reporter.evaluation.page;
    let is_missing = ColorScheme::of_theme(page.environment.theme.as_deref()) == ColorScheme::Dark
        && page.cascade.themes().iter().all(|theme| theme.name != "dark");
    is_missing.then(|| {
        "No selector or media query names a dark theme, so only the user's preference was set."
            .to_owned()
    })
}

/// The variables behind the winners that have other values elsewhere.
fn varying(reporter: &Reporter<'_, '_>) -> Option<String> {
    let mut seen = IndexSet::new();
    let references =
        reporter.references.iter().filter(|reference| seen.insert(reference.name.clone()));
    let varying: Vec<String> = references
        .filter_map(|reference| {
            let whens: IndexSet<String> = reporter
                .evaluation
                .rivals(reference)
                .into_iter()
                .map(|rival| excerpt(&rival.when(&reporter.evaluation.page)))
                .collect();
            (!whens.is_empty()).then(|| format!("`{}` ({})", reference.name, some(whens, 2)))
        })
        .collect();
    (!varying.is_empty()).then(|| {
        format!("Resolved values change where these variables do: {}.", some(varying, FEW))
    })
}

/// The declarations that would apply if a browser accepted them. Those meant for other browsers are no news.
fn dropped(reporter: &Reporter<'_, '_>, asked: &IndexMap<String, Name>) -> Option<String> {
    let page = &reporter.evaluation.page;
    let longhands: IndexSet<Name> = asked.values().flat_map(Name::longhands).collect();
    let dropped: IndexSet<String> = page
        .declarations(page.subject())
        .filter(|(declaration, candidate)| {
            let is_asked = asked.is_empty()
                || Name::of(declaration).is_some_and(|name| {
                    name.longhands().iter().any(|each| longhands.contains(each))
                });
            let is_foreign = declaration.name().starts_with(['-', '_'])
                || ["-moz-", "-ms-", "-o-", "-webkit-", "\\9"]
                    .iter()
                    .any(|sign| declaration.value().contains(sign));
            candidate.verdict().holds() && is_asked && !is_foreign && !declaration.is_valid()
        })
        .map(|(declaration, _)| {
            format!(
                "`{}: {}` ({})",
                declaration.name(),
                excerpt(declaration.value()),
                declaration.source()
            )
        })
        .collect();
    (!dropped.is_empty()).then(|| format!("Chromium drops as invalid: {}.", some(dropped, FEW)))
}

/// A running animation is above every winner that is not `!important`.
fn animated(reporter: &Reporter<'_, '_>, asked: &IndexMap<String, Name>) -> Option<String> {
    let (evaluation, page) = (reporter.evaluation, &reporter.evaluation.page);
    let (_, names) = evaluation.decisive(page.subject(), &Name::parse("animation-name")?)?;
    let is_played = |name: &str| names.text().split(',').any(|it| it.trim() == name);
    let played = page.cascade.keyframes().filter(|it| is_played(&it.name)).last()?;
    let overridden =
        asked.iter().filter(|(_, name)| played.sets(name)).map(|(text, _)| format!("`{text}`"));
    let overridden = some(overridden, FEW);
    (!overridden.is_empty()).then(|| {
        format!(
            "The animation `{}` ({}) overrides {overridden} while it runs or fills.",
            played.name, played.source
        )
    })
}

/// Where a property that has no winner gets its value.
fn inherited(reporter: &Reporter<'_, '_>, name: &Name) -> Option<String> {
    let (evaluation, page) = (reporter.evaluation, &reporter.evaluation.page);
    let &Name::Standard(longhand) = name else {
        let setters = page
            .cascade
            .declarations_of(name)
            .iter()
            .map(|position| page.cascade.rule(position.sheet, position.rule));
        let selectors: IndexSet<String> =
            setters.filter_map(|rule| Some(format!("`{}`", rule.selectors().first()?))).collect();
        return (!selectors.is_empty())
            .then(|| format!("`{}` is set on {}.", name.as_str(), some(selectors, FEW)));
    };
    if longhand.is_shorthand() || !longhand.is_inherited() {
        return None;
    }
    if page.browser_sets(page.subject(), longhand) {
        return Some(format!(
            "The browser's own sheet sets `{}` on this element, so it is not inherited.",
            longhand.name()
        ));
    }
    let (winner, resolved) = evaluation.decisive(page.subject(), name)?;
    Some(format!(
        "`{}` is inherited: `{}` from `{}` ({}), unless a nearer ancestor sets it; pass `html` to know.",
        longhand.name(),
        excerpt(resolved.text()),
        page.selector_text(&winner),
        page.declaration(&winner).source(),
    ))
}
