; References that come out of intrinsics.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -insert-statepoints -verify-gc-relocations -stop-after=statepoints %s -o - \
; RUN:   | sed 's/ptr addrspace(1)/REF/g; s/@llvm.experimental.gc.//' | FileCheck %s
; RUN: for-each-target 'iselc -target=$TARGET -insert-statepoints -filetype=obj %s -o %t.o; \
; RUN:   $CC %t.o -o %t; $LAUNCH %t'

define void @collect() noinline gc "statepoint-example" {
  ret void
}

; A derived pointer stays derived, and its base takes the same way.
; CHECK-LABEL: @annotated(
; CHECK:       [[BASE:%v[0-9]+]] = call REF @llvm.ptr.annotation{{.*}}(REF %v0,
; CHECK:       "gc-live"(REF %v{{[0-9]+}}, REF [[BASE]])
define i8 @annotated(ptr addrspace(1) %object, i32 %offset) gc "statepoint-example" {
  %field = getelementptr i8, ptr addrspace(1) %object, i32 %offset
  %same = call ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1) %field, ptr null, ptr null, i32 0, ptr null)
  call void @collect()
  %byte = load i8, ptr addrspace(1) %same
  ret i8 %byte
}

; CHECK-LABEL: @compressed(
; CHECK:       [[BASES:%v[0-9]+]] = call <2 x REF> @llvm.experimental.vector.compress{{.*}}(<2 x REF> %v0,
; CHECK:       "gc-live"(<2 x REF> %v{{[0-9]+}}, <2 x REF> [[BASES]])
define void @compressed(<2 x ptr addrspace(1)> %objects, i32 %offset, <2 x i1> %mask) gc "statepoint-example" {
  %fields = getelementptr i8, <2 x ptr addrspace(1)> %objects, i32 %offset
  %some = call <2 x ptr addrspace(1)> @llvm.experimental.vector.compress.v2p1(<2 x ptr addrspace(1)> %fields, <2 x i1> %mask, <2 x ptr addrspace(1)> poison)
  call void @collect()
  %first = extractelement <2 x ptr addrspace(1)> %some, i32 0
  store i8 0, ptr addrspace(1) %first
  ret void
}

; CHECK-LABEL: @reversed(
; CHECK:       [[BASES:%v[0-9]+]] = call <2 x REF> @llvm.experimental.vp.reverse{{.*}}(<2 x REF> %v0,
; CHECK:       "gc-live"(<2 x REF> %v{{[0-9]+}}, <2 x REF> [[BASES]])
define void @reversed(<2 x ptr addrspace(1)> %objects, i32 %offset, <2 x i1> %mask) gc "statepoint-example" {
  %fields = getelementptr i8, <2 x ptr addrspace(1)> %objects, i32 %offset
  %turned = call <2 x ptr addrspace(1)> @llvm.experimental.vp.reverse.v2p1(<2 x ptr addrspace(1)> %fields, <2 x i1> %mask, i32 2)
  call void @collect()
  %first = extractelement <2 x ptr addrspace(1)> %turned, i32 0
  store i8 0, ptr addrspace(1) %first
  ret void
}

; A lane that is not loaded is null, whatever the stack held, since a collector follows every lane.
define void @soil_stack() noinline {
  %room = alloca [512 x i8]
  call void @llvm.memset.p0.i32(ptr %room, i8 -1, i32 512, i1 true)
  ret void
}

define i32 @unloaded(ptr %p, i32 %length) noinline gc "statepoint-example" {
  %loaded = call <2 x ptr addrspace(1)> @llvm.vp.load.v2p1.p0(ptr %p, <2 x i1> splat (i1 true), i32 %length)
  call void @collect()
  %second = extractelement <2 x ptr addrspace(1)> %loaded, i32 1
  %is_junk = icmp ne ptr addrspace(1) %second, null
  %status = zext i1 %is_junk to i32
  ret i32 %status
}

@words = global [2 x i64] [i64 -1, i64 -1], align 16

define i32 @main() {
  call void @soil_stack()
  %status = call i32 @unloaded(ptr @words, i32 1)
  ret i32 %status
}
