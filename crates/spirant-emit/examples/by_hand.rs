//! Builds this kernel by hand and prints its assembly:
//!
//! ```text
//! kernel void twice(global float *data) { data[get_global_id(0)] *= 2.0f; }
//! ```

use std::error::Error;

use spirant_emit::spirv::{AddressingModel, BuiltIn, Decoration, ExecutionModel, FunctionControl, Op, StorageClass};
use spirant_emit::{Allowed, Disassembler, Fault, Fragment, Id, ModuleBuilder, Report, Section};

fn main() -> Result<(), Box<dyn Error>> {
    let mut text = Disassembler::new(std::io::stdout());
    let report = write_module(&mut text)?;
    text.finish()?;
    eprintln!("{} bytes of SPIR-V {} with {:?}", report.bytes, report.version, report.capabilities);
    Ok(())
}

/// A symbol key, which identifies the variable in both fragments.
const GLOBAL_ID: u32 = 0;

/// Writes the binary module to `output`.
pub fn write_module(output: &mut dyn std::io::Write) -> Result<Report, Fault> {
    let mut module = ModuleBuilder::new(Allowed::default(), AddressingModel::Physical64, 1 << 20);
    let mut fragment = Fragment::new(Allowed::default());
    define_global_id(&mut fragment);
    module.commit(&mut fragment)?;
    define_kernel(&mut fragment);
    module.commit(&mut fragment)?;
    module.finish(output)
}

fn define_global_id(f: &mut Fragment) {
    let (variable, size3) = (f.symbol(GLOBAL_ID), declare_size3_type(f));
    let pointer = declare_pointer_type(f, StorageClass::Input, size3);
    f.inst(Section::Globals, Op::Variable, |o| {
        o.id(pointer).id(variable).word(StorageClass::Input as u32);
    });
    f.inst(Section::Decorations, Op::Decorate, |o| {
        o.id(variable).word(Decoration::BuiltIn as u32).word(BuiltIn::GlobalInvocationId as u32);
    });
}

fn define_kernel(f: &mut Fragment) {
    let void = f.declare(Op::TypeVoid, None, |_| {});
    let float = f.declare(Op::TypeFloat, None, |o| {
        o.word(32);
    });
    let (size, size3, pointer) =
        (declare_size_type(f), declare_size3_type(f), declare_pointer_type(f, StorageClass::CrossWorkgroup, float));
    let signature = f.declare(Op::TypeFunction, None, |o| {
        o.id(void).id(pointer);
    });
    let two = f.declare(Op::Constant, Some(float), |o| {
        o.word(2f32.to_bits());
    });
    let (kernel, block, index, global_id) = (f.id(), f.id(), f.id(), f.symbol(GLOBAL_ID));

    f.inst(Section::EntryPoints, Op::EntryPoint, |o| {
        o.word(ExecutionModel::Kernel as u32).id(kernel).string("twice").id(global_id);
    });
    f.inst(Section::Code, Op::Function, |o| {
        o.id(void).id(kernel).word(FunctionControl::NONE.bits()).id(signature);
    });
    let data = f.value(Op::FunctionParameter, pointer, &[]);
    f.inst(Section::Code, Op::Label, |o| {
        o.id(block);
    });
    let indexes = f.value(Op::Load, size3, &[global_id]);
    f.inst(Section::Code, Op::CompositeExtract, |o| {
        o.id(size).id(index).id(indexes).word(0);
    });
    let element = f.value(Op::InBoundsPtrAccessChain, pointer, &[data, index]);
    let old = f.value(Op::Load, float, &[element]);
    let new = f.value(Op::FMul, float, &[old, two]);
    f.inst(Section::Code, Op::Store, |o| {
        o.id(element).id(new);
    });
    f.inst(Section::Code, Op::Return, |_| {});
    f.inst(Section::Code, Op::FunctionEnd, |_| {});
}

fn declare_size_type(f: &mut Fragment) -> Id {
    f.declare(Op::TypeInt, None, |o| {
        o.word(64).word(0);
    })
}

fn declare_size3_type(f: &mut Fragment) -> Id {
    let size = declare_size_type(f);
    f.declare(Op::TypeVector, None, |o| {
        o.id(size).word(3);
    })
}

fn declare_pointer_type(f: &mut Fragment, class: StorageClass, pointee: Id) -> Id {
    f.declare(Op::TypePointer, None, |o| {
        o.word(class as u32).id(pointee);
    })
}
