; No pass legalizes a float wider than double.
target triple = "spir64"

define fp128 @identity(fp128 %value) {
  ret fp128 %value
}
