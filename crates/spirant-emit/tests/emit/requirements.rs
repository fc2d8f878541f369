//! The version, capabilities and extensions that a module declares. The validator confirms that they suffice.

use spirant_emit::grammar::{ExtendedSet, Kind};
use spirant_emit::spirv::{AddressingModel, Capability, Decoration, GroupOperation, Op, Scope, StorageClass};
use spirant_emit::{Allowed, Environment, Extension, Extensions, Fault, Fragment, Id, ModuleBuilder, Section, Version};

use crate::support::*;

const ALL: Allowed = Allowed { max_version: Version::LATEST, extensions: Extensions::ALL };
const CORE: Allowed = Allowed { max_version: Version::LATEST, extensions: Extensions::NONE };
const VERSION_1_0: Allowed = Allowed { max_version: Version::V1_0, extensions: Extensions::NONE };

fn allow_only(extension: Extension) -> Allowed {
    Allowed { extensions: [extension].into_iter().collect(), ..VERSION_1_0 }
}

/// Describes the version and the non-default capabilities and extensions of a function with `body`, or its fault.
fn describe_requirements(allowed: Allowed, body: impl FnOnce(&mut Fragment)) -> String {
    let write = |f: &mut Fragment| {
        let id = f.id();
        define_function(f, id, &[], |f, _| body(f));
    };
    let (binary, report) = match build_module(allowed, write) {
        Ok(built) => built,
        Err(fault) => return fault.to_string(),
    };
    validate_binary(&binary);
    let names = report.capabilities.iter().map(|capability| capability.name());
    let names = names.filter(|name| !["Addresses", "Kernel", "Linkage"].contains(name));
    let names = names.chain(report.extensions.iter().map(Extension::name));
    names.fold(report.version.to_string(), |text, name| text + " " + name)
}

fn emit_undef(f: &mut Fragment, ty: Id) -> Id {
    f.value(Op::Undef, ty, &[])
}

fn describe_type_requirements(allowed: Allowed, declare: impl FnOnce(&mut Fragment) -> Id) -> String {
    describe_requirements(allowed, |f| {
        let ty = declare(f);
        emit_undef(f, ty);
    })
}

fn declare_word_constant(f: &mut Fragment, value: u32) -> Id {
    let ty = declare_int(f, 32);
    declare_constant(f, ty, &[value])
}

fn declare_vector(f: &mut Fragment, element_width: u32, length: u32) -> Id {
    let element = declare_int(f, element_width);
    declare_type(f, Op::TypeVector, &[element], &[length])
}

fn emit_nsw_add(f: &mut Fragment) {
    let (ty, one) = (declare_int(f, 32), declare_word_constant(f, 1));
    let sum = f.value(Op::IAdd, ty, &[one, one]);
    emit_instruction(f, Section::Decorations, Op::Decorate, &[sum], &[Decoration::NoSignedWrap as u32]);
}

#[test]
fn types_require_capabilities() {
    assert_eq!(describe_type_requirements(CORE, |f| declare_vector(f, 32, 4)), "1.0");
    assert_eq!(describe_type_requirements(CORE, |f| declare_vector(f, 8, 16)), "1.0 Vector16 Int8");
    assert_eq!(describe_type_requirements(CORE, |f| declare_float(f, 64)), "1.0 Float64");
    assert_eq!(describe_type_requirements(CORE, |f| declare_type(f, Op::TypeQueue, &[], &[])), "1.0 DeviceEnqueue");
    assert_eq!(
        describe_type_requirements(CORE, |f| declare_type(f, Op::TypePipeStorage, &[], &[])),
        "1.1 Pipes PipeStorage"
    );
    assert_eq!(
        describe_type_requirements(ALL, |f| declare_type(f, Op::TypeFloat, &[], &[16, 0])),
        "1.0 BFloat16TypeKHR SPV_KHR_bfloat16"
    );
    let read_write_1d = |f: &mut Fragment| {
        let void = declare_type(f, Op::TypeVoid, &[], &[]);
        declare_type(f, Op::TypeImage, &[void], &[0, 0, 0, 0, 0, 0, 2])
    };
    assert_eq!(describe_type_requirements(CORE, read_write_1d), "1.0 ImageBasic ImageReadWrite Sampled1D");
}

