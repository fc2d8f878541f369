//! The disassembler: `spirv-as` must read its text back to the same words.

use std::assert_matches;
use std::io::{ErrorKind, Write};

use spirant_emit::spirv::Op;
use spirant_emit::{Allowed, Disassembler, Extensions, Section};

use crate::support::*;

/// One of each form of operand. It is well formed, but not valid.
const OPERAND_FORMS: &str = r#"
     OpCapability Kernel
%1 = OpExtInstImport "OpenCL.std"
%2 = OpExtInstImport "OpenCL.DebugInfo.100"
%3 = OpExtInstImport "NonSemantic.Unknown"
%4 = OpString "a \"quoted\" \\ ; naïve
second line"
     OpName %4 ""
     OpName %4 "four"
     OpDecorate %4 LinkageAttributes "name" Export
     OpDecorate %4 FPMaxErrorDecorationINTEL 2.5
     OpGroupMemberDecorate %4 %5 1 %6 2
%5 = OpTypeInt 64 0
%6 = OpTypeInt 16 1
%7 = OpConstant %5 18446744073709551615
%8 = OpConstant %6 -2
%9 = OpSpecConstantOp %5 CompositeExtract %7 1 2
%10 = OpExtInst %5 %1 vstore_half_r %7 %7 %7 RTZ
%11 = OpExtInst %5 %2 DebugTypePointer %5 Generic FlagIsLocal|FlagArtificial
%12 = OpExtInst %5 %2 DebugOperation BitPiece 1 2
%13 = OpExtInst %5 %3 77 %7
%14 = OpLoad %5 %7 Volatile|Aligned 8
%15 = OpPhi %6 %7 %8 %9 %10
%16 = OpFunction %5 None %6
      OpSwitch %14 %7 4294967296 %8 1 %9
      OpSwitch %15 %7 -1 %8
"#;

fn assert_round_trip(binary: &[u8]) {
    const HEADER_BYTES: usize = 20;
    assert!(assemble_text(&disassemble_binary(binary))[HEADER_BYTES..] == binary[HEADER_BYTES..]);
}

#[test]
fn every_operand_form_round_trips() {
    let text = disassemble_binary(&assemble_text(OPERAND_FORMS));
    let instructions = text.lines().skip_while(|line| line.starts_with(';'));
    assert_eq!(
        instructions.map(str::trim).collect::<Vec<_>>(),
        OPERAND_FORMS.trim().lines().map(str::trim).collect::<Vec<_>>()
    );
}

#[test]
fn numeric_literals_round_trip_exactly() {
    // Every exponent with the fractions at the edges: zeros, subnormals, infinities and both kinds of NaN.
    let generate_patterns = |width: u32, fraction_bits: u32| {
        let top = 1u64 << (fraction_bits - 1);
        let fractions = [0, 1, top / 3, top, top + 1, 2 * top - 1];
        (0..1u64 << (width - fraction_bits)).flat_map(move |high| fractions.map(|low| high << fraction_bits | low))
    };
    let (binary, _) = build_module(Allowed { extensions: Extensions::ALL, ..Allowed::default() }, |f| {
        let (half, single, double, wide) =
            (declare_float(f, 16), declare_float(f, 32), declare_float(f, 64), declare_int(f, 96));
        let bfloat = declare_type(f, Op::TypeFloat, &[], &[16, 0]);
        let mut define_constant = |ty, words: &[u32]| {
            let id = f.id();
            emit_instruction(f, Section::Globals, Op::Constant, &[ty, id], words);
        };
        generate_patterns(16, 10).for_each(|bits| define_constant(half, &[bits as u32]));
        generate_patterns(32, 23).for_each(|bits| define_constant(single, &[bits as u32]));
        generate_patterns(64, 52).for_each(|bits| define_constant(double, &[bits as u32, (bits >> 32) as u32]));
        define_constant(bfloat, &[0x7fc1]);
        define_constant(wide, &[1, 2, u32::MAX]);
        define_constant(single, &[0]);
    })
    .unwrap();
    assert_round_trip(&binary);
}

#[test]
fn output_is_independent_of_chunk_size() {
    let binary = assemble_text(OPERAND_FORMS);
    for size in [1, 3, 4, 21] {
        let mut disassembler = Disassembler::new(Vec::new());
        binary.chunks(size).for_each(|chunk| disassembler.write_all(chunk).unwrap());
        assert_eq!(disassembler.finish().unwrap(), disassemble_binary(&binary).as_bytes());
    }
}

#[test]
fn corrupt_input_gives_text_or_an_error() {
    let get_error_kind = |binary: &[u8]| {
        let mut disassembler = Disassembler::new(std::io::sink());
        disassembler.write_all(binary).and_then(|()| disassembler.finish()).err().map(|error| error.kind())
    };
    let mut binary = assemble_text(OPERAND_FORMS);
    for truncated in [&[], &binary[..19], &binary[..binary.len() - 4], &binary[4..]] {
        assert_eq!(get_error_kind(truncated), Some(ErrorKind::InvalidData));
    }
    for bit in 0..binary.len() * 8 {
        binary[bit / 8] ^= 1 << (bit % 8);
        assert_matches!(get_error_kind(&binary), None | Some(ErrorKind::InvalidData));
        binary[bit / 8] ^= 1 << (bit % 8);
    }
}
