; A table of strings, a string that a function returns, and a list that runs from the stack into a static.
; FLAGS: --generic-pointers
; IN: 1
; OUT: 6e 61 1b
target triple = "spirv64-unknown-unknown"

%node = type { i32, ptr }

@zero = private constant [5 x i8] c"zero\00"
@one = private constant [4 x i8] c"one\00"
@many = private constant [5 x i8] c"many\00"
@names = internal constant [2 x ptr] [ptr @zero, ptr @one]
@middle = internal global %node { i32 20, ptr @last }
@last = internal constant %node { i32 6, ptr null }

define spir_kernel void @test(ptr %out, ptr %in) {
entry:
  %first = alloca %node
  %x = load i32, ptr %in
  %near = call i32 @second_letter(i32 %x)
  store i32 %near, ptr %out
  %far = call i32 @second_letter(i32 9)
  %out.1 = getelementptr i32, ptr %out, i64 1
  store i32 %far, ptr %out.1
  %head = insertvalue %node { i32 poison, ptr @middle }, i32 %x, 0
  store %node %head, ptr %first
  br label %walk

walk:
  %at = phi ptr [ %first, %entry ], [ %next, %walk ]
  %sum = phi i32 [ 0, %entry ], [ %more, %walk ]
  %node = load %node, ptr %at
  %value = extractvalue %node %node, 0
  %next = extractvalue %node %node, 1
  %more = add i32 %sum, %value
  %is.end = icmp eq ptr %next, null
  br i1 %is.end, label %done, label %walk

done:
  %out.2 = getelementptr i32, ptr %out, i64 2
  store i32 %more, ptr %out.2
  ret void
}

define internal ptr @name(i32 %number) noinline {
  %is.listed = icmp ult i32 %number, 2
  %index = and i32 %number, 1
  %entry = getelementptr ptr, ptr @names, i32 %index
  %listed = load ptr, ptr %entry
  %name = select i1 %is.listed, ptr %listed, ptr @many
  ret ptr %name
}

define internal i32 @second_letter(i32 %number) {
  %name = call ptr @name(i32 %number)
  %place = getelementptr i8, ptr %name, i64 1
  %letter = load i8, ptr %place
  %code = zext i8 %letter to i32
  ret i32 %code
}
