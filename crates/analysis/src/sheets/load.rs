//! Reading, compiling and parsing sheets, and following their `@import` rules.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::{Cascade, Import, Link, ParseOptions, Sheet};
use stylescope_frontend::{Application, Language, Resolver, Sheet as Wanted};
use stylescope_project::cache::Cache;
use stylescope_project::limits::{self, MAX_DEPTH};
use stylescope_project::{Code, Diagnostic, FileKind, Location};
use stylescope_scss_index::{Input, Syntax};

use super::Styles;
use crate::Snapshot;
use crate::tailwind::{self, Request, Utilities};

/// How many imports are followed from one sheet. Sheets that each import the next twice would have no end.
const MOST_IMPORTS: usize = 4096;
const MOST_THREADS: usize = 4;
const STACK_BYTES: usize = 16 << 20;

/// One file, or one block of a file.
#[derive(Debug)]
struct Parsed {
    sheet: Arc<Sheet>,
    /// The files that it was made from. None, if it could not be loaded.
    sources: Vec<PathBuf>,
    diagnostics: Vec<Diagnostic>,
    /// Its CSS, if Tailwind is yet to compile it.
    tailwind: Option<Arc<tailwind::Input>>,
}

/// Each sheet that Tailwind was asked for, with the files that it inlined.
type Generated = FxHashMap<Wanted, Result<(Parsed, Vec<PathBuf>), Diagnostic>>;

/// What one sheet and its imports bring.
#[derive(Default)]
struct Load {
    /// The chain of imports that is being followed.
    open: Vec<PathBuf>,
    imports: usize,
    files: Vec<String>,
    sources: Vec<PathBuf>,
    diagnostics: Vec<Diagnostic>,
}

impl Snapshot {
    /// Without a `request`, Tailwind's sheets are read as they are written.
    pub(super) fn load_sheets(
        &self,
        application: Arc<Application>,
        request: Option<&Request>,
    ) -> Styles {
        self.parse_ahead(&application.sheets);
        let (generated, utilities) =
            request.map(|request| self.generated_sheets(&application, request)).unwrap_or_default();
        let mut loads: Vec<(&Wanted, Link, Load)> = Vec::new();
        for wanted in application.sheets.iter().take_while(|_| !self.view.control().is_cancelled())
        {
            let mut load = Load::default();
            let mut link = match generated.get(wanted) {
                Some(Ok((parsed, inlined))) => {
                    load.files = inlined.iter().map(|path| self.view.display(path)).collect();
                    load.sources.clone_from(inlined);
                    self.link(wanted, parsed, &mut load)
                }
                failure => {
                    load.diagnostics.extend(failure.and_then(|it| it.as_ref().err()).cloned());
                    self.link(wanted, &self.parsed(wanted), &mut load)
                }
            };
            (link.media, link.guess) = (wanted.media.clone(), wanted.guess);
            loads.push((wanted, link, load));
        }
        if application.entry.is_none() {
            drop_imported(&mut loads);
        }
        let all = || loads.iter().map(|(_, _, load)| load);
        let mut diagnostics: Vec<Diagnostic> = application
            .diagnostics
            .iter()
            .chain(all().flat_map(|load| &load.diagnostics))
            .cloned()
            .collect();
        Diagnostic::dedup(&mut diagnostics);
        Styles {
            entry: application
                .entry
                .as_ref()
                .map(|entry| format!("{} ({})", self.view.display(&entry.path), entry.build)),
            files: all()
                .flat_map(|load| &load.files)
                .collect::<IndexSet<_>>()
                .into_iter()
                .cloned()
                .collect(),
            sources: all()
                .flat_map(|load| &load.sources)
                .collect::<IndexSet<_>>()
                .into_iter()
                .cloned()
                .collect(),
            cascade: Cascade::new(loads.into_iter().map(|(_, link, _)| link)),
            diagnostics,
            utilities,
            application,
        }
    }

