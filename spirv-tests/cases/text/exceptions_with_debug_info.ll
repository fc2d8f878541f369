; The location and the debug records of an `invoke` belong to its call.
; CHECK: OpLine %\w+ 7 3
; CHECK: DebugValue
; CHECK: OpLine %\w+ 8 5
; CHECK: OpFunctionCall
; CHECK: OpBranch
; CHECK: DebugValue
target triple = "spir64-unknown-unknown"

declare i32 @personality(...)
declare spir_func i32 @callee(i32)

define spir_func i32 @caller(i32 %input) personality ptr @personality !dbg !3 {
  %square = mul i32 %input, %input, !dbg !8
    #dbg_value(i32 %square, !6, !DIExpression(), !8)
    #dbg_value(i32 %input, !6, !DIExpression(), !8)
  %result = invoke spir_func i32 @callee(i32 %square) to label %done unwind label %pad, !dbg !9
done:
    #dbg_value(i32 %result, !6, !DIExpression(), !9)
  ret i32 %result, !dbg !9
pad:
  %exception = landingpad { ptr, i32 } cleanup, !dbg !9
  resume { ptr, i32 } %exception
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "caller.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "caller", file: !1, line: 6, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{!7, !7}
!6 = !DILocalVariable(name: "value", scope: !3, file: !1, line: 7, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 7, column: 3, scope: !3)
!9 = !DILocation(line: 8, column: 5, scope: !3)
