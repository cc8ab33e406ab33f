channel = Channel(String).new
%w(a b c a b a).each { |word| spawn { channel.send(word * 2) } }
counts = Array.new(6) { channel.receive }.tally
GC.collect
begin
  Int32::MAX + counts.size
rescue error : OverflowError
  puts "#{counts.to_a.sort} #{error.message} #{Math.sqrt(2).round(3)}"
end
