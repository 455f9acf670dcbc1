//! A project that keeps watch gives the answers of one that looks at everything.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use stylescope_project::cache::Cache;
use stylescope_project::{Disk, Project, View};
use stylescope_testkit::Scratch;

use crate::open;

const NAMES: [&str; 8] = ["a", "b", "a/a", "a/b", "b/a", "b/b", "a/a/a", "b/a/b"];

fn watching(scratch: &Scratch) -> Project {
    let mut disk = Disk::open(scratch.root()).unwrap();
    disk.keep_watch();
    Project::new(disk)
}

/// All that a view says of each name, through the caches.
fn everything(view: &View) -> Vec<String> {
    static ONE: Cache<&str, String> = Cache::new(16);
    static ALL: Cache<(), Vec<String>> = Cache::new(1);
    let one = |view: &View, name| {
        let names = view.list(name).map(|all| {
            all.iter().filter(|it| !it.is_link).map(|it| it.name.clone()).collect::<Vec<_>>()
        });
        format!(
            "{name}: {:?}",
            (
                view.read(name).map(|it| it.to_string()).ok(),
                view.kind(name),
                names.ok(),
                view.real_path(name)
            )
        )
    };
    ALL.get(view, &(), |view| {
        NAMES.map(|name| ONE.get(view, &name, |view| one(view, name)).to_string()).into()
    })
    .to_vec()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_edit_is_seen_at_once(steps in prop::collection::vec((0..9, select(&NAMES[..]), select(&NAMES[..])), 40)) {
        let scratch = Scratch::new(&[("a/b", "first"), ("b/a/b", "second")]);
        let (project, mut in_use) = (watching(&scratch), Vec::new());
        for (at, (kind, one, other)) in steps.into_iter().enumerate() {
            let (one, other) = (scratch.path(one), scratch.path(other));
            // A step that the files do not allow changes nothing.
            _ = match kind {
                0..=2 => fs::write(one, at.to_string()),
                3 => fs::create_dir_all(one),
                4 => fs::remove_file(&one).or_else(|_| fs::remove_dir_all(one)),
                5 | 6 => fs::rename(one, other),
                7 => fs::hard_link(one, other),
                _ => std::os::unix::fs::symlink(one, other),
            };
            let view = project.view();
            prop_assert_eq!(everything(&view), everything(&open(&scratch).view()));
            in_use.extend((at % 3 == 0).then_some(view));
        }
    }
}

#[test]
fn a_write_through_a_later_hard_link_is_seen() {
    let (scratch, outside) = (Scratch::new(&[("a", "old")]), Scratch::new(&[]));
    let project = watching(&scratch);
    (0..3).for_each(|_| _ = everything(&project.view()));
    fs::hard_link(scratch.path("a"), outside.path("twin")).unwrap();
    everything(&project.view());
    fs::write(outside.path("twin"), "new").unwrap();
    assert_eq!(&*project.view().read("a").unwrap(), "new");
}

#[test]
fn an_edit_is_seen_when_the_queue_has_overflowed() {
    let scratch = Scratch::new(&[("a", "old"), ("b", "")]);
    let project = watching(&scratch);
    (0..3).for_each(|_| _ = everything(&project.view()));
    for round in 0..10_000 {
        fs::write(scratch.path("b"), round.to_string()).unwrap();
    }
    fs::write(scratch.path("a"), "new").unwrap();
    assert_eq!(&*project.view().read("a").unwrap(), "new");
}

#[test]
fn a_view_in_use_keeps_what_it_has_seen() {
    let scratch = Scratch::new(&[("a", "old")]);
    let project = watching(&scratch);
    (0..2).for_each(|_| _ = everything(&project.view()));
    let earlier = project.view();
    everything(&earlier);
    scratch.write("a", "new");
    assert_eq!([&*project.view().read("a").unwrap(), &*earlier.read("a").unwrap()], ["new", "old"]);
}
