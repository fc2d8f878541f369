//! Runs the example compiler on a device, and tests `Input::from_inkwell`.

use inkwell::context::Context;
use inkwell::targets::TargetTriple;
use spirant::{Input, Translator};
use spirv_tests::device::select_runtime;
use spirv_tests::tools::run_command;
use std::process::Command;

#[test]
fn a_formula_runs() {
    let mut formula = Command::new(env!("CARGO_BIN_EXE_formula"));
    let printed =
        run_command(select_runtime(&mut formula).args(["x x * 9 + sqrt 1 - 2 / 0 cos *", "0", "4"]), &[]).unwrap();
    let printed = String::from_utf8(printed).unwrap();
    let values: Vec<f32> = printed.trim_matches(['[', ']', '\n']).split(", ").map(|it| it.parse().unwrap()).collect();
    assert!(matches!(values[..], [a, b] if (a - 1.0).abs() < 1e-5 && (b - 2.0).abs() < 1e-5), "{printed}");
}

#[test]
fn error_names_an_invalid_module_after_its_context_is_dropped() {
    let input = {
        let context = Context::create();
        let (module, builder) = (context.create_module("unit"), context.create_builder());
        module.set_triple(&TargetTriple::create("spirv64"));
        let function = module.add_function("f", context.i32_type().fn_type(&[], false), None);
        builder.position_at_end(context.append_basic_block(function, ""));
        builder.build_return(None).unwrap();
        Input::from_inkwell(&module)
    };
    let translation = std::thread::spawn(|| Translator::default().translate(input, Vec::new()));
    let error = translation.join().unwrap().unwrap_err();
    assert!(error.to_string().starts_with("unit: in @f: "), "{error}");
}
