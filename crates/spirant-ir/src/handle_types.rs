//! Images, samplers, events and the like in IR with typed pointers.
//!
//! There each is a pointer to an opaque struct of a known name. Both readers give such a pointer the target extension
//! type that clang 17 and later use for it, and erase every other pointee.

use crate::{Compound, Pool, Result, Ty};

/// `opencl.NAME_t`, and the target type with its integer parameters. Images are not listed.
const OPENCL_HANDLE_TYPES: [(&str, &str, &[u32]); 20] = [
    ("sampler", "spirv.Sampler", &[]),
    ("event", "spirv.Event", &[]),
    ("clk_event", "spirv.DeviceEvent", &[]),
    ("queue", "spirv.Queue", &[]),
    ("reserve_id", "spirv.ReserveId", &[]),
    ("pipe", "spirv.Pipe", &[0]),
    ("pipe_ro", "spirv.Pipe", &[0]),
    ("pipe_wo", "spirv.Pipe", &[1]),
    ("intel_sub_group_avc_mce_payload", "spirv.AvcMcePayloadINTEL", &[]),
    ("intel_sub_group_avc_ime_payload", "spirv.AvcImePayloadINTEL", &[]),
    ("intel_sub_group_avc_ref_payload", "spirv.AvcRefPayloadINTEL", &[]),
    ("intel_sub_group_avc_sic_payload", "spirv.AvcSicPayloadINTEL", &[]),
    ("intel_sub_group_avc_mce_result", "spirv.AvcMceResultINTEL", &[]),
    ("intel_sub_group_avc_ime_result", "spirv.AvcImeResultINTEL", &[]),
    ("intel_sub_group_avc_ref_result", "spirv.AvcRefResultINTEL", &[]),
    ("intel_sub_group_avc_sic_result", "spirv.AvcSicResultINTEL", &[]),
    (
        "intel_sub_group_avc_ime_result_single_reference_streamout",
        "spirv.AvcImeResultSingleReferenceStreamoutINTEL",
        &[],
    ),
    ("intel_sub_group_avc_ime_result_dual_reference_streamout", "spirv.AvcImeResultDualReferenceStreamoutINTEL", &[]),
    ("intel_sub_group_avc_ime_single_reference_streamin", "spirv.AvcImeSingleReferenceStreaminINTEL", &[]),
    ("intel_sub_group_avc_ime_dual_reference_streamin", "spirv.AvcImeDualReferenceStreaminINTEL", &[]),
];

impl Pool<'_> {
    /// The type that a typed pointer to `pointee` is read as.
    pub fn intern_typed_pointer(&mut self, pointee: Ty, space: u64) -> Result<Ty> {
        let handle = match self.compound(pointee) {
            Some(Compound::Opaque { name }) => str::from_utf8(name).ok().and_then(HandleType::from_struct_name),
            _ => None,
        };
        handle.map_or_else(|| Ty::checked_ptr(space), |handle| handle.intern(self))
    }

    /// The target type for a pointer to the opaque struct with this name, if that is a handle.
    pub fn intern_handle_type(&mut self, name: &str) -> Result<Option<Ty>> {
        HandleType::from_struct_name(name).map(|handle| handle.intern(self)).transpose()
    }
}

/// `target("name", element, ints...)`
#[derive(Debug, PartialEq)]
struct HandleType {
    name: String,
    element: Option<Ty>,
    ints: Vec<u32>,
}

impl HandleType {
    fn intern(self, pool: &mut Pool) -> Result<Ty> {
        pool.intern(Compound::Target { name: self.name.as_bytes(), types: self.element.as_slice(), ints: &self.ints })
    }

    fn from_struct_name(name: &str) -> Option<Self> {
        // What follows the parts that are used is a suffix that LLVM added to make the name unique.
        let mut parts = name.split('.');
        match (parts.next()?, parts.next()?) {
            ("opencl", name) => Self::from_opencl_name(name.strip_suffix("_t")?),
            ("spirv", name) => Self::from_spirv_name(name, parts.next().and_then(|part| part.strip_prefix('_'))),
            _ => None,
        }
    }

    fn from_opencl_name(name: &str) -> Option<Self> {
        if let Some(image) = name.strip_prefix("image") {
            return Self::from_image_name(image);
        }
        let &(_, name, ints) = OPENCL_HANDLE_TYPES.iter().find(|row| row.0 == name)?;
        Some(Self { name: name.into(), element: None, ints: ints.into() })
    }

    /// From words such as `2d_array_depth_ro`. The integers are the operands of `OpTypeImage`.
    fn from_image_name(words: &str) -> Option<Self> {
        let [mut dim, mut depth, mut arrayed, mut multisampled, mut access] = [0; 5];
        for word in words.split('_') {
            match word {
                "1d" | "ro" => {}
                "2d" => dim = 1,
                "3d" => dim = 2,
                "buffer" => dim = 5,
                "depth" => depth = 1,
                "array" => arrayed = 1,
                "msaa" => multisampled = 1,
                "wo" => access = 1,
                "rw" => access = 2,
                _ => return None,
            }
        }
        let ints = vec![dim, depth, arrayed, multisampled, 0, 0, access];
        Some(Self { name: "spirv.Image".into(), element: Some(Ty::VOID), ints })
    }

    /// From `spirv.Image._void_1_0_0_0_0_0_0`, `spirv.Pipe._0` or `spirv.Event`.
    fn from_spirv_name(name: &str, parameters: Option<&str>) -> Option<Self> {
        let mut words = parameters.into_iter().flat_map(|text| text.split('_')).peekable();
        let element = words.peek().copied().and_then(parse_scalar_name).inspect(|_| _ = words.next());
        let ints = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        Some(Self { name: format!("spirv.{name}"), element, ints })
    }
}

fn parse_scalar_name(name: &str) -> Option<Ty> {
    Some(match name {
        "void" => Ty::VOID,
        "char" | "uchar" => Ty::I8,
        "short" | "ushort" => Ty::I16,
        "int" | "uint" => Ty::I32,
        "long" | "ulong" => Ty::I64,
        "half" => Ty::HALF,
        "bfloat16" => Ty::BFLOAT,
        "float" => Ty::FLOAT,
        "double" => Ty::DOUBLE,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_the_types_that_newer_clang_uses() {
        let handle =
            |name: &str, element, ints: &[u32]| Some(HandleType { name: name.into(), element, ints: ints.into() });
        let image = |ints| handle("spirv.Image", Some(Ty::VOID), ints);
        assert_eq!(HandleType::from_struct_name("opencl.image2d_array_msaa_depth_rw_t"), image(&[1, 1, 1, 1, 0, 0, 2]));
        assert_eq!(HandleType::from_struct_name("opencl.image1d_buffer_wo_t.12"), image(&[5, 0, 0, 0, 0, 0, 1]));
        assert_eq!(HandleType::from_struct_name("spirv.Image._void_2_0_0_0_0_0_0"), image(&[2, 0, 0, 0, 0, 0, 0]));
        assert_eq!(HandleType::from_struct_name("opencl.pipe_wo_t"), handle("spirv.Pipe", None, &[1]));
        assert_eq!(HandleType::from_struct_name("spirv.Pipe._1.3"), handle("spirv.Pipe", None, &[1]));
        assert_eq!(HandleType::from_struct_name("spirv.Event.3"), handle("spirv.Event", None, &[]));
        assert_eq!(HandleType::from_struct_name("opencl.block"), None);
        assert_eq!(HandleType::from_struct_name("struct.image2d_t"), None);
    }
}
