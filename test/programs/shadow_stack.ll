; Roots of any type on the shadow stack, gcread and gcwrite, and a call that cannot be a tail call.

%entry = type { ptr, ptr, { ptr, ptr }, ptr } ; the link, the map, then the root with metadata

@llvm_gc_root_chain = external global ptr
declare void @llvm.gcroot(ptr, ptr)
declare ptr @llvm.gcread(ptr, ptr)
declare void @llvm.gcwrite(ptr, ptr, ptr)

; Moves the plain root of the latest frame by what the first member of the other holds, plus its metadata.
define internal void @move_root() noinline {
  %frame = load ptr, ptr @llvm_gc_root_chain
  %map.field = getelementptr %entry, ptr %frame, i32 0, i32 1
  %pair = getelementptr %entry, ptr %frame, i32 0, i32 2
  %plain = getelementptr %entry, ptr %frame, i32 0, i32 3
  %map = load ptr, ptr %map.field
  %metadata.field = getelementptr i8, ptr %map, i32 8
  %metadata = load i32, ptr %metadata.field
  %member = load i32, ptr %pair
  %distance = add i32 %metadata, %member
  %old = load ptr, ptr %plain
  %new = getelementptr i8, ptr %old, i32 %distance
  store ptr %new, ptr %plain
  ret void
}

define internal ptr @latest_frame() noinline {
  %frame = load ptr, ptr @llvm_gc_root_chain
  ret ptr %frame
}

define internal ptr @managed(ptr %result) gc "shadow-stack" {
  %plain = alloca ptr
  %pair = alloca { ptr, ptr }
  call void @llvm.gcroot(ptr %plain, ptr null)
  call void @llvm.gcroot(ptr %pair, ptr inttoptr (i32 5 to ptr))
  call void @llvm.gcwrite(ptr inttoptr (i32 100 to ptr), ptr null, ptr %plain)
  call void @move_root()
  %moved = call ptr @llvm.gcread(ptr null, ptr %plain)
  store ptr %moved, ptr %result
  %frame = tail call ptr @latest_frame()
  ret ptr %frame
}

define i32 @main() {
  %result = alloca ptr
  %during = call ptr @managed(ptr %result)
  %after = call ptr @latest_frame()
  %moved = load ptr, ptr %result
  %not.moved = icmp ne ptr %moved, inttoptr (i32 105 to ptr)
  %left.early = icmp eq ptr %during, null
  %never.left = icmp ne ptr %after, null
  %unlinked.wrongly = or i1 %left.early, %never.left
  %wrong = or i1 %not.moved, %unlinked.wrongly
  %status = zext i1 %wrong to i32
  ret i32 %status
}
