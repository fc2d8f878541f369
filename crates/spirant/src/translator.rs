//! The pipeline from end to end: index, link, lower and commit, finish.

use crate::committer::{Committer, Observer};
use crate::finish::Finisher;
use crate::input::{Indexed, add_file_name};
use crate::settings::build_settings;
use crate::settings_vulkan::MIN_VULKAN_VERSION;
use crate::triple::Triple;
use crate::{Input, Library, Options, Progress, Report, workers};
use spirant_emit::spirv::AddressingModel;
use spirant_emit::{Allowed, ModuleBuilder};
use spirant_ir::{MemoryBudget, ProgramFeatures, Result, bail};
use spirant_link::{Program, Roots};
use spirant_lower::{Batch, HostInterface, Lowerer, Scratch, Session, Settings, convert_fault};
use spirant_passes::Environment;
use std::cell::OnceCell;
use std::io::Write;
use std::time::Instant;

/// From this input weight, indexing the math library costs less than the restart that would find it to be required.
const MIN_EAGER_MATH_WEIGHT: usize = 8 << 10;

/// Translates any number of modules, one after another, in the same arenas and buffers.
pub struct Translator {
    /// The options of the next translation.
    pub options: Options,
    builder: ModuleBuilder,
    scratches: Vec<Scratch>,
    batches: Vec<Batch>,
    observer: Option<Observer>,
}

impl Default for Translator {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Translator {
    /// Creates a translator. Its buffers are allocated on first use.
    pub fn new(options: Options) -> Self {
        let builder = ModuleBuilder::new(Allowed::default(), AddressingModel::Physical64, 0);
        Self { options, builder, scratches: Vec::new(), batches: Vec::new(), observer: None }
    }

    /// Sets a callback for each committed batch of functions. It runs on any worker thread, on one at a time.
    pub fn on_progress(&mut self, observer: impl FnMut(Progress) + Send + 'static) {
        self.observer = Some(Box::new(observer));
    }

    /// Translates one input. Nothing is written until every function has been translated.
    pub fn translate(&mut self, input: Input, output: impl Write) -> Result<Report> {
        self.link([input], &[], output)
    }

