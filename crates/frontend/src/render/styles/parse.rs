//! Parsing nested CSS that has holes and choices in it.

use stylescope_cascade::Sheet;

use super::items::{Alternative, Item, Kind, either};
use crate::code::tree::Name;
use crate::render::condition::Condition;
use crate::render::page::HOLE;
use crate::render::value::Line;

/// The most choices in one declaration or selector. With more, it is not known.
const MOST_CHOICES: usize = 24;

#[derive(Clone)]
pub(super) enum Piece {
    Text(Name, Line),
    /// Something that is not known.
    Hole,
    /// A value such as `undefined`, which leaves no text.
    Gap,
    Choice(Condition, Vec<Piece>, Vec<Piece>),
    /// What an object says.
    Items(Vec<Item>),
}

impl Piece {
    pub(super) fn text(text: &str) -> Self {
        Self::Text(text.into(), Line::default())
    }

    fn is_blank(&self) -> bool {
        matches!(self, Self::Gap) || matches!(self, Self::Text(text, _) if text.trim().is_empty())
    }
}

/// Whether some pieces end where a declaration or a block does.
fn is_whole(pieces: &[Piece]) -> bool {
    pieces.iter().rfind(|it| !it.is_blank()).is_none_or(|last| match last {
        Piece::Text(text, _) => text.trim_end().ends_with([';', '}']),
        Piece::Choice(_, yes, no) => is_whole(yes) && is_whole(no),
        other => matches!(other, Piece::Items(_)),
    })
}

/// Whether what comes before some pieces stands alone, and is no start of a selector or a property.
fn starts_anew(later: &[Piece]) -> bool {
    let Some(Piece::Text(text, _)) = later.iter().find(|it| !it.is_blank()) else { return true };
    let rest = text.trim_start();
    rest.starts_with([';', '}'])
        || (text[..text.len() - rest.len()].contains('\n')
            && !rest.starts_with(['{', ',', '>', '+', '~']))
}

fn spellings(pieces: &[Piece]) -> usize {
    let of = |piece: &Piece| {
        if let Piece::Choice(_, yes, no) = piece {
            spellings(yes).saturating_add(spellings(no))
        } else {
            1
        }
    };
    pieces.iter().map(of).fold(1, usize::saturating_mul)
}

/// What `make` gives for each text that some pieces can be. It also gets the first line, and whether a part is missing.
pub(super) fn spelt(
    pieces: &[Piece],
    line: Line,
    make: &mut dyn FnMut(&str, Line, bool) -> Vec<Item>,
) -> Vec<Item> {
    let choice = pieces.iter().enumerate().find_map(|(at, piece)| {
        if let Piece::Choice(condition, yes, no) = piece {
            Some((at, condition, yes, no))
        } else {
            None
        }
    });
    if let Some((at, condition, yes, no)) = choice.filter(|_| spellings(pieces) <= MOST_CHOICES) {
        let [yes, no] = [yes, no]
            .map(|side| spelt(&[&pieces[..at], side, &pieces[at + 1..]].concat(), line, make));
        return either(condition, &yes, &no);
    }
    let (mut text, mut first) = (String::new(), None);
    for piece in pieces {
        match piece {
            Piece::Text(part, line) => {
                first = first.or(Some(*line).filter(|it| it.number > 0 && !piece.is_blank()));
                text.extend(
                    part.chars().map(|it| if matches!(it, '\n' | '\r') { ' ' } else { it }),
                );
            }
            Piece::Gap => {}
            _ => text.push(HOLE),
        }
    }
    make(text.trim(), first.unwrap_or(line), pieces.iter().any(|it| matches!(it, Piece::Gap)))
}

/// A declaration, unless it lacks its value, or a gap in that makes the browser drop it.
pub(super) fn declaration(property: &str, value: &str, line: Line, has_gap: bool) -> Vec<Item> {
    let (property, value) = (property.trim(), value.trim().trim_end_matches([';', ' ']));
    let is_valid = || {
        let sheet = Sheet::parse("", &format!("a{{{property}:{value}}}"));
        sheet
            .rules()
            .iter()
            .flat_map(stylescope_cascade::Rule::declarations)
            .any(stylescope_cascade::Declaration::is_valid)
    };
    if value.is_empty() || (has_gap && !value.contains(HOLE) && !is_valid()) {
        return Vec::new();
    }
    let values = vec![Alternative { value: value.to_owned(), line, when: Condition::Always }];
    let kind = if value.contains(['{', '}']) && !value.contains(['"', '\'']) {
        Kind::Unknown
    } else {
        Kind::Declaration(property.to_owned(), values)
    };
    vec![Item::new(kind, line)]
}

