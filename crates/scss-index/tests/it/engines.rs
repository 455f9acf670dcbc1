//! What every engine must do alike, and how they take turns.

use stylescope_project::doubt::{Doubt, Reach, Target};
use stylescope_project::{Disk, MemoryFiles, Project, View};
use stylescope_scss_index::{
    CompileError, CompileOptions, Compiled, Engine, Input, MessageKind, Place, Syntax, compile,
};
use stylescope_testkit::{Scratch, fixture};

const SASS: &str = "sass@1.109.0";

/// grass compiles this, and sasso and dart-sass do not: `%missing` is never declared.
const ONLY_FOR_GRASS: &str = "a { b: c; @extend %missing; }";

const FILES: &[(&str, &str)] = &[
    (
        "src/_mixins.scss",
        "@mixin pad($n) {\n  @if $n < 0 {\n    @error \"too small\";\n  }\n  @warn \"padding #{$n}\";\n  padding: $n;\n  margin: null;\n}",
    ),
    (
        "src/parts/_index.sass",
        "// Indented.\n.part\n  top: 0\n  left: 1px + 1px\n@debug \"loaded\"",
    ),
    ("src/_old.scss", ".new { top: 1px; }"),
    ("src/_old.import.scss", ".old { top: 2px; }"),
    ("src/plain.min.css", "\n.plain {\n  top: 3px;\n}"),
    ("src/_broken.scss", "\n\na { b: }"),
    ("node_modules/kit/package.json", r#"{"exports": {"sass": "./lib/_kit.scss"}}"#),
    ("node_modules/kit/lib/_kit.scss", "@forward \"../size\";"),
    ("node_modules/kit/_size.scss", "$size: 4px;"),
];

struct Bench {
    scratch: Scratch,
    options: CompileOptions,
}

impl Bench {
    fn new(engine: Option<Engine>, packages: &[&str]) -> Self {
        let scratch = Scratch::new(FILES);
        if !packages.is_empty() {
            scratch.install(packages);
        }
        let mut options = CompileOptions::default();
        (options.engine, options.allow_node) = (engine, true);
        Self { scratch, options }
    }

    fn view(&self) -> View {
        Project::new(Disk::open(self.scratch.root()).unwrap()).view()
    }

    fn compile(&self, source: &str) -> Result<Compiled, CompileError> {
        compile(&self.view(), &Input::text("src/app.scss", source), &self.options)
    }
}

fn shown(place: &Place) -> String {
    format!("{}:{}", place.file.file_name().unwrap().display(), place.line)
}

/// Each declaration, with its origin.
fn declarations(compiled: &Compiled) -> Vec<String> {
    let lines = compiled
        .css
        .lines()
        .zip(1..)
        .filter(|(text, _)| text.starts_with(' ') && text.ends_with(';'));
    let place = |line| compiled.lines.origin(line).map(shown).unwrap_or_default();
    lines.map(|(text, line)| format!("{} {}", text.trim(), place(line))).collect()
}

fn loads_and_places(bench: &Bench) {
    let source = r#"@use "sass:meta";
@use "pkg:kit";
@use "mixins";
@use "parts";
@use "plain.min";
@import "old";
.a {
  width: kit.$size;
  @include mixins.pad(1px);
  --raw: "pkg:kit";
  font: { size: 1px; }
  @media print { .gone { top: null; } }
}
@include meta.load-css("../src/" + "old.scss");"#;
    let compiled = bench.compile(source).unwrap();
    let expected = [
        "top: 0; _index.sass:3",
        "left: 2px; _index.sass:4",
        "top: 3px; plain.min.css:3",
        "top: 2px; _old.import.scss:1",
        "width: 4px; app.scss:8",
        "padding: 1px; _mixins.scss:6",
        "--raw: \"pkg:kit\"; app.scss:10",
        "font-size: 1px; app.scss:11",
        "top: 1px; _old.scss:1",
    ];
    assert_eq!(declarations(&compiled), expected);
    assert!(!compiled.css.contains("print") && !compiled.css.contains("/*"), "{}", compiled.css);
    let messages = compiled.messages.iter();
    let said: Vec<_> =
        messages.map(|said| (said.kind, &*said.text, shown(&said.stack[0]))).collect();
    let expected = [
        (MessageKind::Debug, "loaded", "_index.sass:5".to_owned()),
        (MessageKind::Warn, "padding 1px", "_mixins.scss:5".to_owned()),
    ];
    assert_eq!(said, expected);
    assert_eq!((compiled.loaded.len(), Some(compiled.compiler.engine)), (8, bench.options.engine));
}

fn fails_at_the_cause(bench: &Bench) {
    bench.scratch.write("../private/_secret.scss", "a { b: secret; }");
    bench.scratch.write("src/_deep.scss", "a {".repeat(200));
    for (source, code, place) in [
        ("\na { b: $missing; }", "compile_failed", "src/app.scss:2"),
        ("@use 'broken';", "compile_failed", "src/_broken.scss:3"),
        ("\n@use 'absent';", "module_not_found", "src/app.scss:2"),
        ("\n@import 'absent';", "module_not_found", "src/app.scss:2"),
        ("@use '../../private/secret';", "outside_root", "src/app.scss:1"),
        ("@use 'deep';", "too_deep", "src/_deep.scss:1"),
    ] {
        let failure = bench.compile(source).unwrap_err().diagnostic;
        assert_eq!(failure.code, code, "{source}");
        assert!(failure.to_string().starts_with(&format!("{place}: ")), "{source}: {failure}");
    }
    let error = bench.compile("@use 'mixins';\n\na { @include mixins.pad(-1); }").unwrap_err();
    assert_eq!(error.diagnostic.message, "\"too small\"");
    let outermost = match bench.options.engine {
        Some(Engine::Grass) => "_mixins.scss:3",
        _ => "app.scss:3",
    };
    assert_eq!(error.stack.last().map(shown).as_deref(), Some(outermost));
}

fn reads_a_url_anew_in_each_folder(bench: &Bench) {
    for folder in ["left", "right"] {
        bench.scratch.write(&format!("src/{folder}/_all.scss"), "@import 'base';");
        bench.scratch.write(&format!("src/{folder}/_base.scss"), format!("a {{ {folder}: 0; }}"));
    }
    let compiled = bench.compile("@import 'left/all', 'right/all';").unwrap();
    assert_eq!(declarations(&compiled), ["left: 0; _base.scss:1", "right: 0; _base.scss:1"]);
}

fn sees_an_overlay(bench: &Bench) {
    let view = bench.view().with_overlay([
        ("node_modules/kit/_size.scss", "$size: 9px;"),
        ("src/unsaved.scss", "@use 'kit';\na { top: kit.$size; }"),
    ]);
    let compiled = compile(&view, &Input::file("src/unsaved.scss"), &bench.options).unwrap();
    assert_eq!(declarations(&compiled), ["top: 9px; unsaved.scss:2"]);
}

fn builds_the_fixture(bench: &Bench) {
    bench.scratch.copy(&fixture("harbor-ui"), "harbor");
    let input = Input::file("harbor/scss/main.scss");
    let compiled = compile(&bench.view(), &input, &bench.options).unwrap();
    // grass still rounds the channels of a mixed colour.
    let is_compared = |line: &&str| !line.is_empty() && !line.contains("--hb-primary: ");
    let built = bench.scratch.read("harbor/css/harbor.css");
    let [ours, built] =
        [&compiled.css, &built].map(|css| css.lines().filter(is_compared).collect::<Vec<_>>());
    assert_eq!(ours, built);
}

fn check_engine(bench: &Bench) {
    loads_and_places(bench);
    fails_at_the_cause(bench);
    reads_a_url_anew_in_each_folder(bench);
    sees_an_overlay(bench);
    builds_the_fixture(bench);
}

#[test]
fn sasso() {
    check_engine(&Bench::new(Some(Engine::Sasso), &[]));
}

#[test]
fn grass() {
    check_engine(&Bench::new(Some(Engine::Grass), &[]));
}

#[test]
fn a_prelude_and_a_host_file_move_no_line() {
    let mut options = CompileOptions::default();
    options.prelude = Some("$a: 1px;\n@import 'companion';".to_owned());
    let view = View::from(MemoryFiles::default());
    let input = |text: &str| {
        let input = Input::text("App.vue", text).with_syntax(Syntax::Scss).starting_at(10);
        input.with_companion("companion", "$b: 2px;")
    };
    let compiled = compile(&view, &input("a {\n  top: $a + $b;\n}"), &options).unwrap();
    assert_eq!(declarations(&compiled), ["top: 3px; App.vue:11"]);
    let error = compile(&view, &input("\n\na { top: $c; }"), &options).unwrap_err();
    assert_eq!(error.to_string(), "App.vue:12: Undefined variable.");

    options.prelude = Some("@use 'absent';".to_owned());
    let error = compile(&view, &input(""), &options).unwrap_err();
    assert!(error.to_string().contains("additionalData"), "{error}");
}

#[test]
fn a_file_that_is_not_utf8_is_read_with_a_diagnostic() {
    let bench = Bench::new(None, &[]);
    bench.scratch.write("src/_latin.scss", b"// caf\xe9\na { b: c; }");
    let compiled = bench.compile("@use 'latin';").unwrap();
    assert_eq!(declarations(&compiled), ["b: c; _latin.scss:2"]);
    assert_eq!(compiled.diagnostics[0].code, "invalid_encoding");
}

#[test]
fn grass_is_a_last_resort_that_says_so_and_never_passes_a_check() {
    let mut bench = Bench::new(None, &[]);
    let compiled = bench.compile(ONLY_FOR_GRASS).unwrap();
    assert!(compiled.is_last_resort);
    assert_eq!(compiled.diagnostics[0].code, "compiled_with_grass");
    for source in ["a { b: $c; }", "@while true { $a: 1; }"] {
        assert_eq!(bench.compile(source).unwrap_err().compiler.unwrap().engine, Engine::Sasso);
    }
    bench.options.is_check = true;
    assert_eq!(bench.compile(ONLY_FOR_GRASS).unwrap_err().diagnostic.code, "compile_failed");
    bench.scratch.write("node_modules/kit/_lax.scss", ONLY_FOR_GRASS);
    let error = bench.compile("@use 'kit/lax';").unwrap_err();
    assert_eq!(error.diagnostic.file.as_deref(), Some("node_modules/kit/_lax.scss"));
    assert_eq!(error.diagnostics[0].code, "engines_disagree");
}

#[test]
fn a_dart_sass_that_may_not_run_is_a_diagnostic() {
    let mut bench = Bench::new(None, &[]);
    bench.scratch.write("package.json", r#"{"devDependencies": {"sass": "*"}}"#);
    bench.options.allow_node = false;
    let some = |names: &[&str]| Reach::properties(Target::Any, names.iter().copied());
    for (version, reach) in [
        ("2.0.0", Reach::Everything),
        ("1.99.0", Reach::Nothing),
        ("1.80.0", some(&["top"])),
        ("1.60.0", some(&["color", "top"])),
    ] {
        bench
            .scratch
            .write("node_modules/sass/package.json", format!(r#"{{"version": "{version}"}}"#));
        let compiled = bench.compile(DIFFERS_BY_RELEASE).unwrap();
        assert_eq!(compiled.compiler.engine, Engine::Sasso);
        assert_eq!(compiled.diagnostics[0].code, "no_exec");
        assert_eq!(Doubt::of(&compiled.diagnostics[0]).unwrap().reach, &reach, "{version}");
    }
}

const DIFFERS_BY_RELEASE: &str =
    "a {\n  color: mix(#000, #fff);\n  @media print { left: 0; }\n  top: 0;\n}";

#[test]
fn one_member_through_two_global_modules_is_one_and_two_are_ambiguous() {
    let mut bench = Bench::new(None, &[]);
    bench.options.is_check = true;
    let members = "$x: 1px;\n@function f($n) { @return $n; }\n@mixin m($n) { top: $n; }";
    bench.scratch.write("src/_one.scss", members);
    bench.scratch.write("src/_twin.scss", members);
    bench.scratch.write("src/_all.scss", "@forward 'one';");
    let using =
        |other| format!("@use 'one' as *;\n@use '{other}' as *;\na {{ @include m(f($x)); }}");
    let compiled = bench.compile(&using("all")).unwrap();
    assert_eq!(declarations(&compiled), ["top: 1px; _one.scss:3"]);
    assert_eq!((compiled.compiler.engine, compiled.diagnostics), (Engine::Sasso, vec![]));
    assert_eq!(bench.compile(&using("twin")).unwrap_err().diagnostic.line, Some(3));
}

/// `.c` should get `%b`'s rule through `.a`. `copy` is one more statement.
fn chain_of_extends(bench: &Bench, copy: &str) -> Compiled {
    bench.scratch.write("src/_base.scss", "%b { top: 0; }");
    let source = "@use 'sass:meta';\n@use 'base';\n.a { @extend %b; }\n.c { @extend .a; }";
    bench.compile(&format!("{source}\n{copy}")).unwrap()
}

const COPY: &str = "@include meta.load-css('old');";

#[test]
fn a_chain_of_extends_that_sasso_breaks_is_a_diagnostic() {
    let bench = Bench::new(None, &[]);
    let sound = chain_of_extends(&bench, "");
    assert!(sound.css.starts_with(".a, .c {") && sound.diagnostics.is_empty(), "{sound:?}");
    bench.scratch.write("src/_user.scss", "@use 'base';");
    for copy in [COPY, "@import 'user';"] {
        assert_eq!(chain_of_extends(&bench, copy).diagnostics[0].code, "uncertain_extend");
    }
}

/// The line of the error in each of some sources that sasso alone compiles.
fn lenient_errors(bench: &Bench) -> Vec<String> {
    bench.scratch.write("src/_slip.scss", "\n\na { le ft: 0; }");
    [
        "@use 'sass:math'\n$a: 1;",
        "a {\n  top: 0\n  &:hover { top: 1px; } }",
        "$a: 1; /* open",
        "@use 'slip';",
    ]
    .map(|source| shown(&bench.compile(source).unwrap_err().stack[0]))
    .into()
}

#[test]
fn a_syntax_error_that_sasso_lets_through_is_an_error() {
    let bench = Bench::new(None, &[]);
    assert_eq!(lenient_errors(&bench), ["app.scss:2", "app.scss:3", "app.scss:1", "_slip.scss:3"]);
    for newer in ["a { .top: 0; }", "a { top: if(sass(true): 1px; else: 0); }"] {
        assert_eq!(bench.compile(newer).unwrap().compiler.engine, Engine::Sasso);
    }
}

mod needs_node {
    use super::*;

    #[test]
    fn dart_sass_refuses_what_sasso_lets_through() {
        let errors = lenient_errors(&Bench::new(None, &[SASS]));
        assert_eq!(errors[1..], ["app.scss:3", "app.scss:1", "_slip.scss:3"]);
    }

    #[test]
    fn dart_sass_takes_a_chain_of_extends_that_sasso_breaks() {
        let compiled = chain_of_extends(&Bench::new(None, &[SASS]), COPY);
        assert!(
            compiled.css.starts_with(".a, .c {") && compiled.diagnostics.is_empty(),
            "{compiled:?}"
        );
    }

    #[test]
    fn dart_sass() {
        check_engine(&Bench::new(Some(Engine::DartSass), &[SASS]));
    }

    #[test]
    fn an_old_dart_sass_loads_alike_and_goes_first() {
        let mut bench = Bench::new(Some(Engine::DartSass), &["sass@1.54.9"]);
        loads_and_places(&bench);
        bench.options.engine = None;
        let modern = "@use 'sass:color';\na { b: color.channel(red, 'red'); }";
        let expected = ["color: gray; app.scss:2", "top: 0; app.scss:4", "left: 0; app.scss:3"];
        assert_eq!(declarations(&bench.compile(DIFFERS_BY_RELEASE).unwrap()), expected);
        assert_eq!(
            bench.compile(modern).unwrap_err().compiler.unwrap().to_string(),
            "dart-sass 1.54.9"
        );
    }

    #[test]
    fn a_dart_sass_that_has_only_the_legacy_api_decides_too() {
        for release in ["sass@1.32.13", "sass@1.44.0"] {
            let bench = Bench::new(None, &[release]);
            let source = "@use 'mixins';\n@use 'kit';\n@debug 'é';\na {\n  content: 'é';\n  @include mixins.pad(kit.$size);\n}";
            let compiled = bench.compile(source).unwrap();
            let expected = ["content: \"é\"; app.scss:5", "padding: 4px; _mixins.scss:6"];
            assert_eq!(declarations(&compiled), expected, "{release}");
            let said =
                compiled.messages.iter().map(|it| format!("{} {}", it.text, shown(&it.stack[0])));
            assert_eq!(said.collect::<Vec<_>>(), ["é app.scss:3", "padding 4px _mixins.scss:5"]);
            let error = bench.compile("@use 'sass:math';\na { top: math.absent(1); }").unwrap_err();
            assert_eq!(error.to_string(), "src/app.scss:2: Undefined function.");
            assert_eq!(error.compiler.unwrap().engine, Engine::DartSass);
            assert_eq!(
                bench.compile("@use 'absent';").unwrap_err().diagnostic.code,
                "module_not_found"
            );
        }
    }

    #[test]
    fn dart_sass_has_the_last_word_on_what_sasso_may_have_wrong() {
        let bench = Bench::new(None, &[SASS]);
        for (source, engine) in [
            (ONLY_FOR_GRASS, Engine::DartSass),
            ("@error 'no';", Engine::Sasso),
            ("@use 'absent';", Engine::Sasso),
        ] {
            assert_eq!(
                bench.compile(source).unwrap_err().compiler.unwrap().engine,
                engine,
                "{source}"
            );
        }
    }

    #[test]
    fn sasso_gives_the_css_and_the_lines_of_dart_sass() {
        let mut bench = Bench::new(None, &[SASS, "bootstrap@5.3.9", "govuk-frontend@6.6.0"]);
        for source in ["$primary: #639;\n@import 'bootstrap';", "@use 'pkg:govuk-frontend';"] {
            let [ours, theirs] = [Engine::Sasso, Engine::DartSass].map(|engine| {
                bench.options.engine = Some(engine);
                let compiled = bench.compile(source).unwrap();
                let selectors = compiled
                    .css
                    .lines()
                    .filter(|line| line.ends_with(['{', ',']) && !line.contains('@'));
                selectors.map(str::to_owned).chain(declarations(&compiled)).collect::<Vec<_>>()
            });
            assert!(theirs.len() > 1000, "{source}");
            assert_eq!(ours.iter().zip(&theirs).find(|(a, b)| a != b), None, "{source}");
            assert_eq!(ours.len(), theirs.len(), "{source}");
        }
    }

    #[test]
    fn sass_embedded() {
        check_engine(&Bench::new(Some(Engine::DartSass), &["sass-embedded@1.109.0"]));
    }

    /// The table in docs/sass-engines.md.
    #[test]
    #[ignore = "installs and compiles eleven frameworks on three engines"]
    #[expect(clippy::print_stdout, reason = "the table is the result")]
    fn survey() {
        for (package, source) in [
            ("bootstrap@5.3.9", "@import 'bootstrap';"),
            ("bootstrap@4.6.2", "@import 'bootstrap';"),
            ("bulma@1.0.4", "@use 'bulma/sass';"),
            ("bulma@0.9.4", "@import 'bulma/bulma';"),
            ("govuk-frontend@6.6.0", "@use 'pkg:govuk-frontend';"),
            (
                "@angular/material@22.3.2 @angular/cdk@22.3.2",
                "@use '@angular/material' as m; html { @include m.theme((color: m.$azure-palette, density: 0)); }",
            ),
            ("@carbon/styles@1.121.0", "@use '@carbon/styles';"),
            (
                "foundation-sites@6.9.0",
                "@import 'foundation-sites/scss/foundation'; @include foundation-everything;",
            ),
            ("@picocss/pico@2.1.1", "@use '@picocss/pico/scss/pico';"),
            ("@primer/css@22.3.2 @primer/primitives@11.10.0", "@use '@primer/css/index.scss';"),
            ("@uswds/uswds@3.14.0", "@use 'uswds';"),
        ] {
            let mut bench = Bench::new(None, &package.split(' ').chain([SASS]).collect::<Vec<_>>());
            bench.options.resolver.load_paths.push("node_modules/@uswds/uswds/packages".into());
            bench.options.timeout *= 10;
            let [reference, others @ ..] =
                [Engine::DartSass, Engine::Sasso, Engine::Grass].map(|engine| {
                    bench.options.engine = Some(engine);
                    bench.compile(source).map(|compiled| declarations(&compiled))
                });
            let reference = reference.unwrap();
            let verdicts = others.map(|other| match other {
                Ok(other) if other == reference => "equal".to_owned(),
                Ok(other) => {
                    let other: std::collections::HashSet<_> = other.iter().collect();
                    let differing: Vec<_> =
                        reference.iter().filter(|one| !other.contains(one)).collect();
                    format!("{} differ, as {:?}", differing.len(), differing.first())
                }
                Err(error) => format!("refused: {error}"),
            });
            println!("| {package} | {} | {} |", reference.len(), verdicts.join(" | "));
        }
    }
}
