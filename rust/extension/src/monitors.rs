//! The graphs in Godot's debugger. Each shows the last frame, summed over every lighter.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use godot::classes::{Engine, Performance};
use godot::prelude::*;
use tile_lighter_core::scene::Work;

use crate::draw::gpu_milliseconds;
use crate::lock;

const NAMES: [&str; 4] = [
    "TileLighter/Lights cast",
    "TileLighter/Cells flooded",
    "TileLighter/Uploads",
    "TileLighter/Time (ms)",
];
const GPU_TIME: &str = "TileLighter/GPU time (ms)";

/// The frame in which they were reported, and the values.
static TOTALS: Mutex<(u64, [f64; 4])> = Mutex::new((0, [0.0; 4]));

fn totals() -> MutexGuard<'static, (u64, [f64; 4])> {
    lock(&TOTALS)
}

pub fn add() {
    for (index, name) in NAMES.into_iter().enumerate() {
        add_one(name, move || {
            let (frame, values) = *totals();
            let is_recent = frame + 1 >= Engine::singleton().get_process_frames();
            if is_recent { values[index] } else { 0.0 }
        });
    }
    add_one(GPU_TIME, gpu_milliseconds);
}

fn add_one(name: &'static str, read: impl Fn() -> f64 + 'static) {
    if !Performance::singleton().has_custom_monitor(name) {
        Performance::singleton()
            .add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
    }
}

pub fn remove() {
    let mut performance = Performance::singleton();
    for name in NAMES.into_iter().chain([GPU_TIME]) {
        if performance.has_custom_monitor(name) {
            performance.remove_custom_monitor(name);
        }
    }
}

/// What one lighter has done since it last reported.
#[derive(Default)]
pub struct Meter {
    pub uploads: u32,
    spent: Duration,
    is_running: bool,
    reported: Work,
}

impl Meter {
    /// `None` within a time that is counted already.
    pub fn start(&mut self) -> Option<Instant> {
        (!std::mem::replace(&mut self.is_running, true)).then(Instant::now)
    }

    pub fn stop(&mut self, start: Option<Instant>) {
        if let Some(start) = start {
            self.spent += start.elapsed();
            self.is_running = false;
        }
    }

    pub fn report(&mut self, work: Work) {
        let Self {
            uploads,
            spent,
            reported,
            ..
        } = std::mem::replace(
            self,
            Self {
                reported: work,
                ..Self::default()
            },
        );
        let values = [
            (work.casts - reported.casts) as f64,
            (work.flooded_cells - reported.flooded_cells) as f64,
            uploads.into(),
            spent.as_secs_f64() * 1e3,
        ];
        let (frame, mut totals) = (Engine::singleton().get_process_frames(), totals());
        if totals.0 != frame {
            *totals = (frame, [0.0; 4]);
        }
        totals
            .1
            .iter_mut()
            .zip(values)
            .for_each(|(total, value)| *total += value);
    }
}
