//! Where names are used, by the project and by its packages.

use stylescope_model::names::lines_of_name;

use crate::project::application;

/// Checks the lines that use a name, and the codes of the doubts on that list.
#[track_caller]
fn check(files: &str, name: &str, uses: &str, codes: &str) {
    let context = application(files);
    let search = lines_of_name(&context, name).unwrap();
    let lines: Vec<String> =
        search.uses.iter().map(|it| format!("{}:{}", it.file, it.line)).collect();
    let found: Vec<&str> = search.diagnostics.iter().map(|it| it.code.as_str()).collect();
    assert_eq!((&*lines.join(" "), &*found.join(" ")), (uses, codes));
}

#[test]
fn a_package_component_uses_the_classes_that_it_writes_or_builds() {
    let files = "
//- main.jsx
import './a.css'; import { Tab } from 'kit'; <Tab />;
//- a.css
.tab-bar, .pill-wide, .unused, .chip { top: 0 }
//- node_modules/kit/index.js
export { Tab } from './tab.js'; export { Chip } from './chip.js';
//- node_modules/kit/tab.js
export const Tab = ({ size, kind = 'pill' }) => h('p', { className: join('tab-bar', `${kind}-${size}`) });
//- node_modules/kit/chip.js
export const Chip = () => h('p', { className: 'chip' });
";
    check(files, ".tab-bar", "node_modules/kit/tab.js:1", "");
    check(files, ".pill-wide", "", "written_by_package");
    check(files, ".unused", "", "");
    check(files, ".chip", "", "");
}

#[test]
fn a_computed_key_of_a_vue_module_may_be_any_of_its_classes() {
    let files = "
//- main.jsx
import './App.vue';
//- App.vue
<template><p :class=\"$style[size]\" /></template>
<style module>.large { top: 0 }</style>
";
    check(files, ".large", "App.vue:1", "");
}
