//! What a page in Markdown loads: the layout in its front matter, and in MDX its imports.

use std::path::Path;

use stylescope_project::paths;

use super::Import;

pub(super) fn imports(text: &str, path: &Path) -> impl Iterator<Item = Import> {
    let is_mdx = paths::has_extension(path, &["mdx"]);
    let (mut in_front_matter, mut in_code) = (false, false);
    text.lines().zip(1..).filter_map(move |(text, line)| {
        if text.trim_end() == "---" {
            in_front_matter = line == 1;
        }
        in_code ^= text.starts_with("```") || text.starts_with("~~~");
        if in_front_matter {
            return Some(Import::new(
                text.strip_prefix("layout:")?.trim().trim_matches(['"', '\'']),
                line,
            ));
        }
        let is_import =
            is_mdx && !in_code && (text.starts_with("import ") || text.starts_with("} from "));
        let specifier = text.split(['"', '\'']).nth(1).filter(|_| is_import)?;
        Some(Import { is_bare: !text.contains(" from "), ..Import::new(specifier, line) })
    })
}
