//! What a file holds, as its extension tells.

use std::path::Path;

/// The language of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// CSS, which PostCSS may be meant to process.
    Css,
    /// Sass with braces.
    Scss,
    /// Sass with indentation.
    IndentedSass,
    /// Less.
    Less,
    /// Stylus.
    Stylus,
    /// JavaScript or TypeScript, with or without JSX.
    Script,
    /// A page, or a template of Angular's or of a server's.
    Html,
    /// A Vue component.
    Vue,
    /// A Svelte component.
    Svelte,
    /// An Astro component or page.
    Astro,
    /// JSON, which may have comments.
    Json,
    /// JSON5, YAML or TOML.
    OtherData,
    /// Markdown, with or without JSX.
    Markdown,
    /// An image, a font, an archive or other content that holds no styles or templates.
    Asset,
    /// Anything else.
    Unknown,
}

impl FileKind {
    /// The kind of the file at a path, or behind an import specifier.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let inner = || Path::new(path.file_stem()?).extension()?.to_str();
        match path.extension().and_then(|extension| extension.to_str()) {
            // A server's template of anything else names that: `mail.txt.j2`.
            Some("erb" | "j2" | "jinja" | "jinja2" | "njk" | "twig")
                if inner().is_none_or(|it| it.starts_with("html")) =>
            {
                Self::Html
            }
            Some("php") if inner() == Some("blade") => Self::Html,
            extension => extension.map_or(Self::Unknown, Self::of_extension),
        }
    }

    /// The kind that an extension, or a `lang` attribute, names in any case.
    pub fn of_extension(extension: &str) -> Self {
        if extension.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return Self::of_extension(&extension.to_ascii_lowercase());
        }
        match extension {
            "css" | "pcss" | "postcss" => Self::Css,
            "scss" => Self::Scss,
            "sass" => Self::IndentedSass,
            "less" => Self::Less,
            "styl" | "stylus" => Self::Stylus,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Self::Script,
            "html" | "htm" => Self::Html,
            "vue" => Self::Vue,
            "svelte" => Self::Svelte,
            "astro" => Self::Astro,
            "json" | "jsonc" | "tokens" => Self::Json,
            "json5" | "yaml" | "yml" | "toml" => Self::OtherData,
            "md" | "mdx" | "markdown" => Self::Markdown,
            "avif" | "bin" | "csv" | "db" | "eot" | "exe" | "gif" | "gz" | "ico" | "jar"
            | "jpeg" | "jpg" | "lock" | "log" | "map" | "mov" | "mp3" | "mp4" | "ogg" | "otf"
            | "pdf" | "png" | "po" | "psd" | "snap" | "sqlite" | "sum" | "tgz" | "ttf" | "wasm"
            | "wav" | "webm" | "webp" | "woff" | "woff2" | "zip" => Self::Asset,
            _ => Self::Unknown,
        }
    }

    /// Whether it is Sass, in either syntax.
    pub fn is_sass(self) -> bool {
        matches!(self, Self::Scss | Self::IndentedSass)
    }

    /// Whether it is a stylesheet that a compiler turns into CSS.
    pub fn is_compiled(self) -> bool {
        self.is_sass() || matches!(self, Self::Less | Self::Stylus)
    }

    /// Whether it is CSS or Sass, the stylesheets that a library is read from.
    pub fn is_css_or_sass(self) -> bool {
        self == Self::Css || self.is_sass()
    }

    /// Whether it is a stylesheet, in any language.
    pub fn is_stylesheet(self) -> bool {
        self == Self::Css || self.is_compiled()
    }

    /// Whether it is a page or a component, which may hold markup, scripts and sheets.
    pub fn is_markup(self) -> bool {
        matches!(self, Self::Html | Self::Vue | Self::Svelte | Self::Astro)
    }

    /// Whether it is data: JSON, JSON5, YAML or TOML.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Json | Self::OtherData)
    }
}
