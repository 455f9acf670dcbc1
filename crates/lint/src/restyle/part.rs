//! Comparing some elements that have the same sheets, in each theme and at each width that matters.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_cascade::condition::Environment;
use stylescope_cascade::survey::{Difference, Shortcuts, differences};
use stylescope_model::elements::Document;
use stylescope_model::sheets::Styles;
use stylescope_model::{Context, Error};

use crate::site::{in_theme, themes_of};

/// What differs on each element.
pub(super) type Found = FxHashMap<usize, Vec<Difference>>;

/// Each pair is for before the edit, and after it.
pub(super) struct Part<'a> {
    pub(super) documents: [&'a Document; 2],
    pub(super) contexts: [&'a Context; 2],
    pub(super) styles: &'a [Arc<Styles>; 2],
    pub(super) nodes: [Vec<usize>; 2],
    /// How many of each element's nearest ancestors no answer can name.
    pub(super) unlisted: Vec<usize>,
    pub(super) shortcuts: Shortcuts<'a>,
}

impl Part<'_> {
    pub(super) fn differences(&self) -> Result<Found, Error> {
        let (mut found, mut widths) = (Found::default(), Vec::new());
        for difference in self.differences_in(&Environment::default())? {
            // What follows from a value at some width is only seen there.
            widths.extend(difference.width.filter(|width| !widths.contains(width)));
            found.entry(self.nodes[1][difference.place]).or_default().push(difference);
        }
        let at_widths = widths.into_iter().rev().map(|width| {
            let mut there = Environment::default();
            there.width = Some(width);
            (there, format!("at a width of {width}px"))
        });
        let [known, mut themes] = self.styles.each_ref().map(|it| themes_of(&it.cascade));
        themes.retain(|it| known.contains(it));
        let in_themes =
            themes.iter().map(|it| (in_theme(Some(it)), format!("in the theme `{it}`")));
        for (environment, place) in at_widths.chain(in_themes) {
            for mut difference in self.differences_in(&environment)? {
                let others = found.entry(self.nodes[1][difference.place]).or_default();
                let is_same = |it: &Difference| {
                    (it.property, &it.values) == (difference.property, &difference.values)
                };
                if !others.iter().any(is_same) {
                    difference.when = joined(Some(place.clone()), difference.when);
                    others.push(difference);
                }
            }
        }
        Ok(found)
    }

    fn differences_in(&self, environment: &Environment) -> Result<Vec<Difference>, Error> {
        let [old, new] = [0, 1].map(|side| {
            self.documents[side].query(
                self.contexts[side],
                &self.styles[side],
                &self.nodes[side],
                environment.clone(),
            )
        });
        let [before, after] = [(&self.styles[0].cascade, &old), (&self.styles[1].cascade, &new)];
        Ok(differences(before, after, &self.unlisted, self.shortcuts)?)
    }
}

pub(super) fn joined(one: Option<String>, other: Option<String>) -> Option<String> {
    [one, other].into_iter().flatten().reduce(|one, other| format!("{one}, {other}"))
}
