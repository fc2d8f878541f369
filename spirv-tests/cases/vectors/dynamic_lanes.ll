; Every lane of a split vector, read and written through a variable index
; IN: 4b0b4422 930ec3e6 9e1ffacf c58dc522 37c5fe6e faff2b48 d1b82938 a1bfd734 27d2386e 3556897b 758a8f11 2dd0b1ef
; OUT: 758ab1ef 35568f11 27d2897b a1bf386e d1b8d734 faff2938 37c52b48 c58dfe6e 9e1fc522 930efacf 4b0bc3e6 00004422
; OUT: 00000005
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %start = load <23 x i16>, ptr addrspace(1) %in, align 4
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %vector = phi <23 x i16> [ %start, %entry ], [ %changed, %loop ]
  %mirror = sub i64 22, %index
  %lane = extractelement <23 x i16> %start, i64 %mirror
  %changed = insertelement <23 x i16> %vector, i16 %lane, i64 %index
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, 23
  br i1 %more, label %loop, label %done
done:
  store <23 x i16> %changed, ptr addrspace(1) %out, align 4
  %outside = extractelement <23 x i16> %start, i64 %next
  %unused = extractelement <23 x i16> %start, i32 99
  %either = select i1 %more, i16 %outside, i16 %unused
  %r1 = select i1 %more, i16 %either, i16 5
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 48
  store i16 %r1, ptr addrspace(1) %out1, align 4
  ret void
}
