//! Takes ONNX Runtime out of Microsoft's Python packages. It needs no Python to run.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use relata::ErrorKind;
use relata::runtime::{self, Package};
use sha2::{Digest, Sha256};

const BY_HAND: &str = "set ORT_DYLIB_PATH to the library of any ONNX Runtime from 1.24 on";
/// Which of the packages' builds is pinned. The libraries inside do not depend on it.
const PYTHON_VERSION: &str = "3.12";

/// Takes a message for the user.
pub type Tell = fn(&str);

/// Calls `open`. If that finds no ONNX Runtime, installs it and calls `open` again.
pub fn with_runtime<T>(open: impl Fn() -> relata::Result<T>, tell: Tell) -> Result<T> {
    match open() {
        Err(error) if error.kind() == ErrorKind::Runtime && !runtime::is_installed() => {
            tell("ONNX Runtime was not found, so `relata setup` runs first");
            install(Package::Cpu, tell)?;
            Ok(open()?)
        }
        result => Ok(result?),
    }
}

/// Puts the package's libraries into the user's cache, unless they are there. Returns their folder.
pub fn install(package: Package, tell: Tell) -> Result<PathBuf> {
    let folder = package.folder().ok_or_else(|| anyhow!("you have no cache folder; {BY_HAND}"))?;
    let library = folder.join(package.library_name());
    if !library.is_file() {
        let (platform, hash) = pinned(package).ok_or_else(|| {
            anyhow!("no {} is pinned for {OS} on {ARCH}; {BY_HAND}", package.name())
        })?;
        let cache = folder.parent().context("the cache has no folder")?;
        let draft = fs::create_dir_all(cache).and_then(|()| tempfile::tempdir_in(cache));
        let draft = draft.with_context(|| format!("cannot write to {}", cache.display()))?;
        let wheel = download(package, platform, draft.path(), tell)?;
        let found = hex::encode(Sha256::digest(&wheel));
        ensure!(
            found == hash,
            "the download of {} has the SHA-256 {found}, not {hash}",
            package.name()
        );
        let unpacked = draft.path().join("unpacked");
        unpack(package, &wheel, &unpacked)?;
        // Another process may have finished first.
        if let Err(error) = fs::rename(unpacked, &folder)
            && !library.is_file()
        {
            bail!("cannot install into {}: {error}; remove it and try again", folder.display());
        }
    }
    tell(&format!("{} {} is at {}", package.name(), package.version(), library.display()));
    Ok(folder)
}

/// Copies a package that is in the cache, at `from`, into a folder of the user's. Its notices take
/// its name, so that they replace neither the user's own nor another package's.
pub fn copy(package: Package, from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    let drafts = tempfile::tempdir_in(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let mut name = entry.file_name().to_string_lossy().into_owned();
        if !name.contains(DLL_SUFFIX) {
            name = format!("{}-{name}", package.name());
        }
        // By way of a new file, since a running program may have the old one mapped.
        fs::write(drafts.path().join(&name), with_own_soname(fs::read(entry.path())?))?;
        fs::rename(drafts.path().join(&name), to.join(name))?;
    }
    Ok(())
}

/// Linux gives whoever asks for a soname the first library that was loaded with it. Under
/// Microsoft's, ours would be given to a host's own ONNX Runtime binding, which would then fail.
fn with_own_soname(mut library: Vec<u8>) -> Vec<u8> {
    const THEIRS: &[u8; 21] = b"\0libonnxruntime.so.1\0";
    const OURS: &[u8; 21] = b"\0libonnx-relata.so.1\0";
    if let Some(at) = memchr::memmem::find(&library, THEIRS) {
        library[at..][..OURS.len()].copy_from_slice(OURS);
    }
    library
}

/// The platform tag of the package for this machine, and its SHA-256.
fn pinned(package: Package) -> Option<(&'static str, &'static str)> {
    let platform = match (OS, ARCH) {
        ("linux", "x86_64") => "manylinux_2_28_x86_64",
        ("linux", "aarch64") => "manylinux_2_28_aarch64",
        ("macos", "aarch64") => "macosx_14_0_arm64",
        ("windows", "x86_64") => "win_amd64",
        _ => return None,
    };
    let is_wanted = |fields: &Vec<_>| fields[..3] == [package.name(), package.version(), platform];
    let pins = include_str!("packages.txt").lines().map(|line| line.split_whitespace().collect());
    Some((platform, pins.into_iter().find(is_wanted)?[3]))
}

/// Through pip, so that the user's index, proxy and certificate settings apply.
fn download(package: Package, platform: &str, folder: &Path, tell: Tell) -> Result<Vec<u8>> {
    let wanted = format!("{}=={}", package.name(), package.version());
    tell(&format!("fetching {wanted} with pip"));
    let pip = |command: &[&str]| {
        Command::new(command[0])
            .args(&command[1..])
            .args(["download", "--quiet", "--no-deps", "--only-binary=:all:", &wanted])
            .args(["--python-version", PYTHON_VERSION, "--platform", platform, "--dest"])
            .arg(folder)
            .stdin(Stdio::null())
            .stdout(io::stderr())
            .status()
    };
    let commands: [&[_]; 3] = [&["pip3"], &["pip"], &["python3", "-m", "pip"]];
    let status = commands.into_iter().find_map(|command| pip(command).ok());
    let status = status.ok_or_else(|| anyhow!("pip was not found; install it, or {BY_HAND}"))?;
    ensure!(status.success(), "pip could not fetch {wanted}; try again, or {BY_HAND}");
    Ok(fs::read(fs::read_dir(folder)?.next().context("pip fetched nothing")??.path())?)
}

fn unpack(package: Package, wheel: &[u8], folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    let mut wheel = zip::ZipArchive::new(Cursor::new(wheel))?;
    for index in 0..wheel.len() {
        let mut entry = wheel.by_index(index)?;
        let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let name = match path.rsplit('/').next().unwrap_or_default() {
            notice @ ("LICENSE" | "ThirdPartyNotices.txt") => notice.to_owned(),
            name if !name.contains(DLL_SUFFIX) || name.contains("pybind") => continue,
            name if name.contains(package.version()) => package.library_name(),
            name => name.to_owned(),
        };
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes)?;
        fs::write(folder.join(name), with_own_soname(bytes))?;
    }
    Ok(())
}
