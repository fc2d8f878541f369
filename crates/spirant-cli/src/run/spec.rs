//! Parses the values of `--arg`, `--managed`, `--spec-const` and `--save`, and reads the files that they name.

use std::fs;
use std::path::PathBuf;
use std::str::FromStr;

use spirant_run::{ImageLayout, Number, SamplerMode, Texel};

use super::element::{Element, decode_bits};

const SYNTAX_ERROR: &str = "expected TYPE=VALUE, TYPE[COUNT], TYPE[]=VALUES, TYPE[]=@FILE, local=BYTES, struct=FIELDS, sampler=MODES or KIND:FORMAT[SIZES]";

/// A parsed value, with the paths of the files that were read for it.
#[derive(Clone, Debug)]
pub struct WithPaths<T> {
    pub spec: T,
    pub paths: Vec<PathBuf>,
}

/// One argument of the kernel.
#[derive(Clone, Debug)]
pub enum ArgSpec {
    Number(Number, Vec<u8>),
    Struct(Vec<u8>),
    /// A buffer or an image. `prefix` is followed by zeroes, up to `size` bytes.
    Buffer {
        element: &'static Element,
        prefix: Vec<u8>,
        size: usize,
        image: Option<ImageLayout>,
    },
    Local(usize),
    Sampler(SamplerMode),
}

impl FromStr for WithPaths<ArgSpec> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut paths = Vec::new();
        let spec = match split_optional(text, '=') {
            ("local", Some(size)) => ArgSpec::Local(match split_array(size) {
                Some((name, count)) => compute_array_size(Element::from_name(name)?, count)?,
                None => parse_count(size)?,
            }),
            ("struct", Some(fields)) => ArgSpec::Struct(parse_struct(fields, &mut paths)?),
            ("sampler", Some(modes)) => ArgSpec::Sampler(modes.parse().map_err(|error| format!("{error}"))?),
            (layout, values) if layout.starts_with("image") => parse_image(layout, values, &mut paths)?,
            (ty, values) => match (split_array(ty), values) {
                (Some((name, count)), _) => parse_buffer(Element::from_name(name)?, count, values, &mut paths)?,
                (None, Some(values)) => {
                    parse_value(ty, values, &mut paths).map(|(number, bytes)| ArgSpec::Number(number, bytes))?
                }
                (None, None) => return Err(SYNTAX_ERROR.to_owned()),
            },
        };
        Ok(Self { spec, paths })
    }
}

