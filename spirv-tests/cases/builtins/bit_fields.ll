; Without SPV_KHR_bit_instructions these are shifts. A field may be empty, or the whole word.
; CHECK-NOT: OpBit(Field|Reverse)
; IN: 12345e78 00000004 00000008 00000000 00000020
; OUT: 000000e7 ffffffe7 00000000 12345e78 12345788 12345e78 1e7a2c48 0000001e
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load <8 x i32>, ptr addrspace(1) %in
  %x = extractelement <8 x i32> %all, i32 0
  %four = extractelement <8 x i32> %all, i32 1
  %eight = extractelement <8 x i32> %all, i32 2
  %zero = extractelement <8 x i32> %all, i32 3
  %width = extractelement <8 x i32> %all, i32 4
  %byte = trunc i32 %x to i8
  %r0 = call i32 @_Z25bitfield_extract_unsignedijj(i32 %x, i32 %four, i32 %eight)
  %r1 = call i32 @_Z23bitfield_extract_signedjjj(i32 %x, i32 %four, i32 %eight)
  %r2 = call i32 @_Z23bitfield_extract_signedjjj(i32 %x, i32 %width, i32 %zero)
  %r3 = call i32 @_Z25bitfield_extract_unsignedijj(i32 %x, i32 %zero, i32 %width)
  %r4 = call i32 @_Z15bitfield_insertiijj(i32 %x, i32 %x, i32 %four, i32 %eight)
  %r5 = call i32 @_Z15bitfield_insertiijj(i32 %x, i32 -1, i32 %width, i32 %zero)
  %r6 = call i32 @_Z11bit_reversei(i32 %x)
  %reversed = call i8 @_Z11bit_reverseh(i8 %byte)
  %r7 = zext i8 %reversed to i32
  %v0 = insertelement <8 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %r5, i32 5
  %v6 = insertelement <8 x i32> %v5, i32 %r6, i32 6
  %v7 = insertelement <8 x i32> %v6, i32 %r7, i32 7
  store <8 x i32> %v7, ptr addrspace(1) %out
  ret void
}

declare i32 @_Z25bitfield_extract_unsignedijj(i32, i32, i32)
declare i32 @_Z23bitfield_extract_signedjjj(i32, i32, i32)
declare i32 @_Z15bitfield_insertiijj(i32, i32, i32, i32)
declare i32 @_Z11bit_reversei(i32)
declare i8 @_Z11bit_reverseh(i8)
