//! `spirant run` and `spirant devices` as a user calls them, on the runtime that `OCL_ICD_VENDORS` chooses.

use std::fs;
use std::process::{Command, Output};

use spirv_tests::device::select_runtime;
use spirv_tests::tools::{
    LLVM, assemble_spirv, capture_output, compile_hip, compile_opencl, find_llvm_tool, get_workspace_root, run_command,
};
use tempfile::TempDir;

const SAXPY: &str = "run saxpy.bc --global 2 --arg f32=2.5 f32[]=1,2 f32[]=10,20";
const SAXPY_RESULT: &str = "arg 1: 1.0 2.0\narg 2: 12.5 25.0\n";

const KERNELS: &str = "
    typedef struct { char tag; int2 pair; } Settings;
    kernel void reverse(global int *out, local int *shared, Settings settings, short3 offset) {
        size_t x = get_local_id(0);
        shared[x] = 10 * get_global_id(1) + x;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[2 * get_global_id(1) + x] = shared[1 - x] + settings.pair.y + offset.z;
    }
    kernel void nothing(void) {}";

/// A directory with `saxpy.bc` in it, in which commands run.
struct TestDirectory(TempDir);

impl TestDirectory {
    fn new() -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        directory
            .write_file("saxpy.bc", &compile_opencl(LLVM, &read_project_file("examples/saxpy.cl"), &["-O2"]).unwrap());
        directory
    }

    fn with_hip() -> Self {
        let directory = Self::new();
        let source = read_project_file("spirv-tests/tests/loader/counter.hip");
        directory.write_file("counter.bc", &compile_hip(&source, &["-O2"]).unwrap());
        directory
    }

    fn write_file(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn run_spirant(&self, line: &str, variables: &[(&str, &str)]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spirant"));
        select_runtime(&mut command).current_dir(&self.0).args(line.split(' ')).envs(variables.iter().copied());
        capture_output(&mut command, &[]).unwrap()
    }

    #[track_caller]
    fn expect_success(&self, line: &str) -> String {
        let output = self.run_spirant(line, &[]);
        assert!(output.status.success(), "{line}: {}\n(scripts/setup.sh installs a runtime)", decode_stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn expect_error(&self, line: &str, variables: &[(&str, &str)], messages: &[&str]) {
        let output = self.run_spirant(line, variables);
        let text = decode_stderr(&output);
        assert_eq!(output.status.code(), Some(1), "{line}: {text}");
        assert!(messages.iter().all(|message| text.contains(message)), "{line}: {text}");
    }
}

fn read_project_file(path: &str) -> String {
    fs::read_to_string(get_workspace_root().join(path)).unwrap()
}

fn decode_stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn is_pocl_installed() -> bool {
    TestDirectory::new().expect_success("devices").contains("Portable Computing Language")
}

#[test]
fn documented_example_prints_the_documented_output() {
    let (directory, page) = (TestDirectory::new(), read_project_file("docs/run.md"));
    let mut example = page.lines().map(str::trim).skip_while(|line| !line.starts_with("$ clang"));
    let mut arguments = || example.next().unwrap().replace('\'', "").splitn(3, ' ').nth(2).unwrap().to_owned();
    let clang = arguments().replace("-o saxpy.bc", "-o -");
    directory.write_file(
        "saxpy.bc",
        &run_command(find_llvm_tool("clang").unwrap().current_dir(get_workspace_root()).args(clang.split(' ')), &[])
            .unwrap(),
    );
    let printed = directory.expect_success(&arguments());
    assert_eq!(printed.lines().collect::<Vec<_>>(), example.take_while(|line| !line.is_empty()).collect::<Vec<_>>());
}

#[test]
fn help_starts_with_the_description_of_the_subcommand() {
    assert!(TestDirectory::new().expect_success("run --help").starts_with("Launch a kernel on"));
}

#[test]
fn devices_are_listed_and_can_be_chosen() {
    let directory = TestDirectory::new();
    let list = directory.expect_success("devices");
    assert!(list.contains("SPIR-V:     1.0") && list.contains("SVM:        fine-grained"), "{list}");
    let name = list.strip_prefix("0: ").unwrap().split_whitespace().next().unwrap();
    for device in ["0", &name.to_uppercase()] {
        assert_eq!(directory.expect_success(&format!("{SAXPY} --device {device}")), SAXPY_RESULT);
    }
    directory.expect_error(&format!("{SAXPY} --device 99"), &[], &["no device matches `99`"]);
}

#[test]
fn vulkan_is_selected_by_flag_name_module_or_fallback() {
    let directory = TestDirectory::new();
    assert!(directory.expect_success("devices").contains(", Vulkan 1."));
    directory.expect_success("saxpy.bc --target-env vulkan1.2 -o saxpy.spv");
    let from_spirv = SAXPY.replace("saxpy.bc", "saxpy.spv");
    for line in [format!("{SAXPY} --target-env vulkan1.3"), format!("{SAXPY} --device vulkan"), from_spirv.clone()] {
        assert_eq!(directory.expect_success(&line), SAXPY_RESULT);
        directory.expect_error(&format!("{line} --build-options -w"), &[], &["found a Vulkan device"]);
    }
    let output = directory.run_spirant(SAXPY, &[("OCL_ICD_VENDORS", directory.0.path().to_str().unwrap())]);
    assert_eq!(String::from_utf8_lossy(&output.stdout), SAXPY_RESULT);
    directory.expect_error(&format!("{from_spirv} --device 0"), &[], &["expected a device for Vulkan"]);
    directory.expect_error(&format!("{from_spirv} --local 3"), &[], &["expected a multiple of 3, found 2"]);
    directory.expect_error(&format!("{from_spirv} --arg i32=1"), &[], &["expected 3 arguments"]);
}

/// Compiles OpenCL C 3.0 to `kernel.bc`, and returns the start of a command that runs it on each API.
fn prepare_kernel(source: &str) -> (TestDirectory, [&'static str; 2]) {
    let directory = TestDirectory::new();
    directory.write_file("kernel.bc", &compile_opencl(LLVM, source, &["-O2", "-cl-std=CL3.0"]).unwrap());
    (directory, ["run kernel.bc", "run kernel.bc --device vulkan"])
}

#[test]
fn images_samplers_and_offsets_are_passed_on_both_apis() {
    let (directory, commands) = prepare_kernel(
        "kernel void blend(image2d_t source, sampler_t sampler, write_only image1d_array_t target) {
            int x = get_global_id(0);
            write_imageui(target, (int2)(x, 1), (uint)read_imagef(source, sampler, (float2)(x, 0.5f)).x);
        }",
    );
    let arguments = "--global 2 --offset 1 --arg image2d:f32[3x1]=2,4,10 sampler=edge,linear image1d_array:u32[3x2]=9";
    for line in commands.map(|command| format!("{command} {arguments}")) {
        assert_eq!(directory.expect_success(&line), "arg 0: 2.0 4.0 10.0\narg 2: 9 0 0 0 3 7\n");
        let mismatches = [
            ("image1d_array", "image2d", "argument 2 of kernel `blend`: expected an image1d_array, found an image2d"),
            ("sampler=edge,linear", "u32=1", "expected a sampler"),
            ("--offset 1", "--offset 1,2", "--offset: expected 1 dimensions"),
        ];
        for (valid, invalid, message) in mismatches {
            directory.expect_error(&line.replace(valid, invalid), &[], &[message]);
        }
    }
}

#[test]
fn mipmap_levels_are_clamped_to_those_of_the_image_on_vulkan() {
    let (directory, [_, command]) = prepare_kernel(
        "kernel void sample(global float *out, image2d_t image) {
            const sampler_t edge = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
            out[0] = read_imagef(image, edge, (float2)(0.9f, 0.1f), out[0]).x;
            out[1] = read_imagef(image, edge, (float2)(0.1f, 0.9f), (float2)(3, 0), (float2)(0, 3)).x;
            out[2] = get_image_num_mip_levels(image);
        }",
    );
    let printed = directory.expect_success(&format!("{command} --global 1 --arg f32[3]=2 image2d:f32[2x2]=1,2,3,4"));
    assert!(printed.starts_with("arg 0: 2.0 3.0 1.0\n"), "{printed}");
}

#[test]
fn a_required_subgroup_size_is_used_or_rejected() {
    let make_source = |size| {
        format!(
            "__attribute__((intel_reqd_sub_group_size({size}))) kernel void count(global int *out) {{
            *out = sub_group_reduce_add(1);
        }}"
        )
    };
    let is_pocl = is_pocl_installed();
    for size in [8, 256] {
        let (directory, commands) = prepare_kernel(&make_source(size));
        directory.expect_success("kernel.bc -o kernel.spv --reflect kernel.json");
        let json = fs::read_to_string(directory.0.path().join("kernel.json")).unwrap();
        assert!(json.contains(&format!("\"required_sub_group_size\": {size}")), "{json}");
        for line in commands.map(|command| format!("{command} --global 256 --local 256 --arg i32[1]")) {
            let is_vulkan = line.contains("vulkan");
            // PoCL's only subgroup size is the width of the work-group.
            let supported_size = if is_pocl && !is_vulkan { 256 } else { 8 };
            if size == supported_size {
                assert_eq!(directory.expect_success(&line), format!("arg 0: {size}\n"));
            } else {
                directory.expect_error(&line, &[], if is_vulkan { &["a subgroup size of 256"] } else { &[] });
            }
        }
    }
}

