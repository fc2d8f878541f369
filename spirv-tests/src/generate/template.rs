//! The template syntax of the operation tables. A template is a list of instructions, separated by `; `, of which the
//! last defines the result.
//!
//! | notation | meaning |
//! |---|---|
//! | `$T`, `$U` | the two types that the row's chooser picked |
//! | `$E`, `$B`, `$W`, `$L` | `T`'s scalar, and its shape with lanes of `i1`, `i32` and `i64` |
//! | `$I`, `$J` | `i1` and `i32` |
//! | `$P`, `$Q` | the type of `{memory}`, and `T`'s shape with lanes of that |
//! | `$R` | the result's type |
//! | `$t`, `$u`, ... | the same types as mangled in an intrinsic's name |
//! | `$S`, `$H`, `$N` | a number below `T`'s width, half of that number, and a number below `T`'s length |
//! | `#(a\|b)` | one of the alternatives |
//! | `%x` | a name local to the template |
//! | `{kind}`, `{kind:U}` | an operand of type `T` or `U`; [`Expansion::generate_operand`] lists the kinds |

use super::builder::{Builder, Value};
use super::memory::Region;
use super::numbers::Range;
use super::operands::Nondeterminism;
use super::types::{PRIVATE, Ty};

/// Picks `T` and `U`.
pub(super) type TypeChooser = fn(&mut Builder) -> (Ty, Ty);

/// The chooser, the letter of the result's type (several for a struct, none for no result), and the template.
pub(super) type Operation = (TypeChooser, &'static str, &'static str);

/// The maximum value of a `{length}` operand. `{memory}` has twice as many bytes.
const MAX_LENGTH: usize = 40;

/// Adds one operation from `table`.
pub(super) fn generate_operation(builder: &mut Builder, table: &[Operation], nondeterminism: Nondeterminism) {
    let &(choose, result, text) = builder.sampler.pick_weighted(table, |row| 2 + row.2.matches('|').count().min(6));
    let (t, u) = choose(builder);
    let (scale, lane) = (builder.sampler.sample_below(t.width()), builder.sampler.sample_below(t.lanes()));
    let suffix = builder.make_unique_name(".");
    let mut expansion = Expansion { builder, t, u, result, scale, lane, suffix, region: None };
    let mut lines: Vec<String> = Vec::new();
    let mut value = None;
    let mut templates = text.split("; ").peekable();
    while let Some(template) = templates.next() {
        let line = expansion.expand_template(template);
        if templates.peek().is_none() && !result.is_empty() {
            let ty = expansion.resolve_type('R');
            value = Some(expansion.builder.emit(&ty, &line));
        } else {
            expansion.builder.emit_line(&line);
        }
        lines.push(line);
    }
    let (region, operation) = (expansion.region, lines.join("; "));
    if let Some(value) = value {
        builder.record_value(value, nondeterminism, &operation);
    }
    if let Some(region) = region {
        builder.record_region(region, &operation);
    }
}

struct Expansion<'e, 'b> {
    builder: &'e mut Builder<'b>,
    t: Ty,
    u: Ty,
    result: &'static str,
    scale: usize,
    lane: usize,
    suffix: String,
    region: Option<Region>,
}

impl Expansion<'_, '_> {
    fn expand_template(&mut self, template: &str) -> String {
        let Some(start) = template.find(['$', '#', '%', '{']) else { return template.to_owned() };
        let (before, marked) = template.split_at(start);
        let until = |end| marked.split_once(end).expect("unclosed bracket in a template");
        let (replacement, rest) = match &marked[..1] {
            "$" => (self.expand_variable(marked.as_bytes()[1].into()), &marked[2..]),
            "%" => (format!("{}{}", &marked[..2], self.suffix), &marked[2..]),
            "{" if marked.starts_with("{ ") => ("{".to_owned(), &marked[1..]),
            "#" => {
                let (alternatives, rest) = until(')');
                let chosen = self.builder.sampler.pick(&alternatives[2..].split('|').collect::<Vec<_>>());
                (self.expand_template(chosen), rest)
            }
            _ => {
                let (operand, rest) = until('}');
                let (kind, letter) = operand[1..].split_once(':').unwrap_or((&operand[1..], "T"));
                let ty = self.resolve_type(letter.as_bytes()[0].into());
                (self.generate_operand(kind, &ty).name, rest)
            }
        };
        format!("{before}{replacement}{}", self.expand_template(rest))
    }

