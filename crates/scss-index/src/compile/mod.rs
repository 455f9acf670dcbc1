//! Compiling Sass to CSS, with whichever engine can be trusted for it.

mod causes;
#[cfg(feature = "dart-sass")]
mod dart_sass;
#[cfg(any(feature = "sasso", feature = "grass"))]
mod embedded;
mod extends;
mod job;
mod libsass;
mod loader;
mod options;
mod output;
mod releases;
mod second_opinion;
mod shared_members;

use stylescope_project::process::{Deadline, RunError};
use stylescope_project::{Code, Diagnostic, View};

pub use self::causes::Cause;
#[cfg(any(feature = "sasso", feature = "grass"))]
pub use self::embedded::run_worker;
use self::job::{Compiler, Outcome, Output, Run, Sheet};
use self::loader::Loader;
pub use self::options::{CompileOptions, Engine, Input};
pub use self::output::{
    CompileError, Compiled, CompilerInfo, LineMap, Message, MessageKind, Place,
};
use self::releases::Release;
use self::shared_members::Qualifier;

/// Compiles a stylesheet, reading all that it loads through `view`.
///
/// Unless [`CompileOptions::engine`] names one, the engines take turns under one deadline:
///
/// 1. sasso, whose verdict stands if it is CSS that it is not known to get wrong, an `@error`, a file that cannot be loaded, or a limit.
/// 2. The project's dart-sass, whose verdict is final. It goes first in a check, and where it is a release
///    that writes other CSS than sasso.
/// 3. grass, whose CSS comes with a diagnostic.
///
/// ```
/// # #[cfg(feature = "sasso")] {
/// use stylescope_project::{MemoryFiles, View};
/// use stylescope_scss_index::{CompileOptions, Input, compile};
///
/// let view = View::from(MemoryFiles::from([("_kit.scss", "@mixin pad {\n  padding: 2px * 2;\n}")]));
/// let input = Input::text("app.scss", "@use 'kit';\na { @include kit.pad; }");
/// let compiled = compile(&view, &input, &CompileOptions::default())?;
///
/// assert_eq!(compiled.css.lines().nth(1), Some("  padding: 4px;"));
/// assert_eq!(compiled.lines.origin(2).map(|place| place.line), Some(2));
/// # }
/// # Ok::<(), stylescope_scss_index::CompileError>(())
/// ```
pub fn compile(
    view: &View,
    input: &Input,
    options: &CompileOptions,
) -> Result<Compiled, CompileError> {
    let loader = Loader::new(view, input, options)?;
    view.control().set_activity(format!("compiling {}", view.display(loader.entry_path())));
    let turns = Turns { view, options, loader, deadline: Deadline::after(options.timeout) };
    match options.engine {
        Some(engine) => turns.only(engine),
        None => turns.by_preference(),
    }
}

/// One compile, which each engine may attempt.
struct Turns<'a> {
    view: &'a View,
    options: &'a CompileOptions,
    loader: Loader<'a>,
    deadline: Deadline,
}

/// What came of one engine's turn.
enum Verdict {
    /// No other engine could do better.
    Final(Result<Compiled, CompileError>),
    /// An error that may be the engine's own fault, or CSS that may be wrong.
    Doubtful(Result<Compiled, CompileError>),
    /// The engine could not be started, for this reason.
    Unavailable(Diagnostic),
}

impl<'a> Turns<'a> {
    fn only(&self, engine: Engine) -> Result<Compiled, CompileError> {
        let Some(compiler) = self.compiler(engine) else {
            let message = match engine {
                Engine::DartSass if cfg!(feature = "dart-sass") => {
                    "The engine is dart-sass, but neither `sass` nor `sass-embedded` is installed. Install one, or choose another engine.".to_owned()
                }
                _ => format!("This build lacks the feature `{engine}`."),
            };
            return Err(Diagnostic::of(Code::CompileFailed, message).into());
        };
        match self.attempt(&*compiler) {
            Verdict::Final(result) | Verdict::Doubtful(result) => result,
            Verdict::Unavailable(reason) => Err(reason.into()),
        }
    }

    fn by_preference(&self) -> Result<Compiled, CompileError> {
        let mut order: Vec<_> = [Engine::Sasso, Engine::DartSass]
            .into_iter()
            .filter_map(|engine| self.compiler(engine))
            .collect();
        if order.is_empty() {
            return self.only(Engine::Grass);
        }
        let own = order.iter().map(|it| it.info()).find(|info| info.engine == Engine::DartSass);
        let release = own.map(|info| Release::of(&info.version));
        // Any release is stricter than sasso, which only a check must notice.
        if release.is_some_and(|release| self.options.is_check || !release.agrees_with_sasso()) {
            order.reverse();
        }

        let mut doubted = None;
        let mut passed_over = Vec::new();
        let verdict = order.iter().find_map(|compiler| {
            match self.attempt(&**compiler) {
                Verdict::Final(result) => return Some(result),
                Verdict::Doubtful(result) => doubted = Some(result),
                Verdict::Unavailable(reason) => passed_over.push(reason),
            }
            None
        });
        let mut result = match (verdict, doubted) {
            (Some(result), _) => result,
            (None, Some(result)) => result.or_else(|error| self.last_resort(error)),
            (None, None) => Err(passed_over.remove(0).into()),
        };
        match &mut result {
            Ok(compiled) => {
                for reason in passed_over {
                    let reason = self.narrowed(reason, release, compiled);
                    compiled.diagnostics.push(reason);
                }
            }
            Err(error) => error.diagnostics.extend(passed_over),
        }
        match result {
            Ok(compiled)
                if release.is_none()
                    && libsass::is_declared(self.view, self.loader.entry_path()) =>
            {
                self.as_libsass(compiled)
            }
            result => result,
        }
    }