#[test]
fn launch_bounds_and_the_shape_of_warps_are_enforced() {
    let directory = TestDirectory::new();
    let ir = r#"target triple = "nvptx64-nvidia-cuda"
        define ptx_kernel void @bounded(ptr %out) "nvvm.maxntid"="16" {
          %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
          store i32 %width, ptr %out
          ret void
        }
        define ptx_kernel void @exchange(ptr %out) {
          %value = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 1, i32 16, i32 31)
          store i32 %value, ptr %out
          ret void
        }
        declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
        declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)"#;
    directory.write_file("kernels.ll", ir.as_bytes());
    for line in ["0", "vulkan"].map(|device| format!("run kernels.ll --device {device} --arg i32[1] --kernel")) {
        assert_eq!(directory.expect_success(&format!("{line} bounded --global 64")), "arg 0: 16\n");
        directory.expect_error(&format!("{line} bounded --global 64 --local 32"), &[], &["at most 16 work-items"]);
        directory.expect_error(&format!("{line} exchange --global 16,4 --local 16,4"), &[], &["the warp size 32"]);
    }
}

#[test]
fn a_full_printf_buffer_is_an_error_after_the_records_that_fit() {
    // Large records with little text: `%c` prints the first byte of a vector.
    let source =
        format!("kernel void flood(long16 value) {{ printf(\"{}\"{}); }}", "%c".repeat(32), ", value".repeat(32));
    let (directory, [_, command]) = prepare_kernel(&source);
    let output = directory.run_spirant(&format!("{command} --global 16384 --arg i64x16=65{}", ",0".repeat(15)), &[]);
    assert!(decode_stderr(&output).contains("printf: expected at most 67108864 bytes"), "{}", decode_stderr(&output));
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout == b"A".repeat(((64 << 20) - 4) / (4 + 32 * 128) * 32));
}

