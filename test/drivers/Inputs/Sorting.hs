import Data.List (sort)

main :: IO ()
main = print (sum (take 100 (sort [x * 7919 `mod` 1009 | x <- [1 .. 1008 :: Int]])))
