; A function that is both inlined and emitted has an abstract copy, and lines follow the file of their scope.
; IN: 00000002
; OUT: 0000000c
; CHECK: OpString "/include/b.h"
; CHECK: DebugFunction .* %\d+$
; CHECK: DebugFunction .* %twice$
; CHECK: DebugInlinedAt 7 %\d+$
; CHECK: DebugScope %\d+$
; CHECK: ^OpLine %\d+ 6 1
; CHECK: DebugScope %\d+ %\d+$
; CHECK: ^OpLine %\d+ 21 3
; CHECK: OpShiftLeftLogical
; CHECK: ^OpNoLine
; CHECK: OpFunctionCall
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) !dbg !3 {
  %x = load i32, ptr addrspace(1) %in, !dbg !DILocation(line: 6, column: 1, scope: !3)
  %a = shl i32 %x, 1, !dbg !DILocation(line: 21, column: 3, scope: !4, inlinedAt: !DILocation(line: 7, scope: !3))
  %b = call spir_func i32 @twice(i32 %a), !dbg !DILocation(line: 0, scope: !3)
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define internal spir_func i32 @twice(i32 %x) noinline !dbg !4 {
  %a = shl i32 %x, 1, !dbg !DILocation(line: 21, column: 3, scope: !4)
  ret i32 %a
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "test", file: !1, line: 1, type: !DISubroutineType(types: !{null}), unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "twice", file: !5, line: 20, type: !DISubroutineType(types: !{null}), unit: !0, spFlags: DISPFlagDefinition)
!5 = !DIFile(filename: "/include/b.h", directory: "/src")
