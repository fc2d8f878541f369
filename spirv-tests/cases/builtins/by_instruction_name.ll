; Calls that name an instruction, and the three spellings of a work-item's id.
; BROKEN-ON: pocl its library lacks OpIAddCarry
; GLOBAL: 2
; IN: 43968000 40200000
; OUT: 000000ff 00000003 00000003 0000002a 00000005 00000001 00000002 ffffffff
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %sum = alloca { i32, i32 }
  %a = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %b = call i64 @_Z28__spirv_GlobalInvocationId_xv()
  %c = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %is_first = icmp eq i64 %a, 0
  br i1 %is_first, label %done, label %work

work:
  %pair = load <2 x float>, ptr addrspace(1) %in
  %large = extractelement <2 x float> %pair, i32 0
  %half_way = extractelement <2 x float> %pair, i32 1
  %byte = call i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float %large)
  %r0 = zext i8 %byte to i32
  %r1 = call i32 @_Z28__spirv_ConvertFToS_Rint_rtpf(float %half_way)
  %ab = add i64 %a, %b
  %abc = add i64 %ab, %c
  %r2 = trunc i64 %abc to i32
  %r3 = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 42)
  %r4 = call i32 @_Z17__spirv_ocl_u_minjj(i32 -1, i32 5)
  call void @_Z17__spirv_IAddCarryjj(ptr sret({ i32, i32 }) %sum, i32 -1, i32 %r1)
  %carry = getelementptr i8, ptr %sum, i64 4
  %r5 = load i32, ptr %carry
  %r6 = load i32, ptr %sum
  %finite = call <2 x i8> @_Z16__spirv_IsFiniteDv2_f(<2 x float> %pair)
  %lane = extractelement <2 x i8> %finite, i32 1
  %r7 = sext i8 %lane to i32
  %v0 = insertelement <8 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %r5, i32 5
  %v6 = insertelement <8 x i32> %v5, i32 %r6, i32 6
  %v7 = insertelement <8 x i32> %v6, i32 %r7, i32 7
  store <8 x i32> %v7, ptr addrspace(1) %out
  br label %done

done:
  ret void
}

declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32)
declare i64 @_Z28__spirv_GlobalInvocationId_xv()
declare i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float)
declare i32 @_Z28__spirv_ConvertFToS_Rint_rtpf(float)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i32 @_Z17__spirv_ocl_u_minjj(i32, i32)
declare void @_Z17__spirv_IAddCarryjj(ptr sret({ i32, i32 }), i32, i32)
declare <2 x i8> @_Z16__spirv_IsFiniteDv2_f(<2 x float>)
