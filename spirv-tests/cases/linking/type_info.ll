; The type information of a C++ class refers to a virtual table of the C++ runtime, which no device has.
; IN: 00000001
; OUT: 00000007 00000053
; CHECK-NOT: Import
target triple = "spir64-unknown-unknown"

@_ZTVN10__cxxabiv117__class_type_infoE = external addrspace(1) global [0 x ptr addrspace(1)]
@_ZTS1S = internal addrspace(1) constant [3 x i8] c"1S\00"
@_ZTI1S = internal addrspace(1) constant { ptr addrspace(1), ptr addrspace(1) } {
  ptr addrspace(1) getelementptr inbounds (ptr addrspace(1), ptr addrspace(1) @_ZTVN10__cxxabiv117__class_type_infoE, i64 2),
  ptr addrspace(1) @_ZTS1S }, align 8
@_ZTV1S = internal addrspace(1) constant [3 x ptr addrspace(1)] [
  ptr addrspace(1) null, ptr addrspace(1) @_ZTI1S, ptr addrspace(1) addrspacecast (ptr @method to ptr addrspace(1))], align 8

define internal i32 @method() {
  ret i32 7
}

; Calls the method, and reads the second character of the class's name.
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %index = load i32, ptr addrspace(1) %in
  %type_slot = getelementptr ptr addrspace(1), ptr addrspace(1) @_ZTV1S, i32 %index
  %method_slot = getelementptr ptr addrspace(1), ptr addrspace(1) %type_slot, i32 1
  %method = load ptr addrspace(1), ptr addrspace(1) %method_slot
  %callee = addrspacecast ptr addrspace(1) %method to ptr
  %result = call i32 %callee()
  store i32 %result, ptr addrspace(1) %out
  %type_info = load ptr addrspace(1), ptr addrspace(1) %type_slot
  %name_field = getelementptr ptr addrspace(1), ptr addrspace(1) %type_info, i32 1
  %name = load ptr addrspace(1), ptr addrspace(1) %name_field
  %character_address = getelementptr i8, ptr addrspace(1) %name, i32 %index
  %character = load i8, ptr addrspace(1) %character_address
  %second_output = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i8 %character, ptr addrspace(1) %second_output
  ret void
}
