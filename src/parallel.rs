//! Shares independent work among the cores, under the feature `threads`. The answers do not depend on it.

/// The results of `work` on consecutive runs that together are all of `items`, in their order.
pub(crate) fn in_runs<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a [T]) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        /// Less than this is done before a thread would have woken.
        const SHORTEST_RUN: usize = 16;
        if items.len() > 4 * SHORTEST_RUN {
            // Costly items lie together, as the namespaces of one bad chart do, so each core gets many runs.
            let length = items.len().div_ceil(16 * rayon::current_num_threads()).max(SHORTEST_RUN);
            return items.par_chunks(length).map(work).collect();
        }
    }
    vec![work(items)]
}

/// The result of `work` on each item, in their order.
pub(crate) fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync) -> impl Iterator<Item = U> {
    in_runs(items, |run| run.iter().map(&work).collect::<Vec<_>>()).into_iter().flatten()
}

/// A stable sort.
pub(crate) fn sort_by<T: Send>(items: &mut [T], order: impl Fn(&T, &T) -> std::cmp::Ordering + Sync) {
    #[cfg(feature = "threads")]
    if items.len() > 4096 {
        return rayon::slice::ParallelSliceMut::par_sort_by(items, order);
    }
    items.sort_by(order);
}