#[test]
fn the_printed_flags_translate_for_the_device() {
    // The sum differs from that of a rounded product.
    let (directory, _) = prepare_kernel("kernel void fuse(global float *x) { x[0] = fma(x[0], x[1], x[2]); }");
    for (device, environment) in [("0", "--target-env=opencl "), ("vulkan", "--target-env=vulkan1.")] {
        let flags = directory.expect_success(&format!("devices --flags {device}"));
        assert!(flags.starts_with(environment), "{flags}");
        directory.expect_success(&format!("kernel.bc -o kernel.spv {}", flags.trim()));
        let printed = directory.expect_success("run kernel.spv --global 1 --arg f32[]=4097,4097,-16785408");
        assert!(printed.starts_with("arg 0: 1.0 "), "{flags}: {printed}");
    }
}

#[test]
fn fused_multiply_add_reports_its_device_features() {
    let (directory, _) = prepare_kernel("kernel void fuse(global float *x) { x[0] = fma(x[0], x[1], x[2]); }");
    directory
        .expect_success("kernel.bc -o kernel.spv --target-env vulkan1.3 --spirv-ext=+SPV_KHR_fma --reflect k.json");
    let json = fs::read_to_string(directory.0.path().join("k.json")).unwrap();
    assert!(json.contains("\"shaderFmaFloat32\"") && json.contains("\"VK_KHR_shader_fma\""), "{json}");
    assert!(!json.contains("shaderFmaFloat16") && !json.contains("shaderFmaFloat64"), "{json}");
    let line = "run kernel.spv --global 1 --arg f32[]=4097,4097,-16785408";
    if directory.expect_success("devices --flags vulkan").contains("SPV_KHR_fma") {
        assert!(directory.expect_success(line).starts_with("arg 0: 1.0 "));
    } else {
        directory.expect_error(line, &[], &["does not support shaderFmaFloat32"]);
    }
}

