module shapes
  type :: box
    real(8), allocatable :: cells(:, :)
  contains
    procedure :: trace
  end type
contains
  real(8) function trace(self)
    class(box), intent(in) :: self
    trace = sum([(self%cells(i, i), i = 1, size(self%cells, 1))])
  end function
end module

program arrays
  use shapes
  type(box) :: b
  character(:), allocatable :: text
  complex(8) :: z
  common /sizes/ n
  n = 3
  b%cells = reshape([(real(i, 8), i = 1, n * n)], [n, n])
  b%cells = matmul(b%cells, transpose(b%cells))
  text = 'ab' // repeat('c', n)
  z = cmplx(n, 4, 8)**2 / (1, 2)
  print '(a, 3f7.1)', text, b%trace(), z
end program
