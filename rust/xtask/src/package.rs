//! Makes the zip that users unpack into their project.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::addon::{cargo, copy_includes};
use crate::paths;

/// Packs the addon's folder as it stands, with whatever libraries it has.
pub fn write() -> Result<PathBuf> {
    copy_includes()?;
    let folder = paths::target().join("package");
    paths::empty_folder(&folder)?;
    let path = folder.join(concat!("tile_lighter-", env!("CARGO_PKG_VERSION"), ".zip"));
    let mut zip = ZipWriter::new(File::create(&path)?);
    let mut add = |name: &str, bytes: &[u8]| -> Result<()> {
        zip.start_file(
            format!("addons/tile_lighter/{name}"),
            SimpleFileOptions::default(),
        )?;
        Ok(zip.write_all(bytes)?)
    };
    let addon = paths::addon_in(&paths::demo_project());
    for file in paths::files_under(&addon)? {
        let name = file
            .strip_prefix(&addon)?
            .to_string_lossy()
            .replace('\\', "/");
        // On Windows an open editor keeps a copy of the library beside it.
        if !name.contains('~') {
            add(&name, &fs::read(&file)?)?;
        }
    }
    add("LICENSE", &fs::read(paths::root().join("LICENSE"))?)?;
    add("THIRD_PARTY.md", third_party_licences()?.as_bytes())?;
    zip.finish()?;
    Ok(path)
}

/// Names each crate that is linked in, with the licence texts that it comes with.
fn third_party_licences() -> Result<String> {
    let tree =
        "tree --package tile-lighter --target all --edges normal,no-proc-macro --prefix none";
    let tree = cargo(tree.split(' ')).read()?;
    let metadata: Value =
        serde_json::from_str(&cargo(["metadata", "--format-version", "1"]).read()?)?;
    let mut text = String::from(
        "# Third-party licences\n\nThe libraries hold these Rust crates, unchanged, and Rust's standard library (MIT OR Apache-2.0). The MPL-2.0 is at https://mozilla.org/MPL/2.0.\n",
    );
    let mut shown = BTreeSet::new();
    for package in metadata["packages"].as_array().context("no packages")? {
        let [name, version, licence, source, manifest] =
            ["name", "version", "license", "repository", "manifest_path"]
                .map(|it| package[it].as_str().unwrap_or_default());
        let title = format!("{name} v{version}");
        if package["source"].is_null()
            || !tree.lines().any(|it| it.trim_end_matches(" (*)") == title)
        {
            continue;
        }
        write!(
            text,
            "\n## {title}\n\n{licence}. Its source is at {source}.\n"
        )?;
        for file in Path::new(manifest).with_file_name("").read_dir()? {
            let file = file?.path();
            if file.is_file()
                && file.file_name().is_some_and(|it| {
                    it.to_ascii_lowercase()
                        .to_string_lossy()
                        .starts_with("licen")
                })
            {
                let terms = fs::read_to_string(file)?;
                if shown.insert(terms.clone()) {
                    write!(text, "\n```\n{}\n```\n", terms.trim_end())?;
                }
            }
        }
    }
    Ok(text)
}
