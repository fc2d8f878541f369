//! Several programs as one set of modules. Work-item N of the kernel `test(out, in)` runs program N on its own part of
//! the two buffers, so a trap ends one program only.

use std::collections::BTreeSet;
use std::ops::Range;

use super::control::LOOP_HINTS;
use super::types::join_with_commas;
use super::{Addressing, INPUT_COUNT, MODULE_COUNT, Program};

const HEADER: &str = "target datalayout = \"e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-\
                      v1024:1024-n8:16:32:64-G1\"\ntarget triple = \"spir64-unknown-unknown\"\n\n";

/// The modules of a batch, as LLVM 22 text.
#[derive(Clone)]
pub struct Sources {
    /// The inputs, in link order. The first has the kernel.
    pub inputs: Vec<String>,
    /// The libraries, in link order.
    pub libraries: Vec<String>,
    /// The translator's options.
    pub flags: Vec<&'static str>,
}

/// Programs that are translated and run together, which amortizes the start-up time of the tools.
pub struct Batch<'a>(pub &'a [Program]);

impl Batch<'_> {
    /// Formats the modules that are not empty.
    pub fn format_sources(&self) -> Sources {
        let format_modules = |indices: Range<usize>| indices.filter_map(|index| self.format_module(index)).collect();
        let is_flat = self.0.iter().any(|program| program.addressing == Addressing::Flat);
        Sources {
            inputs: format_modules(0..INPUT_COUNT),
            libraries: format_modules(INPUT_COUNT..MODULE_COUNT),
            flags: is_flat.then_some("--generic-pointers").into_iter().collect(),
        }
    }

    fn format_module(&self, index: usize) -> Option<String> {
        let parts = || self.0.iter().map(|program| &program.modules[index]);
        let mut text: String = parts().map(|part| part.definitions.as_str()).collect();
        if index == 0 {
            text += &self.format_kernel();
        }
        if text.is_empty() {
            return None;
        }
        let used: Vec<_> = parts().flat_map(|part| &part.used).collect();
        if !used.is_empty() {
            let (count, used) = (used.len(), join_with_commas(&used));
            text += &format!("@llvm.used = appending global [{count} x ptr] [{used}], section \"llvm.metadata\"\n");
        }
        // An empty list must be accepted too.
        let constructors: Vec<_> = parts().flat_map(|part| &part.constructors).collect();
        let (count, constructors) = (constructors.len(), join_with_commas(constructors));
        text += &format!("@llvm.global_ctors = appending global [{count} x {{ i32, ptr, ptr }}] [{constructors}]\n");
        let declarations: BTreeSet<_> = parts().flat_map(|part| &part.declarations).collect();
        text.extend(declarations.iter().map(|declaration| format!("{declaration}\n")));
        for (index, hint) in LOOP_HINTS.iter().enumerate() {
            text += &format!("!{index} = distinct !{{!{index}, {hint}}}\n");
        }
        Some(format!("{HEADER}{text}"))
    }

    fn format_kernel(&self) -> String {
        let (mut cases, mut blocks, mut output, mut input) = (String::new(), String::new(), 0, 0);
        for (index, program) in self.0.iter().enumerate() {
            let name = &program.name;
            cases += &format!(" i64 {index}, label %{name}");
            blocks += &format!("{name}:\n");
            let arguments = [("out", output), ("in", input)].map(|(buffer, offset)| {
                let part = format!("%{name}.{buffer}");
                blocks += &format!("  {part} = getelementptr inbounds i8, ptr addrspace(1) %{buffer}, i64 {offset}\n");
                if program.addressing != Addressing::Flat {
                    return format!("ptr addrspace(1) {part}");
                }
                blocks += &format!("  {part}.flat = addrspacecast ptr addrspace(1) {part} to ptr\n");
                format!("ptr {part}.flat")
            });
            blocks += &format!("  call spir_func void @{name}({})\n  br label %exit\n", join_with_commas(arguments));
            output += program.output_size();
            input += program.input.len();
        }
        format!(
            "declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  switch i64 %id, label %exit [{cases} ]
{blocks}exit:
  ret void
}}
"
        )
    }

    /// The contents of `in`.
    pub fn input(&self) -> Vec<u8> {
        self.0.iter().flat_map(|program| &program.input).copied().collect()
    }

    /// The bytes in `out`, which starts as zeros.
    pub fn output_size(&self) -> usize {
        self.0.iter().map(Program::output_size).sum()
    }
}
