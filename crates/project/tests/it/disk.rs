//! Decoding, the size limit and the read boundary.

use stylescope_project::limits::MAX_BYTES;
use stylescope_project::{Disk, Project, View};
use stylescope_testkit::Scratch;

use crate::open;

fn outcome(view: &View, path: &str) -> String {
    view.read(path).map_or_else(|error| error.code().to_owned(), |text| text.to_string())
}

#[test]
fn files_are_decoded_by_their_bom() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}café".encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let cases = [
        ("café".as_bytes().to_vec(), "café", true),
        ("\u{feff}café".as_bytes().to_vec(), "café", true),
        (utf16(u16::to_le_bytes), "café", false),
        (utf16(u16::to_be_bytes), "café", false),
        (b"caf\xe9".to_vec(), "caf\u{fffd}", false),
    ];
    let scratch = Scratch::new(&[]);
    for (bytes, wanted, is_utf8) in cases {
        scratch.write("a.css", bytes);
        let text = open(&scratch).view().read("a.css").unwrap();
        assert_eq!((&*text, text.is_utf8()), (wanted, is_utf8));
    }
}

#[test]
fn a_file_past_the_limit_is_refused_by_name() {
    let scratch = Scratch::new(&[]);
    std::fs::File::create(scratch.path("big.css")).unwrap().set_len(MAX_BYTES as u64 + 1).unwrap();
    let error = open(&scratch).view().read("big.css").unwrap_err();
    assert_eq!((error.code(), error.file.as_str()), ("too_large", "big.css"));
}

#[test]
fn nothing_outside_the_root_is_read() {
    let scratch = Scratch::new(&[
        ("../app-private/a.css", "secret"),
        ("node_modules/kit/package.json", "{}"),
    ]);
    scratch.link("file.css", "../app-private/a.css");
    scratch.link("folder", "../app-private");
    scratch.link("node_modules/kit/leak.css", "../../../app-private/a.css");
    let view = open(&scratch).view();
    for path in [
        "../app-private/a.css",
        "../app-private/absent.css",
        "file.css",
        "folder/a.css",
        "node_modules/kit/leak.css",
    ] {
        assert_eq!(outcome(&view, path), "outside_root", "{path}");
    }
    assert_eq!(view.list("folder").unwrap_err().code(), "outside_root");

    let mut disk = Disk::open(scratch.root()).unwrap();
    disk.allow(scratch.path("../app-private")).unwrap();
    assert_eq!(outcome(&Project::new(disk).view(), "file.css"), "secret");
}

#[test]
fn packages_are_read_wherever_they_resolve() {
    let scratch = Scratch::new(&[
        ("../store/kit/package.json", "{}"),
        ("../store/kit/a.css", "linked"),
        ("../store/node_modules/base/a.css", "of the linked one"),
        ("../store/other/a.css", "no package"),
        ("../node_modules/@up/hoisted/a.css", "hoisted"),
        ("../elsewhere/node_modules/foreign/a.css", "not resolved from here"),
    ]);
    scratch.link("node_modules/kit", "../../store/kit");
    let view = open(&scratch).view();
    assert_eq!(outcome(&view, "../store/kit/a.css"), "linked");
    assert_eq!(outcome(&view, "node_modules/kit/a.css"), "linked");
    assert_eq!(outcome(&view, "../store/node_modules/base/a.css"), "of the linked one");
    assert_eq!(outcome(&view, "../node_modules/@up/hoisted/a.css"), "hoisted");
    assert_eq!(outcome(&view, "../store/other/a.css"), "outside_root");
    assert_eq!(outcome(&view, "../elsewhere/node_modules/foreign/a.css"), "outside_root");
}

#[test]
fn the_repository_or_workspace_around_the_root_is_read() {
    for (marker, text) in [
        ("../.git/HEAD", ""),
        ("../pnpm-workspace.yaml", ""),
        ("../package.json", r#"{"workspaces": ["*"]}"#),
    ] {
        let scratch = Scratch::new(&[(marker, text), ("../design/a.css", "shared")]);
        assert_eq!(outcome(&open(&scratch).view(), "../design/a.css"), "shared", "{marker}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_named_as_a_manifest_is_not_waited_for() {
    let scratch = Scratch::new(&[("a.css", "a {}")]);
    assert!(
        std::process::Command::new("mkfifo")
            .arg(scratch.path("package.json"))
            .status()
            .unwrap()
            .success()
    );
    let view = Project::new(Disk::open(scratch.root()).unwrap()).view();
    assert_eq!(view.read("package.json").unwrap_err().code(), "unreadable");
    assert_eq!(&*view.read("a.css").unwrap(), "a {}");
}
