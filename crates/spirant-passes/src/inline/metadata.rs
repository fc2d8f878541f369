//! The metadata of a caller after inlining: attachments, operands, and the source location of each copy.

use super::template::Template;
use bumpalo::Bump;
use spirant_ir::{ArenaVec, Attachment, Body, BodyMetadata, InlinedCall, Md, SourceLocation};

/// Bounds the debug records that are copied into one function.
const MAX_RECORD_COUNT: u32 = 1 << 20;

/// How the instructions of a copy get their locations.
#[derive(Clone, Copy)]
pub(super) enum Locations {
    /// They have their own, inside this call; `None` in the caller itself.
    Own(Option<InlinedCall>),
    /// They have that of the call, because the callee has no debug info or the call has no location.
    OfCall(Option<SourceLocation>),
}

impl Locations {
    /// The locations for a copy of `callee`, whose call has `origin` and `location`.
    pub fn for_callee(callee: &Template, origin: u32, location: Option<SourceLocation>) -> Self {
        match location.is_some() && !callee.body.metadata.locations.is_empty() {
            true => Self::Own(Some(InlinedCall { origin, callee_unit: callee.unit_index })),
            false => Self::OfCall(location),
        }
    }

    /// Returns the location of the copy of the instruction that has `origin` in `template`.
    pub fn get_location(self, template: &Template, origin: u32) -> Option<SourceLocation> {
        match self {
            Self::Own(call) => {
                template.body.metadata.location(origin).map(|location| SourceLocation { location, call })
            }
            Self::OfCall(location) => location,
        }
    }
}

pub(super) struct MetadataBuilder<'a> {
    caller: &'a BodyMetadata<'a>,
    attachments: ArenaVec<'a, (u32, Attachment)>,
    operands: ArenaVec<'a, Md<'a>>,
    max_errors: ArenaVec<'a, (u32, f32)>,
    locations: ArenaVec<'a, (u32, SourceLocation)>,
    /// The inline plan has no origins for debug records, so their copies get those that follow the caller's.
    record_origins: std::ops::Range<u32>,
}

impl<'a> MetadataBuilder<'a> {
    pub fn new(caller: &Body<'a>, arena: &'a Bump) -> Self {
        let metadata = caller.metadata;
        let start = caller.insts.iter().map(|inst| inst.origin + 1).fold(metadata.locations.len() as u32, u32::max);
        Self {
            caller: metadata,
            attachments: ArenaVec::from_iter_in(metadata.attachments.iter().copied(), arena),
            operands: ArenaVec::from_iter_in(metadata.operands.iter().copied(), arena),
            max_errors: ArenaVec::from_iter_in(metadata.max_errors.iter().copied(), arena),
            locations: ArenaVec::new_in(arena),
            record_origins: start..super::plan::FIRST_INLINED_ORIGIN.min(start + MAX_RECORD_COUNT),
        }
    }

    pub fn has_debug_info(&self) -> bool {
        !self.caller.locations.is_empty()
    }

    /// Returns the index of a new metadata operand.
    pub fn add_operand(&mut self, operand: Md<'a>) -> usize {
        self.operands.push(operand);
        self.operands.len() - 1
    }

    /// Adds the attachments of the copy of `template` whose origins start at `first_origin`.
    pub fn add_attachments(&mut self, template: &Template, first_origin: u32) {
        let (metadata, map_origin) = (template.body.metadata, |origin| template.map_origin(first_origin, origin));
        self.attachments.extend(metadata.attachments.iter().map(|&(origin, it)| (map_origin(origin), it)));
        self.max_errors.extend(metadata.max_errors.iter().map(|&(origin, error)| (map_origin(origin), error)));
    }

    pub fn add_location(&mut self, origin: u32, location: SourceLocation) {
        self.locations.push((origin, location));
    }

    pub fn allocate_record_origin(&mut self) -> Option<u32> {
        self.record_origins.next()
    }

    pub fn finish(mut self, arena: &'a Bump) -> &'a BodyMetadata<'a> {
        self.attachments.sort_by_key(|entry| entry.0);
        self.max_errors.sort_by_key(|entry| entry.0);
        self.locations.sort_by_key(|entry| entry.0);
        arena.alloc(BodyMetadata {
            attachments: self.attachments.into_bump_slice(),
            operands: self.operands.into_bump_slice(),
            max_errors: self.max_errors.into_bump_slice(),
            inlined_locations: self.locations.into_bump_slice(),
            ..*self.caller
        })
    }
}