#[test]
fn local_memory_is_checked_against_the_limit_of_the_device() {
    let source = "kernel void test(global int *out, local int *dynamic) {
            local int fixed[COUNT];
            fixed[out[0]] = dynamic[out[1]] = work_group_reduce_add(1);
            barrier(CLK_LOCAL_MEM_FENCE);
            out[0] = fixed[0] + dynamic[0];
        }";
    let arguments = "--global 64 --local 64 --arg i32[2] local=";
    let (directory, commands) = prepare_kernel(&source.replace("COUNT", "(1 << 24)"));
    for command in commands {
        directory.expect_error(&format!("{command} {arguments}4"), &[], &["local memory: expected at most"]);
    }
    // The array takes 1,024 bytes, and the reduction 4 for each work-item.
    let (directory, [_, command]) = prepare_kernel(&source.replace("COUNT", "256"));
    let message = decode_stderr(&directory.run_spirant(&format!("{command} {arguments}{}", u64::MAX), &[]));
    let limit: usize = message.split(' ').find_map(|word| word.parse().ok()).expect(&message);
    let available = limit - 1024 - 4 * 64;
    assert_eq!(directory.expect_success(&format!("{command} {arguments}{available}")), "arg 0: 128 0\n");
    directory.expect_error(&format!("{command} {arguments}{}", available + 4), &[], &[&format!("found {}", limit + 4)]);
}

#[test]
fn a_global_constructor_runs_and_is_no_candidate_kernel() {
    let source = "struct Counter { int count; Counter() : count(7) {} } counter;
        kernel void test(global int *out) { *out = counter.count; }";
    let directory = TestDirectory::new();
    directory.write_file("k.bc", &compile_opencl(LLVM, source, &["-O0", "-cl-std=clc++2021"]).unwrap());
    // PoCL 7.1 does not run global constructors.
    for device in if is_pocl_installed() { &["vulkan"][..] } else { &["0", "vulkan"] } {
        assert_eq!(
            directory.expect_success(&format!("run k.bc --device {device} --global 1 --arg i32[1]")),
            "arg 0: 7\n"
        );
    }
}

#[test]
fn printed_text_precedes_the_buffers() {
    let (directory, commands) = prepare_kernel("kernel void greet(global int *out) { printf(\"%d\\n\", ++*out); }");
    for command in commands {
        assert_eq!(directory.expect_success(&format!("{command} --global 1 --arg i32[1]")), "1\narg 0: 1\n");
    }
}

#[test]
fn text_and_spirv_inputs_run() {
    let directory = TestDirectory::new();
    directory.write_file(
        "saxpy.ll",
        &compile_opencl(LLVM, &read_project_file("examples/saxpy.cl"), &["-O0", "-S"]).unwrap(),
    );
    directory.expect_success("saxpy.bc -o saxpy.spv");
    for input in ["saxpy.ll", "saxpy.spv"] {
        assert_eq!(directory.expect_success(&SAXPY.replace("saxpy.bc", input)), SAXPY_RESULT);
    }
}

#[test]
fn buffers_are_loaded_from_and_saved_to_files() {
    let directory = TestDirectory::new();
    directory.write_file("x.bin", &[1f32, 2.0].map(f32::to_le_bytes).concat());
    let printed =
        directory.expect_success("run saxpy.bc --global 2 --arg f32=3 f32[]=@x.bin f32[3] --save 2=y.bin --hex");
    assert_eq!(printed, "arg 1: 0x3f800000 0x40000000\n");
    assert_eq!(fs::read(directory.0.path().join("y.bin")).unwrap(), [3f32, 6.0, 0.0].map(f32::to_le_bytes).concat());
}

