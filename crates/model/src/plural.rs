//! Counts in words.

/// A number and its noun: `1 use`, `2 uses`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
