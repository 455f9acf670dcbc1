//! The templates, sheets and scripts of a page that a server puts together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, FileKind};

use super::assets;
use super::graph::{Edge, Lane, Role};
use super::reader::Reader;
use crate::resolve::has_scheme;
use crate::server::outline::{Action, Outline, Step};
use crate::server::{Syntax, Templates};
use crate::sheet::{Language, Sheet, not_modelled};
use crate::unread::reach_of_sheet;

/// The most steps of one page. Templates that each include the next twice would have no end.
const MOST_STEPS: usize = 20_000;

/// A template and those that it extends, the last of which is the outermost.
type Chain = Vec<(PathBuf, Arc<Outline>)>;

struct PageReader<'r, 'a> {
    reader: &'r mut Reader<'a>,
    templates: Arc<Templates>,
    edges: Vec<Edge>,
    /// The templates that are being included.
    open: Vec<PathBuf>,
    /// The blocks that are being shown, each with the place in its chain of the template that gives it.
    showing: Vec<(String, usize)>,
    steps: usize,
}

impl Reader<'_> {
    pub(super) fn server_page(&mut self, page: &Path) -> Vec<Edge> {
        let templates = Templates::of(self.view);
        let mut reading = PageReader {
            reader: self,
            templates,
            edges: Vec::new(),
            open: Vec::new(),
            showing: Vec::new(),
            steps: 0,
        };
        reading.template(Vec::new(), page, false);
        reading.edges
    }
}

impl PageReader<'_, '_> {
    fn report(&mut self, code: Code, message: String, reach: Reach, (file, line): (&Path, u32)) {
        self.reader.report(Diagnostic::of(code, message).reaching(reach), file, line);
    }

    /// Follows a template, in which some `inner` ones fill the blocks.
    fn template(&mut self, mut inner: Chain, path: &Path, is_optional: bool) {
        let (outline, templates) = (Outline::read(self.reader.view, path), self.templates.clone());
        self.edges.push(Edge::Eager(self.reader.add(path, Role::Source)));
        self.reader.module.diagnostics.extend(outline.faults.iter().cloned());
        inner.push((path.to_path_buf(), outline.clone()));
        self.open.push(path.to_path_buf());
        let parents: Vec<&PathBuf> =
            templates.parents(path).iter().filter(|it| !self.open.contains(it)).collect();
        for parent in &parents {
            self.template(inner.clone(), parent, is_optional || parents.len() > 1);
        }
        if parents.is_empty() {
            if let Some((name, line)) = &outline.extends {
                let cause = match name {
                    Some(name) if templates.parents(path).is_empty() => {
                        format!("`{name}` is no template of the project")
                    }
                    Some(name) => format!("`{name}` extends this template in turn"),
                    None => "Its parent is chosen at run time".to_owned(),
                };
                self.report(
                    Code::NotModelled,
                    format!(
                        "{cause}, so the page's sheets and this template's ancestors are unknown."
                    ),
                    Reach::Everything,
                    (path, *line),
                );
            }
            self.follow(&inner, inner.len() - 1, &outline.body, is_optional);
        }
        self.open.pop();
    }

    /// Follows some `steps` of the template at a place in a chain.
    fn follow(&mut self, chain: &Chain, at: usize, steps: &[Step], is_optional: bool) {
        let from = chain[at].0.as_path();
        for step in steps {
            self.steps += 1;
            let (is_optional, place) = (is_optional || step.is_optional, (from, step.line));
            match &step.action {
                _ if self.steps > MOST_STEPS => {
                    return self.report(
                        Code::TooLarge,
                        "This page includes too much to be followed in full.".to_owned(),
                        Reach::Everything,
                        place,
                    );
                }
                Action::Include(name) => self.include(chain, name, place, is_optional),
                Action::Show(name) => self.show(chain, name, 0, is_optional),
                Action::Super => {
                    let name =
                        self.showing.last().map(|(name, _)| name.clone()).unwrap_or_default();
                    self.show(chain, &name, at + 1, is_optional);
                }
                Action::Link(url, media) => self.link(url, media.as_deref(), place, is_optional),
                Action::Script(url) => self.add_files(
                    &Vec::from_iter(assets::linked(self.reader.view, url, from)),
                    None,
                    is_optional,
                ),
                Action::Assets(code) => match assets::of_helper(self.reader.view, code, from) {
                    Some(files) => self.add_files(&files, None, is_optional),
                    None => self.reader.report(
                        not_modelled(&format!("What `{code}` links")),
                        from,
                        step.line,
                    ),
                },
                Action::Style(block) => {
                    let view = self.reader.view;
                    if is_optional
                        || !Syntax::named(from)
                            .unwrap_or(Syntax::Jinja)
                            .spans(&block.text)
                            .is_empty()
                    {
                        let reach = reach_of_sheet(view, from, Some(&block.text), FileKind::Scss);
                        self.reader.report(
                            not_modelled("A `<style>` that the server fills in or may leave out")
                                .reaching(reach),
                            from,
                            step.line,
                        );
                    } else {
                        self.place(
                            Sheet {
                                embedded: Some(block.clone()),
                                is_bundled: false,
                                ..self.reader.new_sheet(from, Language::Css)
                            },
                            None,
                        );
                    }
                }
            }
        }
    }