#[test]
fn local_memory_structs_and_vectors_are_passed() {
    let directory = TestDirectory::new();
    directory.write_file("k.bc", &compile_opencl(LLVM, KERNELS, &["-O2"]).unwrap());
    let arguments = "--arg i32[4] local=i32[2] struct=i8=1:i32x2=0,100 i16x3=0,0,-1000";
    let printed = directory.expect_success(&format!("run k.bc --kernel reverse --global 2,2 --local 2,1 {arguments}"));
    assert_eq!(printed, "arg 0: -899 -900 -889 -890\n");
    directory.expect_error("run k.bc --global 1", &[], &["select a kernel with --kernel: reverse, nothing"]);
}

#[test]
fn repetitions_reset_buffers_and_are_timed() {
    let printed = TestDirectory::new().expect_success(&format!("{SAXPY} --repeat 5"));
    let times = printed.strip_prefix(SAXPY_RESULT).unwrap_or_else(|| panic!("{printed}"));
    assert!(times.starts_with("kernel time over 5 runs: min ") && !times.contains("max 0.0ns"), "{times}");
}

#[test]
fn arguments_are_checked_before_the_launch() {
    let directory = TestDirectory::new();
    for (arguments, message) in [
        ("--arg f32=1 f32[1]", "expected 3 arguments (f32, a buffer, a buffer), found 2"),
        ("--arg f32=1 u64=1 f32[1]", "argument 1 of kernel `saxpy`: expected a buffer, found i64"),
        ("--arg f32=1 f32[1] local=4", "expected a buffer, found local memory"),
        ("--arg f32=1 f32[1] f32[1000000000000000]", "found 4000000000000000"),
        ("--arg f32=1 f32[1] f32[1] --save 0=a", "argument 0 is not a buffer"),
        ("--kernel axpy", "`axpy`"),
    ] {
        directory.expect_error(&format!("run saxpy.bc --global 1 {arguments}"), &[], &[message]);
    }
    for line in ["0", "vulkan"].map(|device| format!("run saxpy.bc --global 1 --device {device} --arg")) {
        directory.expect_error(
            &format!("{line} u32=1 f32[1] f32[1]"),
            &[],
            &["argument 0 of kernel `saxpy`: expected f32, found i32"],
        );
        let output = directory.run_spirant(&format!("{line} f32=1 u32[1] f32[1]"), &[]);
        assert!(decode_stderr(&output).contains("warning: argument 1: expected a buffer of f32, found one of u32"));
    }
}

#[test]
fn undefined_symbols_are_reported_before_the_build() {
    let directory = TestDirectory::new();
    directory.write_file(
        "k.bc",
        &compile_opencl(LLVM, "void undefined_here(void); kernel void k(void) { undefined_here(); }", &[]).unwrap(),
    );
    directory.expect_error("run k.bc --global 1", &[], &["k.bc: undefined symbols: undefined_here"]);
    directory.expect_error(
        "run k.bc --global 1 --allow-undefined",
        &[],
        &["could not build the program", "undefined_here"],
    );
}

#[test]
fn modules_that_the_device_does_not_support_are_rejected() {
    let directory = TestDirectory::new();
    let mut module =
        assemble_spirv("OpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical64 OpenCL", "1.0").unwrap();
    module[5] = 99;
    directory.write_file("future.spv", &module);
    directory.expect_error("run future.spv --global 1", &[], &["does not accept SPIR-V 1.99"]);
    directory.write_file("narrow.bc", &compile_opencl(LLVM, KERNELS, &["--target=spir"]).unwrap());
    directory.expect_error("run narrow.bc --kernel nothing --global 1", &[], &["32-bit pointers"]);
}

#[test]
fn kernels_run_with_the_extensions_of_the_device_and_without() {
    let directory = TestDirectory::new();
    let ir = r#"target triple = "spirv64"
        define spir_kernel void @add(ptr addrspace(1) %sum) {
          atomicrmw fadd ptr addrspace(1) %sum, float 0.5 monotonic
          ret void
        }"#;
    directory.write_file("add.ll", ir.as_bytes());
    for flags in ["", " --spirv-ext=-all --spirv-max-version=1.0"] {
        assert_eq!(directory.expect_success(&format!("run add.ll --global 6 --arg f32[1]{flags}")), "arg 0: 3.0\n");
    }
}

