//! Replaces each `var()` with its variable's value.
//!
//! Variables are resolved once each, on a stack of our own, so neither a long chain nor a wide one is costly.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use stylescope_project::limits::{MAX_BYTES, MAX_MEGABYTES};

use super::template::{Piece, Template};

/// The most text that the variables of one [`Substitution`] hold together.
const MAX_TOTAL_BYTES: usize = 4 * MAX_BYTES;

/// The longest chain that is reported. Without it, asking for each variable of a long chain would cost its square.
const MAX_CHAIN: usize = 256;

/// The value of a custom property on an element.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Variable {
    /// As declared on this element: each `var()` in it is still to be replaced.
    Declared(String),
    /// Final: inherited, or the initial value of a registered property.
    Computed(String),
}

/// The custom properties of one element. A closure from a name to its [`Variable`] will do.
pub trait Variables {
    /// The value of `name`, unless it is not set or is `initial`.
    fn get(&mut self, name: &str) -> Option<Variable>;

    /// The declaration to substitute next, where that of `name` came out as `revert-layer` or `revert-rule`.
    fn roll_back(&mut self, _name: &str, _computed: &str) -> Option<String> {
        None
    }

    /// Sees each declared variable once it is substituted (`None` if that failed), and may give another outcome,
    /// as `@property` does for a value of the wrong type.
    fn finish(&mut self, _name: &str, _computed: Option<&str>) -> Option<Option<String>> {
        None
    }
}

impl<F: FnMut(&str) -> Option<Variable>> Variables for F {
    fn get(&mut self, name: &str) -> Option<Variable> {
        self(name)
    }
}

/// Why a value has no substitution.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// This variable has no value, and the `var()` has no fallback.
    #[error("`{0}` is not set, and has no fallback")]
    Missing(String),
    /// These variables refer to each other.
    #[error("`{}` refers to itself", .0.first().map_or("", String::as_str))]
    Cycle(Arc<[String]>),
    /// The value, or the variables that lead to it, would pass the limit on size.
    #[error("it expands to more than {MAX_MEGABYTES} MB")]
    TooLarge,
}

/// The outcome of a substitution.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Substituted {
    /// The text, with each `var()` replaced.
    pub value: Result<String, Failure>,
    /// The variables that were consulted, set or not, each before those that it refers to: the first 256.
    pub chain: Vec<String>,
    /// The `env()`, `attr()`, `if()` and custom function calls that are left in the text.
    pub unknown: Vec<String>,
}

/// Substitutes one value. See [`Substitution`] for many.
pub fn substitute(value: &str, lookup: impl FnMut(&str) -> Option<Variable>) -> Substituted {
    Substitution::new(lookup).value(value)
}

/// Substitutes values on one element, and remembers its variables.
#[derive(Debug)]
pub struct Substitution<V> {
    variables: V,
    states: IndexMap<String, State, FxBuildHasher>,
    bytes: usize,
}

#[derive(Debug)]
enum State {
    /// Being resolved, at this depth of the stack.
    Open(usize),
    Done(Attempt),
}

#[derive(Debug)]
struct Attempt {
    value: Result<String, Failure>,
    /// Indices into [`Substitution::states`].
    consulted: Vec<usize>,
    unknown: Vec<String>,
}

/// A value that is being substituted.
struct Frame {
    /// The variable that it belongs to.
    variable: Option<usize>,
    source: String,
    template: Template,
    next: usize,
    attempt: Attempt,
    /// The depth at which the cycle that it is on starts.
    cycle: Option<usize>,
}

impl<V: Variables> Substitution<V> {
    /// Starts with nothing resolved.
    pub fn new(variables: V) -> Self {
        Self { variables, states: IndexMap::default(), bytes: 0 }
    }

