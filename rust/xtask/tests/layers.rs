//! Each folder of a crate uses only those before it, so that it can be read in that order.

use std::fs;
use std::path::Path;

const CORE: [&str; 12] = [
    "limits",
    "simd",
    "workers",
    "grid",
    "obstacles",
    "sight",
    "light",
    "flood",
    "bounce",
    "fog",
    "scene",
    "picture",
];

const EXTENSION: [&str; 13] = [
    "input",
    "change_flag",
    "lattice",
    "pixels",
    "tree",
    "tiles",
    "material",
    "draw",
    "monitors",
    "world",
    "lighter",
    "nodes",
    "editor",
];
/// What the extension's root offers to all.
const SHARED: [&str; 2] = ["Few", "lock"];

fn sources_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flatten()
            .map(|it| sources_under(&it.path()))
            .collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap_or_default(),
    }
}

/// The first names of the paths that follow a `crate::`, which may be a list in braces.
fn first_names(text: &str) -> Vec<&str> {
    let paths = match text.strip_prefix('{') {
        Some(list) => list
            .split(';')
            .next()
            .unwrap_or_default()
            .split(',')
            .collect(),
        None => vec![text],
    };
    let is_end = |it: char| !it.is_alphabetic() && it != '_';
    (paths.into_iter())
        .filter_map(|it| it.trim().split(is_end).next())
        .collect()
}

#[test]
fn no_folder_uses_a_later_one() {
    for (name, order) in [("core", &CORE[..]), ("extension", &EXTENSION)] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("..")
            .join(name)
            .join("src");
        for (index, folder) in order.iter().enumerate() {
            let sources = sources_under(&root.join(folder));
            assert!(!sources.is_empty(), "{folder}");
            for used in sources.split("crate::").skip(1).flat_map(first_names) {
                assert!(
                    order[..=index].contains(&used) || SHARED.contains(&used),
                    "{folder} uses {used}"
                );
            }
        }
    }
}
