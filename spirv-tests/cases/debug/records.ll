; A record names only a value that dominates it, declares only a variable, and needs no capability of its own.
; IN: 00000001
; OUT: 00000006
; CHECK: OpString "/src/a.cl"
; CHECK: DebugOperation Deref
; CHECK: DebugOperation Fragment 0 16
; CHECK: DebugDeclare
; CHECK: OpPtrAccessChain
; CHECK: DebugValue %\d+ %\d+ %\d+
; CHECK: DebugValue %\d+ %ulong_4607182418800017408
; CHECK: OpIMul
; CHECK: OpPhi
; CHECK: DebugValue
; CHECK-NOT: OpCapability Float64
; CHECK-NOT: DebugValue %\d+ %unused
target triple = "spir64-unknown-unknown"

@unused = internal addrspace(1) global i32 1

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) !dbg !3 {
entry:
  %slot = alloca i32
  %generic = addrspacecast ptr %slot to ptr addrspace(4)
  #dbg_declare(ptr addrspace(4) %generic, !4, !DIExpression(), !6)
  %next = getelementptr i32, ptr addrspace(1) %in, i64 1, !dbg !6
  #dbg_declare(ptr addrspace(1) %next, !5, !DIExpression(), !6)
  #dbg_value(double 1.0, !5, !DIExpression(), !6)
  #dbg_value(ptr addrspace(1) @unused, !5, !DIExpression(), !6)
  #dbg_value(i32 %x, !5, !DIExpression(), !6)
  %x = load i32, ptr addrspace(1) %in, !dbg !6
  #dbg_value(i32 %x, !5, !DIExpression(DW_OP_constu, 3, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16), !6)
  #dbg_value(!DIArgList(i32 %x, i32 %x), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !6)
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %join, label %scale, !dbg !6
scale:
  %scaled = mul i32 %x, 6, !dbg !6
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %scaled, %scale ], !dbg !6
  #dbg_value(i32 %scaled, !5, !DIExpression(), !6)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "test", file: !1, line: 1, type: !DISubroutineType(types: !{null}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "a", scope: !3, file: !1, line: 2, type: !7)
!5 = !DILocalVariable(name: "b", scope: !3, file: !1, line: 3, type: !7)
!6 = !DILocation(line: 4, column: 5, scope: !3)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