#[test]
fn half_requires_float16_except_as_pointee() {
    let half_pointer = |f: &mut Fragment| {
        let half = declare_float(f, 16);
        declare_pointer(f, StorageClass::Generic, half)
    };
    assert_eq!(describe_type_requirements(CORE, half_pointer), "1.0 Float16Buffer GenericPointer");
    let load = |f: &mut Fragment| {
        let (half, pointer_type) = (declare_float(f, 16), half_pointer(f));
        let address = emit_undef(f, pointer_type);
        f.value(Op::Load, half, &[address]);
    };
    assert_eq!(describe_requirements(CORE, load), "1.0 Float16 GenericPointer");
    let half_vector = |f: &mut Fragment| {
        let half = declare_float(f, 16);
        declare_type(f, Op::TypeVector, &[half], &[2])
    };
    assert_eq!(describe_type_requirements(CORE, half_vector), "1.0 Float16");
}

#[test]
fn an_allowed_extension_is_preferred_to_a_higher_version() {
    assert_eq!(describe_requirements(ALL, emit_nsw_add), "1.0 SPV_KHR_no_integer_wrap_decoration");
    assert_eq!(describe_requirements(CORE, emit_nsw_add), "1.4");
    assert_eq!(
        describe_requirements(VERSION_1_0, emit_nsw_add),
        "Decoration NoSignedWrap needs SPIR-V 1.4 or the extension SPV_KHR_no_integer_wrap_decoration"
    );
    let with_higher_version = |f: &mut Fragment| {
        emit_nsw_add(f);
        f.require_version(Version::V1_5);
    };
    assert_eq!(describe_requirements(ALL, with_higher_version), "1.5");
    let non_semantic = |f: &mut Fragment| {
        let set = f.declare(Op::ExtInstImport, None, |o| {
            o.string(ExtendedSet::ShaderDebugInfo.name());
        });
        emit_name(f, set, "debug");
    };
    assert_eq!(describe_requirements(ALL, non_semantic), "1.0 SPV_KHR_non_semantic_info");
    assert_eq!(describe_requirements(CORE, non_semantic), "1.6");
}

#[test]
fn graphics_capabilities_and_extensions_are_never_chosen() {
    let reverse = |f: &mut Fragment| {
        let (ty, one) = (declare_int(f, 32), declare_word_constant(f, 1));
        f.value(Op::BitReverse, ty, &[one]);
    };
    assert_eq!(describe_requirements(ALL, reverse), "1.0 BitInstructions SPV_KHR_bit_instructions");
    assert_eq!(describe_requirements(CORE, reverse), "OpBitReverse needs the extension SPV_KHR_bit_instructions");
    assert_eq!(
        describe_requirements(ALL, |f| emit_instruction(f, Section::Code, Op::Kill, &[], &[])),
        "OpKill is not available to OpenCL kernels"
    );
    let ballot_mask = Kind::BuiltIn.enumerant_named("SubgroupEqMask").unwrap().value();
    assert!(ALL.supports_enumerant(Kind::BuiltIn, ballot_mask));
    assert!(!Allowed { max_version: Version::V1_2, ..ALL }.supports_enumerant(Kind::BuiltIn, ballot_mask));
}

#[test]
fn renamed_extension_is_declared_by_its_allowed_name() {
    for extension in [Extension::SPV_INTEL_optnone, Extension::SPV_EXT_optnone] {
        let text = describe_requirements(allow_only(extension), |f| f.require(Capability::OptNoneEXT));
        assert_eq!(text, format!("1.0 OptNoneEXT {extension}"));
    }
    assert!(
        allow_only(Extension::SPV_INTEL_usm_storage_classes).supports_capability(Capability::USMStorageClassesALTERA)
    );
    assert!(allow_only(Extension::SPV_INTEL_arithmetic_fence).supports(Op::ArithmeticFenceEXT));
    assert!(!CORE.supports(Op::ArithmeticFenceEXT));
}

