//! A cached value lasts exactly as long as what it read.

use std::cell::Cell;
use std::fs::File;
use std::time::{Duration, SystemTime};

use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::{Control, View};
use stylescope_testkit::Scratch;

use crate::open;

static TEXTS: Cache<String, String> = Cache::new(4);
static JOINED: Cache<(), String> = Cache::new(1);

/// Reads through the caches, and counts the files that had to be read anew.
#[derive(Default)]
struct Reader(Cell<usize>);

impl Reader {
    fn text(&self, view: &View, name: &str) -> String {
        let text = TEXTS.get(view, &name.to_owned(), |view| {
            self.0.set(self.0.get() + 1);
            view.read(name).map_or_else(|error| error.code().to_owned(), |text| text.to_string())
        });
        text.to_string()
    }

    /// The texts of all the files in `css`, and how many were read for that.
    fn all(&self, view: &View) -> (String, usize) {
        let joined = JOINED.get(view, &(), |view| {
            view.list("css")
                .unwrap()
                .iter()
                .map(|entry| self.text(view, &format!("css/{}", entry.name)))
                .collect()
        });
        (joined.to_string(), self.0.take())
    }
}

#[test]
fn only_the_edited_file_is_read_again() {
    let scratch = Scratch::new(&[("css/a.css", "a"), ("css/b.css", "b")]);
    let (project, reader) = (open(&scratch), Reader::default());
    assert_eq!(reader.all(&project.view()), ("ab".into(), 2));
    assert_eq!(reader.all(&project.view()), ("ab".into(), 0));
    scratch.write("css/b.css", "B");
    assert_eq!(reader.all(&project.view()), ("aB".into(), 1));
    scratch.write("css/c.css", "c");
    assert_eq!(reader.all(&project.view()), ("aBc".into(), 1));
    scratch.remove("css/a.css");
    assert_eq!(reader.all(&project.view()), ("Bc".into(), 0));
    project.clear_caches();
    assert_eq!(reader.all(&project.view()), ("Bc".into(), 2));
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let scratch = Scratch::new(&[]);
    let (project, reader) = (open(&scratch), Reader::default());
    for edit in 10..40 {
        scratch.write("a.css", edit.to_string());
        File::options()
            .write(true)
            .open(scratch.path("a.css"))
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        if edit % 10 == 0 {
            // Long enough for the file's stamp to be trusted.
            std::thread::sleep(Duration::from_millis(80));
        }
        assert_eq!(reader.text(&project.view(), "a.css"), edit.to_string());
    }
}

#[test]
fn a_file_that_was_missed_is_seen_when_it_comes() {
    let scratch = Scratch::new(&[]);
    let (project, reader) = (open(&scratch), Reader::default());
    assert_eq!(reader.text(&project.view(), "late.css"), "file_not_found");
    scratch.write("late.css", "here");
    assert_eq!(reader.text(&project.view(), "late.css"), "here");
}

#[test]
fn a_view_keeps_what_it_first_saw() {
    let scratch = Scratch::new(&[("a.css", "old")]);
    let view = open(&scratch).view();
    view.read("a.css").unwrap();
    scratch.write("a.css", "new");
    assert_eq!(&*view.read("a.css").unwrap(), "old");
}

#[test]
fn an_overlay_uses_the_cache_and_leaves_no_trace_in_it() {
    let scratch = Scratch::new(&[("css/a.css", "a"), ("css/b.css", "b")]);
    let (project, reader) = (open(&scratch), Reader::default());
    reader.all(&project.view());
    let edited = project.view().with_overlay([("css/b.css", "B"), ("css/0.css", "0")]);
    assert_eq!(reader.all(&edited), ("0aB".into(), 2));
    assert_eq!(reader.all(&edited), ("0aB".into(), 0));
    assert_eq!(reader.all(&project.view()), ("ab".into(), 0));
}