    /// Gives the `reason` why an engine did not run the reach of what that could have changed.
    fn narrowed(
        &self,
        reason: Diagnostic,
        own: Option<Release>,
        compiled: &Compiled,
    ) -> Diagnostic {
        match own {
            Some(own) if own.agrees_with_sasso() => reason.without_doubt(),
            Some(own) if !self.options.is_check => reason.reaching(own.reach_over(compiled)),
            _ => reason,
        }
    }

    fn compiler(&self, engine: Engine) -> Option<Box<dyn Compiler>> {
        match engine {
            #[cfg(feature = "sasso")]
            Engine::Sasso => Some(Box::new(embedded::Embedded::Sasso)),
            #[cfg(feature = "grass")]
            Engine::Grass => Some(Box::new(embedded::Embedded::Grass)),
            #[cfg(feature = "dart-sass")]
            Engine::DartSass => {
                let (entry, resolver) = (self.loader.entry_path(), &self.options.resolver);
                Some(Box::new(dart_sass::DartSass::find(self.view, entry, resolver)?))
            }
            #[cfg(not(all(feature = "sasso", feature = "grass", feature = "dart-sass")))]
            _ => None,
        }
    }

    /// Runs an engine; sasso a second time, if it fails in a file that it is known to misread.
    fn run(&self, compiler: &dyn Compiler) -> Result<(Output, Loader<'a>), RunError> {
        let (output, loader) = self.run_with(compiler, None)?;
        if let (Engine::Sasso, Outcome::Failed(error)) = (compiler.info().engine, &output.outcome) {
            let mut qualifier = Qualifier::new(self.view, &self.options.resolver);
            let rewritten = error
                .stack
                .first()
                .and_then(|&(id, _)| qualifier.rewrite(loader.path_of(id)?, loader.text_of(id)));
            if rewritten.is_some() {
                return self.run_with(compiler, Some(qualifier));
            }
        }
        Ok((output, loader))
    }

    fn run_with(
        &self,
        compiler: &dyn Compiler,
        mut qualifier: Option<Qualifier>,
    ) -> Result<(Output, Loader<'a>), RunError> {
        let (mut loader, is_second_run) = (self.loader.clone(), qualifier.is_some());
        let mut prepare = |sheet: Sheet, loader: &Loader| {
            let mut rewritten =
                || qualifier.as_mut()?.rewrite(loader.path_of(sheet.id)?, sheet.text.as_ref()?);
            Sheet { text: rewritten().or(sheet.text), ..sheet }
        };
        let run = Run { view: self.view, options: self.options, deadline: self.deadline };
        let mut entry = prepare(loader.entry(), &loader);
        // The cache between runs tells jobs by their input, and the second run must not replace the first.
        if is_second_run {
            entry.text = entry.text.map(|text| format!("{text}\n").into());
        }
        let output = compiler.compile(&run, &entry, &mut |request| {
            let sheet = loader.load(&request)?;
            Some(prepare(sheet, &loader))
        })?;
        Ok((output, loader))
    }

    fn attempt(&self, compiler: &dyn Compiler) -> Verdict {
        let info = compiler.info();
        let file = self.view.display(self.loader.entry_path());
        let not_run = format!("{info} has the last word on this Sass, but was not run");

        match self.run(compiler) {
            Ok((output, loader)) => {
                let is_lenient = info.engine == Engine::Sasso
                    && matches!(output.outcome, Outcome::Compiled { .. });
                if let Some(error) = is_lenient.then(|| self.syntax_error(&loader)).flatten() {
                    return Verdict::Doubtful(Err(error));
                }
                let suspicion =
                    (info.engine == Engine::Sasso).then(|| loader.suspicion()).flatten();
                match (loader.interpret(output, info), suspicion) {
                    (Err(error), _) if is_doubtful(&error) => Verdict::Doubtful(Err(error)),
                    (Ok(mut suspect), Some(suspicion)) => {
                        suspect.diagnostics.push(suspicion);
                        Verdict::Doubtful(Ok(suspect))
                    }
                    (result, _) => Verdict::Final(result),
                }
            }
            Err(error @ (RunError::Timeout(_) | RunError::Crashed(_) | RunError::Cancelled)) => {
                let diagnostic = error.diagnostic(&format!("`{file}` was not compiled"));
                let error = CompileError::from(diagnostic.in_file(file));
                Verdict::Final(Err(CompileError { compiler: Some(info), ..error }))
            }
            Err(error) => Verdict::Unavailable(error.diagnostic(&not_run)),
        }
    }
}

fn is_doubtful(error: &CompileError) -> bool {
    let is_embedded = error.compiler.as_ref().is_some_and(|info| info.engine != Engine::DartSass);
    is_embedded && error.diagnostic.code == Code::CompileFailed && error.cause != Cause::ErrorRule
}
