; Constraints and modifiers of inline assembly.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -relocation-model=static -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=x86_64 -relocation-model=static -O0 < %s | FileCheck %s

@g = dso_local global [4 x i64] zeroinitializer

; CHECK-LABEL: {{^}}addresses:
; CHECK:       field 24([[BASE:%r..]]) 32([[BASE]]) 24([[BASE]])
; CHECK-NEXT:  global g+8(%rip) g+16(%rip) g+8
; CHECK-NEXT:  address g+8(%rip) g+8 (%r{{..}})
; CHECK-NEXT:  segment %gs:g(%rip) %fs:40
define void @addresses(ptr %p) {
  %field = getelementptr i8, ptr %p, i64 24
  call void asm sideeffect "field $0 ${0:H} ${0:k}", "*m"(ptr elementtype(i64) %field)
  call void asm sideeffect "global $0 ${0:H} ${0:P}", "*m"(ptr elementtype(i64) getelementptr (i8, ptr @g, i64 8))
  call void asm sideeffect "address $0 ${0:P} ${1:a}", "p,p"(ptr getelementptr (i8, ptr @g, i64 8), ptr %p)
  call void asm sideeffect "segment $0 $1", "*m,*m"(
      ptr addrspace(256) elementtype(i64) addrspacecast (ptr @g to ptr addrspace(256)),
      ptr addrspace(257) elementtype(i64) inttoptr (i64 40 to ptr addrspace(257)))
  ret void
}

; CHECK-LABEL: {{^}}constants:
; CHECK:       symbol $g+1 g+1 g+1 g+1 g+1(%rip) -g+1 $g
; CHECK:       fits $255 $-1 $7 1099511627776
; CHECK:       too large %{{[a-z0-9]+}} %{{[a-z0-9]+}} %{{[a-z0-9]+}}
define void @constants() {
  call void asm sideeffect "symbol $0 ${0:c} ${0:P} ${0:p} ${0:a} ${0:n} $1", "i,^Ws"(ptr getelementptr (i8, ptr @g, i64 1), ptr @g)
  call void asm sideeffect "fits $0 $1 $2 ${3:c}", "rL,re,imr,ri"(i32 255, i64 -1, i32 7, i64 1099511627776)
  call void asm sideeffect "too large $0 $1 $2", "Lr,er,imr"(i32 254, i64 2147483648, i64 1099511627776)
  ret void
}

; CHECK-LABEL: {{^}}registers:
; CHECK:       general %eax %al %ah %ax %rax rax *%eax
; CHECK:       vector %xmm0 %ymm0 %zmm0
define void @registers(i32 %x, double %y) {
  call void asm sideeffect "general $0 ${0:b} ${0:h} ${0:w} ${0:q} ${0:V} ${0:A}", "{ax}"(i32 %x)
  call void asm sideeffect "vector $0 ${0:t} ${0:g}", "^Yz"(double %y)
  ret void
}

; This is how Linux says that assembly calls. It costs no instruction, and no frame pointer.
; CHECK-LABEL: {{^}}calling:
; CHECK-NOT:   {{mov|%rbp}}
; CHECK:       ret
define void @calling() nounwind {
  %before = call i64 @llvm.read_register.i64(metadata !{!"rsp"})
  %after = call i64 asm sideeffect "call f", "={rsp},{rsp}"(i64 %before)
  call void @llvm.write_register.i64(metadata !{!"rsp"}, i64 %after)
  ret void
}

; CHECK-LABEL: {{^}}without_red_zone:
; CHECK-NOT:   -{{[0-9]+}}(%rsp)
; CHECK:       ret
define void @without_red_zone() nounwind {
  %local = alloca i64
  store volatile i64 0, ptr %local
  call void asm sideeffect "nop", "~{redzone}"()
  ret void
}
