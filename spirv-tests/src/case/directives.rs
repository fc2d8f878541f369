//! The directives in a case's comments. One that is misspelt, or that could have no effect, is an error.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

use crate::device::{Call, Input};
use crate::tools::LLVM;

/// The size of `out` and of `in`, unless the case needs more.
const MIN_WORDS: usize = 64;

/// The directives of a case. docs/testing.md describes each.
#[derive(Debug, Default)]
pub struct Directives<'a> {
    pub flags: Vec<&'a str>,
    pub checks: Vec<Regex>,
    pub check_nots: Vec<Regex>,
    pub errors: Vec<&'a str>,
    /// The error for Vulkan, of a case that only OpenCL can translate.
    pub vulkan_errors: Vec<&'a str>,
    pub text_only: bool,
    pub versions: Vec<u32>,
    pub clang_flags: Vec<&'a str>,
    pub options: Vec<&'a str>,
    /// `None` matches any word.
    pub expected: Vec<Option<u32>>,
    pub prints: Vec<&'a str>,
    pub ulps: Option<u32>,
    pub requires: Vec<&'a str>,
    /// A substring of the platform name, and a description of that runtime's bug.
    pub broken_on: Vec<(&'a str, &'a str)>,
    input: Vec<u32>,
    words: usize,
    global: Vec<usize>,
    local: Vec<usize>,
    offset: Vec<usize>,
    extra_args: Vec<&'a str>,
}

impl<'a> Directives<'a> {
    pub fn parse(source: &'a str) -> Result<Self> {
        let directive = Regex::new(r"^\s*(?:;|//)\s*([A-Z][A-Z-]+):(.*)")?;
        let mut directives = Self::default();
        for (number, line) in (1..).zip(source.lines()) {
            if let Some((_, [name, value])) = directive.captures(line).map(|found| found.extract()) {
                directives.add_directive(name, value.trim()).with_context(|| format!("line {number}: {name}"))?;
            }
        }
        if directives.versions.is_empty() {
            directives.versions.push(LLVM);
        }
        let checks_output =
            !directives.checks.is_empty() || !directives.check_nots.is_empty() || directives.expects_output();
        ensure!(
            directives.errors.is_empty() || !checks_output,
            "ERROR cannot be combined with CHECK, CHECK-NOT, OUT or PRINTS"
        );
        Ok(directives)
    }

    /// Whether the case has an `OUT` or `PRINTS` directive.
    pub fn expects_output(&self) -> bool {
        !self.expected.is_empty() || !self.prints.is_empty()
    }

    fn add_directive(&mut self, name: &str, value: &'a str) -> Result<()> {
        ensure!(!value.is_empty() || name == "IN", "expected a value after {name}:");
        let words = value.split_whitespace();
        match name {
            "FLAGS" => self.flags.extend(words),
            "CHECK" => self.checks.push(Regex::new(value)?),
            "CHECK-NOT" => self.check_nots.push(Regex::new(value)?),
            "ERROR" => self.errors.push(value),
            "TEXT-ONLY" => self.text_only = true,
            "LLVM" => self.versions = parse_numbers(value)?,
            "CLANG" => self.clang_flags.extend(words),
            "OPTIONS" => self.options.extend(words),
            "IN" => self.input.extend(words.map(parse_hex).collect::<Result<Vec<_>>>()?),
            "RANDOM" => self.add_random(value)?,
            "OUT" => {
                for word in words {
                    self.expected.push((word != "*").then(|| parse_hex(word)).transpose()?);
                }
            }
            "PRINTS" => self.prints.push(value),
            "ULPS" => self.ulps = Some(value.parse()?),
            "WORDS" => self.words = value.parse()?,
            "GLOBAL" => self.global = parse_numbers(value)?,
            "LOCAL" => self.local = parse_numbers(value)?,
            "OFFSET" => self.offset = parse_numbers(value)?,
            "ARG" => self.extra_args.push(value),
            "REQUIRES" => self.requires.extend(words),
            "VULKAN-ERROR" => self.vulkan_errors.push(value),
            "BROKEN-ON" => self.broken_on.push(value.split_once(' ').context("expected RUNTIME REASON")?),
            _ => bail!("unknown directive; docs/testing.md lists them"),
        }
        Ok(())
    }

