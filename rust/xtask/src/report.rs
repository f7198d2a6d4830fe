//! The results of a benchmark.

use std::path::Path;

use anyhow::{Result, bail, ensure};

/// A benchmark prints this, and then with tabs between: the case, our time, the peer and its time.
pub const RESULT: &str = "RESULT\t";

struct Row {
    case: String,
    ours_ns: f64,
    peer: String,
    peer_ns: f64,
}

pub struct Report(Vec<Row>);

impl Report {
    pub fn read(log: &str, only: &str) -> Result<Self> {
        let mut rows = Vec::new();
        for line in log.lines().filter_map(|it| it.strip_prefix(RESULT)) {
            let [case, ours, peer, theirs] = line.split('\t').collect::<Vec<_>>()[..] else {
                bail!("cannot read the result {line}");
            };
            rows.push(Row {
                case: case.into(),
                ours_ns: ours.parse()?,
                peer: peer.into(),
                peer_ns: theirs.parse()?,
            });
        }
        rows.retain(|it| it.case.contains(only));
        ensure!(!rows.is_empty(), "no case was timed");
        Ok(Self(rows))
    }

    pub fn print(&self) {
        let width = self.0.iter().map(|it| it.case.len()).max().unwrap_or(0);
        println!(
            "{:width$} {:>10} {:>10} {:>7}  peer",
            "case", "ours", "theirs", "ratio"
        );
        for Row {
            case,
            ours_ns,
            peer,
            peer_ns,
        } in &self.0
        {
            let (ours, theirs) = (duration(*ours_ns), duration(*peer_ns));
            println!(
                "{case:width$} {ours:>10} {theirs:>10} {:>7.2}  {peer}",
                peer_ns / ours_ns
            );
        }
        let ratios = self.0.iter().map(|it| it.peer_ns / it.ours_ns);
        let mean = (ratios.clone().map(f64::ln).sum::<f64>() / self.0.len() as f64).exp();
        println!(
            "geometric mean {mean:.1}×, least {:.1}×",
            ratios.fold(f64::INFINITY, f64::min)
        );
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let rows = self.0.iter().map(|Row { case, ours_ns, peer, peer_ns }| {
            serde_json::json!({ "case": case, "ours_ns": ours_ns, "peer": peer, "peer_ns": peer_ns })
        });
        Ok(std::fs::write(
            path,
            serde_json::to_string_pretty(&rows.collect::<Vec<_>>())?,
        )?)
    }
}

fn duration(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e4 => format!("{nanoseconds:.0} ns"),
        ..1e6 => format!("{:.1} µs", nanoseconds / 1e3),
        _ => format!("{:.2} ms", nanoseconds / 1e6),
    }
}