#[test]
fn disallowed_declaration_faults_at_each_use() {
    let mut f = Fragment::new(CORE);
    let odd_vector = declare_vector(&mut f, 7, 2);
    assert!(f.take_fault().is_none());
    for _ in 0..2 {
        emit_undef(&mut f, odd_vector);
        let extension = Some(Extension::SPV_INTEL_arbitrary_precision_integers);
        assert!(
            matches!(f.take_fault(), Some(Fault::NotAllowed { version: None, extension: e, .. }) if e == extension)
        );
    }
}

#[test]
fn atomic_requirements_depend_on_the_type() {
    let atomic = |op: Op, declare: fn(&mut Fragment, u32) -> Id, width| {
        describe_requirements(ALL, |f| {
            let ty = declare(f, width);
            let pointer_type = declare_pointer(f, StorageClass::CrossWorkgroup, ty);
            let operands = [
                emit_undef(f, pointer_type),
                declare_word_constant(f, Scope::Device as u32),
                declare_word_constant(f, 0),
                emit_undef(f, ty),
            ];
            match op {
                Op::AtomicStore => emit_instruction(f, Section::Code, op, &operands, &[]),
                _ => _ = f.value(op, ty, &operands),
            }
        })
    };
    assert_eq!(atomic(Op::AtomicStore, declare_int, 32), "1.0");
    assert_eq!(atomic(Op::AtomicStore, declare_int, 64), "1.0 Int64 Int64Atomics");
    assert_eq!(atomic(Op::AtomicIAdd, declare_int, 64), "1.0 Int64 Int64Atomics");
    assert_eq!(
        atomic(Op::AtomicFAddEXT, declare_float, 64),
        "1.0 Float64 AtomicFloat64AddEXT SPV_EXT_shader_atomic_float_add"
    );
    assert_eq!(
        atomic(Op::AtomicFMinEXT, declare_float, 32),
        "1.0 AtomicFloat32MinMaxEXT SPV_EXT_shader_atomic_float_min_max"
    );
    assert_eq!(
        atomic(Op::AtomicFAddEXT, declare_float, 16),
        "1.0 Float16 AtomicFloat16AddEXT SPV_EXT_shader_atomic_float16_add SPV_EXT_shader_atomic_float_add"
    );
}

#[test]
fn group_and_dot_product_requirements_depend_on_operands() {
    let reduce = |operation: GroupOperation, cluster_sizes: usize| {
        describe_requirements(CORE, |f| {
            let (ty, result, scope, four) = (
                declare_int(f, 32),
                f.id(),
                declare_word_constant(f, Scope::Subgroup as u32),
                declare_word_constant(f, 4),
            );
            f.inst(Section::Code, Op::GroupNonUniformIAdd, |o| {
                o.ids(&[ty, result, scope]).word(operation as u32).id(four).ids(&[four][..cluster_sizes]);
            });
        })
    };
    assert_eq!(reduce(GroupOperation::Reduce, 0), "1.3 GroupNonUniform GroupNonUniformArithmetic");
    assert_eq!(reduce(GroupOperation::ClusteredReduce, 1), "1.3 GroupNonUniform GroupNonUniformClustered");
    let dot = |width| {
        describe_requirements(CORE, |f| {
            let (result_type, vector_type) = (declare_int(f, 32), declare_vector(f, width, 4));
            let operand = emit_undef(f, vector_type);
            f.value(Op::UDot, result_type, &[operand, operand]);
        })
    };
    assert_eq!(dot(8), "1.6 Int8 DotProductInput4x8Bit DotProduct");
    assert_eq!(dot(16), "1.6 Int16 DotProductInputAll DotProduct");
}

#[test]
fn only_nonzero_lod_requires_mipmaps() {
    let sample = |level: f32| {
        describe_requirements(CORE, |f| {
            let (void, scalar) = (declare_type(f, Op::TypeVoid, &[], &[]), declare_float(f, 32));
            let image = declare_type(f, Op::TypeImage, &[void], &[1, 0, 0, 0, 0, 0, 0]);
            let (sampled, texel) = (
                declare_type(f, Op::TypeSampledImage, &[image], &[]),
                declare_type(f, Op::TypeVector, &[scalar], &[4]),
            );
            let operands = [texel, f.id(), emit_undef(f, sampled), emit_undef(f, texel)];
            let level = declare_constant(f, scalar, &[level.to_bits()]);
            f.inst(Section::Code, Op::ImageSampleExplicitLod, |o| {
                o.ids(&operands).word(spirant_emit::spirv::ImageOperands::LOD.bits()).id(level);
            });
        })
    };
    assert_eq!(sample(0.0), "1.0 ImageBasic");
    assert_eq!(sample(1.0), "1.0 ImageBasic ImageMipmap");
}

