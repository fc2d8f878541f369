//! Builds compute pipelines from a module, and launches them with the interface that its reflection describes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::CString;
use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ash::prelude::VkResult;
use ash::vk;
use spirant_emit::signature::{CONSTRUCTORS_ENTRY_POINT, DESTRUCTORS_ENTRY_POINT};

use super::arguments::Parameters;
use super::buffer::Allocation;
use super::local_memory::LocalMemory;
use super::printf::print_records;
use super::work_groups::{choose_sub_group_size, divide_range};
use super::{Arg, Buffer, Context, VulkanResultExt};
use crate::error::{Error, Result, ensure};
use crate::memory::check_local_memory_size;
use crate::module::reflection::{DataReflection, Location, Reflection, UNIFORM_BINDING};
use crate::{Module, Range};

/// The size of the `printf` buffer. Every device can bind 128 MiB.
const PRINTF_BUFFER_BYTES: usize = 64 << 20;
const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// A kernel's index, and the `SpecId` and value of each constant that a launch sets.
type PipelineKey = (usize, Vec<[u32; 2]>);

/// A module on a device, with its program-scope variables. Several threads may launch its kernels.
#[derive(Debug)]
pub struct Program<'a> {
    context: &'a Context,
    reflection: Reflection,
    local_memory: LocalMemory,
    /// The module-scope variables, and their aligned address in that buffer.
    data: Option<(Buffer<'a>, u64)>,
    printf_buffer: Option<Buffer<'a>>,
    shader: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    descriptor_pool: vk::DescriptorPool,
    /// The lock is held throughout a launch, because all launches share the descriptor pool and the `printf` buffer.
    pipelines: Mutex<HashMap<PipelineKey, vk::Pipeline>>,
    /// Whether its constructors have run, so that dropping it runs its destructors.
    is_constructed: bool,
}

impl Context {
    /// Loads a SPIR-V binary.
    pub fn program(&self, spirv: &[u8]) -> Result<Program<'_>> {
        self.program_from_module(&Module::parse(spirv)?)
    }

    /// Loads a module, initializes its program-scope variables, and runs its global constructors.
    pub fn program_from_module(&self, module: &Module) -> Result<Program<'_>> {
        let Some(reflection) = module.declarations.reflection.clone() else {
            return Err(Error::unsupported(&self.device().name, "a module that was translated for OpenCL"));
        };
        self.check_requirements(module, &reflection)?;
        let uses_printf = reflection.kernels.iter().any(|kernel| kernel.uses_printf);
        let mut program = Program {
            context: self,
            data: reflection.data.as_ref().map(|data| self.upload_data(data, &reflection.relocations)).transpose()?,
            printf_buffer: uses_printf.then(|| self.allocate_buffer(PRINTF_BUFFER_BYTES)).transpose()?,
            reflection,
            local_memory: LocalMemory::from_binary(module.binary()?),
            shader: vk::ShaderModule::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            layout: vk::PipelineLayout::null(),
            descriptor_pool: vk::DescriptorPool::null(),
            pipelines: Mutex::default(),
            is_constructed: false,
        };
        program.create_objects(module.binary()?.words()).map_vulkan_error("load the module")?;
        program.run_if_present(CONSTRUCTORS_ENTRY_POINT)?;
        program.is_constructed = true;
        Ok(program)
    }

    fn check_requirements(&self, module: &Module, reflection: &Reflection) -> Result<()> {
        let (device, (major, minor)) = (self.device(), module.version());
        let missing = if (major, minor) > device.max_spirv_version() {
            format!("SPIR-V {major}.{minor}")
        } else if let Some(name) = reflection.features.iter().find(|name| !device.features.supports(name)) {
            name.clone()
        } else if reflection.push_constant_bytes > device.limits.max_push_constants_size {
            format!("{} bytes of push constants", reflection.push_constant_bytes)
        } else {
            return Ok(());
        };
        Err(Error::unsupported(&device.name, missing))
    }

    fn upload_data(&self, data: &DataReflection, relocations: &[(u32, u32)]) -> Result<(Buffer<'_>, u64)> {
        let buffer = self.allocate_buffer(data.size as usize + data.alignment as usize)?;
        let mut bytes = bytemuck::try_zeroed_vec(buffer.size()).or(Err(Error::OutOfMemory { size: buffer.size() }))?;
        let base = buffer.address().next_multiple_of(data.alignment.into());
        let image = &mut bytes[(base - buffer.address()) as usize..][..data.size as usize];
        for (offset, chunk) in &data.chunks {
            let target = image.get_mut(*offset as usize..).and_then(|rest| rest.get_mut(..chunk.len()));
            target.ok_or(Error::InvalidModule("a chunk is outside the data"))?.copy_from_slice(chunk);
        }
        for &(object_offset, pointer_offset) in relocations {
            let pointer = image.get_mut(pointer_offset as usize..).and_then(<[u8]>::first_chunk_mut);
            *pointer.ok_or(Error::InvalidModule("a relocation is outside the data"))? =
                (base + u64::from(object_offset)).to_le_bytes();
        }
        buffer.write(&bytes).map(|()| (buffer, base))
    }
}

