//! The execution modes of an entry point, from its attachments and from `!spirv.ExecutionMode`.

use crate::context::EmitContext;
use crate::opencl::enumerants::{MetadataEnumerant, is_vendor_compute_name};
use spirant_emit::grammar::Kind;
use spirant_emit::spirv::{ExecutionMode, FPFastMathMode, Op};
use spirant_emit::{Extension, Id, Section};
use spirant_ir::{AttachmentKind, Md, Node, Result, Ty, bail};
use spirant_link::Role;

/// Whether a mode that the options do not allow is an error, or is dropped.
#[derive(Clone, Copy, PartialEq)]
pub enum ModeKind {
    Required,
    Hint,
}

/// The attachments that are a mode with that many literals. A missing literal is 1.
const ATTACHED_MODES: [(AttachmentKind, ExecutionMode, usize); 8] = [
    (AttachmentKind::ReqdWorkGroupSize, ExecutionMode::LocalSize, 3),
    (AttachmentKind::WorkGroupSizeHint, ExecutionMode::LocalSizeHint, 3),
    (AttachmentKind::ReqdSubGroupSize, ExecutionMode::SubgroupSize, 1),
    (AttachmentKind::MaxWorkGroupSize, ExecutionMode::MaxWorkgroupSizeINTEL, 3),
    (AttachmentKind::MaxGlobalWorkDim, ExecutionMode::MaxWorkDimINTEL, 1),
    (AttachmentKind::NoGlobalWorkOffset, ExecutionMode::NoGlobalOffsetINTEL, 0),
    (AttachmentKind::NumSimdWorkItems, ExecutionMode::NumSIMDWorkitemsINTEL, 1),
    (AttachmentKind::SchedulerTargetFmax, ExecutionMode::SchedulerTargetFmaxMhzINTEL, 1),
];

/// The prefixes of the modes that apply once for each floating-point width.
const PER_WIDTH_PREFIXES: [&str; 5] = ["Denorm", "Rounding", "SignedZero", "FloatingPointMode", "FPFastMathDefault"];
/// The prefixes of the other vendor modes that change results.
const REQUIRED_VENDOR_PREFIXES: [&str; 2] = ["SharedLocalMemorySize", "NamedBarrierCount"];
/// In the order of their numbers in `VecTypeHint`.
const HINTED_SCALARS: [Ty; 7] = [Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::HALF, Ty::FLOAT, Ty::DOUBLE];

fn encode_vector_type_hint(node: Node) -> Option<Vec<u32>> {
    let (Md::Other(ty) | Md::Bits(ty, _)) = node.operand(0) else { return None };
    let scalar = HINTED_SCALARS.iter().position(|&scalar| scalar == ty.scalar())?;
    Some(vec![ExecutionMode::VecTypeHint as u32, ty.lanes() << 16 | scalar as u32])
}

fn encode_interface_hint(node: Node) -> Option<Vec<u32>> {
    let mode = match node.operand(0).as_string()? {
        b"streaming" => ExecutionMode::StreamingInterfaceINTEL,
        b"csr" => ExecutionMode::RegisterMapInterfaceINTEL,
        _ => return None,
    };
    Some(vec![mode as u32, u32::from(node.operands.len() > 1)])
}

/// Replaces a mode whose ids are constants by its literal form, which needs no later version.
fn convert_to_literal_form(mut mode: MetadataEnumerant) -> MetadataEnumerant {
    mode.words[0] = match ExecutionMode::from_u32(mode.words[0]) {
        Some(ExecutionMode::LocalSizeId) => ExecutionMode::LocalSize,
        Some(ExecutionMode::LocalSizeHintId) => ExecutionMode::LocalSizeHint,
        Some(ExecutionMode::SubgroupsPerWorkgroupId) => ExecutionMode::SubgroupsPerWorkgroup,
        _ => return mode,
    } as u32;
    MetadataEnumerant::from_literals(mode.words)
}

fn is_per_width(mode: &MetadataEnumerant) -> bool {
    PER_WIDTH_PREFIXES.iter().any(|prefix| mode.name(Kind::ExecutionMode).starts_with(prefix))
}

/// Rejects a mode that no kernel can have.
pub fn classify_mode(mode: &MetadataEnumerant) -> Result<ModeKind> {
    use ExecutionMode::*;
    let (words, name) = (&mode.words, mode.name(Kind::ExecutionMode));
    Ok(match ExecutionMode::from_u32(words[0]) {
        Some(LocalSize) if words[1..].iter().try_fold(1u32, |size, &side| size.checked_mul(side)).unwrap_or(0) == 0 => {
            bail!(Invalid, "work-group size {:?}: expected from 1 to {} work-items", &words[1..], u32::MAX)
        }
        Some(FPFastMathDefault) if !matches!(words[1], 16 | 32 | 64) => {
            bail!(Invalid, "execution mode {name}, operand 1: expected half, float or double")
        }
        // Each of these only permits optimizations.
        Some(LocalSizeHint | VecTypeHint | FPFastMathDefault) => ModeKind::Hint,
        _ if name == "ArithmeticPoisonKHR" => ModeKind::Hint,
        Some(LocalSize | ContractionOff | Initializer | Finalizer | SubgroupSize | SubgroupsPerWorkgroup) => {
            ModeKind::Required
        }
        Some(SignedZeroInfNanPreserve | DenormPreserve | DenormFlushToZero | RoundingModeRTE | RoundingModeRTZ) => {
            ModeKind::Required
        }
        _ if is_vendor_compute_name(name) => {
            let is_required =
                is_per_width(mode) || REQUIRED_VENDOR_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
            if is_required { ModeKind::Required } else { ModeKind::Hint }
        }
        _ => bail!(Unsupported, "execution mode {name} is invalid on a kernel"),
    })
}

