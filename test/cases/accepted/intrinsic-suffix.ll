; An intrinsic's declared type decides its form, whatever the suffix of its name says.
declare double @llvm.fabs.double(double)

define double @size_of(double %x) {
  %size = call double @llvm.fabs.double(double %x)
  ret double %size
}
