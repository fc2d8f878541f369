; ModuleID = 'sample'
source_filename = "sample.cl"
target datalayout = "e-i64:64-v24:32-v96:128-G1"
target triple = "spir64-unknown-unknown"
module asm ""

%node = type { %node*, void (%node)*, [2 x %pair] }
%pair = type <{ i8, i32 }>
%0 = type { half }
%opencl.sampler_t = type opaque

$shared = comdat any

@0 = private unnamed_addr addrspace(2) constant [4 x i8] c"a\\\0A\00", section "s", align 1
@list = linkonce_odr dso_local hidden global %pair <{ i8 -1, i32 2 }>, comdat($shared), code_model "small", !dbg !20 #1
@next = weak thread_local(localexec) externally_initialized global ptr getelementptr inbounds nuw inrange(0, 4) (i8, ptr @last, i64 1)
@last = common global [3 x i128] zeroinitializer, no_sanitize_address
@mixed = global [3 x i64] [i64 1, i64 ptrtoint (ptr @list to i64), i64 undef]
@other = internal alias i8, getelementptr (i8, ptr @list, i32 1)

declare !unknown !0 noundef range(i32 0, 9) i32 @printf(ptr addrspace(2) noundef captures(none) readonly, ...) #1
declare extern_weak cc75 void @takes(%opencl.sampler_t addrspace(2)*, target("spirv.Image", void, 1, 0), <vscale x 2 x i8>)
declare void @llvm.dbg.declare(metadata, metadata, metadata)

define weak_odr spir_kernel void @kernel(ptr addrspace(1) noalias align 8 %p, ptr byval(%0) %s, i32 signext %0) local_unnamed_addr #0 comdat($shared) align 4 !dbg !11 {
entry:
  %slot = alloca %node, i32 2, align 16
    #dbg_declare(ptr %slot, !14, !DIExpression(), !15)
  call void @llvm.dbg.declare(metadata ptr %s, metadata !14, metadata !DIExpression()), !dbg !15
  %x = load atomic volatile i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4, !dbg !15
  switch i32 %x, label %1 [
    i32 1, label %loop
    i32 -2, label %exit
  ]

1:                                                ; preds = %entry
  %2 = cmpxchg weak ptr addrspace(1) %p, i32 %x, i32 0 acq_rel monotonic, align 4
  %3 = extractvalue { i32, i1 } %2, 0, !dbg !DILocation(line: 4, scope: !11)
  %4 = atomicrmw umax ptr addrspace(1) %p, i32 %3 seq_cst
  fence syncscope("singlethread") release
  %5 = tail call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @0, double 1.5e+00, i1 true) #1
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %4, %1 ], [ %j, %loop ]
    #dbg_value(!DIArgList(i32 %i, i32 %j), !14, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value), !15)
  %j = add nuw nsw i32 %i, 1
  %f = uitofp nneg i32 %j to float
  %v = insertelement <2 x float> splat (float 0x3FB99999A0000000), float %f, i8 0
  %w = shufflevector <2 x float> %v, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %m = call fast <3 x float> @llvm.fabs.v3f32(<3 x float> %w)
  %q = getelementptr inbounds <3 x float>, ptr addrspace(1) %p, i32 %i
  store <3 x float> %m, ptr addrspace(1) %q, !nontemporal !0
  %c = fcmp nnan ult float %f, 8.0
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %p, i32 8) ]
  br i1 %c, label %loop, label %exit, !llvm.loop !1

exit:
  ret void
  uselistorder i32 %x, { 1, 0 }
}

uselistorder ptr @list, { 1, 0 }
uselistorder_bb @kernel, %loop, { 1, 0, 2 }

attributes #0 = { convergent noinline memory(read, argmem: none) alignstack=8 "b"="2" "a" }
attributes #1 = { "key"="value" }

!llvm.dbg.cu = !{!10}
!samples = !{!0, !2}
!samples = !{!11, !12, !13, !21, !22, !23}

!0 = !{i32 1}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
!2 = !{null, !"a\00b", !"", float 1.0, ptr @kernel, <4 x i32> undef, i8 -1, !0}
!10 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !16, emissionKind: FullDebug, nameTableKind: None)
!11 = distinct !DISubprogram(name: "kernel", linkageName: "", file: !16, flags: DIFlagPrototyped | DIFlagPublic, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !10)
!12 = !DISubprogram(name: "old", isLocal: true, virtuality: DW_VIRTUALITY_virtual)
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !DILocalVariable(name: "i", scope: !11, type: !13)
!15 = !DILocation(line: 3, column: 7, scope: !11)
!16 = !DIFile(filename: "a.cl", directory: "/", checksumkind: CSK_MD5, checksum: "00")
!20 = !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "list"), expr: !DIExpression())
!21 = !DISubrange(count: -1)
!22 = !DIExpression(DW_OP_constu, 18446744073709551615, DW_OP_lit3, DW_OP_LLVM_fragment, 0, 32)
!23 = !DILabel(scope: !11, name: "l")

^0 = module: (path: "", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "kernel", summaries: (function: (module: ^0, insts: 1))) ; guid = 1
^2 = blockcount: 0
