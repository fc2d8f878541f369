//! The kernels of `benches/gpu/cuda`, from clang at `-O0` and `-O3`, against results computed here, on both APIs.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};
use spirv_tests::device::{Call, Code, Input, execute_calls};
use spirv_tests::tools::{VULKAN_FLAG, disassemble_spirv, find_tool, get_workspace_root, run_command, translate_ir};

/// clang 19 marks kernels with `!nvvm.annotations`, and has older barrier and load intrinsics.
const COMPILERS: [(&str, &str); 3] = [("clang-22", "-O0"), ("clang-22", "-O3"), ("clang-19", "-O3")];
const INPUT_COUNT: usize = 4096;
/// The largest error of a float, as a fraction of the largest expected magnitude.
const TOLERANCE: f64 = 1e-5;

enum Expected {
    Integers(Vec<u32>),
    Floats(Vec<f64>),
}
use Expected::{Floats, Integers};

struct Kernel {
    name: &'static str,
    global: &'static [usize],
    local: &'static [usize],
    size: usize,
    uses_warps: bool,
    compute_expected: fn(&[f32], usize) -> Expected,
}

impl Kernel {
    const fn new(
        name: &'static str,
        [global, local]: [&'static [usize]; 2],
        size: usize,
        compute_expected: fn(&[f32], usize) -> Expected,
    ) -> Self {
        Self { name, global, local, size, uses_warps: false, compute_expected }
    }

    const fn with_warps(self) -> Self {
        Self { uses_warps: true, ..self }
    }
}

fn tabulate(count: usize, compute_element: impl Fn(usize) -> f64) -> Expected {
    Floats((0..count).map(compute_element).collect())
}

const KERNELS: [Kernel; 12] = [
    Kernel::new("triad", [&[128], &[64]], 1000, |x, size| tabulate(size, |i| (2.5 * x[i] + x[size + i]).into())),
    Kernel::new("reduction", [&[512], &[256]], 3000, |x, size| {
        tabulate(2, |block| (0..size).filter(|i| i / 256 % 2 == block).map(|i| f64::from(x[i])).sum())
    })
    .with_warps(),
    Kernel::new("tiled_product", [&[32, 32], &[16, 16]], 32, |x, size| {
        let multiply = |i, k| f64::from(x[i / size * size + k] * x[(size + k) * size + i % size]);
        tabulate(size * size, |i| (0..size).map(|k| multiply(i, k)).sum())
    }),
    Kernel::new("scan", [&[512], &[256]], 500, |x, size| {
        Integers((0..size).map(|i| x[i / 256 * 256..=i].iter().map(|it| it.to_bits() & 255).sum()).collect())
    })
    .with_warps(),
    Kernel::new("histogram", [&[512], &[256]], 4000, |x, size| {
        Integers((0..256).map(|bin| x[..size].iter().filter(|&it| (it * 256.0) as u32 == bin).count() as u32).collect())
    }),
    Kernel::new("stencil", [&[32, 32], &[16, 16]], 32, |x, size| {
        let clamp = |coordinate: usize| coordinate.clamp(1, size) - 1;
        let get_neighbor = |i: usize, k: usize| f64::from(x[clamp(i / size + k / 3) * size + clamp(i % size + k % 3)]);
        tabulate(size * size, |i| (0..9).map(|k| 0.05 * (k + 1) as f64 * get_neighbor(i, k)).sum())
    }),
    Kernel::new("softmax", [&[256], &[128]], 100, |x, size| {
        let weigh = |&value: &f32| (8.0 * f64::from(value)).exp();
        tabulate(8 * size, |i| weigh(&x[i]) / x[i / size * size..][..size].iter().map(weigh).sum::<f64>())
    })
    .with_warps(),
    Kernel::new("transpose", [&[64, 16], &[32, 8]], 64, |x, size| {
        Integers((0..size * size).map(|i| x[i % size * size + i / size].to_bits()).collect())
    }),
    Kernel::new("n_body", [&[128], &[64]], 128, |x, size| {
        let attract = |i: usize, other: &[f32]| {
            let offset = [0, 1, 2].map(|axis| f64::from(other[axis] - x[i / 4 * 4 + axis]));
            let distance = (offset.iter().map(|it| it * it).sum::<f64>() + 0.01).sqrt();
            offset.get(i % 4).map_or(0.0, |offset| offset * f64::from(other[3]) / distance.powi(3))
        };
        tabulate(4 * size, |i| x.chunks(4).take(size).map(|other| attract(i, other)).sum())
    }),
    Kernel::new("option_pricing", [&[1024], &[256]], 1000, |x, size| {
        let integrate_normal = |bound: f64| 0.5 * libm::erfc(-bound / 2f64.sqrt());
        tabulate(size, |i| {
            let [price, strike, years] = [0, 1, 2].map(|row| f64::from(x[row * size + i]));
            let (price, strike, years) = (5.0 + 25.0 * price, 1.0 + 99.0 * strike, 0.25 + 9.0 * years);
            let deviation = 0.3 * years.sqrt();
            let d = ((price / strike).ln() + 0.065 * years) / deviation;
            price * integrate_normal(d) - strike * (-0.02 * years).exp() * integrate_normal(d - deviation)
        })
    }),
    Kernel::new("compaction", [&[512], &[256]], 500, |x, size| {
        let find_kept = |slot: usize| (slot / 32 * 32..size).take(32).filter(|&i| x[i] > 0.5).nth(slot % 32);
        Integers((0..512).map(|slot| find_kept(slot).unwrap_or(0) as u32).collect())
    })
    .with_warps(),
    Kernel::new("bitonic_sort", [&[512], &[256]], 1024, |x, size| {
        let mut keys: Vec<_> = x[..size].iter().map(|key| key.to_bits()).collect();
        keys.chunks_mut(512).for_each(<[_]>::sort_unstable);
        Integers(keys)
    }),
];

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for kernel in &KERNELS {
        for (compiler, level) in COMPILERS {
            let test = move || check_kernel(kernel, compiler, level).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(format!("{} {compiler} {level}", kernel.name), test));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check_kernel(kernel: &Kernel, compiler: &str, level: &str) -> Result<()> {
    let mut clang = find_tool(compiler)?;
    clang.current_dir(get_workspace_root()).args(["--cuda-device-only", "-nocudainc", "-nocudalib", "-Iexamples"]);
    clang.args(["--cuda-gpu-arch=sm_70", "--cuda-feature=+ptx70", level, "-c", "-emit-llvm", "-o", "-"]);
    let bitcode = run_command(clang.arg(format!("benches/gpu/cuda/{}.cu", kernel.name)), &[])?;
    let mut random = fastrand::Rng::with_seed(1);
    let input: Vec<_> = (0..INPUT_COUNT).map(|_| random.f32()).collect();
    let args = vec![
        Input::Buffer(vec![0; INPUT_COUNT]),
        Input::Buffer(input.iter().map(|value| value.to_bits()).collect()),
        Input::Value((kernel.size as u32).to_le_bytes().to_vec()),
    ];
    let call = Call { global: kernel.global.to_vec(), local: kernel.local.to_vec(), args, ..Call::new("test", 0, &[]) };
    let expected = (kernel.compute_expected)(&input, kernel.size);
    for flag in ["--target-env=opencl", VULKAN_FLAG] {
        let module = translate_ir(&bitcode, &[flag]).context(flag)?;
        if flag != VULKAN_FLAG {
            let requires_warps = disassemble_spirv(&module)?.contains(" SubgroupSize 32");
            ensure!(requires_warps == kernel.uses_warps, "expected SubgroupSize 32 only with warp operations");
        }
        match execute_calls(Code::Spirv(module), vec![call.clone()]) {
            // lavapipe has no subgroups of 32, so the loader must reject the kernel there.
            Err(error)
                if kernel.uses_warps
                    && flag == VULKAN_FLAG
                    && format!("{error:#}").contains("a subgroup size of 32") => {}
            outcome => check_output(&outcome.context(flag)?.memory[0][0], &expected).context(flag)?,
        }
    }
    Ok(())
}

fn check_output(output: &[u32], expected: &Expected) -> Result<()> {
    let (actual, expected, tolerance): (Vec<f64>, _, _) = match expected {
        Integers(words) => {
            (output.iter().map(|&it| it.into()).collect(), words.iter().map(|&it| it.into()).collect(), 0.0)
        }
        Floats(values) => {
            let largest = values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
            (output.iter().map(|&bits| f32::from_bits(bits).into()).collect(), values.clone(), TOLERANCE * largest)
        }
    };
    for (index, actual) in actual.into_iter().enumerate() {
        let expected = expected.get(index).copied().unwrap_or(0.0);
        ensure!((actual - expected).abs() <= tolerance, "element {index}: expected {expected}, found {actual}");
    }
    Ok(())
}
