; Without their extensions, bit fields are shifts, and a dot product is products and sums.
target triple = "spir64-unknown-unknown"

define void @test(i32 %value, i32 %offset, <2 x i8> %bytes) {
  %field = call i32 @_Z23bitfield_extract_signedijj(i32 %value, i32 %offset, i32 4)
  %dot = call i32 @_Z11dot_acc_satDv2_cDv2_hi(<2 x i8> %bytes, <2 x i8> %bytes, i32 %value)
  ret void
}

declare i32 @_Z23bitfield_extract_signedijj(i32, i32, i32)
declare i32 @_Z11dot_acc_satDv2_cDv2_hi(<2 x i8>, <2 x i8>, i32)
