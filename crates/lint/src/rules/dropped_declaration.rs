//! `dropped_declaration`.

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::property::{self, Property};
use stylescope_cascade::survey::{Fate, fates};
use stylescope_cascade::value::{self, WideKeyword};
use stylescope_cascade::{Cascade, Declaration, Query, Sheet, Style};
use stylescope_project::{Code, Location, suggest};

use super::Rule;
use super::browsers::is_only_in_other_engines;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::site::{Site, in_theme, themes_of};
use crate::tally::text_of;
use crate::value_parts::parts_of;

pub(super) const RULE: Rule = Rule {
    code: Code::DroppedDeclaration,
    finds: "A browser drops a declaration, at once or after `var()` in some theme.",
    silent_for: "what another engine reads, a fallback in the same rule, and a variable that is left empty or set to a keyword on purpose",
    fails: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ":root { --gap: 8px }\n.note { color: var(--gap) }"),
    ],
    passes: &[
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { cursor: hand; cursor: pointer }"),
    ],
    check,
};

const PREFIXES: [&str; 7] = ["-moz-", "-ms-", "-o-", "-webkit-", "-khtml-", "-apple-", "mso-"];

/// What old browsers, and the builds of CSS Modules and of Vue, read in a value.
const HACKS: [&str; 5] = ["\\9", "\\0", "progid:", "expression(", "v-bind("];

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let is_dropped = |(_, rule, it): &(_, &stylescope_cascade::Rule, &Declaration)| {
        !it.is_custom() && !it.is_valid() && !is_meant(rule, it) && !may_be_transformed(checked, it)
    };
    let mut findings: Vec<Finding> =
        checked.own_declarations().filter(is_dropped).map(|(.., it)| at_once(it)).collect();
    let malformed = checked
        .checked_sheets()
        .into_iter()
        .flat_map(Sheet::faults)
        .filter(|it| it.cause() == Some(Code::DroppedDeclaration));
    findings.extend(
        malformed
            .filter_map(|it| Finding::of_diagnostic(RULE.code, it))
            .filter(|it| checked.is_own_file(&it.file) && !checked.is_doubted(&it.file)),
    );
    for site in checked.sites.iter().filter(|_| !checked.has_unread_css()) {
        findings.extend(after_variables(checked, site));
    }
    findings
}

fn at_once(declaration: &Declaration) -> Finding {
    let (name, text) = (declaration.name(), text_of(declaration));
    let finding = |cause: String| {
        Finding::new(
            RULE.code,
            declaration.source(),
            &text,
            format!("A browser drops `{text}`: {cause}."),
        )
    };
    match Property::from_name(name) {
        Some(_) => finding(format!("`{name}` does not take that value")),
        None => finding(format!("no property is called `{name}`"))
            .suggesting(suggest::nearest(name, property::names())),
    }
}

