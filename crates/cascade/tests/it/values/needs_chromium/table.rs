//! The generated table, against the Chromium that is installed.

use std::collections::BTreeSet;

use serde_json::{from_value, json};
use stylescope_cascade::property::{Flow, Property, names};
use stylescope_testkit::chromium::evaluate;

const ADVICE: &str = "if Chromium is newer than the table, run `cargo xtask codegen`";

#[test]
fn shorthands_have_the_longhands_that_chromium_sets() {
    let script = "
        const { style } = document.createElement('p');
        const names = new Set([...input, ...getComputedStyle(document.body)]);
        return [...names].map((name) => ((style.cssText = `${name}: inherit`), [name, [...style]]));";
    let names: Vec<_> = names().filter(|&name| name != "all").collect();
    let reported: Vec<(String, Vec<String>)> = from_value(evaluate(script, &json!(names))).unwrap();
    let longhands = |name: &String| Property::from_name(name).expect(ADVICE).longhands();
    for (name, theirs) in reported {
        let theirs: BTreeSet<_> = theirs.iter().flat_map(longhands).collect();
        assert_eq!(longhands(&name).iter().collect::<BTreeSet<_>>(), theirs, "{name}: {ADVICE}");
    }
}

#[test]
fn initial_values_compute_as_the_keyword_does() {
    let script = "
        const element = document.body.appendChild(document.createElement('p'));
        const computed = (name, value) => {
            element.style.cssText = `${name}: ${value}`;
            return getComputedStyle(element).getPropertyValue(name);
        };
        return input.filter(([name, value]) => !CSS.supports(name, value) || computed(name, value) !== computed(name, 'initial'));";
    let initial: Vec<_> =
        Property::all().filter_map(|it| Some((it.name(), it.initial()?))).collect();
    assert!(initial.len() > 450);
    assert_eq!(evaluate(script, &json!(initial)), json!([]), "{ADVICE}");
}

#[test]
fn logical_margins_are_the_physical_ones_of_each_flow() {
    let mut cases = Vec::new();
    for mode in ["horizontal-tb", "vertical-rl", "vertical-lr", "sideways-rl", "sideways-lr", "tb"]
    {
        for direction in ["ltr", "rtl"] {
            for logical in Property::from_name("margin-top").unwrap().logical_group() {
                let css = format!("writing-mode: {mode}; direction: {direction}; {logical}: 7px");
                cases.push((css, logical.physical(Flow::new(mode, direction)).name()));
            }
        }
    }
    let script = "
        const element = document.body.appendChild(document.createElement('div'));
        return input.filter(([css, physical]) => ((element.style.cssText = css), getComputedStyle(element)[physical] !== '7px'));";
    assert_eq!(cases.len(), 96);
    assert_eq!(evaluate(script, &json!(cases)), json!([]));
}
