; A struct with an i1 member is loaded by member, at LLVM's offsets.
target triple = "spir64"

define { i32, i1 } @load_pair(ptr %address) {
  %pair = load { i32, i1 }, ptr %address, align 4
  ret { i32, i1 } %pair
}