fn unprefixed(name: &str) -> &str {
    PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// Whether it is there for another browser, or for the build.
fn is_meant(rule: &stylescope_cascade::Rule, declaration: &Declaration) -> bool {
    let (name, value) = (declaration.name(), declaration.value());
    let words: Vec<String> = parts_of(value).into_iter().map(|part| part.name).collect();
    unprefixed(name) != name
        || name.starts_with('_')
        || matches!(
            name,
            "composes" | "compose-with" | "behavior" | "font-smoothing" | "font-smooth" | "speak"
        )
        || (name == "filter" && value.starts_with("alpha("))
        || HACKS.iter().any(|hack| value.contains(hack))
        || words.iter().any(|word| unprefixed(word) != word)
        || is_only_in_other_engines(name, &words)
        || rule
            .declarations()
            .iter()
            .any(|other| unprefixed(other.name()) == name && other.is_valid())
        || rule.conditions().iter().any(|it| it.starts_with("@supports"))
}

/// Whether a tool that was not run may make something else of it.
fn may_be_transformed(checked: &Checked<'_>, declaration: &Declaration) -> bool {
    let has_module_values = || {
        checked
            .lines_of(&declaration.source().file)
            .iter()
            .any(|line| line.trim_start().starts_with("@value "))
    };
    let is_plain = Property::from_name(declaration.name()).is_some()
        && !declaration.value().contains(['(', '$', '@', '{']);
    has_module_values() || (!is_plain && checked.is_doubted(&declaration.source().file))
}

fn rejected(source: &Location, text: &str, value: &str, theme: Option<&str>) -> Finding {
    let place = theme.map(|theme| format!(" in the theme `{theme}`")).unwrap_or_default();
    let value = stylescope_cascade::internal::excerpt(value);
    Finding::new(
        RULE.code,
        source,
        text,
        format!(
            "A browser drops `{text}`{place}: its variables make it `{value}`, which the property does not take."
        ),
    )
}

/// The variables whose values depend on the element, and not only on the theme.
fn local_variables(cascade: &Cascade) -> FxHashSet<&str> {
    let is_of_page = |rule: &stylescope_cascade::Rule| {
        let is_root = |selector: &stylescope_cascade::Selector| {
            selector.is_on_root()
                || selector.to_string() == ":host"
                || !cascade.themes_of(selector).is_empty()
        };
        rule.selectors().iter().all(is_root)
            && rule
                .conditions()
                .iter()
                .all(|it| it.contains("prefers-color-scheme") || it.starts_with("@supports"))
    };
    let setters =
        cascade.sheets().filter(|it| it.digest().sets_variables).flat_map(|it| it.rules());
    let custom = setters.filter(|rule| rule.declarations().iter().any(Declaration::is_custom));
    custom
        .filter(|rule| !is_of_page(rule))
        .flat_map(|rule| {
            rule.declarations().iter().filter(|it| it.is_custom()).map(Declaration::name)
        })
        .collect()
}

fn after_variables(checked: &Checked<'_>, site: &Site) -> Vec<Finding> {
    let (cascade, local) = (site.cascade(), local_variables(site.cascade()));
    let themes: Vec<Option<String>> =
        [None].into_iter().chain(themes_of(cascade).into_iter().map(Some)).collect();
    let root = |theme: &Option<String>| {
        cascade.style(&Query::named(":root").with_environment(in_theme(theme.as_deref()))).ok()
    };
    let roots: Vec<Option<Style<'_>>> = themes.iter().map(root).collect();
    let (mut findings, mut of_elements, mut verdicts) =
        (Vec::new(), FxHashSet::default(), FxHashMap::default());
    for written in checked
        .written_declarations(site)
        .into_iter()
        .filter(|it| it.declaration.value().contains("var("))
    {
        let (rule, declaration) = (written.rule, written.declaration);
        let Some(property) =
            Property::from_name(declaration.name()).filter(|_| declaration.is_valid())
        else {
            continue;
        };
        let names = value::references(declaration.value());
        let is_own = |name: &String| {
            checked
                .snippet
                .iter()
                .flat_map(|it| it.rules())
                .flat_map(stylescope_cascade::Rule::declarations)
                .any(|it| it.name() == name)
        };
        if names.iter().any(|name| local.contains(name.as_str()) || is_own(name)) {
            of_elements.extend((!written.is_utility).then(|| declaration.source().clone()));
            continue;
        }
        let invalid: &Vec<Option<String>> =
            verdicts.entry((declaration.name(), declaration.value())).or_insert_with(|| {
                let on_root = |root: &Option<Style<'_>>| {
                    invalid_text(root.as_ref()?, property, declaration.value(), &names)
                };
                let all: Vec<Option<String>> = roots.iter().map(on_root).collect();
                let is_scripted = || {
                    !site
                        .styles()
                        .application
                        .variable_diagnostics(names.iter().map(String::as_str))
                        .is_empty()
                };
                if all.iter().any(Option::is_some) && is_scripted() { Vec::new() } else { all }
            });
        let Some((text, theme)) =
            invalid.iter().zip(&themes).find_map(|(text, theme)| Some((text.as_ref()?, theme)))
        else {
            continue;
        };
        // A rule of one theme, or one that a theme overrides, may never meet the value.
        let is_plain = || {
            rule.conditions().is_empty()
                && rule.selectors().iter().all(|it| {
                    themes.iter().flatten().all(|theme| !it.to_string().contains(theme.as_str()))
                })
        };
        if invalid.iter().all(Option::is_some) || is_plain() {
            findings.push(rejected(&written.source, &written.text, text, theme.as_deref()));
        }
    }
    // A declaration of a sheet that is not checked may now win on an element.
    let has_others = checked.is_confined() && !local.is_empty();
    let is_wanted = |it: &Declaration| {
        let reads_local =
            || value::references(it.value()).iter().any(|it| local.contains(it.as_str()));
        of_elements.contains(it.source())
            || (has_others
                && it.value().contains("var(")
                && !it.is_custom()
                && reads_local()
                && checked.is_own(it.source()))
    };
    let Some(document) = site.document.as_ref().filter(|_| has_others || !of_elements.is_empty())
    else {
        return findings;
    };
    for (styles, nodes) in site.by_styles(checked.context, &site.sample()) {
        for theme in &themes {
            let query =
                document.query(checked.context, &styles, &nodes, in_theme(theme.as_deref()));
            _ = fates(&styles.cascade, &query, &is_wanted, &mut |applied| {
                if let Fate::Rejected(text) = &applied.fate {
                    findings.push(rejected(
                        applied.declaration.source(),
                        &text_of(applied.declaration),
                        text,
                        theme.as_deref(),
                    ));
                }
            });
        }
    }
    findings
}

/// What a `value` is on the root, if the property does not take that.
fn invalid_text(
    root: &Style<'_>,
    property: Property,
    value: &str,
    names: &[String],
) -> Option<String> {
    let text = root.substitute(value).value.ok().filter(|text| !value::is_valid(property, text))?;
    let is_switch = |name: &String| {
        root.substitute(&format!("var({name})"))
            .value
            .is_ok_and(|it| it.trim().is_empty() || WideKeyword::parse(it.trim()).is_some())
    };
    (!names.iter().any(is_switch) && !text.trim().is_empty()).then_some(text)
}
