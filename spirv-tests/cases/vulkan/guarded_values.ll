; Values of every kind cross an irreducible cycle, so the structurizer passes them through variables.
; IN: 00000003
; OUT: 00000001 00000007 00000009 00000005 00000002
; BROKEN-ON: lavapipe 25.0 crashes, though 22.3 and 26.2 give these words
target triple = "spir64-unknown-unknown"
%record = type { i1, [2 x i16], ptr addrspace(1) }

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %n = load i32, ptr addrspace(1) %in
  %odd = trunc i32 %n to i1
  %initial = insertvalue %record { i1 true, [2 x i16] [i16 4, i16 5], ptr addrspace(1) null }, ptr addrspace(1) %out, 2
  br i1 %odd, label %first, label %second
first:
  %i = phi i32 [ 0, %entry ], [ %next, %second ]
  %first_record = phi %record [ %initial, %entry ], [ %record, %second ]
  %first_mask = phi <2 x i1> [ <i1 true, i1 false>, %entry ], [ %mask, %second ]
  br label %second
second:
  %j = phi i32 [ 100, %entry ], [ %i, %first ]
  %record = phi %record [ zeroinitializer, %entry ], [ %first_record, %first ]
  %mask = phi <2 x i1> [ zeroinitializer, %entry ], [ %first_mask, %first ]
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  %address = getelementptr i32, ptr addrspace(1) %out, i64 4
  %old = atomicrmw nand ptr addrspace(1) %address, i32 0 monotonic
  br i1 %more, label %first, label %end
end:
  %flag = extractvalue %record %record, 0
  %half = extractvalue %record %record, 1, 1
  %pointer = extractvalue %record %record, 2
  %word = zext i1 %flag to i32
  store i32 %word, ptr addrspace(1) %pointer
  %pair = select <2 x i1> %mask, <2 x i32> <i32 7, i32 6>, <2 x i32> <i32 8, i32 9>
  %second_word = getelementptr i32, ptr addrspace(1) %pointer, i64 1
  store <2 x i32> %pair, ptr addrspace(1) %second_word, align 4
  %wide = zext i16 %half to i32
  %fourth_word = getelementptr i32, ptr addrspace(1) %pointer, i64 3
  store i32 %wide, ptr addrspace(1) %fourth_word
  store i32 %j, ptr addrspace(1) %address
  ret void
}
