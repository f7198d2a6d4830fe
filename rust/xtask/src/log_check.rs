//! Judges a run of Godot by its log, as an error there does not change the exit code.

use std::collections::VecDeque;

use anyhow::{Result, ensure};

use crate::report::RESULT;

/// A test prints this, and a part of the message, before each error or warning that it causes.
const EXPECT: &str = "EXPECT: ";
/// A test prints this, and a part of a message that it may cause any number of times before it ends.
const ALLOW: &str = "ALLOW: ";
const FAULTS: [&str; 5] = ["ERROR", "SCRIPT ERROR", "SHADER ERROR", "WARNING", "FAILED"];
/// What Godot says about a virtual screen.
const HARMLESS: [&str; 1] = ["Could not set V-Sync mode"];

#[derive(Default)]
pub struct LogCheck {
    expected: VecDeque<String>,
    allowed: Vec<String>,
    /// Whether indented lines are the trace of a message that is not shown.
    is_in_hidden_trace: bool,
    faults: Vec<String>,
    log: String,
}

impl LogCheck {
    /// Takes in a line, and gives it back if it is worth showing.
    pub fn read<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        self.log.extend([line, "\n"]);
        if let Some(text) = line.strip_prefix(EXPECT) {
            self.expected.push_back(text.into());
            return None;
        }
        if let Some(text) = line.strip_prefix(ALLOW) {
            self.allowed.push(text.into());
            return None;
        }
        if line.starts_with("ok ") {
            self.allowed.clear();
        }
        if FAULTS.iter().any(|it| line.starts_with(it)) || line.contains("panicked") {
            self.is_in_hidden_trace = HARMLESS.iter().any(|it| line.contains(it))
                || self.allowed.iter().any(|it| line.contains(it))
                || self
                    .expected
                    .pop_front_if(|it| line.contains(&*it))
                    .is_some();
            if !self.is_in_hidden_trace {
                self.faults.push(line.into());
            }
        } else if !line.starts_with([' ', '\t']) {
            self.is_in_hidden_trace = false;
            self.miss_expected();
        }
        (!self.is_in_hidden_trace && !line.is_empty() && !line.starts_with(RESULT)).then_some(line)
    }

    /// Gives the whole log, if it was clean.
    pub fn finish(mut self) -> Result<String> {
        self.miss_expected();
        ensure!(
            self.faults.is_empty(),
            "Godot's log is not clean:\n{}",
            self.faults.join("\n")
        );
        Ok(self.log)
    }

    fn miss_expected(&mut self) {
        (self.faults).extend(
            self.expected
                .drain(..)
                .map(|it| format!("never logged: {it}")),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_announced_errors_pass_and_each_must_come_once() {
        for (log, is_clean) in [
            (
                "ok a\nEXPECT: radius\nERROR: radius is -1\n   at: x\nok b",
                true,
            ),
            ("ERROR: radius is -1", false),
            ("SCRIPT ERROR: null", false),
            ("WARNING: ObjectDB instances leaked at exit", false),
            ("EXPECT: radius\nok a\nERROR: radius is -1", false),
            (
                "EXPECT: radius\nERROR: radius is -1\nERROR: radius is -1",
                false,
            ),
            ("EXPECT: radius", false),
            (
                "ALLOW: radius\nERROR: radius is -1\nERROR: radius is -2\nok a",
                true,
            ),
            ("ALLOW: radius\nERROR: panic\nok a", false),
            ("ALLOW: radius\nok a\nERROR: radius is -1", false),
        ] {
            let mut check = LogCheck::default();
            log.lines().for_each(|line| _ = check.read(line));
            assert_eq!(check.finish().is_ok(), is_clean, "{log}");
        }
    }
}
