//! Binary search over numbers.

use std::ops::RangeInclusive;

/// The first number in `range` for which `holds`, given that it also holds for every later one.
pub(crate) fn first(range: RangeInclusive<i64>, holds: impl Fn(i64) -> bool) -> Option<i64> {
    let (mut low, mut high) = range.into_inner();
    if low > high || !holds(high) {
        return None;
    }
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    Some(low)
}
