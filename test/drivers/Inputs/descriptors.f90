subroutine show(word, values, any)
  character(*) :: word
  integer :: values(:)
  real :: any(..)
  integer :: n, m
  common /blk/ n, m
  print *, word, values, n, rank(any)
end subroutine
program t
  interface
    subroutine show(word, values, any)
      character(*) :: word
      integer :: values(:)
      real :: any(..)
    end subroutine
  end interface
  character(:), allocatable :: text
  integer, allocatable :: have(:), lack(:)
  integer, pointer :: p(:) => null()
  real :: grid(2,2)
  integer :: n, m
  common /blk/ n, m
  n = 3; m = 4; text = 'ab' // repeat('c', n); grid = 1.5
  have = [1,2,3]
  call show(text, have, grid)
end program
