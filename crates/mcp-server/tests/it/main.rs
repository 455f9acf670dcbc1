//! Tests of the real binary, over MCP and on the command line.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod applications;
mod binary;
mod builds;
mod cascade;
mod command_line;
mod components;
mod contents;
mod contests;
mod contrast;
mod css_is_awesome;
mod design_systems;
mod docs;
mod doctor;
mod elements;
mod findings;
mod hook;
mod init;
mod lint;
mod live;
mod members;
mod plug_n_play;
mod postcss;
mod preprocessors;
mod protocol;
mod refract;
mod routes;
mod safety;
mod sass_builds;
mod sass_entries;
mod sass_tokens;
mod sass_worker;
mod stylespeak;
mod table;
mod tailwind;
mod tailwind_setups;
mod tailwind_sources;
mod theme_axes;
mod theme_text;
mod token_edits;
mod token_sources;
mod tokens;
mod uno;
mod verify_package;
