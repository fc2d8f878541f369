//! Metadata. No node is kept in memory: a [`Reader`](crate::Reader) decodes one from its id whenever it is asked.

use crate::{Constant, GlobalId, Pool, Ty, Value};
use std::num::NonZeroU64;

/// A metadata node of one input. The number means something only to that input's readers; any of them can decode it
/// at any time, even if the node is stored inside a function. One node has one id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MdId(pub NonZeroU64);

/// An operand of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Md<'a> {
    /// `null`, or a field that is absent.
    #[default]
    Null,
    /// Another node.
    Node(MdId),
    /// A string. An empty string in a field of a debug node is `Null`.
    String(&'a [u8]),
    /// The bits of an integer or float constant, truncated to 64. A number, flag set or `DW_*` name in a debug node is
    /// an `i64`.
    Bits(Ty, u64),
    /// The address of a global, under any casts.
    Global(GlobalId),
    /// Any other constant, of which only the type is kept. A compound type is given as void.
    Other(Ty),
}

impl<'a> Md<'a> {
    /// The operand for the constant `value` of `pool`.
    pub fn from_constant(pool: &Pool, value: Value) -> Self {
        let ty = pool.constant_type(value);
        match (pool.constant(value), pool.as_stripped_global(value)) {
            (Some(Constant::Bits(bits) | Constant::Wide(&[bits, ..])), _) => Self::Bits(ty, bits),
            (_, Some(global)) => Self::Global(global),
            _ => Self::Other(if ty.is_compound() { Ty::VOID } else { ty }),
        }
    }

    /// The node, if this is one.
    pub fn as_node(self) -> Option<MdId> {
        if let Self::Node(id) = self { Some(id) } else { None }
    }

    /// The string, if this is one.
    pub fn as_string(self) -> Option<&'a [u8]> {
        if let Self::String(bytes) = self { Some(bytes) } else { None }
    }

    /// The bits of a number, if this is one.
    pub fn as_bits(self) -> Option<u64> {
        if let Self::Bits(_, bits) = self { Some(bits) } else { None }
    }
}

/// A decoded node.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// The kind of the node.
    pub kind: NodeKind,
    /// The operands of a tuple, or the numbers of a `DIExpression`.
    pub operands: &'a [Md<'a>],
    /// The fields of a debug node, in any order. One that is absent has its default, which is null or 0.
    pub fields: &'a [(Field, Md<'a>)],
}

impl<'a> Node<'a> {
    /// One operand of a tuple; null past the end.
    pub fn operand(&self, index: usize) -> Md<'a> {
        self.operands.get(index).copied().unwrap_or_default()
    }

    /// One field of a debug node.
    #[inline]
    pub fn get(&self, field: Field) -> Md<'a> {
        self.fields.iter().find(|entry| entry.0 == field).map_or(Md::Null, |entry| entry.1)
    }

    /// One numeric field of a debug node.
    #[inline]
    pub fn number(&self, field: Field) -> u64 {
        self.get(field).as_bits().unwrap_or(0)
    }
}

keywords! {
    /// The kind of a node. A debug node that is not listed is `Other`, and has no fields.
    pub enum NodeKind {
        Tuple = "", Other = "?",
        Location = "DILocation", Expression = "DIExpression", GlobalVariableExpression = "DIGlobalVariableExpression",
        File = "DIFile", CompileUnit = "DICompileUnit", Subprogram = "DISubprogram", LexicalBlock = "DILexicalBlock",
        LexicalBlockFile = "DILexicalBlockFile", Namespace = "DINamespace", Module = "DIModule",
        CommonBlock = "DICommonBlock", BasicType = "DIBasicType", StringType = "DIStringType",
        DerivedType = "DIDerivedType", CompositeType = "DICompositeType", SubroutineType = "DISubroutineType",
        Subrange = "DISubrange", Enumerator = "DIEnumerator", TemplateTypeParameter = "DITemplateTypeParameter",
        TemplateValueParameter = "DITemplateValueParameter", GlobalVariable = "DIGlobalVariable",
        LocalVariable = "DILocalVariable", ImportedEntity = "DIImportedEntity",
    }
}

keywords! {
    /// A field of a debug node, named as in text. Those that are not listed are dropped when read. A `DISubprogram`
    /// always has `spFlags`, never `isLocal` or `isDefinition`, and a node that has a `tag` always gives it.
    pub enum Field {
        Tag = "tag", Name = "name", LinkageName = "linkageName", Scope = "scope", File = "file", Line = "line",
        Column = "column", InlinedAt = "inlinedAt", Type = "type", BaseType = "baseType", Size = "size",
        Offset = "offset", Encoding = "encoding", Flags = "flags", SpFlags = "spFlags", ScopeLine = "scopeLine",
        Unit = "unit", Declaration = "declaration", TemplateParams = "templateParams",
        RetainedNodes = "retainedNodes", Elements = "elements", Types = "types", Identifier = "identifier",
        ExtraData = "extraData", DwarfAddressSpace = "dwarfAddressSpace", Count = "count", LowerBound = "lowerBound",
        UpperBound = "upperBound", Value = "value", IsUnsigned = "isUnsigned", Arg = "arg", IsLocal = "isLocal",
        IsDefinition = "isDefinition", Var = "var", Expr = "expr", Entity = "entity", Filename = "filename",
        Directory = "directory", Language = "language", Producer = "producer", Enums = "enums",
        RetainedTypes = "retainedTypes", Globals = "globals", Imports = "imports", EmissionKind = "emissionKind",
        Discriminator = "discriminator",
    }
}

keywords! {
    /// The attachments that affect translation. The others are dropped when read.
    pub enum AttachmentKind {
        Dbg = "dbg", Loop = "llvm.loop", Nontemporal = "nontemporal", AliasScope = "alias.scope", NoAlias = "noalias",
        Decorations = "spirv.Decorations", ParameterDecorations = "spirv.ParameterDecorations",
        CacheControls = "spirv.DecorationCacheControlINTEL", FpMath = "fpmath",
        ArgName = "kernel_arg_name", ArgType = "kernel_arg_type", ArgBaseType = "kernel_arg_base_type",
        ArgTypeQual = "kernel_arg_type_qual", ArgAccessQual = "kernel_arg_access_qual",
        ReqdWorkGroupSize = "reqd_work_group_size", WorkGroupSizeHint = "work_group_size_hint",
        VecTypeHint = "vec_type_hint", ReqdSubGroupSize = "intel_reqd_sub_group_size",
        MaxWorkGroupSize = "max_work_group_size", MaxGlobalWorkDim = "max_global_work_dim",
        NoGlobalWorkOffset = "no_global_work_offset", NumSimdWorkItems = "num_simd_work_items",
        SchedulerTargetFmax = "scheduler_target_fmax_mhz", IpInterface = "ip_interface",
        StallEnable = "stall_enable", StallFree = "stall_free", PreferDsp = "prefer_dsp", LoopFuse = "loop_fuse",
        InitiationInterval = "initiation_interval", MaxConcurrency = "max_concurrency",
        PipelineKernel = "pipeline_kernel", RegisterAllocMode = "RegisterAllocMode",
    }
}

/// A node that is attached to an instruction or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Attachment {
    pub kind: AttachmentKind,
    pub node: MdId,
}
