target triple = "spir64-unknown-unknown"

define spir_func i32 @add_one(i32 %x) !dbg !4 {
    #dbg_value(i32 %x, !DILocalVariable(name: "addend", scope: !4, type: !6), !DIExpression(), !DILocation(line: 20, scope: !4))
  %sum = add i32 %x, 1, !dbg !DILocation(line: 31, scope: !5, inlinedAt: !DILocation(line: 21, scope: !4))
  ret i32 %sum, !dbg !DILocation(line: 22, scope: !4)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "add_one.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "add_one", scope: !1, file: !1, line: 20, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "increment", scope: !1, file: !1, line: 30, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