impl Program<'_> {
    fn create_objects(&mut self, words: &[u32]) -> VkResult<()> {
        let (api, mut bindings, mut flags) = (&self.context.raw, Vec::new(), Vec::new());
        // A pool cannot be empty.
        let mut sizes = vec![vk::DescriptorPoolSize { ty: vk::DescriptorType::UNIFORM_BUFFER, descriptor_count: 1 }];
        for (&binding, &(ty, is_optional)) in &self.reflection.bindings {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(ty);
            bindings.push(binding.descriptor_count(1).stage_flags(STAGE));
            flags.push(if is_optional { vk::DescriptorBindingFlags::PARTIALLY_BOUND } else { Default::default() });
            sizes.push(vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        }
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let ranges = [vk::PushConstantRange::default().stage_flags(STAGE).size(self.reflection.push_constant_bytes)];
        // SAFETY: the structures are valid, and `drop` destroys whichever objects were created.
        unsafe {
            self.shader = api.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            self.set_layout = api.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings).push_next(&mut flags),
                None,
            )?;
            let set_layouts = [self.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&ranges);
            self.layout = api.create_pipeline_layout(&info, None)?;
            self.descriptor_pool = api.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
        }
        Ok(())
    }

    /// Launches the kernel `name`, waits for it, and returns its time on the device.
    ///
    /// The global size must be a multiple of the work-group size. `printf` writes to standard output, as with OpenCL.
    pub fn run(&self, name: &str, range: &Range, args: &[Arg<'_>]) -> Result<Duration> {
        self.run_at_offset(name, range, [0; 3], args, &mut std::io::stdout())
    }

    /// Like [`Self::run`], with the global id of the first work-item. `printf` writes to `output`.
    pub fn run_at_offset(
        &self,
        name: &str,
        range: &Range,
        offset: [usize; 3],
        args: &[Arg<'_>],
        output: &mut dyn Write,
    ) -> Result<Duration> {
        let kernels = &self.reflection.kernels;
        let Some(index) = kernels.iter().position(|kernel| kernel.name == name) else {
            let known = kernels.iter().map(|kernel| kernel.name.clone()).collect();
            return Err(Error::NotFound { kind: "kernel", name: name.to_owned(), known });
        };
        let (device, kernel) = (self.context.device(), &kernels[index]);
        let mut parameters = Parameters::encode(self.context, kernel, self.reflection.push_constant_bytes, args)?;
        let (group_size, group_count) = divide_range(device, kernel, range)?;
        let sub_group_size = choose_sub_group_size(device, kernel, self.reflection.uses_subgroups, group_size)?;
        self.encode_global_offset(range, offset, &mut parameters)?;
        if let (Some((_, address)), Some(data)) = (&self.data, &self.reflection.data) {
            parameters.write_bytes(Location::PushConstant(data.address_offset), &address.to_le_bytes());
        }
        let Reflection { group_size_spec_ids, work_dim_spec_id, .. } = &self.reflection;
        parameters.constants.extend(group_size_spec_ids.iter().zip(group_size).map(|(&id, size)| [id, size]));
        parameters.constants.extend(work_dim_spec_id.map(|id| [id, range.global.len() as u32]));

        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let pipeline = match pipelines.entry((index, parameters.constants.clone())) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let local_bytes = self.local_memory.compute_size(name, &parameters.constants);
                check_local_memory_size(local_bytes, device.local_memory)?;
                let pipeline = self.create_pipeline(name, &parameters.constants, sub_group_size, group_size[0]);
                *entry.insert(pipeline.map_vulkan_error("build the kernel")?)
            }
        };
        let printf_buffer = self.printf_buffer.as_ref().filter(|_| kernel.uses_printf);
        printf_buffer.map_or(Ok(()), |buffer| buffer.write_prefix(&[0; 4]))?;
        let time = self.dispatch_groups(pipeline, &parameters, group_count).map_vulkan_error("run the kernel")?;
        printf_buffer.map_or(Ok(()), |buffer| self.print_output(buffer, output)).map(|()| time)
    }

    fn run_if_present(&self, name: &str) -> Result<()> {
        let is_present = self.reflection.kernels.iter().any(|kernel| kernel.name == name);
        if is_present { self.run(name, &Range::new(&[1]), &[]).map(drop) } else { Ok(()) }
    }

    fn encode_global_offset(&self, range: &Range, offset: [usize; 3], parameters: &mut Parameters) -> Result<()> {
        let mut words = [0; 3];
        for (dimension, (&start, &size)) in offset.iter().zip(&range.global).enumerate() {
            let max = (1 << 32) - size as u64;
            ensure!(start as u64 <= max, "global offset {dimension}: expected at most {max}, found {start}");
            words[dimension] = start as u32;
        }
        match self.reflection.global_offset {
            Some(location) => parameters.write_bytes(Location::PushConstant(location), bytemuck::cast_slice(&words)),
            None => ensure!(words == [0; 3], "global offset: expected 0 for this module, found {offset:?}"),
        }
        Ok(())
    }

    fn print_output(&self, buffer: &Buffer, output: &mut dyn Write) -> Result<()> {
        let (size, capacity) = (4 + 4 * u64::from(buffer.read_prefix::<u32>(4)?[0]), buffer.size());
        let bytes = buffer.read_prefix(size.min(capacity as u64) as usize)?;
        print_records(&bytes[4..], &self.reflection.printf_formats, output)?;
        output.flush().map_err(Error::Output)?;
        if size > capacity as u64 { Err(Error::PrintfOverflow { capacity, size }) } else { Ok(()) }
    }

    fn create_pipeline(
        &self,
        name: &str,
        constants: &[[u32; 2]],
        sub_group_size: Option<u32>,
        group_width: u32,
    ) -> VkResult<vk::Pipeline> {
        let create_entry = |(index, &[constant_id, _]): (u32, &[u32; 2])| vk::SpecializationMapEntry {
            constant_id,
            offset: 8 * index + 4,
            size: 4,
        };
        let entries: Vec<_> = (0u32..).zip(constants).map(create_entry).collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(constants));
        let name = CString::new(name).expect("a SPIR-V string has no null byte");
        let mut stage = vk::PipelineShaderStageCreateInfo::default().stage(STAGE).module(self.shader).name(&name);
        let (device, mut required) =
            (self.context.device(), vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default());
        if let Some(size) = sub_group_size {
            if device.features.size_control.compute_full_subgroups != vk::FALSE && group_width.is_multiple_of(size) {
                stage.flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
            }
            if device.sub_group_sizes != (size..=size) {
                required.required_subgroup_size = size;
                stage = stage.push_next(&mut required);
            }
        }
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage.specialization_info(&specialization))
            .layout(self.layout);
        // SAFETY: the structures are valid. The module is trusted, as native code is.
        let pipelines = unsafe { self.context.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        pipelines.map(|pipelines| pipelines[0]).map_err(|(_, status)| status)
    }

    fn write_descriptors(&self, set: vk::DescriptorSet, uniform_buffer: Option<&Allocation>, parameters: &Parameters) {
        let describe_write =
            |binding, ty| vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(ty);
        // SAFETY: no submission uses the set, and the layout has each binding with this type.
        let write_descriptor =
            |write: vk::WriteDescriptorSet| unsafe { self.context.raw.update_descriptor_sets(&[write], &[]) };
        let printf_buffer = self.printf_buffer.as_ref().map(|buffer| &buffer.allocation);
        for (binding, buffer) in [(UNIFORM_BINDING, uniform_buffer), (self.reflection.printf_binding, printf_buffer)] {
            if let (Some(buffer), Some(&(ty, _))) = (buffer, self.reflection.bindings.get(&binding)) {
                let info = [vk::DescriptorBufferInfo::default().buffer(buffer.raw).range(vk::WHOLE_SIZE)];
                write_descriptor(describe_write(binding, ty).buffer_info(&info));
            }
        }
        // The descriptor's type says which of the two views is read.
        for &(binding, ty, image) in &parameters.images {
            let info =
                [vk::DescriptorImageInfo::default().image_view(image.view).image_layout(vk::ImageLayout::GENERAL)];
            write_descriptor(describe_write(binding, ty).image_info(&info).texel_buffer_view(&[image.buffer_view]));
        }
    }

    /// The caller holds the lock on `pipelines`.
    fn dispatch_groups(
        &self,
        pipeline: vk::Pipeline,
        parameters: &Parameters,
        [x, y, z]: [u32; 3],
    ) -> VkResult<Duration> {
        let (api, point, uniforms) = (&self.context.raw, vk::PipelineBindPoint::COMPUTE, &parameters.uniforms);
        let create_uniforms =
            || Allocation::create_mapped(self.context, uniforms.len(), vk::BufferUsageFlags::UNIFORM_BUFFER, uniforms);
        let uniform_buffer = (!uniforms.is_empty()).then(create_uniforms).transpose()?;
        let mut sets = Vec::new();
        // SAFETY: no other launch uses the descriptor pool, and every object outlives the submission.
        unsafe {
            if !self.reflection.bindings.is_empty() {
                api.reset_descriptor_pool(self.descriptor_pool, vk::DescriptorPoolResetFlags::empty())?;
                let (layouts, info) = ([self.set_layout], vk::DescriptorSetAllocateInfo::default());
                sets =
                    api.allocate_descriptor_sets(&info.descriptor_pool(self.descriptor_pool).set_layouts(&layouts))?;
                self.write_descriptors(sets[0], uniform_buffer.as_ref().map(|(buffer, _)| buffer), parameters);
            }
            self.context.execute_commands(|commands| {
                api.cmd_bind_pipeline(commands, point, pipeline);
                if !sets.is_empty() {
                    api.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &sets, &[]);
                }
                api.cmd_push_constants(commands, self.layout, STAGE, 0, &parameters.push_constants);
                api.cmd_dispatch(commands, x, y, z);
            })
        }
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        if self.is_constructed {
            // A failure has no caller to report to.
            let _ = self.run_if_present(DESTRUCTORS_ENTRY_POINT);
        }
        let (api, pipelines) = (&self.context.raw, self.pipelines.get_mut().unwrap_or_else(PoisonError::into_inner));
        // SAFETY: no launch is pending. A null handle is ignored.
        unsafe {
            pipelines.values().for_each(|&pipeline| api.destroy_pipeline(pipeline, None));
            api.destroy_descriptor_pool(self.descriptor_pool, None);
            api.destroy_pipeline_layout(self.layout, None);
            api.destroy_descriptor_set_layout(self.set_layout, None);
            api.destroy_shader_module(self.shader, None);
        }
    }
}
