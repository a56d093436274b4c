//! Numbers as people type them: `10M`, `1e6`, `1_000_000`, `0.1%`, `8KiB`.

type Parsed<T> = Result<T, String>;

const COUNT_UNITS: &[(&str, u128)] =
    &[("k", 1000), ("m", 1_000_000), ("g", 1_000_000_000), ("t", 1_000_000_000_000)];
const BINARY_UNITS: &[(&str, u128)] =
    &[("ki", 1 << 10), ("mi", 1 << 20), ("gi", 1 << 30), ("ti", 1 << 40)];

pub fn count(text: &str) -> Parsed<usize> {
    let number =
        whole(text).ok_or("expected a whole number, such as 5000, 10M, 1e6 or 1_000_000")?;
    number.try_into().map_err(|_| "too large".into())
}

pub fn bytes(text: &str) -> Parsed<usize> {
    count(text.strip_suffix(['B', 'b']).unwrap_or(text))
        .map_err(|_| "expected a size in bytes, such as 4096, 8KiB or 2MB".into())
}

pub fn seed(text: &str) -> Parsed<u128> {
    match text.strip_prefix("0x") {
        Some(hex) => u128::from_str_radix(&hex.replace('_', ""), 16).ok(),
        None => whole(text),
    }
    .ok_or("expected a whole number below 2^128, such as 42 or 0x5eed".into())
}

pub fn rate(text: &str) -> Parsed<f64> {
    let (digits, per) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
    let rate = digits.trim().replace('_', "").parse::<f64>().map(|number| number / per);
    rate.ok()
        .filter(|&rate| rate > 0.0 && rate < 1.0)
        .ok_or("expected an error rate between 0 and 1, such as 0.001, 1e-3 or 0.1%".into())
}

/// In integers throughout, as a float would round `4.1M` down and a long seed to another.
fn whole(text: &str) -> Option<u128> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let mut units = COUNT_UNITS.iter().chain(BINARY_UNITS);
    let with_unit = units.find_map(|&(name, unit)| Some((text.strip_suffix(name)?, unit)));
    let (number, unit) = with_unit.unwrap_or((&text, 1));
    let (mantissa, exponent) = number.trim().split_once('e').unwrap_or((number.trim(), "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !fraction.is_empty() && number == text && !number.contains('e') {
        // In much of the world 1.000 is a thousand.
        return None;
    }
    let digits: u128 = format!("{integer}{fraction}").parse().ok()?;
    let scaled =
        digits.checked_mul(unit)?.checked_mul(10u128.checked_pow(exponent.parse().ok()?)?)?;
    let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
    scaled.is_multiple_of(divisor).then(|| scaled / divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_take_units_exponents_and_underscores() {
        for text in ["4100000", "4_100_000", "4.1M", "4100k", "4.1e6", "41E5", "4.1 m"] {
            assert_eq!(count(text), Ok(4_100_000), "{text}");
        }
    }

    #[test]
    fn what_is_no_whole_number_or_is_ambiguous_is_refused() {
        for text in ["", "M", "-1", "1.5", "1.000", "1,000", "1e-3", "1e99", "0.0001k", "ten"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_tell_binary_units_from_decimal_ones() {
        assert_eq!(["8KiB", "8kB", "8B", "1.5MiB"].map(bytes), [8192, 8000, 8, 3 << 19].map(Ok));
    }

    #[test]
    fn seeds_keep_all_128_bits() {
        assert_eq!(seed(&u128::MAX.to_string()), Ok(u128::MAX));
        assert_eq!(seed(&format!("{:#x}", u128::MAX - 1)), Ok(u128::MAX - 1));
    }

    #[test]
    fn rates_may_be_percentages() {
        assert_eq!(["0.001", "1e-3", "0.1%"].map(rate), [0.001; 3].map(Ok));
    }
}
