//! The files of a planned application, as one framework wants them.

use super::framework::Framework;
use super::plan::{Load, Plan, Role, SheetKind};

pub(super) struct Sources<'a> {
    pub(super) plan: &'a Plan,
    pub(super) framework: Framework,
}

/// The pieces of one part's file.
#[derive(Default)]
struct Pieces {
    script: Vec<String>,
    markup: Vec<String>,
    block: Option<String>,
}

/// The custom property that two sheets contest. Each sets it to its own number.
pub(super) fn contested(one: usize, other: usize) -> String {
    format!("--c{}-{}", one.min(other), one.max(other))
}

impl Sources<'_> {
    pub(super) fn all(&self) -> Vec<(String, String)> {
        let setup = self.framework.setup().iter().map(|&(name, text)| (name.into(), text.into()));
        let parts = (0..self.plan.parts.len()).map(|part| (self.file(part), self.text(part)));
        let sheets = (0..self.plan.sheets.len())
            .filter(|&sheet| self.kind(sheet) != SheetKind::Block)
            .map(|sheet| (self.sheet_file(sheet), self.css(sheet)));
        setup.chain(parts).chain(sheets).chain(self.vite_scripts()).collect()
    }

    pub(super) fn file(&self, part: usize) -> String {
        use Framework::{Astro, Next, NextPages, NextWebpack, Nuxt, SvelteKit, Vite};
        let folder =
            |section: Option<usize>| section.map(|it| format!("s{it}/")).unwrap_or_default();
        match (self.framework, self.plan.parts[part].role) {
            (Next | NextWebpack, Role::RootLayout) => "app/layout.js".into(),
            (Next | NextWebpack, Role::Section) => format!("app/s{part}/layout.js"),
            (Next | NextWebpack, Role::Page(section)) => {
                format!("app/{}p{part}/page.js", folder(section))
            }
            (NextPages, Role::RootLayout) => "pages/_app.js".into(),
            (NextPages, Role::Page(section)) => format!("pages/{}p{part}.js", folder(section)),
            (Next | NextWebpack | NextPages, _) => format!("parts/Part{part}.js"),
            (Nuxt, Role::RootLayout) => "app/app.vue".into(),
            (Nuxt, Role::Section) => format!("app/layouts/s{part}.vue"),
            (Nuxt, Role::Page(section)) => format!("app/pages/{}p{part}.vue", folder(section)),
            (Nuxt, _) => format!("app/components/Part{part}.vue"),
            (SvelteKit, Role::RootLayout) => "src/routes/+layout.svelte".into(),
            (SvelteKit, Role::Section) => format!("src/routes/s{part}/+layout.svelte"),
            (SvelteKit, Role::Page(section)) => {
                format!("src/routes/{}p{part}/+page.svelte", folder(section))
            }
            (SvelteKit, _) => format!("src/parts/Part{part}.svelte"),
            (Astro, Role::Page(section)) => format!("src/pages/{}p{part}.astro", folder(section)),
            (Astro, _) => format!("src/parts/Part{part}.astro"),
            (Vite, _) => format!("src/parts/Part{part}.vue"),
        }
    }

    /// The `entry` that names a page, and its address on the built site.
    pub(super) fn address(&self, page: usize, section: Option<usize>) -> (String, String) {
        if self.framework == Framework::Vite {
            let html = if self.is_other_entry(page) { "other.html" } else { "index.html" };
            return (html.into(), format!("/{html}?{page}"));
        }
        let folder = section.map(|it| format!("/s{it}")).unwrap_or_default();
        (self.file(page), format!("{folder}/p{page}"))
    }

    /// Whether Vite's second HTML entry imports the page. The first has the others behind `import()`.
    fn is_other_entry(&self, page: usize) -> bool {
        page + 1 == self.plan.parts.len()
    }

    fn vite_scripts(&self) -> Vec<(String, String)> {
        if self.framework != Framework::Vite {
            return Vec::new();
        }
        let start = format!(
            "import {{ createApp, h }} from 'vue';\nimport Root from './parts/Part{}.vue';\n",
            self.plan.root
        );
        let mount = "createApp(() => h(Root, () => h(Page))).mount('#app')";
        let last = self.plan.parts.len() - 1;
        let lazy = self.plan.pages().filter(|(page, _)| !self.is_other_entry(*page));
        let routes: Vec<String> = lazy
            .map(|(page, _)| format!("'?{page}': () => import('./parts/Part{page}.vue')"))
            .collect();
        vec![
            (
                "src/main.js".into(),
                format!(
                    "{start}({{ {} }})[location.search]().then(({{ default: Page }}) => {mount});\n",
                    routes.join(",\n")
                ),
            ),
            (
                "src/other.js".into(),
                format!("{start}import Page from './parts/Part{last}.vue';\n{mount};\n"),
            ),
        ]
    }

    /// Next has no blocks, and its pages router takes global sheets only in `_app`.
    fn kind(&self, sheet: usize) -> SheetKind {
        let loads_it = |part: usize| self.plan.parts[part].loads.contains(&Load::Sheet(sheet));
        let is_the_roots =
            (0..self.plan.parts.len()).all(|part| loads_it(part) == (part == self.plan.root));
        match (self.framework, self.plan.sheets[sheet]) {
            (Framework::NextPages, _) if !is_the_roots => SheetKind::Module,
            (framework, SheetKind::Block) if framework.is_next() => SheetKind::Module,
            (_, kind) => kind,
        }
    }

    fn sheet_file(&self, sheet: usize) -> String {
        let ending = if self.kind(sheet) == SheetKind::Module { "module.css" } else { "css" };
        format!("styles/s{sheet}.{ending}")
    }

    /// One rule for `.probe`, with the same specificity in every sheet.
    fn css(&self, sheet: usize) -> String {
        let selector = match (self.kind(sheet), self.framework) {
            (SheetKind::Module, _) => ":global(.probe):where(:not(.own))",
            (SheetKind::Block, Framework::SvelteKit) => ":global(.probe)",
            _ => ".probe",
        };
        let declarations: Vec<String> = (0..self.plan.sheets.len())
            .map(|other| format!("{}: {sheet};", contested(sheet, other)))
            .collect();
        format!("{selector} {{ {} }}\n", declarations.join(" "))
    }

    fn pieces(&self, part: usize) -> Pieces {
        let up = "../".repeat(self.file(part).matches('/').count());
        let url = |other: usize| format!("'{up}{}'", self.file(other));
        let is_auto_imported =
            self.framework == Framework::Nuxt && !self.plan.parts[part].is_variant;
        let mut pieces = Pieces::default();
        let wrappers = self.wrappers(part);
        pieces
            .script
            .extend(wrappers.iter().map(|&it| format!("import Part{it} from {};", url(it))));
        for load in &self.plan.parts[part].loads {
            match *load {
                Load::Sheet(sheet) => self.add_sheet(sheet, &up, &mut pieces),
                Load::Part(other) => {
                    pieces.script.extend(
                        (!is_auto_imported)
                            .then(|| format!("import Part{other} from {};", url(other))),
                    );
                    pieces.markup.push(format!("<Part{other} />"));
                }
                Load::Lazy(other) if is_auto_imported => {
                    pieces.markup.push(format!("<LazyPart{other} />"));
                }
                Load::Lazy(other) => self.add_lazy(&url(other), &mut pieces),
            }
        }
        pieces.markup.push(format!("<i id=\"part{part}\"></i>{}", self.slot(part)));
        for wrapper in wrappers.iter().rev() {
            pieces.markup.insert(0, format!("<Part{wrapper}>"));
            pieces.markup.push(format!("</Part{wrapper}>"));
        }
        pieces
    }

    /// The layouts that a page imports itself, where its framework does not add them.
    fn wrappers(&self, part: usize) -> Vec<usize> {
        match (self.framework, self.plan.parts[part].role) {
            (Framework::Astro, Role::Page(section)) => {
                [self.plan.root].into_iter().chain(section).collect()
            }
            (Framework::Vite | Framework::NextPages, Role::Page(section)) => {
                Vec::from_iter(section)
            }
            _ => Vec::new(),
        }
    }

    fn slot(&self, part: usize) -> &'static str {
        match (self.framework, self.plan.parts[part].role) {
            (Framework::Nuxt, Role::RootLayout) => "<NuxtLayout><NuxtPage /></NuxtLayout>",
            (Framework::NextPages, Role::RootLayout) => "<Component />",
            (_, Role::Page(_) | Role::Component | Role::LazyComponent) => "",
            (Framework::SvelteKit, _) => "{@render children()}",
            (framework, _) if framework.is_next() => "{children}",
            _ => "<slot />",
        }
    }

    fn add_sheet(&self, sheet: usize, up: &str, pieces: &mut Pieces) {
        let url = format!("'{up}{}'", self.sheet_file(sheet));
        match self.kind(sheet) {
            SheetKind::Block => pieces.block = Some(self.css(sheet)),
            SheetKind::File => pieces.script.push(format!("import {url};")),
            SheetKind::Module => {
                pieces.script.push(format!("import s{sheet} from {url};"));
                pieces.markup.push(match self.framework {
                    Framework::Vite | Framework::Nuxt => format!("<b :class=\"s{sheet}.own\"></b>"),
                    Framework::SvelteKit | Framework::Astro => {
                        format!("<b class={{s{sheet}.own}}></b>")
                    }
                    _ => format!("<b className={{s{sheet}.own}}></b>"),
                });
            }
        }
    }

    fn add_lazy(&self, url: &str, pieces: &mut Pieces) {
        if self.framework == Framework::SvelteKit {
            return pieces
                .markup
                .push(format!("{{#await import({url}) then lazy}}<lazy.default />{{/await}}"));
        }
        pieces.script.push(if self.framework.is_next() {
            format!("import dynamic from 'next/dynamic';\nconst Later = dynamic(() => import({url}));")
        } else {
            format!("import {{ defineAsyncComponent }} from 'vue';\nconst Later = defineAsyncComponent(() => import({url}));")
        });
        pieces.markup.push("<Later />".into());
    }

    fn text(&self, part: usize) -> String {
        let Pieces { script, markup, block } = self.pieces(part);
        let (script, markup) = (script.join("\n"), format!("<div>{}</div>", markup.concat()));
        let role = self.plan.parts[part].role;
        let style = |attributes: &str| {
            block
                .as_ref()
                .map(|css| format!("<style{attributes}>\n{css}</style>\n"))
                .unwrap_or_default()
        };
        let document = |markup: String| match role {
            Role::RootLayout if self.framework != Framework::NextPages => {
                format!("<html><head></head><body>{markup}</body></html>")
            }
            _ => markup,
        };
        match self.framework {
            Framework::Vite | Framework::Nuxt => {
                let layout = match (self.framework, role) {
                    (Framework::Nuxt, Role::Page(Some(section))) => {
                        format!("definePageMeta({{ layout: 's{section}' }});")
                    }
                    _ => "const nothing = 0;".to_owned(),
                };
                format!(
                    "<script setup>\n{script}\n{layout}\n</script>\n<template>{markup}</template>\n{}",
                    style("")
                )
            }
            Framework::SvelteKit => format!(
                "<script>\n{script}\nlet {{ children }} = $props();\n</script>\n{markup}\n{}",
                style("")
            ),
            Framework::Astro => {
                format!("---\n{script}\n---\n{}\n{}", document(markup), style(" is:global"))
            }
            Framework::Next | Framework::NextWebpack | Framework::NextPages => {
                let is_client = self.plan.parts[part].is_variant
                    && role != Role::RootLayout
                    && self.framework != Framework::NextPages;
                let directive = if is_client { "'use client';\n" } else { "" };
                format!(
                    "{directive}{script}\nexport default function Part({{ children, Component }}) {{\n  return {};\n}}\n",
                    document(markup)
                )
            }
        }
    }
}
