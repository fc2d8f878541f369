; Each inlined call has its own DebugInlinedAt, also for a callee of another input that has code inlined by LLVM.
; A callee without debug info has the line of its call.
; FLAGS: --target-env vulkan1.3 inputs/add_one.ll
; CHECK: OpString "/add_one.cl"
; CHECK: DebugInlinedAt %uint_11 %\w+$
; CHECK: DebugInlinedAt %uint_12 %\w+$
; CHECK: DebugInlinedAt %uint_13 %\w+$
; CHECK: DebugInlinedAt %uint_21 %\w+ %\w+$
; CHECK: DebugScope %\w+ %\w+$
; CHECK: DebugLine %\w+ %uint_3 %uint_3
; CHECK: DebugValue
; CHECK: DebugLine %\w+ %uint_4 %uint_4
; CHECK: OpIMul
; CHECK: DebugScope %\w+ %\w+$
; CHECK: DebugValue
; CHECK: OpIMul
; CHECK: DebugLine %\w+ %uint_20 %uint_20
; CHECK: DebugValue
; CHECK: DebugLine %\w+ %uint_31 %uint_31
; CHECK: OpIAdd
; CHECK: DebugScope %\w+$
; CHECK: DebugLine %\w+ %uint_14 %uint_14
; CHECK: OpBitwiseXor
; CHECK: DebugLine %\w+ %uint_15 %uint_15
; CHECK: DebugValue
; CHECK: OpStore
; IN: 00000005
; OUT: 0000012e
target triple = "spir64-unknown-unknown"

declare spir_func i32 @add_one(i32)

define internal spir_func i32 @triple(i32 %x) !dbg !4 {
    #dbg_value(i32 %x, !DILocalVariable(name: "x", scope: !4, type: !6), !DIExpression(), !DILocation(line: 3, scope: !4))
  %product = mul i32 %x, 3, !dbg !DILocation(line: 4, scope: !4)
  ret i32 %product, !dbg !DILocation(line: 5, scope: !4)
}

define internal spir_func i32 @flip(i32 %x) {
  %flipped = xor i32 %x, 256
  ret i32 %flipped
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) !dbg !5 {
  %a = load i32, ptr addrspace(1) %in, !dbg !DILocation(line: 10, scope: !5)
  %b = call spir_func i32 @triple(i32 %a), !dbg !DILocation(line: 11, scope: !5)
  %c = call spir_func i32 @triple(i32 %b), !dbg !DILocation(line: 12, scope: !5)
  %d = call spir_func i32 @add_one(i32 %c), !dbg !DILocation(line: 13, scope: !5)
  %e = call spir_func i32 @flip(i32 %d), !dbg !DILocation(line: 14, scope: !5)
    #dbg_value(i32 %e, !DILocalVariable(name: "e", scope: !5, type: !6), !DIExpression(), !DILocation(line: 15, scope: !5))
  store i32 %e, ptr addrspace(1) %out, !dbg !DILocation(line: 15, scope: !5)
  ret void, !dbg !DILocation(line: 16, scope: !5)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "triple.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "triple", scope: !1, file: !1, line: 3, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "test", scope: !1, file: !1, line: 9, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