    /// Follows the first block of a name, from a place in the chain on. One with no name is a whole view.
    fn show(&mut self, chain: &Chain, name: &str, start: usize, is_optional: bool) {
        let steps_at = |at: usize| {
            if name.is_empty() {
                (at + 1 < chain.len()).then(|| &chain[at].1.body)
            } else {
                chain[at].1.blocks.get(name)
            }
        };
        let found = (start..chain.len()).find_map(|at| Some((at, steps_at(at)?)));
        if let Some((at, steps)) =
            found.filter(|(at, _)| !self.showing.contains(&(name.to_owned(), *at)))
        {
            self.showing.push((name.to_owned(), at));
            self.follow(chain, at, steps, is_optional);
            self.showing.pop();
        }
    }

    fn include(&mut self, chain: &Chain, name: &str, place: (&Path, u32), is_optional: bool) {
        match self.templates.clone().named(self.reader.view, name, place.0) {
            None if is_optional => {}
            None => self.report(
                Code::NotModelled,
                format!("`{name}` is no template of the project, so its elements are unknown."),
                Reach::Names,
                place,
            ),
            // One that includes itself under a condition draws a tree.
            Some(path) if self.open.contains(path) && is_optional => {}
            Some(path) if self.open.contains(path) => self.report(
                Code::NotModelled,
                format!("`{name}` includes this template in turn, so the page has no end."),
                Reach::Names,
                place,
            ),
            Some(path) => {
                // Only in Jinja's family does an included template have blocks of its own.
                let is_apart = Syntax::named(path).is_none_or(|it| it == Syntax::Jinja)
                    || name.starts_with("x-");
                let showing =
                    if is_apart { std::mem::take(&mut self.showing) } else { self.showing.clone() };
                self.template(if is_apart { Vec::new() } else { chain.clone() }, path, is_optional);
                self.showing = showing;
                // What it pushes to a stack is somewhere on the page.
                let own = vec![(path.clone(), Outline::read(self.reader.view, path))];
                for steps in own[0]
                    .1
                    .blocks
                    .values()
                    .filter(|_| Syntax::named(path).is_some_and(|it| it != Syntax::Jinja))
                {
                    let loads: Vec<Step> = steps
                        .iter()
                        .filter(|it| {
                            !matches!(
                                it.action,
                                Action::Super | Action::Show(_) | Action::Include(_)
                            )
                        })
                        .cloned()
                        .collect();
                    self.follow(&own, 0, &loads, true);
                }
            }
        }
    }

    fn link(
        &mut self,
        url: &str,
        media: Option<&str>,
        (from, line): (&Path, u32),
        is_optional: bool,
    ) {
        match assets::linked(self.reader.view, url, from).filter(|_| !has_scheme(url)) {
            Some(file) => self.add_files(&[file], media.filter(|it| *it != "all"), is_optional),
            None => self.reader.report_remote(url, from, line),
        }
    }

    fn add_files(&mut self, files: &[PathBuf], media: Option<&str>, is_optional: bool) {
        for file in files {
            let (parts, missing) = assets::with_required(self.reader.view, file);
            for (name, line) in missing {
                self.reader.report(
                    not_modelled(&format!("`{name}`, which is no file of the project,"))
                        .about([name]),
                    file,
                    line,
                );
            }
            for part in parts {
                if media.is_some() && !is_optional {
                    self.reader
                        .file_sheet(&part)
                        .into_iter()
                        .for_each(|sheet| self.place(sheet, media));
                } else {
                    let module = self.reader.add_file(&part);
                    self.edges.push(if is_optional {
                        Edge::Lazy(module, None)
                    } else {
                        Edge::Eager(module)
                    });
                }
            }
        }
    }

    /// A sheet that several pages have is one sheet.
    fn place(&mut self, sheet: Sheet, media: Option<&str>) {
        let known = self
            .reader
            .graph
            .sheets
            .iter()
            .position(|it| it.sheet == sheet && it.media.as_deref() == media);
        let edge = known.map_or_else(
            || self.reader.place(sheet, media.map(str::to_owned), Lane::Bundle),
            Edge::Sheet,
        );
        if !self
            .edges
            .iter()
            .any(|it| matches!((it, edge), (Edge::Sheet(one), Edge::Sheet(other)) if *one == other))
        {
            self.edges.push(edge);
        }
    }
}
