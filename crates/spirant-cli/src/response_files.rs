//! Response files: an argument `@FILE` stands for the arguments in that file, split and quoted as in a POSIX shell.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{fs, io};

/// Also ends a cycle of files that name each other.
const MAX_EXPANSION_COUNT: usize = 4096;

/// Returns the arguments with every `@FILE` expanded, and the paths of those files.
///
/// As in LLVM's tools, files may nest, and an argument that names no file is unchanged.
pub fn expand_arguments(arguments: Vec<OsString>) -> Result<(Vec<OsString>, Vec<PathBuf>), String> {
    let (mut expanded, mut paths) = (Vec::new(), Vec::new());
    let mut pending: Vec<_> = arguments.into_iter().rev().collect();
    expanded.extend(pending.pop());
    while let Some(argument) = pending.pop() {
        let Some(path) = argument.as_encoded_bytes().strip_prefix(b"@").map(|path| PathBuf::from(decode_bytes(path)))
        else {
            expanded.push(argument);
            continue;
        };
        let contents = match fs::read(&path) {
            Ok(contents) => contents,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                expanded.push(argument);
                continue;
            }
            Err(error) => return Err(format!("cannot read the response file {}: {error}", path.display())),
        };
        let name = path.display();
        if paths.len() == MAX_EXPANSION_COUNT {
            return Err(format!("response file {name}: more than {MAX_EXPANSION_COUNT} expansions; is it recursive?"));
        }
        let words =
            split_words(&contents).ok_or_else(|| format!("response file {name}: unterminated quote or escape"))?;
        pending.extend(words.iter().rev().map(|word| decode_bytes(word)));
        paths.push(path);
    }
    Ok((expanded, paths))
}

/// Accepts the byte order mark and line endings of Windows editors.
fn split_words(contents: &[u8]) -> Option<Vec<Vec<u8>>> {
    let lines = contents.strip_prefix("\u{feff}".as_bytes()).unwrap_or(contents).split(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    shlex::bytes::split(&lines.join(&b'\n'))
}

fn decode_bytes(bytes: &[u8]) -> OsString {
    cfg_select! {
        unix => <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into(),
        _ => String::from_utf8_lossy(bytes).into_owned().into(),
    }
}
