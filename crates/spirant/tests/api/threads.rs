//! The output is independent of the worker threads and of concurrent translations.

use crate::support::*;
use spirant::{Input, Library, Translator};
use spirv_tests::tools::validate_spirv;
use std::num::NonZeroUsize;
use std::sync::Barrier;
use std::thread;

/// Each function has its own constants, types, builtins and callees, so any reordering changes the output.
fn generate_functions(prefix: &str, count: usize, callee: impl Fn(usize) -> String) -> String {
    let format_function = |number| {
        format!(
            "define i32 @{prefix}{number}() {{
              %array = alloca [{} x i32]
              %id = call i64 @{}(i32 0)
              %low = trunc i64 %id to i32
              %rest = call i32 @{}()
              %mixed = mul i32 %low, {number}
              %sum = add i32 %mixed, %rest
              store i32 %sum, ptr %array
              ret i32 %sum
            }}\n",
            number + 1,
            ["_Z13get_global_idj", "_Z12get_local_idj"][number % 2],
            callee(number)
        )
    };
    "declare i64 @_Z13get_global_idj(i32)\ndeclare i64 @_Z12get_local_idj(i32)\n".to_owned()
        + &(0..count).map(format_function).collect::<String>()
}

/// A tree of calls, in a file that is too large to be read whole.
fn generate_call_tree() -> (tempfile::NamedTempFile, Library<'static>) {
    let get_parent_name = |number| if number == 0 { "root".into() } else { format!("node{}", number / 2) };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        format_module(&(generate_functions("node", 1000, get_parent_name) + &format_constant_function("", "root", 1))),
    )
    .unwrap();
    let library = Library::open(&file).unwrap();
    (file, library)
}

fn generate_caller(count: usize, seed: usize) -> Vec<u8> {
    let nodes: String = (0..1000).map(|number| format_declaration(&format!("node{number}"))).collect();
    format_module(
        &(nodes
            + &generate_functions("own", count, |number| format!("node{}", (number * 37 + seed * 61) % 1000))
            + &format_calling_kernel(&["own0"])),
    )
}

#[test]
fn sixteen_threads_share_one_library() {
    let (_file, library) = generate_call_tree();
    let inputs: Vec<_> = (0..16).map(|seed| [generate_caller(10, seed)]).collect();
    let link =
        |translator: &mut Translator, number: usize| link_with(translator, &inputs[number], &[&library]).unwrap().spirv;
    let serial: Vec<_> = (0..16).map(|number| link(&mut Translator::default(), number)).collect();
    validate_spirv(&serial[0]).unwrap();
    assert_ne!(serial[0], serial[1]);
    let barrier = Barrier::new(16);
    let run_worker = |first: usize| {
        let mut translator = Translator::default();
        barrier.wait();
        for number in (first..first + 4).map(|number| number % 16) {
            assert!(link(&mut translator, number) == serial[number], "input {number} differs");
        }
    };
    thread::scope(|scope| (0..16).for_each(|first| _ = scope.spawn(move || run_worker(first))));
}

#[test]
fn output_is_independent_of_thread_count() {
    let ((_file, library), inputs, mut translator) =
        (generate_call_tree(), [generate_caller(3000, 0)], Translator::default());
    let outputs = [1, 2, 3, 8, 1].map(|threads| {
        translator.options.threads = NonZeroUsize::new(threads);
        let linked = link_with(&mut translator, &inputs, &[&library]).unwrap();
        assert_eq!(linked.report.stats.threads, threads);
        linked.spirv
    });
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn first_error_is_independent_of_thread_count() {
    let callee = |number| if number % 700 == 699 { format!("absent{number}") } else { "own0".into() };
    let (ir, mut translator) = (format_module(&generate_functions("own", 3000, callee)), Translator::default());
    for threads in [8, 3, 1] {
        translator.options.threads = NonZeroUsize::new(threads);
        let error = translator.translate(Input::from_bytes(&ir), Vec::new()).unwrap_err();
        assert_eq!(error.place().symbol.as_deref(), Some("own699"));
    }
    let valid_ir = format_module(&generate_functions("own", 3000, |_| "own0".into()));
    translator.options.threads = NonZeroUsize::new(8);
    let retried_output = link_with(&mut translator, std::slice::from_ref(&valid_ir), &[]).unwrap().spirv;
    assert!(retried_output == spirant::translate(&valid_ir, &Default::default()).unwrap());
}

#[test]
fn the_ir_dump_is_in_function_order_for_any_thread_count() {
    let (ir, mut translator) =
        (format_module(&generate_functions("own", 1500, |_| "own0".into())), Translator::default());
    translator.options.print_after = vec!["builtins".into()];
    let [serial, parallel] = [1, 4].map(|thread_count| {
        translator.options.threads = NonZeroUsize::new(thread_count);
        translator.translate(Input::from_bytes(&ir), Vec::new()).unwrap().ir_dump
    });
    assert_eq!(serial.matches("; IR after builtins\ndefine").count(), 1500);
    assert!(serial == parallel, "the dump depends on the thread count");

    translator.options.print_after = vec!["no-such-pass".into()];
    let error = translator.translate(Input::from_bytes(&ir), Vec::new()).unwrap_err();
    assert!(error.to_string().contains("unknown pass `no-such-pass`: expected one of"), "{error}");
}
