//! Which failure domain each index belongs in: an even spread that moves as few Machines as it can.

/// An index that has Machines. Domains are positions in the sorted list of a set's domains.
pub(super) struct Occupied {
    pub index: i64,
    /// The domain of its newest Machine, if that is listed.
    pub domain: Option<usize>,
    /// Whether all its Machines are being deleted.
    pub leaving: bool,
}

struct Seat {
    index: i64,
    /// Where the index is, and in the end where it belongs.
    domain: Option<usize>,
    leaving: bool,
    /// The domain that was dealt to it, until it has claimed its own.
    offer: Option<usize>,
}

/// Each index with its domain, in index order. `occupied` is in index order too.
pub(super) fn place(domains: usize, size: usize, occupied: &[Occupied]) -> Vec<(i64, usize)> {
    if domains == 0 {
        return Vec::new();
    }
    let mut seats = deal(domains, size.max(occupied.len()), occupied);
    for claimant in 0..seats.len() {
        claim(&mut seats, claimant);
    }
    let fair_share = seats.len().div_ceil(domains);
    for position in 0..seats.len() {
        let Some(&Seat { domain, offer: Some(offer), .. }) = seats.get(position) else { continue };
        let must_move = domain.is_none() || seats.iter().filter(|seat| seat.domain == domain).count() > fair_share;
        if must_move && let Some(seat) = seats.get_mut(position) {
            seat.domain = Some(offer);
        }
    }
    seats.iter().filter_map(|seat| Some((seat.index, seat.domain?))).collect()
}

/// Deals the domains round, those in use first, over the indexes from 0.
fn deal(domains: usize, count: usize, occupied: &[Occupied]) -> Vec<Seat> {
    let (in_use, spare): (Vec<usize>, Vec<usize>) =
        (0..domains).partition(|domain| occupied.iter().any(|index| index.domain == Some(*domain)));
    let offers = in_use.iter().chain(&spare).cycle();
    let range = 0..count as i64;
    // An index beyond the range takes over the lowest seat that is empty.
    let mut beyond = occupied.iter().filter(|held| !range.contains(&held.index));
    let mut seats = Vec::new();
    for (index, offer) in range.clone().zip(offers) {
        let own = occupied.binary_search_by_key(&index, |held| held.index).ok().and_then(|at| occupied.get(at));
        let empty = Occupied { index, domain: None, leaving: false };
        let &Occupied { index, domain, leaving } = own.or_else(|| beyond.next()).unwrap_or(&empty);
        let position = seats.partition_point(|seat: &Seat| seat.index < index);
        seats.insert(position, Seat { index, domain, leaving, offer: Some(*offer) });
    }
    seats
}

/// Lets an index stay where it is, by trading its offer for the first open offer of its present domain.
fn claim(seats: &mut [Seat], claimant: usize) {
    let Some(&Seat { domain: Some(domain), leaving: false, offer, .. }) = seats.get(claimant) else { return };
    let Some(holder) = seats.iter_mut().find(|seat| seat.offer == Some(domain)) else { return };
    holder.offer = offer;
    if let Some(seat) = seats.get_mut(claimant) {
        seat.offer = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One letter an index: `-` is empty, a capital is leaving, and a letter that is not in `listed` is unlisted.
    fn placed(now: &str, listed: &str) -> String {
        let occupied = (0..).zip(now.chars()).filter(|(_, zone)| *zone != '-').map(|(index, zone)| Occupied {
            index,
            domain: listed.find(zone.to_ascii_lowercase()),
            leaving: zone.is_uppercase(),
        });
        let places = place(listed.len(), now.len(), &occupied.collect::<Vec<_>>());
        places.iter().map(|(_, domain)| char::from(listed.as_bytes()[*domain])).collect()
    }

    #[test]
    fn as_few_indexes_move_as_an_even_spread_needs() {
        assert_eq!(placed("cab", "abc"), "cab");
        assert_eq!(placed("bab", "ab"), "bab");
        assert_eq!(placed("bcd", "abcd"), "bcd");
        assert_eq!(placed("aba", "abc"), "abc");
        assert_eq!(placed("aaa", "abc"), "abc");
        assert_eq!(placed("abc", "ac"), "aac");
        assert_eq!(placed("c-a", "abc"), "cba");
    }

    #[test]
    fn a_leaving_index_is_the_one_to_move() {
        assert_eq!(placed("Aba", "abc"), "cba");
    }
}
