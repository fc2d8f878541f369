//! The tokens that mutations insert. Each list is separated by `|`.

pub(super) const TYPES: &str = "i1|i2|i8|i16|i24|i32|i33|i64|i65|i128|i4096|half|bfloat|float|double|fp128|void|token|\
    ptr|ptr addrspace(1)|ptr addrspace(2)|ptr addrspace(3)|ptr addrspace(4)|ptr addrspace(5)|ptr addrspace(7)|\
    ptr addrspace(9)|<1 x i32>|<2 x i1>|<8 x i1>|<3 x i8>|<4 x i32>|<5 x i16>|<2 x i128>|<32 x i8>|<2 x half>|\
    <3 x float>|<16 x double>|<2 x ptr>|<2 x ptr addrspace(1)>|{}|{ i1 }|{ i32, ptr }|<{ i8, i64 }>|{ {}, i24 }|\
    [0 x i32]|[1 x i1]|[2 x [0 x i8]]|[3 x ptr addrspace(4)]|[70000 x i8]|[4294967296 x i8]|target(\"spirv.Event\")|\
    target(\"spirv.Sampler\")|target(\"spirv.Image\", void, 1, 0, 0, 0, 0, 0, 0)|target(\"spirv.Pipe\", 1)|\
    target(\"spirv.Queue\")|[2 x target(\"spirv.Event\")]|target(\"other\")";

pub(super) const NUMBERS: &str = "0|1|2|3|4|5|6|7|8|9|16|17|31|32|33|41|44|64|128|255|256|4096|65535|65536|-1|\
    2147483648|4294967295|4294967296|9223372036854775807|undef|poison|zeroinitializer";

pub(super) const ATTRIBUTES: &str = "zeroext|signext|noalias|nocapture|readonly|writeonly|readnone|byval(i32)|\
    byval({})|byref([2 x i64])|sret({ i8, i64 })|align 4294967296|dereferenceable(4294967296)|nsw|nuw|fast|volatile|\
    inbounds|addrspace(1)|addrspace(3)|noinline|alwaysinline|optnone|spir_kernel|internal|, ...|, align 1|\
    , align 4294967296|, !nontemporal !{i32 1}|, !spirv.Decorations !{!{i32 44, i32 8}}";

/// Groups of interchangeable keywords.
pub(super) const KEYWORD_GROUPS: &[&str] = &[
    "add|sub|mul|udiv|sdiv|urem|srem|shl|lshr|ashr|and|or|xor",
    "fadd|fsub|fmul|fdiv|frem",
    "xchg|nand|max|min|umax|umin|fmax|fmin|uinc_wrap|udec_wrap",
    "trunc|zext|sext|fptrunc|fpext|fptoui|fptosi|uitofp|sitofp|ptrtoint|inttoptr|bitcast|addrspacecast",
    "eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle",
    "oeq|ogt|oge|olt|ole|one|ord|ueq|une|uno|true|false",
    "unordered|monotonic|acquire|release|acq_rel|seq_cst",
    "private|internal|external|weak|weak_odr|linkonce_odr|common|available_externally|extern_weak|appending|dso_local",
    "global|constant",
    "spir_kernel|spir_func|ccc",
    "undef|poison|zeroinitializer|null",
    "zeroext|signext|noalias|nocapture|noundef|readonly|writeonly|readnone|nonnull",
    "byval|byref|sret",
    "noinline|alwaysinline|optnone|nounwind|convergent|noreturn",
    "!reqd_work_group_size|!work_group_size_hint|!vec_type_hint|!intel_reqd_sub_group_size|!kernel_arg_addr_space|\
     !kernel_arg_access_qual|!kernel_arg_type|!kernel_arg_base_type|!kernel_arg_type_qual|!kernel_arg_name|\
     !spirv.Decorations|!spirv.ParameterDecorations|!alias.scope|!noalias|!llvm.loop|!fpmath|!dbg",
    "DW_TAG_pointer_type|DW_TAG_typedef|DW_TAG_member|DW_TAG_const_type|DW_TAG_inheritance|DW_TAG_array_type|\
     DW_TAG_structure_type|DW_TAG_union_type|DW_TAG_class_type|DW_TAG_enumeration_type|DW_TAG_ptr_to_member_type",
    "#dbg_value|#dbg_declare",
];
