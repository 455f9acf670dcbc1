//! Spacing functions. Names only say which to try first: a function counts for what its calls give.

use indexmap::IndexSet;
use stylescope_project::Diagnostic;
use stylescope_scss_index::{Kind, Member, Param};

use super::pixels::{RootFont, rounded, same};
use super::probe::{configuring_rule, evaluate, url_of};
use crate::library::{Catalogue, CatalogueEntry};
use crate::words::meanings;
use crate::{Context, Error};

/// The most functions that are compiled for one answer.
const MOST_TRIED: usize = 6;

/// How far a numbered scale is counted, and how many keys of a named one are tried.
const MOST_STEPS: usize = 40;

/// The words of a function that gives spacing, as `meanings` has them, the most telling first.
const SPACING_WORDS: [&str; 7] = ["space", "grid", "unit", "gap", "gutter", "rhythm", "step"];

/// The words of a function that gives another kind of value, or converts one.
const OTHER_WORDS: &str = "border break breakpoint color column container duration em font height icon \
    is leading letter line max measure media min opacity percent px radius rem shade shadow strip \
    text tint to tracking type weight width z";

/// A function that turns the steps of a scale into lengths, as the application configures it.
pub(super) struct Scale<'a> {
    pub(super) function: &'a CatalogueEntry,
    context: &'a Context,
    font: &'a RootFont,
    /// What loads the function under the namespace `stylescope`.
    rules: String,
    /// The arguments that have been tried, with the pixels that they give.
    pub(super) steps: Vec<(String, f64)>,
}

/// The functions that may give spacing, the likeliest first.
pub(super) fn candidates(catalogue: &Catalogue) -> Vec<&CatalogueEntry> {
    let ranked = catalogue
        .of_kind(Kind::Function)
        .filter_map(|entry| Some(((likelihood(&entry.member)?, !entry.is_api), entry)));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().take(MOST_TRIED).map(|(_, entry)| entry).collect()
}

/// How likely a function is to give spacing. The least is the likeliest.
fn likelihood(function: &Member) -> Option<(usize, usize)> {
    let (declaration, name) = (function.declaration(), meanings(function.name()));
    let (first, others) = declaration.params().split_first()?;
    let is_other = |word: &String| OTHER_WORDS.split_whitespace().any(|other| other == word);
    if others.iter().any(Param::is_required)
        || declaration.doc().deprecated.is_some()
        || declaration.doc().is_private
        || name.iter().any(is_other)
    {
        return None;
    }
    let telling =
        |words: &[String]| SPACING_WORDS.iter().position(|it| words.iter().any(|word| word == it));
    if let Some(rank) = telling(&name) {
        return Some((name.len().div_ceil(2), rank));
    }
    let variables = variables_of(function);
    let around =
        variables.iter().map(Member::name).chain([&*first.name, declaration.doc().summary()]);
    let around: Vec<String> = around.flat_map(meanings).collect();
    let mut code = variables.iter().map(|it| it.declaration().body()).chain([declaration.body()]);
    match telling(&around) {
        Some(rank) => Some((usize::MAX - 1, rank)),
        None => (!around.iter().any(is_other) && code.any(has_length)).then_some((usize::MAX, 0)),
    }
}

fn variables_of(function: &Member) -> Vec<Member> {
    function.references().into_iter().filter(|it| it.kind() == Kind::Variable).collect()
}

fn has_length(code: &str) -> bool {
    let mut units = code.match_indices("px").chain(code.match_indices("rem"));
    units.any(|(at, _)| code[..at].ends_with(|letter: char| letter.is_ascii_digit()))
}

