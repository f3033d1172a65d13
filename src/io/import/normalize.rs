//! Cell normalization, spreadsheet formula escaping, and detection of near-duplicate values.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::notes::{ImportDiagnostics, quote_text};
use crate::number::is_number;

/// The maximum number of values to check for near-duplicates. Longer lists are machine-generated,
/// and comparing them would take longer than the import.
const MAX_COMPARED_VALUES: usize = 100_000;

/// Removes invisible differences (padding, no-break spaces, decomposed accents) and the prefix that
/// [`escape_formula`] adds.
pub fn normalize_cell(cell: &str) -> Cow<'_, str> {
    // Concatenated files, pasted text and DOS leave byte order marks, zero-width spaces and Ctrl-Z.
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\u{1a}".contains(c));
    let cell = cell.strip_prefix('\'').filter(|rest| is_formula_like(rest)).unwrap_or(cell);
    if cell.is_ascii() {
        return cell.into();
    }
    cell.nfc().map(|c| if c == '\u{a0}' { ' ' } else { c }).collect()
}

/// Prefixes `text` with `'` if a spreadsheet would evaluate it as a formula. The importer removes
/// the prefix.
pub fn escape_formula(text: &str) -> String {
    if is_formula_like(text) { format!("'{text}") } else { text.to_owned() }
}

/// Whether a spreadsheet would evaluate `text`. Signed numbers, phone numbers and single words such
/// as `@alice` contain no function call or cell reference, so they are not escaped and remain valid
/// join keys.
fn is_formula_like(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let Some(rest) = text.strip_prefix(['+', '-', '@']) else { return text.starts_with('=') };
    let is_phone_number = text.starts_with('+')
        && rest.chars().all(|c| c.is_ascii_digit() || " -.()".contains(c))
        && rest.chars().filter(char::is_ascii_digit).count() >= 7;
    let is_word = rest.chars().all(|c| c.is_alphanumeric() || "_-.@".contains(c));
    // A number, or a cell reference such as `AB12`.
    let is_operand = |term: &str| {
        let row = term.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        term.len() - row.len() <= 3 && row.parse::<f64>().is_ok()
    };
    let is_arithmetic = !text.starts_with('@') && rest.split('-').all(is_operand);
    !(is_number(text) || is_phone_number || (is_word && !is_arithmetic))
}

/// Adds notes on likely typos in `values`: text among integers, and values that differ only in
/// case, spacing or quotes.
pub fn warn_near_duplicates(values: &[String], kind: &str, notes: &mut ImportDiagnostics) {
    let words = values.iter().filter(|value| !value.bytes().all(|byte| byte.is_ascii_digit()));
    let Some(word) = words.clone().next() else { return };
    let count = words.count();
    if 5 * count <= values.len() {
        notes.push_count(
            count,
            "Found",
            kind,
            &format!(" unlike the numbers around, such as {}", quote_text(word)),
        );
    }
    if values.len() > MAX_COMPARED_VALUES {
        return;
    }
    let mut seen = HashMap::default();
    let mut near_duplicates = values
        .iter()
        .filter_map(|value| Some([seen.insert(to_comparison_key(value), value)?, value]));
    if let Some([a, b]) = near_duplicates.next().map(|pair| pair.map(|value| quote_text(value))) {
        let rest = format!(" spelt almost like another, such as {a} and {b}, and kept them apart");
        notes.push_count(1 + near_duplicates.count(), "Found", kind, &rest);
    }
}

fn to_comparison_key(value: &str) -> String {
    let value = value.strip_suffix(".0").unwrap_or(value).trim_end_matches('.');
    let letters = value.nfkc().filter(|&c| !c.is_whitespace() && !"'‘’\"“”".contains(c));
    letters.flat_map(char::to_lowercase).collect()
}
