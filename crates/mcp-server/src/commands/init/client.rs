//! Where each coding agent keeps its MCP servers.

use clap::ValueEnum;
use serde::Serialize;
use stylescope_project::View;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(super) enum Client {
    /// Claude Code
    #[value(alias = "claude-code")]
    Claude,
    /// Cursor
    Cursor,
    /// VS Code
    Vscode,
    /// Codex
    Codex,
}

impl Client {
    /// The file of its hooks, if it has any of its own.
    pub(super) fn hooks_file(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some(".claude/settings.json"),
            Self::Cursor => Some(".cursor/hooks.json"),
            Self::Codex => Some(".codex/hooks.json"),
            Self::Vscode => None,
        }
    }

    /// Its configuration, relative to the project.
    pub(super) fn file(self) -> &'static str {
        match self {
            Self::Claude => ".mcp.json",
            Self::Cursor => ".cursor/mcp.json",
            Self::Vscode => ".vscode/mcp.json",
            Self::Codex => ".codex/config.toml",
        }
    }

    /// The key under which that file lists servers.
    pub(super) fn servers_key(self) -> &'static str {
        match self {
            Self::Claude | Self::Cursor => "mcpServers",
            Self::Vscode => "servers",
            Self::Codex => "mcp_servers",
        }
    }

    pub(super) fn next_step(self) -> &'static str {
        match self {
            Self::Claude => "Start Claude Code in this folder, and approve the server.",
            Self::Cursor => "Switch the server on in Cursor's MCP settings.",
            Self::Vscode => "Start the server from \"MCP: List Servers\".",
            Self::Codex => "Start Codex in this folder, and trust the project.",
        }
    }

    pub(super) fn is_used_in(self, view: &View) -> bool {
        let signs: &[&str] = match self {
            Self::Claude => &[".mcp.json", ".claude", "CLAUDE.md"],
            Self::Cursor => &[".cursor"],
            Self::Vscode => &[".vscode"],
            Self::Codex => &[".codex"],
        };
        signs.iter().any(|sign| view.kind(sign).is_some())
    }
}
