//! An answer depends on the files and the question, and not on the questions before it.

use std::path::Path;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serialize;
use serde_json::{Value, from_value, json};
use stylescope_analysis::{Analysis, Error, Files, MemoryFiles, Options, Snapshot};
use stylescope_project::{Entry, Kind, ReadErrorKind, Text};

/// Each file, and the texts that it takes. With `None` it is deleted.
const FILES: [(&str, &[Option<&str>]); 9] = [
    (
        "index.html",
        &[
            Some("<script type=module src=/main.jsx></script>"),
            Some("<link rel=stylesheet href=a.css>"),
            None,
        ],
    ),
    (
        "main.jsx",
        &[
            Some("import './a.css'; import './b.scss'; import Card from './Card'; <Card />;"),
            Some("import './b.scss'; import './a.css'; import('./Card'); import 'kit/kit.css';"),
            Some("import './a.css'; root.style.setProperty('--ink', x); const = ;"),
        ],
    ),
    (
        "Card.jsx",
        &[
            Some(
                "import s from './Card.module.css'; export default () => <p className={`note ${s.title}`} />;",
            ),
            Some("export default () => <p className='note' style={{ color: 'var(--ink)' }} />;"),
            None,
        ],
    ),
    (
        "Card.module.css",
        &[Some(".title { color: teal }"), Some(".title { composes: note from global }")],
    ),
    (
        "a.css",
        &[
            Some(
                ":root { --ink: #111; --on-ink: #fff } .dark { --ink: #eee } .note { color: var(--ink) }",
            ),
            Some(
                "@import 'lost.css'; :root { --ink: #777 } .note { color: var(--ink); background: #fff }",
            ),
            Some(".note { color: red"),
        ],
    ),
    (
        "b.scss",
        &[
            Some("@use 'gaps'; .note { margin: gaps.$gap }"),
            Some("@use 'gaps' with ($gap: 2px); .note { color: blue }"),
            Some(".note { margin: $lost }"),
        ],
    ),
    (
        "_gaps.scss",
        &[Some("$gap: 1px !default; @mixin pad { padding: $gap }"), Some("$gap: 3px !default;")],
    ),
    (
        "tokens.json",
        &[
            Some(r##"{"ink": {"$type": "color", "$value": "#111"}}"##),
            Some(r#"{"ink": {"$value": "{lost}"}}"#),
            None,
        ],
    ),
    ("stylescope.toml", &[None, Some("[doubts]\naccept = ['b.scss']")]),
];

type Question = fn(&Snapshot) -> Value;

macro_rules! ask {
    ($method:ident, $arguments:tt) => {
        |snapshot| answer(snapshot.$method(&from_value(json!($arguments)).unwrap()))
    };
}

const QUESTIONS: [Question; 16] = [
    ask!(resolve_styles, {"selector": ".note"}),
    ask!(resolve_styles, {"selector": ".title", "file": "Card.jsx"}),
    ask!(resolve_styles, {"selector": ".note", "files": ["a.css", "b.scss"], "environment": {"theme": "dark"}}),
    ask!(trace_property, {"property": "color"}),
    ask!(impact_preview, {"selector": ":root", "property": "--ink"}),
    ask!(style_manifest, {}),
    ask!(find_usages, {"name": ".note"}),
    ask!(list_mixins, {}),
    ask!(get_variable, {"name": "$gap"}),
    ask!(check_scss, {"source": "@use 'gaps'; a { @include gaps.pad }"}),
    ask!(list_tokens, {}),
    ask!(get_token, {"name": "--ink"}),
    ask!(check_contrast, {"theme": "*"}),
    ask!(validate_theme, {}),
    ask!(diff_theme, {"set": {"--ink": "#999"}}),
    ask!(diff_theme, {"files": {"a.css": ":root { --ink: red }"}}),
];

fn answer(result: Result<impl Serialize, Error>) -> Value {
    result.map_or_else(|error| json!({ "error": error }), |found| json!(found))
}

/// Files that a test edits while a project is open.
#[derive(Clone, Default)]
struct Edited(Arc<Mutex<MemoryFiles>>);

impl Files for Edited {
    fn root(&self) -> &Path {
        Path::new("/")
    }

    fn read(&self, path: &Path) -> Result<Text, ReadErrorKind> {
        self.0.lock().unwrap().read(path)
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        self.0.lock().unwrap().kind(path)
    }

    fn list(&self, folder: &Path) -> Result<Arc<[Entry]>, ReadErrorKind> {
        self.0.lock().unwrap().list(folder)
    }
}

fn files(choices: &[usize; FILES.len()]) -> MemoryFiles {
    let chosen = FILES
        .iter()
        .zip(choices)
        .filter_map(|((path, texts), at)| Some((path, texts[at % texts.len()]?)));
    chosen.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(12), failure_persistence: None, cases: ProptestConfig::default().cases / 8, ..ProptestConfig::default() })]

    #[test]
    fn an_open_project_answers_as_a_fresh_one(
        steps in prop::collection::vec((prop::option::of((0..FILES.len(), 0..6_usize)), 0..QUESTIONS.len()), 1..24),
    ) {
        let (edited, mut choices) = (Edited::default(), [0; FILES.len()]);
        let open = Analysis::new(edited.clone(), Options::default());
        for (edit, question) in steps {
            if let Some((file, text)) = edit {
                choices[file] = text;
            }
            *edited.0.lock().unwrap() = files(&choices);
            let found = QUESTIONS[question](&open.snapshot());
            let fresh = Analysis::new(files(&choices), Options::default());
            // The last good values of a broken source are the one thing that is remembered.
            if found["stale"] != true {
                prop_assert_eq!(found, QUESTIONS[question](&fresh.snapshot()));
            }
        }
    }
}
