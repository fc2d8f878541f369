//! Formats the records that `printf` appends to its buffer on Vulkan. `docs/vulkan.md` gives their layout.

use std::collections::HashMap;
use std::ffi::CStr;
use std::io::Write;

use fish_printf::Arg;

use crate::error::{Error, Result};
use crate::module::reflection::Format;

const MALFORMED: Error = Error::InvalidModule("a printf record does not match the reflection");

/// An argument in a record.
#[derive(Clone, Copy, Default)]
struct Argument<'r> {
    bytes: &'r [u8],
    /// The string that follows an address.
    text: Option<&'r [u8]>,
}

/// Writes the text of `records`, up to their end or the id 0.
pub(super) fn print_records(mut records: &[u8], formats: &HashMap<u32, Format>, output: &mut dyn Write) -> Result<()> {
    while let Some(id) = records.split_off(..4).map(decode_bits).filter(|&id| id != 0) {
        let format = formats.get(&(id as u32)).ok_or(MALFORMED)?;
        let arguments = format.argument_sizes.iter().map(|&size| take_argument(&mut records, size as usize));
        let arguments = arguments.collect::<Option<Vec<_>>>().ok_or(MALFORMED)?;
        let (text, arguments) = match &arguments[..] {
            [first, rest @ ..] if format.text.is_empty() => (first.text.ok_or(MALFORMED)?, rest),
            all => (format.text.as_bytes(), all),
        };
        output
            .write_all(&Formatter { arguments, formats, output: Vec::new() }.format_text(text))
            .map_err(Error::Output)?;
    }
    Ok(())
}

fn take_argument<'r>(records: &mut &'r [u8], size: usize) -> Option<Argument<'r>> {
    if size != 0 {
        return Some(Argument { bytes: &records.split_off(..size.next_multiple_of(4))?[..size], text: None });
    }
    let (bytes, text) = (records.split_off(..8)?, CStr::from_bytes_until_nul(records).ok()?.to_bytes());
    records.split_off(..(text.len() + 1).next_multiple_of(4))?;
    Some(Argument { bytes, text: Some(text) })
}

fn decode_bits(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn take_while<'t>(text: &mut &'t [u8], is_taken: impl Fn(&u8) -> bool) -> &'t str {
    let taken = text.split_off(..text.iter().take_while(|&byte| is_taken(byte)).count());
    str::from_utf8(taken.unwrap_or_default()).unwrap_or_default()
}

/// Removes `prefix` from the start of `text`, and returns whether it was there.
fn take_prefix(text: &mut &[u8], prefix: u8) -> bool {
    text.first() == Some(&prefix) && text.split_off_first().is_some()
}

/// A conversion specification: `%[flags][width][.precision][vN][length]specifier`.
struct Specification<'t> {
    flags: String,
    width: usize,
    precision: Option<usize>,
    lane_count: usize,
    length: &'t str,
    specifier: u8,
}

/// Formats one record.
struct Formatter<'r> {
    /// The arguments that are not consumed yet.
    arguments: &'r [Argument<'r>],
    formats: &'r HashMap<u32, Format>,
    output: Vec<u8>,
}

impl<'r> Formatter<'r> {
    /// A specification that is invalid, or that has no argument, is printed as it is.
    fn format_text(mut self, mut text: &[u8]) -> Vec<u8> {
        while let Some(&byte) = text.split_off_first() {
            let start = text;
            if byte != b'%' || take_prefix(&mut text, b'%') {
                self.output.push(byte);
            } else if self.parse_specification(&mut text).and_then(|it| self.format_argument(&it)).is_none() {
                self.output.push(byte);
                text = start;
            }
        }
        self.output
    }

    /// Parses digits, or consumes an argument for a `*`.
    fn parse_number(&mut self, text: &mut &[u8]) -> Option<i32> {
        if take_prefix(text, b'*') {
            return Some(decode_bits(self.arguments.split_off_first()?.bytes) as i32);
        }
        let digits = take_while(text, u8::is_ascii_digit);
        if digits.is_empty() { Some(0) } else { digits.parse().ok() }
    }

