//! Stylesheets and what dart-sass makes of them. `needs_node` holds each case against the real one.
//!
//! A case is one text. `//- NAME` starts a file; what comes before the first is `main.scss`.

use stylescope_project::{MemoryFiles, View};

/// The files of a case, by name.
pub(crate) fn files(case: &str) -> Vec<(&str, &str)> {
    let mut parts = case.split("//- ");
    let main = ("main.scss", parts.next().unwrap_or_default());
    let others = parts.map(|part| part.split_once([' ', '\n']).unwrap_or((part, "")));
    std::iter::once(main).chain(others).collect()
}

pub(crate) fn view(case: &str) -> View {
    files(case).into_iter().collect::<MemoryFiles>().into()
}

/// Each module, and all that `@use` of it exposes, sorted: `$variable`, `@mixin` and `function()`.
pub(crate) const MODULES: &[(&str, &str)] = &[
    ("@mixin a {} @function a() { @return 1; } $a: 1;", "$a @a a()"),
    ("@mixin _a {} @function -b() { @return 1; } $_c: 1; $-d: 1; $e: 1;", "$e"),
    ("@mixin a_b {} @mixin a-b($x) {} $c_d: 1; $c-d: 2;", "$c-d @a-b"),
    ("@use 'a'; $b: 1; //- _a.scss $a: 1;", "$b"),
    ("@forward 'a' as p-*; //- _a.scss $a: 1; @mixin m {} @mixin _n {}", "$p-a @p-m"),
    ("@forward 'a' as p-* show p-m, $p_a; //- _a.scss $a: 1; $m: 1; @mixin m {}", "$p-a @p-m"),
    ("@forward 'a' hide m; //- _a.scss $m: 1; @mixin m {} @function m() { @return 1; }", "$m"),
    ("@forward 'a' as p-*; //- _a.scss @forward 'b' as q-*; //- _b.scss $x: 1;", "$p-q-x"),
    ("@forward 'a'; @forward 'b'; //- _a.scss @forward 'b'; //- _b.scss $x: 1;", "$x"),
    ("@forward 'kit'; //- kit/_index.sass =m\n  top: 0\n$x: 1", "$x @m"),
    ("@import 'a', 'b'; //- _a.scss $a: 1; //- _b.scss @mixin b {}", "$a @b"),
    ("@import 'a.css'; @import url(a); @import 'a' screen; //- _a.scss $a: 1;", ""),
    ("@import 'a'; //- _a.scss $a: 1; //- _a.import.scss @forward 'a' as old-*;", "$old-a"),
    ("@import 'a'; //- _a.scss @use 'b'; $a: 1; //- _b.scss $b: 1;", "$a"),
    ("p { @import 'a'; } //- _a.scss $a: 1; $b: 1 !global; @mixin m {}", "$b"),
    ("@mixin m { $late: 1 !global; $local: 1; }", "$late @m"),
    ("$a: 1; @if true { $a: 2; $b: 2; } p { $c: 1; @mixin m {} }", "$a"),
    ("@use 'a' as *; $a: 2; $b: 1; //- _a.scss $a: 1;", "$b"),
    ("@forward 'sass:list' show nth;", "nth()"),
    ("@forward 'plain'; $a: 1; //- plain.css a { top: 0 }", "$a"),
    ("// @mixin a {}\n/* $b: 1; */ p { content: '@mixin c {}'; }", ""),
    ("@mixin a($p) { @at-root #{$p}(.b, [c='d']) #{&} { top: 0; } } $e: 1;", "$e @a"),
    ("@function --half(--n) { result: $n; } $a: 1;", "$a"),
    (
        "@forward 'a'; //- _a.sass @function f($n)\n  @if $n\n    $n: 1\n    // Deeper\n      than the next line.\n  @else\n    $n: 2\n  @return $n\n=m\n  top: 0",
        "@m f()",
    ),
];