    /// Links inputs by LLVM's rules, takes what they leave undefined from the first library that has it, and
    /// translates the result. Nothing is written until every function has been translated.
    pub fn link<'i>(
        &mut self,
        inputs: impl IntoIterator<Item = Input<'i>>,
        libraries: &[&Library],
        mut output: impl Write,
    ) -> Result<Report> {
        let start = Instant::now();
        let triple_override = self.options.triple.as_deref().map(Triple::parse).transpose()?;
        let mut budget = MemoryBudget::new(self.options.memory_limit, self.options.memory_scope);
        if budget.is_limited() {
            *self = Self { observer: self.observer.take(), ..Self::new(self.options.clone()) };
        }
        budget = budget.reserve(|| libraries.iter().map(|library| library.0.ir.heap_bytes()).sum())?;
        let index_input = |input: Input<'i>| {
            let indexed = input.index(triple_override.map(|triple| triple.pointer_bits), budget)?;
            budget = budget
                .reserve(|| indexed.ir.heap_bytes())
                .map_err(|error| add_file_name(error, indexed.name.as_deref()))?;
            Ok(indexed)
        };
        let mut inputs = inputs.into_iter().map(index_input).collect::<Result<Vec<_>>>()?;
        crate::kernels::mark_kernels(&mut inputs, &self.options.kernels)?;
        self.link_and_translate(&inputs, libraries, triple_override, budget, start, &mut output)
    }

    fn link_and_translate(
        &mut self,
        inputs: &[Indexed],
        libraries: &[&Library],
        triple_override: Option<Triple>,
        budget: MemoryBudget,
        start: Instant,
        output: &mut dyn Write,
    ) -> Result<Report> {
        let triple = find_common_triple(inputs, libraries, triple_override, !self.options.kernels.is_empty())?;
        let math_library = OnceCell::new();
        let mut program = Program::new(triple.pointer_bits);
        inputs.iter().try_for_each(|input| program.add_unit(&*input.ir, input.name.as_deref(), false))?;
        libraries.iter().try_for_each(|library| program.add_unit(&*library.0.ir, library.0.name.as_deref(), true))?;
        let mut settings = build_settings(&self.options, triple, budget)?;
        let budget = crate::budget::reserve_symbol_tables(&program, budget)?;
        spirant_link::resolve_symbols(&mut program, spirant_passes::builtins::is_builtin_name)?;
        let mut roots = Roots::find(&program, &[&self.options.entries[..], &self.options.kernels].concat())?;
        if settings.environment == Environment::Vulkan {
            if roots.kernels.is_empty() {
                bail!(Unsupported, "Vulkan target: expected at least one kernel, found none");
            }
            roots.retain_entry_points(&program);
            if workers::estimate_input_weight(&program) >= MIN_EAGER_MATH_WEIGHT {
                settings.features |= ProgramFeatures::MATH_LIBRARY;
            }
        }
        settings.features.run_with_restarts(|features| {
            settings.features = features;
            if features.contains(ProgramFeatures::MATH_LIBRARY) && math_library.get().is_none() {
                let indexed = Input::from_bytes(spirant_math::BITCODE).index(None, budget)?;
                program.add_math_library(&*math_library.get_or_init(|| indexed).ir)?;
            }
            self.translate_program(&program, &roots, &settings, budget, start, output)
        })
    }

    /// Makes one attempt, with the features of `settings`.
    fn translate_program(
        &mut self,
        program: &Program,
        roots: &Roots,
        settings: &Settings,
        budget: MemoryBudget,
        start: Instant,
        output: &mut dyn Write,
    ) -> Result<Report> {
        let thread_count = workers::choose_thread_count(program, self.options.threads);
        let session = Session::new(program, settings, roots, thread_count)?;
        self.prepare_buffers(thread_count, settings, session.pointer_bits);
        let mut committer = Committer::new(&session, &mut self.builder, roots);
        (committer.observer, committer.budget) = (self.observer.as_mut(), budget);
        committer.add_roots()?;
        (committer.stats.index, committer.stats.threads) = (start.elapsed(), thread_count);
        if budget.is_limited() {
            crate::budget::lower_within_budget(&mut committer, thread_count)?;
        } else {
            workers::lower_pending_functions(
                &mut committer,
                &mut self.scratches[..thread_count],
                &mut self.batches,
                Default::default(),
            )?;
        }

        let start = Instant::now();
        let lowerer = Lowerer::new(&session, &mut self.scratches[0], committer.get_remaining_budget()?);
        let finisher = Finisher { committer: &mut committer, lowerer, batch: &mut self.batches[0] };
        let (kernels, mut vulkan) = match settings.environment {
            Environment::OpenCl => (finisher.finish_opencl_module(roots)?, None),
            Environment::Vulkan => {
                finisher.finish_vulkan_module(roots).map(|(kernels, interface)| (kernels, Some(interface)))?
            }
        };
        let HostInterface { imports, specialization_constants, device_features } =
            std::mem::take(&mut *session.lock_host_interface());
        let imports = Vec::from_iter(imports);
        if self.options.no_undefined && !imports.is_empty() {
            bail!(Link, "Options::no_undefined: undefined symbols: @{}", imports.join(", @"));
        }
        let specialization_constants = specialization_constants.into_values().collect();
        budget.check_peak()?;
        let module = committer.builder.finish(output).map_err(convert_fault)?;
        committer.stats.finish = start.elapsed();
        let spirant_emit::Report { version, capabilities, extensions, bytes, .. } = module;
        if let Some(interface) = &mut vulkan {
            interface.device_features.extend(device_features);
            interface.add_requirements(capabilities, extensions);
        }
        let ir_dump = std::mem::take(&mut committer.ir_dump);
        Ok(Report {
            ir_dump,
            kernels,
            specialization_constants,
            imports,
            vulkan,
            version,
            capabilities,
            extensions,
            bytes,
            stats: committer.into_stats(),
        })
    }

    fn prepare_buffers(
        &mut self,
        thread_count: usize,
        &Settings { environment, allowed, budget, .. }: &Settings,
        pointer_bits: u32,
    ) {
        let addressing = match environment {
            Environment::Vulkan => AddressingModel::PhysicalStorageBuffer64,
            Environment::OpenCl if pointer_bits == 32 => AddressingModel::Physical32,
            Environment::OpenCl => AddressingModel::Physical64,
        };
        self.builder.reset(allowed, addressing, crate::budget::compute_spill_threshold(budget));
        if thread_count > 1 && !budget.is_limited() {
            self.builder.allow_read_ahead();
        }
        if environment == Environment::Vulkan {
            self.builder.require_version(MIN_VULKAN_VERSION);
        }
        self.scratches.resize_with(thread_count.max(self.scratches.len()), Scratch::default);
        self.batches.resize_with(workers::choose_batch_count(thread_count), || Batch::new(allowed));
    }
}

/// Returns the triple of all inputs and libraries, with the lowest maximum version among them.
fn find_common_triple(
    inputs: &[Indexed],
    libraries: &[&Library],
    triple_override: Option<Triple>,
    allows_host: bool,
) -> Result<Triple> {
    let check_triple = |input: &Indexed| {
        let module = input.ir.module();
        let triple = triple_override.map_or_else(|| Triple::from_module(module, allows_host), Ok);
        triple
            .and_then(|triple| triple.check_module(module).map(|()| triple))
            .map_err(|error| add_file_name(error, input.name.as_deref()))
    };
    let Some(first) = inputs.first() else { bail!(Link, "expected at least one input, found none") };
    let mut common = check_triple(first)?;
    let mut merge_triple = |name: Option<&str>, triple: Triple| {
        if triple.pointer_bits != common.pointer_bits {
            let (first, other) = (first.name.as_deref().unwrap_or("the first input"), name.unwrap_or("another"));
            bail!(
                Link,
                "{first} has {}-bit pointers, but {other} has {}-bit ones",
                common.pointer_bits,
                triple.pointer_bits
            );
        }
        common.max_version = common.max_version.into_iter().chain(triple.max_version).min();
        Ok(())
    };
    inputs[1..].iter().try_for_each(|input| merge_triple(input.name.as_deref(), check_triple(input)?))?;
    libraries.iter().try_for_each(|library| merge_triple(library.0.name.as_deref(), check_triple(&library.0)?))?;
    Ok(common)
}
