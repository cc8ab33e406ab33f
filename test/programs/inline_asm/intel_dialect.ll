; In Intel's dialect a dollar sign only marks a number, and `h` ends a hexadecimal one.
; targets: x86_64
@cell = dso_local global [2 x i32] [i32 1, i32 2]

define i32 @main() {
  %local = alloca [2 x i32]
  call void asm sideeffect inteldialect "mov dword ptr $$4 $0, $$0Ah // ten", "=*m"(ptr elementtype([2 x i32]) %local)
  %sum = call i32 asm sideeffect inteldialect
      "mov $0, $$1\0Amov $0, dword ptr $1[$$4]\0Aadd $0, dword ptr $2\0Aadd $0, $3\0Asub $0, 0dh",
      "=&r,*m,*m,i,~{flags}"(ptr elementtype([2 x i32]) %local,
                             ptr elementtype(i32) getelementptr (i32, ptr @cell, i32 1), i32 1)
  ret i32 %sum
}
