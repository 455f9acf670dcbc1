//! Finds the project's own file and line for a declaration that a browser reports.
//!
//! A source map is believed first. Otherwise the sheet's address, or the id that Vite gives it, names a file. If that
//! file holds the very text that was served, the line follows; if not, the declaration is sought in its compiled rules.

mod compiled;
mod files;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_encoding::BASE64;
use indexmap::{IndexMap, IndexSet};
use oxc_sourcemap::SourceMap;
use serde_json::json;
use stylescope_cascade::Sheet;
use stylescope_project::lines::Lines;
use stylescope_project::{Location, View};
use url::Url;

use crate::declared::{Origin, ServedDeclaration};
use crate::observe::ObservedElement;
use crate::protocol::{Position, SheetHeader};
use crate::script::Handle;
use crate::tab::{Tab, text};

/// The `file` of a sheet or a `style` attribute that is in no file.
pub(crate) const BY_SCRIPT: &str = "(set by a script)";

/// The compiled sheets of one of the project's files, with the lines of their sources.
pub type Compile<'a> = &'a dyn Fn(&Path) -> Vec<Arc<Sheet>>;

pub(crate) struct Locator<'a, 't> {
    view: &'a View,
    compile: Compile<'a>,
    tab: &'a mut Tab<'t>,
    world: &'a Handle,
    page: Option<Url>,
    sheets: IndexMap<String, ServedSheet>,
    /// The sheets whose lines are given as they were served, for want of the project's own.
    pub(crate) unplaced: IndexSet<String>,
}

/// What is known of where a sheet comes from.
struct ServedSheet {
    /// Its address, or else the file that it was made from.
    name: Option<String>,
    start_line: u32,
    file: Option<PathBuf>,
    /// The line at which `file` holds the sheet's very text.
    first_line: Option<u32>,
    map: Option<Map>,
}

struct Map {
    map: SourceMap<'static>,
    /// The project's file for each of the map's sources.
    files: Vec<Option<PathBuf>>,
}

impl<'a, 't> Locator<'a, 't> {
    pub(crate) fn new(
        view: &'a View,
        compile: Compile<'a>,
        tab: &'a mut Tab<'t>,
        world: &'a Handle,
        page: &str,
    ) -> Self {
        let page = Url::parse(page).ok();
        Self { view, compile, tab, world, page, sheets: IndexMap::new(), unplaced: IndexSet::new() }
    }

    pub(crate) fn source(
        &mut self,
        level: &ObservedElement,
        declared: &ServedDeclaration,
    ) -> Location {
        let Some(id) =
            declared.block.sheet.as_ref().filter(|_| declared.block.origin == Origin::Rule)
        else {
            return self.of_attribute(level).unwrap_or_else(|| Location::new(BY_SCRIPT, 1));
        };
        if !self.sheets.contains_key(id) {
            let served = self.inspect(&self.tab.events.sheets.get(id).cloned().unwrap_or_default());
            self.sheets.insert(id.clone(), served);
        }
        let served = &self.sheets[id];
        let position = declared.position.unwrap_or_default();
        let in_project =
            |(file, line): (&PathBuf, u32)| Location::new(self.view.display(file), line);
        let mapped = served.map.as_ref().and_then(|map| map.original(declared.position?));
        let verbatim =
            served.file.as_ref().zip(served.first_line.map(|first| first + position.line));
        let found = mapped.or(verbatim).map(in_project);
        found
            .or_else(|| compiled::find(declared, &(self.compile)(served.file.as_ref()?)))
            .unwrap_or_else(|| {
                let Some(name) = &served.name else { return Location::new(BY_SCRIPT, 1) };
                self.unplaced.insert(name.clone());
                Location::new(name.as_str(), served.start_line + position.line + 1)
            })
    }

    /// The place of an element's `style` attribute, if the page's file has its text just once.
    fn of_attribute(&self, level: &ObservedElement) -> Option<Location> {
        let attribute = level.element.style_attribute.as_deref()?;
        let file = files::named_by(self.view, self.page.as_ref()?, attribute)?;
        let page = self.view.read(&file).ok()?;
        let is_whole = |&at: &usize| page[..at].trim_end_matches(['"', '\'']).ends_with("style=");
        let mut places = page.match_indices(attribute).map(|(at, _)| at).filter(is_whole);
        let at = places.next().filter(|_| places.next().is_none())?;
        Some(Location::new(self.view.display(file), Lines::new(&page).line_of(at)))
    }