impl<'a> Scale<'a> {
    /// The scale of a function, if its calls give one. `keys` gives the keys of a map, by the variable's name.
    pub(super) fn of(
        context: &'a Context,
        font: &'a RootFont,
        function: &'a CatalogueEntry,
        keys: &dyn Fn(&str) -> Vec<String>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Option<Self>, Error> {
        // Its own module is quick to compile, and shows whether the application is worth compiling.
        let mut scale = Self::unconfigured(context, font, function)?;
        let numbered: Vec<String> = (1..=MOST_STEPS).map(|step| step.to_string()).collect();
        let named = map_keys(&function.member, keys);
        let is_scale = |arguments: &&Vec<String>| {
            scale
                .try_all(arguments)
                .is_ok_and(|steps| steps.iter().any(|(_, px)| !same(*px, steps[0].1)))
        };
        let arguments: Vec<_> = [&numbered, &named].into_iter().filter(is_scale).collect();
        if arguments.is_empty() {
            return Ok(None);
        }
        scale.configure(diagnostics, arguments[0])?;
        scale.steps =
            arguments.into_iter().flat_map(|it| scale.try_all(it).unwrap_or_default()).collect();
        // One that gives a pixel for 1 only adds a unit.
        let is_converter = scale.unit().is_some_and(|unit| same(unit, 1.0));
        Ok((!is_converter).then_some(scale))
    }

    /// A function that takes pixels, such as `px()`.
    pub(super) fn of_converter(
        context: &'a Context,
        font: &'a RootFont,
        function: &'a CatalogueEntry,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Error> {
        let mut scale = Self::unconfigured(context, font, function)?;
        scale.configure(diagnostics, &[])?;
        Ok(scale)
    }

    fn unconfigured(
        context: &'a Context,
        font: &'a RootFont,
        function: &'a CatalogueEntry,
    ) -> Result<Self, Error> {
        let rules =
            format!("@use \"{}\" as stylescope;", url_of(context, function.member.owner())?);
        Ok(Self { function, context, font, rules, steps: Vec::new() })
    }

    /// Loads the application first from now on, unless that does not compile.
    fn configure(
        &mut self,
        diagnostics: &mut Vec<Diagnostic>,
        arguments: &[String],
    ) -> Result<(), Error> {
        if let Some(application) = configuring_rule(self.context, self.function.member.owner())? {
            let configured = format!("{application}\n{}", self.rules);
            let alone = std::mem::replace(&mut self.rules, configured);
            if let Err(problems) = self.try_all(arguments) {
                diagnostics.extend(problems);
                self.rules = alone;
            }
        }
        Ok(())
    }

    /// The arguments that give a length, as far as the first that fails.
    fn try_all(&self, arguments: &[String]) -> Result<Vec<(String, f64)>, Vec<Diagnostic>> {
        let name = self.function.member.declaration().name();
        let calls: Vec<_> = arguments.iter().map(|it| format!("stylescope.{name}({it})")).collect();
        let values = evaluate(self.context, &self.rules, &calls)?;
        let measured = |(argument, value): (&String, String)| {
            Some((argument.clone(), self.font.pixels(&value)?))
        };
        Ok(arguments.iter().zip(values).filter_map(measured).collect())
    }

    /// The pixels of one step, where the scale only multiplies.
    pub(super) fn unit(&self) -> Option<f64> {
        let of = |wanted: &str| {
            self.steps.iter().find(|(argument, _)| argument == wanted).map(|it| it.1)
        };
        let unit = of("1")?;
        (same(of("2")?, 2.0 * unit) && same(of("3")?, 3.0 * unit)).then_some(unit)
    }

    /// The argument that gives `px`, and that is a key or a multiple of `fraction`.
    pub(super) fn argument_for(&self, px: f64, fraction: f64) -> Option<String> {
        let known = |px: f64| self.steps.iter().find(|(_, found)| same(*found, px)).map(|it| &it.0);
        if let Some(argument) = known(px) {
            return Some(argument.clone());
        }
        let multiple = self.unit().map(|unit| rounded(px / unit));
        let guess = match multiple.filter(|it| same((it / fraction).round() * fraction, *it)) {
            Some(multiple) => multiple,
            None => -known(-px)?.parse::<f64>().ok()?,
        };
        self.gives(guess, px).then(|| guess.to_string())
    }

    /// Whether a call with this number gives `px`.
    pub(super) fn gives(&self, argument: f64, px: f64) -> bool {
        let steps = self.try_all(&[argument.to_string()]).unwrap_or_default();
        steps.first().is_some_and(|(_, found)| same(*found, px))
    }
}

/// The keys of the first map that a function reads, as arguments.
fn map_keys(function: &Member, evaluated: &dyn Fn(&str) -> Vec<String>) -> Vec<String> {
    let of_variable = |variable: &Member| {
        let written = variable.declaration().map_entries().iter().map(|(key, _)| key.clone());
        let keys: IndexSet<String> = written.chain(evaluated(variable.name())).collect();
        keys.into_iter().take(MOST_STEPS).map(|key| as_argument(&key)).collect::<Vec<_>>()
    };
    variables_of(function).iter().map(of_variable).find(|keys| !keys.is_empty()).unwrap_or_default()
}

/// A key as Sass: a number as it is, and any other quoted, which equals the unquoted word too.
pub(super) fn as_argument(key: &str) -> String {
    let is_number = key.parse::<f64>().is_ok_and(|number| number.to_string() == key);
    if is_number { key.to_owned() } else { format!("\"{}\"", key.replace(['"', '\\', '#'], "")) }
}
