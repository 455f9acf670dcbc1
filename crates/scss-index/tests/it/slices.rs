//! A slice gives each variable that it settles the value of the whole compile.

use stylescope_scss_index::{CompileOptions, Index, Input, Kind, Member, Resolver, compile};

use crate::cases;

/// Each case, and the variables of `main.scss` that its slice does not settle.
const CASES: &[(&str, &str)] = &[
    ("$a: 1; @mixin m { top: $a; } p { @include m; } $b: $a + 1", ""),
    ("$a: 1; @if $a == 1 { $a: 2; } @else { $a: 3; } @each $n in 1 2 { $a: $a + $n; }", ""),
    ("$a: 1; p { $a: 2 !global; } $b: $a;", ""),
    (
        "$a: 1; @mixin m { $a: 2 !global; } @include m; @function f() { @if $a == 3 { @warn $a; } @return 1; } $b: f();",
        "$a",
    ),
    ("$a: 1; $c: 1; @mixin m { $a: 2 !global; } @include m; $b: $a;", "$a $b"),
    ("$a: 1; @function f() { $a: $a + 1 !global; @return 0; } p { top: f(); }", "$a"),
    (
        "$a: 1; @mixin m { $a: 2 !global; } @function f() { @return $a; } @include m; $b: f();",
        "$a $b",
    ),
    (
        "$a: 1; $b: 1; @mixin set($to) { $b: $to !global; } @mixin m { $a: 2 !global; } @include m; @if true { $a: $a; @include set($a); }",
        "$a $b",
    ),
    ("$a: 1; @mixin m { @content; } @include m { $a: 2 !global; }", ""),
    ("$a: 1; @mixin m { $a: 2 !global; } @include m; @mixin m {}", "$a"),
    (
        "@use 'sass:meta'; $a: 1; @mixin m { $a: 2 !global; } @include meta.apply(meta.get-mixin(m));",
        "$a",
    ),
    ("@use 'sass:meta'; @mixin m { top: 0; } $a: meta.mixin-exists(m);", ""),
    (
        "@use 'sass:meta'; @mixin m { $a: 1 !global; } @include m; $b: meta.global-variable-exists(a);",
        "$a $b",
    ),
    (
        "@use 'kit'; @include kit.p-m; $a: kit.$p-x; $b: 1; //- _kit.scss @forward 'in' as p-*; //- _in.scss $x: 1; @mixin m { $x: 2 !global; }",
        "$a",
    ),
    (
        "@use 'kit' with ($x: 2); $a: kit.$y; //- _kit.scss $x: 1 !default; $y: $x * 2; p { top: $y; }",
        "",
    ),
    ("$x: 3; @import 'old'; //- old.sass $x: 1 !default\n$y: $x * 2\np\n  top: $y", ""),
];

#[test]
fn a_settled_variable_has_the_value_of_the_whole_compile() {
    let resolver = Resolver::default();
    for (case, expected) in CASES {
        let view = cases::view(case);
        let module = Index::new(&view, &resolver).module_at("main.scss");
        let slice = module.slice_for_variables().unwrap();
        let (settled, unsettled): (Vec<_>, Vec<_>) =
            module.members(Kind::Variable).partition(|variable| slice.settles(variable));
        let unsettled: Vec<&str> = unsettled.iter().map(Member::name).collect();
        assert_eq!(unsettled.join(" "), *expected, "{case}");

        let reports: Vec<_> =
            settled.iter().map(|it| format!("@debug main.{};", it.name())).collect();
        let whole = Input::text("probe.scss", format!("@use 'main'; {}", reports.concat()));
        let [sliced, whole] = [whole.clone().with_slice(&slice), whole].map(|input| {
            let compiled = compile(&view, &input, &CompileOptions::default()).unwrap();
            compiled.messages.into_iter().map(|message| message.text).collect::<Vec<_>>()
        });
        assert_eq!((sliced.len(), &sliced), (settled.len(), &whole), "{case}");
    }
}

#[test]
fn a_slice_has_no_rules_and_no_mixins_that_only_they_need() {
    let view = cases::view("$a: 1;\n@mixin m { top: $a; }\np { @include m; }\n$b: 2;");
    let module = Index::new(&view, &Resolver::default()).module_at("main.scss");
    let slice = module.slice_for_variables().unwrap();
    assert_eq!(slice.text_of(module.path()), Some("$a: 1;\n$b: 2;"));
}

#[test]
fn there_is_no_slice_of_what_the_index_cannot_see() {
    for case in ["@use 'absent';", "@use 'sass:meta'; @include meta.load-css('a'); //- _a.scss"] {
        let view = cases::view(case);
        let module = Index::new(&view, &Resolver::default()).module_at("main.scss");
        assert!(module.slice_for_variables().is_none(), "{case}");
    }
}
