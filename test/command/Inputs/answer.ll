@variable = global i32 1

define i32 @main() {
  ret i32 42
}
