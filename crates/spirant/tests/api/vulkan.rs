//! The interface of a Vulkan module, as the report describes it.

use spirant::vulkan::ArgumentLocation::{self, LocalMemory, PushConstant, Sampler, UniformBuffer};
use spirant::vulkan::{DescriptorType, Interface};
use spirant::{ErrorKind, Input, Options, Report, Result, TargetEnv, Translator};
use spirv_tests::tools::{disassemble_spirv, validate_spirv};
use std::num::NonZeroUsize;

fn translate_with(ir: &str, configure: impl FnOnce(&mut Options)) -> Result<(Vec<u8>, Report)> {
    let (mut translator, mut spirv) = (Translator::default(), Vec::new());
    translator.options.target_env = TargetEnv::Vulkan1_3;
    configure(&mut translator.options);
    let ir = format!("target triple = \"spirv64\"\n{ir}");
    let report = translator.translate(Input::from_bytes(ir.into_bytes()), &mut spirv)?;
    validate_spirv(&spirv).unwrap();
    Ok((spirv, report))
}

fn get_interface(ir: &str) -> Interface {
    translate_with(ir, |_| {}).unwrap().1.vulkan.unwrap()
}

const ARGUMENTS: &str = "
define spir_kernel void @kernel(i8 %byte, ptr addrspace(1) %out, ptr addrspace(3) %scratch, <3 x float> %vector, i16 %last) {
  ret void
}";

#[test]
fn arguments_fill_the_push_constants_and_then_a_uniform_buffer() {
    let (byte, out) = (PushConstant { offset: 20, size: 1 }, PushConstant { offset: 24, size: 8 });
    let scratch = LocalMemory { spec_id: 0x7fff_0005 };
    let layout = get_interface(ARGUMENTS).kernels.remove(0);
    let (vector, last) = (PushConstant { offset: 32, size: 16 }, PushConstant { offset: 48, size: 2 });
    assert_eq!(layout.arguments, [byte, out, scratch, vector, last]);
    assert_eq!((layout.push_constant_bytes, layout.uniform_buffer_bytes), (52, 0));

    let (_, report) = translate_with(ARGUMENTS, |options| options.push_constant_limit = 40).unwrap();
    let layout = report.vulkan.unwrap().kernels.remove(0);
    let (vector, last) = (UniformBuffer { offset: 0, size: 16 }, UniformBuffer { offset: 16, size: 2 });
    assert_eq!(layout.arguments, [byte, out, scratch, vector, last]);
    assert_eq!((layout.push_constant_bytes, layout.uniform_buffer_bytes), (32, 32));

    let error = translate_with(ARGUMENTS, |options| options.push_constant_limit = 16).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
}

#[test]
fn the_data_buffer_has_the_used_variables_and_their_relocations() {
    let buffer = get_interface(
        "@unused = addrspace(1) global i32 9
@numbers = addrspace(1) global [2 x i16] [i16 1, i16 2], align 2
@second = addrspace(2) constant ptr addrspace(1) getelementptr (i16, ptr addrspace(1) @numbers, i64 1), align 8
define spir_kernel void @kernel() {
  %address = load volatile ptr addrspace(1), ptr addrspace(2) @second
  store i16 3, ptr addrspace(1) %address
  ret void
}",
    );
    let buffer = buffer.data_buffer.unwrap();
    assert_eq!(buffer.variables, [("second".into(), 0), ("numbers".into(), 8)]);
    assert_eq!(buffer.bytes, [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0]);
    let relocations: Vec<_> = buffer.relocations.iter().map(|it| (it.pointer_offset, it.object_offset)).collect();
    assert_eq!((relocations, buffer.alignment, buffer.is_mutable), (vec![(0, 10)], 8, true));
}

#[test]
fn device_features_are_those_that_the_module_uses() {
    let wrap_body = |body: &str| {
        let variable = "@counter = addrspace(3) global i64 zeroinitializer, align 8";
        format!("{variable}\ndefine spir_kernel void @kernel(ptr addrspace(1) %out) {{\n  {body}\n  ret void\n}}")
    };
    let baseline = get_interface(&wrap_body("store i32 1, ptr addrspace(1) %out"));
    assert_eq!(baseline.device_features, ["bufferDeviceAddress", "shaderInt64"]);
    assert_eq!(baseline.device_extensions, ["VK_KHR_shader_non_semantic_info"]);
    assert_eq!(baseline.data_buffer, None);
    let get_extra_features = |body| {
        let mut features = get_interface(&wrap_body(body)).device_features;
        features.retain(|feature| !baseline.device_features.contains(feature));
        features
    };
    assert_eq!(get_extra_features("store i8 1, ptr addrspace(1) %out"), ["shaderInt8", "storageBuffer8BitAccess"]);
    assert_eq!(
        get_extra_features("atomicrmw add ptr addrspace(1) %out, i64 1 monotonic, align 8"),
        ["shaderBufferInt64Atomics", "vulkanMemoryModel", "vulkanMemoryModelDeviceScope"]
    );
    assert_eq!(
        get_extra_features(
            "atomicrmw add ptr addrspace(3) @counter, i64 1 syncscope(\"workgroup\") monotonic, align 8"
        ),
        ["shaderSharedInt64Atomics", "shaderZeroInitializeWorkgroupMemory", "vulkanMemoryModel"]
    );
}

