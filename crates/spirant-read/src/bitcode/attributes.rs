//! Attribute groups, and the lists that join them. An attribute that does not affect translation is skipped by its
//! encoding, so new ones need no change here.

use super::operands::{OperandReader, Operands, collect_bytes, unknown_code_error};
use super::stream::{Block, Stream};
use super::types::Types;
use spirant_ir::{Align, Attributes, FunctionFlags, Module, ParamAttributes, ParamFlags, Result, Str, bail, error};

const ALIGN: u64 = 1;
const ALWAYS_INLINE: u64 = 2;
const BY_VAL: u64 = 3;
const NO_ALIAS: u64 = 9;
const NO_CAPTURE: u64 = 11;
const NO_INLINE: u64 = 14;
const NO_RETURN: u64 = 17;
const READ_NONE: u64 = 20;
const READ_ONLY: u64 = 21;
const SIGN_EXT: u64 = 24;
const SRET: u64 = 29;
const ZERO_EXT: u64 = 34;
const OPT_NONE: u64 = 37;
const DEREFERENCEABLE: u64 = 41;
const CONVERGENT: u64 = 43;
const BY_REF: u64 = 69;
const MEMORY: u64 = 86;
const CAPTURES: u64 = 102;

/// The attribute indices of the function and the result. Parameters are numbered from 1.
const FUNCTION_SLOT: u64 = u32::MAX as u64;
const RESULT_SLOT: u64 = 0;

/// The attributes of one function, result or parameter. Only the fields for its `slot` are used.
#[derive(Default)]
pub(super) struct Group {
    id: u64,
    slot: u64,
    function: FunctionFlags,
    strings: Vec<(Str, Str)>,
    param: ParamAttributes,
}

/// Reads the groups, sorted by id.
pub(super) fn read_groups(stream: &mut Stream, block: Block, types: &Types, module: &mut Module) -> Result<Vec<Group>> {
    const GROUP: u64 = 3;
    let (mut groups, mut buffer) = (Vec::new(), Vec::new());
    stream.for_each_record(block, |code, operands| {
        if code == GROUP {
            let mut operands = Operands(operands);
            let mut group = Group { id: operands.read()?, slot: operands.read()?, ..Group::default() };
            while !operands.0.is_empty() {
                group
                    .read_attribute(&mut operands, types, |text| module.add_string(collect_bytes(&mut buffer, text)))?;
            }
            groups.push(group);
        }
        Ok(())
    })?;
    groups.sort_by_key(|group| group.id);
    Ok(groups)
}

impl Group {
    fn read_attribute(
        &mut self,
        operands: &mut Operands,
        types: &Types,
        mut add_string: impl FnMut(&[u64]) -> Result<Str>,
    ) -> Result<()> {
        let mut read_string = |operands: &mut Operands| {
            let len = operands.0.iter().take_while(|&&character| character != 0).count();
            add_string(&operands.read_slice(len as u64 + 1)?[..len])
        };
        match operands.read()? {
            // No argument; or a type that is left out.
            0 | 5 => self.add_flag(operands.read()?),
            1 => self.add_number(operands.read()?, operands.read()?)?,
            3 => self.strings.push((read_string(operands)?, Str::default())),
            4 => self.strings.push((read_string(operands)?, read_string(operands)?)),
            6 => {
                let [kind, ty] = operands.read_array()?;
                if matches!(kind, BY_VAL | SRET | BY_REF) {
                    self.add_flag(kind);
                    self.param.pointee = Some(types.get(ty)?);
                }
            }
            7 => operands.read_array().and_then(|[_, bits]| operands.skip_range(bits))?,
            8 => {
                let [_, count, bits] = operands.read_array()?;
                for _ in 0..count {
                    operands.skip_range(bits)?;
                }
            }
            encoding => return Err(unknown_code_error("attribute encoding", encoding)),
        }
        Ok(())
    }

    fn add_flag(&mut self, kind: u64) {
        self.function |= match kind {
            ALWAYS_INLINE => FunctionFlags::ALWAYS_INLINE,
            CONVERGENT => FunctionFlags::CONVERGENT,
            NO_INLINE => FunctionFlags::NO_INLINE,
            NO_RETURN => FunctionFlags::NO_RETURN,
            OPT_NONE => FunctionFlags::OPT_NONE,
            READ_NONE => FunctionFlags::READ_NONE,
            READ_ONLY => FunctionFlags::READ_ONLY,
            _ => FunctionFlags::empty(),
        };
        self.param.flags |= match kind {
            ZERO_EXT => ParamFlags::ZERO_EXT,
            SIGN_EXT => ParamFlags::SIGN_EXT,
            BY_VAL => ParamFlags::BY_VAL,
            SRET => ParamFlags::SRET,
            BY_REF => ParamFlags::BY_REF,
            NO_ALIAS => ParamFlags::NO_ALIAS,
            NO_CAPTURE => ParamFlags::NO_CAPTURE,
            READ_NONE => ParamFlags::READ_NONE,
            READ_ONLY => ParamFlags::READ_ONLY,
            _ => ParamFlags::empty(),
        };
    }

    fn add_number(&mut self, kind: u64, number: u64) -> Result<()> {
        // `memory` has a bit for reading and one for writing for each kind of memory. Its top byte is a version.
        const EFFECTS: u64 = u64::MAX >> 8;
        const WRITES: u64 = EFFECTS & 0xaaaa_aaaa_aaaa_aaaa;
        match kind {
            ALIGN => self.param.align = Some(Align::from_bytes(number)?),
            DEREFERENCEABLE => self.param.dereferenceable = number,
            MEMORY if number & EFFECTS == 0 => self.add_flag(READ_NONE),
            MEMORY if number & WRITES == 0 => self.add_flag(READ_ONLY),
            CAPTURES if number == 0 => self.add_flag(NO_CAPTURE),
            _ => {}
        }
        Ok(())
    }
}

/// Reads the lists, in the order of their ids from 1.
pub(super) fn read_lists(stream: &mut Stream, block: Block, groups: &[Group], size: u64) -> Result<Vec<Attributes>> {
    const LIST: u64 = 2;
    // A few bits can name a long group or a late parameter. This keeps the memory in proportion to the input.
    let (mut remaining_slots, budget, mut allocated_bytes) = ((1 << 16) + 2 * size, stream.cursor.window.budget, 0);
    let mut lists = Vec::new();
    stream.for_each_record(block, |code, operands| {
        if code != LIST {
            return Err(unknown_code_error("attribute list code", code));
        }
        let mut list = Attributes::default();
        for id in operands {
            let Ok(found) = groups.binary_search_by_key(id, |group| group.id) else {
                bail!(Malformed, "attribute group {id} is not defined");
            };
            let group = &groups[found];
            let growth = match group.slot {
                FUNCTION_SLOT => group.strings.len() as u64,
                slot => slot.saturating_sub(list.params.len() as u64),
            };
            remaining_slots = remaining_slots
                .checked_sub(growth)
                .ok_or_else(|| error!(Malformed, "attribute lists are too large for an input of {size} bytes"))?;
            match group.slot {
                FUNCTION_SLOT => {
                    list.flags |= group.function;
                    list.strings.extend_from_slice(&group.strings);
                }
                RESULT_SLOT => list.result = group.param,
                slot => {
                    list.params.resize(list.params.len() + growth as usize, ParamAttributes::default());
                    list.params[slot as usize - 1] = group.param;
                }
            }
        }
        allocated_bytes += list.heap_bytes();
        budget.check(|| allocated_bytes)?;
        lists.push(list);
        Ok(())
    })?;
    Ok(lists)
}
