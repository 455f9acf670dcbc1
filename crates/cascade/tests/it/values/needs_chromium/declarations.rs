//! Validity and expansion, on sampled, published and mutated declarations.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{from_value, json};
use stylescope_cascade::property::Property;
use stylescope_cascade::value;
use stylescope_testkit::chromium::evaluate;
use stylescope_testkit::npm;

type Declaration = (String, String);

/// Values, and parts of values, of every type; some are wrong on purpose.
const PARTS: &str = include_str!("parts.txt");
/// Whole declarations that chance would not put together.
const DECLARATIONS: &str = include_str!("declarations.txt");
const TABLE: &str = include_str!("../../../../src/property/table.rs");
const SEPARATORS: [&str; 6] = [" ", " ", " ", " ", ", ", " / "];

/// Where we know that we differ: a property, and a part of its value.
const KNOWN: [(&str, &str); 14] = [
    // Legacy values and system fonts, which the standard longhands cannot spell.
    ("-webkit-mask", "text"),
    ("-webkit-mask-clip", "text"),
    ("-webkit-mask-composite", ""),
    ("-webkit-perspective", "("),
    ("-webkit-transform", "perspective(100)"),
    ("font", "font-family is , "),
    // Chromium refuses what the specification allows.
    ("flex", "calc-size("),
    ("max-", "calc-size(auto"),
    ("overflow-clip-margin", "` is invalid"),
    // Chromium allows what the specification refuses.
    ("clip-path", ", )` is valid"),
    ("contain-intrinsic-size", "auto` is valid"),
    ("font-variant-alternates", "` is valid"),
    ("rotate", "` is valid"),
    ("transition-timing-function", "linear( 0 0.5 1%"),
];

fn rng() -> TestRng {
    TestRng::deterministic_rng(RngAlgorithm::ChaCha)
}

fn pick<'a>(rng: &mut TestRng, items: &[&'a str]) -> &'a str {
    items[rng.random_range(0..items.len())]
}

fn property(name: &str) -> Property {
    Property::from_name(name).unwrap_or_else(|| panic!("{name} is not in the table"))
}

/// Fails with the first few faults of each property.
fn report(faults: Vec<(&str, String)>) {
    let mut by_property: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, fault) in faults {
        let is_known = |&(known, part): &(&str, &str)| {
            (name == known || known.ends_with('-') && name.starts_with(known))
                && fault.contains(part)
        };
        if !KNOWN.iter().any(is_known) {
            by_property.entry(name).or_default().push(fault);
        }
    }
    let lines = by_property.iter_mut().map(|(name, faults)| {
        faults.sort_by_key(String::len);
        format!("{name} ({}): {}", faults.len(), faults[..faults.len().min(4)].join("; "))
    });
    let lines: Vec<_> = lines.collect();
    assert!(lines.is_empty(), "Chromium disagrees:\n{}", lines.join("\n"));
}

/// Checks that we keep what Chromium keeps, and that our longhands compute to what the shorthand does.
fn check(declarations: &BTreeSet<Declaration>) {
    let expansions = declarations.iter().map(|(name, text)| {
        let longhands =
            value::expand(property(name), text).filter(|_| property(name).is_shorthand());
        let css =
            longhands.map(|it| it.iter().map(|(it, value)| (it.name(), value.clone())).collect());
        (name, text, css)
    });
    let cases: Vec<(_, _, Option<Vec<_>>)> = expansions.collect();
    let script = "
        const [a, b] = [0, 1].map(() => document.body.appendChild(document.createElement('p')));
        document.body.style.display = 'none';
        return input.map(([name, value, longhands]) => {
            if (!CSS.supports(name, value)) return null;
            if (!longhands) return [];
            a.style.cssText = b.style.cssText = '';
            a.style.setProperty(name, value);
            for (const [longhand, own] of longhands) b.style.setProperty(longhand, own);
            const differs = (read) => read(a) !== read(b);
            return longhands
                .filter(([longhand]) => differs((it) => it.style.getPropertyValue(longhand)))
                .filter(([longhand, own]) => !CSS.supports(longhand, own)
                    || differs((it) => getComputedStyle(it).getPropertyValue(longhand)))
                .map(([longhand, own]) => `${longhand} is ${a.style.getPropertyValue(longhand)}, not ${own}`);
        });";
    let verdicts: Vec<Option<Vec<String>>> =
        from_value(evaluate(script, &json!(cases))).expect("a verdict for each case");

    let faults = cases.iter().zip(verdicts).filter_map(|((name, text, longhands), verdict)| {
        let is_expandable = property(name).is_shorthand() && !value::has_substitution(text);
        let fault = match (value::is_valid(property(name), text), verdict) {
            (true, None) => "is invalid".to_owned(),
            (false, Some(_)) => "is valid".to_owned(),
            (true, Some(_)) if is_expandable && longhands.is_none() => "is not expanded".to_owned(),
            (_, wrong) => wrong?.into_iter().next()?,
        };
        Some((name.as_str(), format!("`{text}` {fault}")))
    });
    report(faults.collect());
}