fn split_optional(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Splits `TYPE[COUNT]`.
fn split_array(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix(']')?.split_once('[')
}

fn parse_count(text: &str) -> Result<usize, String> {
    text.parse().map_err(|_| format!("expected an unsigned integer, found `{text}`"))
}

fn compute_array_size(element: &Element, count: &str) -> Result<usize, String> {
    parse_count(count)?
        .checked_mul(element.size)
        .ok_or_else(|| format!("the size of {}[{count}] overflows size_t", element.name))
}

/// Parses a list of values, or reads `@FILE`, `@raw:FILE` or `@text:FILE` and appends its path to `paths`.
fn read_values(element: &Element, values: &str, paths: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    let Some(file) = values.strip_prefix('@') else { return element.parse_list(values) };
    let (format, path) = match file.split_once(':') {
        Some((format @ ("raw" | "text"), path)) => (Some(format), path),
        _ => (None, file),
    };
    paths.push(path.into());
    let bytes = fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    match format {
        Some("text") => {
            let text = str::from_utf8(&bytes).map_err(|error| format!("{path}: {error}"))?;
            element.parse_values(split_text(text)).map_err(|error| format!("{path}: {error}"))
        }
        None if is_numeric_text(element, &bytes) => Err(format!(
            "{path}: expected raw {} values, found text; write @text:{path} to parse it, or @raw:{path} for its bytes",
            element.name
        )),
        _ if !bytes.len().is_multiple_of(element.size) => Err(format!(
            "{path}: expected a multiple of {} bytes for {}, found {}",
            element.size,
            element.name,
            bytes.len()
        )),
        _ => Ok(bytes),
    }
}

fn split_text(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator = |character: char| character.is_whitespace() || matches!(character, ',' | ';' | '\u{feff}');
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// Whether a file appears to list numbers. Prose is plausible data for a byte buffer, even if it contains some.
fn is_numeric_text(element: &Element, bytes: &[u8]) -> bool {
    let is_printable = |text: &&str| text.chars().all(|character| !character.is_control() || character.is_whitespace());
    let Some(text) = str::from_utf8(bytes).ok().filter(is_printable) else { return false };
    let is_number = |token: &str| {
        let token = token.trim_matches(['[', ']', '(', ')', '{', '}', '"']);
        token.starts_with("0x") || token.parse::<f64>().is_ok()
    };
    split_text(text).any(is_number) && (element.size > 1 || split_text(text).all(is_number))
}

fn parse_buffer(
    element: &'static Element,
    count: &str,
    values: Option<&str>,
    paths: &mut Vec<PathBuf>,
) -> Result<ArgSpec, String> {
    let prefix = values.map_or(Ok(Vec::new()), |values| read_values(element, values, paths))?;
    match if count.is_empty() { prefix.len() } else { compute_array_size(element, count)? } {
        0 => Err("buffer: expected at least 1 element, found 0".to_owned()),
        size if size < prefix.len() => {
            Err(format!("expected at most {count} values, found {}", prefix.len() / element.size))
        }
        size => Ok(ArgSpec::Buffer { element, prefix, size, image: None }),
    }
}

fn parse_image(layout: &str, values: Option<&str>, paths: &mut Vec<PathBuf>) -> Result<ArgSpec, String> {
    let layout: ImageLayout = layout.parse().map_err(|error| format!("{error}"))?;
    let element = Element::from_name(match layout.texel() {
        Texel::Unorm8 => "u8",
        Texel::Int => "i32",
        Texel::Uint => "u32",
        Texel::Float => "f32",
    })?;
    let mut spec = parse_buffer(element, &(layout.size() / element.size).to_string(), values, paths)?;
    if let ArgSpec::Buffer { image, .. } = &mut spec {
        *image = Some(layout);
    }
    Ok(spec)
}

/// Parses a scalar, or a vector such as `f32x4`.
fn parse_value(ty: &str, values: &str, paths: &mut Vec<PathBuf>) -> Result<(Number, Vec<u8>), String> {
    let (name, lanes) = split_optional(ty, 'x');
    let element = Element::from_name(name)?;
    let lanes = lanes.map_or(Some(1), |lanes| lanes.parse().ok().filter(|lanes| [2, 3, 4, 8, 16].contains(lanes)));
    let number =
        element.to_number(lanes.ok_or_else(|| format!("vector type: expected 2, 3, 4, 8 or 16 lanes, found `{ty}`"))?);
    let mut bytes = read_values(element, values, paths)?;
    let value_count = bytes.len() / element.size;
    if value_count != usize::from(number.lanes) {
        return Err(format!(
            "{ty}: expected {} values, found {value_count}; a buffer is written {name}[]=…",
            number.lanes
        ));
    }
    bytes.resize(number.size(), 0);
    Ok((number, bytes))
}

/// Parses `@FILE`, or colon-separated scalars and vectors, which get OpenCL C's struct layout.
fn parse_struct(fields: &str, paths: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    if fields.starts_with('@') {
        return read_values(Element::from_name("u8")?, fields, paths);
    }
    let (mut bytes, mut alignment) = (Vec::new(), 1);
    for field in fields.split(':') {
        let (ty, values) =
            field.split_once('=').ok_or_else(|| format!("field: expected TYPE=VALUE, found `{field}`"))?;
        let (number, value) = parse_value(ty, values, paths)?;
        bytes.resize(bytes.len().next_multiple_of(number.size()), 0);
        bytes.extend(value);
        alignment = alignment.max(number.size());
    }
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
    Ok(bytes)
}

/// `NAME:TYPE[=VALUES]`: a managed variable to print, with an optional initial value.
#[derive(Clone, Debug)]
pub struct ManagedSpec {
    pub name: String,
    pub element: &'static Element,
    pub value: Option<Vec<u8>>,
}

impl FromStr for WithPaths<ManagedSpec> {
    type Err = String;

    fn from_str(spec: &str) -> Result<Self, String> {
        let (variable, values) = split_optional(spec, '=');
        let (name, ty) = variable.split_once(':').ok_or("expected NAME:TYPE or NAME:TYPE=VALUES")?;
        let element = Element::from_name(ty)?;
        let mut paths = Vec::new();
        let value = values.map(|values| read_values(element, values, &mut paths)).transpose()?;
        Ok(Self { spec: ManagedSpec { name: name.to_owned(), element, value }, paths })
    }
}

/// `ID=TYPE=VALUE`: the value of a specialization constant.
#[derive(Clone, Debug)]
pub struct ConstantSpec {
    pub id: u32,
    pub value_type: Number,
    pub bits: u64,
}

impl FromStr for ConstantSpec {
    type Err = String;

    fn from_str(spec: &str) -> Result<Self, String> {
        let [id, ty, value] = spec.split('=').collect::<Vec<_>>()[..] else {
            return Err("expected ID=TYPE=VALUE".to_owned());
        };
        let id = decode_bits(&Element::from_name("u32")?.parse_values([id].into_iter())?) as u32;
        let (value_type, bits) = match (ty, value) {
            ("bool", "true" | "1") => (Number::BOOL, 1),
            ("bool", "false" | "0") => (Number::BOOL, 0),
            ("bool", _) => return Err(format!("expected true or false, found `{value}`")),
            _ => {
                let element = Element::from_name(ty)?;
                (element.to_number(1), decode_bits(&element.parse_values([value].into_iter())?))
            }
        };
        Ok(Self { id, value_type, bits })
    }
}

/// `N=FILE`: the output file for the buffer that is argument N.
#[derive(Clone, Debug)]
pub struct SaveSpec {
    pub index: usize,
    pub path: PathBuf,
}

impl FromStr for SaveSpec {
    type Err = String;

    fn from_str(spec: &str) -> Result<Self, String> {
        let (index, path) = spec.split_once('=').ok_or("expected N=FILE")?;
        Ok(Self { index: parse_count(index)?, path: path.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::assert_matches;

    fn parse_arg(spec: &str) -> ArgSpec {
        spec.parse::<WithPaths<ArgSpec>>().unwrap().spec
    }

    #[test]
    fn sizes_follow_opencl() {
        assert_matches!(parse_arg("u8x3=1,2,3"), ArgSpec::Number(_, bytes) if bytes == [1, 2, 3, 0]);
        assert_matches!(parse_arg("struct=u8=1:u16=2:u8=3"), ArgSpec::Struct(bytes) if bytes == [1, 0, 2, 0, 3, 0]);
        assert_matches!(parse_arg("u16[3]=1"), ArgSpec::Buffer { prefix, size: 6, .. } if prefix == [1, 0]);
        assert_matches!(parse_arg("local=f64[3]"), ArgSpec::Local(24));
    }

    #[test]
    fn malformed_specs_are_rejected() {
        let huge = format!("u64[{}]", usize::MAX);
        for spec in
            ["", "f32", "f32=", "f32=1,2", "f32x5=1,2,3,4,5", "u32[]", "u32[0]", "u32[1]=1,2", "u32[4", "local", &huge]
        {
            assert!(spec.parse::<WithPaths<ArgSpec>>().is_err(), "{spec}");
        }
    }
}