    /// The computed value of the custom property `name`.
    pub fn variable(&mut self, name: &str) -> Substituted {
        let mut frame = Frame::new(None, String::new());
        frame.template.names.insert(name.to_owned());
        frame.template.pieces = vec![Piece::Var { name: 0, has_fallback: false, end: 1 }];
        self.run(frame)
    }

    /// `value`, with each `var()` replaced.
    pub fn value(&mut self, value: &str) -> Substituted {
        self.run(Frame::new(None, value.to_owned()))
    }

    fn run(&mut self, mut frame: Frame) -> Substituted {
        let mut callers: Vec<Frame> = Vec::new();
        loop {
            if let Some(callee) = self.proceed(&mut frame, &callers) {
                callers.push(std::mem::replace(&mut frame, callee));
                continue;
            }
            if let Some(source) = self.rolled_back(&frame) {
                let consulted = std::mem::take(&mut frame.attempt.consulted);
                frame = Frame::new(frame.variable, source);
                frame.attempt.consulted = consulted;
                continue;
            }
            let Some(mut caller) = callers.pop() else { return self.report(frame.attempt) };
            if let Some(start) = frame.cycle.filter(|&start| start <= callers.len()) {
                caller.cycle = Some(start);
                caller.attempt.value.clone_from(&frame.attempt.value);
                caller.attempt.consulted.extend(frame.variable);
            }
            self.close(std::mem::replace(&mut frame, caller));
        }
    }

    /// Goes on with `frame` until it is finished, or needs the frame that is returned.
    fn proceed(&mut self, frame: &mut Frame, callers: &[Frame]) -> Option<Frame> {
        while let Some(piece) =
            frame.template.pieces.get(frame.next).filter(|_| frame.cycle.is_none())
        {
            match piece.clone() {
                Piece::Text(span) => frame.attempt.append(&frame.source[span]),
                Piece::Unknown(span) => {
                    frame.attempt.unknown.push(frame.source[span.clone()].to_owned());
                    frame.attempt.append(&frame.source[span]);
                }
                Piece::Var { name, has_fallback, end } => {
                    let name = &frame.template.names[name];
                    let Some((index, _, state)) = self.states.get_full(name) else {
                        match self.open(name, callers.len() + 1) {
                            Some(callee) => return Some(callee),
                            None => continue,
                        }
                    };
                    frame.attempt.consulted.push(index);
                    match state {
                        State::Open(depth) => {
                            let members = callers[*depth..].iter().chain([&*frame]);
                            let names =
                                members.filter_map(|it| Some(self.name(it.variable?).to_owned()));
                            frame.attempt.value = Err(Failure::Cycle(names.collect()));
                            frame.cycle = Some(*depth);
                        }
                        State::Done(Attempt { value: Ok(text), .. }) => {
                            frame.attempt.append(text);
                            frame.next = end - 1;
                        }
                        State::Done(Attempt { value: Err(failure), .. }) => {
                            let falls_back = has_fallback && *failure != Failure::TooLarge;
                            if !falls_back && frame.attempt.value.is_ok() {
                                frame.attempt.value = Err(failure.clone());
                            }
                        }
                    }
                }
            }
            frame.next += 1;
        }
        None
    }

    /// The declaration that the variable of a finished frame rolls back to.
    fn rolled_back(&mut self, frame: &Frame) -> Option<String> {
        let (name, _) = self.states.get_index(frame.variable?)?;
        self.variables.roll_back(name, frame.attempt.value.as_deref().ok()?)
    }

    /// Looks `name` up, and returns its frame if it has to be substituted.
    fn open(&mut self, name: &str, depth: usize) -> Option<Frame> {
        let (index, _) = self.states.insert_full(name.to_owned(), State::Open(depth));
        let value = match self.variables.get(name) {
            Some(Variable::Declared(source)) => return Some(Frame::new(Some(index), source)),
            Some(Variable::Computed(text)) => Ok(text),
            None => Err(Failure::Missing(name.to_owned())),
        };
        let mut attempt = Attempt::new(value);
        if let Ok(text) = &attempt.value
            && text.contains('(')
        {
            let pieces = Template::parse(text).unwrap_or_default().pieces.into_iter();
            attempt.unknown.extend(pieces.filter_map(|piece| match piece {
                Piece::Unknown(span) => Some(text[span].to_owned()),
                _ => None,
            }));
        }
        self.states[index] = State::Done(attempt);
        None
    }

