//! Go's durations and Kubernetes's quantities.

/// The seconds in a duration such as `1h30m`. There is no unit for days.
pub fn duration(text: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 8] = [
        ("ns", 1e-9),
        ("us", 1e-6),
        ("µs", 1e-6),
        ("μs", 1e-6),
        ("ms", 1e-3),
        ("s", 1.0),
        ("m", 60.0),
        ("h", 3600.0),
    ];
    let (sign, mut rest) = split_sign(text);
    if rest == "0" {
        return Some(0.0);
    }
    let mut seconds = None;
    while !rest.is_empty() {
        let (number, after) = split_number(rest)?;
        let (unit, scale) = UNITS.iter().find(|(unit, _)| after.starts_with(unit))?;
        seconds = Some(seconds.unwrap_or(0.0) + sign * number * scale);
        rest = &after[unit.len()..];
    }
    seconds
}

/// The amount in a quantity such as `500m`, `2Gi` or `1e3`.
pub fn quantity(text: &str) -> Option<f64> {
    let (sign, rest) = split_sign(text.trim());
    let (number, suffix) = split_number(rest)?;
    let position = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix).map(|at| at as i32);
    let scale = match (
        position(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]),
        position(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]),
    ) {
        (Some(decimal), _) => 1000f64.powi(decimal - 3),
        (_, Some(binary)) => 1024f64.powi(binary + 1),
        _ => 10f64.powi(suffix.strip_prefix(['e', 'E'])?.parse().ok()?),
    };
    Some(sign * number * scale)
}

fn split_sign(text: &str) -> (f64, &str) {
    (if text.starts_with('-') { -1.0 } else { 1.0 }, text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn split_number(text: &str) -> Option<(f64, &str)> {
    let length = text.bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b'.').count();
    Some((text[..length].parse().ok()?, &text[length..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_need_a_unit_and_have_no_days() {
        assert_eq!(["1h30m", "0", "-1.5s"].map(duration), [Some(5400.0), Some(0.0), Some(-1.5)]);
        assert_eq!(["", "30", "1d", "1h 30m"].map(duration), [None; 4]);
    }

    #[test]
    fn quantities_take_three_kinds_of_suffix() {
        assert_eq!(
            ["500m", "2Ki", "1e3", "3"].map(quantity),
            [Some(0.5), Some(2048.0), Some(1000.0), Some(3.0)]
        );
        assert_eq!(["", "2GB", "1K", "Mi"].map(quantity), [None; 4]);
    }
}
