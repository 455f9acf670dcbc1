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
        let names = view.list(name);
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
            let unsaved = |view: &View| view.with_overlay([(NAMES[at % NAMES.len()], "unsaved")]).without([NAMES[at * 3 % NAMES.len()]]);
            prop_assert_eq!(everything(&view), everything(&project.view()));
            prop_assert_eq!(everything(&unsaved(&view).of_history()), everything(&unsaved(&open(&scratch).view())));
            in_use.extend((at % 5 == 0).then_some(view));
        }
    }
}

#[test]
fn a_steady_value_that_comes_to_read_another_file_follows_it() {
    static TARGET: Cache<(), String> = Cache::new(1);
    static OUTER: Cache<(), String> = Cache::new(1);
    let scratch = Scratch::new(&[("pointer", "a"), ("a", "same"), ("b", "same")]);
    let project = watching(&scratch);
    let target =
        |view: &View, (): &()| view.read(&*view.read("pointer").unwrap()).unwrap().to_string();
    let ask = || {
        let outer = |view: &View| TARGET.get_steady(view, (), target).to_string();
        [(); 3].map(|()| OUTER.get(&project.view(), &(), outer).to_string())
    };
    ask();
    scratch.write("pointer", "b");
    assert_eq!(ask(), ["same"; 3]);
    scratch.write("b", "new");
    assert_eq!(ask(), ["new"; 3]);
}

#[test]
fn what_is_made_from_history_is_made_once() {
    static TEXTS: Cache<(), String> = Cache::new(1);
    let scratch = Scratch::new(&[("a", "saved")]);
    let project = watching(&scratch);
    let earlier = |text: &str| {
        let view = project.view().with_overlay([("a", text)]).of_history();
        TEXTS.get(&view, &(), |view| view.read("a").unwrap().to_string())
    };
    let first = earlier("old");
    scratch.write("a", "edited");
    assert!(std::sync::Arc::ptr_eq(&first, &earlier("old")));
    assert_eq!(*earlier("older"), "older");
}

#[test]
fn a_link_is_listed_once_its_file_is_there() {
    let scratch = Scratch::new(&[("a/b", ""), ("b/b", "")]);
    std::os::unix::fs::symlink(scratch.path("b/a"), scratch.path("a/a")).unwrap();
    // A folder that has only just changed is listed again in any case.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let project = watching(&scratch);
    (0..3).for_each(|_| assert_eq!(project.view().list("a").unwrap().len(), 1));
    scratch.write("b/a", "built");
    assert_eq!(project.view().list("a").unwrap().len(), 2);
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
