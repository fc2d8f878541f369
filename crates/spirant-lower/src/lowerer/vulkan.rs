//! The steps that finish a Vulkan module.

use super::Lowerer;
use crate::vulkan::globals::ModuleLayout;
use crate::vulkan::interface::{Interface, KernelLayout};
use crate::{Batch, Symbol};
use spirant_emit::signature::Kernel;
use spirant_ir::Result;
use spirant_link::Role;
use spirant_passes::vulkan::SpecConstant;

/// The current symbol for a step that concerns the whole module. A program with a kernel has this one.
const ANY_SYMBOL: Symbol = Symbol(0);

impl Lowerer<'_, '_> {
    /// Describes a kernel and the locations of its arguments.
    pub fn describe_vulkan_kernel(
        &mut self,
        kernel: Symbol,
        role: Role,
        batch: &mut Batch,
    ) -> Result<(Kernel, KernelLayout)> {
        self.run_global_emitter(kernel, batch, |emitter| emitter.describe_vulkan_kernel(role))
    }

    /// Emits what every Vulkan module has.
    pub fn emit_vulkan_prologue(&mut self, layout: &mut ModuleLayout, batch: &mut Batch) -> Result<()> {
        self.run_global_emitter(ANY_SYMBOL, batch, |emitter| emitter.emit_vulkan_prologue(layout))
    }

    /// Defines a variable or a constant that functions refer to.
    pub fn emit_vulkan_symbol(&mut self, symbol: Symbol, layout: &mut ModuleLayout, batch: &mut Batch) -> Result<()> {
        self.run_global_emitter(symbol, batch, |emitter| emitter.emit_vulkan_symbol(layout))
    }

    /// Emits the reflection that applies to all kernels, once every symbol is defined. Returns that part of the interface.
    pub fn reflect_vulkan_module(&mut self, layout: &mut ModuleLayout, batch: &mut Batch) -> Result<Interface> {
        let interface = Interface {
            data_buffer: layout.take_data_buffer(self.session),
            printf_formats: std::mem::take(&mut layout.printf_formats),
            optional_bindings: std::mem::take(&mut layout.optional_bindings).into_iter().collect(),
            ..Interface::default()
        };
        if !interface.optional_bindings.is_empty() {
            self.session.lock_host_interface().device_features.insert("descriptorBindingPartiallyBound");
        }
        let uses_work_dim = layout.spec_constants.contains(&SpecConstant::WorkDim);
        self.run_global_emitter(ANY_SYMBOL, batch, |emitter| {
            emitter.reflect_module(uses_work_dim, &interface);
            Ok(())
        })?;
        Ok(interface)
    }

    /// Declares and describes the entry point `function` of `kernel`, which uses `variables`.
    pub fn emit_vulkan_entry_point(
        &mut self,
        function: Symbol,
        kernel: &Kernel,
        layout: &KernelLayout,
        variables: &[Symbol],
        batch: &mut Batch,
    ) -> Result<()> {
        self.run_global_emitter(function, batch, |emitter| {
            emitter.emit_vulkan_entry_point(function, &kernel.name, variables);
            emitter.reflect_kernel(function, kernel, layout);
            Ok(())
        })
    }
}
