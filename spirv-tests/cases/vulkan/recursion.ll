; The error names the functions of the cycle, and no others.
; FLAGS: --target-env vulkan1.3
; ERROR: recursion is unsupported on Vulkan: @even -> @odd -> @even
target triple = "spir64-unknown-unknown"

define internal i32 @even(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %recurse
recurse:
  %less = sub i32 %n, 1
  %result = call i32 @odd(i32 %less)
  ret i32 %result
end:
  ret i32 1
}

define internal i32 @odd(i32 %n) {
  %result = call i32 @even(i32 %n)
  ret i32 %result
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %n = load i32, ptr addrspace(1) %in
  %result = call i32 @even(i32 %n)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
