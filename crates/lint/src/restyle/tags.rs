//! Which element after an edit is which element before it.

use std::hash::{BuildHasher, Hash};
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use stylescope_frontend::TagAt;
use stylescope_model::elements::Document;
use stylescope_project::FileKind;

use crate::checked::Checked;

/// A tag of the project's own that both versions have.
pub(super) struct Tag {
    /// Where it is after the edit.
    pub(super) at: TagAt,
    /// Whether the edit is to its own text.
    pub(super) is_edited: bool,
    /// Its elements after the edit, of those that it had before too.
    pub(super) nodes: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Pairing {
    pub(super) tags: Vec<Tag>,
    /// What each element after the edit was.
    pub(super) earlier: Vec<Option<usize>>,
    /// An earlier element of each tag that has new ones, which shows what was already wrong with them.
    pub(super) models: Vec<usize>,
    /// Whether the project writes elements in something other than HTML.
    pub(super) has_components: bool,
    pub(super) added: usize,
    pub(super) removed: usize,
}

impl Pairing {
    pub(super) fn of(checked: [&Checked<'_>; 2], documents: [&Document; 2]) -> Self {
        let mut files: Vec<&Path> =
            documents.iter().flat_map(|it| it.rendering.template_files(|_| true)).collect();
        files.sort_unstable();
        files.dedup();
        let (mut pairing, mut owners) = (
            Self { has_components: has_components(checked[1], documents[1]), ..Self::default() },
            documents.map(|it| vec![0_usize; it.nodes.len()]),
        );
        let mut pairs = Vec::new();
        for file in files
            .into_iter()
            .filter(|file| checked[1].is_own_file(&checked[1].context.view.display(file)))
        {
            pairs.extend(pairing.pair_tags(checked, file));
        }
        // An element is told by its innermost tag: that has the most elements.
        pairs.sort_by_key(|([_, after], _)| documents[1].rendering.nodes_of(after).count());
        for (id, (tags, _)) in pairs.iter().enumerate() {
            for side in 0..2 {
                for node in documents[side].rendering.nodes_of(&tags[side]) {
                    owners[side][node] = owners[side][node].wrapping_mul(31).wrapping_add(id + 1);
                }
            }
        }
        pairing.earlier = pair_nodes(documents, &owners);
        for ([before, after], is_edited) in pairs {
            let (nodes, new): (Vec<usize>, Vec<usize>) = documents[1]
                .rendering
                .nodes_of(&after)
                .partition(|node| pairing.earlier[*node].is_some());
            pairing
                .models
                .extend(documents[0].rendering.nodes_of(&before).filter(|_| !new.is_empty()));
            pairing.tags.push(Tag { at: after, is_edited, nodes });
        }
        pairing
    }

    /// The same where both versions have one `document`, with only the tags of the `reached` elements and their ancestors.
    pub(super) fn of_one(checked: &Checked<'_>, document: &Document, reached: &[bool]) -> Self {
        let mut is_wanted = reached.to_vec();
        for (at, node) in document.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent.filter(|_| is_wanted[at]) {
                is_wanted[parent] = true;
            }
        }
        let (view, rendering) = (&checked.context.view, &document.rendering);
        let files = rendering.template_files(|node| is_wanted[node]);
        let tags = files
            .filter(|file| checked.is_own_file(&view.display(file)))
            .flat_map(|file| TagAt::all_in(view, file));
        let tag =
            |at: TagAt| Tag { nodes: rendering.nodes_of(&at).collect(), at, is_edited: false };
        Self {
            tags: tags.map(tag).collect(),
            earlier: (0..reached.len()).map(Some).collect(),
            has_components: has_components(checked, document),
            ..Self::default()
        }
    }

