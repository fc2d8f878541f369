; LLVM drops debug info that does not give its version, so text must lose it as its bitcode has.
; CHECK-NOT: Debug|OpLine
target triple = "spir64-unknown-unknown"

define spir_kernel void @empty() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, scope: !3)
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "test", file: !1, line: 1, type: !DISubroutineType(types: !{null}), unit: !0, spFlags: DISPFlagDefinition)
