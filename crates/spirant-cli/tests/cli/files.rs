//! Output files. Every failure gives a clear error, leaves no stray or partial file, and preserves the old output.

use crate::support::*;
use spirv_tests::tools::run_command;
use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};

const OLD_OUTPUT: &[u8] = b"the old output";

/// A directory that also has `large.ll` and an old `out`.
fn create_directory_with_old_output() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("large.ll", generate_large_module());
    directory.write_file("out", OLD_OUTPUT);
    directory
}

#[test]
fn a_failure_leaves_the_old_output() {
    let directory = create_directory_with_old_output();
    directory.expect_success("mkfifo pipe; cp large.ll truncated.ll; mkdir temporary");
    for (script, message) in [
        ("echo nonsense | spirant -o out", "<stdin>"),
        ("head -c 100 in.bc | spirant -o out", "<stdin>"),
        // A file size limit simulates a full disk, for the output or for a temporary file.
        ("head -n 2005 large.ll | (ulimit -f 8; spirant -o out)", "out: File too large"),
        ("head -n 2005 large.ll | (ulimit -f 8; spirant -S -o out)", "out: File too large"),
        ("ulimit -f 64; TMPDIR=temporary spirant large.ll -o out", "temporary: File too large"),
        ("TMPDIR=absent spirant large.ll -o out", " absent: "),
        ("(cat large.ll; true) | TMPDIR=absent spirant -o out", " absent"),
        // Opening the pipe waits until spirant has opened the input before it.
        (
            "(exec > pipe; truncate -s 9999 truncated.ll) & spirant truncated.ll pipe -o out",
            "truncated while it was being read",
        ),
        ("spirant in.bc -o absent/out", "absent/out: cannot create a file in the directory absent: No such file"),
        ("spirant in.bc -o temporary", "temporary: Is a directory"),
        ("spirant temporary -o out", "temporary: cannot read the input"),
        ("spirant in.bc -o /dev/full", "/dev/full: No space left"),
        ("spirant in.bc -S -o - > /dev/full", "standard output: No space left"),
        ("spirant large.ll -o - | true", "standard output: Broken pipe"),
    ] {
        directory.expect_error(script, message);
        assert_eq!(directory.read_file("out"), OLD_OUTPUT, "{script}");
    }
    assert_eq!(fs::read_dir(directory.get_path("temporary")).unwrap().count(), 0);
}

#[test]
fn inputs_may_outnumber_the_file_descriptors() {
    let directory = TestDirectory::new();
    // The comment makes each file too large to be read into memory.
    let padding = "x".repeat(300_000);
    for index in 0..40 {
        let text = format!("target triple = \"spir64\"\ndefine void @f{index}() {{ ret void }}\n; {padding}");
        directory.write_file(&format!("part{index}.ll"), text);
    }
    let assembly = directory.expect_success("ulimit -n 32; spirant part*.ll -j1 -S -o -");
    assert_eq!(String::from_utf8(assembly).unwrap().matches("OpFunctionEnd").count(), 40);
}

#[test]
fn an_input_is_never_replaced() {
    let directory = TestDirectory::new();
    let before = directory.expect_success("ln -s in.bc soft; ln in.bc hard; cp in.bc named.spv; cat in.bc");
    for line in ["in.bc -o ./in.bc", "in.bc -o soft", "in.bc -o hard", "named.spv", "in.ll --library in.bc -o in.bc"] {
        directory.expect_error(&format!("spirant {line}"), "would replace the input");
    }
    directory.expect_error("spirant -o in.bc < in.bc", "would replace the input");
    assert_eq!((directory.read_file("in.bc"), directory.read_file("named.spv")), (before.clone(), before));
}

#[test]
fn devices_pipes_and_links_are_written_through() {
    let directory = create_directory_with_old_output();
    let expected = directory.expect_success("spirant in.bc -o -");
    let get_file_type = |name| fs::symlink_metadata(directory.get_path(name)).unwrap().file_type();
    directory.expect_success("spirant in.bc -o /dev/null");
    assert!(get_file_type("/dev/null").is_char_device());
    assert_eq!(directory.expect_success("mkfifo pipe; cat pipe & spirant in.bc -o pipe && wait"), expected);
    assert_eq!(directory.expect_success("cat in.bc > pipe & spirant pipe -o -"), expected);
    assert!(get_file_type("pipe").is_fifo());
    assert_eq!(
        directory.expect_success(
            "mkdir subdirectory; ln -s ../out subdirectory/link; spirant in.bc -o subdirectory/link && cat out"
        ),
        expected
    );
    assert_eq!(directory.expect_success("ln -s new dangling; spirant in.bc -o dangling && cat new"), expected);
    assert!(get_file_type("subdirectory/link").is_symlink() && get_file_type("dangling").is_symlink());
    directory.expect_error("spirant in.bc -o subdirectory/link/x", "Not a directory");
    directory.expect_success("ln -s cycle cycle");
    directory.expect_error("spirant in.bc -o cycle", "symbolic links");
}

