//! The frameworks, and how each is installed, configured and built.

use std::fmt;

/// A framework, with the bundler or the router where it has several.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    /// Vite with Vue, two HTML entries, and pages behind `import()`.
    Vite,
    /// Next's app router, built by Turbopack.
    Next,
    /// Next's app router, built by webpack.
    NextWebpack,
    /// Next's pages router.
    NextPages,
    /// Nuxt.
    Nuxt,
    /// SvelteKit.
    SvelteKit,
    /// Astro.
    Astro,
}

impl Framework {
    /// Every one.
    pub const ALL: [Self; 7] = [
        Self::Vite,
        Self::Next,
        Self::NextWebpack,
        Self::NextPages,
        Self::Nuxt,
        Self::SvelteKit,
        Self::Astro,
    ];

    pub(super) fn is_next(self) -> bool {
        matches!(self, Self::Next | Self::NextWebpack | Self::NextPages)
    }

    pub(super) fn packages(self) -> &'static [&'static str] {
        match self {
            Self::Vite => &["@vitejs/plugin-vue@6.1.2", "vite@8.4.5", "vue@3.5.48"],
            Self::Next | Self::NextWebpack | Self::NextPages => {
                &["next@16.5.3", "react@19.3.1", "react-dom@19.3.1"]
            }
            Self::Nuxt => &["nuxt@4.7.1", "vue@3.5.48"],
            Self::SvelteKit => &[
                "@sveltejs/adapter-static@4.0.1",
                "@sveltejs/kit@3.7.0",
                "@sveltejs/vite-plugin-svelte@7.4.0",
                "svelte@5.63.0",
                "vite@8.4.5",
            ],
            Self::Astro => &["astro@7.5.3"],
        }
    }

    /// The command that builds a static site, and the folder that it writes.
    pub(super) fn build(self) -> (&'static str, &'static str) {
        match self {
            Self::Vite => ("vite build", "dist"),
            Self::Next | Self::NextPages => ("next build", "out"),
            Self::NextWebpack => ("next build --webpack", "out"),
            Self::Nuxt => ("nuxt generate", ".output/public"),
            Self::SvelteKit => ("vite build", "build"),
            Self::Astro => ("astro build", "dist"),
        }
    }

    /// The files that every application of it has.
    pub(super) fn setup(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Vite => &[
                (
                    "vite.config.js",
                    "import vue from '@vitejs/plugin-vue';\n\
                     export default { plugins: [vue()], build: { rollupOptions: { input: ['index.html', 'other.html'] } } };\n",
                ),
                (
                    "index.html",
                    "<!doctype html><head></head><body><div id=app></div><script type=module src=/src/main.js></script>",
                ),
                (
                    "other.html",
                    "<!doctype html><head></head><body><div id=app></div><script type=module src=/src/other.js></script>",
                ),
            ],
            Self::Next | Self::NextWebpack | Self::NextPages => {
                &[("next.config.js", "export default { output: 'export' };\n")]
            }
            Self::Nuxt => {
                &[("nuxt.config.js", "export default defineNuxtConfig({ telemetry: false });\n")]
            }
            Self::SvelteKit => &[
                (
                    "vite.config.js",
                    "import adapter from '@sveltejs/adapter-static';\n\
                     import { sveltekit } from '@sveltejs/kit/vite';\n\
                     export default { plugins: [sveltekit({ adapter: adapter() })] };\n",
                ),
                (
                    "src/app.html",
                    "<!doctype html><html><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>",
                ),
                ("src/routes/+layout.js", "export const prerender = true;\n"),
            ],
            Self::Astro => &[("astro.config.js", "export default {};\n")],
        }
    }
}

impl fmt::Display for Framework {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vite => "vite",
            Self::Next => "next",
            Self::NextWebpack => "next-webpack",
            Self::NextPages => "next-pages",
            Self::Nuxt => "nuxt",
            Self::SvelteKit => "sveltekit",
            Self::Astro => "astro",
        })
    }
}