    /// The sheets that Tailwind compiles. One that was found by looking may be part of another.
    pub(super) fn tailwind_inputs<'a>(
        &self,
        application: &'a Application,
    ) -> (Vec<&'a Wanted>, Vec<Arc<tailwind::Input>>) {
        let input = |wanted| Some((wanted, self.parsed(wanted).tailwind.clone()?));
        let mut inputs: Vec<_> = application.sheets.iter().filter_map(input).collect();
        let inlined: FxHashSet<PathBuf> =
            inputs.iter().flat_map(|(_, input)| input.imports()).cloned().collect();
        inputs.retain(|(wanted, _)| wanted.guess.is_none() || !inlined.contains(&wanted.path));
        inputs.into_iter().unzip()
    }

    fn generated_sheets(
        &self,
        application: &Application,
        request: &Request,
    ) -> (Generated, Utilities) {
        let (wanted, inputs) = self.tailwind_inputs(application);
        let (outputs, utilities) = self.tailwind_outputs(&inputs, request);
        let parsed = |wanted: &Wanted, output: tailwind::Output| {
            let plain = self.parsed(wanted);
            let parsed = Parsed {
                sheet: parse(wanted, plain.sheet.name(), &output.css, &|line| output.origin(line)),
                sources: plain.sources.clone(),
                diagnostics: [&*plain.diagnostics, &output.diagnostics].concat(),
                tailwind: None,
            };
            (parsed, output.inlined)
        };
        let sheets = wanted.into_iter().zip(outputs);
        (
            sheets
                .map(|(wanted, output)| (wanted.clone(), output.map(|it| parsed(wanted, it))))
                .collect(),
            utilities,
        )
    }

    fn parsed(&self, wanted: &Wanted) -> Arc<Parsed> {
        static PARSED: Cache<Wanted, Parsed> = Cache::new(16_384);
        let mut key = wanted.clone();
        (key.media, key.guess) = (None, None);
        self.cached(&PARSED, &key, |snapshot| snapshot.read_sheet(wanted))
    }

    fn link(&self, wanted: &Wanted, parsed: &Parsed, load: &mut Load) -> Link {
        load.diagnostics.extend_from_slice(&parsed.diagnostics);
        load.sources.extend_from_slice(&parsed.sources);

        let mut link = Link::from(parsed.sheet.clone());
        load.open.push(wanted.path.clone());
        for import in parsed.sheet.imports() {
            let imported = self.imported(wanted, import, load).unwrap_or_else(|diagnostic| {
                load.diagnostics.push(diagnostic.at(&import.source));
                None
            });
            link.imports
                .push(imported.map(|imported| self.link(&imported, &self.parsed(&imported), load)));
        }
        load.open.pop();
        if !parsed.sources.is_empty() {
            load.files.push(parsed.sheet.name().to_owned());
        }
        link
    }

    /// Parses many sheets side by side. A compile waits for a process, so it is no job for a pool.
    fn parse_ahead(&self, sheets: &[Wanted]) {
        let threads =
            thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
        if sheets.len() < 4 * MOST_THREADS || threads == 1 {
            return;
        }
        let waiting = Mutex::new(sheets.iter());
        let next = || waiting.lock().ok()?.next().filter(|_| !self.view.control().is_cancelled());
        thread::scope(|scope| {
            for _ in 0..threads {
                // What a thread that cannot start would have parsed is parsed later.
                _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    std::iter::from_fn(next).for_each(|wanted| drop(self.parsed(wanted)));
                });
            }
        });
    }

    /// The sheet that an import loads. A browser passes over one that is already being loaded.
    fn imported(
        &self,
        importer: &Wanted,
        import: &Import,
        load: &mut Load,
    ) -> Result<Option<Wanted>, Diagnostic> {
        load.imports += 1;
        if load.open.len() > MAX_DEPTH {
            return Err(limits::too_deep());
        }
        if load.imports > MOST_IMPORTS {
            return Err(Diagnostic::of(
                Code::TooLarge,
                format!(
                    "More than {MOST_IMPORTS} imports lead from one sheet, so this one was not followed."
                ),
            ));
        }
        let url = &import.url;
        if url.contains("://") || url.starts_with("//") || url.starts_with("data:") {
            let shown: String = url.chars().take(100).collect();
            return Err(Diagnostic::of(
                Code::RemoteImport,
                format!("`{shown}` is no file of the project, so any rules in it are missing."),
            ));
        }
        let resolver = Resolver::new(
            &self.view,
            self.build_settings(importer.path.parent().unwrap_or(&importer.path)),
        );
        // Sass moves a partial's plain imports into the entry's CSS.
        let path = resolver.sheet(url, &importer.path).or_else(|missing| {
            resolver.sheet(url, &self.view.absolute(&*import.source.file)).or(Err(missing))
        })?;
        if load.open.contains(&path) {
            return Ok(None);
        }
        let mut wanted = importer.clone();
        (wanted.language, wanted.path, wanted.embedded) = (language_of(&path), path, None);
        Ok(Some(wanted))
    }

    fn read_sheet(&self, wanted: &Wanted) -> Parsed {
        let name = self.view.display(&wanted.path);
        let parsed = match wanted.language {
            Language::Css => self.read_css(wanted, &name),
            Language::Scss => self.read_sass(wanted, &name, Syntax::Scss),
            Language::Sass => self.read_sass(wanted, &name, Syntax::Indented),
        };
        parsed.unwrap_or_else(|diagnostics| Parsed {
            sheet: Arc::new(Sheet::parse(&name, "")),
            sources: Vec::new(),
            diagnostics,
            tailwind: None,
        })
    }

    fn read_css(&self, wanted: &Wanted, name: &str) -> Result<Parsed, Vec<Diagnostic>> {
        let (text, first_line) = if let Some(block) = &wanted.embedded {
            (block.text.clone(), block.line)
        } else {
            let text = self.view.read(&wanted.path).map_err(|error| vec![error.into()])?;
            after_front_matter(&text).map_or((text.shared(), 1), |(it, line)| (it.into(), line))
        };
        let file: Arc<str> = name.into();
        let origin = |line| Some(Location::new(file.clone(), line + first_line - 1));
        Ok(Parsed {
            sheet: parse(wanted, name, &text, &origin),
            sources: vec![wanted.path.clone()],
            diagnostics: Vec::new(),
            tailwind: self.tailwind_input(&wanted.path, &text, &origin),
        })
    }

    fn read_sass(
        &self,
        wanted: &Wanted,
        name: &str,
        syntax: Syntax,
    ) -> Result<Parsed, Vec<Diagnostic>> {
        let input = match &wanted.embedded {
            Some(block) => {
                Input::text(&wanted.path, &*block.text).with_syntax(syntax).starting_at(block.line)
            }
            None => match self.view.read(&wanted.path).as_deref().ok().and_then(after_front_matter)
            {
                Some((text, line)) => Input::text(&wanted.path, text).starting_at(line),
                None => Input::file(&wanted.path),
            },
        };
        let compilation = self.compile_sass(&input);
        let compiled =
            (*compilation).as_ref().map_err(stylescope_scss_index::CompileError::to_diagnostics)?;
        let names: FxHashMap<&Path, Arc<str>> = compiled
            .loaded
            .iter()
            .map(|file| (file.as_path(), self.view.display(file).into()))
            .collect();
        let origin = |line: u32| {
            // An engine leaves a few lines out of its map, and the compiled line would mean nothing.
            let mut near = (line..line.saturating_add(4)).chain((1..line).rev().take(64));
            let place = near.find_map(|line| compiled.lines.origin(line))?;
            Some(Location::new(
                names
                    .get(place.file.as_path())
                    .cloned()
                    .unwrap_or_else(|| self.view.display(&place.file).into()),
                place.line,
            ))
        };
        let sources = [&wanted.path].into_iter().chain(&compiled.loaded).cloned().collect();
        Ok(Parsed {
            sheet: parse(wanted, name, &compiled.css, &origin),
            sources,
            diagnostics: compiled.diagnostics.clone(),
            tailwind: self.tailwind_input(&wanted.path, &compiled.css, &origin),
        })
    }
}

