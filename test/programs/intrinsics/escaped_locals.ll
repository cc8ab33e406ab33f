; A child reaches its parent's locals, in a frame that has grown since.

define internal void @child(ptr %frame) noinline {
  %first = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 0)
  %second = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 1)
  %given = load i32, ptr %first
  %doubled = shl i32 %given, 1
  %last = getelementptr i32, ptr %second, i32 49
  store i32 %doubled, ptr %last
  ret void
}

define internal i32 @parent(i32 %size) noinline {
entry:
  %first = alloca i32
  %second = alloca [50 x i32]
  call void (...) @llvm.localescape(ptr %first, ptr %second)
  store i32 21, ptr %first
  br label %grown
grown:
  %more = alloca i8, i32 %size
  store volatile i8 0, ptr %more
  %frame = call ptr @llvm.localaddress()
  call void @child(ptr %frame)
  %last = getelementptr i32, ptr %second, i32 49
  %result = load i32, ptr %last
  ret i32 %result
}

define i32 @main() {
  %result = call i32 @parent(i32 100)
  %wrong = sub i32 %result, 42
  ret i32 %wrong
}

declare void @llvm.localescape(...)
declare ptr @llvm.localaddress()
declare ptr @llvm.localrecover(ptr, ptr, i32)
