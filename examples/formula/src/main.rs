//! A whole compiler: builds a kernel for a formula with inkwell, translates it with spirant, and runs it.
//!
//! ```sh
//! cargo run -p formula -- 'x x * 9 + sqrt' 0 4
//! ```
//!
//! The formula is in postfix notation, over `x`, numbers, `+ - * /`, `sqrt`, `sin` and `cos`.

use anyhow::{Context as _, Result, bail, ensure};
use inkwell::AddressSpace;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::TargetTriple;
use inkwell::values::FloatValue;
use spirant::{Input, Translator};
use spirant_run::{Arg, Device, Range};

/// LLVM's number for `spir_kernel`.
const SPIR_KERNEL_CALLING_CONVENTION: u32 = 76;
const GLOBAL_ADDRESS_SPACE: u16 = 1;

/// `kernel void apply(global float *values)`, which applies `formula` to each element of `values`.
fn compile_formula<'c>(context: &'c Context, formula: &str) -> Result<Module<'c>> {
    let (module, builder) = (context.create_module("formula"), context.create_builder());
    module.set_triple(&TargetTriple::create("spirv64-unknown-unknown"));
    let (int, float) = (context.i32_type(), context.f32_type());
    let global_id = module.add_function("_Z13get_global_idj", context.i64_type().fn_type(&[int.into()], false), None);
    let buffer = context.ptr_type(AddressSpace::from(GLOBAL_ADDRESS_SPACE));
    let kernel = module.add_function("apply", context.void_type().fn_type(&[buffer.into()], false), None);
    kernel.set_call_conventions(SPIR_KERNEL_CALLING_CONVENTION);

    builder.position_at_end(context.append_basic_block(kernel, "entry"));
    let index = builder.build_call(global_id, &[int.const_zero().into()], "index")?.try_as_basic_value().unwrap_basic();
    let values = kernel.get_params()[0].into_pointer_value();
    #[allow(unsafe_code, reason = "build_gep requires indices that are valid for the type; a single index always is")]
    let element = unsafe { builder.build_gep(float, values, &[index.into_int_value()], "element") }?;
    let x = builder.build_load(float, element, "x")?.into_float_value();
    builder.build_store(element, emit_formula(formula, x, &module, &builder)?)?;
    builder.build_return(None)?;
    Ok(module)
}

fn emit_formula<'c>(
    formula: &str,
    x: FloatValue<'c>,
    module: &Module<'c>,
    builder: &Builder<'c>,
) -> Result<FloatValue<'c>> {
    let (float, mut stack) = (x.get_type(), Vec::new());
    for token in formula.split_whitespace() {
        let mut pop = || stack.pop().with_context(|| format!("operator `{token}`: the operand stack is empty"));
        let value = match token {
            "x" => x,
            "+" | "-" | "*" | "/" => match (token, pop()?, pop()?) {
                ("+", right, left) => builder.build_float_add(left, right, "")?,
                ("-", right, left) => builder.build_float_sub(left, right, "")?,
                ("*", right, left) => builder.build_float_mul(left, right, "")?,
                (_, right, left) => builder.build_float_div(left, right, "")?,
            },
            "sqrt" | "sin" | "cos" => {
                let name = format!("llvm.{token}.f32");
                let declare = || module.add_function(&name, float.fn_type(&[float.into()], false), None);
                let call =
                    builder.build_call(module.get_function(&name).unwrap_or_else(declare), &[pop()?.into()], "")?;
                call.try_as_basic_value().unwrap_basic().into_float_value()
            }
            _ => float.const_float(
                token.parse().with_context(|| format!("expected a number, `x` or an operator, found `{token}`"))?,
            ),
        };
        stack.push(value);
    }
    let [result] = stack[..] else { bail!("expected 1 value on the stack after the formula, found {}", stack.len()) };
    Ok(result)
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    ensure!(arguments.len() > 1, "usage: formula FORMULA VALUE...");
    let values = arguments[1..].iter().map(|value| value.parse()).collect::<Result<Vec<f32>, _>>()?;

    let llvm = Context::create();
    let module = compile_formula(&llvm, &arguments[0])?;
    let mut spirv = Vec::new();
    let report = Translator::default().translate(Input::from_inkwell(&module), &mut spirv)?;

    let device = spirant_run::Context::new(&Device::first()?)?;
    let (program, buffer) = (device.program(&spirv)?, device.buffer(&values)?);
    program.kernel(&report.kernels[0].name)?.run(&Range::new(&[values.len()]), &[Arg::Buffer(&buffer)])?;
    println!("{:?}", buffer.read::<f32>()?);
    Ok(())
}
