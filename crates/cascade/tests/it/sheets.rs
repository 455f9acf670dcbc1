//! Reading sheets: text, lines, and recovery from errors.

use stylescope_cascade::{Cascade, ParseOptions, Sheet};
use stylescope_project::Location;

/// Each rule as `selectors { declarations }`, and then each diagnostic as `code@line`.
fn outline(css: &str) -> String {
    let sheet = Sheet::parse("a.css", css);
    let rules = sheet.rules().iter().map(|rule| {
        let selectors: Vec<String> = rule.selectors().iter().map(ToString::to_string).collect();
        let declarations = rule.declarations().iter().map(|each| {
            format!(
                "{}={}{}",
                each.name(),
                each.value(),
                if each.is_important() { "!" } else { "" }
            )
        });
        format!(
            "{}{} {{{}}}",
            rule.conditions().concat(),
            selectors.join(","),
            declarations.collect::<Vec<_>>().join(";")
        )
    });
    let diagnostics =
        sheet.diagnostics().iter().map(|each| format!("{}@{}", each.code, each.line.unwrap_or(0)));
    rules.chain(diagnostics).collect::<Vec<_>>().join(" ")
}

#[test]
fn rules_are_read_as_a_browser_reads_them() {
    for [css, expected] in [
        [
            "p { TOP : /* a */ 1PX /* b */ ! important ; --X: {a;b}; --y: ; }",
            "p {top=1PX!;--X={a;b};--y=}",
        ],
        [
            "p { top: 0; a:hover { top: 1px } left: 0",
            "p {top=0} p a:hover {top=1px} p {left=0} syntax_error@1",
        ],
        ["a, b { & > i { top: 0 } }", ":is(a, b) > i {top=0}"],
        [
            "nav a { .x & { top: 0 } [title='&'] { top: 0 } }",
            ".x :is(nav a) {top=0} nav a [title='&'] {top=0}",
        ],
        ["p { *zoom: 1; top: 0 } ::-moz-range-thumb { top: 0 }", "p {top=0}"],
        ["@theme { --color-*: initial; --x: 1; @keyframes k {} }", ":root {--x=1}"],
        ["p {\n  top 0;\n  left: 0 }", "p {left=0} syntax_error@2"],
        ["\n// note\np { top: 0 }\nb { top: 0 }", "b {top=0} syntax_error@2"],
        ["p { top: 0 };\nb { top: 0 }", "p {top=0} syntax_error@1"],
        ["p { top: 0 }\n@import 'b.css';", "p {top=0} late_import@2"],
        [
            "p { top: 0 }\nb { top: 0;\ni { top: 0 }",
            "p {top=0} b {top=0} b i {top=0} syntax_error@2",
        ],
        ["p { top: 0 }\n/* note\nb { top: 0 }", "p {top=0} syntax_error@2"],
        ["@font-face {\n  src: local(a;\n}\np { top: 0 }", "syntax_error@2"],
        ["p { top: 0 } /* note */", "p {top=0}"],
        ["@namespace url(http://www.w3.org/2000/svg);", "not_modelled@1"],
        ["@mixin m { top: 0 }\n@mixin n {}", "not_modelled@1"],
        ["@property --x { syntax: '<length>'; inherits: false }", "syntax_error@1"],
    ] {
        assert_eq!(outline(css), expected, "{css}");
    }
    assert_eq!(outline(&"p {".repeat(200)), "too_deep@1");
}

#[test]
fn lines_go_through_the_origin() {
    let origin = |line| Some(Location::new("a.scss", line * 10));
    let mut options = ParseOptions::default();
    options.origin = Some(&origin);
    let css = "p {\r\n  top: 1px }\n@keyframes 'fade' {}";
    let sheet = Sheet::parse_with("a.css", css, &options);
    let declaration = &sheet.rules()[0].declarations()[0];
    assert_eq!(
        (declaration.source().to_string(), &css[declaration.span()]),
        ("a.scss:20".to_owned(), "1px")
    );
    assert_eq!((&*sheet.keyframes()[0].name, sheet.keyframes()[0].source.line), ("fade", 30));
}

#[test]
fn an_import_that_is_not_loaded_is_reported() {
    assert_eq!(
        Cascade::from_css("@import url(b.css) layer(b) print;").diagnostics()[0].code,
        "import_not_followed"
    );
}
