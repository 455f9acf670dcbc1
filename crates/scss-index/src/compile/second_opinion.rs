//! What grass is asked where sasso's verdict is in doubt.

use stylescope_project::{Code, Diagnostic, paths};

use super::loader::Loader;
use super::{Cause, CompileError, CompileOptions, Compiled, Engine, Input, Turns};

impl Turns<'_> {
    /// The verdict on Sass that sasso refuses, where there is no dart-sass to ask.
    pub(super) fn last_resort(&self, mut refusal: CompileError) -> Result<Compiled, CompileError> {
        // A published library compiles, so an error inside one is more often sasso's own.
        let is_in_library = refusal.stack.first().is_some_and(|at| paths::is_installed(&at.file));
        // sasso gives up on a loop that seems endless, and grass would not.
        let is_endless = refusal.cause == Cause::EndlessLoop;
        let is_placed = !refusal.stack.is_empty();
        if is_endless || (self.options.is_check && is_placed && !is_in_library) {
            return Err(refusal);
        }
        let mut compiled = match self.only(Engine::Grass) {
            Ok(compiled) => compiled,
            // sasso gives some errors no place.
            Err(placed) if !is_placed && placed.diagnostic.code == refusal.diagnostic.code => {
                return Err(if is_alike(&placed, &refusal) { placed } else { refusal });
            }
            Err(_) => return Err(refusal),
        };
        let note = |code: Code, finding: &str| {
            let mut note = (*refusal.diagnostic).clone();
            note.code = code.into();
            note.message = format!(
                "sasso refused this Sass ({}), {finding}. Install `sass` in the project to be sure.",
                note.message.trim_end_matches('.')
            );
            note
        };
        if self.options.is_check {
            let note = note(Code::EnginesDisagree, "but grass compiles it, and dart-sass may too");
            refusal.diagnostics.push(note);
            return Err(refusal);
        }
        let finding = "so grass compiled it, which may differ from dart-sass";
        compiled.diagnostics.push(note(Code::CompiledWithGrass, finding));
        compiled.is_last_resort = true;
        Ok(compiled)
    }

    /// A syntax error that sasso lets through, such as a missing `;`.
    ///
    /// grass's parser is strict but knows no recent syntax, so the index's must refuse the file too,
    /// or else the error must be one that no release has lifted.
    pub(super) fn syntax_error(&self, loader: &Loader<'_>) -> Option<CompileError> {
        // A stylesheet is parsed whole before its first statement runs.
        const STOP: &str = "$stylescope: $stylescope-undefined;";
        loader.own_scss().find_map(|(id, text)| {
            let is_unparsed = crate::Sheet::parse("sheet.scss", text).problem().is_some();
            let is_suspect = self.options.is_check
                && ["clamp(", "@return"].iter().any(|sign| text.contains(sign));
            let input = (is_unparsed || is_suspect)
                .then(|| Input::text("sheet.scss", format!("{STOP}{text}")))?;
            let error = self.alone_in_grass(&input)?;
            let Diagnostic { code, message, line, .. } = *error.diagnostic;
            let is_error = code == Code::CompileFailed
                && error.cause != Cause::UnknownName
                && (is_unparsed || error.cause == Cause::Misplaced);
            let diagnostic =
                Diagnostic::of(Code::CompileFailed, message).caused_by(Code::SyntaxError);
            let frames = [(id, line.filter(|_| is_error)?)];
            Some(CompileError {
                compiler: error.compiler,
                cause: Cause::Syntax,
                ..loader.error(diagnostic, &frames)
            })
        })
    }

    fn alone_in_grass(&self, input: &Input) -> Option<CompileError> {
        let options = CompileOptions { prelude: None, ..self.options.clone() };
        let loader = Loader::new(self.view, input, &options).ok()?;
        Turns { options: &options, loader, ..*self }.only(Engine::Grass).err()
    }
}

/// Whether two engines seem to mean one error. Each words it in its own way.
fn is_alike(one: &CompileError, other: &CompileError) -> bool {
    let words = |error: &CompileError| -> Vec<String> {
        let all = error.diagnostic.message.split(|letter: char| !letter.is_alphabetic());
        all.filter(|word| word.len() > 2).map(str::to_lowercase).collect()
    };
    let theirs = words(other);
    words(one).iter().any(|word| theirs.contains(word))
}
