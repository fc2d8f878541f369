; ERROR: result of llvm.bswap: expected an even number of bytes, found i24
target triple = "spir64-unknown-unknown"

define spir_func void @bad() {
  %r = call i24 @llvm.bswap.i24(i24 1)
  ret void
}
