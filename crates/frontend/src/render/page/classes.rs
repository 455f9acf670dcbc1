//! The classes in a value, each with the condition under which the element has it.

use std::ops::Range;
use std::rc::Rc;

use stylescope_project::Code;

use crate::render::condition::Condition;
use crate::render::description::{Description, Word};
use crate::render::run::Machine;
use crate::render::styles::Styled;
use crate::render::value::{FileId, Line, Object, STYLED, Unknown, Value};
use crate::style_libraries::style_library;

/// The most ways in which the strings of one element are spelt out.
const MOST_SPELLINGS: usize = 1024;
/// Stands for a part of a string that is not known.
pub(in crate::render) const HOLE: char = '\u{fffd}';

#[derive(Default)]
struct Found {
    words: Vec<Word>,
    merges: Vec<(Range<usize>, bool)>,
    /// What the source calls the first value that may be any classes.
    unknown: Option<String>,
    /// The library that makes the CSS of such a class.
    library: Option<String>,
    styled: Vec<(Rc<Styled>, Condition)>,
    spellings: usize,
}

/// What holds for a part of a class attribute.
#[derive(Clone)]
struct Part {
    when: Condition,
    module: Option<FileId>,
}

impl Part {
    fn under(&self, condition: &Condition) -> Self {
        Self { when: self.when.and(condition), module: self.module }
    }
}

impl Found {
    fn add_unknown(&mut self, unknown: &Unknown) {
        if !unknown.is_open_styling() {
            self.unknown.get_or_insert_with(|| unknown.label());
            let is_styled = unknown.marks.as_ref().is_some_and(|marks| marks.contains(&STYLED));
            let library = unknown
                .specifier()
                .and_then(|it| style_library(it))
                .or(is_styled.then_some("styled"));
            self.library = self.library.take().or(library.map(str::to_owned));
        }
    }

