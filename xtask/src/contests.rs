//! `cargo xtask contests`: the order of sheets, held against real builds of generated applications.

use std::path::PathBuf;

use stylescope_testkit::contests::{self, Framework, Tally};

use crate::{Result, shell};

/// How many wrong answers are shown for one framework.
const SHOWN: usize = 8;

/// The options of the contests.
#[derive(Debug, clap::Args)]
pub(crate) struct Contests {
    /// Ask this binary, and build none
    #[arg(long)]
    binary: Option<PathBuf>,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many applications each framework builds
    #[arg(long, default_value_t = 4)]
    count: u64,
    /// Only these: vite, next, next-webpack, next-pages, nuxt, sveltekit, astro
    frameworks: Vec<String>,
}

impl Contests {
    pub(crate) fn run(self) -> Result {
        let binary = match self.binary {
            Some(binary) => std::path::absolute(binary)?,
            None => shell::build_binary(&[])?,
        };
        let is_wanted =
            |name: &String| self.frameworks.is_empty() || self.frameworks.contains(name);
        let mut wrong = Vec::new();
        println!(
            "| Build | Contests | Vouched for | Doubted | Wrong |\n| --- | --: | --: | --: | --: |"
        );
        for framework in Framework::ALL.into_iter().filter(|it| is_wanted(&it.to_string())) {
            let mut tally = Tally::default();
            for seed in self.seed..self.seed + self.count {
                // A build is kept, so that the next run only asks again. Frameworks look for their root by
                // going up, so it is not kept in this workspace.
                let folder =
                    std::env::temp_dir().join(format!("stylescope-contests/{framework}-{seed}"));
                contests::Contests::build(framework, seed, &folder).judge(&binary, &mut tally);
            }
            let all = tally.vouched + tally.doubted + tally.wrong.len();
            let share = 100 * tally.vouched / all.max(1);
            println!(
                "| {framework} | {all} | {} ({share}%) | {} | {} |",
                tally.vouched,
                tally.doubted,
                tally.wrong.len()
            );
            wrong.extend(tally.wrong.into_iter().take(SHOWN));
        }
        if wrong.is_empty() {
            Ok(())
        } else {
            Err(format!("some answers are wrong:\n{}", wrong.join("\n")).into())
        }
    }
}