    fn parse_specification<'t>(&mut self, text: &mut &'t [u8]) -> Option<Specification<'t>> {
        let mut flags = take_while(text, |byte| b"-+ #0".contains(byte)).to_owned();
        let width = self.parse_number(text)?;
        flags.extend((width < 0).then_some('-'));
        let precision = if take_prefix(text, b'.') { self.parse_number(text)?.try_into().ok() } else { None };
        let lane_count = if take_prefix(text, b'v') { take_while(text, u8::is_ascii_digit).parse().ok()? } else { 1 };
        let (length, specifier) = (take_while(text, |byte| b"hljztL".contains(byte)), *text.split_off_first()?);
        let is_valid = (1..=16).contains(&lane_count) && b"diouxXfFeEgGaAcsp".contains(&specifier);
        is_valid.then_some(Specification {
            flags,
            width: width.unsigned_abs() as usize,
            precision,
            lane_count,
            length,
            specifier,
        })
    }

    fn format_argument(&mut self, specification: &Specification) -> Option<()> {
        let Argument { bytes, text } = *self.arguments.split_off_first()?;
        match specification.specifier {
            b'c' => self.pad_text(specification, &bytes[..1]),
            b'p' => self.pad_text(specification, format!("{:#x}", decode_bits(bytes)).as_bytes()),
            b's' => {
                let text = match (text, decode_bits(bytes)) {
                    (_, 0) => b"(null)",
                    (Some(text), _) => text,
                    (None, id) => self.formats.get(&id.try_into().ok()?)?.text.as_bytes(),
                };
                self.pad_text(specification, &text[..specification.precision.unwrap_or(usize::MAX).min(text.len())]);
            }
            _ => {
                let lane_size = bytes.len() / specification.lane_count.next_power_of_two();
                let lanes = [1, 2, 4, 8].contains(&lane_size).then(|| bytes.chunks(lane_size))?;
                let lanes = lanes.take(specification.lane_count).map(|lane| format_number(specification, lane));
                self.output.extend(lanes.collect::<Option<Vec<_>>>()?.join(",").bytes());
            }
        }
        Some(())
    }

    fn pad_text(&mut self, specification: &Specification, text: &[u8]) {
        let padding = &vec![b' '; specification.width.saturating_sub(text.len())][..];
        self.output.extend(if specification.flags.contains('-') { [text, padding] } else { [padding, text] }.concat());
    }
}

fn format_number(specification: &Specification, bytes: &[u8]) -> Option<String> {
    let Specification { flags, width, precision, length, specifier, .. } = specification;
    let bits = decode_bits(bytes);
    // An argument is promoted to `int`, and the length converts it back.
    let max_size = match *length {
        "hh" => 1,
        "h" => 2,
        _ => 8,
    };
    let unused_bits = 64 - 8 * bytes.len().min(max_size);
    let value = match (specifier, bytes.len()) {
        (b'd' | b'i', _) => Arg::SInt((bits << unused_bits).cast_signed() >> unused_bits, 64),
        (b'o' | b'u' | b'x' | b'X', _) => Arg::UInt(bits << unused_bits >> unused_bits),
        (_, 2) => Arg::Float(half::f16::from_bits(bits as u16).into()),
        (_, 4) => Arg::Float(f32::from_bits(bits as u32).into()),
        _ => Arg::Float(f64::from_bits(bits)),
    };
    let precision = precision.map(|digits| format!(".{digits}")).unwrap_or_default();
    let (format, mut text) = (format!("%{flags}*{precision}{}", char::from(*specifier)), String::new());
    fish_printf::printf_c_locale(&mut text, format.as_str(), &mut [Arg::SInt(*width as i64, 64), value]).ok()?;
    Some(text)
}
