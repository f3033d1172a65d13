//! Parses numbers in the formats that spreadsheets write.

use unicode_normalization::UnicodeNormalization;

/// Markers of a missing numeric value. They do not apply to ids.
const MISSING_MARKERS: [&str; 10] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."];
/// The digits of East Asian input methods.
const FULL_WIDTH_DIGITS: std::ops::RangeInclusive<char> = '０'..='９';
const THOUSANDS_SEPARATORS: [char; 7] = ['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}'];

/// Whether `cell` marks a missing value in a numeric column.
pub fn is_missing(cell: &str) -> bool {
    MISSING_MARKERS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether `cell` marks a missing value in a text column, where `NA` and `none` may be categories.
pub fn is_missing_category(cell: &str) -> bool {
    ["", "NaN", "nan", "NULL", "N/A", "n/a", "#N/A"].contains(&cell)
}

/// Whether [`parse_number`] accepts `cell`.
pub fn is_number(cell: &str) -> bool {
    parse_number(cell).is_some()
}

/// Whether `cell` is a number that is not an integer.
pub fn is_fraction(cell: &str) -> bool {
    parse_number(cell).is_some_and(|x| x.fract() != 0.0)
}

/// Parses `cell` as a finite number with a decimal point or else a decimal comma. Returns `None` if
/// both fail.
pub fn parse_number(cell: &str) -> Option<f64> {
    parse_number_with_marks(cell, ['.', ','])
}

/// Parses a finite number with the mark `decimal`. Thousands separators, a currency symbol and a
/// percent sign are allowed.
pub fn parse_with_decimal_mark(cell: &str, decimal: char) -> Option<f64> {
    let parse_finite = |text: &str| text.parse().ok().filter(|x: &f64| x.is_finite());
    if let Some(plain) = parse_finite(cell).filter(|_| decimal == '.') {
        return Some(plain);
    }
    if cell.contains(|c| FULL_WIDTH_DIGITS.contains(&c)) {
        return parse_with_decimal_mark(&cell.nfkc().collect::<String>(), decimal);
    }
    let is_negative = cell.starts_with(['-', '−', '(']) || cell.ends_with('-');
    let digits = cell.trim_matches(|c: char| c.is_whitespace() || "+-−()$€£¥%".contains(c));
    let (integer_part, fraction) = digits.split_once(decimal).unwrap_or((digits, "0"));
    let mut groups = integer_part.split(THOUSANDS_SEPARATORS);
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3);
    if digits.is_empty() || fraction.is_empty() || !(is_grouped || first == integer_part) {
        return None;
    }
    let integer_part: String =
        integer_part.chars().filter(|c| !THOUSANDS_SEPARATORS.contains(c)).collect();
    let magnitude = parse_finite(&format!("{integer_part}.{fraction}"))?;
    Some(
        if is_negative { -magnitude } else { magnitude }
            / if cell.ends_with('%') { 100.0 } else { 1.0 },
    )
}

/// Whether `cell` is `inf`, `-Infinity` or a number beyond the range of `f64`.
pub fn is_infinite(cell: &str) -> bool {
    cell.parse().is_ok_and(f64::is_infinite)
}

/// Parses `cells` with the first of `decimal_marks` that parses every cell, or returns `None` if
/// neither does. A missing value is `None`.
pub fn parse_column<'a>(
    cells: impl Iterator<Item = &'a str> + Clone,
    decimal_marks: [char; 2],
) -> Option<Vec<Option<f64>>> {
    decimal_marks.into_iter().find_map(|mark| {
        let parse = |cell| {
            if is_missing(cell) {
                Some(None)
            } else {
                parse_with_decimal_mark(cell, mark).map(Some)
            }
        };
        cells.clone().map(parse).collect()
    })
}

/// Swaps `decimal_marks` if only the second parses every number in `sample`, as [`parse_column`]
/// does.
pub fn order_decimal_marks<'a>(
    sample: impl Iterator<Item = &'a str>,
    decimal_marks @ [first, second]: [char; 2],
) -> [char; 2] {
    let numbers: Vec<_> = sample.filter(|cell| is_number(cell)).collect();
    let fits_all = |mark| numbers.iter().all(|cell| parse_with_decimal_mark(cell, mark).is_some());
    if !fits_all(first) && fits_all(second) { [second, first] } else { decimal_marks }
}

/// Parses `cell` with the decimal mark `first`, or else `second`. Returns `None` if both fail.
pub fn parse_number_with_marks(cell: &str, [first, second]: [char; 2]) -> Option<f64> {
    parse_with_decimal_mark(cell, first).or_else(|| parse_with_decimal_mark(cell, second))
}

/// Parses `cell` of a numeric matrix. Returns NaN for a missing value, and `None` for other text.
pub fn parse_matrix_cell(cell: &str) -> Option<f64> {
    parse_number(cell).or_else(|| is_missing(cell).then_some(f64::NAN))
}
