; ERROR: Windows exception handling is unsupported; compile with -fno-exceptions
target triple = "spir64-unknown-unknown"

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)

define spir_kernel void @test() personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %done unwind label %failed
done:
  ret void
failed:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
}