/// The items of some pieces. `line` stands in where they have none of their own.
pub(super) fn parse(pieces: &[Piece], line: Line) -> Vec<Item> {
    let mut parser = Parser { line, ..Parser::default() };
    for (at, piece) in pieces.iter().enumerate() {
        let is_between = parser.clause.iter().all(Piece::is_blank);
        match piece {
            Piece::Text(text, line) => parser.text(text, *line),
            _ if parser.comment_end.is_some() => {}
            Piece::Items(items) => {
                parser.end_clause();
                parser.items.extend_from_slice(items);
            }
            Piece::Choice(condition, yes, no)
                if is_between
                    && ((is_whole(yes) && is_whole(no)) || starts_anew(&pieces[at + 1..])) =>
            {
                parser.items.extend(either(
                    condition,
                    &parse(yes, parser.line),
                    &parse(no, parser.line),
                ));
            }
            Piece::Hole if is_between && starts_anew(&pieces[at + 1..]) => {
                parser.items.push(Item::new(Kind::Unknown, parser.line));
            }
            Piece::Gap if is_between => {}
            _ => parser.clause.push(piece.clone()),
        }
    }
    parser.end_clause();
    while !parser.open.is_empty() {
        parser.close_block();
    }
    parser.items
}

#[derive(Default)]
struct Parser {
    /// Those of the innermost block so far.
    items: Vec<Item>,
    /// The head of each open block, its line, and the items before it.
    open: Vec<(Vec<Piece>, Line, Vec<Item>)>,
    /// The declaration or the head that is being read.
    clause: Vec<Piece>,
    line: Line,
    quote: Option<char>,
    parentheses: usize,
    comment_end: Option<&'static str>,
}

impl Parser {
    fn text(&mut self, text: &str, start: Line) {
        for (text, below) in text.split_inclusive('\n').zip(0..) {
            if start.number > 0 {
                self.line = Line { number: start.number + below, ..start };
            }
            self.text_in_line(text, start.number > 0);
        }
    }

    fn text_in_line(&mut self, mut rest: &str, is_placed: bool) {
        while !rest.is_empty() {
            if let Some(end) = self.comment_end {
                let Some((_, after)) = rest.split_once(end) else { return };
                (rest, self.comment_end) = (after, None);
            }
            let (words, after) = rest.split_at(self.next_mark(rest).unwrap_or(rest.len()));
            self.clause.push(Piece::Text(
                words.into(),
                if is_placed { self.line } else { Line::default() },
            ));
            match after.as_bytes() {
                [b'/', b'*', ..] => self.comment_end = Some("*/"),
                [b'/', ..] => self.comment_end = Some("\n"),
                [b'{', ..] => self.open.push((
                    std::mem::take(&mut self.clause),
                    self.line,
                    std::mem::take(&mut self.items),
                )),
                [b'}', ..] => self.close_block(),
                [b';', ..] => self.end_clause(),
                _ => {}
            }
            rest = after.get(if self.comment_end.is_some() { 2 } else { 1 }..).unwrap_or_default();
        }
    }

    /// Where a comment, a block or the next clause starts.
    fn next_mark(&mut self, text: &str) -> Option<usize> {
        let mut letters = text.char_indices();
        while let Some((at, letter)) = letters.next() {
            match (letter, self.quote) {
                ('\\', _) => _ = letters.next(),
                (_, Some(quote)) => {
                    self.quote = Some(quote).filter(|_| letter != quote && letter != '\n');
                }
                ('"' | '\'', _) => self.quote = Some(letter),
                ('(', _) => self.parentheses += 1,
                (')', _) => self.parentheses = self.parentheses.saturating_sub(1),
                ('/', _)
                    if text[at..].starts_with("/*")
                        || (self.parentheses == 0 && text[at..].starts_with("//")) =>
                {
                    return Some(at);
                }
                ('{' | '}' | ';', _) if self.parentheses == 0 => return Some(at),
                _ => {}
            }
        }
        None
    }

    fn end_clause(&mut self) {
        let clause = std::mem::take(&mut self.clause);
        if clause.iter().all(Piece::is_blank) {
            return;
        }
        self.items.extend(spelt(&clause, self.line, &mut |text, line, has_gap| match text
            .split_once(':')
        {
            _ if text.starts_with('@') => vec![Item::new(Kind::Statement(text.to_owned()), line)],
            Some(("label", _)) => Vec::new(),
            Some((property, value)) => declaration(property, value, line, has_gap),
            None => Vec::from_iter(text.contains(HOLE).then(|| Item::new(Kind::Unknown, line))),
        }));
    }

    fn close_block(&mut self) {
        self.end_clause();
        let Some((head, line, outer)) = self.open.pop() else { return };
        let inner = std::mem::replace(&mut self.items, outer);
        self.items.extend(spelt(&head, line, &mut |head, line, _| {
            vec![Item::new(Kind::Block(head.to_owned(), inner.clone()), line)]
        }));
    }
}
