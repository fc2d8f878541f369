//! Entry points, and their description for the report.

use crate::host_interface::describe_number;
use crate::opencl::execution_modes::Contraction;
use crate::select::globals::GlobalEmitter;
use crate::select::types::signatures::Param;
use spirant_emit::Section;
use spirant_emit::signature::{self, Argument, Kernel, ValueType};
use spirant_emit::spirv::{ExecutionMode, ExecutionModel, Op, StorageClass};
use spirant_ir::{AttachmentKind, Compound, Result, bail, print};
use spirant_link::{Role, Symbol};

/// An entry point of the output.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// The function that `OpEntryPoint` names: `function`, or a wrapper that calls it.
    pub symbol: Symbol,
    /// The kernel, or the first constructor or destructor.
    pub function: Symbol,
    /// Why it is an entry point.
    pub role: Role,
    /// Whether it runs several constructors or destructors, or one that is both, and so needs a name of its own.
    pub is_structor_list: bool,
}

impl<'s, 'm> GlobalEmitter<'s, 'm> {
    /// Declares the entry point for the current function.
    pub fn emit_entry_point(
        &mut self,
        entry: &EntryPoint,
        name: &str,
        interface: &[Symbol],
        forbids_contraction: bool,
    ) {
        let id = self.out.symbol(entry.symbol.0);
        let interface: Vec<_> = interface.iter().map(|variable| self.out.symbol(variable.0)).collect();
        self.out.inst(Section::EntryPoints, Op::EntryPoint, |o| {
            o.word(ExecutionModel::Kernel as u32).id(id).string(name).ids(&interface);
        });
        if forbids_contraction {
            self.emit_execution_mode(id, &[ExecutionMode::ContractionOff as u32]);
        }
    }

    /// Returns the name by which a host launches the current function.
    pub fn get_kernel_name(&self) -> Result<String> {
        let Ok(name) = String::from_utf8(self.session.output_name(self.symbol).to_vec()) else {
            bail!(Unsupported, "kernel name {}: expected UTF-8", self.session.name(self.symbol).escape_ascii());
        };
        Ok(if name.is_empty() { self.module.display_name(self.global).into_owned() } else { name })
    }

    /// Emits the execution modes of an entry point, and describes it.
    pub fn describe_entry_point(&mut self, entry: &EntryPoint) -> Result<(Kernel, Contraction)> {
        let name = self.get_kernel_name()?;
        let name = match entry.role {
            Role::Constructor if entry.is_structor_list => signature::CONSTRUCTORS_ENTRY_POINT.into(),
            Role::Destructor if entry.is_structor_list => signature::DESTRUCTORS_ENTRY_POINT.into(),
            _ => name,
        };
        let signature = self.declare_function_signature(entry.symbol)?;
        let id = self.out.symbol(entry.symbol.0);
        let (contraction, local_size) = self.emit_execution_modes(id, entry.role)?;
        self.emit_argument_types(&name)?;
        let params = self.get_params(&signature).to_vec();
        let mut kernel = Kernel::new(name, self.describe_arguments(&params)?);
        kernel.required_work_group_size = local_size;
        self.add_launch_requirements(&mut kernel)?;
        // Neither requirement has an execution mode.
        if kernel.requires_linear_sub_groups || kernel.max_work_group_size.is_some() {
            let text = format!("{}{}.{}", signature::ATTRIBUTES_STRING_PREFIX, kernel.format_attributes(), kernel.name);
            let id = self.out.id();
            self.out.inst(Section::Sources, Op::String, |o| _ = o.id(id).string(&text));
        }
        Ok((kernel, contraction))
    }

    /// Adds the subgroup and work-group size requirements of the current function to `kernel`.
    pub fn add_launch_requirements(&mut self, kernel: &mut Kernel) -> Result<()> {
        let modes = self.collect_execution_modes(Role::Kernel)?;
        let mode = modes.iter().find(|mode| mode.words[0] == ExecutionMode::SubgroupSize as u32);
        kernel.required_sub_group_size = mode.and_then(|mode| mode.words.get(1).copied());
        kernel.requires_linear_sub_groups = self.session.uses_warps(self.symbol);
        kernel.max_work_group_size = self.session.get_max_work_group_size(self.symbol)?;
        Ok(())
    }

    fn classify_parameter(&self, param: &Param) -> signature::Param {
        use signature::Param::{Buffer, Image, Local, Sampler, Unsupported, Value};
        let describe_bytes = |ty| ValueType::Aggregate(self.pool.alloc_size(ty) as usize);
        match (param.pointer, self.pool.compound(param.ty)) {
            (Some((_, pointee)), _) if param.by_value => Value(describe_bytes(pointee)),
            (Some((StorageClass::Workgroup, _)), _) => Local,
            (Some((_, pointee)), _) => Buffer(describe_number(pointee)),
            (None, Some(Compound::Target { name, ints, .. })) => match (name, ints) {
                // Dim, depth, arrayed and multisampled.
                (b"spirv.Image" | b"spirv.SignedImage", [_, _, _, 0, ..]) => Image,
                (b"spirv.Sampler", _) => Sampler,
                _ => Unsupported,
            },
            (None, _) => Value(describe_number(param.ty).map_or_else(|| describe_bytes(param.ty), ValueType::Number)),
        }
    }

    fn describe_arguments(&mut self, params: &[Param]) -> Result<Vec<Argument>> {
        let kernel = self.symbol;
        let type_names = self.read_kernel_strings(kernel, AttachmentKind::ArgType)?;
        let names = self.read_argument_names(params.len())?;
        let declared = self.get_function_type(kernel)?;
        let declared = self.pool.signature(declared).map_or(&[][..], |signature| signature.1);
        let describe_argument = |(index, (name, param)): (usize, (String, &Param))| {
            let type_name = match type_names.get(index) {
                Some(name) => String::from_utf8_lossy(name).into_owned(),
                None => print::ty(self.pool, declared.get(index).copied().unwrap_or(param.ty)).to_string(),
            };
            let is_constant_memory = matches!(param.pointer, Some((StorageClass::UniformConstant, _)));
            Argument::new(name, type_name, self.classify_parameter(param), is_constant_memory)
        };
        Ok(names.into_iter().zip(params).enumerate().map(describe_argument).collect())
    }
}
