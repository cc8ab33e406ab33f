use std::collections::BTreeMap;

fn main() {
    let mut counts = BTreeMap::new();
    for word in "a b c a b a".split(' ') {
        *counts.entry(word).or_insert(0) += 1;
    }
    let outcome = std::panic::catch_unwind(|| counts["absent"]);
    println!("{:?} panicked: {}", counts, outcome.is_err());
}