fn parse(
    wanted: &Wanted,
    name: &str,
    css: &str,
    origin: &dyn Fn(u32) -> Option<Location>,
) -> Arc<Sheet> {
    let mut options = ParseOptions::default();
    (options.scoping, options.origin) = (wanted.scope.clone(), Some(origin));
    Arc::new(Sheet::parse_with(name, css, &options))
}

/// What follows the front matter that a site generator removes, and the line on which it starts.
fn after_front_matter(text: &str) -> Option<(&str, u32)> {
    let mut lines = text.split_inclusive('\n');
    let mut end = lines.next().filter(|first| first.trim_end() == "---")?.len();
    for (line, next) in lines.zip(3..) {
        end += line.len();
        if line.trim_end() == "---" {
            return Some((&text[end..], next));
        }
    }
    None
}

fn language_of(path: &Path) -> Language {
    match FileKind::of(path) {
        FileKind::Scss => Language::Scss,
        FileKind::IndentedSass => Language::Sass,
        _ => Language::Css,
    }
}

/// Among sheets that were found by looking, one that another loads has its place there, and not a second one.
fn drop_imported(loads: &mut Vec<(&Wanted, Link, Load)>) {
    let mut widest_first: Vec<usize> = (0..loads.len()).collect();
    widest_first.sort_by_key(|&index| Reverse(loads[index].2.sources.len()));
    let mut loaded: FxHashSet<&PathBuf> = FxHashSet::default();
    let mut is_kept = vec![true; loads.len()];
    for index in widest_first {
        let (wanted, _, load) = &loads[index];
        is_kept[index] = wanted.guess.is_none() || !loaded.contains(&wanted.path);
        if is_kept[index] && wanted.scope.is_none() {
            loaded.extend(load.sources.iter().filter(|source| **source != wanted.path));
        }
    }
    let mut is_kept = is_kept.into_iter();
    loads.retain(|_| is_kept.next().unwrap_or(true));
}
