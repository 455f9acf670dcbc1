//! Projects of any size.

use serde_json::{Map, Value, json};
use stylescope_testkit::Scratch;

/// The rules of one component, whose `z-index` is `layer`.
pub(super) fn rules(n: usize, layer: usize) -> String {
    format!(
        ".part{n} {{\n  --part{n}-layer: {layer};\n  z-index: var(--part{n}-layer);\n  display: flex;\n  padding: 2px 6px;\n  border: 1px solid #ccd;\n  color: #223;\n}}
.part{n}:hover, .part{n}:focus {{ color: #05a; outline: 1px dotted; }}
.part{n}.part{n}-wide {{ padding-inline: 2rem; font: 600 1rem/1.4 system-ui; }}
.part{n}:not([hidden]) {{ box-shadow: 0 2px 4px #0003; }}
.part{n} > .part{n}-head {{ margin: 0 0 4px; letter-spacing: 0.02em; }}
.part{n}-list .part{n} {{ flex: 0 1 12rem; border-radius: 3px; }}
.part{n}::after {{ content: \"\"; inset: 0; position: absolute; }}
@media (min-width: 60rem) {{ .part{n} {{ display: grid; }} }}\n"
    )
}

/// One sheet of `count` components.
pub(super) fn sheet(count: usize) -> Scratch {
    Scratch::new(&[("site.css", &(0..count).map(|n| rules(n, n)).collect::<Vec<_>>().concat())])
}

pub(super) fn sheet_name(n: usize) -> String {
    format!("css/{}/part{n}.css", n / 50)
}

/// `count` sheets of one component each.
pub(super) fn sheets(count: usize) -> Scratch {
    let project = Scratch::new(&[]);
    (0..count).for_each(|n| project.write(&sheet_name(n), rules(n, n)));
    project
}

/// `count` DTCG colours in groups of ten. In each group, a token refers to the one before it.
pub(super) fn tokens(count: usize) -> Scratch {
    let token = |group: usize, step: usize| {
        let value =
            if step == 0 { format!("#{group:06x}") } else { format!("{{g{group}.t{}}}", step - 1) };
        (format!("t{step}"), json!({"$type": "color", "$value": value}))
    };
    let groups: Map<_, _> = (0..count / 10)
        .map(|group| (format!("g{group}"), (0..10).map(|step| token(group, step)).collect()))
        .collect();
    Scratch::new(&[("tokens.json", &format!("{:#}", Value::from(groups)))])
}

/// A Sass library of `count` partials with ten documented mixins and variables each, behind one `api.scss`.
pub(super) fn library(count: usize) -> Scratch {
    let project = Scratch::new(&[("package.json", r#"{"name": "kit"}"#)]);
    for n in 0..count {
        let member = |m| {
            format!(
                "$size{m}: {m}px !default;\n\n/// Lays out box {m}.\n@mixin box{m}($gap: $size{m}, $wrap: null) {{\n  gap: $gap;\n  flex-wrap: $wrap;\n}}\n"
            )
        };
        project.write(
            &format!("scss/_part{n}.scss"),
            (0..10).map(member).collect::<Vec<_>>().join("\n"),
        );
    }
    project.write(
        "api.scss",
        (0..count)
            .map(|n| format!("@forward \"scss/part{n}\" as part{n}-*;\n"))
            .collect::<Vec<_>>()
            .concat(),
    );
    project
}

pub(super) fn component_name(n: usize) -> String {
    format!("src/parts/Part{n}.jsx")
}

/// A React application of `count` components in a tree, each with its own sheet.
pub(super) fn application(count: usize) -> Scratch {
    let project = Scratch::new(&[
        ("package.json", r#"{"name": "app"}"#),
        (
            "index.html",
            "<!doctype html><div id=\"root\"></div><script type=\"module\" src=\"/src/main.jsx\"></script>\n",
        ),
        (
            "src/main.jsx",
            "import { createRoot } from \"react-dom/client\";\nimport Part0 from \"./parts/Part0\";\ncreateRoot(document.getElementById(\"root\")).render(<Part0 />);\n",
        ),
    ]);
    for n in 0..count {
        let children = || (4 * n + 1..=4 * n + 4).filter(|&child| child < count);
        let imports = children()
            .map(|child| format!("import Part{child} from \"./Part{child}\";\n"))
            .collect::<Vec<_>>()
            .concat();
        let elements =
            children().map(|child| format!("<Part{child} />")).collect::<Vec<_>>().concat();
        let body = format!(
            "export default function Part{n}() {{\n  return <section className=\"part{n}\">{elements}</section>;\n}}\n"
        );
        project.write(&component_name(n), format!("{imports}import \"./Part{n}.css\";\n\n{body}"));
        project.write(&format!("src/parts/Part{n}.css"), rules(n, n));
    }
    project
}
