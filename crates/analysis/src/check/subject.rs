//! What an engine is given to judge a source: the source itself, or the entry that loads it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use stylescope_model::Context;
use stylescope_model::sass::{Compilation, Prelude};
use stylescope_scss_index::{Input, Syntax};

/// Comments that show where an imported source's CSS is among its entry's.
const START: &str = "/* stylescope-start */";

const END: &str = "/* stylescope-end */";

pub(super) type Compiler = fn(&Context, &Input, Prelude) -> Arc<Compilation>;

pub(super) enum Subject {
    Alone(Prelude),
    Within(Input),
}

impl Subject {
    pub(super) fn is_alone(&self) -> bool {
        matches!(self, Self::Alone(_))
    }

    /// The bytes and the text of the source's part of the CSS. That is all of it where the part
    /// cannot be told, or is inside a block.
    pub(super) fn part_of(&self, css: &str) -> (Range<usize>, String) {
        if self.is_alone() {
            return (0..css.len(), css.to_owned());
        }
        let start = css.find(START).filter(|at| *at == 0 || css[..*at].ends_with('\n'));
        let part = start.and_then(|start| Some(start..start + css[start..].find(END)?));
        let part = part.unwrap_or(0..css.len());
        let text = css[part.clone()].replace(START, "").replace(END, "").trim().to_owned();
        (part, text)
    }

    /// Compiles the subject, with `source` as the file that is checked.
    pub(super) fn compile(
        &self,
        context: &Context,
        path: &Path,
        source: &str,
        by: Compiler,
    ) -> Arc<Compilation> {
        match self {
            Self::Alone(prelude) => by(context, &Input::text(path, source), *prelude),
            Self::Within(entry) => {
                let compile =
                    |text: &str| by(&context.with_files([(path, text)]), entry, Prelude::With);
                if Syntax::of(path) != Syntax::Scss {
                    return compile(source);
                }
                let marked = compile(&format!("{START}{source}\n;{END}"));
                // An unclosed comment would end at the mark, and an error should be the source's own.
                let is_closed = source.rfind("/*") <= source.rfind("*/");
                if marked.is_ok() && is_closed { marked } else { compile(source) }
            }
        }
    }
}
