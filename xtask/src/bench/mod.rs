//! `cargo xtask bench`: time and memory of the release binary, over MCP, beside its peers.
//!
//! Each figure is a median. The two sides take turns, and a wrong answer ends the run.

mod design_systems;
mod edits;
mod generated;
mod peers;
mod scale;

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::Value;
use stylescope_testkit::{Client, Scratch};

use crate::{Result, shell};

/// The options of the benchmarks.
#[derive(Debug, clap::Args)]
pub(crate) struct Bench {
    /// Measure this binary, and build none
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Run only the benchmarks whose name holds this word: peers, systems, edits, css, sheets, tokens, library, application
    only: Option<String>,
}

type Benchmark = fn(&Path) -> Result;

impl Bench {
    pub(crate) fn run(self) -> Result {
        let binary = match self.binary {
            Some(binary) => std::path::absolute(binary)?,
            None => shell::build_binary(&["--release"])?,
        };
        let all: [(&str, Benchmark); _] = [
            ("peers", peers::bootstrap),
            ("systems", design_systems::tokens),
            ("edits", edits::checks),
            ("css", scale::css),
            ("sheets", scale::sheets),
            ("tokens", scale::tokens),
            ("library", scale::library),
            ("application", scale::application),
        ];
        all.iter()
            .filter(|(name, _)| self.only.as_ref().is_none_or(|only| name.contains(only)))
            .try_for_each(|(_, benchmark)| benchmark(&binary))
    }
}

/// A call, and a text that its answer must hold.
struct Question {
    tool: &'static str,
    arguments: Value,
    sign: String,
}

impl Question {
    fn new(tool: &'static str, arguments: Value, sign: impl Into<String>) -> Self {
        Self { tool, arguments, sign: sign.into() }
    }

    /// The milliseconds that a running server takes to answer.
    fn time(&self, server: &mut Client) -> Result<f64> {
        let start = Instant::now();
        server.start(
            "tools/call",
            &serde_json::json!({"name": self.tool, "arguments": self.arguments}),
        );
        let line = server.receive_line();
        let time = milliseconds(start);
        let response: Value = serde_json::from_str(&line)?;
        let answer = response["result"]["content"][0]["text"].as_str().unwrap_or_default();
        if response["result"]["isError"] == true || !answer.contains(&self.sign) {
            return Err(format!(
                "{} {} should hold `{}`, but gave {line:.600}",
                self.tool, self.arguments, self.sign
            )
            .into());
        }
        Ok(time)
    }

    /// The milliseconds from starting a server to its answer.
    fn time_cold(&self, start_server: impl FnOnce() -> Client) -> Result<f64> {
        let start = Instant::now();
        let mut server = start_server();
        Ok(milliseconds(start) + self.time(&mut server)?)
    }
}

fn serve(binary: &Path, project: &Scratch) -> Client {
    Client::serve(binary, project.root(), &[])
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}

/// The median of each of the figures that `measure` gives, over some rounds.
fn medians<const N: usize>(
    rounds: usize,
    measure: impl FnMut(usize) -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let all = (0..rounds).map(measure).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|figure| {
        let mut figures: Vec<f64> = all.iter().map(|round| round[figure]).collect();
        figures.sort_by(f64::total_cmp);
        figures[rounds / 2]
    }))
}

/// The most memory that a server has had resident, in MB. Only Linux tells.
fn peak_megabytes(server: &Client) -> f64 {
    let status = if cfg!(target_os = "linux") {
        std::fs::read_to_string(format!("/proc/{}/status", server.id())).ok()
    } else {
        None
    };
    let kilobytes = status.and_then(|status| {
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()
    });
    kilobytes.map_or(f64::NAN, |kilobytes| kilobytes / 1024.0)
}

fn heading(title: &str, columns: [&str; 2]) {
    println!("\n| {title} | {} | {} | Ratio |\n| --- | --: | --: | --: |", columns[0], columns[1]);
}

fn row(work: &str, unit: &str, [first, second]: [f64; 2]) {
    let figure = |figure: f64| {
        format!("{figure:.*} {unit}", usize::from(figure < 100.0) + usize::from(figure < 1.0))
    };
    println!("| {work} | {} | {} | {:.1} |", figure(first), figure(second), second / first);
}
