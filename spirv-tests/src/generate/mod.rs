//! Random programs in LLVM 22 text, with no undefined behavior and no result that LLVM or OpenCL leaves unspecified:
//! every correct implementation writes the same bytes.
//!
//! A program is a sequence of steps. Each takes operands from the input buffer or from earlier steps, applies one
//! operation and records the result in the output buffer.
//!
//! ```
//! use spirv_tests::generate::{Addressing, Batch, Program};
//!
//! let mut bytes: &[u8] = b"any bytes at all";
//! let program = Program::new("fuzzed", Addressing::Spaces, None, &mut bytes);
//! assert!(Batch(&[program]).format_sources().inputs[0].contains("define spir_kernel void @test"));
//! ```

mod atomics;
mod batch;
mod builder;
mod calls;
mod constructors;
mod control;
mod entropy;
mod escapes;
mod floats;
mod freeze;
mod globals;
mod integers;
mod linking;
mod memory;
mod numbers;
mod operands;
mod template;
mod traps;
mod type_selection;
mod types;
mod vectors;

use std::collections::BTreeSet;
use std::ops::Range;

pub use batch::{Batch, Sources};
use builder::Builder;
use entropy::Sampler;
pub use entropy::{Entropy, SeededEntropy};
use operands::Nondeterminism;

type Step = fn(&mut Builder);

/// The steps that cover single instructions and intrinsics, with their weights.
const INSTRUCTION_STEPS: &[(usize, Step)] = &[
    (2600, |builder| template::generate_operation(builder, integers::OPERATIONS, Nondeterminism::None)),
    (900, |builder| template::generate_operation(builder, floats::EXACT, Nondeterminism::None)),
    (900, |builder| template::generate_operation(builder, floats::ANY_NAN, Nondeterminism::Nan)),
    (200, |builder| template::generate_operation(builder, floats::ANY_NAN_OR_ZERO, Nondeterminism::NanAndZero)),
    (1600, |builder| template::generate_operation(builder, vectors::OPERATIONS, Nondeterminism::None)),
    (300, vectors::generate_bitcast),
    (200, vectors::generate_shuffle),
    (150, vectors::generate_insertvalue),
    (700, |builder| template::generate_operation(builder, memory::OPERATIONS, Nondeterminism::None)),
    (600, memory::generate_store_and_load),
    (200, memory::generate_variable_copy),
    (40, memory::generate_long_transfer),
    (600, atomics::generate_atomic),
    (300, calls::generate_call_by_value),
    (150, calls::generate_call_by_address),
    (400, globals::generate_table_access),
    (500, control::generate_control_flow),
    (1, globals::generate_long_table),
    (1, control::generate_long_switch),
];

/// The rows of [`INSTRUCTION_STEPS`] that compute with floats.
const FLOAT_STEP_ROWS: std::ops::Range<usize> = 1..4;

/// The steps that cover behavior across functions and modules, with their weights.
const FEATURE_STEPS: &[(usize, Feature, Step)] = &[
    (900, Feature::Escapes, escapes::generate_global_escape),
    (150, Feature::LoopAllocas, escapes::generate_loop_alloca),
    (400, Feature::Freeze, freeze::generate_freeze),
    (200, Feature::Linking, linking::generate_symbol_resolution),
    (80, Feature::Constructors, linking::generate_comdat),
    (60, Feature::Linking, linking::generate_extern_weak),
    (40, Feature::Linking, linking::generate_weak_aliasee),
    (120, Feature::Constructors, constructors::generate_constructors),
    (250, Feature::Traps, traps::generate_trap),
];

/// The number of input modules of a program. They have the lowest module indices.
const INPUT_COUNT: usize = 2;
/// The number of modules of a program: the inputs, then the libraries.
const MODULE_COUNT: usize = INPUT_COUNT + 2;

/// The maximum nesting depth of steps in the blocks and callees of other steps.
const MAX_STEP_DEPTH: usize = 2;

