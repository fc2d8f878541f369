; Attachments and !spirv.ExecutionMode give modes, each once
; CHECK: OpExecutionMode .* LocalSize 8 4 1
; CHECK: OpExecutionMode .* VecTypeHint 262149
; CHECK: OpExecutionMode .* SubgroupSize 8
; CHECK: OpExecutionMode .* DenormPreserve 32
; CHECK: OpExecutionMode .* DenormPreserve 64
; CHECK: OpExecutionMode .* ContractionOff
; CHECK-NOT: LocalSize 1 1 1
; CHECK-NOT: MaxWorkgroupSize
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k() !reqd_work_group_size !0 !vec_type_hint !1 !intel_reqd_sub_group_size !2 !max_work_group_size !0 {
  ret void
}

!spirv.ExecutionMode = !{!3, !4, !5, !6}
!0 = !{i32 8, i32 4}
!1 = !{<4 x float> poison, i32 0}
!2 = !{i32 8}
!3 = !{ptr @k, i32 4459, i32 32}
!4 = !{ptr @k, i32 4459, i32 64}
!5 = !{ptr @k, i32 31}
!6 = !{ptr @k, i32 17, i32 1, i32 1, i32 1}
