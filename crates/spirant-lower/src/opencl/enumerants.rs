//! Decorations and execution modes as metadata gives them: a number, then its parameters as the grammar lists them.

use spirant_emit::encode_string_words;
use spirant_emit::grammar::{Category, Kind, Operand, Quantifier};
use spirant_ir::{Md, Result, bail};

/// A decoded decoration or execution mode.
#[derive(Clone)]
pub struct MetadataEnumerant {
    /// Its number, then its parameters.
    pub words: Vec<u32>,
    /// Whether the parameters are ids. Metadata then gives the values of 32-bit constants.
    pub has_ids: bool,
}

impl MetadataEnumerant {
    /// Decodes an enumerant of `kind`. Returns `None` if the grammar does not have its number.
    pub fn decode(kind: Kind, operands: &[Md]) -> Result<Option<Self>> {
        let Some(number) = operands.first().and_then(|operand| operand.as_bits()) else {
            bail!(Invalid, "{} metadata: expected an integer as operand 1", kind.name());
        };
        let Some(enumerant) = kind.enumerant(number as u32) else { return Ok(None) };
        let (mut words, mut actual) = (vec![number as u32], operands[1..].iter().copied());
        if encode_parameters(enumerant.parameters(), &mut actual, &mut words).is_none() || actual.len() != 0 {
            let expected: Vec<_> = enumerant.parameters().iter().map(|parameter| parameter.kind.name()).collect();
            let (name, count) = (enumerant.name(), operands.len() - 1);
            bail!(
                Invalid,
                "{} {name}: expected the operands ({}), found {count} that do not match",
                kind.name(),
                expected.join(", ")
            );
        }
        let has_ids = enumerant.parameters().iter().any(|parameter| parameter.kind.category() == Category::Id);
        Ok(Some(Self { words, has_ids }))
    }

    /// An enumerant with literal parameters.
    pub fn from_literals(words: Vec<u32>) -> Self {
        Self { words, has_ids: false }
    }

    pub fn name(&self, kind: Kind) -> &'static str {
        kind.enumerant(self.words[0]).map_or("", |enumerant| enumerant.name())
    }
}

/// Whether a decoration or mode is of a vendor whose extensions are for OpenCL.
pub fn is_vendor_compute_name(name: &str) -> bool {
    name.ends_with("INTEL") || name.ends_with("ALTERA")
}

fn encode_parameters<'a>(
    expected: &[Operand],
    actual: &mut impl ExactSizeIterator<Item = Md<'a>>,
    words: &mut Vec<u32>,
) -> Option<()> {
    for operand in expected {
        let count = match operand.quantifier {
            Quantifier::One => 1,
            Quantifier::Optional => actual.len().min(1),
            _ => actual.len(),
        };
        for _ in 0..count {
            match (actual.next()?, operand.kind.category()) {
                (Md::String(text), _) if operand.kind == Kind::LiteralString => {
                    let text = str::from_utf8(text).ok().filter(|text| !text.contains('\0'))?;
                    words.extend(encode_string_words(text));
                }
                (Md::Bits(_, bits), Category::ValueEnum) => {
                    words.push(bits as u32);
                    encode_parameters(operand.kind.enumerant(bits as u32)?.parameters(), actual, words)?;
                }
                // A constant of a floating-point type stands for that type, which is recorded by its width.
                (Md::Other(ty) | Md::Bits(ty, _), Category::Id) if ty.is_float() => words.push(ty.bits()),
                (Md::Bits(_, bits), Category::Literal | Category::BitEnum | Category::Id)
                    if operand.kind != Kind::LiteralString =>
                {
                    words.push(bits as u32);
                }
                _ => return None,
            }
        }
    }
    Some(())
}
