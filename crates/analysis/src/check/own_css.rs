//! The CSS that a source's own lines write, apart from that of the modules that it loads.

use rustc_hash::FxHashMap;

/// The top-level rules of `whole` that `loaded` lacks, unless that is all of them. A rule of a
/// module counts too where the source's `@extend` has changed it.
pub(super) fn own_css(whole: &str, loaded: &str) -> Option<String> {
    let mut foreign: FxHashMap<&str, usize> = FxHashMap::default();
    rules_of(loaded).for_each(|rule| *foreign.entry(rule).or_default() += 1);
    let mut own: Vec<&str> = rules_of(whole).collect();
    let count = own.len();
    own.retain(|rule| match foreign.get_mut(rule) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    });
    (own.len() < count).then(|| own.join("\n\n"))
}

/// In expanded CSS, a top-level rule or comment ends on a line of its own kind, which is not indented.
fn rules_of(css: &str) -> impl Iterator<Item = &str> {
    let mut rest = css;
    std::iter::from_fn(move || {
        rest = Some(rest.trim_start()).filter(|rest| !rest.is_empty())?;
        let mut length = 0;
        for line in rest.split_inclusive('\n') {
            length += line.len();
            let line = line.trim_end();
            let is_last = if rest.starts_with("/*") {
                line.ends_with("*/")
            } else {
                !line.starts_with(' ') && line.ends_with(['}', ';'])
            };
            if is_last {
                break;
            }
        }
        let rule;
        (rule, rest) = rest.split_at(length);
        Some(rule.trim_end())
    })
}