    /// Adds the words of a text, which may have holes.
    fn add_text(&mut self, text: &str, line: Line, part: &Part) {
        for (text, below) in text.split('\n').zip(0..) {
            let line =
                Line { number: if line.number == 0 { 0 } else { line.number + below }, ..line };
            for word in text.split_ascii_whitespace() {
                let ends = word
                    .split_once(HOLE)
                    .zip(word.rsplit_once(HOLE))
                    .map(|((start, _), (_, end))| (start, end));
                // Unless it is joined on by a dash, the unknown part may be classes of its own.
                let is_bounded = |(start, end): (&str, &str)| {
                    start.ends_with(['-', '_', ':', '['])
                        || (start.is_empty() && end.starts_with(['-', '_']))
                };
                if part.module.is_none() && ends.is_some_and(|ends| !is_bounded(ends)) {
                    self.unknown.get_or_insert_default();
                }
                let (start, end) =
                    ends.map_or((word, None), |(start, end)| (start, Some(end.into())));
                if part.module.is_some() || ends != Some(("", "")) {
                    self.words.push(Word {
                        start: start.into(),
                        end,
                        module: part.module,
                        line,
                        is_own: false,
                        is_generated: false,
                        when: part.when.clone(),
                    });
                }
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn add_classes(&mut self, props: &Object, description: &mut Description) {
        let mut found = Found::default();
        for value in ["class", "className", "classList"].iter().filter_map(|key| props.own(key)) {
            self.find_words(value, &Part { when: Condition::Always, module: None }, &mut found);
        }
        found.words.extend(self.classes_for(&found.styled, description));
        let mut tests = Vec::new();
        found.words.iter().for_each(|word| word.when.add_tests_to(&mut tests));
        tests.sort_unstable();
        tests.dedup();
        let finished = |word: Word| Word {
            when: word.when.numbered_by(&tests),
            line: self.editable(word.line, description.line),
            is_own: self.files.is_own(word.line.file as usize),
            ..word
        };
        description.words = found.words.into_iter().map(finished).collect();
        description.tests = tests.iter().map(|test| self.words_for(*test)).collect();
        description.merges = found.merges;

        let cause = match found.unknown.as_deref() {
            Some("") => Some("Some of this element's classes are computed at run time.".to_owned()),
            Some(label) => Some(format!("`{label}` may give this element any class.")),
            None => props
                .is_open()
                .then(|| "A spread may give this element any class or attribute.".to_owned()),
        };
        description.unknown_classes =
            cause.map(|cause| self.doubt(Code::UnknownClasses, &cause, description.line));
        let by_prop = ["css", "sx", "tw"]
            .into_iter()
            .find(|key| props.own(key).is_some_and(|it| !it.is_nothing()));
        if let Some(maker) = found.library.as_deref().or(by_prop) {
            let doubt = self.doubt(
                Code::NotModelled,
                &format!("The CSS that `{maker}` makes for this element is not read."),
                description.line,
            );
            description.unknown_styles.push((vec!["*".to_owned()], doubt.about([maker])));
        }
    }

    fn find_words(&mut self, value: &Value, part: &Part, found: &mut Found) {
        match value {
            _ if part.when == Condition::Never || value.is_nothing() => {}
            Value::Text(text, line) => found.add_text(text, *line, part),
            Value::Choice(choice) => {
                let condition = self.decided(&choice.0);
                self.find_words(&choice.1, &part.under(&condition), found);
                self.find_words(&choice.2, &part.under(&condition.not()), found);
            }
            Value::Classes(parts) | Value::Array(parts) => {
                parts.iter().for_each(|it| self.find_words(it, part, found));
            }
            Value::Repeated(item) => {
                let is_there = self.any_condition();
                self.find_words(item, &part.under(&is_there), found);
            }
            Value::Merged(inner, is_extended) => {
                let start = found.words.len();
                self.find_words(inner, part, found);
                found.merges.push((start..found.words.len(), *is_extended));
            }
            Value::Local(module, name) => {
                self.find_words(name, &Part { module: Some(*module), ..part.clone() }, found);
            }
            Value::Join(parts) => self.find_joined(parts, part, found),
            Value::Object(object) => {
                let known = object
                    .fields
                    .iter()
                    .map(|field| (Value::Text(field.key.clone(), field.line), &field.value));
                for (key, value) in
                    known.chain(object.loose.iter().map(|(key, value)| (key.clone(), value)))
                {
                    let truth = self.truth(value);
                    self.find_words(&key, &part.under(&self.decided(&truth)), found);
                }
                object.rest.iter().for_each(|rest| found.add_unknown(rest));
            }
            Value::Unknown(_) if part.module.is_some() => {
                found.add_text(&HOLE.to_string(), Line::default(), part);
            }
            Value::Unknown(unknown) => found.add_unknown(unknown),
            Value::Styled(styled) => found.styled.push((styled.clone(), part.when.clone())),
            Value::Number(_) => {}
            _ => _ = found.unknown.get_or_insert_default(),
        }
    }

    /// Splits a string that is put together at the spaces in its plain parts.
    fn find_joined(&mut self, parts: &[Value], part: &Part, found: &mut Found) {
        let mut run = Vec::new();
        for piece in parts {
            let Value::Text(text, line) = piece else {
                run.push(piece.clone());
                continue;
            };
            let is_space = |it: char| it.is_ascii_whitespace();
            let (first, last) = (
                text.find(is_space).unwrap_or(text.len()),
                text.rfind(is_space).map_or(text.len(), |at| at + 1),
            );
            run.extend((first > 0).then(|| Value::Text(text[..first].into(), *line)));
            if first < text.len() {
                self.find_glued(&std::mem::take(&mut run), part, found);
                found.add_text(&text[first..last], *line, part);
                run.extend((last < text.len()).then(|| Value::Text(text[last..].into(), *line)));
            }
        }
        self.find_glued(&run, part, found);
    }

    /// The words of some values with no space written between them.
    fn find_glued(&mut self, run: &[Value], part: &Part, found: &mut Found) {
        found.spellings += 1;
        let compound = run
            .iter()
            .position(|it| matches!(it, Value::Choice(_) | Value::Join(_) | Value::Classes(_)));
        let with = |at: usize, pieces: &[Value]| [&run[..at], pieces, &run[at + 1..]].concat();
        match (run, compound.map(|at| (at, &run[at]))) {
            _ if part.when == Condition::Never => {}
            ([only], _) => self.find_words(only, part, found),
            _ if found.spellings > MOST_SPELLINGS => _ = found.unknown.get_or_insert_default(),
            (_, Some((at, Value::Choice(choice)))) => {
                let condition = self.decided(&choice.0);
                self.find_joined(
                    &with(at, std::slice::from_ref(&choice.1)),
                    &part.under(&condition),
                    found,
                );
                self.find_joined(
                    &with(at, std::slice::from_ref(&choice.2)),
                    &part.under(&condition.not()),
                    found,
                );
            }
            (_, Some((at, Value::Join(inner)))) => self.find_joined(&with(at, inner), part, found),
            (_, Some((at, Value::Classes(inner)))) => {
                let spaced: Vec<Value> = inner
                    .iter()
                    .filter(|it| !it.is_nothing())
                    .flat_map(|it| [Value::text(" "), it.clone()])
                    .skip(1)
                    .collect();
                self.find_joined(&with(at, &spaced), part, found);
            }
            _ => {
                let line = run
                    .iter()
                    .find_map(|it| if let Value::Text(_, line) = it { Some(*line) } else { None });
                found.add_text(&with_holes(run), line.unwrap_or_default(), part);
            }
        }
    }
}

/// The text of some values, with a hole for each that is not known.
pub(super) fn with_holes(parts: &[Value]) -> String {
    let text = |part: &Value| match part {
        Value::Join(inner) => with_holes(inner),
        _ => part.constant().map_or_else(|| HOLE.to_string(), |it| it.to_string()),
    };
    parts.iter().map(text).collect()
}
