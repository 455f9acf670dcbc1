//! Which routes' sheets count for a component.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::serve;

fn answer(files: &[(&str, &str)], file: &str) -> Value {
    let project = Scratch::new(&[files, &[("a.css", ""), ("b.css", ""), ("c.css", "")]].concat());
    serve(&project, &[]).call("resolve_styles", json!({"selector": "p", "file": file}))
}

fn sheets(files: &[(&str, &str)], file: &str) -> Value {
    answer(files, file)["query"]["filesAnalyzed"].take()
}

#[test]
fn a_component_has_the_sheets_of_the_pages_that_show_it() {
    let files = [
        ("next.config.js", ""),
        ("app/layout.jsx", "import '../Everywhere';"),
        ("app/page.jsx", "import '../a.css'; import '../Once'; import '../Twice';"),
        ("app/shop/layout.jsx", "import '../../b.css';"),
        ("app/shop/page.jsx", "import '../../Twice';"),
        ("app/admin/page.jsx", "import '../../c.css';"),
        ("app/blog/page.mdx", "# News\n\nimport './blog.css';"),
        ("Everywhere.jsx", ""),
        ("Once.jsx", ""),
        ("Twice.jsx", ""),
    ];
    assert_eq!(sheets(&files, "Once.jsx"), json!(["a.css"]));
    assert_eq!(sheets(&files, "Twice.jsx"), json!(["a.css", "b.css"]));

    let everywhere = answer(&files, "Everywhere.jsx");
    assert_eq!(everywhere["query"]["filesAnalyzed"].as_array().unwrap().len(), 3);
    let unread = &everywhere["diagnostics"][0];
    assert_eq!((&unread["file"], &unread["line"]), (&json!("app/blog/page.mdx"), &json!(3)));
}

#[test]
fn a_nuxt_page_has_one_layout() {
    let files = [
        ("nuxt.config.ts", ""),
        ("layouts/default.vue", "<script setup>import '../a.css'</script>"),
        ("layouts/admin.vue", "<script setup>import '../b.css'</script>"),
        ("pages/index.vue", ""),
        ("pages/users.vue", "<script setup>definePageMeta({ layout: 'admin' })</script>"),
    ];
    assert_eq!(sheets(&files, "pages/index.vue"), json!(["a.css"]));
    assert_eq!(sheets(&files, "pages/users.vue"), json!(["b.css"]));
}

#[test]
fn a_svelte_kit_page_may_skip_layouts() {
    let files = [
        ("package.json", r#"{"dependencies": {"@sveltejs/kit": "2"}}"#),
        ("src/routes/+layout.svelte", "<script>import '../../a.css'</script>"),
        ("src/routes/(app)/+layout.svelte", "<script>import '../../../b.css'</script>"),
        ("src/routes/(app)/+page.svelte", ""),
        ("src/routes/(app)/embed/+page@.svelte", ""),
    ];
    assert_eq!(sheets(&files, "src/routes/(app)/+page.svelte"), json!(["a.css", "b.css"]));
    assert_eq!(sheets(&files, "src/routes/(app)/embed/+page@.svelte"), json!(["a.css"]));
}

#[test]
fn an_astro_layout_of_markdown_pages_stands_alone() {
    let files = [
        ("astro.config.mjs", ""),
        ("src/pages/index.astro", "---\nimport '../../a.css';\n---"),
        ("src/layouts/Post.astro", "---\nimport '../../b.css';\n---"),
    ];
    assert_eq!(sheets(&files, "src/layouts/Post.astro"), json!(["b.css"]));
}
