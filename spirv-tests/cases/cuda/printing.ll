; `vprintf` takes its arguments from a buffer and returns their count. A failed assertion prints and ends the thread.
; PRINTS: -7 2.50 text 8589934592 100%
; PRINTS: -7
; PRINTS: kernel.cu:12: test: block: [0,0,0], thread: [0,0,0] Assertion `size > 0` failed.
; OUT: 00000004
target triple = "nvptx64-nvidia-cuda"

%arguments = type { i32, double, ptr, i64 }

@format = private constant [24 x i8] c"%d %.2lf %s %lld 100%%\0A\00"
@decimal = private constant [4 x i8] c"%d\0A\00"
@hexadecimal = private constant [4 x i8] c"%x\0A\00"
@text = private constant [5 x i8] c"text\00"
@condition = private constant [9 x i8] c"size > 0\00"
@file = private constant [10 x i8] c"kernel.cu\00"
@function = private constant [5 x i8] c"test\00"

define ptx_kernel void @test(ptr %out, ptr %in) {
  %buffer = alloca %arguments
  %slot = alloca ptr
  store ptr @file, ptr %slot
  store i32 -7, ptr %buffer
  %p1 = getelementptr %arguments, ptr %buffer, i32 0, i32 1
  store double 2.5, ptr %p1
  %p2 = getelementptr %arguments, ptr %buffer, i32 0, i32 2
  store ptr @text, ptr %p2
  %p3 = getelementptr %arguments, ptr %buffer, i32 0, i32 3
  store i64 8589934592, ptr %p3
  %count = call i32 @vprintf(ptr @format, ptr %buffer)
  store i32 %count, ptr %out
  %word = load i32, ptr %in
  %is_zero = icmp eq i32 %word, 0
  %choice = select i1 %is_zero, ptr @decimal, ptr @hexadecimal
  call i32 @vprintf(ptr %choice, ptr %buffer)
  %file = load ptr, ptr %slot
  call void @__assertfail(ptr @condition, ptr %file, i32 12, ptr @function, i64 1)
  store i32 0, ptr %out
  ret void
}

declare i32 @vprintf(ptr, ptr)
declare void @__assertfail(ptr, ptr, i32, ptr, i64)