#[test]
fn the_host_sets_and_reads_a_managed_variable() {
    let (directory, line) = (TestDirectory::with_hip(), "run counter.bc --global 1 --arg i32=1");
    let printed = directory.expect_success(&format!("{line} --managed counter:i32=100 --managed steps:i32"));
    assert_eq!(printed, "counter: 120\nsteps: 1 20 300\n");
    assert!(directory.expect_success(&format!("{line} --managed counter:i32 --repeat 3")).starts_with("counter: 27\n"));
    directory.expect_error(
        &format!("{line} --managed counter:i32=1,2"),
        &[],
        &["`counter`: expected 4 bytes, found 8"],
    );
}

#[test]
fn missing_loader_platform_or_device_reports_what_to_install() {
    let directory = TestDirectory::with_hip();
    // The dynamic linker stops at the first file of that name.
    directory.write_file("libOpenCL.so.1", &[]);
    let mut clang = find_llvm_tool("clang").unwrap();
    clang.current_dir(&directory.0).args(["-shared", "-fPIC", "-x", "c", "-", "-o", "no_device.so"]);
    run_command(&mut clang, include_bytes!("no_device.c")).unwrap();
    for (variable, reason) in [
        (("LD_LIBRARY_PATH", "."), "the OpenCL loader is missing"),
        (("OCL_ICD_VENDORS", directory.0.path().to_str().unwrap()), "reports no platform"),
        (("OPENCL_DYLIB_PATH", "./no_device.so"), "no OpenCL platform has a device"),
    ] {
        for line in ["devices", SAXPY, "run counter.bc --global 1 --arg i32=1 --managed counter:i32=1"] {
            let expected = ["no OpenCL device was found", reason, "ocl-icd-libopencl1", "no Vulkan device was found"];
            directory.expect_error(line, &[variable, ("VK_DRIVER_FILES", "missing.json")], &expected);
        }
        assert!(directory.run_spirant("counter.bc -o counter.spv", &[variable]).status.success());
    }
}

#[test]
fn driver_libraries_are_opened_on_demand() {
    let directory = TestDirectory::new();
    let opens_library = |line| {
        let output = directory.run_spirant(line, &[("LD_DEBUG", "files")]);
        assert!(output.status.success(), "{line}");
        ["libOpenCL", "libvulkan"].map(|library| decode_stderr(&output).contains(library))
    };
    assert_eq!(opens_library("devices"), [true, true]);
    assert_eq!(opens_library(SAXPY), [true, false]);
    assert_eq!(opens_library("saxpy.bc -o saxpy.spv"), [false, false]);
}

#[test]
fn save_never_replaces_an_input() {
    let directory = TestDirectory::new();
    directory.write_file("x.bin", &[0; 8]);
    directory.write_file("library.ll", b"");
    directory.write_file("flags", b"--global 2");
    let line = "run saxpy.bc @flags --library library.ll --arg f32=3 f32[]=@x.bin f32[2]";
    for input in ["saxpy.bc", "./x.bin", "library.ll", "flags"] {
        let contents = fs::read(directory.0.path().join(input)).unwrap();
        directory.expect_error(&format!("{line} --save 2={input}"), &[], &["would replace the input", "--save"]);
        assert_eq!(fs::read(directory.0.path().join(input)).unwrap(), contents);
    }
    directory.expect_error(&format!("{line} --save 1=new --save 2=./new"), &[], &["both write ./new"]);
}

#[test]
fn text_files_are_parsed_only_on_request() {
    let directory = TestDirectory::new();
    directory.write_file("x.csv", b"1.0,\n2.0");
    directory.write_file("header.csv", b"x,y\n1,2\n");
    let format_line = |file: &str| SAXPY.replace("=1,2", file);
    assert_eq!(directory.expect_success(&format_line("=@text:x.csv")), SAXPY_RESULT);
    assert!(directory.expect_success(&format_line("=@raw:x.csv --hex --arg")).starts_with("arg 1: 0x2c302e31 "));
    directory.expect_error(&format_line("=@x.csv"), &[], &["found text; write @text:x.csv"]);
    directory.expect_error(&format_line("=@header.csv"), &[], &["found text"]);
    directory.expect_error(&format_line("=@text:header.csv"), &[], &["expected a value of type f32, found `x`"]);
}

