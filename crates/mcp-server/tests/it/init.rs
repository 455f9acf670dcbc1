//! `stylescope init`.

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch};

use crate::binary::{BINARY, run};

fn read_json(project: &Scratch, file: &str) -> Value {
    serde_json::from_str(&project.read(file)).unwrap()
}

#[test]
fn each_client_gets_its_own_format() {
    let project = Scratch::new(&[("node_modules/stylescope/bin.mjs", "")]);
    assert_eq!(run(&project, &["init", "claude", "cursor", "vscode", "codex"]).status, 0);

    let args = [
        "${workspaceFolder}/node_modules/stylescope/bin.mjs",
        "serve",
        "--root",
        "${workspaceFolder}",
    ];
    let in_editor = json!({"stylescope": {"type": "stdio", "command": "node", "args": args}});
    assert_eq!(read_json(&project, ".cursor/mcp.json"), json!({"mcpServers": in_editor}));
    assert_eq!(read_json(&project, ".vscode/mcp.json"), json!({"servers": in_editor}));
    assert_eq!(
        read_json(&project, ".mcp.json")["mcpServers"]["stylescope"],
        json!({"type": "stdio", "command": "node", "args": ["--eval", "import('stylescope/bin.mjs')", "stylescope", "serve"]})
    );
    assert_eq!(
        project.read(".codex/config.toml"),
        "[mcp_servers.stylescope]\ncommand = \"node\"\nargs = [\"--eval\", \"import('stylescope/bin.mjs')\", \"stylescope\", \"serve\"]\n"
    );
}

#[test]
fn the_written_command_starts_a_server() {
    let project = Scratch::new(&[("CLAUDE.md", "")]);
    assert_eq!(
        run(&project, &["init", "--", "--toolsets", "theme"]).json()["files"][0]["client"],
        "claude"
    );

    let entry = read_json(&project, ".mcp.json")["mcpServers"]["stylescope"].take();
    assert_eq!(entry["args"], json!(["serve", "--toolsets", "theme"]));
    let mut command = std::process::Command::new(entry["command"].as_str().unwrap());
    let mut server =
        Client::spawn(command.args(["serve", "--toolsets", "theme"]).current_dir(project.root()));
    assert_eq!(server.initialize("2025-11-25")["serverInfo"]["name"], "stylescope");
}

#[test]
fn all_that_a_file_holds_is_kept() {
    for (client, file, before) in [
        (
            "vscode",
            ".vscode/mcp.json",
            "\u{feff}// Ours\r\n{\r\n\t\"servers\": {\r\n\t\t\"db\": {\"command\": \"db\"}, // local\r\n\t},\r\n\t/* asked for */ \"inputs\": []\r\n}\r\n",
        ),
        ("cursor", ".cursor/mcp.json", "// Nothing yet\n"),
        (
            "codex",
            ".codex/config.toml",
            "# Ours\r\nmodel = 'x' # fast\r\n\r\n[mcp_servers.db]\r\ncommand = \"db\"\r\n",
        ),
        ("codex", ".codex/config.toml", "mcp_servers = { db = { command = \"db\" } } # inline\n"),
    ] {
        let project = Scratch::new(&[(file, before)]);
        assert_eq!(run(&project, &["init", client]).status, 0);
        let after = project.read(file);
        let mut rest = after.chars();
        assert!(
            before.chars().all(|kept| rest.any(|found| found == kept)),
            "{before}\nbecame\n{after}"
        );
        assert!(after.contains("\"serve\""), "{after}");
    }
}

#[test]
fn a_replaced_value_keeps_its_comments() {
    let file = ".codex/config.toml";
    let project =
        Scratch::new(&[(file, "[mcp_servers.stylescope]\n# Above\ncommand = 'old' # Beside\n")]);
    assert_eq!(run(&project, &["init", "codex", "--force"]).status, 0);
    let after = project.read(file);
    assert!(after.contains("# Above\ncommand = \"") && after.contains("\" # Beside\n"), "{after}");
}

#[test]
fn an_entry_is_replaced_only_by_force_and_keeps_its_other_keys() {
    let before = r#"{"mcpServers": {"stylescope": {"command": "old", "env": {"A": "1"}}}}"#;
    let project = Scratch::new(&[(".mcp.json", before)]);
    assert_eq!(run(&project, &["init"]).json()["files"][0]["written"], false);
    assert_eq!(project.read(".mcp.json"), before);

    run(&project, &["init", "--force"]);
    let entry = read_json(&project, ".mcp.json")["mcpServers"]["stylescope"].take();
    assert_eq!((&entry["command"], &entry["env"]), (&json!(BINARY), &json!({"A": "1"})));
}

