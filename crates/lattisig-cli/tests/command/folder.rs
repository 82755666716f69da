//! A scratch folder to run the command in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lattisig");

/// The ML-DSA-65 key of RFC 9881, whose seed is the bytes 0 to 31.
pub const KEY: &str = "-----BEGIN PRIVATE KEY-----
MDQCAQAwCwYJYIZIAWUDBAMSBCKAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZ
GhscHR4f
-----END PRIVATE KEY-----
";

pub struct Folder(TempDir);

impl Folder {
    /// With the files `key`, `pub`, `message` and `sig`, which is deterministic.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("key", KEY);
        folder.write("message", "hello\n");
        folder.ok("pubkey --key key --out pub");
        folder.ok("sign --key key --deterministic --out sig message");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// `key`, under the identifier of HashML-DSA with SHA-512.
    pub fn write_key_for_prehash(&self, name: &str) {
        let mut der = self.ok("convert --key key --to der --out -");
        // The last arc of the identifier.
        der[17] = 33;
        self.write(name, der);
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Every name in the folder, with the content of those that are files.
    pub fn snapshot(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> =
            paths.map(|path| (path.clone(), path.is_file().then(|| fs::read(path).unwrap()))).collect();
        files.sort();
        files
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The arguments in `line` are split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(line.split(' '));
        command
    }

    /// The exit code, standard output and standard error.
    pub fn run(&self, line: &str) -> (i32, String, String) {
        let output = self.command(line).output().unwrap();
        (output.status.code().unwrap(), text(&output.stdout), text(&output.stderr))
    }

    /// Expects success in silence, and returns standard output.
    #[track_caller]
    pub fn ok_with(&self, line: &str, stdin: &[u8]) -> Vec<u8> {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*text(&output.stderr)), (Some(0), ""), "{line}");
        output.stdout
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Vec<u8> {
        self.ok_with(line, b"")
    }

    /// Expects this exit code and cause, and no change to any file.
    #[track_caller]
    pub fn fails(&self, code: i32, line: &str, cause: &str) {
        let before = self.snapshot();
        assert_failed(&self.command(line).output().unwrap(), code, cause);
        assert!(self.snapshot() == before, "`{line}` changed the folder");
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

#[track_caller]
pub fn assert_failed(output: &Output, code: i32, cause: &str) {
    let message = text(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{message}");
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
    assert!(message.chars().all(|c| c == '\n' || !c.is_control()), "{message:?}");
    assert_eq!(output.stdout, b"");
}
