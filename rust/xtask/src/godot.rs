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
/// Compatibility as a phone has it: on OpenGL ES, where Mesa is told to lack filtering of 32-bit floats.
pub const GLES: &str = "opengl3_es";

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
        Ok(self
            .command(self.line_for(project)?, arguments)?
            .run()
            .map(drop)?)
    }

    /// Runs a project, and fails on anything unexpected in its log. Gives the log.
    pub fn run_checked(&self, project: &Path, arguments: &[&str]) -> Result<String> {
        self.check(self.line_for(project)?, arguments)
    }

    /// As [`Self::run_checked`], for a game from [`Self::export`].
    pub fn run_exported(&self, game: &Path, arguments: &[&str]) -> Result<String> {
        self.check(vec![game.into()], arguments)
    }

    /// Exports a project for this machine, with the release template.
    pub fn export(&self, project: &Path, game: &Path) -> Result<()> {
        let platform = match env::consts::OS {
            "windows" => "Windows Desktop",
            "macos" => "macOS",
            _ => "Linux",
        };
        // Debian puts its template beside the editor. With none given, Godot uses those installed.
        let template =
            Some(self.program.with_file_name("godot-template-release")).filter(|it| it.exists());
        let preset = format!(
            "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=true\nexport_filter=\"all_resources\"\n\
             include_filter=\"\"\nexclude_filter=\"\"\n\n[preset.0.options]\ncustom_template/release={:?}\n",
            template.unwrap_or_default().to_string_lossy()
        );
        fs::write(project.join("export_presets.cfg"), preset)?;
        let arguments = [
            "--headless",
            "--quiet",
            "--export-release",
            "game",
            &game.to_string_lossy(),
        ];
        self.run_checked(project, &arguments).map(drop)
    }

    fn check(&self, mut line: Vec<OsString>, arguments: &[&str]) -> Result<String> {
        if cfg!(target_os = "linux") {
            // A hang, or memory without bound, then fails the run and spares the machine.
            line.splice(
                ..0,
                ["prlimit", "--cpu=1800", "--data=4000000000"].map(OsString::from),
            );
        }
        let arguments = [&["--no-header", "--audio-driver", "Dummy"], arguments].concat();
        // The editor keeps its settings with the person's own, unless it is told another place.
        let output = (self.command(line, &arguments)?)
            .env("XDG_CONFIG_HOME", paths::target().join("godot-settings"))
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

    fn line_for(&self, project: &Path) -> Result<Vec<OsString>> {
        // Godot aborts at the end of a first import that is also the first to meet an extension.
        let list = project.join(".godot/extension_list.cfg");
        if !list.exists() {
            fs::create_dir_all(project.join(".godot"))?;
            fs::write(list, "res://addons/tile_lighter/tile_lighter.gdextension\n")?;
        }
        Ok(vec![
            self.program.clone().into(),
            "--path".into(),
            project.into(),
        ])
    }

    fn command(&self, mut line: Vec<OsString>, arguments: &[&str]) -> Result<Expression> {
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
        let mut command = cmd(&line[0], &line[1..]).env("GODOT_SILENCE_ROOT_WARNING", "1");
        if arguments.contains(&GLES) {
            command = command.env("MESA_EXTENSION_OVERRIDE", "-GL_OES_texture_float_linear");
        }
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
