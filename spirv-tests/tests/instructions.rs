//! Calls every instruction of the grammar as `__spirv_Name`, with random types. Each call must be rejected or
//! translate to a valid module.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use spirant::{Extensions, Input, Options, TargetEnv, Translator};
use spirant_emit::grammar::{self, Instruction, Kind};
use spirv_tests::tools;

/// A type, and the constant that a call passes for it, if any.
const OPERANDS: [(&str, Option<u32>); 30] = [
    ("i32", Some(0)),
    ("i32", Some(1)),
    ("i32", Some(2)),
    ("i32", Some(3)),
    ("i32", Some(4)),
    ("i32", Some(6)),
    ("i32", None),
    ("i16", None),
    ("bfloat", None),
    ("ptr addrspace(2)", None),
    ("ptr addrspace(3)", None),
    ("i1", None),
    ("i8", None),
    ("i64", None),
    ("half", None),
    ("float", None),
    ("<2 x i32>", None),
    ("<4 x i32>", None),
    ("<4 x float>", None),
    ("<4 x i1>", None),
    ("<8 x i16>", None),
    ("<8 x float>", None),
    ("{ i32, i32 }", None),
    ("ptr", None),
    ("ptr addrspace(1)", None),
    ("ptr addrspace(4)", None),
    ("target(\"spirv.Pipe\", 0)", None),
    ("target(\"spirv.Image\", void, 1, 0, 0, 0, 0, 0, 0)", None),
    ("target(\"spirv.CooperativeMatrixKHR\", float, 3, 8, 8, 2)", None),
    ("target(\"spirv.CooperativeMatrixKHR\", i32, 3, 8, 4, 0)", None),
];

/// The result and operands of a call.
struct Call {
    result: String,
    operands: Vec<(String, Option<u32>)>,
}

impl Call {
    /// Draws from three types, because most instructions require several operands of one type.
    fn generate_with_any_types(instruction: &Instruction, random: &mut Rng) -> Self {
        let mut candidates = random.choose_multiple(OPERANDS, 2);
        candidates.push(OPERANDS[random.usize(..6)]);
        let result = if instruction.has_result() { candidates[random.usize(..3)].0 } else { "void" };
        let count = (instruction.arguments().len() + random.usize(..2)).saturating_sub(random.usize(..2));
        let operands =
            (0..count).map(|_| candidates[random.usize(..3)]).map(|(ty, constant)| (ty.to_owned(), constant));
        Self { result: result.to_owned(), operands: operands.collect() }
    }

    /// An image of any kind, followed by what could be a sampler, a coordinate, a texel or image operands.
    fn generate_with_image(instruction: &Instruction, random: &mut Rng) -> Self {
        const NUMBERS: [&str; 8] =
            ["i32", "float", "<2 x i32>", "<3 x i32>", "<4 x i32>", "<2 x float>", "<4 x float>", "<4 x half>"];
        let sampled_type = ["void", "void", "float", "half", "i32"][random.usize(..5)];
        let kind = [6, 3, 2, 2, 3, 2, 3].map(|end| if random.bool() { random.u32(..end) } else { 0 }.to_string());
        let image = |name: &str| format!("target(\"spirv.{name}\", {sampled_type}, {})", kind.join(", "));
        let is_sampling = instruction.name().starts_with("ImageSample");
        // None, Grad, Sample, SignExtend, ZeroExtend and Lod, which the validator wrongly rejects in a read or a write.
        let masks = &[0, 4, 0x40, 0x1000, 0x2000, 2][..5 + usize::from(is_sampling)];
        let mask = ("i32".to_owned(), Some(masks[random.usize(..masks.len())]));
        let count = (instruction.arguments().len() + random.usize(..3)).saturating_sub(1);
        let mut number = || NUMBERS[random.usize(..NUMBERS.len())].to_owned();
        if instruction.name() == "SampledImage" {
            let operands = vec![(image("Image"), None), ("target(\"spirv.Sampler\")".to_owned(), None)];
            return Self { result: image("SampledImage"), operands };
        }
        let first = image(if is_sampling { "SampledImage" } else { "Image" });
        let mut operands = vec![(first, None)];
        for operand in instruction.arguments().iter().skip(1) {
            operands.push(if operand.kind == Kind::ImageOperands { mask.clone() } else { (number(), None) });
        }
        operands.push((number(), None));
        operands.truncate(count);
        Self { result: if instruction.has_result() { number() } else { "void".to_owned() }, operands }
    }