#[test]
fn a_buffer_larger_than_the_address_space_is_an_error() {
    let directory = TestDirectory::new();
    let script = "ulimit -v 4000000; exec \"$0\" run saxpy.bc --global 1 --arg f32=1 'f32[1]' 'f32[1500000000]'";
    let mut shell = Command::new("bash");
    select_runtime(&mut shell).current_dir(&directory.0).args(["-c", script, env!("CARGO_BIN_EXE_spirant")]);
    let output = capture_output(&mut shell, &[]).unwrap();
    let message = decode_stderr(&output);
    assert!(output.status.code() == Some(1) && message.contains("spirant: error: "), "{message}");
}

#[test]
fn repetitions_reset_program_scope_variables() {
    let directory = TestDirectory::new();
    let source = "global int count = 5; kernel void test(global int *out) { *out = ++count; }";
    directory.write_file("count.bc", &compile_opencl(LLVM, source, &["-O2", "-cl-std=CL2.0"]).unwrap());
    assert!(directory.expect_success("run count.bc --global 1 --arg i32[1] --repeat 3").starts_with("arg 0: 6\n"));
}

#[test]
fn only_the_selected_kernel_is_translated_from_standard_input() {
    let ir = r#"target triple = "spirv64"
        declare void @llvm.unknown()
        define spir_kernel void @untranslatable() {
          call void @llvm.unknown()
          ret void
        }
        define spir_kernel void @fill(ptr addrspace(1) %out) {
          store i32 7, ptr addrspace(1) %out
          ret void
        }"#;
    for input in [&["-"][..], &[]] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spirant"));
        select_runtime(&mut command).arg("run").args(input).args("--kernel fill --global 1 --arg u32[1]".split(' '));
        assert_eq!(run_command(&mut command, ir.as_bytes()).unwrap(), b"arg 0: 7\n");
    }
}

#[test]
fn specialization_constants_are_set() {
    let directory = TestDirectory::new();
    directory.write_file("k.spv", &assemble_spirv(include_str!("constants.spvasm"), "1.1").unwrap());
    let line = "run k.spv --global 1 --arg f64[1]";
    assert_eq!(directory.expect_success(line), "arg 0: 1.5\n");
    let flags = "--spec-const 1=f64=0.1 --spec-const 0x2=bool=true -spec-const=3=i16=-2";
    assert_eq!(directory.expect_success(&format!("{line} {flags}")), "arg 0: -0.2\n");
    for (flag, message) in [
        ("--spec-const 1=f32=1", "specialization constant 1: expected f64, found f32"),
        ("--spec-const 9=bool=0", "no specialization constant is named `9`; the program has 1, 2, 3"),
        ("--spec-const 1=f64", "expected ID=TYPE=VALUE"),
        ("--shared-memory 64", "no `extern __shared__` array"),
        ("--library saxpy.bc", "--library: expected an input of LLVM IR, found SPIR-V"),
    ] {
        directory.expect_error(&format!("{line} {flag}"), &[], &[message]);
    }
}

#[test]
fn shared_memory_sets_the_size_of_extern_shared_arrays() {
    let directory = TestDirectory::new();
    // Without the larger size, the last word of @shared would be out of bounds.
    let ir = r#"target triple = "spirv64"
        @shared = external addrspace(3) global [0 x i32]
        @alias = external addrspace(3) global [0 x i16]
        define spir_kernel void @test(ptr addrspace(1) %out) {
          store volatile i32 7, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i64 7499)
          %value = load volatile i16, ptr addrspace(3) getelementptr (i16, ptr addrspace(3) @alias, i64 14998)
          store i16 %value, ptr addrspace(1) %out
          ret void
        }"#;
    directory.write_file("k.ll", ir.as_bytes());
    let line = "run k.ll --global 1 --arg u16[1] --shared-memory";
    assert_eq!(directory.expect_success(&format!("{line} 30000")), "arg 0: 7\n");
    directory.expect_error(&format!("{line} 4000000000"), &[], &["--shared-memory: expected 1 to", "found 4000000000"]);
}
