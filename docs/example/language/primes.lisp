; The sieve of Eratosthenes, on lists. Every number and every pair is a new cell in the heap.

(define (range from to)
  (if (< from to) (cons from (range (+ from 1) to)) nil))

; What is left of a sorted list without `multiple`, `multiple` + `step`, and so on.
(define (strike list multiple step)
  (if list
      (if (< (head list) multiple)
          (cons (head list) (strike (tail list) multiple step))
          (strike (if (< multiple (head list)) list (tail list)) (+ multiple step) step))
      nil))

(define (sum-primes list sum)
  (while list
    (set sum (+ sum (head list)))
    (set list (strike list (head list) (head list))))
  sum)

(define (main)
  (print (sum-primes (range 2 300) 0)))
