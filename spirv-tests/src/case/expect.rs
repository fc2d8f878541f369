//! Comparison of actual output with a case's expectations.

use anyhow::{Result, ensure};
use regex_lite::Regex;

/// The maximum number of differing words in an error message.
const MAX_REPORTED_DIFFERENCES: usize = 16;

/// Each of `checks` matches a line after that of the one before; none of `check_nots` matches any line.
pub fn check_lines(text: &str, checks: &[Regex], check_nots: &[Regex]) -> Result<()> {
    let mut rest = text.lines();
    for check in checks {
        ensure!(
            rest.any(|line| check.is_match(line)),
            "CHECK: {check} matches no line after the previous match\n{text}"
        );
    }
    for (check, line) in check_nots.iter().flat_map(|check| text.lines().map(move |line| (check, line))) {
        ensure!(!check.is_match(line), "CHECK-NOT: {check} matches: {line}");
    }
    Ok(())
}

/// Checks that `actual` starts with `expected`. With `ulps`, words are compared as floats with that tolerance.
pub fn check_words(actual: &[u32], expected: impl IntoIterator<Item = Option<u32>>, ulps: Option<u32>) -> Result<()> {
    let difference = |(index, expected): (usize, Option<u32>)| {
        let expected = expected?;
        match actual.get(index) {
            Some(&actual) if actual == expected || ulps.is_some_and(|ulps| is_within_ulps(actual, expected, ulps)) => {
                None
            }
            Some(actual) => Some(format!("word {index} is {actual:08x}, expected {expected:08x}")),
            None => Some(format!("word {index} is missing")),
        }
    };
    let differences: Vec<_> = expected.into_iter().enumerate().filter_map(difference).collect();
    let reported = &differences[..differences.len().min(MAX_REPORTED_DIFFERENCES)];
    ensure!(reported.is_empty(), "{} words differ:\n{}", differences.len(), reported.join("\n"));
    Ok(())
}

fn is_within_ulps(a: u32, b: u32, ulps: u32) -> bool {
    let is_nan = |bits| f32::from_bits(bits).is_nan();
    let rank = |bits: u32| if bits >> 31 == 0 { i64::from(bits) } else { -i64::from(bits & 0x7fff_ffff) };
    if is_nan(a) || is_nan(b) { is_nan(a) && is_nan(b) } else { rank(a).abs_diff(rank(b)) <= u64::from(ulps) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_match_distinct_lines_in_order() {
        let [a, b] = ["a", "b"].map(|pattern| Regex::new(pattern).unwrap());
        assert!(check_lines("a\nb", &[a.clone(), b.clone()], &[]).is_ok());
        assert!(check_lines("a\nb", &[b.clone(), a.clone()], &[]).is_err());
        assert!(check_lines("a\nb", &[a.clone(), a.clone()], &[]).is_err());
        assert!(check_lines("a\nb", &[b], &[a]).is_err());
    }

    #[test]
    fn words_are_exact_unless_a_tolerance_is_given() {
        let one = 1f32.to_bits();
        assert!(check_words(&[one + 1, 9], [Some(one), None], Some(1)).is_ok());
        assert!(check_words(&[one + 1], [Some(one)], None).is_err());
        assert!(check_words(&[one + 2], [Some(one)], Some(1)).is_err());
        assert!(check_words(&[f32::INFINITY.to_bits() + 1], [Some(f32::INFINITY.to_bits())], Some(1)).is_err());
        assert!(check_words(&[], [Some(0)], None).is_err());
    }
}
