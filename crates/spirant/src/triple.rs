//! Target triples, and the checks that a module's triple and data layout suit the target.

use crate::Version;
use spirant_ir::{Module, Result, bail};

const TRIPLE_HINT: &str = "if the IR is device code, use Options::triple = spirv64 or Options::triple = spirv32, \
    or name its kernels with Options::kernels";

/// The properties of a target triple.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triple {
    pub pointer_bits: u32,
    /// As in `spirv64v1.4`.
    pub max_version: Option<Version>,
}

impl Triple {
    pub fn parse(triple: &str) -> Result<Self> {
        Self::parse_with_default(triple, None)
    }

    /// `bare_pointer_bits` is the pointer width of the architecture `spirv`, which is otherwise rejected.
    fn parse_with_default(triple: &str, bare_pointer_bits: Option<u32>) -> Result<Self> {
        let mut parts = triple.split('-');
        let architecture = parts.next().unwrap_or_default();
        let (architecture, version) = match architecture.rsplit_once("1.") {
            Some((prefix, minor)) if prefix.ends_with('v') => {
                (if prefix == "spirv" { prefix } else { &prefix[..prefix.len() - 1] }, Some(format!("1.{minor}")))
            }
            _ => (architecture, None),
        };
        let pointer_bits = match (architecture, bare_pointer_bits) {
            ("spir" | "spirv32", _) => 32,
            ("spir64" | "spirv64" | "spir64_x86_64" | "spir64_gen", _) => 64,
            ("spirv", Some(bits)) => bits,
            _ if triple.is_empty() => bail!(Target, "the module has no target triple; {TRIPLE_HINT}"),
            _ => bail!(Target, "triple `{triple}`: expected spir, spir64, spirv32 or spirv64; {TRIPLE_HINT}"),
        };
        if let Some(system) = parts.find(|part| part.starts_with("vulkan") || *part == "amdhsa") {
            bail!(Target, "triple `{triple}`: expected kernel IR, found IR for `{system}`");
        }
        let Ok(max_version) = version.map(|version| version.parse()).transpose() else {
            bail!(Target, "triple `{triple}`: expected a SPIR-V version from 1.0 to {}", Version::LATEST);
        };
        Ok(Self { pointer_bits, max_version })
    }

    /// Returns the triple of a module. If its data layout has another pointer width, that one is used, because every
    /// offset in the IR was computed with it. `allows_host` also accepts any other target that has 64-bit pointers.
    pub fn from_module(module: &Module, allows_host: bool) -> Result<Self> {
        // A GPU has its own meaning for each address space.
        let is_host = !["spir", "nvptx", "amdgcn", "r600", "dxil"].iter().any(|it| module.triple.starts_with(it));
        if allows_host && is_host || module.triple.starts_with("nvptx64") {
            return Ok(Self { pointer_bits: 64, max_version: None });
        }
        let is_empty = module.triple.is_empty() && module.globals.is_empty();
        // Without a kernel, the architecture `spirv` means a logical shader module.
        let bare_pointer_bits = module.globals.iter().any(|global| global.is_kernel()).then_some(64);
        let declared = Self::parse_with_default(if is_empty { "spirv64" } else { &module.triple }, bare_pointer_bits)?;
        Ok(match module.pool.layout().pointer_bits(0) {
            pointer_bits @ (32 | 64) => Self { pointer_bits, ..declared },
            _ => declared,
        })
    }

    /// Checks that a module can be translated for this triple.
    pub fn check_module(self, module: &Module) -> Result<()> {
        let layout = module.pool.layout();
        if layout.big_endian {
            bail!(Target, "data layout: expected little-endian, found big-endian");
        }
        if module.has_assembly {
            bail!(Unsupported, "`module asm` has no SPIR-V equivalent");
        }
        match (0..=4).find(|&space| layout.pointer_bits(space) != self.pointer_bits) {
            Some(space) => {
                let (expected, actual) = (self.pointer_bits, layout.pointer_bits(space));
                bail!(
                    Target,
                    "data layout, address space {space}: expected {expected}-bit pointers, found {actual}-bit pointers"
                )
            }
            None => Ok(()),
        }
    }
}