/// Each declaration, and others with a word of it dropped, doubled, moved or replaced.
fn with_mutations(declarations: Vec<Declaration>, count: usize) -> BTreeSet<Declaration> {
    let mut rng = rng();
    let parts: Vec<_> = PARTS.lines().collect();
    let mut all = BTreeSet::new();
    for (name, text) in declarations {
        // The data of a path is not checked.
        for _ in 0..if text.contains("path(") { 0 } else { count } {
            let mut words: Vec<_> = text.split(' ').collect();
            let [at, other] = [0; 2].map(|_| rng.random_range(0..words.len()));
            match rng.random_range(0..4) {
                0 => drop(words.remove(at)),
                1 => words.insert(at, words[other]),
                2 => words.swap(at, other),
                _ => words[at] = pick(&mut rng, &parts),
            }
            let mutant = words.join(" ");
            let is_balanced =
                |open, close| mutant.matches(open).count() == mutant.matches(close).count();
            if is_balanced('(', ')')
                && is_balanced('[', ']')
                && mutant.matches('"').count() % 2 == 0
            {
                all.insert((name.clone(), mutant));
            }
        }
        all.insert((name, text));
    }
    all
}

#[test]
fn every_part_in_every_property_alone_and_combined() {
    let is_keyword = |word: &&str| word.trim_start_matches('-').starts_with(char::is_alphabetic);
    let grammars = TABLE.lines().filter_map(|line| line.split('"').nth(3));
    let words = grammars
        .flat_map(|it| it.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'))
        .filter(is_keyword);
    let parts: Vec<_> = words.chain(PARTS.lines()).collect::<BTreeSet<_>>().into_iter().collect();
    let names: Vec<_> = Property::all().map(Property::name).collect();
    let script = "return input.names.map((name) => input.parts.map((it) => +CSS.supports(name, it)).join(''))";
    let verdicts: Vec<String> =
        from_value(evaluate(script, &json!({ "names": names, "parts": parts }))).unwrap();

    let mut rng = rng();
    let mut declarations = BTreeSet::new();
    for (name, verdicts) in names.iter().zip(verdicts) {
        let own = property(name);
        let takes_any_name = value::is_valid(own, "made-up-name");
        // The parts that are a value alone, with only a few of the many colours and names.
        let mut fitting = vec!["auto", "none", "1px", "2"];
        for (part, verdict) in parts.iter().zip(verdicts.chars()) {
            let is_valid = value::is_valid(own, part);
            let is_plain = part.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
            let is_one_of_many = is_valid
                && is_plain
                && (takes_any_name || value::is_valid(property("color"), part));
            let is_fitting = is_valid
                && !value::has_substitution(part)
                && (!is_one_of_many || rng.random_ratio(1, 50));
            if is_fitting {
                fitting.push(part);
            }
            if is_fitting && own.is_shorthand() || is_valid != (verdict == '1') {
                declarations.insert(((*name).to_owned(), (*part).to_owned()));
            }
        }
        for _ in 0..40 {
            let mut text = pick(&mut rng, &fitting).to_owned();
            for _ in 0..[1, 1, 1, 2, 2, 3][rng.random_range(0..6)] {
                text.extend([pick(&mut rng, &SEPARATORS), pick(&mut rng, &fitting)]);
            }
            declarations.insert(((*name).to_owned(), text));
        }
    }
    check(&declarations);
}

#[test]
fn long_declarations_and_their_mutations() {
    let split =
        |line: &str| line.split_once(": ").map(|(name, text)| (name.to_owned(), text.to_owned()));
    check(&with_mutations(DECLARATIONS.lines().filter_map(split).collect(), 100));
}

#[test]
#[expect(clippy::disallowed_methods, reason = "installed packages are no project")]
fn published_frameworks_and_their_mutations() {
    let packages =
        ["bootstrap@5.3.9", "bulma@1.0.4", "foundation-sites@6.9.0", "semantic-ui-css@2.5.0"];
    let sheets = [
        "bootstrap/dist/css/bootstrap.css",
        "bulma/css/bulma.css",
        "foundation-sites/dist/css/foundation.css",
        "semantic-ui-css/semantic.css",
    ];
    let folder = npm::install(&packages).join("node_modules");
    let mut declarations = BTreeSet::new();
    for sheet in sheets {
        let css = std::fs::read_to_string(folder.join(sheet)).unwrap();
        for (name, text) in
            css.lines().filter_map(|line| line.trim().strip_suffix(';')?.split_once(": "))
        {
            if Property::from_name(name).is_some() {
                declarations
                    .insert((name.to_owned(), text.trim_end_matches(" !important").to_owned()));
            }
        }
    }
    assert!(declarations.len() > 3000);
    check(&with_mutations(declarations.into_iter().collect(), 3));
}
