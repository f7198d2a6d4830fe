//! Gets what is missing from Debian's packages.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use duct::cmd;

use crate::paths;

/// The first Debian suite with Godot 4.4 or later.
const SUITE: &str = "forky";
const PACKAGES: &str = "godot godot-template-release libgl1 libglx-mesa0 libgl1-mesa-dri libegl1 \
                        mesa-vulkan-drivers libvulkan1 patchelf";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Installs system packages. It needs root, or `sudo`.
pub fn install(packages: &[&str]) -> Result<()> {
    let advice = format!("install {} and try again", packages.join(" and "));
    which::which("apt-get").context(advice.clone())?;
    let sudo = usize::from(cmd!("id", "-u").read()? != "0");
    for action in [vec!["update"], [&["install", "--yes"], packages].concat()] {
        let line = [&["sudo", "apt-get", "-qq"][1 - sudo..], &action].concat();
        (cmd(line[0], &line[1..])
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run())
        .context(advice.clone())?;
    }
    Ok(())
}

/// Unpacks Godot, with every library that it needs, into the cache. The system stays as it is.
/// Gives the folder that stands for `/`.
pub fn unpack_godot() -> Result<PathBuf> {
    let folder = paths::cache()?.join("godot");
    let (root, finished) = (folder.join("root"), folder.join("finished"));
    if finished.exists() {
        return Ok(root);
    }
    ensure!(
        cfg!(target_arch = "x86_64")
            && Path::new("/etc/debian_version").exists()
            && Path::new(KEYRING).exists(),
        "Godot was not found. Install Godot 4.4 or later from godotengine.org, and put it on the \
         PATH as `godot` or set GODOT to its path."
    );
    eprintln!("Unpacking Godot into {} (about 750 MB)", folder.display());
    paths::empty_folder(&folder)?;
    let apt = folder.join("apt");
    download(&apt)?;
    for package in paths::files_under(&apt.join("cache/archives"))? {
        if package.extension().is_some_and(|it| it == "deb") {
            cmd!("dpkg-deb", "--extract", package, &root).run()?;
        }
    }
    fs::remove_dir_all(apt)?;
    relink(&root)?;
    fs::write(finished, "")?;
    Ok(root)
}

fn download(apt: &Path) -> Result<()> {
    let mirrors = cmd!(
        "apt-get",
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI)"
    )
    .read()?;
    let mirror = (mirrors.lines().find(|it| it.ends_with("/debian/"))).context(
        "apt has no Debian mirror: install Godot 4.4 or later, and set GODOT to its path",
    )?;
    fs::create_dir_all(apt.join("lists/partial"))?;
    fs::create_dir_all(apt.join("cache/archives/partial"))?;
    fs::write(
        apt.join("sources.list"),
        format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"),
    )?;
    // With nothing listed as installed, apt fetches every dependency, the newer glibc included.
    fs::write(apt.join("status"), "")?;
    let places = [
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "none"),
        ("State::Lists", "lists"),
        ("State::status", "status"),
        ("Cache", "cache"),
    ]
    .map(|(setting, name)| format!("-oDir::{setting}={}", apt.join(name).display()));
    for action in [
        "update".into(),
        format!("install --yes --download-only --no-install-recommends {PACKAGES}"),
    ] {
        let arguments = places
            .iter()
            .map(String::as_str)
            .chain(["-qq"])
            .chain(action.split_whitespace());
        cmd("apt-get", arguments).run()?;
    }
    Ok(())
}

/// Points Godot at the unpacked libraries. An RPATH, unlike `LD_LIBRARY_PATH`, does not pass the
/// newer glibc on to the programs that Godot starts.
fn relink(root: &Path) -> Result<()> {
    let lib = root.join("usr/lib/x86_64-linux-gnu");
    let (loader, tool) = (
        lib.join("ld-linux-x86-64.so.2"),
        root.join("usr/bin/patchelf"),
    );
    let search = format!("{0}:{0}/pulseaudio", lib.display());
    for program in ["usr/bin/godot", "usr/bin/godot-template-release"] {
        let program = root.join(program);
        cmd!(
            &loader,
            "--library-path",
            &lib,
            &tool,
            "--set-interpreter",
            &loader,
            "--force-rpath",
            "--set-rpath",
            &search,
            program
        )
        .run()?;
    }
    // These have a RUNPATH of their own, which would hide that RPATH from their dependencies.
    for library in paths::files_under(&lib)? {
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        if ["libLLVM.so.", "libpulse.so.", "libpulse-simple.so."]
            .iter()
            .any(|it| name.starts_with(it))
        {
            cmd!(
                &loader,
                "--library-path",
                &lib,
                &tool,
                "--remove-rpath",
                &library
            )
            .run()?;
        }
    }
    Ok(())
}
