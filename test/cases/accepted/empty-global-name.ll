; @"" is a global with no name.
define internal i32 @""() {
  ret i32 4
}
