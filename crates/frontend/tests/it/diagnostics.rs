//! What cannot be followed, what is not modelled, and the variables that scripts set.

use stylescope_frontend::Source;

use crate::project::{application, sheets, view};

#[test]
fn each_fault_has_its_line_and_the_rest_still_loads() {
    let view = view(
        r#"//- package.json
{ "dependencies": { "styled-components": "6" } }
//- index.html
<link rel=stylesheet href="https://cdn.example/kit.css">
<script type=module src=main.js></script>
//- main.js
import styled from 'styled-components';
import './stlye.css';
import './old.less'; import './broken.js'; import './Open.vue'; import './style.css';
//- broken.js

const = 1;
//- Open.vue
<template>
  <div>
</template>
<style>a {}</style>
//- old.less
//- style.css"#,
    );
    let application = application(&view);
    let places =
        application.diagnostics.iter().map(|it| (&*it.code, it.file.as_deref().unwrap(), it.line));
    assert_eq!(
        places.collect::<Vec<_>>(),
        [
            ("not_installed", "package.json", None),
            ("not_modelled", "index.html", Some(1)),
            ("unresolved_import", "main.js", Some(2)),
            ("syntax_error", "broken.js", Some(2)),
            ("syntax_error", "Open.vue", Some(2)),
        ]
    );
    assert_eq!(application.diagnostics[2].suggestions[0], "style.css");
    assert_eq!(sheets(&view, &application), ["old.less", "Open.vue:4", "style.css"]);
}

#[test]
fn a_variable_that_is_set_at_run_time_is_named() {
    let cases = [
        ("a.js", "const NAME = '--x'; root.style.setProperty(NAME, 1)", "--x"),
        ("a.js", "el.style.setProperty(`--x-${n}`, 1)", "--x-*"),
        ("a.tsx", "<p style={{ ['--x' as string]: 1, color: 'var(--y)' }} />", "--x"),
        ("a.jsx", "<style>{`.a { --x-${k}: ${v}; }`}</style>", "--x-*"),
        ("a.vue", "<template><p :style=\"{ '--x': n }\" /></template>", "--x"),
        ("a.vue", "<style>p { top: v-bind('at.y') }</style>", "--v-bind-at-y"),
        ("a.svelte", "<p style:--x={n}></p>", "--x"),
        ("a.astro", "<style define:vars={{ x }}></style>", "--x"),
        ("a.html", "<p [style.--x.px]=\"n\" style=\"--y: 1\">", "--x"),
    ];
    for (file, text, name) in cases {
        let view = view(&format!("//- {file}\n\n{text}"));
        let source = Source::read(&view, &view.absolute(file));
        let writes: Vec<_> =
            source.variable_writes.iter().map(|it| (&*it.name, it.diagnostic.line)).collect();
        assert_eq!(writes, [(name, Some(2))], "{text}");
        assert_eq!(source.diagnostics, [], "{text}");

        let set = name.replace('*', "wide");
        assert!(source.variable_writes[0].warning_for(&set).unwrap().message.contains(&set));
        assert_eq!(source.variable_writes[0].warning_for("--y"), None);
    }
}

#[test]
fn deep_nesting_is_read_or_refused() {
    let chains =
        ["(", "[", "!", "a + ", "a ? b : ", "() => ", "<a>, ", "if (a); else ", "new ", "`${"];
    for (chain, times) in chains.iter().flat_map(|chain| [(chain, 3_000), (chain, 200_000)]) {
        let view = view(&format!("//- a.jsx\n{}a", chain.repeat(times)));
        let source = Source::read(&view, &view.absolute("a.jsx"));
        assert_eq!(
            source.diagnostics.iter().any(|it| it.code == "too_deep"),
            times > 3_000,
            "{chain}"
        );
    }
    // The commas, semicolons and braces in these end no clause.
    let disguised = [
        "a + /* ; */",
        "a + // b, c\n",
        "`,` + ",
        "/,/ + ",
        r#""\",\"" + "#,
        "function () {}\n|| ",
        "if (a) {}\n// b\nelse ",
        "[/* ] */",
        "a.b(1, 2).",
    ];
    for chain in disguised {
        let view = view(&format!("//- a.js\n{}a", chain.repeat(100_000)));
        let source = Source::read(&view, &view.absolute("a.js"));
        assert_eq!(source.diagnostics[0].code, "too_deep", "{chain}");
    }
    let view = view(&format!("//- a.vue\n{}", "<div>".repeat(200)));
    assert_eq!(Source::read(&view, &view.absolute("a.vue")).diagnostics[0].code, "too_deep");
}

#[test]
fn what_a_server_or_a_plugin_adds_is_named() {
    for (files, place) in [
        ("//- index.html\n<html>\n{% include 'head.html' %}", ("index.html", Some(2))),
        (
            "//- nuxt.config.js\nexport default {\nextends: ['./base'] }",
            ("nuxt.config.js", Some(2)),
        ),
        (
            "//- nuxt.config.js\n//- package.json\n{ \"dependencies\": { \"@nuxtjs/tailwindcss\": \"6\" } }",
            ("package.json", None),
        ),
    ] {
        let diagnostics = application(&view(files)).diagnostics;
        let [only] = &*diagnostics else { panic!("{diagnostics:?}") };
        assert_eq!(only.code, "not_modelled");
        assert_eq!((only.file.as_deref().unwrap(), only.line), place);
    }
}

#[test]
fn a_font_loader_sets_its_variable() {
    let view =
        view("//- a.js\nimport { Inter } from 'next/font/google';\nInter({ variable: '--sans' });");
    assert!(
        Source::read(&view, &view.absolute("a.js")).variable_writes[0]
            .warning_for("--sans")
            .is_some()
    );
}
