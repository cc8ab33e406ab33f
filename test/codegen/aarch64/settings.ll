; Intrinsics that make sense only in a certain setting.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: named_registers:
; CHECK-DAG: mov x{{[0-9]+}}, sp
; CHECK-DAG: mov x{{[0-9]+}}, x29
; CHECK: mov sp, x
; CHECK: mov sp, x
define void @named_registers() nounwind {
  %stack = call i64 @llvm.read_register.i64(metadata !{!"sp"})
  %frame = call i64 @llvm.read_volatile_register.i64(metadata !{!"x29"})
  call void @llvm.write_register.i64(metadata !{!"sp"}, i64 %frame)
  call void @llvm.write_volatile_register.i64(metadata !{!"sp"}, i64 %stack)
  ret void
}

; CHECK-LABEL: guard:
; CHECK: str x0, [sp
define void @guard(ptr %secret) nounwind {
  %slot = alloca ptr
  call void @llvm.stackprotector(ptr %secret, ptr %slot)
  ret void
}

@type = external constant i8

; CHECK-LABEL: selector:
; CHECK: mov w0, #1
define i32 @selector() nounwind {
  %number = call i32 @llvm.eh.typeid.for.p0(ptr @type)
  ret i32 %number
}

; CHECK-LABEL: hints:
; CHECK-NEXT: ret
define void @hints(ptr %p) nounwind convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  %anchor = call token @llvm.experimental.convergence.anchor()
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.codeview.annotation(metadata !0)
  call void @llvm.dbg.assign(metadata i32 0, metadata !0, metadata !DIExpression(), metadata !0, metadata ptr %p, metadata !DIExpression())
  br label %heart
heart:
  %loop = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry) ]
  ret void
}

declare i64 @llvm.read_register.i64(metadata)
declare i64 @llvm.read_volatile_register.i64(metadata)
declare void @llvm.write_register.i64(metadata, i64)
declare void @llvm.write_volatile_register.i64(metadata, i64)
declare void @llvm.stackprotector(ptr, ptr)
declare i32 @llvm.eh.typeid.for.p0(ptr)
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.anchor()
declare token @llvm.experimental.convergence.loop()
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.codeview.annotation(metadata)
declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata)

!0 = !{}