    fn close(&mut self, Frame { variable, mut attempt, .. }: Frame) {
        let Some((name, state)) = variable.and_then(|index| self.states.get_index_mut(index))
        else {
            return;
        };
        self.bytes += attempt.value.as_ref().map_or(0, String::len);
        if self.bytes > MAX_TOTAL_BYTES {
            attempt.value = Err(Failure::TooLarge);
        }
        if attempt.value != Err(Failure::TooLarge) {
            match self.variables.finish(name, attempt.value.as_deref().ok()) {
                Some(Some(text)) => attempt.value = Ok(text),
                Some(None) if attempt.value.is_ok() => {
                    attempt.value = Err(Failure::Missing(name.clone()));
                }
                _ => {}
            }
        }
        *state = State::Done(attempt);
    }

    fn name(&self, index: usize) -> &str {
        self.states.get_index(index).map_or("", |(name, _)| name)
    }

    fn report(&self, attempt: Attempt) -> Substituted {
        let mut chain = Vec::new();
        let mut unknown: IndexSet<String> = attempt.unknown.into_iter().collect();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<usize> = attempt.consulted.into_iter().rev().collect();
        while let Some(index) = pending.pop().filter(|_| chain.len() < MAX_CHAIN) {
            if let State::Done(variable) = &self.states[index]
                && seen.insert(index)
            {
                chain.push(self.name(index).to_owned());
                unknown.extend(variable.unknown.iter().cloned());
                pending.extend(variable.consulted.iter().rev());
            }
        }
        let value = attempt.value.map(|mut text| {
            text.truncate(text.trim_ascii_end().len());
            text
        });
        Substituted { value, chain, unknown: unknown.into_iter().collect() }
    }
}

impl Frame {
    fn new(variable: Option<usize>, source: String) -> Self {
        let template = Template::parse(&source).unwrap_or_else(|| Template {
            pieces: vec![Piece::Text(0..source.len())],
            ..Template::default()
        });
        Self {
            variable,
            source,
            template,
            next: 0,
            attempt: Attempt::new(Ok(String::new())),
            cycle: None,
        }
    }
}

impl Attempt {
    fn new(value: Result<String, Failure>) -> Self {
        Self { value, consulted: Vec::new(), unknown: Vec::new() }
    }

    fn append(&mut self, text: &str) {
        let Ok(value) = &mut self.value else { return };
        if value.len() + text.len() > MAX_BYTES {
            self.value = Err(Failure::TooLarge);
            return;
        }
        let text =
            if value.is_empty() || value.ends_with(' ') { text.trim_ascii_start() } else { text };
        value.push_str(separator(value, text));
        value.push_str(text);
    }
}

/// What keeps the last token of `left` apart from the first of `right`: `var(--n)px` is no length.
fn separator(left: &str, right: &str) -> &'static str {
    let is_name =
        |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '\\') || !c.is_ascii();
    let (Some(last), Some(first)) = (left.chars().next_back(), right.chars().next()) else {
        return "";
    };
    let would_join = match last {
        '/' => first == '*',
        '+' | '.' => first.is_ascii_digit() || first == '.',
        '#' | '@' => is_name(first),
        _ => is_name(last) && (is_name(first) || matches!(first, '(' | '%' | '.')),
    };
    match would_join {
        false => "",
        // A space would turn a sign into an operator of `calc()`.
        true if matches!(last, '+' | '-') || right.starts_with("- ") => "/**/",
        true => " ",
    }
}