    /// Generates a function or a kernel that makes the call.
    fn generate_caller(&self, instruction: &Instruction, number: usize, convention: &str) -> String {
        let list = |show: fn(usize, &str, Option<u32>) -> String| {
            let shown = self.operands.iter().enumerate().map(|(index, (ty, constant))| show(index, ty, *constant));
            Vec::from_iter(shown).join(", ")
        };
        let params = list(|index, ty, _| format!("{ty} %p{index}"));
        let args = list(|index, ty, constant| constant.map_or(format!("{ty} %p{index}"), |it| format!("{ty} {it}")));
        let callee = format!("{} @__spirv_{}.{number}", self.result, instruction.name());
        format!(
            "declare {callee}({params})\ndefine {convention} void @f{number}({params}) {{\n  call {callee}({args})\n  ret void\n}}\n"
        )
    }
}

/// Validates the calls that translate, and returns the number of instructions that had such a call.
fn validate_random_calls(
    target_env: TargetEnv,
    name_filter: &str,
    attempt_count: usize,
    generate_call: fn(&Instruction, &mut Rng) -> Call,
) -> Result<usize> {
    let mut options = Options::default();
    (options.target_env, options.extensions) = (target_env, Extensions::ALL);
    let convention = if target_env == TargetEnv::OpenCl { "" } else { "spir_kernel" };
    let mut translator = Translator::new(options);
    let mut translate = |functions: &str| {
        let (text, mut module) = (format!("target triple = \"spir64\"\n{functions}"), Vec::new());
        translator.translate(Input::from_bytes(text.as_bytes()), &mut module).map(|_| module)
    };
    let (mut random, mut translated_count, mut failures) = (Rng::with_seed(1), 0, Vec::new());
    // The validator rejects every type of motion estimation.
    let is_selected = |it: &&Instruction| it.name().contains(name_filter) && !it.name().contains("Avc");
    for instruction in grammar::instructions().iter().filter(is_selected) {
        let mut accepted = String::new();
        for number in 0..attempt_count {
            let function = generate_call(instruction, &mut random).generate_caller(instruction, number, convention);
            match translate(&function) {
                Ok(_) => accepted += &function,
                Err(error) if error.message().contains("does not map to a supported opcode") => break,
                Err(_) => {}
            }
        }
        if !accepted.is_empty() {
            translated_count += 1;
            let validated = tools::validate_spirv(&translate(&accepted).context(instruction.name())?);
            failures.extend(validated.err().map(|error| format!("{}: {error}", instruction.name())));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(translated_count)
}

#[test]
fn random_calls_are_rejected_or_valid() -> Result<()> {
    let translated_count = validate_random_calls(TargetEnv::OpenCl, "", 200, Call::generate_with_any_types)?;
    ensure!(translated_count >= 150, "expected at least 150 translated instructions, found {translated_count}");
    Ok(())
}

#[test]
fn random_image_calls_are_rejected_or_valid() -> Result<()> {
    let translated_count = validate_random_calls(TargetEnv::OpenCl, "Image", 1500, Call::generate_with_image)?;
    ensure!(translated_count >= 10, "expected at least 10 translated instructions, found {translated_count}");
    Ok(())
}

/// `SPIRANT_CALL_COUNT` sets the attempts for each instruction.
#[test]
fn random_calls_are_rejected_or_valid_on_vulkan() -> Result<()> {
    let count = std::env::var("SPIRANT_CALL_COUNT").map_or(Ok(6), |text| text.parse())?;
    let translated_count = validate_random_calls(TargetEnv::Vulkan1_3, "", count, Call::generate_with_any_types)?
        + validate_random_calls(TargetEnv::Vulkan1_3, "Image", 5 * count, Call::generate_with_image)?;
    ensure!(translated_count >= 20, "expected at least 20 translated instructions, found {translated_count}");
    Ok(())
}
