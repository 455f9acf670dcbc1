//! Holding the arguments of a call against the parameters of what it calls.

use indexmap::IndexMap;
use stylescope_project::Code;

use super::Fault;
use crate::graph::{Binding, Forwarding, Graph, builtin};
use crate::sheet::{Arguments, Reference};
use crate::{ForwardedParam, Param, same_name};

pub(super) fn check(graph: &Graph, callee: &Binding, call: &Reference) -> Vec<Fault> {
    let site = &graph[callee.slot].first;
    let (name, span) = (&call.name.text, &call.name.span);
    let Arguments { positional, named, spreads } = &call.arguments;
    let params: Vec<&Param> = site.declaration.params().iter().filter(|it| !it.rest).collect();
    let takes = || format!("It takes {}.", listed(params.iter().copied()));
    let mut faults = Vec::new();

    if *positional > params.len() && site.declaration.rest_param().is_none() {
        let message = format!("`{name}` gets too many arguments ({positional}). {}", takes());
        faults.push(Fault::new(Code::TooManyArguments, message, span));
    }

    let forwarding =
        if named.is_empty() { Forwarding::default() } else { graph.forwarding(callee.slot) };
    let accepted = || params.iter().copied().chain(forwarding.params.iter().map(|it| &it.param));
    for (at, argument) in named.iter().enumerate() {
        let text = &argument.text;
        let by_position = params.iter().take(*positional).map(|param| &param.name);
        let mut earlier = by_position.chain(named[..at].iter().map(|earlier| &earlier.text));
        if earlier.any(|earlier| same_name(earlier, text)) {
            let message = format!("`{name}` gets `{text}` twice. {}", takes());
            faults.push(Fault::new(Code::DuplicateArgument, message, &argument.span));
        } else if !forwarding.is_open && !accepted().any(|param| same_name(&param.name, text)) {
            let passed_on = passed_on(&forwarding.params);
            let message = format!("`{name}` has no argument `{text}`. {}{passed_on}", takes());
            let names = accepted().map(|param| &param.name);
            faults.push(
                Fault::new(Code::UnknownArgument, message, &argument.span).offering(text, names),
            );
        }
    }

    let is_named = |param: &Param| named.iter().any(|it| same_name(&it.text, &param.name));
    let unfilled = params.iter().copied().skip(*positional);
    let missing: Vec<_> =
        unfilled.filter(|param| param.is_required() && !is_named(param)).collect();
    if !missing.is_empty() && spreads.is_empty() {
        let message = format!("`{name}` is missing {}. {}", listed(missing), takes());
        faults.push(Fault::new(Code::MissingArgument, message, span));
    }

    // `meta.apply` hands its block on.
    let is_builtin = builtin::is_module(site.sheet.path());
    if call.has_content && !site.declaration.accepts_content() && !is_builtin {
        let message = format!("`{name}` takes no content block. End the `@include` with `;`.");
        faults.push(Fault::new(Code::UnexpectedContent, message, span));
    }
    faults
}

fn listed<'a>(params: impl IntoIterator<Item = &'a Param>) -> String {
    let names: Vec<String> = params.into_iter().map(|param| format!("`{}`", param.name)).collect();
    if names.is_empty() { "no named arguments".to_owned() } else { names.join(", ") }
}

/// A sentence for each mixin or function that extra arguments go to.
fn passed_on(params: &[ForwardedParam]) -> String {
    let mut by_callee: IndexMap<&str, Vec<&Param>> = IndexMap::new();
    for forwarded in params {
        by_callee.entry(&forwarded.via).or_default().push(&forwarded.param);
    }
    let sentence = |(via, params): (&str, Vec<&Param>)| {
        format!(" It passes extra arguments to `{via}`, which takes {}.", listed(params))
    };
    by_callee.into_iter().map(sentence).collect()
}
