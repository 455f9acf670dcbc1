//! Holding what `at` vouches for against what Chromium computes.

use std::process::Command;

use serde_json::{Value, json};
use stylescope_testkit::{Scratch, chromium};

use crate::binary::serve;

const PROPERTIES: [&str; 8] = [
    "color",
    "display",
    "font-size",
    "font-weight",
    "line-height",
    "margin-top",
    "padding-left",
    "background-color",
];

/// Gives the computed values of each element that the page has, in its shadow trees too.
const READ: &str = "
    const frame = document.body.appendChild(document.createElement('iframe'));
    await new Promise((loaded) => Object.assign(frame, { onload: loaded, src: input.page, width: 1000 }));
    await new Promise((done) => setTimeout(done, 5000));
    const within = (root) => [...root.querySelectorAll('*')].flatMap((it) => [it, ...(it.shadowRoot ? within(it.shadowRoot) : [])]);
    const all = within(frame.contentDocument);
    return input.ids.map((id) => {
      const values = all.find((it) => it.id === id)?.computedStyleMap();
      return values && Object.fromEntries(input.properties.map((name) => [name, String(values.get(name))]));
    });";

/// Each `id` that the templates in a folder write, with its file, line and column.
#[expect(clippy::disallowed_methods, reason = "it lists the fixture")]
fn places(project: &Scratch, folder: &str) -> Vec<(String, String)> {
    let mut places = Vec::new();
    for file in std::fs::read_dir(project.path(folder)).unwrap().map(Result::unwrap) {
        let name = format!("{folder}/{}", file.file_name().display());
        let text = if file.path().is_file() { project.read(&name) } else { continue };
        for (line, number) in text.lines().zip(1..) {
            for (at, _) in line.match_indices(" id=\"") {
                let (id, tag) = (line[at + 5..].split('"').next().unwrap(), line[..at].rfind('<'));
                places
                    .extend(tag.map(|tag| (id.to_owned(), format!("{name}:{number}:{}", tag + 1))));
            }
        }
    }
    places
}

/// Checks the elements of a `folder` of templates against the page that `build` makes and names.
/// At least a `percentage` of their values must be vouched for.
pub(crate) fn check_page(
    project: &Scratch,
    folder: &str,
    percentage: usize,
    build: impl FnOnce() -> &'static str,
) {
    let (ids, lines): (Vec<String>, Vec<String>) = places(project, folder).into_iter().unzip();
    let mut server = serve(project, &[]);
    let ask = |at| {
        server.call("resolve_styles", json!({"at": at, "properties": PROPERTIES, "environment": {"width": 1000, "state": []}}))
    };
    let answers: Vec<Value> = lines.iter().map(ask).collect();

    let page = format!("file://{}", project.path(build()).display());
    let seen =
        chromium::evaluate(READ, &json!({"page": page, "ids": ids, "properties": PROPERTIES}));
    let (mut vouched, mut reserved) = (0, Vec::new());
    for ((answer, seen), id) in answers.iter().zip(seen.as_array().unwrap()).zip(&ids) {
        for (name, value) in seen.as_object().into_iter().flatten() {
            let own = &answer["properties"][name];
            if [&own["conditional"], &own["doubt"], &answer["computedIf"][name]]
                .iter()
                .all(|it| it.is_null())
            {
                assert_eq!(answer["computed"][name], *value, "{name} of #{id}: {answer}");
                vouched += 1;
            } else {
                reserved.push(format!("{name} of #{id}"));
            }
        }
    }
    assert!(
        vouched * 100 > (vouched + reserved.len()) * percentage,
        "only {vouched} are vouched for, and not {reserved:?}"
    );
}

/// The same for an application that Vite builds from `src`.
pub(crate) fn check_vite_build(project: &Scratch, percentage: usize) {
    check_page(project, "src", percentage, || {
        let vite = ["node_modules/vite/bin/vite.js", "build", "--base", "./"];
        let built = Command::new("node").args(vite).current_dir(project.root()).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        "dist/index.html"
    });
}
