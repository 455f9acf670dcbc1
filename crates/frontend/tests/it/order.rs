//! The sheets of each kind of application, in order.

use crate::project::{application, sheets, view};

#[track_caller]
fn check(files: &str, expected: &[&str]) {
    let view = view(files);
    let application = application(&view);
    assert_eq!(application.diagnostics, []);
    assert_eq!(sheets(&view, &application), expected);
}

#[test]
fn a_page_keeps_its_own_order() {
    check(
        r#"//- index.html
<LINK REL=stylesheet HREF="my%20site.css?v=2">
<!-- <link rel=stylesheet href=off.css> -->
<link rel="alternate stylesheet" href=off.css><template><style>a {}</style></template>
<style>a {}</style><link rel=stylesheet href=/last.css>
//- my site.css
//- off.css
//- public/last.css"#,
        &["my site.css", "index.html:4", "public/last.css"],
    );
}

#[test]
fn vite_puts_its_bundle_at_the_end_of_the_head() {
    check(
        r"//- vite.config.js
//- index.html
<head><link rel=stylesheet href=/src/linked.css><style>a {}</style>
<link rel=stylesheet href=/copied.css></head>
<body><style>b {}</style><script type=module src=/src/main.js></script>
//- src/main.js
import './main.css'
//- src/main.css
//- src/linked.css
//- public/copied.css",
        &["index.html:1", "public/copied.css", "src/linked.css", "src/main.css", "index.html:3"],
    );
}

#[test]
fn lazy_chunks_come_last_and_a_shared_chunk_with_no_script_after_them() {
    check(
        r"//- vite.config.js
//- index.html
<script type=module src=main.js></script>
//- main.js
const open = (name) => import(`./pages/${name}.js`);
import.meta.glob('./parts/*.css', { eager: true });
//- pages/a.js
import './a.css'; import './a2.css'; import '../shared.css';
//- pages/b.js
import '../shared.css'; import './b.css';
//- pages/a.css
//- pages/a2.css
//- pages/b.css
//- parts/one.css
//- shared.css",
        &["parts/one.css", "pages/a.css ?0", "pages/a2.css ?0", "pages/b.css ?1", "shared.css ?2"],
    );
}

#[test]
fn typescript_drops_an_import_that_gives_only_types() {
    check(
        r#"//- package.json
{ "dependencies": { "react-scripts": "5" } }
//- tsconfig.json
{ "compilerOptions": { "baseUrl": "src" } }
//- public/index.html
<link rel=stylesheet href="%PUBLIC_URL%/base.css">
//- public/base.css
//- src/index.tsx
import { Shape } from 'shape'; import { Card } from './card.js';
const shape: Shape = <Card />;
//- src/shape.ts
import './shape.css';
//- src/card.tsx
import styles from './card.module.css'; styles.card;
//- src/shape.css
//- src/base.module.css
//- src/card.module.css
.card { composes: base from './base.module.css' }"#,
        &["public/base.css", "src/base.module.css Module", "src/card.module.css Module"],
    );
}

#[test]
fn next_starts_at_its_root_layout() {
    check(
        r"//- next.config.mjs
//- src/app/layout.tsx
import './globals.css';
//- src/app/blog/page.tsx
import './blog.css';
//- src/app/blog/unused.tsx
import '../../unused.css';
//- src/app/globals.css
//- src/app/blog/blog.css
//- src/unused.css",
        &["src/app/globals.css", "src/app/blog/blog.css"],
    );
    check(
        "//- next.config.js\n//- pages/_app.js\nimport '../a.css'\n//- pages/about.js\nimport '../b.css'\n//- a.css\n//- b.css",
        &["a.css", "b.css"],
    );
}

#[test]
fn nuxt_loads_its_listed_sheets_and_the_components_that_are_named() {
    check(
        r"//- nuxt.config.ts
export default defineNuxtConfig({ css: ['~/assets/main.css'] })
//- app/app.vue
<script setup>import { useHead } from '#imports'</script><style>a {}</style><template><Tile /></template>
//- app/components/Unused.vue
<style>a {}</style>
//- app/components/Tile.vue
<style scoped>a {}</style>
//- app/assets/main.css",
        &["app/assets/main.css", "app/components/Tile.vue:1 Vue", "app/app.vue:1"],
    );
}

#[test]
fn svelte_kit_starts_at_its_page_and_root_layout() {
    check(
        r#"//- package.json
{ "devDependencies": { "@sveltejs/kit": "2" } }
//- svelte.config.js
//- src/app.html
<link rel="stylesheet" href="%sveltekit.assets%/fonts.css">
//- static/fonts.css
//- src/routes/+layout.svelte
<style>a {}</style>
<script>import { page } from '$app/state'; import '$lib/app.css';</script>
//- src/routes/+page.svelte
<style>a {}</style>
//- src/lib/app.css"#,
        &[
            "static/fonts.css",
            "src/lib/app.css",
            "src/routes/+layout.svelte:1 Svelte",
            "src/routes/+page.svelte:1 Svelte",
        ],
    );
}