/// The contraction setting in the execution modes of an entry point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contraction {
    /// No mode concerns contraction.
    Unspecified,
    /// `ContractionOff` must be emitted.
    Off,
    /// `FPFastMathDefault` was emitted, which excludes `ContractionOff`.
    Specified,
}

impl EmitContext<'_, '_> {
    /// Emits a mode with literal operands.
    pub fn emit_execution_mode(&mut self, entry: Id, words: &[u32]) {
        self.out.inst(Section::ExecutionModes, Op::ExecutionMode, |o| _ = o.id(entry).words(words));
    }

    /// Emits the modes of the current function, other than `ContractionOff`. Also returns its `LocalSize`.
    pub fn emit_execution_modes(&mut self, entry: Id, role: Role) -> Result<(Contraction, Option<[u32; 3]>)> {
        let modes = self.collect_execution_modes(role)?;
        let is_default = |mode: &MetadataEnumerant| mode.words[0] == ExecutionMode::FPFastMathDefault as u32;
        let emits_defaults = self.allowed().has(Extension::SPV_KHR_float_controls2) && modes.iter().any(is_default);
        let mut contraction = if emits_defaults { Contraction::Specified } else { Contraction::Unspecified };
        for mode in &modes {
            let is_allowed = classify_mode(mode)? == ModeKind::Required
                || self.allowed().supports_enumerant(Kind::ExecutionMode, mode.words[0]);
            match ExecutionMode::from_u32(mode.words[0]) {
                Some(ExecutionMode::FPFastMathDefault) if emits_defaults => {
                    self.emit_fast_math_default(entry, mode.words[1], mode.words[2])
                }
                Some(ExecutionMode::ContractionOff | ExecutionMode::SignedZeroInfNanPreserve) if emits_defaults => {}
                Some(ExecutionMode::FPFastMathDefault)
                    if mode.words[2] & FPFastMathMode::ALLOW_CONTRACT.bits() != 0 => {}
                Some(ExecutionMode::FPFastMathDefault | ExecutionMode::ContractionOff) => {
                    contraction = Contraction::Off
                }
                _ if is_allowed && !mode.has_ids => self.emit_execution_mode(entry, &mode.words),
                _ => {}
            }
        }
        let local_size = modes.iter().find(|mode| mode.words[0] == ExecutionMode::LocalSize as u32);
        Ok((contraction, local_size.and_then(|mode| mode.words[1..].try_into().ok())))
    }

    fn emit_fast_math_default(&mut self, entry: Id, width: u32, mut flags: u32) {
        if self.session.settings.fp_contract == crate::settings::FpContract::Off {
            flags &= !(FPFastMathMode::ALLOW_CONTRACT | FPFastMathMode::ALLOW_TRANSFORM).bits();
        }
        let ids = [self.out.declare(Op::TypeFloat, None, |o| _ = o.word(width)), self.declare_u32(flags)];
        let mode = ExecutionMode::FPFastMathDefault as u32;
        self.out.inst(Section::ExecutionModes, Op::ExecutionModeId, |o| _ = o.id(entry).word(mode).ids(&ids));
    }

    /// Returns each mode once, or once for each floating-point width.
    pub fn collect_execution_modes(&mut self, role: Role) -> Result<Vec<MetadataEnumerant>> {
        let mut literal_modes = match role {
            Role::Kernel => Vec::new(),
            Role::Constructor => vec![vec![ExecutionMode::Initializer as u32]],
            Role::Destructor => vec![vec![ExecutionMode::Finalizer as u32]],
        };
        literal_modes.extend(spirant_passes::dialects::collect_implied_modes(self.session, self.symbol)?);
        for (kind, mode, count) in ATTACHED_MODES {
            let Some(node) = self.read_kernel_attachment(self.symbol, kind)? else { continue };
            let literals =
                (0..count).map(|index| node.operand(index).as_bits().unwrap_or(1).min(u32::MAX.into()) as u32);
            literal_modes.push([mode as u32].into_iter().chain(literals).collect());
        }
        literal_modes.extend(
            self.read_kernel_attachment(self.symbol, AttachmentKind::VecTypeHint)?.and_then(encode_vector_type_hint),
        );
        literal_modes.extend(
            self.read_kernel_attachment(self.symbol, AttachmentKind::IpInterface)?.and_then(encode_interface_hint),
        );
        let mut modes: Vec<_> = literal_modes.into_iter().map(MetadataEnumerant::from_literals).collect();
        for node in self.readers.collect_listed_modes(self.unit, self.global)? {
            let operands = &self.read_node(node)?.operands[1..];
            let Some(mode) = MetadataEnumerant::decode(Kind::ExecutionMode, operands)? else {
                bail!(Unsupported, "unknown execution mode {}", operands[0].as_bits().unwrap_or(0));
            };
            modes.push(convert_to_literal_form(mode));
        }
        let get_key =
            |mode: &MetadataEnumerant| (mode.words[0], mode.words.get(1).copied().filter(|_| is_per_width(mode)));
        modes.sort_by_key(get_key);
        modes.dedup_by_key(|mode| get_key(mode));
        Ok(modes)
    }
}
