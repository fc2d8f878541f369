; With SPV_KHR_poison_freeze, a freeze is one instruction.
; FLAGS: --spirv-ext=+SPV_KHR_poison_freeze
; CHECK: OpCapability PoisonFreezeKHR
; CHECK: OpFreezeKHR %uint
; CHECK-NOT: Volatile
target triple = "spir64"

define spir_func i32 @freeze_argument(i32 %value) {
  %frozen = freeze i32 %value
  ret i32 %frozen
}