#[test]
fn printing_writes_nothing() {
    let project = Scratch::new(&[]);
    assert!(
        run(&project, &["init", "vscode", "--print"]).json()["servers"]["stylescope"].is_object()
    );
    assert_eq!(run(&project, &["init"]).json()["error"]["code"], "invalid_argument");
}

#[test]
fn a_broken_file_is_named_and_stops_every_write() {
    for (client, file, text) in [
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": "),
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": []}"),
        ("codex", ".codex/config.toml", "mcp_servers = 1"),
    ] {
        let project = Scratch::new(&[(".mcp.json", "{}"), (file, text)]);
        let ran = run(&project, &["init", "claude", client]);
        assert!(ran.status == 1 && ran.stdout.contains(file), "{ran:?}");
        assert_eq!([project.read(".mcp.json"), project.read(file)], ["{}", text]);
    }
}

#[test]
fn flags_that_would_stop_the_server_are_refused() {
    let ran = run(&Scratch::new(&[]), &["init", "claude", "--", "--toolset", "theme"]);
    assert_eq!(ran.json()["error"]["code"], "invalid_argument");
}

#[test]
fn doctor_notices_a_command_that_is_gone() {
    for (file, text) in [
        (".mcp.json", r#"{"mcpServers": {"styles": {"command": "/gone/stylescope"}}}"#),
        (".codex/config.toml", "[mcp_servers.stylescope]\ncommand = 'no-such-program'"),
    ] {
        let ran = run(&Scratch::new(&[(file, text)]), &["doctor"]);
        let diagnostics = ran.json()["diagnostics"].take();
        let is_named = |it: &Value| it["code"] == "command_not_found" && it["file"] == file;
        assert!(ran.status == 1 && diagnostics.as_array().unwrap().iter().any(is_named), "{ran:?}");
    }
}

#[cfg(unix)]
#[expect(clippy::disallowed_methods, reason = "these tests are about the files themselves")]
mod on_unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use super::*;
    use crate::binary::Ran;

    #[test]
    fn a_file_that_two_clients_share_gets_both_keys_and_keeps_its_links_and_mode() {
        for is_hard in [false, true] {
            let project = Scratch::new(&[("shared.json", "{}"), (".vscode/settings.json", "{}")]);
            let shared = project.path("shared.json");
            fs::set_permissions(&shared, Permissions::from_mode(0o640)).unwrap();
            for name in [".mcp.json", ".vscode/mcp.json"] {
                if is_hard {
                    fs::hard_link(&shared, project.path(name)).unwrap();
                } else {
                    project.link(name, &shared);
                }
            }
            assert_eq!(run(&project, &["init", "claude", "vscode"]).status, 0);
            let settings = read_json(&project, "shared.json");
            assert!(settings["mcpServers"]["stylescope"].is_object(), "{settings}");
            assert!(settings["servers"]["stylescope"].is_object(), "{settings}");
            assert_eq!(project.path(".mcp.json").is_symlink(), !is_hard);
            assert_eq!(fs::metadata(shared).unwrap().permissions().mode() & 0o777, 0o640);
        }
    }

    #[test]
    fn a_link_to_a_file_that_is_not_there_yet_is_followed() {
        let project = Scratch::new(&[]);
        project.link(".mcp.json", "agents/mcp.json");
        assert_eq!(run(&project, &["init", "claude"]).status, 0);
        assert!(project.read("agents/mcp.json").contains("stylescope"));
    }

    #[test]
    fn a_read_only_file_leaves_every_file_as_it_was() {
        let project = Scratch::new(&[(".mcp.json", "{}"), (".cursor/mcp.json", "{}")]);
        fs::set_permissions(project.path(".cursor/mcp.json"), Permissions::from_mode(0o444))
            .unwrap();
        assert_eq!(run(&project, &["init"]).json()["error"]["code"], "unwritable");
        assert_eq!([project.read(".mcp.json"), project.read(".cursor/mcp.json")], ["{}", "{}"]);
    }

    #[test]
    fn a_write_that_fails_part_way_leaves_the_file_as_it_was() {
        let before = json!({"note": "x".repeat(3000)}).to_string();
        for names in [1, 2] {
            let project = Scratch::new(&[(".mcp.json", &before)]);
            if names == 2 {
                fs::hard_link(project.path(".mcp.json"), project.path("twin.json")).unwrap();
            }
            // A limit on the size of files stands in for a full disk.
            let script = r#"trap "" XFSZ; ulimit -f 2; exec "$0" init claude --root ."#;
            let ran = Ran::of(
                Command::new("sh").args(["-c", script, BINARY]).current_dir(project.root()),
            );
            assert_eq!(ran.json()["error"]["code"], "unwritable");
            assert_eq!(project.read(".mcp.json"), before);
            assert_eq!(fs::read_dir(project.root()).unwrap().count(), names);
        }
    }
}
