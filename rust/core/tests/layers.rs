//! Each folder of the crate uses only those before it, so that it can be read in that order.

use std::fs;
use std::path::Path;

const ORDER: [&str; 11] = [
    "limits",
    "simd",
    "workers",
    "grid",
    "obstacles",
    "sight",
    "light",
    "flood",
    "fog",
    "scene",
    "picture",
];

fn sources_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flatten()
            .map(|it| sources_under(&it.path()))
            .collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap_or_default(),
    }
}

#[test]
fn no_folder_uses_a_later_one() {
    for (index, folder) in ORDER.iter().enumerate() {
        let sources = sources_under(
            &Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("src")
                .join(folder),
        );
        assert!(!sources.is_empty(), "{folder}");
        for path in sources.split("crate::").skip(1) {
            let used = path
                .split(|it: char| !it.is_alphabetic())
                .next()
                .unwrap_or_default();
            assert!(ORDER[..=index].contains(&used), "{folder} uses {used}");
        }
    }
}