#[test]
fn unsatisfiable_version_is_a_fault() {
    let removed = |f: &mut Fragment| {
        let (boolean, scalar) = (declare_type(f, Op::TypeBool, &[], &[]), declare_float(f, 32));
        let operand = emit_undef(f, scalar);
        f.value(Op::LessOrGreater, boolean, &[operand, operand]);
        f.require_version(Version::V1_6);
    };
    assert_eq!(
        describe_requirements(CORE, removed),
        "OpLessOrGreater does not exist after SPIR-V 1.5, but the module needs 1.6"
    );
    let mut module = create_builder(VERSION_1_0);
    module.require_version(Version::V1_1);
    assert_eq!(module.finish(&mut Vec::new()).unwrap_err().to_string(), "the module needs SPIR-V 1.1");
}

/// Describes the capabilities that `body` adds to a Vulkan module, or its fault.
fn describe_shader_requirements(body: impl FnOnce(&mut Fragment)) -> String {
    let (mut module, mut fragment) =
        (ModuleBuilder::new(CORE, AddressingModel::Logical, usize::MAX), Fragment::new(CORE));
    fragment.set_environment(Environment::Vulkan);
    body(&mut fragment);
    match module.commit(&mut fragment).and_then(|()| module.finish(&mut Vec::new())) {
        Ok(report) => {
            let names = report.capabilities.iter().map(|capability| capability.name());
            Vec::from_iter(names.filter(|name| !["Matrix", "Shader"].contains(name))).join(" ")
        }
        Err(fault) => fault.to_string(),
    }
}

#[test]
fn a_shader_cannot_use_what_requires_the_kernel_capability() {
    let expect_fault = |feature: &str, body: &dyn Fn(&mut Fragment)| {
        assert_eq!(describe_shader_requirements(body), format!("{feature} is not available to Vulkan shaders"));
    };
    for op in [Op::IsFinite, Op::PtrCastToGeneric] {
        expect_fault(&format!("Op{op:?}"), &|f| {
            let (ty, one) = (declare_int(f, 32), declare_word_constant(f, 1));
            f.value(op, ty, &[one]);
        });
    }
    expect_fault("Decoration Alignment", &|f| {
        let id = f.id();
        emit_instruction(f, Section::Decorations, Op::Decorate, &[id], &[Decoration::Alignment as u32, 4]);
    });
    expect_fault("a vector of this length", &|f| {
        let ty = declare_vector(f, 32, 8);
        emit_undef(f, ty);
    });
}

#[test]
fn a_shader_declares_the_alternative_to_the_kernel_capability() {
    let describe_access_chain = |class| {
        describe_shader_requirements(|f| {
            let (word, one) = (declare_int(f, 32), declare_word_constant(f, 1));
            let ty = declare_pointer(f, class, word);
            let base = emit_undef(f, ty);
            f.value(Op::PtrAccessChain, ty, &[base, one]);
        })
    };
    assert_eq!(describe_access_chain(StorageClass::StorageBuffer), "VariablePointersStorageBuffer");
    assert_eq!(describe_access_chain(StorageClass::Workgroup), "VariablePointersStorageBuffer VariablePointers");
    let count_bits = |f: &mut Fragment| {
        let (ty, result, scope) = (declare_int(f, 32), f.id(), declare_word_constant(f, Scope::Subgroup as u32));
        let ballot_type = declare_vector(f, 32, 4);
        let ballot = emit_undef(f, ballot_type);
        f.inst(Section::Code, Op::GroupNonUniformBallotBitCount, |o| {
            o.ids(&[ty, result, scope]).word(GroupOperation::Reduce as u32).id(ballot);
        });
    };
    assert_eq!(describe_shader_requirements(count_bits), "GroupNonUniform GroupNonUniformBallot");
}
