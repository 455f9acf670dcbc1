//! Aliases, load paths and `additionalData`.

use std::path::Path;

use stylescope_frontend::{BuildSettings, SassBuild, SassTool};

use crate::project::view;

#[test]
fn literal_aliases_are_read() {
    let configs = [
        "export default { resolve: { alias: { '@': path.resolve(__dirname, 'src') } } }",
        "export default defineConfig(() => ({ resolve: { alias: { '@': '/src' } } }))",
        "const alias = { '@': fileURLToPath(new URL('./src', import.meta.url)) }; export default { resolve: { alias } }",
        r"export default { resolve: { alias: [{ find: /^@\//, replacement: `${process.cwd()}/src/` }] } }",
        "function at(way) { return join(import.meta.dirname, way) } export default { resolve: { alias: { '@': at('src') } } }",
    ];
    let tsconfigs = [
        "//- tsconfig.json\n{ \"compilerOptions\": { \"paths\": { \"@/*\": [\"./src/*\"], }, }, } // so",
        "//- tsconfig.json\n{ \"extends\": \"./config/base\" }\n//- config/base.json\n{ \"compilerOptions\": { \"paths\": { \"@/*\": [\"../src/*\"] } } }",
        "//- tsconfig.json\n{ \"references\": [{ \"path\": \"./app.json\" }] }\n//- app.json\n{ \"compilerOptions\": { \"baseUrl\": \"src\", \"paths\": { \"@/*\": [\"*\"] } } }",
    ];
    let scripts = configs.map(|config| format!("//- vite.config.ts\n{config}"));
    for files in scripts.iter().map(String::as_str).chain(tsconfigs) {
        let view = view(&format!("{files}\n//- src/a.css"));
        let settings = BuildSettings::for_folder(&view, Path::new("src"));
        assert_eq!(settings.expand("@/a.css"), [view.absolute("src/a.css")], "{files}");
        assert!(settings.expand("@scope/a.css").is_empty(), "{files}");
        assert_eq!(settings.diagnostics, []);
    }
}

#[test]
fn sass_options_are_read_for_their_own_syntax() {
    let view = view(
        "//- vite.config.js\nexport default { css: { preprocessorOptions: {
  less: { additionalData: '@a: 1;' },
  scss: { additionalData: ['$a: 1;', '$b: 2;'].join(' '), loadPaths: ['styles'] } } } }",
    );
    let settings = BuildSettings::for_folder(&view, view.root());
    assert_eq!(
        (settings.scss_data.as_deref(), &settings.sass_data),
        (Some("$a: 1; $b: 2;"), &None)
    );
    assert_eq!(settings.load_paths, [view.absolute("styles")]);
}

#[test]
fn a_computed_setting_is_a_diagnostic_until_the_user_gives_it() {
    let view =
        view("//- vite.config.js\nexport default { resolve: {\n alias: { a: '/a', ...more() } } }");
    let mut settings = (*BuildSettings::for_folder(&view, view.root())).clone();
    assert_eq!(settings.aliases.len(), 1);
    assert_eq!(
        (&*settings.diagnostics[0].code, settings.diagnostics[0].line),
        ("unreadable_setting", Some(2))
    );

    settings.override_with([("b".to_owned(), view.absolute("b"))], Vec::new(), None);
    assert_eq!(settings.diagnostics, []);
}

fn with_script(script: &str) -> String {
    format!("//- package.json\n{}", serde_json::json!({"scripts": {"css": script}}))
}

#[test]
fn load_paths_are_read_from_the_sass_command() {
    let cases: [(&str, &[&str]); 8] = [
        ("sass --load-path=a --load-path b -I c -Id in.scss out.css", &["a", "b", "c", "d"]),
        ("rm -rf dist && npx sass -I 'my styles' src:dist | tee -Ilog", &["my styles"]),
        ("mkdir dist; ./node_modules/.bin/sass src:dist -I a; echo -Ib", &["a"]),
        ("cross-env SASS_PATH=b:c sass -I a src:dist", &["a", "b", "c"]),
        ("concurrently \"sass --watch -I a src:dist\" \"serve\"", &["a"]),
        ("node-sass --include-path a in.scss", &["a"]),
        ("rsync -Ia sass dist", &[]),
        ("sass 'unclosed -I a", &[]),
    ];
    for (script, folders) in cases {
        let view = view(&format!("{}\n//- src/a.scss", with_script(script)));
        let expected: Vec<_> = folders.iter().map(|folder| view.absolute(folder)).collect();
        let settings = BuildSettings::for_folder(&view, Path::new("src"));
        assert_eq!(settings.load_paths, expected, "{script}");
    }
}

#[test]
fn the_tools_that_compile_sass_are_known_only_where_all_are() {
    let builds = |files: &str| -> Vec<(SassTool, bool)> {
        let view = view(files);
        let all = SassBuild::all_for(&view, view.root());
        all.iter().map(|build| (build.tool, build.takes_package_scheme)).collect()
    };
    let vite = |options: &str| {
        builds(&format!(
            "//- vite.config.js\nexport default {{ css: {{ preprocessorOptions: {{ scss: {{ {options} }} }} }} }}"
        ))
    };
    assert_eq!(vite(""), [(SassTool::Vite, false)]);
    assert_eq!(vite("importers: [new NodePackageImporter()]"), [(SassTool::Vite, true)]);
    assert_eq!(vite("importers: [ownImporter]"), []);
    assert_eq!(
        builds(&with_script("sass --pkg-importer=node src:dist")),
        [(SassTool::Command, true)]
    );
    let with_gulp = r#"{"scripts": {"css": "sass a:b"}, "devDependencies": {"gulp-sass": "6"}}"#;
    assert_eq!(builds(&format!("//- package.json\n{with_gulp}")), []);
}