    /// The tags that both versions of a file have, each with whether its text differs.
    fn pair_tags(&mut self, checked: [&Checked<'_>; 2], file: &Path) -> Vec<([TagAt; 2], bool)> {
        let name = checked[1].context.view.display(file);
        if !checked[1].is_in_scope(&name) {
            return TagAt::all_in(&checked[1].context.view, file)
                .into_iter()
                .map(|tag| ([tag.clone(), tag], false))
                .collect();
        }
        let tags = checked.map(|it| TagAt::all_in(&it.context.view, file));
        let texts = [0, 1]
            .map(|side| opening_texts(&checked[side].lines_of(&name.as_str().into()), &tags[side]));
        let mut places: Vec<([usize; 2], bool)> = Vec::new();
        let mut rest = [Vec::new(), Vec::new()];
        for step in capture_diff_slices(Algorithm::Patience, &texts[0], &texts[1]) {
            let (old, new) = (step.old_range(), step.new_range());
            if matches!(step, DiffOp::Equal { .. }) {
                places.extend(old.zip(new).map(|(old, new)| ([old, new], false)));
            } else {
                rest[0].push(old);
                rest[1].push(new);
            }
        }
        // A tag that has only moved keeps its text.
        let mut taken = [vec![false; tags[0].len()], vec![false; tags[1].len()]];
        for new in rest[1].iter().cloned().flatten() {
            if let Some(old) = rest[0]
                .iter()
                .cloned()
                .flatten()
                .find(|old| !taken[0][*old] && texts[0][*old] == texts[1][new])
            {
                (taken[0][old], taken[1][new]) = (true, true);
                places.push(([old, new], false));
            }
        }
        for (old, new) in rest[0].iter().zip(&rest[1]) {
            let left = [(0, old), (1, new)].map(|(side, range)| {
                range.clone().filter(|at| !taken[side][*at]).collect::<Vec<_>>()
            });
            let is_one_for_one = left[0].len() == left[1].len();
            let names = [0, 1].map(|side| {
                left[side]
                    .iter()
                    .map(|at| if is_one_for_one { "" } else { tags[side][*at].name.as_str() })
                    .collect::<Vec<_>>()
            });
            let kept = capture_diff_slices(Algorithm::Myers, &names[0], &names[1])
                .into_iter()
                .filter(|it| matches!(it, DiffOp::Equal { .. }));
            places.extend(
                kept.flat_map(|it| it.old_range().zip(it.new_range()))
                    .map(|(old, new)| ([left[0][old], left[1][new]], true)),
            );
        }
        self.removed += tags[0].len() - places.len();
        self.added += tags[1].len() - places.len();
        places
            .into_iter()
            .map(|([old, new], is_edited)| {
                ([tags[0][old].clone(), tags[1][new].clone()], is_edited)
            })
            .collect()
    }
}

fn has_components(checked: &Checked<'_>, document: &Document) -> bool {
    document.rendering.template_files(|_| true).any(|file| {
        FileKind::of(file) != FileKind::Html
            && checked.is_own_file(&checked.context.view.display(file))
    })
}

/// The text from each tag's `<` to the next one's, without its white space.
fn opening_texts(lines: &[String], tags: &[TagAt]) -> Vec<String> {
    let text = |(at, tag): (usize, &TagAt)| {
        let end = tags
            .get(at + 1)
            .map(|next| (next.line, next.column))
            .filter(|(line, _)| *line <= tag.last_line)
            .unwrap_or((tag.last_line, u32::MAX));
        let letters = (tag.line..=end.0).flat_map(|line| {
            lines.get(line as usize - 1).into_iter().flat_map(move |text| {
                text.chars().zip(1..).map(move |(letter, column)| (letter, (line, column)))
            })
        });
        letters
            .filter(|(letter, place)| {
                ((tag.line, tag.column)..end).contains(place) && !letter.is_whitespace()
            })
            .map(|(letter, _)| letter)
            .collect()
    };
    tags.iter().enumerate().map(text).collect()
}

/// Pairs elements by their tags and those of their ancestors, and then those that are left by their own tags alone.
fn pair_nodes(documents: [&Document; 2], owners: &[Vec<usize>; 2]) -> Vec<Option<usize>> {
    let lineages = [0, 1].map(|side| {
        // An element that only one version has is passed over, so that what it wraps is still known.
        let (mut own, mut passed_on): (Vec<u64>, Vec<u64>) = (Vec::new(), Vec::new());
        for (node, owner) in documents[side].nodes.iter().zip(&owners[side]) {
            let above = node.parent.map_or(0, |parent| passed_on[parent]);
            own.push(FxBuildHasher.hash_one((
                above,
                owner,
                (*owner == 0).then_some(&node.element.tag),
            )));
            passed_on.push(if *owner == 0 { above } else { own[own.len() - 1] });
        }
        own
    });
    let mut earlier = vec![None; owners[1].len()];
    pair_by(&mut earlier, owners[0].len(), |side, node| Some(lineages[side][node]));
    pair_by(&mut earlier, owners[0].len(), |side, node| {
        Some(owners[side][node]).filter(|owner| *owner != 0)
    });
    earlier
}

fn pair_by<K: Hash + Eq>(
    earlier: &mut [Option<usize>],
    count: usize,
    key: impl Fn(usize, usize) -> Option<K>,
) {
    let mut is_free = vec![true; count];
    for node in earlier.iter().flatten() {
        is_free[*node] = false;
    }
    let mut waiting: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    for (key, node) in (0..count)
        .rev()
        .filter(|node| is_free[*node])
        .filter_map(|node| Some((key(0, node)?, node)))
    {
        waiting.entry(key).or_default().push(node);
    }
    for (node, slot) in earlier.iter_mut().enumerate().filter(|(_, slot)| slot.is_none()) {
        *slot = key(1, node).and_then(|key| waiting.get_mut(&key)?.pop());
    }
}
