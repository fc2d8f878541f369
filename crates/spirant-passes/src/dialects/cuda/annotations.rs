//! Converts `!nvvm.annotations` to the calling convention and the attributes that replaced it in LLVM 20 and 21.

use bumpalo::Bump;
use indexmap::IndexMap;
use spirant_ir::{CallingConv, GlobalId, GlobalKind, Input, Md, Result, bail};

/// The attribute that holds a kernel's required block size, as `x[,y[,z]]`.
pub(super) const REQUIRED_SIZE_ATTRIBUTE: &str = "nvvm.reqntid";
/// The attribute that holds the extents whose product is a kernel's largest block size.
pub(super) const MAX_SIZE_ATTRIBUTE: &str = "nvvm.maxntid";

#[derive(Default)]
struct Annotations {
    kernels: Vec<GlobalId>,
    /// By function and attribute.
    sizes: IndexMap<(GlobalId, &'static str), [u64; 3]>,
}

pub(super) fn apply_annotations(input: &mut dyn Input) -> Result<()> {
    let Annotations { kernels, sizes } = read_annotations(input)?;
    let module = input.module_mut();
    for kernel in kernels {
        if let GlobalKind::Function(function) = &mut module.globals[kernel.index()].kind {
            function.conv = CallingConv::Kernel;
        }
    }
    for ((kernel, key), [x, y, z]) in sizes {
        let mut attributes = module.attributes_of(kernel).clone();
        let value = format!("{x},{y},{z}");
        attributes.strings.push((module.add_string(key.as_bytes())?, module.add_string(value.as_bytes())?));
        module.attributes.push(attributes);
        module.globals[kernel.index()].attributes = module.attributes.len() as u32;
    }
    Ok(())
}

fn read_annotations(input: &dyn Input) -> Result<Annotations> {
    let (module, mut reader, mut arena) = (input.module(), input.create_reader(), Bump::new());
    let mut annotations = Annotations::default();
    for &node in module.get_named_metadata("nvvm.annotations").unwrap_or_default() {
        arena.reset();
        let &[Md::Global(global), ref pairs @ ..] = reader.read_node(node, &arena)?.operands else { continue };
        for pair in pairs.as_chunks().0 {
            let &[Md::String(key), Md::Bits(_, value)] = pair else { continue };
            match key {
                b"kernel" if value == 1 => annotations.kernels.push(global),
                b"managed" if value == 1 => {
                    bail!(Unsupported, "variable @{}: `__managed__` is unsupported", module.display_name(global))
                }
                [stem @ .., axis @ b'x'..=b'z'] if stem == b"reqntid" || stem == b"maxntid" => {
                    let attribute = if stem == b"reqntid" { REQUIRED_SIZE_ATTRIBUTE } else { MAX_SIZE_ATTRIBUTE };
                    annotations.sizes.entry((global, attribute)).or_insert([1; 3])[usize::from(axis - b'x')] = value;
                }
                // The rest are hints for NVIDIA's back end, or concern operations that are rejected where used.
                _ => {}
            }
        }
    }
    Ok(annotations)
}