#[test]
fn permissions_are_preserved_or_follow_the_umask() {
    let directory = create_directory_with_old_output();
    directory.expect_success("chmod 751 out; umask 027; spirant in.bc -o out && spirant in.bc -o new");
    let get_mode = |name| fs::metadata(directory.get_path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((get_mode("out"), get_mode("new")), (0o751, 0o640));
}

fn send_signal(signal: &str, process_id: u32) {
    run_command(Command::new("bash").args(["-c", "kill -s \"$0\" \"$1\"", signal, &process_id.to_string()]), &[])
        .unwrap();
}

/// Whether the process has an unnamed file open in `directory`.
fn has_staged_output(directory: &TestDirectory, process_id: u32) -> bool {
    let descriptors = fs::read_dir(format!("/proc/{process_id}/fd")).into_iter().flatten().flatten();
    let mut targets = descriptors.filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
    targets.any(|target| target.starts_with(directory.get_path("")) && target.to_string_lossy().ends_with("(deleted)"))
}

/// Sends a signal while the new output is incomplete. `disposition` is a flag of `env`.
fn signal_while_writing(directory: &TestDirectory, signal: &str, disposition: &str) -> ExitStatus {
    let files_before = directory.list_files();
    for _ in 0..20 {
        directory.write_file("out", OLD_OUTPUT);
        let script = format!("exec env {disposition} spirant large.ll -S -o out");
        let mut child = directory.create_shell_command(&script).spawn().unwrap();
        while !has_staged_output(directory, child.id()) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        if child.try_wait().unwrap().is_some() {
            continue;
        }
        send_signal("STOP", child.id());
        let is_incomplete = has_staged_output(directory, child.id())
            && directory.list_files() == files_before
            && directory.read_file("out") == OLD_OUTPUT;
        if is_incomplete {
            send_signal(signal, child.id());
        }
        send_signal("CONT", child.id());
        let status = child.wait().unwrap();
        assert_eq!(directory.list_files(), files_before);
        if is_incomplete {
            return status;
        }
    }
    panic!("spirant finished before the signal in all 20 attempts");
}

#[test]
fn a_signal_leaves_the_old_output() {
    let directory = create_directory_with_old_output();
    for (signal, number) in [("INT", 2), ("KILL", 9), ("TERM", 15)] {
        assert_eq!(signal_while_writing(&directory, signal, "--default-signal").signal(), Some(number));
        assert_eq!(directory.read_file("out"), OLD_OUTPUT);
    }
    assert!(signal_while_writing(&directory, "HUP", "--ignore-signal=HUP").success());
    assert!(directory.read_file("out").ends_with(b"OpFunctionEnd\n"));
}

#[test]
fn a_writable_file_in_a_read_only_directory_is_overwritten() {
    let directory = TestDirectory::new();
    let expected = directory.expect_success("spirant in.bc -o -");
    // Root bypasses permissions, unless it drops that capability.
    let spirant = "$([ $UID != 0 ] || echo setpriv --bounding-set=-dac_override --inh-caps=-dac_override) spirant";
    directory.expect_success("mkdir locked; head -c 9999 /dev/zero > locked/out; chmod 555 locked");
    assert_eq!(directory.expect_success(&format!("{spirant} in.bc -o locked/out && cat locked/out")), expected);
    directory.expect_error(&format!("{spirant} in.bc -o locked/new"), "in the directory locked: Permission denied");
    directory.expect_success("chmod 755 locked");
}

#[test]
#[ignore = "needs root, for chown and mount"]
fn the_owner_is_preserved_and_a_mount_point_is_overwritten() {
    let directory = TestDirectory::new();
    let expected = directory.expect_success("spirant in.bc -o -");
    // Without the capability, the file cannot be replaced by one with the same owner.
    for prefix in ["", "setpriv --bounding-set=-chown --inh-caps=-chown"] {
        directory.expect_success("echo old > owned; chown 65534:65534 owned; chmod 640 owned");
        let status = directory.expect_success(&format!("{prefix} spirant in.bc -o owned && stat -c %u:%g:%a owned"));
        assert_eq!((&*decode_text(&status), &directory.read_file("owned")), ("65534:65534:640\n", &expected));
    }
    directory.expect_success("head -c 9999 /dev/zero | tee source > bound");
    let files_before = directory.list_files();
    directory.expect_success("unshare -m sh -c 'mount --bind source bound && spirant in.bc -o bound'");
    assert_eq!((directory.read_file("source"), directory.list_files()), (expected, files_before));
}

#[test]
fn sigint_interrupts_a_blocked_read() {
    let directory = create_directory_with_old_output();
    directory.expect_success("mkfifo pipe");
    let before = directory.list_files();
    let mut child = directory.create_shell_command("exec env --default-signal spirant pipe -o out").spawn().unwrap();
    let _writer = fs::File::create(directory.get_path("pipe")).unwrap();
    send_signal("INT", child.id());
    assert_eq!(
        (child.wait().unwrap().signal(), directory.list_files(), &*directory.read_file("out")),
        (Some(2), before, OLD_OUTPUT)
    );
}
