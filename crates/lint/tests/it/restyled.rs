//! The elements that an edit restyles.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use stylescope_lint::{restyle, restyle_every_element};
use stylescope_model::Context;

use crate::project::{application, edit, page};

/// Each change as `file:line property before after`.
fn changes(context: &Context, files: &str) -> Vec<String> {
    let elements = restyle(&edit(context, files), None).unwrap().unwrap().elements;
    let all = elements.iter().flat_map(|it| it.changes.iter().map(move |change| (it, change)));
    all.map(|(element, it)| {
        let when = it.when.as_ref().map(|when| format!(", {when}")).unwrap_or_default();
        format!(
            "{}:{} {} {} {}{when}",
            element.file, element.line, it.property, it.before, it.after
        )
    })
    .collect()
}

#[test]
fn a_token_restyles_its_readers_and_no_others() {
    let rules = ".a { margin-top: var(--gap) }\n.b { margin-top: 4px }";
    let project =
        page("\n<p class=a></p>\n<p class=b></p>", &format!(":root {{ --gap: 4px }}{rules}"));
    let changed = changes(&project, &format!("//- app.css\n:root {{ --gap: 0.5rem }}{rules}"));
    assert_eq!(changed, ["index.html:2 margin-top 4px 8px"]);
}

#[test]
fn a_refactoring_restyles_nothing() {
    let project = page("<p class=a>Hi</p>", ".a { color: #f00; margin: 0 }");
    let refactored = "//- app.css\n:root { --ink: red }\np.a { margin: 0px 0; color: var(--ink) }";
    assert_eq!(changes(&project, refactored), [""; 0]);
}

#[test]
fn the_order_of_imports_restyles() {
    let app = |first: &str, second: &str| {
        format!(
            "//- App.jsx\nimport './{first}.css';\nimport './{second}.css';\nexport default () => <p className='a' />;\n"
        )
    };
    let sheets = "//- app.css\n//- one.css\n.a { z-index: 1 }\n//- two.css\n.a { z-index: 2 }\n";
    let project = application(&format!("{sheets}{}", app("one", "two")));
    assert_eq!(
        changes(&project, &app("two", "one")),
        ["main.jsx:4 z-index 2 1", "App.jsx:3 z-index 2 1"]
    );
}

#[test]
fn a_change_in_one_state_says_so() {
    let project = page("<a class=a href=x>Hi</a>", ".a:hover { opacity: 0.5 }");
    let changed = changes(&project, "//- app.css\n.a:hover { opacity: 0.8 }");
    assert!(
        matches!(&changed[..], [one] if one.contains("opacity 0.5 0.8, ") && one.contains("hover")),
        "{changed:?}"
    );
}

const SELECTORS: &[&str] = &[
    ".a",
    ".b",
    ".c",
    "p",
    ":root",
    ".a .b",
    ".a > p",
    ".b + .c",
    ".a ~ p",
    ".a:has(.c)",
    ".b:hover",
    "p:first-child",
    ":not(.a) > .c",
    ".dark",
    ".dark p",
    ".a > * > *",
    ".b .a + *",
];
const DECLARATIONS: &[&str] = &[
    "color: red",
    "color: var(--x, blue)",
    "--x: green",
    "--x: var(--y)",
    "--y: navy",
    "font-size: 2em",
    "margin: 1em",
    "margin-top: inherit",
    "inset: inherit",
    "border-color: inherit",
    "color: inherit",
    "letter-spacing: 1em",
    "top: 3px; --x: blue",
    "display: inherit",
    "display: flex",
    "display: inline",
    "top: 1px !important",
    "top: 2px",
    "border: 1px solid",
    "all: unset",
];
const CLASSES: &[&str] = &["", "a", "b", "c", "a b", "b c"];

fn rule() -> impl Strategy<Value = String> {
    (select(SELECTORS), select(DECLARATIONS), 0..6).prop_map(|(selector, declaration, kind)| {
        let rule = format!("{selector} {{ {declaration} }}");
        match kind {
            0 => format!("@media (min-width: 600px) {{ {rule} }}"),
            1 => format!("@layer base {{ {rule} }}"),
            _ => rule,
        }
    })
}

fn files(rules: &[String], classes: &[&str]) -> String {
    let [one, two, three, four, five, six] = classes else { unreachable!() };
    format!(
        r#"//- app.css
{}
//- App.jsx
const Box = ({{ children }}) => <section className="{one}">
  <p className="{two}">Hi</p>
  {{children}}
</section>;
export default () => <main className="{three}">
  <Box>
    <p className="{four}">Hi</p>
  </Box>
  <div className="{five}">
    <span className="{six}" />
    <Box />
  </div>
  {{[1, 2].map((key) => <div key={{key}}><Box /></div>)}}

</main>;
"#,
        rules.join("\n")
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_an_edit_cannot_reach_does_not_change(
        rules in prop::collection::vec(rule(), 6),
        classes in prop::collection::vec(select(CLASSES), 6),
        (kind, one, other) in (0..4, 0..6_usize, 0..6_usize),
        (new_rule, new_class) in (rule(), select(CLASSES)),
    ) {
        let (mut later_rules, mut later_classes) = (rules.clone(), classes.clone());
        match kind {
            0 => later_rules[one] = new_rule,
            1 => later_rules.insert(one, new_rule),
            2 => later_rules.swap(one, other),
            _ => later_classes[one] = new_class,
        }
        let edit = edit(&application(&files(&rules, &classes)), &files(&later_rules, &later_classes));
        prop_assert_eq!(restyle(&edit, None).unwrap().unwrap(), restyle_every_element(&edit).unwrap());
    }
}
