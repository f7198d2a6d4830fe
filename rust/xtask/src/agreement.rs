//! Plays the same games drawn and headless, fast and slowly, and compares what they save.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::godot::{Godot, RENDERERS};
use crate::test::run_suite;

/// A test prints this, a name, a tab, and a result that must be the same in each run that has the name.
const AGREE: &str = "AGREE\t";
/// Neither is a multiple of the physics' 60 ticks, so frames fall between ticks.
const FRAME_RATES: [&str; 2] = ["25", "144"];

/// Gives the number of tests that passed.
pub fn test(godot: &Godot, project: &Path, filter: &str) -> Result<u32> {
    let (mut passed, mut results) = (0, BTreeMap::<_, Vec<_>>::new());
    for rate in FRAME_RATES {
        for display in [&["--headless"][..], &["--rendering-method", RENDERERS[0]]] {
            let mode = [
                &["--fixed-fps", rate, "--script", "res://run_tests.gd"],
                display,
            ]
            .concat();
            let (count, log) = run_suite(
                godot,
                project,
                "agreement",
                &mode,
                &[filter, &format!("--fps={rate}")],
            )?;
            passed += count;
            for (name, result) in log
                .lines()
                .filter_map(|it| it.strip_prefix(AGREE)?.split_once('\t'))
            {
                results
                    .entry(name.to_owned())
                    .or_default()
                    .push(result.to_owned());
            }
        }
    }
    ensure!(!results.is_empty(), "no run gave a result to compare");
    for (name, all) in results {
        ensure!(
            all.len() > 1 && all.iter().all(|it| *it == all[0]),
            "the runs disagree on {name}: {all:?}"
        );
    }
    Ok(passed)
}
