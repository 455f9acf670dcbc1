//! The project before and after an edit.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use stylescope_project::{Diagnostic, paths};

use super::history::{EarlierTexts, Revision};
use super::unfollowed::{may_be_unfollowed, unfollowed_changes};
use crate::themes::{Candidate, token_model, token_model_for};
use crate::{Context, Error};

/// Two versions of a project.
#[derive(Debug, Clone)]
pub struct Edit {
    /// The earlier one.
    pub before: Context,
    /// The later one.
    pub after: Context,
    /// The files that differ, as absolute paths.
    pub files: Vec<PathBuf>,
    /// What comparing the two does not show.
    pub doubts: Vec<Diagnostic>,
}

impl Edit {
    /// What has happened since the current branch left a git `reference`.
    pub fn against(context: &Context, reference: &str) -> Result<Self, Error> {
        let Revision { texts, doubts } = Revision::at(context.view.root(), reference)?;
        let mut edit = Self::since(context, &texts)?;
        edit.doubts.extend(doubts);
        Ok(edit)
    }

    /// What has happened to some files since they had these `earlier` texts, which the user once saved.
    pub fn since(context: &Context, earlier: &EarlierTexts) -> Result<Self, Error> {
        let added = earlier.iter().filter(|(_, text)| text.is_none()).map(|(path, _)| path);
        let texts = earlier.iter().filter_map(|(path, text)| Some((path, text.as_ref()?)));
        let overlaid = context.through(&context.view.without(added)).with_files(texts);
        let before = context.through(&overlaid.view.of_history());
        Ok(Self {
            doubts: unfollowed(&before, context, earlier)?,
            files: earlier.keys().map(|it| context.view.absolute(it)).collect(),
            before,
            after: context.clone(),
        })
    }

    /// The edit to files that a `candidate` of tokens stands for, if it is one.
    pub fn of_tokens(context: &Context, candidate: &Candidate) -> Result<Option<Self>, Error> {
        if let Some(files) = &candidate.files {
            return Self::candidate(context, files).map(Some);
        }
        let (model, mut files) =
            (token_model_for(context, candidate.entry.as_deref())?, IndexMap::new());
        let tokens = model.values_or_default(None);
        for (name, value) in candidate.set.iter().flatten() {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let Some(token) =
                tokens.get(name).filter(|it| !paths::is_installed(Path::new(&*it.source.file)))
            else {
                return Ok(None);
            };
            let file = token.source.file.to_string();
            let text = files
                .get(&file)
                .cloned()
                .map_or_else(|| context.view.read(&file).map(|it| it.to_string()), Ok)?;
            let Some(edited) = with_value(&text, token.source.line, name, &value) else {
                return Ok(None);
            };
            files.insert(file, edited);
        }
        (!files.is_empty()).then(|| Self::candidate(context, &files)).transpose()
    }

    /// What would happen if some `files` had these texts. None of them is run.
    pub fn candidate(context: &Context, files: &IndexMap<String, String>) -> Result<Self, Error> {
        for (path, text) in files {
            context.check_unsaved(path, text)?;
        }
        let after = context.with_files(files);
        let texts = files.iter().map(|(path, text)| (path.clone(), Some(text.clone()))).collect();
        Ok(Self {
            doubts: unfollowed(&after, context, &texts)?,
            files: files.keys().map(|it| context.view.absolute(it)).collect(),
            before: context.clone(),
            after,
        })
    }
}

/// What the `saved` project does not show of another, which has some other `texts`.
fn unfollowed(
    other: &Context,
    saved: &Context,
    texts: &EarlierTexts,
) -> Result<Vec<Diagnostic>, Error> {
    let mut texts = texts.clone();
    texts.retain(|file, _| may_be_unfollowed([&other.view, &saved.view], file));
    Ok(if texts.is_empty() {
        Vec::new()
    } else {
        unfollowed_changes([&token_model(other)?, &token_model(saved)?], &texts)
    })
}

/// A sheet's `text` with another value for the variable that is set on a `line`, where that is all on the line.
fn with_value(text: &str, line: u32, name: &str, value: &str) -> Option<String> {
    let before: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    let (own, head) = (text[before..].lines().next()?, format!("{name}:"));
    let start = own
        .find(&head)
        .filter(|_| name.starts_with(['-', '$']) && own.matches(&head).count() == 1)?
        + head.len();
    let length = own[start..]
        .find([';', '}', '!'])
        .filter(|length| !own[start..start + length].contains(['{', '"', '\'']))?;
    Some(format!("{} {value}{}", &text[..before + start], &text[before + start + length..]))
}
