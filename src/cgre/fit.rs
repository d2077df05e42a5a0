//! Shortens a sentence without losing either entity.

use std::ops::Range;

/// Keeps at most `most` of `tokens`: one stretch that holds both entities, or else a stretch around
/// each. Returns them, and where each entity now starts.
pub(super) fn keep_both(
    tokens: &[i32],
    entities: [Range<usize>; 2],
    most: usize,
) -> (Vec<i32>, [usize; 2]) {
    let (first, second) = match &entities {
        [head, tail] if head.start <= tail.start => (head, tail),
        [head, tail] => (tail, head),
    };
    let whole = 0..tokens.len();
    let [left, right] = if second.end - first.start <= most {
        let kept = around(&(first.start..second.end), most, whole);
        [kept.clone(), kept.end..kept.end]
    } else {
        let left = around(first, most / 2, 0..second.start);
        let right = around(second, most - left.len(), left.end..whole.end);
        [left, right]
    };
    let moved = |start: usize| match left.contains(&start) {
        true => start - left.start,
        false => left.len() + start - right.start,
    };
    let starts = entities.each_ref().map(|entity| moved(entity.start));
    ([&tokens[left], &tokens[right]].concat(), starts)
}

/// Up to `length` places of `bounds`, centred on `middle` and holding at least its start.
fn around(middle: &Range<usize>, length: usize, bounds: Range<usize>) -> Range<usize> {
    let before = length.saturating_sub(middle.len()) / 2;
    let latest = bounds.end.saturating_sub(length);
    let start = middle.start.saturating_sub(before).min(latest).max(bounds.start);
    start..(start + length).min(bounds.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_entities_share_a_window_and_far_ones_lose_the_middle() {
        let tokens: Vec<_> = (0..100).collect();
        assert_eq!(keep_both(&tokens, [52..53, 50..51], 5), (vec![49, 50, 51, 52, 53], [3, 1]));
        assert_eq!(keep_both(&tokens, [0..1, 90..91], 6), (vec![0, 1, 2, 89, 90, 91], [0, 4]));
    }

    #[test]
    fn both_entities_survive_wherever_they_are() {
        let tokens: Vec<_> = (0..40).collect();
        for length in [1, 3, 12] {
            for head in 0..=40 - length {
                for tail in (0..=40 - length).filter(|tail: &usize| tail.abs_diff(head) >= length) {
                    let (kept, at) =
                        keep_both(&tokens, [head..head + length, tail..tail + length], 9);
                    assert!(kept.len() <= 9 && kept.is_sorted());
                    assert_eq!(at.map(|at| kept[at] as usize), [head, tail]);
                }
            }
        }
    }
}
