; With the extension, an alloca that escapes its iteration is a dynamic allocation.
; FLAGS: --spirv-ext=+SPV_INTEL_variable_length_array
; CHECK: OpVariableLengthArrayINTEL
target triple = "spirv64-unknown-unknown"

define spir_func ptr @f(i1 %again) {
entry:
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = alloca ptr
  store ptr %previous, ptr %node
  br i1 %again, label %loop, label %done
done:
  %last = load ptr, ptr %node
  ret ptr %last
}
