; targets: aarch64
; flags: -code-model=large -relocation-model=static
; link: -no-pie -Wl,--section-start=.far=0x300000000,--section-start=.fartext=0x500000000
; Under the large model a function reaches its constants, and data and code in any section, however
; far away they are.

@far = internal global i64 5, section ".far"

define internal i32 @distant(i32 %n) noinline nounwind section ".fartext" {
  %value = load volatile i64, ptr @far
  %real = sitofp i64 %value to double
  %scaled = fmul double %real, 1.23456
  %whole = fptosi double %scaled to i32
  %lanes = insertelement <4 x i32> <i32 11, i32 222, i32 3333, i32 44444>, i32 %n, i32 0
  store volatile <4 x i32> %lanes, ptr @vector
  %last = load volatile i32, ptr getelementptr (i32, ptr @vector, i64 3)
  %sum = add i32 %whole, %last
  ret i32 %sum
}

@vector = internal global <4 x i32> zeroinitializer
@callee = internal global ptr null

define i32 @main() {
  store volatile ptr @distant, ptr @callee
  %f = load volatile ptr, ptr @callee
  %sum = call i32 %f(i32 1)
  %status = sub i32 %sum, 44450
  ret i32 %status
}