/// What the [`CALLS`] can load.
pub(crate) const KIT: &str = "
//- _kit.scss
@use 'sass:meta';
$gap: 4px !default;
$fixed: 1px;
@function half($n) { @return $n * 0.5; }
@mixin base($py: 1, $px: 2) { padding: $py $px; }
@mixin btn($tone, $args...) { @include base($args...); }
@mixin link($args...) { @include btn(quiet, $args...); }
@mixin padded($args...) { @include base(1, $args...); }
@mixin layers($all...) { @each $one in $all { top: $one; } }
@mixin props($all...) { @include -spell($all); }
@mixin -spell($list) { @each $key, $value in meta.keywords($list) { #{$key}: $value; } }
@mixin wide { @media (min-width: 1px) { @content; } }";

/// Each source, and the line, code and first suggestion of each problem that the index proves.
/// dart-sass stops at the first of those lines, and compiles a source that has none.
pub(crate) const CALLS: &[(&str, &[&str])] = &[
    ("@use 'kit';\na { @include kit.btn(a, $px: 1); top: kit.half(kit.$gap); }", &[]),
    ("@use 'kit';\na { @include kit.bnt(a); }", &["2 unknown_mixin btn"]),
    ("@use 'kit';\na { top: kit.hlaf(1); }", &["2 unknown_function half"]),
    ("@use 'kit';\na { top: kit.$gpa; }", &["2 unknown_variable $gap"]),
    ("@use 'kit';\na { @include kti.wide; }", &["2 unknown_namespace kit"]),
    ("@use 'kit';\na { @include kit.half(1); }", &["2 unknown_mixin"]),
    ("@use 'kit';\na { @include kit.btn; }", &["2 missing_argument"]),
    ("@use 'kit';\na { top: kit.half(1, 2); }", &["2 too_many_arguments"]),
    ("@use 'kit';\na { top: kit.half(1, $n: 2); }", &["2 duplicate_argument"]),
    ("@use 'kit';\na { @include kit.base { top: 0; } }", &["2 unexpected_content"]),
    ("@use 'kit';\na { @include kit.btn(\n  a,\n  $pxx: 1); }", &["2 unknown_argument $px"]),
    ("@use 'kit';\na { @include kit.link($py: 1); }", &[]),
    ("@use 'kit';\na { @include kit.link($zz: 1); }", &["2 unknown_argument"]),
    ("@use 'kit';\na { @include kit.padded($py: 1); }", &["2 unknown_argument $px"]),
    ("@use 'kit';\na { @include kit.layers(1, $zz: 1); }", &["2 unknown_argument"]),
    ("@use 'kit';\na { @include kit.props($zz: 1); }", &[]),
    ("@use 'kit';\n$all: (a, 1);\na { @include kit.btn($all...); }", &[]),
    ("@use 'kit';\na { top: kit.half(('a,b': 1, c: 2) == 1 and 1 or 2,); }", &[]),
    ("@use 'kit' with (\n  $gpa: 1px);", &["2 not_configurable $gap"]),
    ("@use 'kit' with ($fixed: 2px);", &["1 not_configurable"]),
    ("@use 'kit';\nkit.$gpa: 1px;", &["2 unknown_variable $gap"]),
    ("@use 'ktt';\na { @include ktt.anything; }", &["1 module_not_found kit"]),
    ("a { top: math.div(1, 2); }", &["1 unknown_namespace"]),
    ("a { top: $x; }\n$x: 1;", &["1 unknown_variable"]),
    ("a { $x: 1; }\nb { top: $x; }", &["2 unknown_variable"]),
    (".a-#{$x} { top: 0; }", &["1 unknown_variable"]),
    (
        "@use 'kit';\na {\n  @include kit.bnt;\n  top: kit.half();\n  left: $nope;\n}",
        &["3 unknown_mixin btn", "4 missing_argument", "5 unknown_variable"],
    ),
    ("@mixin never { @include nope; }\n@if false { a { top: $nope; } }", &[]),
    ("$x: 1;\n$x: $nope !default;\na { top: if(true, 1, $nope); left: true or $nope; }", &[]),
    ("@mixin set { $x: 1 !global; }\n@include set;\na { top: $x; }", &[]),
    ("@mixin m { @content(1); }\na { @include m using ($n) { top: $n; } }", &[]),
    ("@each $k, $v in (a: 1) { @for $i from 1 to $v { .#{$k} { top: $i; } } }", &[]),
    ("a { --x: $text; b: url(//x/y.png) '$s' /* $c */ invented(1) -ms-progid:d($d); }", &[]),
    ("@mixin m($a) { top: $a; }\na { @mixin m { top: 0; } @include m; }", &[]),
    ("a { @import 'kit'; @include base; top: $gap; }", &[]),
    ("@import 'kit';\na { @include base; top: half($gap); }", &[]),
];
