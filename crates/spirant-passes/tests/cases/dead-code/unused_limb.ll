; The upper limb of a truncated product is removed. A load stays, even if it is unused.
target triple = "spir64"

define i64 @multiply_low(ptr %address, i64 %factor) {
  %value = load i128, ptr %address, align 16
  %wide_factor = zext i64 %factor to i128
  %product = mul i128 %value, %wide_factor
  %low = trunc i128 %product to i64
  ret i64 %low
}
