; targets: aarch64
; A return address comes without its signature, at any depth.
define internal i64 @high_bits() noinline #0 {
  %own = call ptr @llvm.returnaddress(i32 0)
  %callers = call ptr @llvm.returnaddress(i32 1)
  %a = ptrtoint ptr %own to i64
  %b = ptrtoint ptr %callers to i64
  %either = or i64 %a, %b
  %high = lshr i64 %either, 48
  ret i64 %high
}

define i32 @main() #0 {
  %high = call i64 @high_bits()
  %wrong = icmp ne i64 %high, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}

attributes #0 = { "frame-pointer"="all" "sign-return-address"="all" }
