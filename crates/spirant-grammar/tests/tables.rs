//! The generated tables, checked against themselves and against the `spirv` crate.

use spirant_grammar::spirv::{Capability, Op};
use spirant_grammar::{self as grammar, Category, ExtendedSet, Extension, Extensions, Kind, Opcode, Version};

#[test]
fn every_instruction_is_found_by_number_and_by_name() {
    for instruction in grammar::instructions() {
        assert_eq!(grammar::instruction(instruction.opcode()), Some(instruction));
        assert_eq!(grammar::instruction_named(instruction.name()), Some(instruction));
        for kind in instruction.operands().iter().map(|operand| operand.kind) {
            // The parser reads an empty mask as an enumerant. An empty `CooperativeMatrixReduce` is invalid.
            let may_be_empty = kind.category() == Category::BitEnum && kind != Kind::CooperativeMatrixReduce;
            assert!(!may_be_empty || kind.enumerant(0).is_some(), "{kind:?} has no empty mask");
            for enumerant in kind.enumerants() {
                assert_eq!(kind.enumerant(enumerant.value()), Some(enumerant));
                assert_eq!(kind.enumerant_named(enumerant.name()), Some(enumerant));
            }
        }
    }
    for set in ExtendedSet::ALL {
        for instruction in set.instructions() {
            assert_eq!(set.instruction(instruction.number()), Some(instruction));
            assert_eq!(set.instruction_named(instruction.name()), Some(instruction));
        }
    }
    assert_eq!(grammar::instruction(Opcode(9)), None);
}

#[test]
fn tables_cover_the_spirv_crate() {
    for number in 0..=u16::MAX.into() {
        if let Some(op) = Op::from_u32(number) {
            assert_eq!(grammar::instruction_named(&format!("{op:?}")).map(|found| found.number()), Some(number));
        }
        if let Some(capability) = Capability::from_u32(number) {
            let found = Kind::Capability.enumerant_named(&format!("{capability:?}"));
            assert_eq!(found.map(|found| found.value()), Some(number));
        }
    }
}

#[test]
fn aliases_resolve_to_the_same_row() {
    assert_eq!(grammar::instruction_named("SDotKHR"), grammar::instruction(Op::SDot));
    assert_eq!(Kind::BuiltIn.enumerant_named("SubgroupEqMaskKHR").unwrap().name(), "SubgroupEqMask");
}

#[test]
fn extensions_and_versions_parse_from_their_names() {
    assert!(Extension::all().all(|extension| Extension::from_name(extension.name()) == Some(extension)));
    assert_eq!(Extension::from_name("SPV_KHR_linkonce_odr"), Some(Extension::SPV_KHR_linkonce_odr));
    assert_eq!(Extension::from_name("SPV_KHR_linkonce"), None);
    let mut set = Extensions::ALL;
    set.remove(Extension::SPV_KHR_fma);
    assert_eq!(Extension::all().filter(|&extension| !set.contains(extension)).count(), 1);
    assert_eq!("1.4".parse(), Ok(Version::V1_4));
    assert!(["", "1", "1.7", "2.0", "1.40"].iter().all(|text| text.parse::<Version>().is_err()));
}
