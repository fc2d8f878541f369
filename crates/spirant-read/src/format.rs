//! Detects bitcode or text from the first bytes, and identifies common inputs that are neither.

use spirant_ir::{Result, bail};

/// The number of bytes that are examined.
pub(crate) const HEAD_BYTES: usize = 4096;

/// The two formats of LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Bitcode,
    Text,
}

const SPIRV: &str = "a SPIR-V module already";
const OBJECT: &str = "an object file or executable; compile with -emit-llvm";
const ARCHIVE: &str = "an archive; unpack it, or join its members with llvm-link";
const WIDE_TEXT: &str = "UTF-16 or UTF-32 text; convert it to UTF-8";
const COMPRESSED: &str = "compressed; unpack it first";
const BUNDLE: &str = "a clang offload bundle; extract the device's bitcode";
const SOURCE: &str = "OpenCL C or C++ source; compile it first, as with `clang -c -emit-llvm --target=spirv64`";

const MAGICS: [(&[u8], &str); 23] = [
    (b"\x03\x02\x23\x07", SPIRV),
    (b"\x07\x23\x02\x03", SPIRV),
    (b"\x7fELF", OBJECT),
    (b"\xcf\xfa\xed\xfe", OBJECT),
    (b"\xce\xfa\xed\xfe", OBJECT),
    (b"\xca\xfe\xba\xbe", OBJECT),
    (b"\x64\x86", OBJECT),
    (b"\x64\xaa", OBJECT),
    (b"MZ", OBJECT),
    (b"\0asm", OBJECT),
    (b"!<arch>\n", ARCHIVE),
    (b"!<thin>\n", ARCHIVE),
    (b"\xff\xfe", WIDE_TEXT),
    (b"\xfe\xff", WIDE_TEXT),
    (b"\0\0\xfe\xff", WIDE_TEXT),
    (b"\x1f\x8b", COMPRESSED),
    (b"\x28\xb5\x2f\xfd", COMPRESSED),
    (b"\xfd7zXZ", COMPRESSED),
    (b"BZh", COMPRESSED),
    (b"PK\x03\x04", COMPRESSED),
    (b"__CLANG_OFFLOAD_BUNDLE__", BUNDLE),
    (b"CCOB", BUNDLE),
    (b"\x10\xff\x10\xad", BUNDLE),
];

/// Words that start a C or C++ file, and no line of IR outside a function.
const SOURCE_WORDS: &str = "kernel __kernel __attribute__ constant __constant global __global typedef struct enum \
    union static inline extern const void int uint unsigned float double template namespace using class";

/// The syntax of an input that starts with `head`. Ambiguous text is left to the parser, whose errors give a line.
pub(crate) fn detect_format(head: &[u8]) -> Result<Format> {
    if head.starts_with(b"BC\xc0\xde") || head.starts_with(b"\xde\xc0\x17\x0b") {
        return Ok(Format::Bitcode);
    }
    let magic = MAGICS.iter().find(|row| head.starts_with(row.0)).map(|row| row.1);
    match magic.or_else(|| describe_other_text(head)) {
        Some(description) => bail!(NotIr, "the input is not LLVM IR: it is {description}"),
        None => Ok(Format::Text),
    }
}

fn describe_other_text(head: &[u8]) -> Option<&'static str> {
    let text = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head);
    if text.trim_ascii().is_empty() && head.len() < HEAD_BYTES {
        return Some("empty");
    }
    let code = skip_comments(text)?;
    let word = code.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_').next()?;
    match code {
        [first, 0, second, 0, ..] | [0, first, 0, second, ..] if first.min(second) > &0 => Some(WIDE_TEXT),
        [b'#', ..] | [b'/', b'/', ..] => Some(SOURCE),
        _ if SOURCE_WORDS.split(' ').any(|known| known.as_bytes() == word) => Some(SOURCE),
        _ if word == b"OpCapability" => Some("SPIR-V assembly"),
        _ if code.iter().take(16).any(|&byte| byte < b'\t') => Some("binary data of an unknown kind"),
        _ => None,
    }
}

/// The text from its first token on; `None` if it ends inside a comment.
fn skip_comments(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        text = match text.trim_ascii_start() {
            [b';', 0, ..] => return Some(text),
            [b';', rest @ ..] => &rest[memchr::memchr(b'\n', rest)?..],
            [b'/', b'*', rest @ ..] => &rest[memchr::memmem::find(rest, b"*/")? + 2..],
            code => return Some(code),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_inputs_are_named() {
        let cases: [(&[u8], &str); 10] = [
            (b"", "empty"),
            (b"\xef\xbb\xbf \r\n", "empty"),
            (b"\x03\x02\x23\x07\0\0\x01\0", "SPIR-V module"),
            (b"; SPIR-V\n  OpCapability Kernel", "SPIR-V assembly"),
            (b"\x7fELF\x02", "object file"),
            (b"\xff\xfe;\0", "UTF-16"),
            (b";\0 \0M\0", "UTF-16"),
            (b"/* Licence */\n__kernel void k() {}", "OpenCL C"),
            (b"#pragma OPENCL EXTENSION cl_khr_fp64 : enable", "OpenCL C"),
            (b"\x89PNG\r\n\x1a\n\0\0", "binary data"),
        ];
        for (head, description) in cases {
            assert!(detect_format(head).unwrap_err().message().contains(description), "{description}");
        }
    }

    #[test]
    fn text_is_left_to_the_parser() {
        for head in ["; kernel", "/* a */ target triple = \"spir\"", "\u{feff}define void @f()", "defin void"] {
            assert_eq!(detect_format(head.as_bytes()).unwrap(), Format::Text);
        }
    }
}
