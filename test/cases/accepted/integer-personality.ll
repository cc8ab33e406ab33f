; A personality may be any constant, as long as nothing unwinds through it.
define void @guarded() personality i16 0 {
  ret void
}
