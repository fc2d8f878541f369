//! Metadata nodes and debug info.

use crate::{SAMPLE, index_text};
use bumpalo::Bump;
use spirant_ir::{Field, Md, NodeKind, Op, ReadOptions, Tables, Ty};

#[test]
fn nodes_have_their_operands_fields_and_defaults() {
    let (input, arena) = (index_text(SAMPLE.as_bytes()).unwrap(), Bump::new());
    let (module, mut reader) = (input.module(), input.create_reader());
    let ids = module.get_named_metadata("samples").unwrap();
    let nodes: Vec<_> = ids.iter().map(|&id| reader.read_node(id, &arena).unwrap()).collect();
    let [_, tuple, new, old, basic, range, expression, label] = nodes[..] else { panic!("{nodes:?}") };
    let kernel = module.all_globals().find(|(_, global)| global.is_kernel()).unwrap().0;
    let constants = [Md::Bits(Ty::FLOAT, 0x3f80_0000), Md::Global(kernel), Md::Other(Ty::I32.with_lanes(4))];
    assert_eq!(tuple.operands[..3], [Md::Null, Md::String(b"a\0b"), Md::String(b"")]);
    assert_eq!(tuple.operands[3..6], constants);
    assert_eq!(tuple.operands[6..], [Md::Bits(Ty::I8, 0xff), Md::Node(ids[0])]);
    assert_eq!((new.number(Field::Flags), new.number(Field::SpFlags)), (0x103, 0x18));
    assert_eq!((new.get(Field::Name), new.get(Field::LinkageName)), (Md::String(b"kernel"), Md::Null));
    assert_eq!((old.number(Field::SpFlags), old.get(Field::IsLocal)), (0xd, Md::Null));
    assert_eq!((basic.number(Field::Tag), basic.number(Field::Encoding)), (0x24, 5));
    assert_eq!(range.number(Field::Count), u64::MAX);
    assert_eq!(expression.operands, [0x10, u64::MAX, 0x33, 0x1000, 0, 32].map(|bits| Md::Bits(Ty::I64, bits)));
    assert_eq!(label.kind, NodeKind::Other);
}

#[test]
fn debug_info_and_offsets_are_kept_on_request() {
    let (input, arena) = (index_text(SAMPLE.as_bytes()).unwrap(), Bump::new());
    let mut pool = input.module().pool.overlay(Tables::default());
    let kernel = input.module().all_globals().find(|(_, global)| global.is_kernel()).unwrap().0;
    let mut read = |options| input.create_reader().read_body(kernel, options, &mut pool, &arena).unwrap();
    let (plain, full) = (read(ReadOptions::default()), read(ReadOptions { debug: true, names: true }));
    let records = full.insts.iter().filter(|inst| matches!(inst.op, Op::Debug(_)));
    assert_eq!(records.map(|inst| inst.args.len()).collect::<Vec<_>>(), [3, 3, 4]);
    assert_eq!((plain.insts.len() + 3, plain.metadata.locations.len()), (full.insts.len(), 0));
    let load = full.insts.iter().find(|inst| matches!(inst.op, Op::Load { .. })).unwrap().origin;
    assert_eq!(full.metadata.location(load).map(|location| (location.line, location.column)), Some((3, 7)));
    let line = input.source_line(full.metadata.offsets[load as usize]).unwrap();
    assert!(line.text[line.mark..].starts_with("%x = load"), "{line:?}");
}