    fn add_random(&mut self, value: &str) -> Result<()> {
        let mut random = fastrand::Rng::with_seed(self.input.len() as u64);
        match value.split_whitespace().collect::<Vec<_>>()[..] {
            [count] => self.input.extend((0..count.parse()?).map(|_: usize| random.u32(..))),
            [count, low, high] => {
                let (low, high): (f32, f32) = (low.parse()?, high.parse()?);
                self.input.extend((0..count.parse()?).map(|_: usize| (low + random.f32() * (high - low)).to_bits()));
            }
            _ => bail!("expected COUNT, or COUNT LOW HIGH"),
        }
        Ok(())
    }

    /// The launch of `test`.
    pub fn build_call(&self) -> Result<Call> {
        let global = if self.global.is_empty() { vec![1] } else { self.global.clone() };
        let local = if self.local.is_empty() { vec![1; global.len()] } else { self.local.clone() };
        let sizes = [self.words, self.input.len(), self.expected.len(), global.iter().product()];
        let mut input = self.input.clone();
        input.resize(sizes.into_iter().fold(MIN_WORDS, usize::max), 0);
        let offset = [0, 1, 2].map(|dimension| self.offset.get(dimension).copied().unwrap_or(0));
        let mut call = Call { global, local, offset, ..Call::new("test", input.len(), &input) };
        for spec in &self.extra_args {
            call.args.push(parse_argument(spec, &input).with_context(|| format!("ARG: {spec}"))?);
        }
        Ok(call)
    }
}

fn parse_argument(spec: &str, input: &[u32]) -> Result<Input> {
    Ok(match spec.split_whitespace().collect::<Vec<_>>()[..] {
        ["local", size] => Input::Local(size.parse()?),
        ["value", ref fields @ ..] => {
            let mut bytes = Vec::new();
            for field in fields {
                ensure!([2, 4, 8, 16].contains(&field.len()), "expected 2, 4, 8 or 16 digits, found `{field}`");
                bytes.extend(&u64::from_str_radix(field, 16)?.to_le_bytes()[..field.len() / 2]);
            }
            Input::Value(bytes)
        }
        [layout] if layout.starts_with("image") => {
            let word_count = layout.parse::<spirant_run::ImageLayout>()?.size() / 4;
            Input::Image { layout: layout.to_owned(), words: input.iter().copied().cycle().take(word_count).collect() }
        }
        ["sampler", modes] => Input::Sampler(modes.to_owned()),
        _ => bail!("expected local, value, image or sampler"),
    })
}

fn parse_hex(word: &str) -> Result<u32> {
    u32::from_str_radix(word, 16).with_context(|| format!("expected a 32-bit hexadecimal number, found `{word}`"))
}

fn parse_numbers<T: std::str::FromStr<Err = std::num::ParseIntError>>(list: &str) -> Result<Vec<T>> {
    Ok(list.split([' ', ',']).filter(|item| !item.is_empty()).map(str::parse).collect::<Result<_, _>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejects_ineffective_directives() {
        for source in ["; CHEK: x", "; CHECK:", "; OUT: xyz", "; ERROR: x\n; CHECK: y", "// BROKEN-ON: pocl"] {
            assert!(Directives::parse(source).is_err(), "{source}");
        }
    }

    #[test]
    fn lists_continue_over_lines() {
        let directives = Directives::parse("; OUT: 1 *\n; a remark: 5\n  // OUT: ff").unwrap();
        assert_eq!(directives.expected, [Some(1), None, Some(255)]);
    }
}