#[test]
fn images_samplers_and_printf_are_described() {
    let ir = r#"%image = type target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0)
@format = addrspace(2) constant [6 x i8] c"%d %s\00"
declare i32 @printf(ptr addrspace(2), ...)
declare i32 @_Z15get_image_depth14ocl_image3d_ro(%image)
define spir_kernel void @kernel(i1 %is_first, %image %first, %image %second, target("spirv.Sampler") %sampler) {
  %image = select i1 %is_first, %image %first, %image %second
  %depth = call i32 @_Z15get_image_depth14ocl_image3d_ro(%image %image)
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %depth, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @format, i64 3))
  ret void
}
define spir_kernel void @silent() {
  ret void
}"#;
    let interface = translate_with(ir, |options| options.push_constant_limit = 40).unwrap().1.vulkan.unwrap();
    let descriptor_type = DescriptorType::SampledImage;
    let locate_image = |binding, format_offset, is_format_uniform| ArgumentLocation::Image {
        binding,
        descriptor_type,
        image_type: "image3d_t",
        format_offset,
        is_format_uniform,
    };
    let expected = [locate_image(2, 32, false), locate_image(7, 0, true), Sampler { binding: 6, mask_offset: 20 }];
    assert_eq!(interface.kernels[0].arguments[1..], expected);
    assert_eq!(interface.optional_bindings, [(2, descriptor_type), (7, descriptor_type)]);
    assert!(interface.device_features.contains(&"descriptorBindingPartiallyBound"));
    assert_eq!(Vec::from_iter(interface.kernels.iter().map(|kernel| kernel.uses_printf)), [true, false]);
    let formats = Vec::from_iter(interface.printf_formats.iter().map(|it| (&*it.text, &*it.argument_sizes)));
    assert_eq!(formats, [("%s", &[][..]), ("%d %s", &[4, 4])]);
    assert_eq!(interface.data_buffer, None);
}

/// Kernels that each pass a private and a local array of 1,024 bytes to one function that is not inlined.
fn build_kernels_with_shared_callee(kernel_count: usize) -> String {
    let callee =
        "define void @clear(ptr addrspace(4) %word) noinline {\n  store i32 0, ptr addrspace(4) %word\n  ret void\n}\n";
    let build_kernel = |index| {
        format!(
            "@tile{index} = addrspace(3) global [256 x i32] undef, align 4
define spir_kernel void @kernel{index}() {{
  %frame = alloca [256 x i32], align 4
  %generic = addrspacecast ptr %frame to ptr addrspace(4)
  call void @clear(ptr addrspace(4) %generic)
  call void @clear(ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile{index} to ptr addrspace(4)))
  ret void
}}\n"
        )
    };
    (0..kernel_count).map(build_kernel).chain([callee.into()]).collect()
}

#[test]
fn kernels_do_not_reserve_the_memory_of_other_kernels() {
    let (spirv, report) = translate_with(&build_kernels_with_shared_callee(5), |_| {}).unwrap();
    assert!(report.kernels.iter().all(|kernel| kernel.local_memory_bytes == 1024), "{:?}", report.kernels);
    let text = disassemble_spirv(&spirv).unwrap();
    for class in ["Private", "Workgroup"] {
        assert!(text.contains(&format!("OpVariable %_ptr_{class}__arr_uint_uint_256 {class}")), "{text}");
    }
}

#[test]
fn the_output_is_the_same_for_any_thread_count() {
    let ir = build_kernels_with_shared_callee(700);
    let translate_on = |threads| translate_with(&ir, |options| options.threads = NonZeroUsize::new(threads)).unwrap().0;
    assert!(translate_on(1) == translate_on(4));
}

#[test]
fn a_kernel_beyond_the_budget_of_a_worker_gives_the_same_output() {
    let stores = "store volatile i32 1, ptr addrspace(1) %out\n".repeat(5_000);
    let ir = format!("define spir_kernel void @test(ptr addrspace(1) %out) {{\n{stores}ret void\n}}");
    let (expected, _) = translate_with(&ir, |_| {}).unwrap();
    let (actual, _) = translate_with(&ir, |options| options.memory_limit = Some(32 << 20)).unwrap();
    assert!(actual == expected);
}
