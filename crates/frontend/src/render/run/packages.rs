//! The functions and files of installed packages that styles are made with.

use std::rc::Rc;

use super::Machine;
use crate::code::tree::Name;
use crate::render::models;
use crate::render::value::{FileId, Origin, Unknown, Value};

/// Whether all of a value is known, and none of it is code.
fn is_data(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_data),
        Value::Object(object) => {
            object.callable.is_none()
                && !object.is_open()
                && object.fields.iter().all(|it| is_data(&it.value))
        }
        _ => value.constant().is_some(),
    }
}

impl Machine<'_> {
    /// What a package's function makes of data, where that is data too. Themes are made by such functions.
    pub(super) fn call_in_package(
        &mut self,
        callee: &Rc<Unknown>,
        arguments: &[Value],
    ) -> Option<Value> {
        let Origin::Import(_, _, name) = &callee.origin else { return None };
        let is_worth_it = self.page.plan.graph.makes_styles
            && !name.starts_with("use")
            && !arguments.is_empty()
            && arguments.iter().all(is_data);
        let Value::Function(closure) = is_worth_it.then(|| self.in_package(callee))?? else {
            return None;
        };
        let file = Some(self.file_of(closure.scope)).filter(|file| !self.is_given_up(*file))?;
        Some(self.allowing(file, |it| it.enter(&closure, arguments))).filter(is_data)
    }

    /// What a file gets from MUI: a part of our model, or else a value that is no component.
    pub(super) fn import_from_mui(
        &mut self,
        from: FileId,
        specifier: &Name,
        name: &Name,
    ) -> Option<Value> {
        let is_inside = specifier.starts_with('.')
            && stylescope_project::paths::package_of(self.files.path(from))
                .is_some_and(models::is_mui);
        if !self.page.plan.graph.makes_styles || !(is_inside || models::is_mui(specifier)) {
            return None;
        }
        self.mui_importer.get_or_insert(from);
        let part = models::mui_name(specifier, name);
        // The model has Material's themes, and those of the bare system have less.
        if part == "createTheme" && self.files.is_own(from) && specifier.starts_with("@mui/system")
        {
            return None;
        }
        self.model_export(models::MUI, part).or_else(|| {
            let import =
                self.new_unknown(Origin::Import(from, specifier.clone(), name.clone()), None);
            (self.files.is_own(from) && part.starts_with(char::is_lowercase))
                .then(|| self.in_package(&import))?
        })
    }

    /// The exports of a file that is beside the index of Material's styles, and that its manifest may hide.
    pub(super) fn material_part(&mut self, stem: &str) -> Option<Value> {
        let index = self.files.resolve("@mui/material/styles", self.mui_importer?)?;
        let path = index.with_file_name(stem).with_extension(index.extension()?);
        self.view.is_file(&path).then(|| Value::Module(self.files.add(&path)))
    }
}
