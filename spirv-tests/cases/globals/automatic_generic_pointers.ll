; Address space 0 becomes generic with no flag.
; IN: 00000005
; OUT: 00000077
target triple = "spirv64-unknown-unknown"

@text = private constant [4 x i8] c"abc\00"
@total = internal global i32 1

define internal ptr @pick(i1 %own, ptr %other) noinline {
  %chosen = select i1 %own, ptr @text, ptr %other
  ret ptr %chosen
}

define internal void @add(ptr %to, ptr %from) noinline {
  %byte = load i8, ptr %from
  %wide = zext i8 %byte to i32
  %old = load i32, ptr %to
  %new = add i32 %old, %wide
  store i32 %new, ptr %to
  ret void
}

define spir_kernel void @test(ptr %out, ptr %in) {
  %own = alloca i8
  store i8 16, ptr %own
  %constant = call ptr @pick(i1 true, ptr %in)
  call void @add(ptr @total, ptr %constant)
  %private = call ptr @pick(i1 false, ptr %own)
  call void @add(ptr @total, ptr %private)
  call void @add(ptr %out, ptr @total)
  call void @add(ptr %out, ptr %in)
  ret void
}
