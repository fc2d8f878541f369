//! Random accesses to allocas at constant offsets, for `sroa` and `inline`, with the result of a model of bytes.

use fastrand::Rng;
use std::fmt::Write;

/// The size of the input, of each alloca, and of the output of each program.
pub const BYTE_COUNT: usize = 48;
const STEP_COUNT: usize = 14;
/// The accessed types and their sizes. None has padding.
const TYPES: [(&str, usize); 14] = [
    ("i8", 1),
    ("i16", 2),
    ("i24", 3),
    ("i32", 4),
    ("i64", 8),
    ("float", 4),
    ("ptr addrspace(1)", 8),
    ("<4 x i8>", 4),
    ("<2 x i16>", 4),
    ("<3 x i32>", 12),
    ("<4 x float>", 16),
    ("<2 x ptr addrspace(1)>", 16),
    ("{ i16, i16, float }", 8),
    ("[3 x i16]", 6),
];
/// The name and the pointer type of each object.
const OBJECTS: [(&str, &str); 4] =
    [("in", "ptr addrspace(1)"), ("first", "ptr"), ("second", "ptr"), ("out", "ptr addrspace(1)")];

/// Returns a module whose kernel `test` runs one program for each of `seeds` on `input`, and the expected output.
pub fn generate_module(seeds: std::ops::Range<u64>, input: &[u8; BYTE_COUNT]) -> (String, Vec<u8>) {
    let mut kernel = "define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {\n".to_owned();
    let (mut text, mut expected) = ("target triple = \"spir64-unknown-unknown\"\n".to_owned(), Vec::new());
    for seed in seeds {
        kernel += &format!("  %out{seed} = getelementptr i8, ptr addrspace(1) %out, i64 {}\n", expected.len());
        kernel += &format!("  call void @program{seed}(ptr addrspace(1) %out{seed}, ptr addrspace(1) %in)\n");
        let mut memory = [*input, *input, [0x5a; BYTE_COUNT], [0; BYTE_COUNT]];
        print_program(&mut text, seed, &mut memory).expect("writing to a string succeeds");
        expected.extend(memory[3]);
    }
    (text + &kernel + "  ret void\n}\n", expected)
}

/// Prints the program for `seed`, and applies it to `memory`, which is indexed like [`OBJECTS`].
fn print_program(text: &mut String, seed: u64, memory: &mut [[u8; BYTE_COUNT]; 4]) -> std::fmt::Result {
    let (mut random, mut helpers) = (Rng::with_seed(seed), String::new());
    let alignment = [1, 2, 4, 8][random.usize(..4)];
    writeln!(text, "define internal void @program{seed}(ptr addrspace(1) %out, ptr addrspace(1) %in) {{")?;
    writeln!(text, "  %first = alloca {{ ptr, float, <4 x i8>, <4 x i32>, [2 x i64] }}\n  %second = alloca [48 x i8]")?;
    writeln!(text, "  call void @llvm.memcpy.p0.p1.i64(ptr %first, ptr addrspace(1) %in, i64 {BYTE_COUNT}, i1 false)")?;
    writeln!(text, "  call void @llvm.memset.p0.i64(ptr %second, i8 90, i64 {BYTE_COUNT}, i1 false)")?;
    for step in 0..STEP_COUNT {
        // Each step is conditional on one byte of the input, so the variables need phis.
        writeln!(text, "  %address{step} = getelementptr i8, ptr addrspace(1) %in, i64 {step}")?;
        writeln!(text, "  %byte{step} = load i8, ptr addrspace(1) %address{step}")?;
        let threshold = random.u8(..80);
        writeln!(text, "  %condition{step} = icmp uge i8 %byte{step}, {threshold}")?;
        writeln!(text, "  br i1 %condition{step}, label %then{step}, label %next{step}\nthen{step}:")?;

        let (kind, (ty, type_size)) = (random.usize(..5), TYPES[random.usize(..TYPES.len())]);
        let size = if kind < 3 { type_size } else { random.usize(..=BYTE_COUNT / 2) };
        let objects = [random.usize(..3), random.usize(1..4)];
        let offsets = objects.map(|_| random.usize(..=BYTE_COUNT - size) / alignment * alignment);
        let [source_type, destination_type] = objects.map(|object| OBJECTS[object].1);
        for (name, (object, offset)) in ["source", "destination"].into_iter().zip(objects.into_iter().zip(offsets)) {
            let (base, pointer_type) = OBJECTS[object];
            writeln!(text, "  %{name}{step} = getelementptr i8, {pointer_type} %{base}, i64 {offset}")?;
        }
        let [source, destination] =
            [format!("{source_type} %source{step}"), format!("{destination_type} %destination{step}")];
        let [source_space, destination_space] = objects.map(|object| usize::from(OBJECTS[object].1 != "ptr"));
        let copy =
            format!("  %value{step} = load {ty}, {source}, align 1\n  store {ty} %value{step}, {destination}, align 1");
        let mut bytes = memory[objects[0]][offsets[0]..][..size].to_vec();
        match kind {
            0 | 1 => writeln!(text, "{copy}")?,
            2 => {
                let function = format!("void @copy{seed}.{step}({source}, {destination})");
                writeln!(helpers, "define internal {function} {{\n{copy}\n  ret void\n}}")?;
                writeln!(text, "  call {function}")?;
            }
            3 => {
                let name = format!("llvm.memmove.p{destination_space}.p{source_space}.i64");
                writeln!(text, "  call void @{name}({destination}, {source}, i64 {size}, i1 false)")?;
            }
            _ => {
                let name = format!("llvm.memset.p{destination_space}.i64");
                writeln!(text, "  call void @{name}({destination}, i8 %byte{step}, i64 {size}, i1 false)")?;
                bytes.fill(memory[0][step]);
            }
        }
        if memory[0][step] >= threshold {
            memory[objects[1]][offsets[1]..][..size].copy_from_slice(&bytes);
        }
        writeln!(text, "  br label %next{step}\nnext{step}:")?;
    }
    if random.bool() {
        let (object, size) = (random.usize(1..3), random.usize(..=BYTE_COUNT));
        let source = OBJECTS[object].0;
        writeln!(
            text,
            "  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %out, ptr %{source}, i64 {size}, i1 false)"
        )?;
        let bytes = memory[object];
        memory[3][..size].copy_from_slice(&bytes[..size]);
    }
    writeln!(text, "  ret void\n}}\n{helpers}")
}
