//! `unsupported_feature`.

use stylescope_cascade::Declaration;
use stylescope_cascade::property::Property;
use stylescope_project::{Code, Location};

use super::Rule;
use super::browsers::targets;
use crate::checked::Checked;
use crate::finding::Finding;
use crate::value_parts::{Kind, parts_of};

pub(super) const RULE: Rule = Rule {
    code: Code::UnsupportedFeature,
    finds: "A property, value, selector or at-rule came to a browser after the oldest version in the project's browserslist, and the build leaves it as it is.",
    silent_for: "`@supports`, a fallback, a property that a build may prefix, a feature that the browser has in no version, and a project with no browserslist",
    fails: &[
        (".browserslistrc", "safari 14"),
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { aspect-ratio: 4 / 3 }"),
    ],
    passes: &[
        (".browserslistrc", "safari 14"),
        ("body.html", r#"<p class="note">Hello</p>"#),
        ("style.css", ".note { height: 100vh; height: 100dvh }"),
    ],
    check,
};

/// Early versions of these were usable, and are only listed as partial.
const LONG_USABLE: [&str; 4] = ["outline", "cursor", "overflow", "text-decoration"];

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let Ok(Some(targets)) = targets(checked) else { return Vec::new() };
    let mut findings = Vec::new();
    let mut test = |source: &Location, features: Vec<(String, String)>| {
        let lacked = features.iter().find_map(|(key, name)| Some((name, targets.lacking(key)?)));
        findings.extend(lacked.map(|(name, browser)| {
            Finding::new(
                RULE.code,
                source,
                name,
                format!("`{name}` needs {browser}. Give it a fallback, or put it in `@supports`."),
            )
        }));
    };
    for (_, rule) in checked
        .own_rules()
        .filter(|(_, rule)| rule.conditions().iter().all(|it| !it.starts_with("@supports")))
    {
        test(
            rule.source(),
            rule_features(rule)
                .into_iter()
                .filter(|(_, name)| {
                    name.starts_with('@') || checked.line(rule.source()).contains(name)
                })
                .collect(),
        );
        for (at, declaration) in rule
            .declarations()
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_custom() && checked.is_own(it.source()))
        {
            let is_fallback = |other: &Declaration| {
                other.name() == declaration.name()
                    || (other.name().starts_with('-') && other.name().ends_with(declaration.name()))
            };
            if !rule.declarations()[..at].iter().any(is_fallback) {
                test(declaration.source(), declaration_features(declaration));
            }
        }
    }
    findings
}

/// Each feature's key in the data, and its name.
fn rule_features(rule: &stylescope_cascade::Rule) -> Vec<(String, String)> {
    let first_word = |text: &str| {
        text.split(|it| !crate::mentions::is_name_letter(it)).next().unwrap_or_default().to_owned()
    };
    let at_rules = rule
        .conditions()
        .into_iter()
        .filter_map(|it| Some(first_word(it.strip_prefix('@')?)))
        .map(|name| (format!("at-rules.{name}"), format!("@{name}")));
    let texts: Vec<String> = rule.selectors().iter().map(ToString::to_string).collect();
    let pseudos =
        texts.iter().flat_map(|text| text.split(':').skip(1)).map(first_word).filter(|name| {
            !matches!(name.as_str(), "placeholder" | "selection" | "marker" | "not")
        });
    at_rules.chain(pseudos.map(|name| (format!("selectors.{name}"), format!(":{name}")))).collect()
}

fn declaration_features(declaration: &Declaration) -> Vec<(String, String)> {
    let name = declaration.name();
    let may_be_prefixed = name.starts_with('-')
        || Property::from_name(&format!("-webkit-{name}")).is_some()
        || matches!(name, "backdrop-filter" | "hyphens" | "tab-size");
    let mut features = Vec::from_iter(
        (!may_be_prefixed && !LONG_USABLE.contains(&name))
            .then(|| (format!("properties.{name}"), name.to_owned())),
    );
    for part in parts_of(declaration.value()) {
        let word = &part.name;
        match part.kind {
            Kind::Word
                if !may_be_prefixed
                    && !LONG_USABLE.contains(&name)
                    && !word.ends_with("-content") =>
            {
                features.push((format!("properties.{name}.{word}"), format!("{name}: {word}")));
            }
            Kind::Function => features.extend(
                ["types.", "types.color.", "types.gradient."]
                    .map(|group| (format!("{group}{word}"), format!("{word}()"))),
            ),
            Kind::Unit => {
                let groups = [
                    ("dv", "viewport_percentage_units_dynamic"),
                    ("sv", "viewport_percentage_units_small"),
                    ("lv", "viewport_percentage_units_large"),
                    ("cq", "container_query_length_units"),
                ];
                let key = groups
                    .iter()
                    .find(|(start, _)| word.starts_with(start))
                    .map_or(word.as_str(), |(_, key)| key);
                features.push((format!("types.length.{key}"), word.clone()));
            }
            Kind::Word | Kind::Hash => {}
        }
    }
    features
}
