; The lanes of a vector of i1 are packed with shifts, lane 0 lowest.
target triple = "spir64"

define i2 @pack_mask(<2 x i1> %mask) {
  %bits = bitcast <2 x i1> %mask to i2
  ret i2 %bits
}
