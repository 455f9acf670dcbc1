//! The mixins and functions that read a token through an accessor: `tone(text-main)`, where `tone`
//! returns `var(--#{$name})`.

use stylescope_analysis::internal::DeclaredCallable;

/// Whether `body` calls one of `accessors` with the argument that makes it name `token`.
pub(super) fn reads_through(body: &str, token: &str, accessors: &[DeclaredCallable]) -> bool {
    accessors.iter().any(|accessor| {
        arguments_naming(token, &accessor.callable.body).any(|argument| {
            let names = [&accessor.declared_name, &accessor.callable.name];
            names
                .into_iter()
                .flat_map(|name| arguments_of(body, name))
                .any(|given| given == argument)
        })
    })
}

/// For each `--a-#{$parameter}-b` in `body`, what the parameter has to be for that to spell `token`.
fn arguments_naming<'a>(token: &'a str, body: &'a str) -> impl Iterator<Item = &'a str> {
    body.match_indices("#{$").filter_map(move |(at, _)| {
        let before = body[..at].rsplit(|letter| !is_in_name(letter)).next()?;
        let after = body[at..].split_once('}')?.1.split(|letter| !is_in_name(letter)).next()?;
        token.strip_prefix(before).filter(|_| before.starts_with("--"))?.strip_suffix(after)
    })
}

/// The arguments of each call of `function` in `body`, without their keywords and quotes.
fn arguments_of<'a>(body: &'a str, function: &'a str) -> impl Iterator<Item = &'a str> {
    let calls = body.match_indices(function).filter(|(at, _)| !body[..*at].ends_with(is_in_name));
    let lists = calls.filter_map(move |(at, _)| {
        body[at + function.len()..].strip_prefix('(')?.split(')').next()
    });
    lists
        .flat_map(|list| list.split(','))
        .filter_map(|argument| Some(argument.rsplit(':').next()?.trim().trim_matches(['"', '\''])))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}