#[test]
fn astro_starts_at_its_home_page() {
    check(
        r"//- astro.config.mjs
//- src/pages/about.astro
<style is:global>a {}</style>
//- src/pages/index.astro
---
import Layout from '../Layout.astro';
---
<Layout>{[1].map((n) => n < 2 && <p>it's {n}</p>)}</Layout>
<style>p {}</style>
//- src/Layout.astro
---
import './site.css';
---
<slot /><style is:global>a {}</style>
//- src/site.css",
        &["src/site.css", "src/Layout.astro:4", "src/pages/index.astro:5 Astro"],
    );
}

#[test]
fn a_router_starts_at_its_root_and_links_a_sheet_by_its_url() {
    check(
        r#"//- package.json
{ "devDependencies": { "@react-router/dev": "7" } }
//- app/root.tsx
import linked from './linked.css?url'; import './app.css';
export const links = () => [{ rel: 'stylesheet', href: linked }];
//- app/routes/home.tsx
import './home.css';
//- app/app.css
//- app/linked.css
//- app/routes/home.css"#,
        &["app/app.css ?0", "app/routes/home.css ?1", "app/linked.css ?2"],
    );
}

#[test]
fn plugins_name_inputs_and_import_components() {
    check(
        r#"//- package.json
{ "devDependencies": { "unplugin-vue-components": "28" } }
//- vite.config.js
export default { plugins: [laravel({ input: ['src/app.css', 'src/App.vue'] })] }
//- src/App.vue
<template><Tile /></template>
//- src/app.css
//- src/components/Tile.vue
<style>a {}</style>"#,
        &["src/app.css", "src/components/Tile.vue:1"],
    );
}

#[test]
fn a_computed_link_leads_to_the_one_sheet_with_that_path() {
    check(
        r#"//- index.html
<head><link rel="stylesheet" href="{% static "shop/z.css" %}">
<link rel="stylesheet" href="{{ '/assets/a.css' | relative_url }}"></head>
//- shop/static/shop/z.css
//- other/z.css
//- assets/a.scss"#,
        &["shop/static/shop/z.css", "assets/a.scss"],
    );
}

#[test]
fn a_link_of_nuxts_head_has_no_known_place() {
    check(
        "//- nuxt.config.ts
export default { css: ['~/b.css'], app: { head: { link: [{ rel: 'stylesheet', href: '/a.css' }] } } }
//- b.css\n//- public/a.css",
        &["b.css ?0", "public/a.css ?1"],
    );
}

#[test]
fn angular_adds_component_styles_after_the_global_ones() {
    check(
        r#"//- angular.json
{ "projects": { "web": { "architect": { "build": { "options": {
  "browser": "src/main.ts", "styles": ["src/styles.scss", { "input": "src/later.css", "inject": false }]
} } } } } }
//- src/styles.scss
//- src/main.ts
import { Knob } from 'knobs';
@Component({ selector: 'app-root', imports: [Knob], styleUrl: 'root.scss', styles: `a {}` })
class Root {}
//- src/root.scss
//- node_modules/knobs/package.json
{ "module": "knobs.mjs", "peerDependencies": { "@angular/core": "*" } }
//- node_modules/knobs/knobs.mjs
i0.ɵɵngDeclareComponent({ minVersion: "14", styles: [".knob{}\n"], encapsulation: i0.ViewEncapsulation.None });
i0.ɵɵngDeclareClassMetadata({ decorators: [{ args: [{ styles: [".knob{}\n"] }] }] });"#,
        &[
            "src/styles.scss",
            "node_modules/knobs/knobs.mjs:1 ?0",
            "src/main.ts:2 Angular ?1",
            "src/root.scss Angular ?1",
        ],
    );
}

#[test]
fn a_package_is_followed_where_it_imports_styles() {
    check(
        r#"//- vite.config.js
//- index.html
<script type=module>import { Dial } from 'dials'; import 'dials/skin/dark';</script>
//- node_modules/dials/package.json
{ "exports": { ".": { "import": "./dial.js" }, "./skin/*": { "style": "./skins/*.css" } } }
//- node_modules/dials/dial.js
import './dial.css'; import 'optional-peer';
//- node_modules/dials/dial.css
//- node_modules/dials/skins/dark.css"#,
        &["node_modules/dials/dial.css", "node_modules/dials/skins/dark.css"],
    );
}

#[test]
fn values_are_put_into_a_module_line_for_line() {
    let view = view(
        "//- index.html\n<script type=module>import './a.module.css'</script>
//- a.module.css\n@value wide, gap as top from './b.module.css';\n@media wide { .top { top: top } }
//- b.module.css\n@value unit: 4px;\n@value gap: calc(unit * 2);\n@value wide: (width > 9em);",
    );
    let text = application(&view).sheets[1].sheet.embedded.clone().unwrap().text;
    assert_eq!(text.lines().nth(1), Some("@media (width > 9em) { .top { top: calc(4px * 2) } }"));
}

#[test]
fn an_import_in_a_template_is_followed() {
    check(
        "//- vite.config.js\n//- index.html\n<script type=module src=App.svelte></script>
//- App.svelte\n{#await import('./Late.svelte') then late}<late.default />{/await}
//- Late.svelte\n<style>a {}</style>",
        &["Late.svelte:1 Svelte ?0"],
    );
}
