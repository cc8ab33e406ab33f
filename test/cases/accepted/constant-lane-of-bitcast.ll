; A constant expression may take one lane of a bitcast between vectors.
define i1 @third_flag() {
  ret i1 extractelement (<8 x i1> bitcast (<1 x i8> splat (i8 4) to <8 x i1>), i32 2)
}