#[test]
fn an_overlay_holds_under_every_name_of_a_file() {
    let scratch = Scratch::new(&[("packages/kit/a.css", "saved")]);
    scratch.link("node_modules/kit", "../packages/kit");
    let view = open(&scratch).view().with_overlay([("packages/kit/a.css", "unsaved")]);
    assert_eq!(&*view.read("node_modules/kit/a.css").unwrap(), "unsaved");
}

#[test]
fn cancelled_and_expired_values_are_not_kept() {
    static STAMPS: Cache<(), u8> = Cache::new(1);
    let scratch = Scratch::new(&[("a.css", "a")]);
    let (project, reader, control) = (open(&scratch), Reader::default(), Control::default());
    control.cancel();
    assert_eq!(reader.text(&project.controlled_view(control), "a.css"), "cancelled");
    assert_eq!(reader.text(&project.view(), "a.css"), "a");

    STAMPS.get(&project.view(), &(), |view| {
        view.expire_after(Duration::ZERO);
        1
    });
    assert_eq!(*STAMPS.get(&project.view(), &(), |_| 2), 2);
}

#[test]
fn a_full_cache_drops_what_was_not_used_lately() {
    let (project, reader) = (open(&Scratch::new(&[])), Reader::default());
    let view = project.view();
    for name in ["old", "b", "c", "d", "e", "f"] {
        reader.text(&view, "kept");
        reader.text(&view, name);
    }
    reader.0.take();
    reader.text(&view, "kept");
    assert_eq!(reader.0.take(), 0);
    reader.text(&view, "old");
    assert_eq!(reader.0.take(), 1);
}

#[test]
fn callers_of_one_key_share_one_computation() {
    static SLOW: Cache<(), usize> = Cache::new(1);
    let project = open(&Scratch::new(&[]));
    let compute = |caller| {
        std::thread::sleep(Duration::from_millis(30));
        caller
    };
    let project = &project;
    let answers = std::thread::scope(|scope| {
        [1, 2, 3]
            .map(|caller| {
                scope.spawn(move || *SLOW.get_alone(&project.view(), &(), |_| compute(caller)))
            })
            .map(|caller| caller.join().unwrap())
    });
    assert_eq!(answers, [answers[0]; 3]);
}

#[test]
fn a_last_good_value_never_comes_from_an_overlay() {
    static GOOD: LastGood<(), &str> = LastGood::new(1);
    let project = open(&Scratch::new(&[]));
    GOOD.keep(&project.view(), (), "".as_ref(), "saved".into());
    GOOD.keep(&project.view().with_overlay([("a.css", "")]), (), "".as_ref(), "unsaved".into());
    project.clear_caches();
    assert_eq!(GOOD.recall(&project.view(), &()), Some("saved".into()));
}

#[test]
fn what_was_made_from_a_deleted_file_is_freed() {
    let scratch = Scratch::new(&[("old.css", &"a".repeat(300_000))]);
    let project = open(&scratch);
    let read = |view: &View| view.read("old.css").unwrap().to_string();
    let value = std::sync::Arc::downgrade(&TEXTS.get(&project.view(), &"old.css".to_owned(), read));
    assert!(value.upgrade().is_some());
    scratch.remove("old.css");
    project.view();
    assert!(value.upgrade().is_none());
}

#[test]
fn a_value_that_comes_out_equal_stops_the_recomputation() {
    static LENGTH: Cache<(), usize> = Cache::new(1);
    static DOUBLE: Cache<(), usize> = Cache::new(1);
    let (scratch, runs) = (Scratch::new(&[]), Cell::new(0));
    let project = open(&scratch);
    for (text, expected) in [("one", (6, 1)), ("two", (6, 1)), ("three", (10, 2))] {
        scratch.write("a.css", text);
        let double = DOUBLE.get(&project.view(), &(), |view| {
            runs.set(runs.get() + 1);
            2 * *LENGTH.get_steady(view, (), |view, ()| view.read("a.css").unwrap().len())
        });
        assert_eq!((*double, runs.get()), expected);
    }
}
