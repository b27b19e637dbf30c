//! A scratch folder with the sample maps, and `grid` on the path.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_grid");

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) struct Shell(TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Shell {
    pub(crate) fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        fs::create_dir(shell.path("maps")).unwrap();
        for file in fs::read_dir(repository().join("maps")).unwrap().flatten() {
            fs::copy(file.path(), shell.path("maps").join(file.file_name())).unwrap();
        }
        shell
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let folder = Path::new(PROGRAM).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(&self.0).stdin(Stdio::null()).env_clear();
        command.env("PATH", path).env("HOME", self.0.path());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap_or(-1);
        Ran { code, out: text(output.stdout), err: text(output.stderr) }
    }

    /// The JSON answer of a command that must exit with `code`.
    pub(crate) fn ask(&self, line: &str, code: i32) -> serde_json::Value {
        let ran = self.run(&format!("{line} --json"));
        assert_eq!((ran.code, ran.out.lines().count()), (code, 1), "{line}: {ran:?}");
        serde_json::from_str(&ran.out).unwrap()
    }
}
