//! Times many lights, the flood and teams beside plain code. Run by `cargo xtask bench world`.

mod dense;
mod flood;
mod lights;
#[path = "../support/mod.rs"]
mod support;
mod teams;

fn main() {
    let rng = &mut fastrand::Rng::with_seed(1);
    lights::time_moving(0.1, rng);
    lights::time_moving(1.0, rng);
    flood::time_all(rng);
    teams::time_all(rng);
}
