; An alias of a weak function.
target triple = "spir64-unknown-unknown"

@get_default_value = alias i32 (), ptr @get_value

define weak spir_func i32 @get_value() {
entry:
  ret i32 1
}
