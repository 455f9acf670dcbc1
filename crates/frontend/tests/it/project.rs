//! A project in one string: each file follows a line `//- NAME`.

use stylescope_frontend::{Application, BuildSettings, Entries, Entry, Site};
use stylescope_project::{MemoryFiles, View};

pub(crate) fn view(files: &str) -> View {
    let files = files.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")));
    files.collect::<MemoryFiles>().into()
}

/// The project's one application.
pub(crate) fn application(view: &View) -> Application {
    let [entry] = <[_; 1]>::try_from(Entries::find(view).main).expect("there is one application");
    loaded_by(view, &entry)
}

/// All that an entry can load.
pub(crate) fn loaded_by(view: &View, entry: &Entry) -> Application {
    let site = Site::load(view, entry, &[], BuildSettings::for_folder(view, &entry.folder));
    site.application(view, &site.every_visit(entry.route.as_deref()))
}

/// Each sheet as `FILE[:LINE][ SCOPE][ ?GUESS]`.
pub(crate) fn sheets(view: &View, application: &Application) -> Vec<String> {
    let sheets = application.sheets.iter().map(|placed| {
        let sheet = &placed.sheet;
        let line = sheet.embedded.as_ref().map(|block| format!(":{}", block.line));
        let scope = sheet.scope.as_ref().map(|scope| format!(" {:?}", scope.kind));
        let guess = placed.guess.map(|guess| format!(" ?{guess}"));
        [Some(view.display(&sheet.path)), line, scope, guess].into_iter().flatten().collect()
    });
    sheets.collect()
}