    fn expand_variable(&mut self, letter: char) -> String {
        match letter {
            'S' => self.scale.to_string(),
            'H' => (self.scale / 2).to_string(),
            'N' => self.lane.to_string(),
            'a'..='z' => self.resolve_type(letter.to_ascii_uppercase()).mangled_name(),
            _ => self.resolve_type(letter).to_string(),
        }
    }

    fn resolve_type(&mut self, letter: char) -> Ty {
        match letter {
            'T' => self.t.clone(),
            'U' => self.u.clone(),
            'E' => self.t.scalar().clone(),
            'B' => self.t.with_scalar(Ty::Int(1)),
            'W' => self.t.with_scalar(Ty::Int(32)),
            'L' => self.t.with_scalar(Ty::Int(64)),
            'I' => Ty::Int(1),
            'J' => Ty::Int(32),
            'P' => self.get_scratch_address().ty,
            'Q' => {
                let pointer = self.get_scratch_address().ty;
                self.t.with_scalar(pointer)
            }
            'R' => {
                let mut fields: Vec<_> = self.result.chars().map(|letter| self.resolve_type(letter)).collect();
                if fields.len() == 1 { fields.remove(0) } else { Ty::Struct { packed: false, fields } }
            }
            _ => unreachable!("unknown type letter {letter}"),
        }
    }

    /// Returns the template's scratch memory, whose bytes are recorded after the operation.
    fn get_scratch_address(&mut self) -> Value {
        let size = self.t.store_size().max(2 * MAX_LENGTH);
        self.region.get_or_insert_with(|| self.builder.allocate_region(size, 8)).object.clone()
    }

    fn generate_operand(&mut self, kind: &str, ty: &Ty) -> Value {
        let range = match kind {
            "any" => return self.builder.generate_value(ty),
            "quiet" => {
                let any = self.builder.generate_value(ty);
                return self.builder.canonicalize_float(any, Nondeterminism::Nan);
            }
            "input" => return self.builder.generate_input(ty, Range::Any),
            "memory" => return self.get_scratch_address(),
            "private" => {
                let region = self.builder.allocate_region_in(PRIVATE, self.t.store_size(), 8);
                return self.region.insert(region).object.clone();
            }
            "scale" => return self.builder.generate_constant(ty, Range::Exactly(self.scale)),
            "halfscale" => return self.builder.generate_constant(ty, Range::Exactly(self.scale / 2)),
            "one" => return self.builder.generate_constant(ty, Range::Exactly(1)),
            "fixedlength" => return self.builder.generate_constant(ty, Range::Below(MAX_LENGTH + 1)),
            "classes" => return self.builder.generate_constant(ty, Range::Below(1 << 10)),
            "length" => Range::Below(MAX_LENGTH + 1),
            "amount" => Range::Below(ty.width()),
            "lane" => Range::Below(self.t.lanes()),
            "nonzero" => Range::NonZero,
            "nonnegative" => Range::NonNegative,
            "divisor" => Range::Divisor,
            "short" => Range::Short,
            "finite" => Range::Finite,
            "small" => Range::Small,
            "signed" => Range::Signed(self.u.width()),
            "unsigned" => Range::Unsigned(self.u.width()),
            _ => unreachable!("unknown operand kind {kind}"),
        };
        self.builder.generate_in_range(ty, range)
    }
}

/// Returns `T` as `scalar` or a vector of it, and `U` as `other` in the same shape.
pub(super) fn pick_common_shape(builder: &mut Builder, scalar: Ty, other: Ty) -> (Ty, Ty) {
    let shape = builder.pick_shape(Ty::Int(scalar.width().max(other.width())));
    (shape.with_scalar(scalar), shape.with_scalar(other))
}
