//! Output files. A regular file changes only in [`Output::commit`].
//!
//! Until then the contents are in an unnamed temporary file, which no failure or signal can leave behind.

use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

/// A destination, which is opened at the first write.
pub struct Output {
    path: PathBuf,
    is_binary: bool,
    sink: Option<Sink>,
}

enum Sink {
    /// Standard output, a device or a pipe.
    Stream(Box<dyn Write>),
    /// The new contents of the regular file `target`. `can_rename` is false if a rename would lose its owner, or if
    /// its directory is read-only.
    Staged { file: File, target: PathBuf, can_rename: bool },
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Output {
    pub fn new(path: PathBuf, is_binary: bool) -> io::Result<Self> {
        if is_standard_stream(&path) {
            reject_terminal(is_binary, &io::stdout())?;
        }
        Ok(Self { path, is_binary, sink: None })
    }

    fn open_sink(&self) -> io::Result<Sink> {
        if is_standard_stream(&self.path) {
            return Ok(Sink::Stream(Box::new(io::stdout().lock())));
        }
        let existing = fs::metadata(&self.path).ok();
        let target = resolve_symlinks(&self.path)?;
        let Some(target) = target.filter(|_| existing.as_ref().is_none_or(fs::Metadata::is_file)) else {
            let file = File::create(&self.path)?;
            reject_terminal(self.is_binary, &file)?;
            return Ok(Sink::Stream(Box::new(file)));
        };
        let directory = get_parent_directory(&target);
        let (file, can_rename) = match (tempfile::tempfile_in(directory), existing) {
            (Ok(file), None) => (file, true),
            (Ok(file), Some(existing)) => {
                // A file that can be neither given its owner nor opened for writing is replaced, as `mv` would.
                let can_rename = copy_owner(&existing, &file).is_ok() || open_for_writing(&target).is_err();
                file.set_permissions(existing.permissions())?;
                (file, can_rename)
            }
            (Err(error), Some(_)) if is_read_only_error(&error) => {
                let directory = std::env::temp_dir();
                (tempfile::tempfile_in(&directory).map_err(|error| add_directory(&directory, error))?, false)
            }
            (Err(error), _) => return Err(add_directory(directory, error)),
        };
        Ok(Sink::Staged { file, target, can_rename })
    }

    fn with_sink<T>(&mut self, operation: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let sink = match self.sink.take() {
            Some(sink) => sink,
            None => self.open_sink().map_err(|error| self.add_path(error))?,
        };
        let result = match self.sink.insert(sink) {
            Sink::Stream(stream) => operation(stream),
            Sink::Staged { file, .. } => operation(file),
        };
        result.map_err(|error| self.add_path(error))
    }

    fn add_path(&self, error: io::Error) -> io::Error {
        let name = if is_standard_stream(&self.path) { "standard output".into() } else { self.path.to_string_lossy() };
        io::Error::new(error.kind(), format!("{name}: {error}"))
    }

    /// Makes what was written the contents of the destination.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        let Some(Sink::Staged { file, target, can_rename }) = self.sink.take() else { return Ok(()) };
        let result = defer_signals(|| match can_rename.then(|| replace_by_rename(&file, &target)) {
            // A mount point cannot be renamed over.
            Some(Err(error)) if error.kind() == io::ErrorKind::ResourceBusy => overwrite_in_place(&file, &target),
            Some(result) => result,
            None => overwrite_in_place(&file, &target),
        });
        result.map_err(|error| self.add_path(error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_sink(|sink| sink.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_sink(|sink| sink.flush())
    }
}

/// Names `staged` and renames it over `target`. File systems order a plain rename after the file's data, so a power
/// loss leaves the old or the new contents.
fn replace_by_rename(staged: &File, target: &Path) -> io::Result<()> {
    // A link never replaces a file, so it succeeds only for a new `target`.
    if link_unnamed_file(staged, target).is_ok() {
        return Ok(());
    }
    let mut builder = tempfile::Builder::new();
    let (builder, directory) = (builder.prefix(".spirant"), get_parent_directory(target));
    let named = builder.make_in(directory, |path| link_unnamed_file(staged, path)).map(|link| link.into_temp_path());
    let named = named.or_else(|_| {
        // Without `O_TMPFILE` an unnamed file cannot be linked.
        let (mut copy, metadata) = (builder.tempfile_in(directory)?, staged.metadata()?);
        copy_owner(&metadata, copy.as_file())?;
        copy.as_file().set_permissions(metadata.permissions())?;
        copy_contents(staged, copy.as_file_mut()).map(|_| copy.into_temp_path())
    })?;
    named.persist(target).map_err(|error| error.error)
}

fn overwrite_in_place(staged: &File, target: &Path) -> io::Result<()> {
    let mut file = open_for_writing(target)?;
    // A full disk must be detected while the old contents are intact.
    #[cfg(target_os = "linux")]
    match rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::KEEP_SIZE, 0, staged.metadata()?.len().max(1)) {
        Ok(()) | Err(rustix::io::Errno::OPNOTSUPP) => {}
        Err(error) => return Err(error.into()),
    }
    let size = copy_contents(staged, &mut file)?;
    file.set_len(size)?;
    file.sync_data()
}

fn open_for_writing(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

fn copy_contents(mut source: &File, destination: &mut File) -> io::Result<u64> {
    source.rewind()?;
    io::copy(&mut source, destination)
}

fn link_unnamed_file(file: &File, path: &Path) -> io::Result<()> {
    cfg_select! {
        target_os = "linux" => {
            use rustix::fs::{AtFlags, CWD, linkat};
            let descriptor = std::os::fd::AsRawFd::as_raw_fd(file);
            Ok(linkat(CWD, format!("/proc/self/fd/{descriptor}"), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
        }
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}

fn copy_owner(source: &fs::Metadata, destination: &File) -> io::Result<()> {
    cfg_select! {
        unix => {
            use std::os::unix::fs::{MetadataExt, fchown};
            let current = destination.metadata()?;
            if (current.uid(), current.gid()) == (source.uid(), source.gid()) {
                return Ok(());
            }
            fchown(destination, Some(source.uid()), Some(source.gid()))
        }
        _ => Ok(()),
    }
}

/// Runs `operation` with signals blocked, so that Ctrl-C cannot leave a temporary name or a partial output.
#[allow(unsafe_code, reason = "the standard library has no signal masks")]
fn defer_signals<T>(operation: impl FnOnce() -> T) -> T {
    cfg_select! {
        unix => {
            // SAFETY: zeroes are a valid `sigset_t`, and each call accesses only the sets that it is passed.
            unsafe {
                let (mut all_signals, mut previous_mask) = (std::mem::zeroed(), std::mem::zeroed());
                libc::sigfillset(&mut all_signals);
                libc::pthread_sigmask(libc::SIG_BLOCK, &all_signals, &mut previous_mask);
                let result = operation();
                libc::pthread_sigmask(libc::SIG_SETMASK, &previous_mask, std::ptr::null_mut());
                result
            }
        }
        _ => operation(),
    }
}

fn is_read_only_error(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}

fn add_directory(directory: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot create a file in the directory {}: {error}", directory.display()))
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn reject_terminal(is_binary: bool, stream: &impl IsTerminal) -> io::Result<()> {
    match is_binary && stream.is_terminal() {
        true => Err(io::Error::other("cannot write a binary to a terminal; use -o FILE, or -S for assembly")),
        false => Ok(()),
    }
}

/// Returns the file that `path` names, which need not exist, or `None` for a file descriptor such as `/dev/stdout`.
fn resolve_symlinks(path: &Path) -> io::Result<Option<PathBuf>> {
    const MAX_SYMLINK_DEPTH: usize = 40;
    let mut path = path.to_path_buf();
    for _ in 0..MAX_SYMLINK_DEPTH {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Fails if an output would replace an input or another output. Each output comes with the flag that names it.
pub fn check_distinct_paths(outputs: &[(&str, &Path)], inputs: &[&Path]) -> Result<(), String> {
    // Only regular files are compared, because opening a pipe would block.
    let open_regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let open_input = |path: &Path| if is_standard_stream(path) { Handle::stdin().ok() } else { open_regular(path) };
    let get_canonical_path = |path: &Path| {
        let path = resolve_symlinks(path).ok()??;
        let canonical = get_parent_directory(&path).canonicalize().ok()?.join(path.file_name()?);
        (!path.exists() || path.is_file()).then_some(canonical)
    };
    let files: Vec<_> = outputs.iter().filter(|(_, path)| !is_standard_stream(path)).collect();
    for (index, &&(flag, path)) in files.iter().enumerate() {
        let output = open_regular(path);
        if let Some(input) = inputs.iter().find(|input| output.is_some() && open_input(input) == output) {
            return Err(format!("the output would replace the input {}; name another with {flag}", input.display()));
        }
        let is_duplicate =
            |other: &Path| get_canonical_path(path).is_some_and(|path| Some(path) == get_canonical_path(other));
        if let Some((other_flag, _)) = files[..index].iter().find(|(_, other)| is_duplicate(other)) {
            return Err(format!("{other_flag} and {flag} both write {}", path.display()));
        }
    }
    Ok(())
}