    fn inspect(&mut self, header: &SheetHeader) -> ServedSheet {
        let answer = self
            .tab
            .run("CSS.getStyleSheetText", &json!({ "styleSheetId": header.style_sheet_id }));
        let css = text(&answer.unwrap_or_default()["text"]);
        let url = Url::parse(&header.source_url).ok().filter(|url| !url.cannot_be_a_base());
        let module = self.vite_module(header);
        let file = match &module {
            Some(module) => files::at_path(self.view, module, &css),
            None => url.as_ref().and_then(|url| files::named_by(self.view, url, &css)),
        };
        let first_line = file
            .as_ref()
            .and_then(|file| files::line_of_text(self.view, file, &css, header.start_line));
        let map = self.map(&header.source_map_url, url.as_ref(), file.as_deref());
        let name = module.map(|module| format!("{} (as served)", self.view.display(module)));
        ServedSheet {
            name: name.or(url.map(String::from)),
            start_line: header.start_line,
            file,
            first_line,
            map,
        }
    }

    /// The file that a Vite dev server made a `<style>` from.
    fn vite_module(&mut self, header: &SheetHeader) -> Option<String> {
        let owner = self
            .tab
            .run("DOM.describeNode", &json!({ "backendNodeId": header.owner_node? }))
            .ok()?;
        let id = owner["node"]["attributes"]
            .as_array()?
            .chunks(2)
            .find(|pair| pair[0] == "data-vite-dev-id")?;
        id.get(1)?.as_str()?.split('?').next().map(str::to_owned)
    }

    fn map(&mut self, reference: &str, url: Option<&Url>, file: Option<&Path>) -> Option<Map> {
        let beside =
            |file: Option<&Path>, name: &str| Some(self.view.absolute(file?.parent()?.join(name)));
        let (json, home) = match reference.split_once(";base64,") {
            _ if reference.is_empty() => return None,
            Some((_, data)) => (
                String::from_utf8(BASE64.decode(data.as_bytes()).ok()?).ok()?,
                file.map(Path::to_owned),
            ),
            None => {
                let on_disk = beside(file, reference)
                    .and_then(|path| Some((self.view.read(&path).ok()?.to_string(), Some(path))));
                on_disk.or_else(|| {
                    let address = url.or(self.page.as_ref())?.join(reference).ok()?;
                    Some((
                        self.world.ask(self.tab, "download", &address.as_str().into()).ok()?,
                        None,
                    ))
                })?
            }
        };
        let map = SourceMap::from_json_string(&json).ok()?.into_owned();
        let root = map.get_source_root().unwrap_or_default();
        let files = map.get_sources().zip(0..).map(|(source, index)| {
            let source = Path::new(root).join(source?);
            let (source, content) =
                (source.to_str()?, map.get_source_content(index).unwrap_or_default());
            let near = beside(home.as_deref(), source).filter(|path| self.view.is_file(path));
            let found = near.or_else(|| files::at_path(self.view, source, content))?;
            // The lines of a source that has changed, or that was compiled before it was mapped, are not the file's.
            (content.is_empty() || files::line_of_text(self.view, &found, content, 0) == Some(1))
                .then_some(found)
        });
        Some(Map { files: files.collect(), map })
    }
}

impl Map {
    fn original(&self, position: Position) -> Option<(&PathBuf, u32)> {
        let is_before = |token: &oxc_sourcemap::Token| {
            token.get_dst_line() == position.line && token.get_dst_col() <= position.column
        };
        let token = self
            .map
            .get_tokens()
            .take_while(|it| it.get_dst_line() <= position.line)
            .filter(is_before)
            .last()?;
        let file = self.files.get(usize::try_from(token.get_source_id()?).ok()?)?;
        Some((file.as_ref()?, token.get_src_line() + 1))
    }
}
