; LLVM makes an alias of an exported function whose body equals another's. A panic ends only its own work-item.
; FLAGS: --kernel test --no-undefined --spirv-ext=+all
; GLOBAL: 4
; OUT: 00000001 00000001 00000000 00000000
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@test = alias void (ptr, ptr), ptr @fill

define void @fill(ptr %out, ptr %in) {
entry:
  %formatter = alloca ptr
  %index = call i64 @_Z13get_global_idj(i32 0)
  %is_in_bounds = icmp ult i64 %index, 2
  br i1 %is_in_bounds, label %write, label %panic
panic:
  store ptr @_RNvXs8_NtNtNtCsiNekjdl96nZ_4core3fmt3num3impmNtB9_7Display3fmt, ptr %formatter
  call void @_RNvNtCsiNekjdl96nZ_4core9panicking9panic_fmt(ptr %formatter)
  unreachable
write:
  %element = getelementptr i32, ptr %out, i64 %index
  store i32 1, ptr %element
  ret void
}

declare i64 @_Z13get_global_idj(i32)
declare i1 @_RNvXs8_NtNtNtCsiNekjdl96nZ_4core3fmt3num3impmNtB9_7Display3fmt(ptr, ptr)
declare void @_RNvNtCsiNekjdl96nZ_4core9panicking9panic_fmt(ptr) noreturn
