//! What appears on a terminal, which `script` provides.

use crate::support::*;
use spirv_tests::tools::capture_output;

const CLEAR_LINE: &str = "\r\x1b[K";

/// Returns the exit code and the terminal output.
fn run_on_terminal(directory: &TestDirectory, line: &str) -> (Option<i32>, String) {
    let mut shell = directory.create_shell_command("script --quiet --return --command \"$LINE\" /dev/null");
    let output = capture_output(shell.envs([("LINE", line), ("TERM", "xterm"), ("SHELL", "/bin/sh")]), &[]).unwrap();
    (output.status.code(), decode_text(&output.stdout))
}

#[test]
fn terminal_accepts_assembly_and_rejects_binary() {
    let directory = TestDirectory::new();
    for line in ["spirant in.bc -o -", "spirant < in.bc", "spirant in.bc -o /dev/tty", "spirant in.bc -o /dev/stdout"] {
        let (code, terminal_output) = run_on_terminal(&directory, line);
        assert!(
            code == Some(1) && terminal_output.lines().count() == 1 && terminal_output.contains("or -S"),
            "{line}: {terminal_output:?}"
        );
    }
    let (code, terminal_output) = run_on_terminal(&directory, "spirant in.bc -S -o -");
    assert!(code == Some(0) && terminal_output.contains("OpEntryPoint"), "{terminal_output:?}");
    let (code, terminal_output) = run_on_terminal(&directory, "spirant");
    assert!(code == Some(1) && terminal_output.contains("no input file"), "{terminal_output:?}");
}

#[test]
fn long_translation_draws_and_clears_the_progress_bar() {
    let directory = TestDirectory::new();
    directory.write_file("large.ll", generate_large_module());
    // The pause comes after spirant has begun to read, so the run is long on any machine.
    let delay_input = |command: &str| format!("(cat large.ll; sleep 0.4) | {command} -o out");
    let (code, terminal_output) = run_on_terminal(&directory, &delay_input("spirant"));
    assert!(
        code == Some(0) && terminal_output.contains("/20001 functions") && terminal_output.ends_with(CLEAR_LINE),
        "{terminal_output:?}"
    );
    assert_eq!(run_on_terminal(&directory, &delay_input("TERM=dumb spirant")), (Some(0), String::new()));
    directory.expect_success(&delay_input("spirant"));
    assert_eq!(run_on_terminal(&directory, "spirant in.bc"), (Some(0), String::new()));

    directory.write_file("large.ll", generate_large_module() + "define i32 @last() {\n  ret void\n}");
    let (code, terminal_output) = run_on_terminal(&directory, &delay_input("spirant"));
    assert!(
        code == Some(1) && terminal_output.contains(&format!("functions{CLEAR_LINE}spirant: error: ")),
        "{terminal_output:?}"
    );
}
