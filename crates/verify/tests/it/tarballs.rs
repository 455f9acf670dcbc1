//! A tarball alone: what is refused, and what can be told without a checkout.

use std::io::{self, Read};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stylescope_testkit::Scratch;
use stylescope_verify::{Error, Options, Report, verify};
use tar::{Builder, EntryType, Header};

use crate::problems;

const MANIFEST: (&str, Item<'_>) = (
    "package/package.json",
    Item::File(r#"{"name": "kit", "version": "1.0.0", "sass": "main.scss"}"#),
);
const MAIN: (&str, Item<'_>) = ("package/main.scss", Item::File("a { color: red }"));

#[derive(Clone, Copy)]
enum Item<'a> {
    File(&'a str),
    Zeros(u64),
    Link(EntryType, &'a str),
}

/// Writes the headers by hand, as `tar` would refuse some of these names.
fn verify_items(items: &[(&str, Item<'_>)]) -> Result<Report, Error> {
    let mut builder = Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for &(name, item) in items {
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let (size, content): (u64, Box<dyn Read>) = match item {
            Item::File(text) => (text.len() as u64, Box::new(text.as_bytes())),
            Item::Zeros(size) => (size, Box::new(io::repeat(0).take(size))),
            Item::Link(kind, target) => {
                header.set_entry_type(kind);
                header.set_link_name_literal(target).unwrap();
                (0, Box::new(io::empty()))
            }
        };
        header.set_size(size);
        header.set_cksum();
        builder.append(&header, content).unwrap();
    }
    let scratch = Scratch::new(&[]);
    scratch.write("kit.tgz", builder.into_inner().unwrap().finish().unwrap());
    verify(scratch.path("kit.tgz"), &Options::default())
}

#[test]
fn what_leads_outside_or_is_too_large_is_refused() {
    for (name, item, code) in [
        ("package/../stray.txt", Item::File(""), "outside_root"),
        ("package\\..\\stray.txt", Item::File(""), "outside_root"),
        ("/package/stray.txt", Item::File(""), "outside_root"),
        ("package/C:stray.txt", Item::File(""), "outside_root"),
        ("package/a/link", Item::Link(EntryType::Symlink, "../../stray.txt"), "outside_root"),
        ("package/link", Item::Link(EntryType::Symlink, "/stray.txt"), "outside_root"),
        ("package/link", Item::Link(EntryType::Link, "../stray.txt"), "outside_root"),
        ("package/big.css", Item::Zeros((32 << 20) + 1), "too_large"),
    ] {
        let error = verify_items(&[MANIFEST, MAIN, (name, item)]).unwrap_err();
        assert!(error.code == code && error.message.contains(name), "{name}: {error:?}");
    }
}

#[test]
fn a_link_that_stays_inside_is_dropped_as_npm_drops_it() {
    let link = ("package/main.scss", Item::Link(EntryType::Symlink, "scss/../other.scss"));
    let report = verify_items(&[MANIFEST, link, ("package/other.scss", Item::File(""))]).unwrap();
    assert!(problems(&report).contains("not in the tarball: main.scss (sass)"), "{report:?}");
}

#[test]
fn a_name_that_is_a_path_is_no_package() {
    let manifest = ("package/package.json", Item::File(r#"{"name": "../kit"}"#));
    assert_eq!(verify_items(&[manifest]).unwrap_err().code, "not_a_package");
    assert_eq!(verify_items(&[MAIN]).unwrap_err().code, "not_a_package");
}

#[test]
fn a_whole_tarball_passes() {
    let report = verify_items(&[MANIFEST, MAIN]).unwrap();
    assert_eq!((report.ok, report.entries_loaded), (true, 1), "{report:?}");
}

#[test]
fn a_lost_partial_or_contract_is_seen_without_a_checkout() {
    for (text, lost) in [
        ("@use 'scale';", "scale"),
        ("// The tokens are listed in scripts/theme-contract.json.", "scripts/theme-contract.json"),
    ] {
        let report = verify_items(&[MANIFEST, ("package/main.scss", Item::File(text))]).unwrap();
        assert!(report.problems.len() == 1 && problems(&report).contains(lost), "{report:?}");
    }
}

#[test]
fn a_lost_partial_is_one_problem_however_many_entries_load_it() {
    let manifest = Item::File(r#"{"name": "kit", "exports": {"./*": "./scss/*.scss"}}"#);
    let report = verify_items(&[
        (MANIFEST.0, manifest),
        ("package/scss/a.scss", Item::File("@use 'scale';")),
        ("package/scss/b/c.scss", Item::File("@use '../scale';")),
    ]);
    assert_eq!(report.unwrap().problems.len(), 1);
}

#[test]
fn what_a_packer_should_have_rewritten_is_a_problem() {
    for (field, words) in [
        (r#""dependencies": {"ink": "workspace:^"}"#, "no consumer can install"),
        (r#""publishConfig": {"style": "main.scss"}"#, "has no `style`"),
        (
            r#""exports": "./a.css", "publishConfig": {"exports": "./main.scss"}"#,
            "still names a.css",
        ),
    ] {
        let manifest = format!(r#"{{"name": "kit", {field}}}"#);
        let report = verify_items(&[(MANIFEST.0, Item::File(&manifest)), MAIN]).unwrap();
        assert!(report.problems.len() == 1 && problems(&report).contains(words), "{report:?}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn junk_exports_get_a_verdict(target in "(\\./|\\*|é|a|/|\\.scss){0,6}", file in "(é|a|/){1,4}a\\.scss") {
        let manifest = serde_json::json!({"name": "kit", "exports": {"./*": [{"sass": target}]}}).to_string();
        let file = format!("package/{file}");
        let report = verify_items(&[(MANIFEST.0, Item::File(&manifest)), (&file, Item::File(""))]).unwrap();
        prop_assert_eq!(report.ok, report.problems.is_empty());
    }

    #[test]
    fn junk_bytes_are_no_tarball(bytes in prop::collection::vec(any::<u8>(), 1..600)) {
        let scratch = Scratch::new(&[]);
        scratch.write("junk.tgz", bytes);
        let error = verify(scratch.path("junk.tgz"), &Options::default()).unwrap_err();
        prop_assert_eq!(error.code, "invalid_tarball");
    }
}
