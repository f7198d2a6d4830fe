//! Finds the engine and runs it.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use duct::{Expression, cmd};

use crate::log_check::LogCheck;
use crate::{debian, paths};

pub const RENDERERS: [&str; 3] = ["gl_compatibility", "mobile", "forward_plus"];

pub struct Godot {
    program: PathBuf,
    /// Mesa's software Vulkan, when the engine was unpacked with it.
    software_vulkan: Option<PathBuf>,
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|it| !it.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

impl Godot {
    pub fn find() -> Result<Self> {
        let installed = |program| Self {
            program,
            software_vulkan: None,
        };
        if let Some(name) = env::var_os("GODOT").filter(|it| !it.is_empty()) {
            let program = which::which(&name).ok().filter(|it| is_recent(it));
            let fault = || {
                format!(
                    "GODOT is {}, which is not Godot 4.4 or later",
                    name.display()
                )
            };
            return program.map(installed).with_context(fault);
        }
        let on_path = ["godot", "godot4"]
            .into_iter()
            .filter_map(|it| which::which(it).ok());
        if let Some(program) = on_path.into_iter().find(|it| is_recent(it)) {
            return Ok(installed(program));
        }
        let root = debian::unpack_godot()?;
        Ok(Self {
            program: root.join("usr/bin/godot"),
            software_vulkan: Some(root.join("usr/share/vulkan/icd.d/lvp_icd.json")),
        })
    }

    pub fn import(&self, project: &Path) -> Result<()> {
        self.run_checked(project, &["--headless", "--import", "--quiet"])
            .map(drop)
    }

    /// Runs a project for a person to use.
    pub fn open(&self, project: &Path, arguments: &[&str]) -> Result<()> {
        ensure!(has_display(), "this needs a display");
        Ok(self.command(project, arguments)?.run().map(drop)?)
    }

    /// Runs a project, and fails on anything unexpected in its log. Gives the log.
    pub fn run_checked(&self, project: &Path, arguments: &[&str]) -> Result<String> {
        let arguments = [&["--no-header", "--audio-driver", "Dummy"], arguments].concat();
        let output = self
            .command(project, &arguments)?
            .stderr_to_stdout()
            .reader()?;
        let mut check = LogCheck::default();
        for line in BufReader::new(output).lines() {
            if let Some(shown) = check.read(&line.context("Godot failed")?) {
                println!("{shown}");
            }
        }
        check.finish()
    }

    /// Has a demo play by itself, and gives the picture that it saved.
    pub fn screenshot_demo(&self, name: &str) -> Result<PathBuf> {
        let picture = paths::target()
            .join("screenshots")
            .join(format!("{name}.png"));
        fs::create_dir_all(paths::target().join("screenshots"))?;
        fs::write(&picture, "")?;
        let (scene, request) = (
            format!("res://demo/{name}/{name}.tscn"),
            format!("--screenshot={}", picture.display()),
        );
        let arguments = [
            "--fixed-fps",
            "30",
            "--quit-after",
            "3000",
            &scene,
            "--",
            &request,
        ];
        self.run_checked(&paths::demo_project(), &arguments)?;
        ensure!(
            picture.metadata()?.len() > 0,
            "the demo {name} saved no screenshot"
        );
        Ok(picture)
    }

    fn command(&self, project: &Path, arguments: &[&str]) -> Result<Expression> {
        // Godot aborts at the end of a first import that is also the first to meet an extension.
        let list = project.join(".godot/extension_list.cfg");
        if !list.exists() {
            fs::create_dir_all(project.join(".godot"))?;
            fs::write(list, "res://addons/tile_lighter/tile_lighter.gdextension\n")?;
        }
        let mut line: Vec<OsString> =
            vec![self.program.clone().into(), "--path".into(), project.into()];
        line.extend(arguments.iter().map(OsString::from));
        let needs_screen = !has_display() && !arguments.contains(&"--headless");
        if needs_screen {
            if ["xvfb-run", "xauth"]
                .iter()
                .any(|it| which::which(it).is_err())
            {
                debian::install(&["xvfb", "xauth"])?;
            }
            line.splice(
                ..0,
                [
                    "xvfb-run",
                    "--auto-servernum",
                    "-s",
                    "-screen 0 1920x1080x24",
                ]
                .map(OsString::from),
            );
        }
        let command = cmd(&line[0], &line[1..]).env("GODOT_SILENCE_ROOT_WARNING", "1");
        Ok(match &self.software_vulkan {
            Some(driver) if needs_screen => command.env("VK_DRIVER_FILES", driver),
            _ => command,
        })
    }
}

fn is_recent(program: &Path) -> bool {
    let output = cmd!(program, "--version")
        .stderr_null()
        .read()
        .unwrap_or_default();
    let version = output.lines().last().unwrap_or_default();
    let mut numbers = version.split('.').map_while(|it| it.parse::<u32>().ok());
    numbers.next() == Some(4) && numbers.next() >= Some(4)
}
