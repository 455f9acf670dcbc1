//! The nearest real names to a wrong one.

const MOST: usize = 5;

/// The few `names` that `wrong` most likely meant, best first: misspellings, then names that hold
/// it or that it holds, then names that share a word with it. Case, sigils and separators do not count.
pub fn nearest<S: AsRef<str>>(wrong: &str, names: impl IntoIterator<Item = S>) -> Vec<String> {
    let wanted = fold(wrong);
    let mut ranked: Vec<_> = names
        .into_iter()
        .filter_map(|name| Some((rank(&wanted, &fold(name.as_ref()))?, name.as_ref().to_owned())))
        .collect();
    ranked.sort();
    ranked.dedup();
    ranked.into_iter().take(MOST).map(|(_, name)| name).collect()
}

/// Whether one wrong, missing, extra or swapped letter makes `written` of `meant`.
pub fn is_one_slip(written: &str, meant: &str) -> bool {
    strsim::osa_distance(written, meant) == 1
}

/// The sentence that offers `names`, after a space; nothing if there are none.
pub fn did_you_mean(names: &[String]) -> String {
    match names {
        [] => String::new(),
        [only] => format!(" Did you mean `{only}`?"),
        [others @ .., last] => format!(" Did you mean `{}` or `{last}`?", others.join("`, `")),
    }
}

fn fold(name: &str) -> String {
    name.trim_start_matches(['$', '-', '.', '@']).to_lowercase().replace(['_', '.', '/', ' '], "-")
}

fn rank(wanted: &str, name: &str) -> Option<(u8, usize)> {
    let gap = wanted.len().abs_diff(name.len());
    let slips = (wanted.chars().count() / 3).clamp(1, 4);
    if gap <= slips && wanted.len() < 256 {
        let distance = strsim::osa_distance(wanted, name);
        if distance <= slips {
            return Some((0, distance));
        }
    }
    if wanted.starts_with(name)
        || (wanted.len() > 1 && name.contains(wanted))
        || (name.len() > 2 && wanted.contains(name))
    {
        return Some((1, gap));
    }
    let words = || wanted.split('-').take(16).filter(|word| word.len() > 2);
    let missing = words().filter(|word| !name.split('-').any(|other| other == *word)).count();
    (missing < words().count()).then_some((2, missing * 1000 + gap))
}