/// The address spaces that a program uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addressing {
    /// With OpenCL's address spaces.
    Spaces,
    /// With OpenCL's address spaces, and with globals in address space 0 whose addresses escape.
    Mixed,
    /// With address space 0 for everything, as C and Rust do.
    Flat,
}

/// A group of steps to which a program can be restricted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Feature {
    /// Escaping addresses of globals in address space 0
    Escapes,
    /// Allocas in loops whose addresses a callee captures
    LoopAllocas,
    /// `freeze` of undefined values
    Freeze,
    /// Linkages, aliases and `extern_weak` across inputs and libraries
    Linking,
    /// Constructors with priorities, and in comdats
    Constructors,
    /// Traps across calls and modules
    Traps,
    /// Everything except float steps, for a device that flushes subnormals
    NoFloats,
}

/// A program's contribution to one module.
#[derive(Default)]
struct ModulePart {
    definitions: String,
    declarations: BTreeSet<String>,
    /// The entries of `llvm.used`.
    used: Vec<String>,
    /// The entries of `llvm.global_ctors`.
    constructors: Vec<String>,
}

/// A result that a program writes.
pub struct Output {
    /// Its byte range in the program's part of `out`.
    pub bytes: Range<usize>,
    /// The operation that computed it.
    pub operation: String,
}

/// A function of an output and an input buffer, with the input to run it on.
pub struct Program {
    name: String,
    addressing: Addressing,
    modules: [ModulePart; MODULE_COUNT],
    input: Vec<u8>,
    outputs: Vec<Output>,
}

impl Program {
    /// Generates a program. Its symbols start with `name`, which must be unique in a batch. With a
    /// `feature`, all its steps belong to that feature.
    pub fn new(name: &str, addressing: Addressing, feature: Option<Feature>, entropy: &mut dyn Entropy) -> Self {
        let empty = Self {
            name: name.to_owned(),
            addressing,
            modules: Default::default(),
            input: Vec::new(),
            outputs: Vec::new(),
        };
        let mut builder = Builder::new(Sampler(entropy), empty, feature);
        let header =
            format!("spir_func void @{name}({}, {}) noinline", builder.get_buffer("%out"), builder.get_buffer("%in"));
        builder.define_function(&header, |builder| {
            builder.emit_stack_buffer();
            while builder.sampler.0.advance_step() {
                builder.generate_step();
            }
            builder.emit_line("ret void");
        });
        let mut program = builder.program;
        program.input.resize(program.input.len().next_multiple_of(8), 0);
        program
    }

    /// The results, in the order of their bytes.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The bytes in the program's part of `out`.
    pub fn output_size(&self) -> usize {
        self.outputs.last().map_or(0, |last| last.bytes.end.next_multiple_of(8))
    }
}

impl Builder<'_> {
    fn generate_step(&mut self) {
        if self.depth > MAX_STEP_DEPTH {
            return;
        }
        // An escape makes the whole module use generic pointers, so `Spaces` programs have none.
        let is_enabled = |feature| match self.feature {
            None | Some(Feature::NoFloats) => {
                feature != Feature::Escapes || self.program.addressing != Addressing::Spaces
            }
            Some(selected) => feature == selected,
        };
        let is_row_enabled =
            |row| self.feature.is_none_or(|feature| feature == Feature::NoFloats && !FLOAT_STEP_ROWS.contains(&row));
        let instruction_steps =
            (0..).zip(INSTRUCTION_STEPS).filter(|&(row, _)| is_row_enabled(row)).map(|(_, &step)| step);
        let feature_steps =
            FEATURE_STEPS.iter().filter(|row| is_enabled(row.1)).map(|&(weight, _, step)| (weight, step));
        let steps: Vec<_> = instruction_steps.chain(feature_steps).collect();
        self.depth += 1;
        self.sampler.pick_weighted(&steps, |step| step.0).1(self);
        self.depth -= 1;
    }
}
