//! The element types of arguments, and their text. Every value prints in a form that reads back to the same number.

use half::f16;
use spirant_run::Number;

/// A scalar type, by its name on the command line.
#[derive(Debug)]
pub struct Element {
    pub name: &'static str,
    pub size: usize,
    parse: fn(&str) -> Option<Vec<u8>>,
    format: fn(&[u8]) -> String,
}

macro_rules! define_elements {
    ($($type:ident)+) => {
        &[$(Element {
            name: stringify!($type),
            size: size_of::<$type>(),
            parse: |text| text.parse::<$type>().ok().map(|value| value.to_le_bytes().into()),
            format: |bytes| bytes.try_into().map(|bytes| format!("{:?}", $type::from_le_bytes(bytes))).unwrap_or_default(),
        }),+]
    };
}

const ELEMENTS: &[Element] = define_elements!(i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64);

impl Element {
    pub fn from_name(name: &str) -> Result<&'static Self, String> {
        ELEMENTS.iter().find(|element| element.name == name).ok_or_else(|| {
            let names: Vec<_> = ELEMENTS.iter().map(|element| element.name).collect();
            format!("type: expected one of {}, found `{name}`", names.join(", "))
        })
    }

    pub fn to_number(&self, lanes: u8) -> Number {
        Number { float: self.name.starts_with('f'), bits: 8 * self.size as u16, lanes }
    }

    /// Parses comma-separated values. `0x…` gives a value's bits, also for a float.
    pub fn parse_list(&self, list: &str) -> Result<Vec<u8>, String> {
        self.parse_values(list.split(',').map(str::trim))
    }

    pub fn parse_values<'t>(&self, values: impl Iterator<Item = &'t str>) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        for text in values {
            let value = match text.strip_prefix("0x") {
                Some(digits) => self.parse_bits(digits),
                None => (self.parse)(text),
            };
            bytes.extend(value.ok_or_else(|| format!("expected a value of type {}, found `{text}`", self.name))?);
        }
        Ok(bytes)
    }

    fn parse_bits(&self, digits: &str) -> Option<Vec<u8>> {
        let bytes = u64::from_str_radix(digits, 16).ok()?.to_le_bytes();
        let (value, excess) = bytes.split_at(self.size);
        excess.iter().all(|&byte| byte == 0).then(|| value.to_vec())
    }

    /// Formats each value in `bytes`.
    pub fn format_values(&self, bytes: &[u8], hex: bool) -> impl Iterator<Item = String> {
        let text = move |value| {
            if hex { format!("0x{:01$x}", decode_bits(value), 2 * self.size) } else { (self.format)(value) }
        };
        bytes.chunks_exact(self.size).map(text)
    }
}

/// Returns the number whose little-endian bytes are `bytes`.
pub fn decode_bits(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip_list(name: &str, list: &str, hex: bool) -> Result<String, String> {
        let element = Element::from_name(name)?;
        Ok(element.format_values(&element.parse_list(list)?, hex).collect::<Vec<_>>().join(","))
    }

    #[test]
    fn values_round_trip() {
        let lists =
            [("i8", "-128,127"), ("u64", "18446744073709551615"), ("f16", "0.5,-inf"), ("f32", "0.1,-0.0,NaN,1e30")];
        for (name, list) in lists {
            assert_eq!(round_trip_list(name, list, false).unwrap(), list);
        }
    }

    #[test]
    fn hexadecimal_means_bits() {
        assert_eq!(round_trip_list("f32", "0x3f800000", false).unwrap(), "1.0");
        assert_eq!(round_trip_list("i16", "-2,0x1", true).unwrap(), "0xfffe,0x0001");
    }

    #[test]
    fn out_of_range_values_are_rejected() {
        for (name, list) in [("u8", "256"), ("u8", "0x100"), ("u32", "-1"), ("i32", "1.5"), ("i32", "1,"), ("int", "1")]
        {
            assert!(round_trip_list(name, list, false).is_err(), "{name} {list}");
        }
    }
}
